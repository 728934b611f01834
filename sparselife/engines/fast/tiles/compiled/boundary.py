"""Visiting a tile on the boundary of a bounded grid, where tiles vary in size."""

from sparselife.engines.fast.compiled import word_of
from sparselife.engines.fast.kernel import layout
from sparselife.engines.fast.kernel.layout import ALL_DIRECTIONS, DIRECTIONS, HALO, SIDE, TILE_WORDS
from sparselife.engines.fast.tiles.arrays import Tiles
from sparselife.engines.fast.tiles.compiled.places import (
    earlier_square,
    square_of,
    tile_count,
    tile_span,
    wrapped,
)
from sparselife.engines.fast.tiles.compiled.seams import fill_halo
from sparselife.engines.fast.tiles.compiled.waking import wake
from sparselife.engines.jit.dialect import compiled
from sparselife.engines.jit.intrinsics import address_of, call

_OWN = -1  # in place of a direction


@compiled
def visit_boundary(tiles: Tiles, thread: int, tile: int) -> None:
    column, row = tiles.places[2 * tile], tiles.places[2 * tile + 1]
    scratch = thread * tiles.planes * SIDE
    for plane in range(tiles.planes):
        _gather(tiles, scratch + plane * SIDE, tile, plane)
    if tiles.seams:
        fill_halo(tiles, scratch, tile)
    # A wall must kill what is born beyond it before the second generation can see it.
    open_columns = _open(tiles, column, tiles.width)
    open_rows = _open(tiles, row, tiles.height)
    for generation in range(tiles.elapsed, tiles.elapsed + tiles.stride):
        call(tiles.step_square, address_of(tiles.squares, scratch), 1, tiles.phase + generation)
        if not (tiles.wraps or tiles.seams):
            _keep(tiles, scratch, open_columns, open_rows)
    _keep(tiles, scratch, _own(column, tiles.width), _own(row, tiles.height))
    changes = 0
    for plane in range(tiles.planes):
        pair, result = (tile * tiles.planes + plane) * TILE_WORDS, scratch + plane * SIDE
        earlier, following = pair + earlier_square(tiles) * SIDE, pair + (1 - tiles.current) * SIDE
        for word in range(SIDE):
            changes |= tiles.squares[result + word] ^ tiles.cells[earlier + word]
            tiles.cells[following + word] = tiles.squares[result + word]
    if changes:
        wake(tiles, tile, ALL_DIRECTIONS, 1 - tiles.current)


@compiled
def _own(place: int, size: int) -> int:
    """A bit for each of a square's columns, or rows, that belongs to the tile."""
    return (1 << tile_span(place, size)) - 1 << HALO


@compiled
def _open(tiles: Tiles, place: int, size: int) -> int:
    """A bit for each column, or row, that is not beyond a wall."""
    bits = -1
    if size and place == 0:
        bits <<= HALO
    if size and place == tile_count(size) - 1:
        bits &= (1 << HALO + tile_span(place, size)) - 1
    return bits


@compiled
def _keep(tiles: Tiles, scratch: int, columns: int, rows: int) -> None:
    for plane in range(tiles.planes):
        for row in range(SIDE):
            tiles.squares[scratch + plane * SIDE + word_of(row)] &= (
                columns if rows >> row & 1 else 0
            )


@compiled
def _gather(tiles: Tiles, scratch: int, tile: int, plane: int) -> None:
    """Assemble the tile and its halo. On a torus one cell across, that cell fills the halo."""
    column, row = tiles.places[2 * tile], tiles.places[2 * tile + 1]
    widths = (
        tile_span(wrapped(column - 1, tiles.width), tiles.width),
        tile_span(column, tiles.width),
    )
    north_height = tile_span(wrapped(row - 1, tiles.height), tiles.height)
    height = tile_span(row, tiles.height)
    above = _squares(tiles, tile, plane, layout.NW, layout.N, layout.NE)
    level = _squares(tiles, tile, plane, layout.W, _OWN, layout.E)
    below = _squares(tiles, tile, plane, layout.SW, layout.S, layout.SE)
    for y in range(HALO):
        from_north = max(north_height + y, HALO)
        from_south = HALO if tiles.height == 1 else HALO + y
        tiles.squares[scratch + word_of(y)] = _row(tiles, above, from_north, widths)
        tiles.squares[scratch + word_of(HALO + height + y)] = _row(tiles, below, from_south, widths)
    for y in range(HALO, HALO + height):
        tiles.squares[scratch + word_of(y)] = _row(tiles, level, y, widths)


@compiled
def _squares(
    tiles: Tiles, tile: int, plane: int, west: int, middle: int, east: int
) -> tuple[int, int, int]:
    links, offset = tile * DIRECTIONS, plane * TILE_WORDS
    return (
        square_of(tiles, tiles.links[links + west]) + offset,
        square_of(tiles, tile if middle == _OWN else tiles.links[links + middle]) + offset,
        square_of(tiles, tiles.links[links + east]) + offset,
    )


@compiled
def _row(tiles: Tiles, squares: tuple[int, int, int], y: int, widths: tuple[int, int]) -> int:
    word, west_width, width = word_of(y), widths[0], widths[1]
    middle = int(tiles.cells[squares[1] + word])
    if tiles.width == 1 and tiles.wraps:
        return -1 if middle else 0
    west = int(tiles.cells[squares[0] + word]) >> west_width
    return west | middle | int(tiles.cells[squares[2] + word]) << width
