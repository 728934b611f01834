"""Taking escaped spaceships out of the tiles, where each would keep some awake for ever.

A review takes out any small ship that lies on an edge of the pattern's bounds, and that will never
meet one already out. A ship stays out only while it is well beyond the bounds of the rest, and not
coming nearer. Nothing spreads faster than a cell a generation, so the gap says how long the two
must evolve apart, and the next review comes before then. A ship is put back exactly where and as
it would have been. All are put back before Python looks.
"""

from sparselife.cells.components import INTERACTING
from sparselife.engines.fast.batches import REACH
from sparselife.engines.fast.compiled import low_bits, word_of
from sparselife.engines.fast.kernel.layout import HALO, INTERIOR, SIDE, TILE_SIDE
from sparselife.engines.fast.tiles.arrays import (
    AWAKE,
    AXIS_LONGS,
    DISPLACEMENT,
    GREATEST,
    LEAST,
    SHIP_LONGS,
    SHIP_PERIOD,
    SHIP_POPULATION,
    SHIP_ROWS,
    SHIP_SIDE,
    SHIP_X,
    SHIP_Y,
    TILES_PER_SHIP,
    Tiles,
)
from sparselife.engines.fast.tiles.compiled.lookup import columns_used, find, room, tile_at
from sparselife.engines.fast.tiles.compiled.places import corner, square_of
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import address_of, bit_length, call, lowest_bit, popcount
from sparselife.engines.jit.struct import Longs

_FAR = 2 * REACH
_INSET = (SIDE - SHIP_SIDE) // 2  # of a ship's cells in the kernel's square
_SPREAD = SHIP_PERIOD - 1  # the most that they can spread before they repeat
_SLACK = INTERACTING + SHIP_PERIOD + 2  # cells of a gap that are not to be counted on
# A review costs about as much as visiting so many tiles, and half of those in use. The wait for the
# next, in generations, and the least gap, in cells, are so many times its cost in steps.
_REVIEW_VISITS, _WAIT, _LEAST_GAP = 40, 24, 3
# With more tiles awake, or in all, a few ships cost less than looking for them would.
_MOST_VISITS, _MOST_TILES = 500, 4_000


@exported
def find_edges(tiles: Tiles) -> int:
    """Fill in `edges`, and return whether there is any cell."""
    edges = tiles.edges
    left, top, right, bottom = _FAR, _FAR, -_FAR, -_FAR
    for tile in range(1, tiles.used):
        x, y = corner(tiles, tile)
        if left <= x and top <= y and x + TILE_SIDE <= right + 1 and y + TILE_SIDE <= bottom + 1:
            continue
        columns, rows = columns_used(tiles, tile) >> HALO, 0
        if not columns:
            continue
        if x + lowest_bit(columns) < left:
            left, edges[4] = x + lowest_bit(columns), tile
        if x + bit_length(columns) - 1 > right:
            right, edges[6] = x + bit_length(columns) - 1, tile
        if top <= y and y + TILE_SIDE <= bottom + 1:
            continue
        for row in range(TILE_SIDE):
            rows |= (tiles.cells[square_of(tiles, tile) + word_of(HALO + row)] != 0) << row
        if y + lowest_bit(rows) < top:
            top, edges[5] = y + lowest_bit(rows), tile
        if y + bit_length(rows) - 1 > bottom:
            bottom, edges[7] = y + bit_length(rows) - 1, tile
    edges[0], edges[1], edges[2], edges[3] = left, top, right, bottom
    return left <= right


@compiled
def review_ships(tiles: Tiles) -> None:
    """It must come a whole number of periods after the last."""
    _catch_up(tiles)
    side, cost = 0, 2 + (_REVIEW_VISITS + tiles.used // 2) // max(tiles.last_visits, 4)
    is_small = tiles.last_visits <= _MOST_VISITS and tiles.used <= _MOST_TILES
    while side < 4 and (is_small or tiles.ship_count) and find_edges(tiles):
        while side < 4 and not (is_small and _take_out(tiles, side)):
            side += 1
    wait, ship = _WAIT * cost, 0
    while ship < tiles.ship_count:
        gap = _gap(tiles, ship * SHIP_LONGS) - _SLACK
        if gap >= _LEAST_GAP * cost:
            wait, ship = min(wait, gap), ship + 1
            continue
        for axis in range(2):  # it is one of the rest again, so look at every ship afresh
            path, edges = ship * SHIP_LONGS + axis * AXIS_LONGS, tiles.edges
            edges[axis] = min(edges[axis], tiles.ships[path + LEAST])
            edges[axis + 2] = max(edges[axis + 2], tiles.ships[path + GREATEST])
        _put_back(tiles, ship)
        ship = 0
    tiles.next_review = tiles.elapsed + wait


@compiled
def put_ships_back(tiles: Tiles) -> None:
    _catch_up(tiles)
    while tiles.ship_count:
        _put_back(tiles, tiles.ship_count - 1)
        tiles.next_review = 0


@compiled
def cells_of_ships(tiles: Tiles) -> int:
    """Their population, at a whole number of periods from the last review."""
    total = 0
    for ship in range(tiles.ship_count):
        total += tiles.ships[ship * SHIP_LONGS + SHIP_POPULATION]
    return total


@compiled
def _catch_up(tiles: Tiles) -> None:
    """Move the ships on by whole periods."""
    ships, periods = tiles.ships, (tiles.elapsed - tiles.ships_at) // SHIP_PERIOD
    for at in range(0, tiles.ship_count * SHIP_LONGS, SHIP_LONGS):
        for axis in range(2):
            path = at + axis * AXIS_LONGS
            for long in (path + LEAST, path + GREATEST, at + SHIP_X + axis):
                ships[long] += periods * ships[path + DISPLACEMENT]
    tiles.ships_at = tiles.ships_at + periods * SHIP_PERIOD if tiles.ship_count else tiles.elapsed


@compiled
def _gap(tiles: Tiles, at: int) -> int:
    """How far a ship is beyond the edges, on a side towards which it is not moving back."""
    ships, gap = tiles.ships, 0
    for axis in range(2):
        path = at + axis * AXIS_LONGS
        if ships[path + DISPLACEMENT] >= 0:
            gap = max(gap, ships[path + LEAST] - tiles.edges[axis + 2])
        if ships[path + DISPLACEMENT] <= 0:
            gap = max(gap, tiles.edges[axis] - ships[path + GREATEST])
    return gap


@compiled
def will_meet(paths: Longs, one: int, other: int, first: int) -> bool:
    """Whether two boxes are near enough to interact in some period, from the `first` on."""
    last = 4 * REACH
    for axis in range(2):
        a, b = one + axis * AXIS_LONGS, other + axis * AXIS_LONGS
        speed = paths[a + DISPLACEMENT] - paths[b + DISPLACEMENT]
        # On this axis they are near once the one has gained from `low` to `high` on the other.
        low = paths[b + LEAST] - paths[a + GREATEST] - INTERACTING
        high = paths[b + GREATEST] - paths[a + LEAST] + INTERACTING
        if speed < 0:
            speed, low, high = -speed, -high, -low
        if speed:
            first, last = max(first, -(-low // speed)), min(last, high // speed)
        elif not low <= 0 <= high:
            return False
    return first <= last


@compiled
def _take_out(tiles: Tiles, side: int) -> bool:
    """Whether the cells around the outermost one on a side were a ship, which is now out."""
    ships, at, tile = tiles.ships, tiles.ship_count * SHIP_LONGS, tiles.edges[4 + side]
    has_room = tiles.ship_count < tiles.most_ships and room(tiles) >= 3 * TILES_PER_SHIP
    if not (has_room and tiles.awake[tiles.current * tiles.capacity + tile]):
        return False
    left, top = corner(tiles, tile)
    for row in range(TILE_SIDE):
        bits = tiles.cells[square_of(tiles, tile) + word_of(HALO + row)] >> HALO
        if side % 2:
            bits *= top + row == tiles.edges[side]
        else:
            bits &= 1 << tiles.edges[side] - left
        if bits:
            ships[at + SHIP_X] = left + lowest_bit(bits) - SHIP_SIDE // 2
            ships[at + SHIP_Y] = top + row - SHIP_SIDE // 2
    _read(tiles, at)
    if not _is_leaving(tiles, at, side):
        return False
    for other in range(0, at, SHIP_LONGS):
        if will_meet(ships, at, other, 0):
            return False
    _toggle(tiles, at, 0)
    tiles.ship_count += 1
    return True


@compiled
def _read(tiles: Tiles, at: int) -> None:
    ships = tiles.ships
    x, y = ships[at + SHIP_X], ships[at + SHIP_Y]
    for row in range(SHIP_SIDE):
        ships[at + SHIP_ROWS + row] = 0
    for down in range(y // TILE_SIDE, (y + SHIP_SIDE - 1) // TILE_SIDE + 1):
        for across in range(x // TILE_SIDE, (x + SHIP_SIDE - 1) // TILE_SIDE + 1):
            square, top = square_of(tiles, find(tiles, across, down)), down * TILE_SIDE - y
            for row in range(max(top, 0), min(top + TILE_SIDE, SHIP_SIDE)):
                bits = tiles.cells[square + word_of(HALO + row - top)] >> HALO
                bits = bits << across * TILE_SIDE - x + TILE_SIDE >> TILE_SIDE & low_bits(SHIP_SIDE)
                ships[at + SHIP_ROWS + row] |= bits


@compiled
def _draw(tiles: Tiles, at: int, generations: int) -> None:
    """Put a ship's cells in the leader's square, as they are so much later."""
    for word in range(SIDE):
        tiles.squares[word] = 0
    for row in range(SHIP_SIDE):
        tiles.squares[word_of(_INSET + row)] = tiles.ships[at + SHIP_ROWS + row] << _INSET
    if generations:
        call(tiles.step_square, address_of(tiles.squares, 0), generations, 0)


@compiled
def _is_leaving(tiles: Tiles, at: int, side: int) -> bool:
    """Whether some cells are a ship that moves out on that side. If so, record its path."""
    ships, columns, rows, population = tiles.ships, 0, 0, 0
    for row in range(SHIP_SIDE):
        bits = ships[at + SHIP_ROWS + row]
        columns, rows = columns | bits, rows | (bits != 0) << row
        population += popcount(bits)
    _draw(tiles, at, SHIP_PERIOD)
    later_columns = later_rows = later_population = 0
    for row in range(SIDE):
        bits = tiles.squares[word_of(row)]
        later_columns, later_rows = later_columns | bits, later_rows | (bits != 0) << row
        later_population += popcount(bits)
    if later_population != population:
        return False
    dx = lowest_bit(later_columns) - _INSET - lowest_bit(columns)
    dy = lowest_bit(later_rows) - _INSET - lowest_bit(rows)
    if (dy if side % 2 else dx) * (side // 2 * 2 - 1) <= 0 or max(abs(dx), abs(dy)) > SHIP_PERIOD:
        return False
    for row in range(SHIP_SIDE):
        if tiles.squares[word_of(_INSET + row + dy)] != ships[at + SHIP_ROWS + row] << _INSET + dx:
            return False
    for axis, used, displacement in ((0, columns, dx), (1, rows, dy)):
        path, start = at + axis * AXIS_LONGS, ships[at + SHIP_X + axis]
        ships[path + LEAST] = start + lowest_bit(used) - _SPREAD
        ships[path + GREATEST] = start + bit_length(used) - 1 + _SPREAD
        ships[path + DISPLACEMENT] = displacement
    ships[at + SHIP_POPULATION] = population
    return True


@compiled
def _toggle(tiles: Tiles, at: int, generations: int) -> None:
    """Toggle a ship's cells as they are so much later, and wake every tile that can see them."""
    ships = tiles.ships
    _draw(tiles, at, generations)
    x, y = ships[at + SHIP_X] - _INSET, ships[at + SHIP_Y] - _INSET
    left, right = ships[at + LEAST] - HALO, ships[at + GREATEST] + HALO
    top, bottom = ships[at + AXIS_LONGS + LEAST] - HALO, ships[at + AXIS_LONGS + GREATEST] + HALO
    for down in range(top // TILE_SIDE, bottom // TILE_SIDE + 1):
        for across in range(left // TILE_SIDE, right // TILE_SIDE + 1):
            tile, first = tile_at(tiles, across, down), down * TILE_SIDE - y
            tiles.awake[tiles.current * tiles.capacity + tile] = AWAKE
            shift = across * TILE_SIDE - x - HALO
            for row in range(max(first, 0), min(first + TILE_SIDE, SIDE)):
                bits = tiles.squares[word_of(row)] << max(-shift, 0) >> max(shift, 0) & INTERIOR
                tiles.cells[square_of(tiles, tile) + word_of(HALO + row - first)] ^= bits


@compiled
def _put_back(tiles: Tiles, ship: int) -> None:
    _toggle(tiles, ship * SHIP_LONGS, tiles.elapsed - tiles.ships_at)
    tiles.ship_count -= 1
    for long in range(SHIP_LONGS):
        tiles.ships[ship * SHIP_LONGS + long] = tiles.ships[tiles.ship_count * SHIP_LONGS + long]
