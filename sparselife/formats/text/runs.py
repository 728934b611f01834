"""Expanding run-length data, such as `b2o$2o$bo`, into strips.

Python is too slow to visit millions of runs one by one. So short runs are expanded by operations
on whole strings, a block of text at a time, and only long ones (100 or more) are visited singly.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from sparselife.cells import strips
from sparselife.cells.planes import Planes
from sparselife.cells.strips import STRIP_WIDTH, Strip
from sparselife.engines import registry
from sparselife.errors import LimitError
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import NUMBER_TOO_LONG, Line, Source
from sparselife.support.limits import MAX_DIGITS

# From an index into the runs to the offset in the source that it came from.
Locate = Callable[[int], int]

_BLOCK = regex(r".{1,65536}(?:(?<=[0-9])[0-9]*+.)?", re.DOTALL)
_ZERO_COUNT = regex(r"0(?<![0-9]0)0*+[bo$]")
_LONG_RUN = regex(r"([0-9][0-9][0-9]++)([bo$])")
_MEDIUM_RUN = regex(r"[0-9](?:[0-9][bo$]|\$)")
_EXPANSIONS = {
    f"{count:0{width}}{tag}": tag * count
    for tag in "bo$"
    for count in range(100)
    for width in (1, 2)
}
# Some runs cost a step of Python each. The limit on live cells does not bound those of empty space,
# so they have a limit of their own.
_FREE_SLOW_RUNS, _SLOW_RUNS_PER_CELL = 1_000_000, 4
_SECONDS_PER_CHARACTER = 200e-9
_ROW_END = regex(r"(?<![0-9])([0-9]*+)\$")
_ROW = regex(r"(\$*)([^$]*)")

_WHITE_SPACE = dict.fromkeys(map(ord, " \t\n\v\f\x85\u2028\u2029"))
_DIGITS_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_LIVE_BITS = str.maketrans("_bo$,", "00100")
_BLANK_BITS = str.maketrans("_bo$,", "10000")


def expand(source: Source, locate: Locate, runs: str, *, checked: bool = False) -> Planes:
    """The cells of `runs`, with their corner at (0, 0).

    `runs` holds only `b`, `o` and `$`, each perhaps after a count. `checked` skips the limits,
    for a later bit plane of a pattern: the first, which holds every cell, has passed them.
    """
    if accelerator := registry.accelerator("files", len(runs) * _SECONDS_PER_CHARACTER):
        free = len(runs) if checked else _FREE_SLOW_RUNS
        packed: Planes = accelerator.read_runs(runs, source.max_cells, free, _SLOW_RUNS_PER_CELL)
        if packed is not None:
            return packed
    if not checked:
        _check_size(source, locate, runs)
    found: list[Strip] = []
    x = y = 0
    for block in _BLOCK.finditer(runs):
        spelled, long_runs, _ = _spell_out(block[0])
        digits, at = _live_digits(spelled), 0
        for part, (count, tag) in zip(spelled.split(","), [*long_runs, (0, "b")], strict=True):
            for row_ends, cells in _ROW.findall(part):
                if row_ends:
                    x, y, at = 0, y + len(row_ends), at + len(row_ends)
                if cells:
                    found += strips.from_row(x, y, digits[at : at + len(cells)])
                    x, at = x + len(cells), at + len(cells)
            if tag == "o":
                found += _solid(x, y, count)
            x, y = (0, y + count) if tag == "$" else (x + count, y)
            at += 1
    return Planes.from_strips(found)


def rows_begun(runs: str) -> int:
    """How many rows some runs reach into. `expand` must have accepted them."""
    ended = sum(int(end[1] or 1) for end in _ROW_END.finditer(runs))
    return ended + bool(runs and not runs.endswith("$"))


def _check_counts(source: Source, locate: Locate, block: re.Match[str]) -> None:
    if zero := _ZERO_COUNT.search(block[0]):
        raise source.error(locate(block.start() + zero.start()), "a run has a count of 0")
    if (endless := block[0].translate(_DIGITS_AS_ZEROS).find("0" * (MAX_DIGITS + 1))) >= 0:
        raise source.error(locate(block.start() + endless), NUMBER_TOO_LONG, LimitError)


def _check_size(source: Source, locate: Locate, runs: str) -> None:
    """Count before expanding, so that a pattern over the limit takes no memory."""
    population = slow_runs = 0
    for block in _BLOCK.finditer(runs):
        _check_counts(source, locate, block)
        spelled, long_runs, medium_runs = _spell_out(block[0])
        population += _live_digits(spelled).count("1")
        population += sum(count for count, tag in long_runs if tag == "o")
        if population > source.max_cells:
            source.check_population(locate(block.start()), population)
        slow_runs += len(long_runs) + medium_runs + spelled.count("b$")
        if slow_runs > _FREE_SLOW_RUNS + _SLOW_RUNS_PER_CELL * population:
            message = (
                f"too many runs of empty space: the limit is {_FREE_SLOW_RUNS:,} more than the "
                "live cells need; join them up, or remove them"
            )
            raise source.error(None, message, LimitError)


def _spell_out(block: str) -> tuple[str, list[tuple[int, str]], int]:
    """A block spelled out, its long runs, and how many runs of medium length it has.

    Spelled out, each cell and row end is one character (`3o` is `__o`), and a long run is a comma.
    """
    parts = _LONG_RUN.split(block)
    spelled, medium_runs = _MEDIUM_RUN.subn(lambda run: _EXPANSIONS[run[0]], ",".join(parts[::3]))
    for count in range(1, 10):
        spelled = spelled.replace(str(count), "_" * (count - 1))
    return spelled, list(zip(map(int, parts[1::3]), parts[2::3], strict=True)), medium_runs


def _live_digits(spelled: str) -> str:
    """A `1` for each live cell of a block that is spelled out, and a `0` for all else."""
    live, blanks = int(spelled.translate(_LIVE_BITS), 2), int(spelled.translate(_BLANK_BITS), 2)
    # Adding 1 just left of each `o` carries through the blanks of its run, and clears them.
    dead_blanks = (blanks + (live << 1 & blanks)) & blanks
    return f"{live | blanks ^ dead_blanks:0{len(spelled)}b}"


def _solid(x: int, y: int, length: int) -> Iterator[Strip]:
    for start in range(0, length, STRIP_WIDTH):
        yield x + start, y, (1 << min(STRIP_WIDTH, length - start)) - 1


def joined(lines: Sequence[Line]) -> tuple[str, Locate]:
    """The runs of some lines without their white space, and the way back from one to its line."""

    def locate(index: int) -> int:
        for line in lines:
            for word in re.finditer(r"\S+", line.text):
                if index < len(word[0]):
                    return line.offset + word.start() + index
                index -= len(word[0])
        return lines[-1].end

    return "".join([line.text for line in lines]).translate(_WHITE_SPACE), locate
