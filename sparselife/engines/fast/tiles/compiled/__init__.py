"""The inner loops of tiles. Those here put cells in, toggle them, and read them back."""

from sparselife.engines.fast.batches import REACH
from sparselife.engines.fast.compiled import (
    low_bits,
    overlaps,
    show,
    strip_at,
    unpack_strip,
    word_of,
)
from sparselife.engines.fast.kernel.layout import HALO, SIDE, TILE_SIDE, TILE_WORDS
from sparselife.engines.fast.tiles.arrays import ASLEEP, FULL, REQUESTS, SLOTS_PER_TILE, Edit, Tiles
from sparselife.engines.fast.tiles.compiled import relocation
from sparselife.engines.fast.tiles.compiled.lookup import (
    columns_used,
    give_back_idle_tiles,
    room,
    tile_at,
)
from sparselife.engines.fast.tiles.compiled.places import (
    corner,
    place_of,
    square_of,
    tile_start,
    tile_words,
)
from sparselife.engines.fast.tiles.compiled.stepping import advance
from sparselife.engines.fast.tiles.compiled.waking import copy_squares
from sparselife.engines.fast.tiles.small_runs import MOST_CELLS, SmallRun
from sparselife.engines.fast.window import Window
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import lowest_bit, popcount
from sparselife.engines.jit.struct import Longs

__all__ = ["relocation"]  # imported so that the compiler finds their functions

TILES_PER_STRIP = 4  # at most
_SMALL_RUN_VISITS, _SMALL_RUN_SLICES = 20_000, 8  # about half a millisecond


@exported
def add_strips(tiles: Tiles, source: Window, first: int, last: int) -> int:
    """Add a window's strips until room runs out, and return the first that was not added."""
    for index in range(first, last):
        if room(tiles) < TILES_PER_STRIP:
            return index
        toggle_strip(tiles, source.strips, index, source.plane)
    return last


@compiled
def toggle_strip(tiles: Tiles, strips: Longs, index: int, plane: int) -> None:
    x, y, bits = strip_at(strips, index)
    _toggle_bits(tiles, x - tiles.left, y - tiles.top, bits, plane)


@compiled
def _toggle_bits(tiles: Tiles, x: int, y: int, bits: int, plane: int) -> None:
    row = place_of(y, tiles.height)
    word = plane * TILE_WORDS + word_of(HALO + y - tile_start(row, tiles.height))
    while bits:
        x += lowest_bit(bits)
        bits >>= lowest_bit(bits)
        column = place_of(x, tiles.width)
        inside = bits & low_bits(tile_start(column + 1, tiles.width) - x)
        square = square_of(tiles, tile_at(tiles, column, row))
        tiles.cells[square + word] ^= inside << HALO + x - tile_start(column, tiles.width)
        bits ^= inside


@compiled
def add_cell(tiles: Tiles, x: int, y: int) -> None:
    """On the unbounded grid. The caller has checked that there is room."""
    square = square_of(tiles, tile_at(tiles, x // TILE_SIDE, y // TILE_SIDE))
    tiles.cells[square + word_of(HALO + y % TILE_SIDE)] |= 1 << HALO + x % TILE_SIDE


@exported
def empty_tiles(tiles: Tiles) -> int:
    for word in range(tiles.used * tile_words(tiles)):
        tiles.cells[word] = 0
    for tile in range(tiles.used):
        tiles.kinds[tile] = tiles.awake[tile] = tiles.awake[tiles.capacity + tile] = 0
    for slot in range(tiles.capacity * SLOTS_PER_TILE):
        tiles.slots[slot] = 0
    tiles.used, tiles.stride = 1, 1
    tiles.spare_count = tiles.all_awake = tiles.shared[REQUESTS] = 0
    tiles.elapsed = tiles.remaining = tiles.ship_count = tiles.next_review = 0
    return 0


@exported
def run_small(tiles: Tiles, run: SmallRun, count: int, generations: int) -> int:
    """Load, advance and list some cells. Return their number, or -1 if any limit is passed."""
    empty_tiles(tiles)
    for cell in range(count):
        x, y = run.pairs[2 * cell], run.pairs[2 * cell + 1]
        if not room(tiles) or min(x, y) < -REACH or max(x, y) >= REACH:
            return -1
        _toggle_bits(tiles, x - tiles.left, y - tiles.top, 1, 0)
    tiles.remaining = generations
    for _ in range(_SMALL_RUN_SLICES):
        outcome = advance(tiles, _SMALL_RUN_VISITS // _SMALL_RUN_SLICES, 0)
        if outcome == FULL:
            give_back_idle_tiles(tiles)
        elif outcome == ASLEEP:
            tiles.remaining %= 2
        if not tiles.remaining:
            return _list_pairs(tiles, run) if count_cells(tiles) <= MOST_CELLS else -1
    return -1


@compiled
def _list_pairs(tiles: Tiles, run: SmallRun) -> int:
    count = 0
    for tile in range(1, tiles.used):
        x, y = corner(tiles, tile)
        for row in range(TILE_SIDE):
            bits = tiles.cells[square_of(tiles, tile) + word_of(HALO + row)] >> HALO
            while bits:
                run.pairs[2 * count], run.pairs[2 * count + 1] = x + lowest_bit(bits), y + row
                bits, count = bits & bits - 1, count + 1
    return count


@exported
def count_cells(tiles: Tiles) -> int:
    total = 0
    for tile in range(1, tiles.used):
        square = square_of(tiles, tile)
        for pair in range(SIDE // 2):
            word = square + 2 * pair
            total += popcount(tiles.cells[word] | tiles.cells[word + 1] << SIDE)
    return total


@exported
def show_tiles(tiles: Tiles, window: Window, first: int, last: int) -> int:
    for tile in range(first, last):
        x, y = corner(tiles, tile)
        if overlaps(window, x, y, TILE_SIDE) and columns_used(tiles, tile):
            square = square_of(tiles, tile) + window.plane * TILE_WORDS
            for row in range(TILE_SIDE):
                show(window, x, y + row, tiles.cells[square + word_of(HALO + row)] >> HALO)
    return window.total


@exported
def make_tiles(tiles: Tiles, edit: Edit, first: int) -> int:
    """Make the tiles under strips until room runs out, and return the first strip left."""
    for index in range(first, edit.count):
        if room(tiles) < TILES_PER_STRIP:
            return index
        for _ in range(2):  # toggling twice makes the tiles, and leaves the cells as they were
            toggle_strip(tiles, edit.strips, index, 0)
    return edit.count


@exported
def toggle_strips(tiles: Tiles, edit: Edit) -> int:
    """Toggle strips whose tiles exist. The next step then wakes every tile, as the first does."""
    for index in range(edit.count):
        toggle_strip(tiles, edit.strips, index, edit.planes[index])
    copy_squares(tiles)  # a tile that is now empty may not be woken
    tiles.stride = 1
    tiles.all_awake = tiles.elapsed = tiles.next_review = 0
    return 0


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
