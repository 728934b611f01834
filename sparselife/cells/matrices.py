"""Cells to and from matrices of states, indexed `rows[y][x]`."""

from __future__ import annotations

import marshal
from collections.abc import Collection, Iterable, Iterator, Mapping, Reversible
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from sparselife.errors import FormatError
from sparselife.geometry import Box, Cell, Cells, Contents, States
from sparselife.support.extras import require
from sparselife.support.limits import check_matrix_size, check_pattern_size

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import DTypeLike, NDArray

_OPPOSITES = bytes.maketrans(b"\0\1", b"\1\0")
# In a marshalled list of cells: the header, the room for each cell, and where in that x and y are.
HEADER_BYTES, CELL_BYTES, X_BYTE, Y_BYTE = 5, 15, 6, 11


class Matrix(NamedTuple):
    cells: Contents
    width: int
    height: int


def read_rows(rows: Iterable[Iterable[Any]], corner: Cell = (0, 0), states: int = 2) -> Matrix:
    """Read a matrix whose first value lies at `corner`, refusing ragged rows and other values."""
    left, top = corner
    if (array := state_array(rows, states)) is not None:
        ys, xs = array.nonzero()
        height, width = array.shape
        # Looked up, so that the cells of a column or row share one int.
        columns, lines = list(range(left, left + width)), list(range(top, top + height))
        pairs = map(columns.__getitem__, xs.tolist()), map(lines.__getitem__, ys.tolist())
        places = zip(*pairs, strict=True)
        if states == 2:
            return Matrix(frozenset(places), width, height)
        return Matrix(States(zip(places, array[ys, xs].tolist(), strict=True)), width, height)
    cells: list[Cell] = []
    found: list[int] = []
    width = height = 0
    for y, row in enumerate(as_list(rows, "a matrix must be a sequence of rows")):
        values = as_list(
            row, f"row {y} must be a sequence of {'0 and 1' if states == 2 else 'states'}"
        )
        if y and len(values) != width:
            raise FormatError(f"ragged rows: row {y} has {len(values)} values, row 0 has {width}")
        width, height = len(values), y + 1
        live = list(_live_columns(values, y, states))
        cells += [(left + x, top + y) for x in live]
        if states > 2:
            found += [range(states).index(values[x]) for x in live]
    contents = frozenset(cells) if states == 2 else States(zip(cells, found, strict=True))
    return Matrix(contents, width, height)


def state_array(rows: Any, states: int) -> NDArray[uint8] | None:
    """A NumPy matrix of these states, as bytes. Anything else must be read value by value."""
    if not is_array(rows):
        return None
    array = rows.__array__()
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biuf":
        return None
    return as_states(array, states)


def as_states(array: NDArray[Any], states: int) -> NDArray[uint8] | None:
    """Some numbers as bytes, perhaps without a copy; or None if any is not one of these states."""
    kind = array.dtype.kind
    if (kind in "if" and not array.min() >= 0) or (kind != "b" and array.max() >= states):
        return None
    whole: NDArray[uint8] = array.astype("uint8", copy=False)
    return whole if kind != "f" or (whole == array).all() else None


def not_a_state(place: str, value: object, states: int) -> FormatError:
    allowed = "0 or 1" if states == 2 else f"a whole number from 0 to {states - 1}"
    return FormatError(f"{place} is {value!r:.40}; a cell must be {allowed}")


def is_array(values: Any) -> bool:
    """Whether it is an array. A Pattern converts to one, but would lose its rule and place."""
    return hasattr(values, "__array__") and not hasattr(values, "rule")


def _live_columns(values: list[Any], y: int, states: int) -> Iterator[int]:
    for x, value in enumerate(values):
        try:
            if value == 0:
                continue
            if value == 1 or value in range(states):
                yield x
                continue
        except (TypeError, ValueError):
            pass  # a nested array, or a data frame's missing value, is neither equal nor unequal
        raise not_a_state(f"row {y}, column {x}", value, states)


def as_list(values: Any, message: str) -> list[Any]:
    if is_array(values):  # a data frame would otherwise give its column labels
        values = values.__array__().tolist()
    unordered = isinstance(values, Collection) and not isinstance(values, Reversible)
    if unordered or isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise FormatError(f"{message}, not {values!r:.40}")
    return list(values)


def dead_cells(live: Contents, box: Box) -> Cells:
    """The other cells of a box, which are what a Pattern holds while the background is alive."""
    check_pattern_size(box.width * box.height - len(live))
    places = product(range(box.x, box.x + box.width), range(box.y, box.y + box.height))
    return frozenset(cell for cell in places if cell not in live)


def to_rows(cells: Contents, box: Box, background: int = 0) -> list[list[int]]:
    check_matrix_size(box.width, box.height)
    matrix, width = memoryview(bytearray(box.width * box.height)), box.width
    unpack(cells, box, matrix)
    if background:
        matrix = memoryview(bytes(matrix).translate(_OPPOSITES))
    return [matrix[y * width : (y + 1) * width].tolist() for y in range(box.height)]


def to_array(cells: Contents, box: Box, background: int = 0) -> NDArray[uint8]:
    if background:
        array = to_array(cells, box)
        array ^= 1
        return array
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


def marshalled(cells: Iterable[Cell]) -> bytes | None:
    """The cells as bytes, for NumPy or compiled code. None if a coordinate needs over 32 bits.

    `marshal` is by far Python's quickest way from tuples to bytes. Version 2 of its format gives
    each cell the same room, with x and y as little-endian 32-bit ints.
    """
    listed = list(cells)
    data = marshal.dumps(listed, 2)
    return data if len(data) == HEADER_BYTES + CELL_BYTES * len(listed) else None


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


def for_numpy(world: Any, dtype: DTypeLike | None, copy: bool | None) -> NDArray[Any]:
    """A Pattern's or Universe's `__array__`. In an array of objects it is one, not a matrix."""
    import numpy as np

    if dtype is not None and np.dtype(dtype) == object:
        holder = np.empty((), object)
        holder[()] = world
        return holder
    if copy is False:
        raise ValueError(
            f"a {type(world).__name__} holds a set of cells, so an array of it is always a copy"
        )
    return np.asarray(world.to_array(), dtype)
