"""The `sparselife` command: choose a subcommand, run it, and turn its outcome into an exit code.

Each subcommand is a module here with `HELP`, `configure(parser)` and `execute(args)`. It imports
anything heavy inside `execute`, and fails by raising.
"""

from __future__ import annotations

import argparse
import atexit
import errno
import gc
import io
import os
import select
import stat
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module

from sparselife import __version__
from sparselife.cli.output import PROGRAM, describe, say
from sparselife.cli.signals import KILLED_BY, termination_as_ctrl_c
from sparselife.engines.jit import compile_listeners
from sparselife.errors import SparseLifeError, SparseLifeWarning

COMMANDS = (
    "run",
    "list",
    "convert",
    "identify",
    "census",
    "search",
    "predecessor",
    "discover",
    "show",
    "play",
    "render",
    "plot",
    "serve",
    "publish",
    "info",
)
SUCCESS, FAILURE, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, by default the process's, and return its exit code."""
    if argv is None:  # the process is the command's own
        _collect_garbage_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with termination_as_ctrl_c() as signals:
        status = _run(sys.argv[1:] if argv is None else argv)
    _drop_unwritable_output()
    return KILLED_BY + signals[0] if signals else status


def _run(argv: Sequence[str]) -> int:
    try:
        with _notices_on_stderr():
            status = _dispatch(argv)
        _flush_stdout()
    except KeyboardInterrupt as interruption:
        say(str(interruption) or "interrupted")
        status = INTERRUPTED
    except (SparseLifeError, OSError, ValueError, MemoryError) as error:
        if isinstance(error, OSError) and _reader_has_left(error):
            status = SUCCESS
        else:
            say(f"error: {describe(error)}")
            status = FAILURE
    return status


def _collect_garbage_seldom() -> None:
    """Searching the imported modules for cycles, on the way in and out, slows a short command."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _dispatch(argv: Sequence[str]) -> int:
    # Only a listing of the subcommands has to import them all.
    parser = _build_parser(argv[:1] if argv and argv[0] in COMMANDS else COMMANDS)
    if not argv:
        parser.print_help(sys.stderr)
        return WRONG_USAGE
    try:
        args = parser.parse_args(argv)
        args.execute(args)
    except SystemExit as request:  # how argparse ends --help, --version and wrong usage
        if isinstance(request.code, str):
            raise
        return request.code or SUCCESS
    return SUCCESS


def _build_parser(commands: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description="Conway's Game of Life on an unbounded grid.",
        epilog=f"For a start, try: {PROGRAM} run acorn -g 5206",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in commands:
        module = import_module(f"{__name__}.{name}")
        subparser = subparsers.add_parser(
            name, help=module.HELP, description=module.HELP, allow_abbrev=False
        )
        module.configure(subparser)
        subparser.set_defaults(execute=module.execute)
    return parser


@contextmanager
def _notices_on_stderr() -> Iterator[None]:
    """Show each warning, and the news that engines are being compiled, as one line."""

    def show_warning(message: Warning | str, *where: object, **more: object) -> None:
        say(f"warning: {message}")

    compile_listeners.append(say)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", SparseLifeWarning)
            warnings.showwarning = show_warning
            yield
    finally:
        compile_listeners.remove(say)


def _reader_has_left(error: OSError) -> bool:
    """Whether the error is a broken pipe on stdout, as under `| head`, and not somewhere else."""
    with suppress(AttributeError, OSError, ValueError):
        if not hasattr(select, "poll"):
            # Windows says EINVAL for a broken pipe, and also for a bad file name.
            broken = error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None
            return broken and stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
        poller = select.poll()
        poller.register(sys.stdout, select.POLLERR | select.POLLHUP)
        return isinstance(error, BrokenPipeError) and bool(poller.poll(0))
    return False


def _flush_stdout() -> None:
    if sys.stdout is not None:
        sys.stdout.flush()


def _drop_unwritable_output() -> None:
    """Otherwise Python would try to flush it on exit, and complain again."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
