"""Cells to and from matrices of 0 and 1, indexed `rows[y][x]`."""

from __future__ import annotations

import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping, Reversible
from typing import TYPE_CHECKING, Any, NamedTuple

from sparselife.cells import marks
from sparselife.cells.marshalled import CELL_BYTES, HEADER_BYTES, X_BYTE, Y_BYTE, marshalled
from sparselife.errors import FormatError
from sparselife.geometry import Box, Cell, Cells, Contents, States
from sparselife.support.extras import require
from sparselife.support.limits import check_matrix_size

if TYPE_CHECKING:
    from numpy import bool_, uint8
    from numpy.typing import NDArray


class Matrix(NamedTuple):
    cells: Cells
    width: int
    height: int


def read_rows(rows: Iterable[Iterable[Any]], corner: Cell = (0, 0)) -> Matrix:
    """Read a matrix whose first value lies at `corner`, refusing ragged rows and other values."""
    left, top = corner
    if (array := binary_array(rows)) is not None:
        ys, xs = array.nonzero()
        height, width = array.shape
        # Looked up, so that the cells of a column or row share one int.
        columns, lines = list(range(left, left + width)), list(range(top, top + height))
        pairs = map(columns.__getitem__, xs.tolist()), map(lines.__getitem__, ys.tolist())
        return Matrix(frozenset(zip(*pairs, strict=True)), width, height)
    cells: list[Cell] = []
    width = height = 0
    for y, row in enumerate(_as_list(rows, "a matrix must be a sequence of rows")):
        values = _as_list(row, f"row {y} must be a sequence of 0 and 1")
        if y and len(values) != width:
            raise FormatError(f"ragged rows: row {y} has {len(values)} values, row 0 has {width}")
        width, height = len(values), y + 1
        cells.extend((left + x, top + y) for x in _live_columns(values, y))
    return Matrix(frozenset(cells), width, height)


def read_rows_or_drawing(rows: Any, corner: Cell) -> Matrix:
    """Like `read_rows`, but the rows may be strings, or the lines of one string."""
    if isinstance(rows, str):
        rows = textwrap.dedent(rows.replace("\r\n", "\n")).strip("\n").split("\n")
    if _is_array(rows) and rows.__array__().ndim == 2:
        return read_rows(rows, corner)
    listed = _as_list(rows, "a matrix must be a sequence of rows")
    if not all(isinstance(row, str) for row in listed):
        return read_rows(listed, corner)
    try:
        digits = marks.as_digits(listed)
    except marks.RowError as error:
        raise FormatError(f"row {error.row}: {error}") from None
    left, top = corner
    cells = frozenset(
        (x, y)
        for y, row in enumerate(digits, top)
        for x, digit in enumerate(row, left)
        if digit == "1"
    )
    return Matrix(cells, max(map(len, digits), default=0), len(digits))


def binary_array(rows: Any) -> NDArray[bool_] | None:
    """The live cells of a NumPy matrix of 0 and 1. Anything else must be read value by value."""
    if not _is_array(rows):
        return None
    array = rows.__array__()
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biuf":
        return None
    live: NDArray[bool_] = array == 1
    return live if (live == array).all() else None


def _is_array(values: Any) -> bool:
    """A Pattern can give an array too, but it is a set, and its rule and place would be lost."""
    is_set = isinstance(values, Collection) and not hasattr(values, "__getitem__")
    return hasattr(values, "__array__") and not is_set


def _live_columns(values: list[Any], y: int) -> Iterator[int]:
    for x, value in enumerate(values):
        try:
            if value == 0:
                continue
            if value == 1:
                yield x
                continue
        except (TypeError, ValueError):
            pass  # a nested array, or a data frame's missing value, is neither equal nor unequal
        raise FormatError(f"row {y}, column {x} is {value!r:.40}; a cell must be 0 or 1")


def _as_list(values: Any, message: str) -> list[Any]:
    if _is_array(values):  # a data frame would otherwise give its column labels
        values = values.__array__().tolist()
    unordered = isinstance(values, Collection) and not isinstance(values, Reversible)
    if unordered or isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise FormatError(f"{message}, not {values!r:.40}")
    return list(values)


def to_rows(cells: Contents, box: Box) -> list[list[int]]:
    check_matrix_size(box.width, box.height)
    matrix, width = memoryview(bytearray(box.width * box.height)), box.width
    unpack(cells, box, matrix)
    return [matrix[y * width : (y + 1) * width].tolist() for y in range(box.height)]


def to_array(cells: Contents, box: Box) -> NDArray[uint8]:
    array = empty_array(box)
    import numpy as np

    data = marshalled(cells)
    if not cells or data is None or max(abs(box.x), abs(box.y)) >> 32:
        unpack(cells, box, array.reshape(-1).data)
        return array
    xs, ys = (
        np.ndarray(len(cells), "<i4", data, HEADER_BYTES + at, CELL_BYTES).astype(np.int64) - start
        for at, start in ((X_BYTE, box.x), (Y_BYTE, box.y))
    )
    inside = (xs >= 0) & (xs < box.width) & (ys >= 0) & (ys < box.height)
    states = np.fromiter(cells.values(), np.uint8)[inside] if isinstance(cells, States) else 1
    array[ys[inside], xs[inside]] = states
    return array


def empty_array(box: Box) -> NDArray[uint8]:
    """A box of dead cells, or the reason why there cannot be one."""
    require("fast", "to_array()", "numpy")
    import numpy as np

    check_matrix_size(box.width, box.height)
    return np.zeros((box.height, box.width), np.uint8)


def unpack(cells: Contents, box: Box, matrix: memoryview) -> None:
    """Write the state of each cell that is in a box. `matrix` has its rows end to end."""
    left, top, width = box.x, box.y, box.width
    right, bottom = left + width, top + box.height
    states = cells if isinstance(cells, States) else None
    for x, y in cells:
        if left <= x < right and top <= y < bottom:
            matrix[(y - top) * width + x - left] = states[x, y] if states else 1
