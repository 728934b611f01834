"""What a picture shows, how large, and with what caption.

A picture is a grid of dots. A dot is one byte of a DensityMap: it stands for a square of cells,
and is drawn as a square of pixels. All is in integers, as a box may be 10**400 cells wide.
"""

import attrs

from sparselife.cells.density import DensityMap, pixel_size
from sparselife.engines.running import RunningWorld
from sparselife.geometry import Box
from sparselife.rules.grids import Grid
from sparselife.support.limits import brief, check_picture_size

MARGIN = 2  # dots of empty space around a pattern
_EMPTY_VIEW = Box(-4, -2, 8, 4)
_SMALLEST_RULED_CELL = 6  # pixels; below this, grid lines would crowd out the cells
_LONGEST_TEXT = 40  # characters of a name or rule in a caption


@attrs.frozen
class Canvas:
    """The pixels that a picture may take when nobody chose a scale."""

    width: int
    height: int
    largest_cell: int
    # At this many cells a dot or more, streams of ships are faint lines, so a dot is 2x2 pixels.
    bold_from: int = 16


@attrs.frozen
class Layout:
    """The cells that a picture shows, and its scale."""

    box: Box
    cells_per_dot: int = 1
    pixels_per_dot: int = 1

    def __attrs_post_init__(self) -> None:
        check_picture_size(*self.size)

    @property
    def size(self) -> tuple[int, int]:
        across, down = pixel_size(self.box, self.cells_per_dot)
        return across * self.pixels_per_dot, down * self.pixels_per_dot

    @property
    def ruled(self) -> bool:
        """Whether the last row and column of each cell's pixels are a grid line."""
        return self.cells_per_dot == 1 and self.pixels_per_dot >= _SMALLEST_RULED_CELL

    def density_map(self, world: RunningWorld) -> DensityMap:
        return world.dots(self.box, self.cells_per_dot)


def subject(bounds: Box | None, grid: Grid) -> Box:
    """What to frame: the board along a bounded axis, and the cells along an unbounded one."""
    box = bounds or _EMPTY_VIEW
    left, top = grid.corner
    x, width = (left, grid.width) if grid.width else (box.x, box.width)
    y, height = (top, grid.height) if grid.height else (box.y, box.height)
    return Box(x, y, width, height)


def cells_per_dot_to_fit(box: Box, across: int, down: int) -> int:
    """The fewest cells a dot, a power of two, with which a box fits so many dots."""
    needed = max(-(-box.width // max(across, 1)), -(-box.height // max(down, 1)), 1)
    return 1 << (needed - 1).bit_length()


def fit(box: Box, canvas: Canvas, grid: Grid | None = None) -> Layout:
    """The largest picture of a box on a canvas. Given a grid, its unbounded axes get a margin."""
    spare = 0 if grid is None or grid.box else 2 * MARGIN + 1
    cells = cells_per_dot_to_fit(box, canvas.width - spare, canvas.height - spare)
    if cells >= canvas.bold_from:
        cells = cells_per_dot_to_fit(box, canvas.width // 2 - spare, canvas.height // 2 - spare)
    if grid is not None:
        box = with_margin(box, grid, cells)
    across, down = pixel_size(box, cells)
    pixels = min(canvas.largest_cell, canvas.width // across, canvas.height // down)
    return Layout(box, cells, pixels)


def with_margin(box: Box, grid: Grid, cells_per_dot: int = 1) -> Box:
    """Widen a box along the unbounded axes, out to whole dots counted from the origin."""

    def widen(start: int, length: int) -> tuple[int, int]:
        first = start // cells_per_dot - MARGIN
        last = (start + length - 1) // cells_per_dot + MARGIN
        return first * cells_per_dot, (last - first + 1) * cells_per_dot

    x, width = (box.x, box.width) if grid.width else widen(box.x, box.width)
    y, height = (box.y, box.height) if grid.height else widen(box.y, box.height)
    return Box(x, y, width, height)


def rows(dots: bytes, width: int) -> list[bytes]:
    return [dots[start : start + width] for start in range(0, len(dots), width)]


# Captions


def one_line(text: str) -> str:
    """A name or rule cut short, and without line breaks or control characters."""
    visible = "".join(c if c.isprintable() else " " for c in text[: 4 * _LONGEST_TEXT])
    line = " ".join(visible.split())
    return line if len(line) <= _LONGEST_TEXT else line[: _LONGEST_TEXT - 3] + "..."


def facts(
    world: RunningWorld, cells_per_dot: int, *, named: bool = True, whole_rule: bool = False
) -> list[str]:
    population = world.population()
    parts = [
        one_line(world.labels.name or "") if named else "",
        f"generation {brief(world.generation)}",
        "1 cell" if population == 1 else f"{brief(population)} cells",
        f"scale 1:{_power(cells_per_dot)}" if cells_per_dot > 1 else "",
        str(world.rule) if whole_rule else one_line(str(world.rule)),
        "background alive" if has_live_background(world) else "",
    ]
    return [part for part in parts if part]


def has_live_background(world: RunningWorld) -> bool:
    """If so, the cells that are drawn and counted are the dead ones."""
    return world.rule.background_at(world.generation) == 1


def _power(number: int) -> str:
    is_long_power = number > 4096 and number.bit_count() == 1
    return f"2^{number.bit_length() - 1}" if is_long_power else brief(number)
