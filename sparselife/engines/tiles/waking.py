"""Compiled: waking tiles, other than by the kernel's reports."""

from sparselife.engines.kernel import layout
from sparselife.engines.kernel.layout import ALL_DIRECTIONS, DIRECTIONS, HALO, TILE_SIDE
from sparselife.engines.native.dialect import compiled
from sparselife.engines.native.intrinsics import lowest_bit
from sparselife.engines.tiles.places import square_of, word_of
from sparselife.engines.tiles.state import AWAKE, RIM, Tiles
from sparselife.engines.tiles.table import columns_used, request


@compiled
def wake(world: Tiles, tile: int, directions: int, square: int) -> None:
    """Wake a tile and some neighbours for the step that reads the given square."""
    flags = square * world.capacity
    world.awake[flags + tile] = AWAKE
    missing = 0
    while directions:
        direction = lowest_bit(directions)
        directions &= directions - 1
        neighbour = world.links[tile * DIRECTIONS + direction]
        if neighbour:
            world.awake[flags + neighbour] = AWAKE
        else:
            missing |= 1 << direction
    if missing:
        request(world, tile, missing)


@compiled
def _sides(bits: int, west: int, east: int) -> int:
    return (bits & layout.WEST_EDGE != 0) << west | (bits & layout.EAST_EDGE != 0) << east


@compiled
def _two_rows(world: Tiles, tile: int, first: int) -> int:
    square = square_of(world, tile)
    return int(world.cells[square + word_of(first)] | world.cells[square + word_of(first + 1)])


@compiled
def rouse(world: Tiles) -> None:
    """Wake every tile that has a live cell in it or in its halo."""
    for tile in range(1, world.used):
        columns = columns_used(world, tile)
        if columns:
            top, bottom = _two_rows(world, tile, HALO), _two_rows(world, tile, TILE_SIDE)
            directions = _sides(columns, layout.W, layout.E)
            directions |= _sides(top, layout.NW, layout.NE) | (top != 0) << layout.N
            directions |= _sides(bottom, layout.SW, layout.SE) | (bottom != 0) << layout.S
            if world.kinds[tile] == RIM:
                directions = ALL_DIRECTIONS
            wake(world, tile, directions, world.current)
    world.roused = 1
