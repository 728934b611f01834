"""`sparselife convert`: rewrite a pattern in another format, without running it."""

from __future__ import annotations

import argparse

from sparselife.cli.arguments import add_pattern_arguments, open_document
from sparselife.cli.destination import Destination, add_format_argument

HELP = "write a pattern in another file format"


def configure(parser: argparse.ArgumentParser) -> None:
    add_pattern_arguments(parser)
    parser.add_argument(
        "output",
        metavar="OUT",
        help="the file to write: .rle, .mc, .cells or .lif, with or without .gz; - for stdout",
    )
    add_format_argument(parser)


def execute(args: argparse.Namespace) -> None:
    output, document = Destination(args.output, args.format), open_document(args)
    output.check(document.rule, args)
    output.write(document)
