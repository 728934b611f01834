"""Where a terminal looks, how closely, and what it sees there."""

from __future__ import annotations

import os
import sys

import attrs

from sparselife.engines.running import RunningWorld
from sparselife.geometry import Box, encloses
from sparselife.rule import Rule
from sparselife.views import glyphs
from sparselife.views.glyphs import Glyphs

_PAN_SHARE = 6  # a key press moves the view by a sixth of its size


@attrs.frozen
class Style:
    """The characters and colours that a terminal can show."""

    zoom_levels: tuple[Glyphs, ...]  # closest first; past the last, a dot stands for several cells
    border: str  # horizontal, vertical, and the four corners in reading order
    separator: str
    colour: bool = False

    def under(self, rule: Rule) -> Style:
        """Without colour, only letters can tell states apart."""
        if self.colour or rule.states == 2:
            return self
        levels = glyphs.lettered(rule)[-len(self.zoom_levels) :]
        return attrs.evolve(self, zoom_levels=levels)


_UNICODE = Style((glyphs.SQUARES, glyphs.HALF_BLOCKS, glyphs.BRAILLE), "─│┌┐└┘", " · ")
_ASCII = Style((glyphs.PLAIN_SQUARES, glyphs.PLAIN), "-|++++", " | ")
PIPED = Style((glyphs.PLAIN,), _ASCII.border, ", ")


def terminal_style() -> Style:
    kind = os.environ.get("TERM", "")
    # Python writes UTF-8 even in the C locale, whose terminal may not understand it.
    plain_locale = os.environ.get("LC_ALL") in ("C", "POSIX")
    unicode = (sys.stdout.encoding or "").lower().startswith("utf") and not plain_locale
    style = _UNICODE if unicode and kind != "dumb" else _ASCII
    return attrs.evolve(style, colour=kind != "dumb" and not os.environ.get("NO_COLOR"))


@attrs.frozen
class Camera:
    """A view `columns` by `lines` characters in size, centred on (x, y). Zoom 0 is the closest."""

    style: Style
    columns: int
    lines: int
    x: int = 0
    y: int = 0
    zoom: int = 0

    @property
    def glyphs(self) -> Glyphs:
        return self.style.zoom_levels[min(self.zoom, len(self.style.zoom_levels) - 1)]

    @property
    def cells_per_dot(self) -> int:
        return 1 << max(self.zoom - len(self.style.zoom_levels) + 1, 0)

    @property
    def box(self) -> Box:
        """The cells in view, in whole dots counted from the origin so that shading is steady."""
        (across, down), dot = self.glyphs.capacity(self.columns, self.lines), self.cells_per_dot
        left, top = self.x // dot - across // 2, self.y // dot - down // 2
        return Box(left * dot, top * dot, across * dot, down * dot)

    def holds(self, box: Box) -> bool:
        return encloses(self.box, box)

    def fitted(self, box: Box) -> Camera:
        """The closest view that holds a box, if the window is not too tiny for any to."""
        # No view is 2**16 dots wide, which spares trying every zoom on an astronomical box.
        zoom = max(max(box.width, box.height).bit_length() - 16, 0)
        camera = attrs.evolve(self, x=box.x + box.width // 2, y=box.y + box.height // 2, zoom=zoom)
        while not camera.holds(box) and camera.cells_per_dot < max(box.width, box.height):
            camera = camera.zoomed(1)
        return camera

    def zoomed(self, steps_out: int) -> Camera:
        return attrs.evolve(self, zoom=max(self.zoom + steps_out, 0))

    def panned(self, across: int, down: int) -> Camera:
        dx, dy = (
            max(dots // _PAN_SHARE, 1) * self.cells_per_dot
            for dots in self.glyphs.capacity(self.columns, self.lines)
        )
        return attrs.evolve(self, x=self.x + across * dx, y=self.y + down * dy)

    def picture(self, world: RunningWorld, box: Box) -> list[str]:
        """The lines that show a box at this zoom."""
        density = world.density_map(box, self.cells_per_dot)
        return self.glyphs.lines(density, colour=self.style.colour)

    def board_picture(self, world: RunningWorld, board: Box) -> list[str]:
        """A whole board in its border, which takes a character more on every side."""
        horizontal, vertical, *corners = tuple(self.style.border)
        edge = horizontal * self.columns_for(board)
        inside = [vertical + line + vertical for line in self.picture(world, board)]
        return [corners[0] + edge + corners[1], *inside, corners[2] + edge + corners[3]]

    def columns_for(self, box: Box) -> int:
        return self.glyphs.columns_for(-(-box.width // self.cells_per_dot))

    def inside_border(self) -> Camera:
        return attrs.evolve(self, columns=self.columns - 2, lines=self.lines - 2)
