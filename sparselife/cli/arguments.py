"""The arguments that subcommands share, and the patterns that they stand for."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import attrs

from sparselife.cli.progress import progress_bar
from sparselife.errors import FormatError, SparseLifeError
from sparselife.geometry import Box
from sparselife.rule import LIFE, Rule
from sparselife.support.limits import MAX_LISTED_CELLS, MAX_PATTERN_CELLS
from sparselife.support.numerals import parse_count, parse_size

if TYPE_CHECKING:
    from sparselife.cells.document import Document
    from sparselife.engines.running import RunningWorld
    from sparselife.pattern import Pattern
    from sparselife.sources.collections import Item
    from sparselife.support.folders import File

_STANDARD_INPUT = "-"
_ARGUMENT = "the argument"
SOUP_PREFIX = "soup:"
_APGCODE = r"(?:x[spq][0-9]+|yl[0-9]+|ov|zz)_\w*"
_RULE_FILE = r"(?is)(?P<path>.*\.rule)(?P<grid>:.*|)"
_SLASH, _SUFFIX = r"[/\\]", r"\.[^\W\d]\w*$"
# Several lines, a header, runs, one row, or a matrix. No name of a pattern looks like these.
_PATTERN_TEXT = (
    r"(?s)\s*+[^\n]++\n\s*+\S.*|\s*x\s*=.*|[^$]*+\$.*!\s*|[0-9bo\s]*[$!][0-9bo$!\s]*"
    r"|\.*[O*][.O*]*|\[[\[(].*"
)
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
        action="store_true",
        help="read LifeHistory with all its states, and not as two-state Life",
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
    x, y = (-count(part[1:]) if part.startswith("-") else count(part) for part in parts[:2])
    return Box(x, y, positive_count(parts[2]), positive_count(parts[3]))


def add_question_arguments(parser: argparse.ArgumentParser, limit: int, meaning: str) -> None:
    """Add PATTERN, --rule, --limit and --json, for a command that asks about patterns."""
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
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each")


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
    return Rule.load(file["path"]).with_grid(Rule.parse(LIFE + file["grid"]).grid)


def open_document(args: argparse.Namespace, max_cells: int = MAX_LISTED_CELLS) -> Document:
    """What PATTERN holds, under --rule if that was given."""
    options = _options(args, [args.pattern])
    return _under(options.rule, partial(_read, args.pattern, max_cells, options))


def open_items(args: argparse.Namespace) -> Iterator[Item]:
    """Every pattern of every PATTERN, under --rule if that was given."""
    options = _options(args, args.patterns)
    for text in args.patterns:
        for item in _items(text, options):
            alone = item.alone and len(args.patterns) == 1
            yield attrs.evolve(item, read=partial(_under, options.rule, item.read), alone=alone)


class _Options(NamedTuple):
    """How to read a PATTERN."""

    rule: Rule | None
    symmetry: str | None
    for_reader: dict[str, Any]


def _options(args: argparse.Namespace, texts: list[str]) -> _Options:
    from sparselife.formats.text.stated_rules import has_markers
    from sparselife.rules.files.lookup import beside

    are_soups = all(text.startswith(SOUP_PREFIX) and not os.path.isfile(text) for text in texts)
    if args.symmetry is not None and not are_soups:
        raise SparseLifeError(f"--symmetry applies only to {SOUP_PREFIX}SEED")
    rule = None if args.rule is None else open_rule(args.rule)
    file = re.fullmatch(_RULE_FILE, args.rule or "")
    for_reader = {
        "keep_states": args.keep_states or bool(rule and has_markers(rule)),
        "rule_places": beside(file and file["path"]),  # the pattern may name that very rule
    }
    return _Options(rule, args.symmetry, for_reader)


def _under(rule: Rule | None, read: Callable[[], Document]) -> Document:
    from sparselife.cells import data as cell_data

    document = read()
    if rule is None:
        return document
    if (grid := rule.grid).bounded:
        grid.check_holds(cell_data.bounds(document.cells))
    if rule.states < document.rule.states:
        from sparselife.pattern import document_of, pattern_of

        return document_of(pattern_of(document).with_rule(rule))
    return attrs.evolve(document, rule=rule)


def open_world(args: argparse.Namespace) -> RunningWorld:
    """PATTERN, ready to run on the engine that the arguments ask for."""
    from sparselife.engines.running import RunningWorld

    return RunningWorld(open_document(args), args.engine, args.threads, args.max_memory)


def advance(world: RunningWorld, generations: int) -> RunningWorld:
    """Run a world with a progress bar, and return it."""
    with progress_bar(generations, "generations", world.generation) as show:
        world.advance(generations, show)
    return world


def open_pattern(args: argparse.Namespace) -> Pattern:
    """PATTERN as a Pattern."""
    from sparselife.pattern import pattern_of

    return pattern_of(open_document(args, MAX_PATTERN_CELLS))


def _read(text: str, max_cells: int, options: _Options) -> Document:
    from sparselife.sources import storage

    rule, symmetry, for_reader = options
    read = partial(storage.read, max_cells=max_cells, **for_reader)
    if text == _STANDARD_INPUT:
        return read(_standard_input())
    if os.path.exists(text) and not os.path.isdir(text):
        return read(text)
    if text.startswith(SOUP_PREFIX):
        from sparselife.pattern import document_of
        from sparselife.sources.soups import soup
        from sparselife.sources.symmetries import ASYMMETRIC, SOUP_SIDE

        seed, rule = text.removeprefix(SOUP_PREFIX), rule or Rule.parse(LIFE)
        symmetry = ASYMMETRIC if symmetry is None else symmetry
        return document_of(soup(SOUP_SIDE, SOUP_SIDE, seed=seed, rule=rule, symmetry=symmetry))
    if re.fullmatch(_APGCODE, text):
        return storage.parse(text, source="the apgcode", max_cells=max_cells)
    if re.fullmatch(_PATTERN_TEXT, text):
        return storage.parse(text, source=_ARGUMENT, max_cells=max_cells, **for_reader)
    if common := _common_object(text):
        return common
    found = _file_named(text)
    if isinstance(found, str | os.PathLike):
        return read(found)
    from sparselife.sources.collections import read_file

    return read_file(found, max_cells, **for_reader)


def _common_object(text: str) -> Document | None:
    from sparselife.pattern import document_of
    from sparselife.sources.catalogue import common_object

    found = None if re.search(f"{_SLASH}|{_SUFFIX}", text) else common_object(text)
    return None if found is None else document_of(found)


def _items(text: str, options: _Options) -> Iterator[Item]:
    """The patterns of one PATTERN. Any failure is left for an Item to raise when it is read."""
    from sparselife.sources.collections import Item, items, refused
    from sparselife.support.folders import File, files_at, files_in

    try:
        if text == _STANDARD_INPUT:
            files = files_in(_standard_input(), "<stdin>")
        elif os.path.exists(text) and not (os.path.isdir(text) and _file_named(text) != text):
            files = files_at(text)
        elif "\n" in text.strip():
            files = iter([File(_ARGUMENT, lambda: text, member=False)])
        else:
            yield Item(text, partial(_read, text, MAX_PATTERN_CELLS, options))
            return
        found = items(files, **options.for_reader)
        yield next(found, None) or refused(text, FormatError(f"{text}: it holds no pattern files"))
        yield from found
    except (SparseLifeError, OSError) as error:
        yield refused(text, error)


def _standard_input() -> IO[bytes] | IO[str]:
    if sys.stdin is None:
        raise FormatError("standard input is closed")
    return getattr(sys.stdin, "buffer", sys.stdin)


def _file_named(text: str) -> str | os.PathLike[str] | File:
    """The file of the catalogue or of SPARSELIFE_PATH that is meant, or else the text as a path."""
    from sparselife.sources import catalogue

    # Names ignore punctuation, but a missing ./glider must not turn into the catalogue's.
    if re.search(_SLASH, text):
        return text
    is_folder = os.path.isdir(text)  # it yields to the catalogue, but not to SPARSELIFE_PATH
    if re.search(_SUFFIX, text):
        from sparselife.support.search_path import find

        return text if is_folder else find(lambda name: 0 if name == text else None) or text
    try:
        return catalogue.path_of(text) if is_folder else catalogue.locate(text)
    except SparseLifeError as error:
        if is_folder:
            return text
        raise SparseLifeError(f"no such file, and {error}") from None
