"""Finding, making and giving back tiles."""

from sparselife.engines.fast.kernel.layout import DIRECTIONS, SIDE, TILE_WORDS
from sparselife.engines.fast.tiles.arrays import (
    BOUNDARY,
    FREE,
    INNER,
    SLOTS_PER_TILE,
    TILES_PER_SHIP,
    Tiles,
)
from sparselife.engines.fast.tiles.compiled.places import (
    heading,
    on_boundary,
    square_of,
    tile_words,
    wrapped,
)
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import mix

_COLUMN_SALT, _ROW_SALT = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D
_HASH_BITS = 31


@compiled
def _slot(tiles: Tiles, column: int, row: int) -> int:
    """The slot that holds this place's tile, or the empty one where it would go."""
    slot_count = tiles.capacity * SLOTS_PER_TILE
    hashed = mix(mix(column, _COLUMN_SALT) ^ row, _ROW_SALT) & (1 << _HASH_BITS) - 1
    slot = hashed * slot_count >> _HASH_BITS
    while True:
        tile = tiles.slots[slot]
        if not tile or (tiles.places[2 * tile] == column and tiles.places[2 * tile + 1] == row):
            return slot
        slot = slot + 1 if slot + 1 < slot_count else 0


@compiled
def find(tiles: Tiles, column: int, row: int) -> int:
    """The tile at a place, or 0."""
    return int(tiles.slots[_slot(tiles, column, row)])


@compiled
def room(tiles: Tiles) -> int:
    return tiles.capacity - tiles.used + tiles.spare_count - TILES_PER_SHIP * tiles.ship_count


@compiled
def beside(tiles: Tiles, tile: int, direction: int) -> tuple[int, int, bool]:
    """The place next to a tile, and whether there is one."""
    across, down = heading(direction)
    column, row = tiles.places[2 * tile] + across, tiles.places[2 * tile + 1] + down
    if tiles.kinds[tile] == INNER:
        return column, row, True
    joined_column, joined_row = wrapped(column, tiles.width), wrapped(row, tiles.height)
    exists = tiles.wraps != 0 or (joined_column == column and joined_row == row)
    return joined_column, joined_row, exists


@compiled
def tile_at(tiles: Tiles, column: int, row: int) -> int:
    """Find or make a tile. The caller has checked that there is room."""
    slot = _slot(tiles, column, row)
    if tiles.slots[slot]:
        return int(tiles.slots[slot])
    if tiles.spare_count:
        tiles.spare_count -= 1
        tile = int(tiles.spares[tiles.spare_count])
    else:
        tile = tiles.used
        tiles.used += 1
    tiles.slots[slot] = tile
    tiles.places[2 * tile] = column
    tiles.places[2 * tile + 1] = row
    tiles.kinds[tile] = (
        BOUNDARY if on_boundary(column, tiles.width) or on_boundary(row, tiles.height) else INNER
    )
    for direction in range(DIRECTIONS):
        next_column, next_row, exists = beside(tiles, tile, direction)
        neighbour = find(tiles, next_column, next_row) if exists else 0
        _link(tiles, tile, direction, neighbour, tile)
    return tile


@compiled
def _link(tiles: Tiles, tile: int, direction: int, neighbour: int, back: int) -> None:
    tiles.links[tile * DIRECTIONS + direction] = neighbour
    if neighbour:
        tiles.links[neighbour * DIRECTIONS + DIRECTIONS - 1 - direction] = back


@compiled
def columns_used(tiles: Tiles, tile: int) -> int:
    return columns_of(tiles, square_of(tiles, tile))


@compiled
def columns_of(tiles: Tiles, square: int) -> int:
    """All of a square's rows laid over each other."""
    bits = 0
    for word in range(SIDE):
        bits |= tiles.cells[square + word]
    return bits


@compiled
def _is_empty(tiles: Tiles, tile: int) -> bool:
    """In both squares, since on a grid with seams a blinker may leave one of them empty."""
    bits = 0
    for word in range(TILE_WORDS):
        bits |= tiles.cells[tile * tile_words(tiles) + word]
    return not bits


@exported
def give_back_idle_tiles(tiles: Tiles) -> int:
    """Free the tiles that are empty and asleep, and return the room there is then."""
    for tile in range(1, tiles.used):
        asleep = not tiles.awake[tiles.current * tiles.capacity + tile]
        if asleep and tiles.kinds[tile] != FREE and _is_empty(tiles, tile):
            for direction in range(DIRECTIONS):
                _link(tiles, tile, direction, tiles.links[tile * DIRECTIONS + direction], 0)
            tiles.kinds[tile] = FREE
            tiles.spares[tiles.spare_count] = tile
            tiles.spare_count += 1
    return rebuild_slots(tiles)


@exported
def rebuild_slots(tiles: Tiles) -> int:
    for slot in range(tiles.capacity * SLOTS_PER_TILE):
        tiles.slots[slot] = 0
    for tile in range(1, tiles.used):
        if tiles.kinds[tile] != FREE:
            tiles.slots[_slot(tiles, tiles.places[2 * tile], tiles.places[2 * tile + 1])] = tile
    return room(tiles)
