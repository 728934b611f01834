"""`sparselife publish`: write the editor and a pattern as one web page."""

import argparse

from sparselife.cli.arguments import add_view_arguments, advance, open_world
from sparselife.cli.destination import check_input_is_kept

HELP = "write one HTML file that opens the editor on a pattern, with no server or Python"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="a .html file")
    parser.add_argument(
        "--runtime", metavar="URL", help="the folder of Pyodide's files (default: its usual CDN)"
    )
    add_view_arguments(parser)


def execute(args: argparse.Namespace) -> None:
    from sparselife.editor.publishing import publish_document
    from sparselife.views.picture import check_destination

    check_input_is_kept(args, args.output)
    check_destination(args.output, "a page", ("html", "htm"))
    world = advance(open_world(args), args.generations)
    publish_document(world.snapshot(), args.output, args.runtime)
