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
    advance,
    open_world,
)
from sparselife.cli.destination import STANDARD_OUTPUT, Destination, add_format_argument
from sparselife.cli.output import describe
from sparselife.errors import LimitError, SparseLifeError
from sparselife.views.canvas import has_live_background

if TYPE_CHECKING:
    from sparselife.engines.running import RunningWorld

HELP = "run a pattern for some generations"


def configure(parser: argparse.ArgumentParser) -> None:
    add_generations_argument(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="save the result, in the format of the suffix; - prints it in place of the report",
    )
    add_format_argument(parser)
    add_pattern_arguments(parser)
    add_engine_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(wrong_usage=parser.error)


def execute(args: argparse.Namespace) -> None:
    if args.output is None and args.format is not None:
        args.wrong_usage("--format needs -o FILE, or -o - for stdout")
    if args.output == STANDARD_OUTPUT and args.json:
        args.wrong_usage("--json and -o - would both write to stdout; choose one")
    world = open_world(args)
    output = None if args.output is None else Destination(args.output, args.format)
    if output is not None:
        output.check(world.rule, args)
    # The next command in a pipe would take a run that was cut short for the result.
    file = None if args.output == STANDARD_OUTPUT else output
    report = _as_json if args.json else _as_text
    try:
        _advance_or_rescue(world, args.generations, file)
        if file is not None:
            _save(world, file, report)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"interrupted {_rescue(world, file)}") from None
    if output is not None and file is None:
        output.write(world.snapshot())
    else:
        print(report(world))


def _advance_or_rescue(world: RunningWorld, generations: int, output: Destination | None) -> None:
    try:
        advance(world, generations)
    except (LimitError, MemoryError) as error:
        raise LimitError(f"{describe(error)}; stopped {_rescue(world, output)}") from None


def _save(world: RunningWorld, output: Destination, report: Callable[[RunningWorld], str]) -> None:
    try:
        output.write(world.snapshot())
    except (SparseLifeError, OSError):
        with suppress(OSError):
            print(report(world))  # the figures of a long run are worth having even so
        raise


def _rescue(world: RunningWorld, output: Destination | None) -> str:
    """Save a run that was cut short, and tell how far it got and what became of it."""
    reached = f"at generation {world.generation}"
    if output is None:
        return reached
    try:
        output.write(world.snapshot())
    except (SparseLifeError, OSError, MemoryError) as error:
        return f"{reached}, and could not save it: {describe(error)}"
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"interrupted {reached}, and again before it was saved") from None
    return f"{reached}, saved to {output.path}"


def _as_json(world: RunningWorld) -> str:
    bounds = world.bounds()
    return json.dumps(
        {
            "generation": world.generation,
            "population": world.population(),
            "bounds": None if bounds is None else attrs.asdict(bounds),
            "rule": str(world.rule),
            "background": world.rule.background_at(world.generation),
        }
    )


def _as_text(world: RunningWorld) -> str:
    box = world.bounds()
    bounds = "none" if box is None else f"{box.width} x {box.height} at ({box.x}, {box.y})"
    return (
        f"generation  {world.generation}\n"
        f"population  {world.population()}\n"
        f"bounds      {bounds}\n"
        f"rule        {world.rule}"
    ) + ("\nbackground  alive" if has_live_background(world) else "")
