"""The arguments that subcommands share, and the patterns that they stand for."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import attrs

from sparselife.cli.output import progress_bar
from sparselife.errors import SparseLifeError
from sparselife.geometry import Box
from sparselife.rule import LIFE, Rule
from sparselife.support.limits import MAX_LISTED_CELLS
from sparselife.support.numerals import parse_count, parse_size

if TYPE_CHECKING:
    from sparselife.cells.document import Document
    from sparselife.engines.running import RunningWorld
    from sparselife.formats import Options
    from sparselife.sources.collections import Entry

SOUP_PREFIX = "soup:"
_RULE_FILE = r"(?is)(?P<path>.*\.(?:rule|table|tree))(?P<grid>:.*|)"
_FORMS = "a name from `sparselife list` or SPARSELIFE_PATH, an apgcode, soup:SEED, RLE in quotes"


def _argument_type(parse: Callable[[str], int], minimum: int = 0) -> Callable[[str], int]:
    """Wrap a parser of numbers for argparse, which shows only an ArgumentTypeError's message."""

    def read(text: str) -> int:
        try:
            number = parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None
        if number < minimum:
            raise argparse.ArgumentTypeError(f"must be at least {minimum}")
        return number

    return read


count = _argument_type(parse_count)
positive_count = _argument_type(parse_count, minimum=1)
_byte_size = _argument_type(parse_size)


def signed_count(text: str) -> int:
    return -count(text[1:]) if text.startswith("-") else count(text)


def add_pattern_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    """Add PATTERN, --rule, --symmetry and --keep-states."""
    parser.add_argument(
        "pattern",
        metavar="PATTERN",
        nargs="?" if optional else None,
        help=f"a file, {_FORMS}, or - for stdin",
    )
    _add_rule_argument(parser)


def _add_rule_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rule",
        metavar="R",
        help="use this rule instead, such as B36/S23, /2/3, B3/S23:T80,60 or a .rule file",
    )
    parser.add_argument("--symmetry", metavar="S", help="that of soup:SEED, such as D8_1")
    parser.add_argument(
        "--keep-states",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="keep the marks and walls of a rule such as LifeHistory, or read only its live cells",
    )


def add_generations_argument(parser: argparse.ArgumentParser, required: bool = True) -> None:
    """Add -g. Where it is optional, it gives the generations to run before anything is shown."""
    purpose = "how many to run" if required else "run this many first (default: 0)"
    parser.add_argument(
        "-g",
        "--generations",
        metavar="N",
        type=count,
        required=required,
        default=0,
        help=f"{purpose}, such as 5206, 1e9, 2^30 or 1_000",
    )


def add_box_argument(parser: argparse.ArgumentParser, meaning: str, default: str) -> None:
    parser.add_argument(
        "--box",
        metavar="X,Y,W,H",
        type=_box,
        help=f"{meaning}, such as -10,-10,80,40 (default: {default})",
    )
    # Before Python 3.14, argparse would take the value in `--box -5,-5,9,9` for an option.
    parser._negative_number_matcher = re.compile(r"-\d")  # noqa: SLF001


def _box(text: str) -> Box:
    parts = text.replace(",", " ").split()
    if len(parts) != 4:
        raise argparse.ArgumentTypeError(
            f"expected X,Y,WIDTH,HEIGHT, such as -10,-10,80,40, not {text!r:.60}"
        )
    x, y = map(signed_count, parts[:2])
    return Box(x, y, positive_count(parts[2]), positive_count(parts[3]))


def add_question_arguments(parser: argparse.ArgumentParser, limit: int, meaning: str) -> None:
    """Add PATTERN, --rule, --limit, --timeout and --json, for a question about patterns."""
    parser.add_argument(
        "patterns",
        metavar="PATTERN",
        nargs="+",
        help=f"a file of one or many patterns, a folder, a zip archive, {_FORMS}, or - for stdin",
    )
    _add_rule_argument(parser)
    parser.add_argument(
        "--limit", metavar="N", type=count, default=limit, help=f"{meaning} (default: {limit})"
    )
    add_timeout_argument(parser)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each")


def add_timeout_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=seconds, help="give up on a pattern after this long"
    )


def seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= 0:  # which NaN is not
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a number of seconds, not {text!r:.60}")


def add_engine_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --engine, --threads and --max-memory, which `open_world` then obeys."""
    from sparselife.engines import ENGINE_NAMES

    parser.add_argument(
        "--engine",
        choices=ENGINE_NAMES,
        default="auto",
        help="never changes the result, only the time it takes (default: auto)",
    )
    parser.add_argument(
        "--threads", metavar="N", type=positive_count, help="the most to use (default: every core)"
    )
    parser.add_argument(
        "--max-memory",
        metavar="SIZE",
        type=_byte_size,
        help="such as 500M or 2G (default: half the machine's)",
    )


def add_view_arguments(parser: argparse.ArgumentParser) -> None:
    """Add PATTERN, an optional -g and the engine arguments, for a command that shows a pattern."""
    add_generations_argument(parser, required=False)
    add_pattern_arguments(parser)
    add_engine_arguments(parser)


def open_rule(text: str) -> Rule:
    """What --rule gives: a rule, or the path of a rule file. Either may be followed by a grid."""
    if not (file := re.fullmatch(_RULE_FILE, text)):
        return Rule.parse(text)
    return Rule.load(file["path"]).with_grid(file["grid"])


def open_document(args: argparse.Namespace) -> Document:
    """What PATTERN holds, under --rule if that was given."""
    from sparselife.sources import resolver

    options = _options(args, [args.pattern])
    if _is_soup(args.pattern):
        return _soup(args.pattern, args.symmetry, options.rule)
    return resolver.first(args.pattern, options)


def open_entries(args: argparse.Namespace) -> Iterator[Entry]:
    """Every pattern of every PATTERN, under --rule if that was given."""
    from sparselife.sources import resolver
    from sparselife.sources.collections import Entry

    options = _options(args, args.patterns)
    for text in args.patterns:
        soups = [Entry(text, partial(_soup, text, args.symmetry, options.rule))]
        for entry in soups if _is_soup(text) else resolver.entries(text, options):
            yield attrs.evolve(entry, alone=entry.alone and len(args.patterns) == 1)


def _options(args: argparse.Namespace, texts: list[str]) -> Options:
    from sparselife.formats import Options
    from sparselife.rules.files.lookup import beside

    if args.symmetry is not None and not all(map(_is_soup, texts)):
        raise SparseLifeError(f"--symmetry applies only to {SOUP_PREFIX}SEED")
    rule = None if args.rule is None else open_rule(args.rule)
    file = re.fullmatch(_RULE_FILE, args.rule or "")
    places = beside(file and file["path"])  # the pattern may name that very rule
    return Options(MAX_LISTED_CELLS, args.keep_states, rule, rule_places=places)


def _is_soup(text: str) -> bool:
    return text.startswith(SOUP_PREFIX) and not os.path.isfile(text)


def _soup(text: str, symmetry: str | None, rule: Rule | None) -> Document:
    from sparselife.pattern import document_of
    from sparselife.sources.soups import soup
    from sparselife.sources.symmetries import ASYMMETRIC, SOUP_SIDE

    seed, symmetry = text.removeprefix(SOUP_PREFIX), ASYMMETRIC if symmetry is None else symmetry
    return document_of(soup(SOUP_SIDE, SOUP_SIDE, seed=seed, rule=rule or LIFE, symmetry=symmetry))


def open_world(args: argparse.Namespace) -> RunningWorld:
    """PATTERN, ready to run on the engine that the arguments ask for."""
    from sparselife.engines.running import RunningWorld

    return RunningWorld(open_document(args), args.engine, args.threads, args.max_memory)


def advance(world: RunningWorld, generations: int) -> RunningWorld:
    """Run a world with a progress bar, and return it."""
    with progress_bar(generations, "generations", world.generation) as show:
        world.advance(generations, show)
    return world
