"""Expanding run-length data, such as `b2o$2o$bo`, into strips.

Python is too slow to visit millions of runs one by one. So short runs are expanded by operations
on whole strings, a block of text at a time, and only long ones are followed singly.
"""

import re
from collections.abc import Callable, Iterator

from sparselife import strips
from sparselife.errors import LimitError
from sparselife.formats.source import NUMBER_TOO_LONG, Source
from sparselife.limits import MAX_DIGITS
from sparselife.strips import STRIP_WIDTH, Strip

# From an index into the runs to the offset in the source that it came from.
Locate = Callable[[int], int]

_BLOCK = re.compile(r".{1,65536}(?:(?<=[0-9])[0-9]*+.)?", re.DOTALL)
_ZERO_COUNT = re.compile(r"0(?<![0-9]0)0*+[bo$]")
_LONG_RUN = re.compile(r"([0-9][0-9][0-9]++)([bo$])")
_MEDIUM_RUN = re.compile(r"[0-9](?:[0-9][bo$]|\$)")
_EXPANSIONS = {
    f"{count:0{width}}{tag}": tag * count
    for tag in "bo$"
    for count in range(100)
    for width in (1, 2)
}
_ROW = re.compile(r"(\$*)([^$]*)")

_DIGITS_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_LIVE_BITS = str.maketrans("_bo$,", "00100")
_BLANK_BITS = str.maketrans("_bo$,", "10000")


def expand(source: Source, locate: Locate, runs: str) -> tuple[list[Strip], int]:
    """The strips of `runs`, with its corner at (0, 0), and how many rows it reaches.

    `runs` holds only `b`, `o` and `$`, each perhaps after a count.
    """
    _check_counts(source, locate, runs)
    # Counting comes first, so that a pattern over the limit takes no memory.
    population = 0
    for start, _, digits, long_runs in _blocks(runs):
        population += digits.count("1") + sum(count for count, tag in long_runs if tag == "o")
        if population > source.max_cells:
            source.check_population(locate(start), population)

    found: list[Strip] = []
    x = y = 0
    for _, layout, digits, long_runs in _blocks(runs):
        at = 0
        for stretch, (count, tag) in zip(layout.split(","), [*long_runs, (0, "b")], strict=True):
            for row_ends, cells in _ROW.findall(stretch):
                if row_ends:
                    x, y, at = 0, y + len(row_ends), at + len(row_ends)
                if cells:
                    found += strips.from_row(x, y, digits[at : at + len(cells)])
                    x, at = x + len(cells), at + len(cells)
            if tag == "o":
                found += _solid(x, y, count)
            x, y = (0, y + count) if tag == "$" else (x + count, y)
            at += 1
    return found, y + 1


def _check_counts(source: Source, locate: Locate, runs: str) -> None:
    if zero := _ZERO_COUNT.search(runs):
        raise source.error(locate(zero.start()), "a run has a count of 0")
    if (endless := runs.translate(_DIGITS_AS_ZEROS).find("0" * (MAX_DIGITS + 1))) >= 0:
        raise source.error(locate(endless), NUMBER_TOO_LONG, LimitError)


def _blocks(runs: str) -> Iterator[tuple[int, str, str, list[tuple[int, str]]]]:
    """For each block: where it starts, its layout, the layout's live cells, and its long runs.

    A layout has a character for each cell and row end, but a comma for a whole long run.
    """
    for block in _BLOCK.finditer(runs):
        parts = _LONG_RUN.split(block[0])
        layout = _MEDIUM_RUN.sub(lambda run: _EXPANSIONS[run[0]], ",".join(parts[::3]))
        for count in range(1, 10):
            layout = layout.replace(str(count), "_" * (count - 1))
        long_runs = list(zip(map(int, parts[1::3]), parts[2::3], strict=True))
        yield block.start(), layout, _live_digits(layout), long_runs


def _live_digits(layout: str) -> str:
    """A `1` for each live cell of a layout, where `3o` has become `__o` and `3b` `__b`."""
    live, blanks = int(layout.translate(_LIVE_BITS), 2), int(layout.translate(_BLANK_BITS), 2)
    # Adding 1 just left of each `o` carries through the blanks of its run, and clears them.
    dead_blanks = (blanks + (live << 1 & blanks)) & blanks
    return f"{live | blanks ^ dead_blanks:0{len(layout)}b}"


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
