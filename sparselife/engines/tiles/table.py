"""Compiled: finding, making and giving back tiles."""

from sparselife.engines.kernel.layout import ALL_DIRECTIONS, DIRECTIONS, SIDE, E
from sparselife.engines.native.dialect import compiled, exported
from sparselife.engines.native.intrinsics import atomic_add, lowest_bit, mix
from sparselife.engines.tiles.places import on_rim, square_of, wrapped
from sparselife.engines.tiles.state import AWAKE, FREE, INNER, REQUESTS, RIM, SLOTS_PER_TILE, Tiles

_COLUMN_SALT, _ROW_SALT = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D
_HASH_BITS = 31


@compiled
def _slot(world: Tiles, column: int, row: int) -> int:
    """The slot that holds this place's tile, or the empty one where it would go."""
    slot_count = world.capacity * SLOTS_PER_TILE
    hashed = mix(mix(column, _COLUMN_SALT) ^ row, _ROW_SALT) & (1 << _HASH_BITS) - 1
    slot = hashed * slot_count >> _HASH_BITS
    while True:
        tile = world.slots[slot]
        if not tile or (world.places[2 * tile] == column and world.places[2 * tile + 1] == row):
            return slot
        slot = slot + 1 if slot + 1 < slot_count else 0


@compiled
def room(world: Tiles) -> int:
    return world.capacity - world.used + world.spare_count


@compiled
def _beside(world: Tiles, tile: int, direction: int) -> tuple[int, int, bool]:
    """The place next to a tile, and whether there is one."""
    spot = direction + (direction >= E)  # in a 3x3 block, skipping its middle
    column = world.places[2 * tile] + spot % 3 - 1
    row = world.places[2 * tile + 1] + spot // 3 - 1
    if world.kinds[tile] == INNER:
        return column, row, True
    joined_column, joined_row = wrapped(column, world.width), wrapped(row, world.height)
    exists = world.wraps != 0 or (joined_column == column and joined_row == row)
    return joined_column, joined_row, exists


@compiled
def tile_at(world: Tiles, column: int, row: int) -> int:
    """Find or make a tile. The caller has checked that there is room."""
    slot = _slot(world, column, row)
    if world.slots[slot]:
        return int(world.slots[slot])
    if world.spare_count:
        world.spare_count -= 1
        tile = int(world.spares[world.spare_count])
    else:
        tile = world.used
        world.used += 1
    world.slots[slot] = tile
    world.places[2 * tile] = column
    world.places[2 * tile + 1] = row
    world.kinds[tile] = RIM if on_rim(column, world.width) or on_rim(row, world.height) else INNER
    for direction in range(DIRECTIONS):
        next_column, next_row, exists = _beside(world, tile, direction)
        neighbour = world.slots[_slot(world, next_column, next_row)] if exists else 0
        _link(world, tile, direction, neighbour, tile)
    return tile


@compiled
def _link(world: Tiles, tile: int, direction: int, neighbour: int, back: int) -> None:
    world.links[tile * DIRECTIONS + direction] = neighbour
    if neighbour:
        world.links[neighbour * DIRECTIONS + DIRECTIONS - 1 - direction] = back


@compiled
def request(world: Tiles, tile: int, directions: int) -> None:
    """Ask for missing neighbours, which are made between steps, when one thread runs alone."""
    world.requests[atomic_add(world.shared, REQUESTS, 1)] = tile << DIRECTIONS | directions


@compiled
def grant_requests(world: Tiles) -> bool:
    """Make and wake the tiles that were asked for. False if room ran out first."""
    while world.shared[REQUESTS]:
        if room(world) < DIRECTIONS:
            return False
        world.shared[REQUESTS] -= 1
        wanted = world.requests[world.shared[REQUESTS]]
        directions = wanted & ALL_DIRECTIONS
        while directions:
            column, row, exists = _beside(world, wanted >> DIRECTIONS, lowest_bit(directions))
            if exists:
                world.awake[world.current * world.capacity + tile_at(world, column, row)] = AWAKE
            directions &= directions - 1
    return True


@compiled
def columns_used(world: Tiles, tile: int) -> int:
    """All of a tile's rows laid over each other."""
    square, bits = square_of(world, tile), 0
    for word in range(SIDE):
        bits |= world.cells[square + word]
    return bits


@exported
def give_back_idle_tiles(world: Tiles) -> int:
    """Free the tiles that are empty and asleep, and return the room there is then."""
    for tile in range(1, world.used):
        asleep = not world.awake[world.current * world.capacity + tile]
        if asleep and world.kinds[tile] != FREE and not columns_used(world, tile):
            for direction in range(DIRECTIONS):
                _link(world, tile, direction, world.links[tile * DIRECTIONS + direction], 0)
            world.kinds[tile] = FREE
            world.spares[world.spare_count] = tile
            world.spare_count += 1
    return rebuild_slots(world)


@exported
def rebuild_slots(world: Tiles) -> int:
    for slot in range(world.capacity * SLOTS_PER_TILE):
        world.slots[slot] = 0
    for tile in range(1, world.used):
        if world.kinds[tile] != FREE:
            world.slots[_slot(world, world.places[2 * tile], world.places[2 * tile + 1])] = tile
    return room(world)
