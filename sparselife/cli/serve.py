"""`sparselife serve`: the editor in a browser, and `POST /api/next`."""

import argparse
import os

from sparselife.cli.arguments import add_pattern_arguments, open_document
from sparselife.cli.output import say
from sparselife.support.extras import require

HELP = "serve the editor to a browser on this machine"

_DEFAULT_PATTERN = "glider"
_DEFAULT_PORT = 8000
_LAST_PORT = 65_535


def configure(parser: argparse.ArgumentParser) -> None:
    add_pattern_arguments(parser, optional=True)
    parser.add_argument(
        "--port",
        metavar="N",
        type=_port,
        default=_DEFAULT_PORT,
        help=f"0 picks a free one (default: {_DEFAULT_PORT})",
    )


def execute(args: argparse.Namespace) -> None:
    require("web", "sparselife serve", "fastapi", "uvicorn", "websockets")
    from sparselife.editor.transfers import named_after
    from sparselife.sources import catalogue
    from sparselife.web import server
    from sparselife.web.app import create_app

    if args.pattern is None:
        args.pattern = str(next(e.path for e in catalogue.entries() if e.stem == _DEFAULT_PATTERN))
    opening = open_document(args)
    if os.path.isfile(args.pattern):
        opening = named_after(opening, args.pattern)
    app = create_app(opening)
    with server.listen(args.port) as listener:
        host, port = listener.getsockname()
        print(f"http://{host}:{port}/", flush=True)
        say("open that address in a browser; Ctrl-C stops the server")
        server.run(app, listener)


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= _LAST_PORT):
        raise argparse.ArgumentTypeError(f"expected 0 to {_LAST_PORT}, not {text[:40]!r}")
    return int(text)
