"""Boxes: which lie near each other, and when a moving one passes another."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import gcd
from typing import Generic, TypeVar

from sparselife.geometry import Box, Cell, box_between, overlap, widened
from sparselife.objects.orbits import Motion, Placed

Item = TypeVar("Item", bound=Hashable)

_SMALLEST_SQUARE = 32
_BAND = 128  # rows


class SpatialIndex(Generic[Item]):
    """Finds the items near a box without looking at the rest.

    An item is listed in the square that holds its top left corner, in a grid whose squares are
    larger than it. There is a grid for each power of two that some item needs.
    """

    def __init__(self, items: Iterable[tuple[Item, Box]] = ()) -> None:
        self._grids: dict[int, dict[Cell, dict[Item, Box]]] = {}
        for item, box in items:
            self.add(item, box)

    def add(self, item: Item, box: Box) -> None:
        shift = ((box.width - 1) | (box.height - 1) | (_SMALLEST_SQUARE - 1)).bit_length()
        square = self._grids.setdefault(shift, {}).setdefault((box.x >> shift, box.y >> shift), {})
        square[item] = box

    def near(self, box: Box, reach: int = 0) -> list[Item]:
        """The items whose boxes are at most `reach` from this one, in x and in y."""
        box = widened(box, reach) if reach else box
        found = []
        for shift, grid in self._grids.items():
            columns = range((box.x >> shift) - 1, ((box.x + box.width - 1) >> shift) + 1)
            rows = range((box.y >> shift) - 1, ((box.y + box.height - 1) >> shift) + 1)
            squares: Iterable[dict[Item, Box]] = grid.values()
            if (columns.stop - columns.start) * (rows.stop - rows.start) < len(grid):
                squares = [grid[x, y] for x in columns for y in rows if (x, y) in grid]
            for square in squares:
                found += [item for item, other in square.items() if overlap(box, other)]
        return found


def close_pairs(objects: Iterable[Placed], reach: int) -> Iterator[tuple[int, int]]:
    """The indices of each two objects whose boxes are at most `reach` apart, in x and in y.

    It sweeps bands of rows from left to right, which is several times quicker than a SpatialIndex.
    """
    bands = defaultdict(list)
    for index, (orbit, x, y) in enumerate(objects):
        box = orbit.box
        left, top = x + box.x, y + box.y
        right, bottom = left + box.width - 1 + reach, top + box.height - 1 + reach
        for band in range(top // _BAND, bottom // _BAND + 1):
            bands[band].append((left, top, right, bottom, index))
    for band, boxes in bands.items():
        boxes.sort()
        for position, (_, top, right, bottom, index) in enumerate(boxes, 1):
            while position < len(boxes) and boxes[position][0] <= right:
                _, other_top, _, other_bottom, other = boxes[position]
                position += 1
                near = other_top <= bottom and top <= other_bottom
                if near and max(top, other_top) // _BAND == band:  # the first band that has both
                    yield index, other


def box_around(objects: Sequence[Placed]) -> Box:
    """The union of the objects' boxes, without the cost of making each."""
    return box_between(
        min([x + orbit.box.x for orbit, x, _ in objects]),
        min([y + orbit.box.y for orbit, _, y in objects]),
        max([x + orbit.box.x + orbit.box.width for orbit, x, _ in objects]) - 1,
        max([y + orbit.box.y + orbit.box.height for orbit, _, y in objects]) - 1,
    )


def direction_of(motion: Motion) -> Cell:
    """The shortest whole step along a motion."""
    dx, dy, _ = motion
    common = gcd(dx, dy)
    return dx // common, dy // common


def lane_of(x: int, y: int, direction: Cell) -> int:
    """Lanes are the lines that run in a direction, numbered across it."""
    return direction[0] * y - direction[1] * x


def lanes_of(box: Box, direction: Cell) -> Box:
    """The lanes that a box covers, as a box of one row."""
    across, down = -direction[1] * (box.width - 1), direction[0] * (box.height - 1)
    first = lane_of(box.x, box.y, direction) + min(across, 0) + min(down, 0)
    return Box(first, 0, abs(across) + abs(down) + 1, 1)


def times_near(a: Box, b: Box, motion: Motion, reach: int) -> tuple[int, int] | None:
    """The first and last time at which box b, moving so from time 0, is within reach of box a."""
    firsts, lasts = [], []
    dx, dy, period = motion
    axes = (dx, a.x - b.x, a.width, b.width), (dy, a.y - b.y, a.height, b.height)
    for speed, offset, a_size, b_size in axes:
        low, high = (offset - b_size + 1 - reach) * period, (offset + a_size - 1 + reach) * period
        if speed < 0:
            speed, low, high = -speed, -high, -low
        if speed:
            firsts.append(-(-low // speed))
            lasts.append(high // speed)
        elif not low <= 0 <= high:
            return None
    first, last = max(firsts), min(lasts)
    return (first, last) if first <= last else None
