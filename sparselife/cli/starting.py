"""The -g option of the views, which start from a later generation."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from sparselife.cli.arguments import (
    add_engine_arguments,
    add_generations_argument,
    add_pattern_arguments,
    open_universe,
)
from sparselife.cli.progress import progress_bar

if TYPE_CHECKING:
    from sparselife.universe import Universe


def add_start_arguments(parser: argparse.ArgumentParser) -> None:
    add_generations_argument(parser, required=False)
    add_pattern_arguments(parser)
    add_engine_arguments(parser)


def open_at_start(args: argparse.Namespace) -> Universe:
    universe = open_universe(args)
    with progress_bar(args.generations, "generations", universe.generation) as show:
        universe.advance(args.generations, progress=show)
    return universe
