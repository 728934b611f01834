"""`sparselife census`: how long a pattern lives, and what it leaves."""

from __future__ import annotations

import argparse
import os

from sparselife.cells.document import Document
from sparselife.cli.arguments import add_question_arguments
from sparselife.cli.output import in_columns
from sparselife.cli.questions import Answer, answer_each
from sparselife.errors import LimitError, SparseLifeError
from sparselife.pattern import Pattern, pattern_of
from sparselife.support.limits import brief

HELP = "run a pattern until it settles, and count what it leaves"

_LONGEST_CODE_IN_A_NAME = 60  # characters; of a longer one, a file's name has just the class


def configure(parser: argparse.ArgumentParser) -> None:
    add_question_arguments(parser, 100_000, "the longest lifespan to wait for")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FOLDER",
        help="also save each object as an RLE file in this folder, which must be new or empty; "
        "of several patterns, in its subfolders 1, 2 and so on",
    )


def execute(args: argparse.Namespace) -> None:
    def answer(document: Document, number: int | None) -> Answer:
        folder = args.output
        if folder is not None and number is not None:
            folder = os.path.join(folder, str(number))
        return _answer(_listed(document), args, folder)

    answer_each(args, answer)


def _listed(document: Document) -> Pattern:
    """Whatever can be refused without listing the cells is refused first."""
    from sparselife.objects.budget import MOST_LISTED
    from sparselife.objects.separation import require_countable
    from sparselife.objects.walls import without_walls

    bare = without_walls(document, "a census")
    require_countable(bare.rule, "a census")
    if (population := bare.cells.population()) > MOST_LISTED:
        raise LimitError(
            f"{brief(population)} cells are too many for a census: the limit is "
            f"{brief(MOST_LISTED)}; `sparselife identify` takes any number"
        )
    return pattern_of(bare)


def _answer(pattern: Pattern, args: argparse.Namespace, folder: str | None) -> Answer:
    from sparselife.analysis.settle import settle
    from sparselife.sources.catalogue import common_name

    if folder is not None:
        _make_empty_folder(folder)  # now, rather than fail after a long run
    ash = settle(pattern, limit=args.limit, timeout=args.timeout)
    if folder is not None:
        _save(ash.objects or [], folder)
    names = {code: common_name(code, pattern.rule) for code in ash.census}
    facts = {"lifespan": ash.lifespan, "population": ash.population, "census": ash.census}
    text = f"lifespan    {ash.lifespan}\npopulation  {ash.population}"
    if ash.census:
        rows = [(str(number), names[code] or "", code) for code, number in ash.census.items()]
        text += "\n\n" + in_columns(("count", "name", "apgcode"), rows, numbers=1)
    return Answer(facts | {"names": names}, text)


def _make_empty_folder(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    if os.listdir(folder):
        raise SparseLifeError(f"{folder} is not empty; objects are saved in a new or empty folder")


def _save(objects: list[Pattern], folder: str) -> None:
    from sparselife.files import save

    digits = len(str(len(objects)))
    for number, pattern in enumerate(objects, 1):
        code = pattern.name or ""
        title = code if len(code) <= _LONGEST_CODE_IN_A_NAME else code.partition("_")[0]
        save(pattern, os.path.join(folder, f"{number:0{digits}}-{title}.rle"))
