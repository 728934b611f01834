"""Catagolue's soup symmetries: how a rectangle of random cells is laid out as a soup.

The rectangle is the bottom right of the soup, with its first cell at the centre or next to it, and
the rest is its images under a group of rotations and reflections. Where images overlap, a cell is
alive if it is alive in any of them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

import attrs

from sparselife.errors import RuleError
from sparselife.geometry import (
    FLIP_X,
    FLIP_Y,
    ROTATIONS,
    SYMMETRIES,
    TRANSPOSE,
    Box,
    Cell,
    Cells,
    Symmetry,
    bounds_of,
    transformed,
    translated,
)
from sparselife.rule import Rule

SOUP_SIDE = 16
ASYMMETRIC = "C1"

_C1, _C2, _C4 = ROTATIONS[:1], ROTATIONS[::2], ROTATIONS
_D2_PLUS, _D2_X = (*_C1, FLIP_Y), (*_C1, TRANSPOSE)
_D4_PLUS, _D4_X = (*_C2, FLIP_X, FLIP_Y), (*_C2, TRANSPOSE, (0, -1, -1, 0))

# Where one cell of the rectangle goes before the group acts, in half cells from the centre.
_Placing = Callable[[int, int], list[Cell]]


def _in_place(x: int, y: int) -> list[Cell]:
    return [(x, y)]


def _upper_triangle(x: int, y: int) -> list[Cell]:
    """A diagonal mirror fills the lower triangle, whose own cells go unused."""
    return [(x, y)] if x >= y else []


def _both_triangles(x: int, y: int) -> list[Cell]:
    """Two diagonal mirrors leave two quadrants empty, and the lower triangle fills those."""
    return _upper_triangle(x, y) + ([(x, -y)] if x <= y else [])


@attrs.frozen
class Layout:
    """One soup symmetry."""

    group: tuple[Symmetry, ...]
    between: Cell = (0, 0)  # 1 where the centre lies between columns, and where between rows
    place: _Placing = _in_place
    row_length: int | None = None  # the cells of a 16 x 16 square are put in rows of this length

    def check_size(self, width: int, height: int, name: str) -> None:
        if self.row_length and (width, height) != (SOUP_SIDE, SOUP_SIDE):
            raise ValueError(
                f"{name} rearranges the cells of a 16 x 16 soup, so width and height must be 16; "
                "for a plain rectangle, give no symmetry"
            )
        if width != height and any(swaps_axes for _, swaps_axes, _, _ in self.group):
            raise ValueError(f"symmetry {name} needs a square, not {width} x {height}")

    def bounds(self, width: int, height: int) -> Box:
        """Those of the soup, about its centre, if the whole rectangle were alive."""
        corners = [(x, y) for x in (0, width - 1) for y in (0, height - 1)]
        box = bounds_of(self._about_centre(corners))
        assert box is not None
        return box

    def arrange(self, cells: Iterable[Cell], width: int, height: int) -> Cells:
        """The soup, from (0, 0), that these live cells of a rectangle make."""
        box = self.bounds(width, height)
        return translated(frozenset(self._about_centre(cells)), -box.x, -box.y)

    def _about_centre(self, cells: Iterable[Cell]) -> set[Cell]:
        if self.row_length:
            cells = [divmod(SOUP_SIDE * y + x, self.row_length)[::-1] for x, y in cells]
        dx, dy = self.between
        halves = [half for x, y in cells for half in self.place(2 * x + dx, 2 * y + dy)]
        return {
            (x // 2, y // 2)
            for image in self.group
            for x, y in transformed(frozenset(halves), image)
        }


LAYOUTS = {
    ASYMMETRIC: Layout(_C1),
    "C2_1": Layout(_C2),
    "C2_2": Layout(_C2, (0, 1)),
    "C2_4": Layout(_C2, (1, 1)),
    "C4_1": Layout(_C4),
    "C4_4": Layout(_C4, (1, 1)),
    "D2_+1": Layout(_D2_PLUS),
    "D2_+2": Layout(_D2_PLUS, (0, 1)),
    "D2_x": Layout(_D2_X, place=_upper_triangle),
    "D4_+1": Layout(_D4_PLUS),
    "D4_+2": Layout(_D4_PLUS, (1, 0)),
    "D4_+4": Layout(_D4_PLUS, (1, 1)),
    "D4_x1": Layout(_D4_X, place=_both_triangles),
    "D4_x4": Layout(_D4_X, (1, 1), _both_triangles),
    "D8_1": Layout(SYMMETRIES, place=_upper_triangle),
    "D8_4": Layout(SYMMETRIES, (1, 1), _upper_triangle),
    "8x32": Layout(_C1, row_length=32),
    "4x64": Layout(_C1, row_length=64),
    "2x128": Layout(_C1, row_length=128),
    "1x256": Layout(_C1, row_length=256),
}
# One version of apgsearch, whose seeds start with this, put the centre of C2_2 on the other edge.
_APGLUXE_PREFIX, _APGLUXE_C2_2 = "l_", Layout(_C2, (1, 0))


def checked_symmetry(text: str, rule: Rule) -> str:
    """Catagolue's spelling of a symmetry, which the rule must have. Case is ignored."""
    if not isinstance(text, str):
        raise TypeError(f"symmetry must be a string such as 'D8_1', not {text!r:.60}")
    name = next((name for name in LAYOUTS if name.lower() == text.strip().lower()), None)
    if name is None:
        raise ValueError(f"unknown symmetry {text[:60]!r}; choose from {', '.join(LAYOUTS)}")
    kept = [other for other in LAYOUTS if set(LAYOUTS[other].group) <= set(rule.symmetries)]
    if name not in kept:
        raise RuleError(f"the rule {rule} lacks the symmetry {name}; it allows {', '.join(kept)}")
    return name


def layout_of(symmetry: str, seed: str) -> Layout:
    """A search's seed gives the same layout as the seed of any of its soups."""
    if symmetry == "C2_2" and seed.startswith(_APGLUXE_PREFIX):
        return _APGLUXE_C2_2
    return LAYOUTS[symmetry]


@cache
def cells_by_bit(layout: Layout) -> tuple[tuple[Cell, ...], ...]:
    """For each of a digest's 256 bits, from the highest of its first byte, the cells that it sets.

    A bit sets from none to eight cells, and several bits may set one. No coordinate is negative.
    """
    square = [(x, y) for y in range(SOUP_SIDE) for x in range(SOUP_SIDE)]
    return tuple(tuple(sorted(layout.arrange([cell], SOUP_SIDE, SOUP_SIDE))) for cell in square)
