"""Expanding run-length data, such as `b2o$2o$bo`, into strips.

Python is too slow to visit millions of runs one by one. So short runs are expanded by string
replacement, a block of text at a time, and only long ones are followed by arithmetic.
"""

import re
from collections.abc import Callable, Iterator

from sparselife import strips
from sparselife.errors import FormatError, LimitError
from sparselife.formats.source import NUMBER_TOO_LONG, Source
from sparselife.limits import MAX_DIGITS
from sparselife.strips import STRIP_WIDTH, Strip

_BLOCK = re.compile(r".{1,65536}(?:(?<=[0-9])[0-9]*+.)?")
_LONG_RUN = re.compile(r"([0-9]{3,}+)([bo$])")
_TWO_DIGIT_RUN = re.compile(r"[0-9][0-9][bo$]")
_EXPANSIONS = {f"{count:02}{tag}": tag * count for tag in "bo$" for count in range(100)}
_ONE_DIGIT_RUNS = [(f"{count}{tag}", tag * count) for tag in "bo$" for count in range(1, 10)]
_ROW = re.compile(r"(\$*)([01]*)")
_AS_DIGITS = str.maketrans("bo", "01")
_BAD_COUNTS = (
    (re.compile(r"0(?<![0-9]0)0*+[bo$]"), "a run has a count of 0", FormatError),
    (re.compile(rf"[0-9](?<![0-9]{{2}})[0-9]{{{MAX_DIGITS}}}"), NUMBER_TOO_LONG, LimitError),
)

# From an index into the runs to the offset in the source that it came from.
Locate = Callable[[int], int]


def expand(source: Source, locate: Locate, runs: str) -> tuple[list[Strip], int]:
    """The strips of `runs`, with its corner at (0, 0), and how many rows it reaches.

    `runs` holds only `b`, `o` and `$`, each perhaps after a count.
    """
    _check_counts(source, locate, runs)
    population = 0
    for cells, count, tag in _pieces(runs):
        population += cells.count("o") + (count if tag == "o" else 0)
        if population > source.max_cells:
            source.check_population(locate(0), population)

    found: list[Strip] = []
    x = y = 0
    for cells, count, tag in _pieces(runs):
        for row_ends, digits in _ROW.findall(cells.translate(_AS_DIGITS)):
            if row_ends:
                x, y = 0, y + len(row_ends)
            found += strips.from_row(x, y, digits)
            x += len(digits)
        if tag == "o":
            found += _solid(x, y, count)
        x, y = (0, y + count) if tag == "$" else (x + count, y)
    return found, y + 1


def _check_counts(source: Source, locate: Locate, runs: str) -> None:
    for pattern, message, kind in _BAD_COUNTS:
        if bad := pattern.search(runs):
            raise source.error(locate(bad.start()), message, kind)


def _pieces(runs: str) -> Iterator[tuple[str, int, str]]:
    """Stretches of short runs, spelled a character a cell, each with the long run after it."""
    for block in _BLOCK.finditer(runs):
        # Long runs are set aside behind a comma, so that the rest is expanded in one go.
        parts = _LONG_RUN.split(block[0])
        cells = _TWO_DIGIT_RUN.sub(lambda run: _EXPANSIONS[run[0]], ",".join(parts[::3]))
        for run, expansion in _ONE_DIGIT_RUNS:
            cells = cells.replace(run, expansion)
        counts, tags = [*map(int, parts[1::3]), 0], [*parts[2::3], "b"]
        yield from zip(cells.split(","), counts, tags, strict=True)


def _solid(x: int, y: int, length: int) -> Iterator[Strip]:
    for start in range(0, length, STRIP_WIDTH):
        yield x + start, y, (1 << min(STRIP_WIDTH, length - start)) - 1


def moved(found: list[Strip], dx: int, dy: int) -> list[Strip]:
    return [(x + dx, y + dy, bits) for x, y, bits in found] if dx or dy else found


def locator(source: Source, start: int, skipped: str) -> Locate:
    """Locate runs that were read from `start` on, less whatever the pattern `skipped` matches."""

    def locate(index: int) -> int:
        offset = start + index
        for gap in re.compile(skipped, re.MULTILINE).finditer(source.text, start):
            if gap.start() > offset:
                break
            offset += len(gap[0])
        return offset

    return locate
