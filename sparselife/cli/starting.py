"""The -g option of the views, which start from a later generation."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from sparselife.cli.arguments import (
    add_engine_arguments,
    add_pattern_arguments,
    count,
    open_universe,
)
from sparselife.cli.progress import progress_bar

if TYPE_CHECKING:
    from sparselife.universe import Universe


def add_start_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-g",
        "--generations",
        metavar="N",
        type=count,
        default=0,
        help="run this many first, such as 5206, 1e9 or 2^30 (default: 0)",
    )
    add_pattern_arguments(parser)
    add_engine_arguments(parser)


def open_at_start(args: argparse.Namespace) -> Universe:
    universe = open_universe(args)
    with progress_bar(args.generations, "generations", universe.generation) as show:
        universe.advance(args.generations, progress=show)
    return universe
