"""Compiled: visiting a tile on the rim of a bounded grid, where tiles vary in size."""

from sparselife.engines.kernel import layout
from sparselife.engines.kernel.layout import ALL_DIRECTIONS, DIRECTIONS, HALO, SIDE
from sparselife.engines.native.dialect import compiled
from sparselife.engines.native.intrinsics import address_of, call
from sparselife.engines.tiles.places import square_of, tile_count, tile_span, word_of, wrapped
from sparselife.engines.tiles.state import Tiles
from sparselife.engines.tiles.waking import wake

_OWN = -1  # in place of a direction


@compiled
def visit_rim(world: Tiles, thread: int, tile: int) -> None:
    column, row = world.places[2 * tile], world.places[2 * tile + 1]
    scratch = thread * SIDE
    _gather(world, scratch, tile)
    # A wall must kill what is born beyond it before the second generation can see it.
    open_columns = _open(world, column, world.width)
    open_rows = _open(world, row, world.height)
    for _ in range(world.stride):
        call(world.step_square, address_of(world.squares, scratch), 1)
        if not world.wraps:
            _keep(world, scratch, open_columns, open_rows)
    _keep(world, scratch, _own(column, world.width), _own(row, world.height))
    current, changes = square_of(world, tile), 0
    for word in range(SIDE):
        changes |= world.squares[scratch + word] ^ world.cells[current + word]
        world.cells[(current ^ SIDE) + word] = world.squares[scratch + word]
    if changes:
        wake(world, tile, ALL_DIRECTIONS, 1 - world.current)


@compiled
def _own(place: int, size: int) -> int:
    """A bit for each of a square's columns, or rows, that belongs to the tile."""
    return (1 << tile_span(place, size)) - 1 << HALO


@compiled
def _open(world: Tiles, place: int, size: int) -> int:
    """A bit for each column, or row, that is not beyond a wall."""
    bits = -1
    if size and place == 0:
        bits <<= HALO
    if size and place == tile_count(size) - 1:
        bits &= (1 << HALO + tile_span(place, size)) - 1
    return bits


@compiled
def _keep(world: Tiles, scratch: int, columns: int, rows: int) -> None:
    for row in range(SIDE):
        world.squares[scratch + word_of(row)] &= columns if rows >> row & 1 else 0


@compiled
def _gather(world: Tiles, scratch: int, tile: int) -> None:
    """Assemble the tile and its halo. On a torus one cell across, that cell fills the halo."""
    column, row = world.places[2 * tile], world.places[2 * tile + 1]
    widths = (
        tile_span(wrapped(column - 1, world.width), world.width),
        tile_span(column, world.width),
    )
    north_height = tile_span(wrapped(row - 1, world.height), world.height)
    height = tile_span(row, world.height)
    above = _squares(world, tile, layout.NW, layout.N, layout.NE)
    level = _squares(world, tile, layout.W, _OWN, layout.E)
    below = _squares(world, tile, layout.SW, layout.S, layout.SE)
    for y in range(HALO):
        from_north = max(north_height + y, HALO)
        from_south = HALO if world.height == 1 else HALO + y
        world.squares[scratch + word_of(y)] = _row(world, above, from_north, widths)
        world.squares[scratch + word_of(HALO + height + y)] = _row(world, below, from_south, widths)
    for y in range(HALO, HALO + height):
        world.squares[scratch + word_of(y)] = _row(world, level, y, widths)


@compiled
def _squares(world: Tiles, tile: int, west: int, middle: int, east: int) -> tuple[int, int, int]:
    links = tile * DIRECTIONS
    return (
        square_of(world, world.links[links + west]),
        square_of(world, tile if middle == _OWN else world.links[links + middle]),
        square_of(world, world.links[links + east]),
    )


@compiled
def _row(world: Tiles, squares: tuple[int, int, int], y: int, widths: tuple[int, int]) -> int:
    word, west_width, width = word_of(y), widths[0], widths[1]
    middle = int(world.cells[squares[1] + word])
    if world.width == 1 and world.wraps:
        return -1 if middle else 0
    west = int(world.cells[squares[0] + word]) >> west_width
    return west | middle | int(world.cells[squares[2] + word]) << width
