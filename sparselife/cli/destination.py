"""Where a command writes a pattern: a file or stdout, in the format of --format or of a suffix."""

import argparse
import io
import os
import sys
from contextlib import suppress

import attrs

from sparselife import formats
from sparselife.cells.document import Document
from sparselife.cli.arguments import open_rule
from sparselife.errors import FormatError, SparseLifeError
from sparselife.rule import CONWAY, Rule
from sparselife.sources import collections, resolver
from sparselife.support.atomic import check_destination
from sparselife.support.limits import MAX_LISTED_CELLS

STANDARD_OUTPUT = "-"


def add_format_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        metavar="F",
        type=_format,
        help="rle, mc, cells or lif (default: the file's suffix, or rle for stdout)",
    )


def _format(text: str) -> str:
    try:
        formats.check_format(text, CONWAY)
    except FormatError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


@attrs.frozen
class Destination:
    path: str
    format: str | None

    @property
    def chosen_format(self) -> str:
        return self.format or (
            "rle" if self.path == STANDARD_OUTPUT else formats.format_of(self.path)
        )

    def check(self, rule: Rule, args: argparse.Namespace) -> None:
        """Raise now what `write` would, whatever the cells, or if the input would lose by it."""
        formats.check_format(self.chosen_format, rule)
        if self.path != STANDARD_OUTPUT:
            check_destination(self.path)
            check_input_is_kept(args, self.path, self.chosen_format)

    def write(self, document: Document) -> None:
        """All of the pattern or none of it: the text is whole before any is printed."""
        if self.path == STANDARD_OUTPUT:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8")  # as in a file, whatever the locale
            print(formats.render(document, self.chosen_format), end="")
        else:
            formats.write(document, self.path, self.format)


def check_input_is_kept(args: argparse.Namespace, path: str, format: str | None = None) -> None:
    """Refuse to replace PATTERN's own file, unless all that it holds survives in this format."""
    if not _is_input(args.pattern, path):
        return
    options = formats.Options(
        MAX_LISTED_CELLS, args.keep_states, args.rule and open_rule(args.rule)
    )
    if lost := collections.lost_in_saving(path, format, options) if format else "its pattern":
        raise SparseLifeError(f"{path} is the input, and would lose {lost}; write to another file")


def _is_input(pattern: str, path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with suppress(SparseLifeError, OSError, ValueError, AttributeError):  # then it is no such file
        if pattern == resolver.STANDARD_INPUT:
            return os.path.samestat(os.fstat(sys.stdin.fileno()), os.stat(path))
        if os.path.exists(pattern) and not os.path.isdir(pattern):
            return os.path.samefile(pattern, path)
        files = resolver.files_for(pattern, folders=False)
        return any(os.path.samefile(file.on_disk or "", path) for file in files)
    return False
