"""Cells in reading order, for the formats that list them, and the limits on listing."""

from collections.abc import Iterator
from itertools import chain

from sparselife.cells.data import CellData, Row
from sparselife.cells.strips import BLOCK_WIDTH
from sparselife.errors import LimitError
from sparselife.formats.text.source import NUMBER_TOO_LONG
from sparselife.geometry import Box
from sparselife.support.limits import MAX_DIGITS, MAX_LISTED_CELLS, brief

USE_MACROCELL = "save it as macrocell (.mc), which takes any size"

_TOO_LONG = 10**MAX_DIGITS


def listable_bounds(cells: CellData) -> Box:
    """The bounds, of no size if there are no cells; LimitError if there are too many to list."""
    population = cells.population()
    if population > MAX_LISTED_CELLS:
        raise LimitError(
            f"too many live cells to list: {brief(population)}, and the limit is "
            f"{brief(MAX_LISTED_CELLS)}; {USE_MACROCELL}"
        )
    return cells.bounds() or Box(0, 0, 0, 0)


def check_numbers(*numbers: int) -> None:
    if any(abs(number) >= _TOO_LONG for number in numbers):
        raise LimitError(f"cannot write this position or generation: {NUMBER_TOO_LONG}")


def segments(cells: CellData) -> Iterator[Row]:
    """Parts of rows, in reading order. None starts or ends with a dead cell."""
    adjacent: list[bytes] = []
    end, row = 0, 0
    # An empty block comes last, to finish the last segment.
    for x, y, block in chain(cells.blocks(), [(1, 0, b"")]):
        if adjacent and (x != end or y != row):
            states = b"".join(adjacent).lstrip(b"\0")
            yield end - len(states), row, states.rstrip(b"\0")
            adjacent.clear()
        adjacent.append(block)
        end, row = x + BLOCK_WIDTH, y
