"""`sparselife run`: advance a pattern, report on it, and perhaps save it."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import attrs

from sparselife.cli.arguments import (
    add_engine_arguments,
    add_generations_argument,
    add_pattern_arguments,
    open_universe,
)
from sparselife.cli.messages import describe
from sparselife.cli.progress import progress_bar
from sparselife.errors import LimitError, SparseLifeError

if TYPE_CHECKING:
    from sparselife.universe import Universe

HELP = "run a pattern for some generations"


def configure(parser: argparse.ArgumentParser) -> None:
    add_generations_argument(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="save the result, in the format of the suffix"
    )
    add_pattern_arguments(parser)
    add_engine_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def execute(args: argparse.Namespace) -> None:
    from sparselife import formats

    universe = open_universe(args)
    if args.output is not None:
        formats.check_writable(args.output, universe.rule)
    report = _as_json if args.json else _as_text
    try:
        _advance(universe, args.generations, args.output)
        if args.output is not None:
            _save(universe, args.output, report)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"interrupted {_rescue(universe, args.output)}") from None
    print(report(universe))


def _advance(universe: Universe, generations: int, output: str | None) -> None:
    try:
        with progress_bar(generations, "generations", universe.generation) as show:
            universe.advance(generations, progress=show)
    except (LimitError, MemoryError) as error:
        raise LimitError(f"{describe(error)}; stopped {_rescue(universe, output)}") from None


def _save(universe: Universe, output: str, report: Callable[[Universe], str]) -> None:
    try:
        universe.save(output)
    except (SparseLifeError, OSError):
        with suppress(OSError):
            print(report(universe))  # the figures of a long run are worth having even so
        raise


def _rescue(universe: Universe, output: str | None) -> str:
    """Save a run that was cut short, and tell how far it got and what became of it."""
    reached = f"at generation {universe.generation}"
    if output is None:
        return reached
    try:
        universe.save(output)
    except (SparseLifeError, OSError, MemoryError) as error:
        return f"{reached}, and could not save it: {describe(error)}"
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"interrupted {reached}, and again before it was saved") from None
    return f"{reached}, saved to {output}"


def _as_json(universe: Universe) -> str:
    bounds = universe.bounds
    return json.dumps(
        {
            "generation": universe.generation,
            "population": universe.population,
            "bounds": None if bounds is None else attrs.asdict(bounds),
            "rule": str(universe.rule),
        }
    )


def _as_text(universe: Universe) -> str:
    box = universe.bounds
    bounds = "none" if box is None else f"{box.width} x {box.height} at ({box.x}, {box.y})"
    return (
        f"generation  {universe.generation}\n"
        f"population  {universe.population}\n"
        f"bounds      {bounds}\n"
        f"rule        {universe.rule}"
    )
