"""Cells in reading order, for the formats that list them, and the limits on listing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from sparselife.cells import data as cell_data
from sparselife.cells import planes
from sparselife.cells.data import CellData
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.state_tree import StateTree
from sparselife.cells.strips import Strip, as_bytes
from sparselife.errors import LimitError
from sparselife.formats.text.source import NUMBER_TOO_LONG
from sparselife.geometry import Box, States
from sparselife.support.limits import MAX_DIGITS, MAX_LISTED_CELLS, brief

USE_MACROCELL = "save it as macrocell (.mc), which takes any size"

_WORD = 256
_WORD_MASK = (1 << _WORD) - 1
_TOO_LONG = 10**MAX_DIGITS


def listable_bounds(cells: CellData) -> Box:
    """The bounds, of no size if there are no cells; LimitError if there are too many to list."""
    population = cell_data.population(cells)
    if population > MAX_LISTED_CELLS:
        raise LimitError(
            f"too many live cells to list: {brief(population)}, and the limit is "
            f"{brief(MAX_LISTED_CELLS)}; {USE_MACROCELL}"
        )
    return cell_data.bounds(cells) or Box(0, 0, 0, 0)


def check_numbers(*numbers: int) -> None:
    if any(abs(number) >= _TOO_LONG for number in numbers):
        raise LimitError(f"cannot write this position or generation: {NUMBER_TOO_LONG}")


def merged(strips: Iterable[Strip]) -> list[Strip]:
    """The same cells with none in two strips, from strips that may overlap."""
    return [(column * _WORD, y, bits) for (y, column), bits in _words(strips).items()]


def segments(cells: CellData) -> Iterator[tuple[int, int, str]]:
    """Parts of rows as `(x, y, digits)`, in reading order. Each starts and ends with a `1`."""
    words = _words(cells.strips() if isinstance(cells, Quadtree) else cell_data.as_strips(cells))
    joined: list[str] = []
    for y, column in sorted(words):
        joined.append(f"{words[y, column]:0{_WORD}b}"[::-1])
        if (y, column + 1) not in words:
            digits = "".join(joined).lstrip("0")
            yield (column + 1) * _WORD - len(digits), y, digits.rstrip("0")
            joined.clear()


def state_words(cells: CellData) -> Iterator[tuple[int, int, bytes]]:
    """Parts of rows as `(x, y, states)`, in reading order. Each is one aligned word."""
    if isinstance(cells, States | StateTree):
        filled: dict[tuple[int, int], bytearray] = defaultdict(lambda: bytearray(_WORD))
        if isinstance(cells, States):
            for (x, y), state in cells.items():
                filled[y, x // _WORD][x % _WORD] = state
        else:
            for x, y, row in cells.rows():
                filled[y, x // _WORD][x % _WORD : x % _WORD + len(row)] = row
        for y, column in sorted(filled):
            yield column * _WORD, y, bytes(filled[y, column])
        return
    words = [_words(plane) for plane in cell_data.as_planes(cells).strips]
    for y, column in sorted(words[0]):
        # No state is over 255, so the bytes add up without carries.
        states = sum(
            int.from_bytes(as_bytes(found.get((y, column), 0), _WORD)) * planes.weight(plane)
            for plane, found in enumerate(words)
        )
        yield column * _WORD, y, states.to_bytes(_WORD)


def state_segments(cells: CellData) -> Iterator[tuple[int, int, bytes]]:
    """As `segments`, with a byte for each cell's state."""
    # Words that follow one another in a row are all as far from their place in the list.
    words = enumerate(state_words(cells))
    for _, adjacent in groupby(words, lambda word: (word[1][0] - word[0] * _WORD, word[1][1])):
        xs, ys, parts = zip(*(word for _, word in adjacent), strict=True)
        states = b"".join(parts).lstrip(b"\0")
        yield xs[-1] + _WORD - len(states), ys[0], states.rstrip(b"\0")


def _words(strips: Iterable[Strip]) -> dict[tuple[int, int], int]:
    """The cells as aligned words of `_WORD` bits, keyed by `(y, x // _WORD)`."""
    words: dict[tuple[int, int], int] = defaultdict(int)
    for x, y, bits in strips:
        column, shift = divmod(x, _WORD)
        bits <<= shift
        while bits:
            if word := bits & _WORD_MASK:
                words[y, column] |= word
            column, bits = column + 1, bits >> _WORD
    return words
