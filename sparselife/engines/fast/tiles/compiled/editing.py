"""Toggling cells in tiles that are already running."""

from sparselife.engines.fast.tiles.arrays import Edit, Tiles
from sparselife.engines.fast.tiles.compiled.lookup import room
from sparselife.engines.fast.tiles.compiled.transfer import TILES_PER_STRIP, toggle_strip
from sparselife.engines.fast.tiles.compiled.waking import copy_squares
from sparselife.engines.jit.dialect import exported


@exported
def make_tiles(tiles: Tiles, edit: Edit, first: int) -> int:
    """Make the tiles under strips until room runs out, and return the first strip left."""
    for index in range(first, edit.count):
        if room(tiles) < TILES_PER_STRIP:
            return index
        for _ in range(2):  # which leaves the cells as they were
            toggle_strip(tiles, edit.strips, index, 0)
    return edit.count


@exported
def toggle_strips(tiles: Tiles, edit: Edit) -> int:
    """Toggle strips whose tiles exist. The next step is then like a first, which wakes all."""
    for index in range(edit.count):
        toggle_strip(tiles, edit.strips, index, edit.planes[index])
    copy_squares(tiles)  # a tile that is now empty may not be woken
    tiles.stride = 1
    tiles.all_awake = tiles.elapsed = 0
    return 0
