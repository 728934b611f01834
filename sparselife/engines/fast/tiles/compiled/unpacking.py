"""Unpacking tiles into a matrix with a byte for each cell."""

from sparselife.engines.fast.compiled import low_bits, unpack_strip
from sparselife.engines.fast.kernel.layout import HALO, TILE_SIDE, TILE_WORDS
from sparselife.engines.fast.tiles.arrays import Tiles
from sparselife.engines.fast.tiles.compiled.lookup import columns_used
from sparselife.engines.fast.tiles.compiled.places import square_of, word_of
from sparselife.engines.fast.tiles.compiled.transfer import corner
from sparselife.engines.fast.window import Window
from sparselife.engines.jit.dialect import compiled, exported


@exported
def unpack_tiles(tiles: Tiles, window: Window, left: int, top: int, width: int, height: int) -> int:
    """As `show_tiles` would, but clipping each tile once, and not each of its rows."""
    for tile in range(1, tiles.used):
        x, y = corner(tiles, tile)
        x, y = x - left, y - top
        if -TILE_SIDE < x < width and -TILE_SIDE < y < height and columns_used(tiles, tile):
            _unpack_tile(tiles, tile, window, x, y, width, height)
    return 0


@compiled
def _unpack_tile(
    tiles: Tiles, tile: int, window: Window, x: int, y: int, width: int, height: int
) -> None:
    square = square_of(tiles, tile) + window.plane * TILE_WORDS
    inside = low_bits(width - x) & ~low_bits(-x)
    for row in range(max(0, -y), min(TILE_SIDE, height - y)):
        bits = tiles.cells[square + word_of(HALO + row)] >> HALO & inside
        unpack_strip(window, width * height, (y + row) * width + x, bits)
