"""Where tiles lie along one axis of a grid, `size` cells long or 0 for infinite."""

from sparselife.engines.fast.kernel.layout import (
    HALO,
    SIDE,
    TILE_SIDE,
    TILE_WORDS,
    E,
)
from sparselife.engines.fast.tiles.arrays import Tiles
from sparselife.engines.jit.dialect import compiled


@compiled
def tile_count(size: int) -> int:
    return (size + TILE_SIDE - 1) // TILE_SIDE


@compiled
def tile_start(place: int, size: int) -> int:
    """A last tile too narrow to fill a neighbour's halo takes a cell from the one before."""
    start = place * TILE_SIDE
    if not size:
        return start
    return size if start >= size else max(0, min(start, size - HALO))


@compiled
def tile_span(place: int, size: int) -> int:
    return tile_start(place + 1, size) - tile_start(place, size)


@compiled
def place_of(cell: int, size: int) -> int:
    return tile_count(size) - 1 if size and cell >= size - HALO else cell // TILE_SIDE


@compiled
def on_boundary(place: int, size: int) -> bool:
    """Whether the tile is, or follows, one that may be narrow or beyond a wall."""
    return size != 0 and (place == 0 or place >= tile_count(size) - 2)


@compiled
def wrapped(place: int, size: int) -> int:
    return place % tile_count(size) if size else place


@compiled
def heading(direction: int) -> tuple[int, int]:
    """How a direction changes the column and the row."""
    spot = direction + (direction >= E)  # in a 3x3 block, skipping its middle
    return spot % 3 - 1, spot // 3 - 1


@compiled
def square_of(tiles: Tiles, tile: int) -> int:
    """Where a tile's current square of plane 0 starts in `cells`."""
    return tile * tile_words(tiles) + tiles.current * SIDE


@compiled
def tile_words(tiles: Tiles) -> int:
    return tiles.planes * TILE_WORDS


@compiled
def earlier_square(tiles: Tiles) -> int:
    """Which square a step's result is compared with, to tell whether a tile may sleep."""
    return tiles.current ^ tiles.seams


@compiled
def corner(tiles: Tiles, tile: int) -> tuple[int, int]:
    return (
        tiles.left + tile_start(tiles.places[2 * tile], tiles.width),
        tiles.top + tile_start(tiles.places[2 * tile + 1], tiles.height),
    )
