"""Waking tiles, other than by the kernel's reports."""

from sparselife.engines.fast.compiled import word_of
from sparselife.engines.fast.kernel import layout
from sparselife.engines.fast.kernel.layout import (
    ALL_DIRECTIONS,
    DIRECTIONS,
    HALO,
    SIDE,
    TILE_SIDE,
    TILE_WORDS,
)
from sparselife.engines.fast.tiles.arrays import AWAKE, BOUNDARY, REQUESTS, Tiles
from sparselife.engines.fast.tiles.compiled.lookup import beside, columns_used, room, tile_at
from sparselife.engines.fast.tiles.compiled.places import square_of
from sparselife.engines.fast.tiles.compiled.seams import wake_across
from sparselife.engines.jit.dialect import compiled
from sparselife.engines.jit.intrinsics import atomic_add, lowest_bit

_TILES_PER_DIRECTION = 4  # at most: across a seam, one side may touch narrow tiles


@compiled
def wake(tiles: Tiles, tile: int, directions: int, square: int) -> None:
    """Wake a tile and some neighbours for the step that reads the given square."""
    flags = square * tiles.capacity
    tiles.awake[flags + tile] = AWAKE
    missing = 0
    while directions:
        direction = lowest_bit(directions)
        directions &= directions - 1
        neighbour = tiles.links[tile * DIRECTIONS + direction]
        if neighbour:
            tiles.awake[flags + neighbour] = AWAKE
        else:
            missing |= 1 << direction
    if missing:
        request(tiles, tile, missing)


@compiled
def request(tiles: Tiles, tile: int, directions: int) -> None:
    """Ask for unlinked neighbours, which are woken between steps, when one thread runs alone."""
    tiles.requests[atomic_add(tiles.shared, REQUESTS, 1)] = tile << DIRECTIONS | directions


@compiled
def grant_requests(tiles: Tiles) -> bool:
    """Make and wake the tiles that were asked for. False if room ran out first."""
    while tiles.shared[REQUESTS]:
        wanted = tiles.requests[tiles.shared[REQUESTS] - 1]
        tile, directions = wanted >> DIRECTIONS, wanted & ALL_DIRECTIONS
        while directions:
            if room(tiles) < _TILES_PER_DIRECTION:
                return False
            column, row, exists = beside(tiles, tile, lowest_bit(directions))
            if exists:
                tiles.awake[tiles.current * tiles.capacity + tile_at(tiles, column, row)] = AWAKE
            elif tiles.seams:
                wake_across(tiles, tile, lowest_bit(directions))
            directions &= directions - 1
        tiles.shared[REQUESTS] -= 1
    return True


@compiled
def _sides(bits: int, west: int, east: int) -> int:
    return (bits & layout.WEST_EDGE != 0) << west | (bits & layout.EAST_EDGE != 0) << east


@compiled
def _two_rows(tiles: Tiles, tile: int, first: int) -> int:
    square = square_of(tiles, tile)
    return int(tiles.cells[square + word_of(first)] | tiles.cells[square + word_of(first + 1)])


@compiled
def wake_all(tiles: Tiles) -> None:
    """Wake every tile that has a live cell in it or in its halo."""
    for tile in range(1, tiles.used):
        columns = columns_used(tiles, tile)
        if columns:
            top, bottom = _two_rows(tiles, tile, HALO), _two_rows(tiles, tile, TILE_SIDE)
            directions = _sides(columns, layout.W, layout.E)
            directions |= _sides(top, layout.NW, layout.NE) | (top != 0) << layout.N
            directions |= _sides(bottom, layout.SW, layout.SE) | (bottom != 0) << layout.S
            if tiles.kinds[tile] == BOUNDARY:
                directions = ALL_DIRECTIONS
            wake(tiles, tile, directions, tiles.current)
    tiles.all_awake = 1


@compiled
def copy_squares(tiles: Tiles) -> None:
    """Make each tile's other square equal to its current one."""
    for pair in range(tiles.planes, tiles.used * tiles.planes):
        square = pair * TILE_WORDS + tiles.current * SIDE
        for word in range(SIDE):
            tiles.cells[(square ^ SIDE) + word] = tiles.cells[square + word]
