"""Bounded grids, in Golly's notation and coordinates: their extent, and how their edges join."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, product
from math import inf

import attrs

from sparselife.errors import RuleError
from sparselife.geometry import Box, Cell
from sparselife.support.limits import brief

PLANE, TORUS, KLEIN_BOTTLE, CROSS_SURFACE, SPHERE = "P", "T", "K", "C", "S"
MAX_SIDE = 2_000_000_000

_SIDE = r"([0-9]{1,30})(\*?)([+-][0-9]{1,30})?"
_NOTATION = rf"([PTKCS]){_SIDE}(?:,{_SIDE})?"


@attrs.frozen(slots=False)  # for cached_property
class Grid:
    """Where cells may live. A side of 0 is infinite, so the default is the unbounded plane.

    `shift_x` and `twist_x` say what happens to x on crossing the top or bottom edge;
    `shift_y` and `twist_y` what happens to y on crossing the left or right edge.
    """

    kind: str = PLANE
    width: int = 0
    height: int = 0
    shift_x: int = 0
    shift_y: int = 0
    twist_x: bool = False
    twist_y: bool = False

    @property
    def bounded(self) -> bool:
        return bool(self.width or self.height)

    @property
    def corner(self) -> Cell:
        """The top-left cell; 0 along an infinite axis."""
        return -(self.width // 2), -(self.height // 2)

    @property
    def box(self) -> Box | None:
        """The whole grid, if it is finite."""
        return Box(*self.corner, self.width, self.height) if self.width and self.height else None

    @cached_property
    def edges(self) -> tuple[float, float, float, float]:
        """The outermost columns and rows: left, top, right and bottom. Some may be infinite."""
        x, y = self.corner
        left, right = (x, x + self.width - 1) if self.width else (-inf, inf)
        top, bottom = (y, y + self.height - 1) if self.height else (-inf, inf)
        return left, top, right, bottom

    def __str__(self) -> str:
        """The suffix of a rule string, colon included; empty for the unbounded plane."""
        if not self.bounded:
            return ""
        if self.kind == SPHERE:
            return f":{SPHERE}{self.width}"
        across = self._spell_side(self.width, self.twist_x, self.shift_x)
        return f":{self.kind}{across},{self._spell_side(self.height, self.twist_y, self.shift_y)}"

    def _spell_side(self, length: int, twist: bool, shift: int) -> str:
        star = "*" if twist and self.kind == KLEIN_BOTTLE else ""
        return f"{length}{star}+{shift}" if shift else f"{length}{star}"

    def __contains__(self, cell: Cell) -> bool:
        x, y = cell
        width, height = self.width, self.height
        return (not width or 0 <= x + width // 2 < width) and (
            not height or 0 <= y + height // 2 < height
        )

    def holds(self, box: Box) -> bool:
        """Whether all of a box, which is not empty, lies on the grid."""
        return (box.x, box.y) in self and (box.x + box.width - 1, box.y + box.height - 1) in self

    def check_holds(self, bounds: Box | None) -> None:
        """Raise RuleError if cells with these bounds do not all lie on the grid."""
        if bounds is not None and not self.holds(bounds):
            left, top = self.corner
            raise RuleError(
                f"cells lie outside the bounded grid {self}, which covers "
                f"{_span('x', left, self.width)} and {_span('y', top, self.height)}; the cells "
                f"cover {_span('x', bounds.x, bounds.width)} and "
                f"{_span('y', bounds.y, bounds.height)}"
            )

    def images(self, cells: Iterable[Cell]) -> set[Cell]:
        """Ghost cells: the places just off the grid where joined edges repeat these cells."""
        if self.kind == PLANE:
            return set()
        left, top, right, bottom = self.edges
        on_edge = [(x, y) for x, y in cells if not (left < x < right and top < y < bottom)]
        if not on_edge:
            return set()
        if self.kind == TORUS and not (self.shift_x or self.shift_y):
            width, height = self.width, self.height
            beside = [(x + width, y) for x, y in on_edge if x == left]
            beside += [(x - width, y) for x, y in on_edge if x == right]
            on_edge += beside  # a corner is also repeated diagonally
            below = [(x, y + height) for x, y in on_edge if y == top]
            above = [(x, y - height) for x, y in on_edge if y == bottom]
            return {*beside, *below, *above}
        # Being neighbours is mutual, so a cell's ghosts lie beside its neighbours across an edge.
        return {
            image
            for cell in on_edge
            for place in self._neighbours_off_grid(cell)
            for image in self._neighbours_off_grid(self.wrapped(place))
            if self.wrapped(image) == cell
        }

    def copies(self, cells: Iterable[Cell], reach: int) -> Iterator[tuple[Cell, Cell]]:
        """On a plain torus: each ghost up to `reach` off it, and the cell that it repeats."""
        if self.kind != TORUS:
            return
        (left, top, right, bottom), width, height = self.edges, self.width, self.height
        for x, y in cells:
            xs = [x, *[x + width] * (x < left + reach), *[x - width] * (x > right - reach)]
            ys = [y, *[y + height] * (y < top + reach), *[y - height] * (y > bottom - reach)]
            if len(xs) + len(ys) > 2:
                yield from ((ghost, (x, y)) for ghost in islice(product(xs, ys), 1, None))

    def border(self) -> tuple[list[int], list[int]]:
        """Each ghost of a finite grid whose edges join, and the cell that it repeats.

        Both are numbered in reading order, within the grid and a border of one cell.
        """
        width, height = self.width, self.height
        ghosts = [(u, v) for v in (-1, height) for u in range(-1, width + 1)]
        ghosts += [(u, v) for v in range(height) for u in (-1, width)]
        both = ghosts, [self._join(u, v) for u, v in ghosts]
        first, second = ([(v + 1) * (width + 2) + u + 1 for u, v in places] for places in both)
        return first, second

    def _neighbours_off_grid(self, cell: Cell) -> Iterator[Cell]:
        x, y = cell
        if (x - 1, y - 1) not in self or (x + 1, y + 1) not in self:
            around = ((x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1))
            yield from (place for place in around if place not in self)

    def wrapped(self, place: Cell) -> Cell:
        """The cell that a ghost repeats."""
        left, top = self.corner
        u, v = self._join(place[0] - left, place[1] - top)
        return left + u, top + v

    def _join(self, u: int, v: int) -> Cell:
        """The cell that a place just off the grid stands for, both counted from the top left."""
        width, height = self.width, self.height
        across, down = (u // width if width else 0), (v // height if height else 0)
        if self.kind in (CROSS_SURFACE, SPHERE) and across and down:
            return u - across, v - down
        if self.kind == SPHERE:
            return (v, u - across) if across else (v - down, u)
        if down:
            u = width - 1 - self.shift_x - u if self.twist_x else u + down * self.shift_x
        if across:
            v = height - 1 - self.shift_y - v if self.twist_y else v + across * self.shift_y
        return (u % width if width else u), (v % height if height else v)


UNBOUNDED = Grid()


def _span(axis: str, start: int, length: int) -> str:
    return f"{axis} = {brief(start)} to {brief(start + length - 1)}" if length else f"any {axis}"


def parse_grid(text: str) -> Grid:
    """Read what follows the colon of a rule string, such as `T20,20`."""
    try:
        # As in Golly, a colon or a comma with nothing after it is as if it were not there.
        return _parse(text.upper().removesuffix(",")) if text else UNBOUNDED
    except ValueError as error:
        raise RuleError(f"bad bounded grid {':' + text[:60]!r}: {error}") from None


def _parse(text: str) -> Grid:
    match = re.fullmatch(_NOTATION, text)
    if not match:
        raise ValueError("expected P, T, K, C or S and a size, such as :T20,20")
    kind, width_text, star_x, shift_x, height_text, star_y, shift_y = match.groups()
    width, height = int(width_text), int(height_text or width_text)
    if max(width, height) > MAX_SIDE:
        raise ValueError(f"a side may be at most {MAX_SIDE:,}")
    if kind == SPHERE and height_text:
        raise ValueError("a sphere takes one size, such as :S20")
    if (star_x or star_y) and (kind != KLEIN_BOTTLE or (star_x and star_y)):
        raise ValueError("only a Klein bottle takes a *, on one side")
    if (shift_x or shift_y) and (kind not in (TORUS, KLEIN_BOTTLE) or (shift_x and shift_y)):
        raise ValueError("only a torus or a Klein bottle takes a shift, on one side")
    if not (width and height) and (kind not in (PLANE, TORUS) or shift_x or shift_y):
        raise ValueError("only a plane or an unshifted torus may have an infinite (0) side")
    if not (width or height):
        return UNBOUNDED
    dx, dy = int(shift_x or 0), int(shift_y or 0)
    if kind == KLEIN_BOTTLE:
        return _klein_bottle(width, height, dx, dy, twist_x=bool(star_x))
    twisted = kind == CROSS_SURFACE
    return Grid(kind, width, height, dx and dx % width, dy and dy % height, twisted, twisted)


def _klein_bottle(width: int, height: int, dx: int, dy: int, *, twist_x: bool) -> Grid:
    if dy if twist_x else dx:
        raise ValueError("a Klein bottle's shift must be on its twisted (*) side")
    # Every shift of a twisted edge acts as 1, and only along an even side.
    dx, dy = int(dx % width != 0 and width % 2 == 0), int(dy % height != 0 and height % 2 == 0)
    return Grid(KLEIN_BOTTLE, width, height, dx, dy, twist_x, not twist_x)
