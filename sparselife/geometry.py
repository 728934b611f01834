"""Cells, rectangles and the symmetries of the grid. x grows rightwards, y downwards."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, TypeVar, cast

import attrs

from sparselife.support.limits import integer

Cell = tuple[int, int]
Cells = frozenset[Cell]


class States(dict[Cell, int]):
    """What takes the place of Cells under a multi-state rule: the state of each cell that is not 0.

    Like a frozenset, it is never changed once it is made.
    """

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


Contents = Cells | States
SomeContents = TypeVar("SomeContents", Cells, States, Contents)

# (a, b, c, d) takes (x, y) to (ax + by, cx + dy).
Symmetry = tuple[int, int, int, int]
ROTATIONS: tuple[Symmetry, ...] = ((1, 0, 0, 1), (0, -1, 1, 0), (-1, 0, 0, -1), (0, 1, -1, 0))
FLIP_X: Symmetry = (-1, 0, 0, 1)
FLIP_Y: Symmetry = (1, 0, 0, -1)
TRANSPOSE: Symmetry = (0, 1, 1, 0)
SYMMETRIES: tuple[Symmetry, ...] = (*ROTATIONS, FLIP_X, FLIP_Y, TRANSPOSE, (0, -1, -1, 0))

# A hexagonal grid is a sheared square one, on which NE and SW are not neighbours. It has six
# rotations, each of which may be followed by a transposition.
_SIXTHS = (
    (1, 0, 0, 1),
    (1, -1, 1, 0),
    (0, -1, 1, -1),
    (-1, 0, 0, -1),
    (-1, 1, -1, 0),
    (0, 1, -1, 1),
)
HEXAGONAL_SYMMETRIES: tuple[Symmetry, ...] = (*_SIXTHS, *((c, d, a, b) for a, b, c, d in _SIXTHS))


@attrs.frozen(init=False)
class Box:
    """A rectangle of cells: x up to but excluding x + width, and likewise y."""

    x: int
    y: int
    width: int
    height: int

    def __init__(self, x: int, y: int, width: int, height: int) -> None:
        # Analysis makes boxes in its inner loops, so sound arguments skip the four calls.
        if not (type(x) is type(y) is type(width) is type(height) is int and width | height >= 0):
            x, y = integer(x, "x"), integer(y, "y")
            width, height = integer(width, "width", minimum=0), integer(height, "height", minimum=0)
        assign = object.__setattr__
        assign(self, "x", x)
        assign(self, "y", y)
        assign(self, "width", width)
        assign(self, "height", height)

    def __iter__(self) -> Iterator[int]:
        return iter((self.x, self.y, self.width, self.height))

    def __contains__(self, cell: Cell) -> bool:
        x, y = cell
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


_BITS = {(0, 0), (0, 1), (1, 0), (1, 1)}
_FROM_ROWS = "Pattern.from_rows() reads a matrix"


def require_cells(cells: Iterable[Any]) -> Cells:
    if isinstance(cells, str | bytes):
        raise TypeError("cells must be (x, y) pairs, not text; loads() reads a pattern from text")
    found = frozenset(map(require_cell, cells))
    # An array of two columns could be pairs, but nobody would give the same few cells over again.
    if (
        len(getattr(cells, "shape", ())) == 2
        and found <= _BITS
        and len(found) < len(cast(Any, cells))
    ):
        raise TypeError(f"cells must be (x, y) pairs, and this looks like a board; {_FROM_ROWS}")
    return found


def require_cell(cell: Any) -> Cell:
    try:
        x, y = cell
        if type(cell) is tuple and type(x) is int and type(y) is int:
            return cell
        # These unpack into two ints too, but are not coordinates in any order one could rely on.
        if not isinstance(cell, set | frozenset | dict | bytes) and bool not in (type(x), type(y)):
            return int(operator.index(x)), int(operator.index(y))
    except (TypeError, ValueError):
        pass
    is_row = hasattr(cell, "__len__") and (hasattr(cell, "dtype") or len(cell) != 2)
    advice = f"; {_FROM_ROWS}" if is_row else ""
    raise TypeError(f"a cell must be an (x, y) pair of integers, not {cell!r:.60}{advice}")


BoxLike = Box | Sequence[int]  # or any other x, y, width and height


def require_box(value: Any) -> Box:
    if isinstance(value, Box):
        return value
    is_ordered = hasattr(value, "__getitem__") and not isinstance(value, str | bytes | Mapping)
    if not (is_ordered and len(value) == len(attrs.fields(Box))):
        raise TypeError(f"box must be a Box or (x, y, width, height), not {value!r:.60}")
    return Box(*value)


def box_between(left: int, top: int, right: int, bottom: int) -> Box:
    """The box whose outermost cells are in these columns and rows."""
    return Box(left, top, right - left + 1, bottom - top + 1)


def moved(box: Box, dx: int, dy: int) -> Box:
    return Box(box.x + dx, box.y + dy, box.width, box.height)


def widened(box: Box, margin: int) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def union(first: Box | None, second: Box | None) -> Box | None:
    """The smallest box that holds both. None stands for the bounds of no cells."""
    if first is None or second is None:
        return first or second
    x, y = min(first.x, second.x), min(first.y, second.y)
    right = max(first.x + first.width, second.x + second.width)
    bottom = max(first.y + first.height, second.y + second.height)
    return Box(x, y, right - x, bottom - y)


def encloses(outer: Box, inner: Box) -> bool:
    return (
        0 <= inner.x - outer.x <= outer.width - inner.width
        and 0 <= inner.y - outer.y <= outer.height - inner.height
    )


def overlap(a: Box, b: Box) -> bool:
    """Whether two boxes, neither of them empty, have a cell in common."""
    return -b.width < b.x - a.x < a.width and -b.height < b.y - a.y < a.height


def bounds_of(cells: Collection[Cell]) -> Box | None:
    if not cells:
        return None
    xs = [x for x, _ in cells]
    ys = [y for _, y in cells]
    return box_between(min(xs), min(ys), max(xs), max(ys))


def corner_of(cells: Collection[Cell]) -> Cell:
    """The top-left corner of the cells' bounds; the origin if there are none."""
    return (min(cells)[0], min([y for _, y in cells])) if cells else (0, 0)


def reading_order(cells: Collection[Cell]) -> tuple[Cell, list[Cell]]:
    """A key that sorts groups of cells by the (y, x) of their corners."""
    return corner_of(cells)[::-1], sorted(cells)


# The rest take Cells or States alike. Where they give cells, those keep their states.


def cropped(cells: SomeContents, box: Box) -> SomeContents:
    left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    return kept(cells, [(x, y) for x, y in cells if left <= x < right and top <= y < bottom])


def kept(cells: SomeContents, some: Iterable[Cell]) -> SomeContents:
    if isinstance(cells, States):
        return States({cell: cells[cell] for cell in some})
    return frozenset(some)


def joined(parts: Sequence[SomeContents]) -> SomeContents:
    if parts and isinstance(parts[0], States):
        return States([item for part in parts for item in items_of(part)])
    return frozenset().union(*parts)  # type: ignore[return-value]


def combined(
    left: Contents,
    right: Contents,
    operation: Callable[[Any, Any], Any],
    laid: Callable[[int, int], int] | None = None,
) -> Contents:
    """By an operation on sets. A shared cell has the left's state, or the one that `laid` gives."""
    if not (isinstance(left, States) and isinstance(right, States)):
        return frozenset(operation(left, right))
    both = States({**right, **left})
    if laid:
        both |= {cell: laid(left[cell], right[cell]) for cell in left.keys() & right.keys()}
    return kept(both, operation(left.keys(), right.keys()))


def without(cells: SomeContents, others: SomeContents) -> SomeContents:
    """The cells that the others lack, or have in another state."""
    return type(cells)(items_of(cells) - items_of(others))


def items_of(cells: Contents) -> Set[Any]:
    """A set for comparing cells: of the cells themselves, or of each with its state."""
    return cells.items() if isinstance(cells, States) else cells


def translated(cells: SomeContents, dx: int, dy: int) -> SomeContents:
    return _moved_to(cells, [(x + dx, y + dy) for x, y in cells])


def normalized(cells: SomeContents) -> SomeContents:
    left, top = corner_of(cells)
    return translated(cells, -left, -top)


def transformed(cells: SomeContents, symmetry: Symmetry) -> SomeContents:
    return _moved_to(cells, images_of(cells, symmetry))


def images_of(cells: Iterable[Cell], symmetry: Symmetry) -> list[Cell]:
    """Where a symmetry takes each cell, in their order."""
    a, b, c, d = symmetry
    return [(a * x + b * y, c * x + d * y) for x, y in cells]


def _moved_to(cells: SomeContents, places: list[Cell]) -> SomeContents:
    if isinstance(cells, States):
        return States(zip(places, cells.values(), strict=True))
    return frozenset(places)
