"""A window: a rectangle through which Python looks at a compiled engine's cells."""

from sparselife.cells.density import FULL, DensityMap, pixel_size
from sparselife.engines.fast.batches import STRIP_WORDS
from sparselife.engines.jit.struct import FLOAT, LONG, Bytes, Floats, Longs, Struct, zeros
from sparselife.geometry import Box

COUNT, LIST, PAINT, UNPACK = range(4)


class Window(Struct):
    """The engine shows each of its strips to the window, which acts on the part inside it."""

    mode: int
    plane: int  # the bit plane that is shown to it, or that its `strips` belong to
    left: int
    top: int
    right: int  # excluded, as is bottom
    bottom: int
    total: int  # cells counted, or strips listed
    strips: Longs
    # For PAINT: the column `left` lies `x_offset` cells from the left edge of the first pixel.
    pixels: Floats
    columns: int
    rows: int
    cells_per_pixel: int
    x_offset: int
    y_offset: int
    matrix: Bytes  # for UNPACK, which is like PAINT, but adds to a byte for each cell

    def aim(self, box: Box | None, x: int, y: int, side: int, unit: int = 1) -> None:
        """Cover the part of `box` in the square at (x, y), counting `unit`s from that corner."""
        left, top, right, bottom = 0, 0, side, side
        if box is not None:
            left, right = max(box.x - x, 0), min(box.x + box.width - x, side)
            top, bottom = max(box.y - y, 0), min(box.y + box.height - y, side)
        self.left, self.right = left // unit, -(-right // unit)
        self.top, self.bottom = top // unit, -(-bottom // unit)

    def prepare_list(self, most_strips: int) -> None:
        self.mode, self.total = LIST, 0
        self.strips = zeros(most_strips * STRIP_WORDS, LONG)

    def listed(self) -> Longs:
        return self.strips[: self.total * STRIP_WORDS]

    def prepare_paint(self, box: Box, cells_per_pixel: int) -> None:
        self.mode = PAINT
        self.columns, self.rows = pixel_size(box, cells_per_pixel)
        self.pixels = zeros(self.columns * self.rows, FLOAT)

    def density_map(self, full: float) -> DensityMap:
        """What was painted, given the amount of paint that fills a pixel."""
        import numpy as np

        pixels = np.asarray(self.pixels)
        levels = np.zeros(pixels.size, np.uint8)
        (painted,) = (pixels > 0).nonzero()
        levels[painted] = np.ceil(FULL * np.sqrt(pixels[painted] / full)).clip(1, FULL)
        return DensityMap(self.columns, self.rows, levels.tobytes())
