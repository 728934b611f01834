"""DensityMap: the plain form in which a view travels from an engine to a picture.

A box is cut, from its top-left corner, into square pixels `cells_per_pixel` on a side. Each
pixel is one byte: 0 where nothing lives, else 255 times the square root of the share of its
cells that are alive, rounded up. Big patterns are mostly empty, and the square root spreads
their low densities over more of the 255 values.

Under a multi-state rule a pixel may be a state instead. That is 1 if any of its cells is in state
1, which is usually where the action is. Otherwise it is that of its first cell, by x and then y.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

import attrs

from sparselife.geometry import Box, Cell, States
from sparselife.rule import Rule

FULL = 255
_ALL_BITS_IF_0, _ALL_BITS_IF_1 = (bytes(255 * (state == n) for state in range(256)) for n in (0, 1))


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


def states_of_cells(cells: States, box: Box, cells_per_pixel: int) -> bytes:
    """The state of each pixel, from the cells that lie in the box."""
    width, height = pixel_size(box, cells_per_pixel)
    pixels = bytearray(width * height)
    for x, y in sorted(cells):
        at = (y - box.y) // cells_per_pixel * width + (x - box.x) // cells_per_pixel
        if not pixels[at] or cells[x, y] == 1:
            pixels[at] = cells[x, y]
    return bytes(pixels)


def states_of_matrix(matrix: bytes, box: Box, cells_per_pixel: int) -> bytes:
    """The same, from the states of all the box's cells, row after row."""
    if cells_per_pixel == 1:
        return matrix
    width, height = (pixels * cells_per_pixel for pixels in pixel_size(box, cells_per_pixel))
    rows = [matrix[y * box.width : (y + 1) * box.width].ljust(width, b"\0") for y in range(height)]
    merged = _merged(b"".join(rows[n::cells_per_pixel]) for n in range(cells_per_pixel))
    return _merged(merged[n::cells_per_pixel] for n in range(cells_per_pixel))


def _merged(layers: Iterable[bytes]) -> bytes:
    """Each is taken as one int, so that an operation handles all of its bytes."""
    first, ones = b"", 0
    for layer in layers:
        empty = int.from_bytes(first.translate(_ALL_BITS_IF_0)) if first else -1
        first = (int.from_bytes(first) | int.from_bytes(layer) & empty).to_bytes(len(layer))
        ones |= int.from_bytes(layer.translate(_ALL_BITS_IF_1))
    return (int.from_bytes(first) & ~ones | ones // 255).to_bytes(len(first))
