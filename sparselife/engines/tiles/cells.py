"""Compiled: putting cells into tiles, and reading them back."""

from sparselife.engines.kernel.layout import HALO, SIDE, TILE_SIDE
from sparselife.engines.native.dialect import compiled, exported
from sparselife.engines.native.intrinsics import bit_length, lowest_bit, popcount
from sparselife.engines.packed.batch import BITS, STRIP_WORDS, X, Y
from sparselife.engines.packed.showing import low_bits, overlaps, show
from sparselife.engines.packed.window import Window
from sparselife.engines.tiles.places import place_of, square_of, tile_start, word_of
from sparselife.engines.tiles.state import Tiles
from sparselife.engines.tiles.table import columns_used, room, tile_at

_TILES_PER_STRIP = 4  # at most


@exported
def add_strips(world: Tiles, source: Window, first: int, last: int) -> int:
    """Add a window's strips until room runs out, and return the first that was not added."""
    for index in range(first, last):
        if room(world) < _TILES_PER_STRIP:
            return index
        x = source.strips[index * STRIP_WORDS + X] - world.left
        y = source.strips[index * STRIP_WORDS + Y] - world.top
        _add_strip(world, x, y, source.strips[index * STRIP_WORDS + BITS])
    return last


@compiled
def _add_strip(world: Tiles, x: int, y: int, bits: int) -> None:
    row = place_of(y, world.height)
    word = word_of(HALO + y - tile_start(row, world.height))
    while bits:
        x += lowest_bit(bits)
        bits >>= lowest_bit(bits)
        column = place_of(x, world.width)
        inside = bits & low_bits(tile_start(column + 1, world.width) - x)
        square = square_of(world, tile_at(world, column, row))
        world.cells[square + word] |= inside << HALO + x - tile_start(column, world.width)
        bits ^= inside


@exported
def count_cells(world: Tiles) -> int:
    total = 0
    for tile in range(1, world.used):
        square = square_of(world, tile)
        for pair in range(SIDE // 2):
            word = square + 2 * pair
            total += popcount(world.cells[word] | world.cells[word + 1] << SIDE)
    return total


@compiled
def _corner(world: Tiles, tile: int) -> tuple[int, int]:
    return (
        world.left + tile_start(world.places[2 * tile], world.width),
        world.top + tile_start(world.places[2 * tile + 1], world.height),
    )


@exported
def show_tiles(world: Tiles, window: Window, first: int, last: int) -> int:
    for tile in range(first, last):
        x, y = _corner(world, tile)
        if overlaps(window, x, y, TILE_SIDE) and columns_used(world, tile):
            square = square_of(world, tile)
            for row in range(TILE_SIDE):
                show(window, x, y + row, world.cells[square + word_of(HALO + row)] >> HALO)
    return window.total


@exported
def enclose_cells(world: Tiles, window: Window) -> int:
    """Stretch a window until it holds every live cell."""
    for tile in range(1, world.used):
        columns = columns_used(world, tile) >> HALO
        if not columns:
            continue
        x, y = _corner(world, tile)
        window.left = min(window.left, x + lowest_bit(columns))
        window.right = max(window.right, x + bit_length(columns))
        if y < window.top or y + TILE_SIDE > window.bottom:
            for row in range(TILE_SIDE):
                if world.cells[square_of(world, tile) + word_of(HALO + row)]:
                    window.top = min(window.top, y + row)
                    window.bottom = max(window.bottom, y + row + 1)
    return 0
