"""DensityMap: the plain form in which a view travels from an engine to a picture.

A box is cut, from its top-left corner, into square pixels `cells_per_pixel` on a side. Each
pixel is one byte: 0 where nothing lives, else 255 times the square root of the share of its
cells that are alive, rounded up. Big patterns are mostly empty, and the square root spreads
their low densities over more of the 255 values.

Under a multi-state rule, a pixel that is a single cell is that cell's state instead.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

import attrs

from sparselife.geometry import Box, Cell
from sparselife.rule import Rule

FULL = 255


@attrs.frozen
class DensityMap:
    """`pixels` has `width` * `height` bytes, row by row."""

    width: int
    height: int
    pixels: bytes = attrs.field(repr=False)
    states_of: Rule | None = None  # the rule, if the pixels are its states


def pixel_size(box: Box, cells_per_pixel: int) -> tuple[int, int]:
    return -(-box.width // cells_per_pixel), -(-box.height // cells_per_pixel)


def density_map_of(cells: Iterable[Cell], box: Box, cells_per_pixel: int) -> DensityMap:
    width, _ = pixel_size(box, cells_per_pixel)
    left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    counts = Counter(
        (y - top) // cells_per_pixel * width + (x - left) // cells_per_pixel
        for x, y in cells
        if left <= x < right and top <= y < bottom
    )
    return density_map_of_counts(counts, box, cells_per_pixel)


def density_map_of_counts(counts: Mapping[int, int], box: Box, cells_per_pixel: int) -> DensityMap:
    """From the number of live cells in each pixel that has any, by its index."""
    width, height = pixel_size(box, cells_per_pixel)
    pixels = bytearray(width * height)
    area = cells_per_pixel**2
    for index, count in counts.items():
        pixels[index] = max(1, math.ceil(FULL * math.sqrt(min(count / area, 1))))
    return DensityMap(width, height, bytes(pixels))
