"""`sparselife discover`: find still lifes, oscillators or spaceships in a box."""

from __future__ import annotations

import argparse
import os
import re
import sys
from itertools import islice, product

from sparselife.cells.drawn import MARKS, PLAINTEXT, live_among
from sparselife.cli.arguments import (
    add_box_argument,
    count,
    open_rule,
    positive_count,
    seconds,
    signed_count,
)
from sparselife.cli.destination import STANDARD_OUTPUT
from sparselife.cli.output import progress_line, say
from sparselife.errors import FormatError, SparseLifeError
from sparselife.geometry import Box, Cell
from sparselife.rule import LIFE

HELP = "find every still life, oscillator or spaceship of some period that fits in a box"

_UNKNOWN = "?"
_SIZE = r"([0-9]{1,9})\s*[xX\N{MULTIPLICATION SIGN}]\s*([0-9]{1,9})"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "start",
        metavar="START",
        nargs="?",
        help="a size such as 7x7, or a drawing of generation 0 in O, . and ? for unknown cells: "
        "a file, - for stdin, or rows in quotes with / between them",
    )
    add_box_argument(parser, "where the object may lie", "that of START")
    parser.add_argument("--period", metavar="N", type=positive_count, default=1, help="default: 1")
    parser.add_argument(
        "--displacement",
        metavar="DX,DY",
        type=_displacement,
        default=(0, 0),
        help="how far it moves in a period; y grows downwards (default: 0,0)",
    )
    parser.add_argument("--rule", metavar="R", default=LIFE, help="default: B3/S23")
    parser.add_argument("--symmetry", metavar="S", default="C1", help="such as D2_+1 (default: C1)")
    parser.add_argument("--max-population", metavar="N", type=count, help="of generation 0")
    parser.add_argument(
        "-n", "--count", metavar="N", type=positive_count, help="stop after so many"
    )
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=seconds, help="give up after this long"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="a new RLE file for all the finds")
    parser.set_defaults(wrong_usage=parser.error)


def _displacement(text: str) -> Cell:
    if len(parts := re.findall(r"[^\s,()]+", text)) != 2:
        raise argparse.ArgumentTypeError(f"expected DX,DY, such as 0,-1, not {text!r:.60}")
    return signed_count(parts[0]), signed_count(parts[1])


def execute(args: argparse.Namespace) -> None:
    from sparselife.analysis.discover import discover
    from sparselife.files import dumps
    from sparselife.objects.budget import Budget

    if args.start is None and args.box is None:
        args.wrong_usage("give a size such as 7x7, a drawing, or --box")
    box, on, off = _start(args.start or "0x0")
    path = None if args.output == STANDARD_OUTPUT else args.output
    if path is not None:
        _check_output(path)
    finds = discover(
        args.box or box,
        period=args.period,
        displacement=args.displacement,
        rule=open_rule(args.rule),
        symmetry=args.symmetry,
        on=on,
        off=off,
        max_population=args.max_population,
        timeout=args.timeout,
    )
    found = 0
    try:
        with (
            progress_line(lambda: f"searching, {found:,} found") as redraw,
            Budget(None, watch=redraw),
        ):
            for pattern in islice(finds, args.count):
                text, found = dumps(pattern), found + 1
                say(f"found {pattern.name or 'an object'}, of {len(pattern):,} cells")
                if path is None:
                    print(text, flush=True)
                else:
                    with open(path, "a", encoding="utf-8") as file:
                        print(text, file=file)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"interrupted with {found:,} found; there may be more") from None
    if found == args.count:
        say(f"stopped with {found:,} found; there may be more")
    else:
        say(f"the search is complete: {f'{found:,} found' if found else 'there is no such object'}")


def _check_output(path: str) -> None:
    from sparselife.support.atomic import check_destination

    if os.path.splitext(path)[1].lower() not in (".rle", ""):
        raise SparseLifeError(f"the finds are written as RLE, so {path} should end in .rle")
    if os.path.isfile(path) and os.path.getsize(path):
        raise SparseLifeError(f"{path} already exists; the finds go in a new file")
    check_destination(path)


def _start(argument: str) -> tuple[Box, list[Cell], list[Cell]]:
    """The box, and the cells that are on and off."""
    from sparselife.formats.text.decoding import text_of
    from sparselife.support.reading import contents

    if size := re.fullmatch(_SIZE, argument):
        return Box(0, 0, int(size[1]), int(size[2])), [], []
    if _UNKNOWN in argument and not os.path.exists(argument):
        return _drawing(argument.replace("/", "\n"), "the drawing")
    source, name = (sys.stdin.buffer, "<stdin>") if argument == "-" else (argument, argument)
    return _drawing(text_of(contents(source, name), name, None), name)


def _drawing(text: str, name: str) -> tuple[Box, list[Cell], list[Cell]]:
    """Rows must be whole, since a missing cell could mean either dead or unknown."""
    lines = [(number, "".join(line.split())) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if not line.startswith("!")]
    drawn = [index for index, (_, line) in enumerate(lines) if line]
    if not drawn:
        raise FormatError("there is no drawing", place=name)
    rows = lines[drawn[0] : drawn[-1] + 1]
    width = len(rows[0][1])
    for number, row in rows:
        place = f"{name}, line {number}"
        if strays := [mark for mark in row if mark not in _UNKNOWN + MARKS]:
            raise FormatError(f"expected O, . or {_UNKNOWN}, not {strays[0]!r}", place=place)
        if len(row) != width:
            raise FormatError(
                f"this row has {len(row)} cells, and the first has {width}", place=place
            )
    marks = {(x, y): rows[y][1][x] for x, y in product(range(width), range(len(rows)))}
    live = live_among(set(marks.values()))
    if len(live) > 1 and not live <= PLAINTEXT:
        raise FormatError(
            f"use one mark for live cells, not {' and '.join(sorted(live))}", place=name
        )
    on = [cell for cell, mark in marks.items() if mark in live]
    off = [cell for cell, mark in marks.items() if mark not in live and mark != _UNKNOWN]
    return Box(0, 0, width, len(rows)), on, off
