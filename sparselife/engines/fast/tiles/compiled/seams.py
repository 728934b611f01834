"""Reading and waking across a seam, a cell at a time, by the same joins as `Grid`."""

from sparselife.engines.fast.compiled import word_of
from sparselife.engines.fast.kernel.layout import DIRECTIONS, HALO, SIDE, TILE_WORDS
from sparselife.engines.fast.tiles.arrays import AWAKE, Tiles
from sparselife.engines.fast.tiles.compiled.lookup import beside, find, tile_at
from sparselife.engines.fast.tiles.compiled.places import (
    heading,
    place_of,
    square_of,
    tile_span,
    tile_start,
)
from sparselife.engines.jit.dialect import compiled


@compiled
def fill_halo(tiles: Tiles, scratch: int, tile: int) -> None:
    """Add to a gathered square the cells that its tile touches across seams."""
    left, top = _origin(tiles, tile)
    for direction in range(DIRECTIONS):
        if beside(tiles, tile, direction)[2]:
            continue
        x, y, dx, dy, length = _touching(tiles, tile, direction)
        last_column, last_row, square = -1, -1, 0
        for _ in range(length):
            u, v = _joined(tiles, left + x, top + y)
            column, row = place_of(u, tiles.width), place_of(v, tiles.height)
            if column != last_column or row != last_row:
                last_column, last_row = column, row
                square = square_of(tiles, find(tiles, column, row))
            word = square + word_of(HALO + v - tile_start(row, tiles.height))
            bit = HALO + u - tile_start(column, tiles.width)
            for plane in range(tiles.planes):
                alive = tiles.cells[word + plane * TILE_WORDS] >> bit & 1
                tiles.squares[scratch + plane * SIDE + word_of(HALO + y)] |= alive << HALO + x
            x, y = x + dx, y + dy


@compiled
def wake_across(tiles: Tiles, tile: int, direction: int) -> None:
    """Make and wake the tiles that this one reads across a seam, for they read it in turn."""
    left, top = _origin(tiles, tile)
    x, y, dx, dy, length = _touching(tiles, tile, direction)
    last_column, last_row = -1, -1
    for index in range(length):
        u, v = _joined(tiles, left + x + index * dx, top + y + index * dy)
        column, row = place_of(u, tiles.width), place_of(v, tiles.height)
        if column != last_column or row != last_row:
            last_column, last_row = column, row
            tiles.awake[tiles.current * tiles.capacity + tile_at(tiles, column, row)] = AWAKE


@compiled
def _origin(tiles: Tiles, tile: int) -> tuple[int, int]:
    column, row = tiles.places[2 * tile], tiles.places[2 * tile + 1]
    return tile_start(column, tiles.width), tile_start(row, tiles.height)


@compiled
def _touching(tiles: Tiles, tile: int, direction: int) -> tuple[int, int, int, int, int]:
    """The line of cells just outside a side or corner of a tile: x, y, dx, dy and length."""
    width = tile_span(tiles.places[2 * tile], tiles.width)
    height = tile_span(tiles.places[2 * tile + 1], tiles.height)
    across, down = heading(direction)
    x, y = width if across > 0 else across, height if down > 0 else down
    length = (1 if across else width) * (1 if down else height)
    return x, y, int(not across), int(not down), length


@compiled
def _joined(tiles: Tiles, u: int, v: int) -> tuple[int, int]:
    """The cell that a place just off the grid stands for, both counted from the top left."""
    width, height = tiles.width, tiles.height
    across, down = _overshoot(u, width), _overshoot(v, height)
    if across and down and (tiles.sphere or (tiles.twist_x and tiles.twist_y)):
        return u - across, v - down
    if tiles.sphere:
        return (v, u - across) if across else (v - down, u)
    if down:
        u = width - 1 - tiles.shift_x - u if tiles.twist_x else u + down * tiles.shift_x
    if across:
        v = height - 1 - tiles.shift_y - v if tiles.twist_y else v + across * tiles.shift_y
    return u - _overshoot(u, width) * width, v - _overshoot(v, height) * height


@compiled
def _overshoot(cell: int, size: int) -> int:
    """`cell // size` for a cell less than a grid's length away, without the slow division."""
    return int(cell >= size) - int(cell < 0)
