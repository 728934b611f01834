"""Compiled: generations of Larger than Life."""

from sparselife.engines.fast.ranged import (
    AROUND,
    BOX,
    CANDIDATES,
    FIRST_TILE,
    HEIGHT,
    LINKS,
    MISSING,
    PARITY,
    POPULATION,
    RECORD,
    WIDTH,
    RangedTiles,
)
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import bit_length, lowest_bit, popcount
from sparselife.engines.jit.struct import Longs
from sparselife.engines.jit.vectors import (
    LANES,
    above,
    add,
    add_where,
    load,
    running_sums,
    spread,
    store,
)

_ALTERNATE = 0x5555_5555_5555_5555
_FAR = 1 << 40
_TILE_COST = 100  # as much as so many cells


@exported
def advance_ranged(tiles: RangedTiles, cells: int) -> int:
    """Count for about so many cells. Stop early for missing tiles, and return how many."""
    while tiles.remaining and tiles.population and cells > 0:
        if not tiles.counted:
            requests = _request_tiles(tiles)
            if requests:
                return requests
            tiles.counted = FIRST_TILE
        while tiles.counted < tiles.used and cells > 0:
            cells -= _TILE_COST + _find_changes(tiles, tiles.counted)
            tiles.counted += 1
        if tiles.counted == tiles.used:
            _change_all(tiles)
            tiles.counted, cells = 0, cells - _TILE_COST
            tiles.elapsed, tiles.remaining = tiles.elapsed + 1, tiles.remaining - 1
    return 0


@exported
def measure_ranged(tiles: RangedTiles) -> int:
    """Find each tile's population and box, after Python has written its cells."""
    for tile in range(FIRST_TILE, tiles.used):
        _put_box(tiles.records, tile * RECORD + CANDIDATES, 0, 0, tiles.side, tiles.side)
    _change_all(tiles)
    return 0


@compiled
def _first(count: int) -> int:
    """A bit for each of so many lanes."""
    return -1 if count >= LANES else (1 << count) - 1


@compiled
def _box(records: Longs, at: int) -> tuple[int, int, int, int]:
    return records[at], records[at + 1], records[at + 2], records[at + 3]


@compiled
def _put_box(records: Longs, at: int, left: int, top: int, right: int, bottom: int) -> None:
    records[at], records[at + 1], records[at + 2], records[at + 3] = left, top, right, bottom


@compiled
def _request_tiles(tiles: RangedTiles) -> int:
    records, radius, count = tiles.records, tiles.radius, 0
    for tile in range(FIRST_TILE, tiles.used):
        at = tile * RECORD
        if records[at + POPULATION]:
            left, top, right, bottom = _box(records, at + BOX)
            for row in range(top >= radius, 2 + (bottom + radius > records[at + HEIGHT])):
                for column in range(left >= radius, 2 + (right + radius > records[at + WIDTH])):
                    if records[at + LINKS + 3 * row + column] == MISSING:
                        tiles.requests[count] = tile * AROUND + 3 * row + column
                        count += 1
    return count


@compiled
def _neighbour(tiles: RangedTiles, tile: int, direction: int) -> tuple[int, int, int]:
    """It, and where its corner lies as seen from this tile's."""
    records, at = tiles.records, tile * RECORD
    other, column, row = records[at + LINKS + direction], direction % 3, direction // 3
    x = (column - 1) * records[(at if column else other * RECORD) + WIDTH]
    return other, x, (row - 1) * records[(at if row else other * RECORD) + HEIGHT]


@compiled
def _find_changes(tiles: RangedTiles, tile: int) -> int:
    """The first pass. It returns the number of cells that it read."""
    records, radius, at = tiles.records, tiles.radius, tile * RECORD
    width, height = records[at + WIDTH], records[at + HEIGHT]
    left, top, right, bottom = _FAR, _FAR, -_FAR, -_FAR  # around the cells that it can see
    for direction in range(AROUND):
        other, x, y = _neighbour(tiles, tile, direction)
        a, b, c, d = _box(records, other * RECORD + BOX)
        a, b = max(a + x, -radius), max(b + y, -radius)
        c, d = min(c + x, width + radius), min(d + y, height + radius)
        if a < c and b < d:
            left, top, right, bottom = min(left, a), min(top, b), max(right, c), max(bottom, d)
    if right < left:
        _put_box(records, at + CANDIDATES, 0, 0, 0, 0)
        return 0
    left, top = max(left - radius, 0), max(top - radius, 0)
    right, bottom = min(right + radius, width), min(bottom + radius, height)
    _put_box(records, at + CANDIDATES, left, top, right, bottom)
    if tiles.narrow:
        _count(tiles, tile, tiles.byte_sums)
    else:
        _count(tiles, tile, tiles.word_sums)
    return (right - left + 2 * radius) * (bottom - top + 2 * radius)


@compiled
def _count(tiles: RangedTiles, tile: int, sums: memoryview) -> None:
    """The sums may overflow, but not the counts that are their differences."""
    left, top, right, bottom = _box(tiles.records, tile * RECORD + CANDIDATES)
    radius = tiles.radius
    # Rows are whole vectors, which is quicker, and at least two, so that no running sum down them
    # needs what the same vector holds.
    stride = max((right - left + 2 * radius + LANES - 1) // LANES * LANES, 2 * LANES)
    first = tiles.margin * stride
    end = first + (bottom - top + 2 * radius) * stride
    for index in range(end):
        sums[index] = 0
    origin = first + (radius - top) * stride + radius - left  # of the tile's corner
    for direction in range(AROUND):
        _gather(tiles, tile, direction, sums, origin, stride)
    for index in range(tiles.direction_count):
        step = tiles.directions[2 * index + 1] * stride + tiles.directions[2 * index]
        _add_up(sums, first, end, step)
    _decide(tiles, tile, sums, origin, stride)


@compiled
def _gather(
    tiles: RangedTiles, tile: int, direction: int, sums: memoryview, origin: int, stride: int
) -> None:
    """Copy the weights of a neighbour's cells, as far as the candidates see them."""
    other, dx, dy = _neighbour(tiles, tile, direction)
    a, b, c, d = _box(tiles.records, tile * RECORD + CANDIDATES)
    left, top, right, bottom = _box(tiles.records, other * RECORD + BOX)
    radius, side = tiles.radius, tiles.side
    left, right = max(left, a - radius - dx), min(right, c + radius - dx)
    top, bottom = max(top, b - radius - dy), min(bottom, d + radius - dy)
    for index in range(tiles.weight_count if left < right else 0):
        state, weight = tiles.weights[2 * index], tiles.weights[2 * index + 1]
        for y in range(top, bottom):
            for x in range(left, right, LANES):
                cells = load(tiles.cells, (other * side + y) * side + x)
                bits = ~above(add(cells, spread(tiles.cells, -1, state), -1), 0) & _first(right - x)
                if bits:
                    add_where(sums, origin + (y + dy) * stride + x + dx, bits, weight)


@compiled
def _add_up(sums: memoryview, first: int, end: int, step: int) -> None:
    if step >= LANES:
        for index in range(first + step, end, LANES):
            store(sums, index, add(load(sums, index), load(sums, index - step), 1))
        return
    totals = spread(sums, 0, 0)
    for index in range(first, end, LANES):
        totals = running_sums(totals, load(sums, index), step)
        store(sums, index, totals)


@compiled
def _decide(tiles: RangedTiles, tile: int, sums: memoryview, origin: int, stride: int) -> None:
    left, top, right, bottom = _box(tiles.records, tile * RECORD + CANDIDATES)
    terms, side = tiles.terms, tiles.side
    for term in range(tiles.parities * tiles.term_count):
        tiles.offsets[term] = origin + terms[3 * term + 1] * stride + terms[3 * term]
    for y in range(top, bottom):
        word = (tile * side + y) * (side // LANES)
        for x in range(left, right, LANES):
            cells, at = load(tiles.cells, (tile * side + y) * side + x), y * stride + x
            occupied = above(cells, 0)
            changes = _outcomes(tiles, sums, at, 0, occupied)
            if tiles.parities > 1:
                odd = _ALTERNATE << (tiles.records[tile * RECORD + PARITY] + x + y + 1 & 1)
                changes ^= odd & (changes ^ _outcomes(tiles, sums, at, tiles.term_count, occupied))
            if occupied and tiles.states > 2:
                changes |= above(cells, 1)
            tiles.changes[word] = changes & _first(right - x)
            word += 1


@compiled
def _outcomes(tiles: RangedTiles, sums: memoryview, at: int, first: int, occupied: int) -> int:
    """For a vector of cells, a bit for each that is born, or that fails to survive."""
    counts = spread(sums, 0, 0)
    # A processor cannot multiply bytes quickly, so terms of weight 1 and -1 come first, in pairs.
    others = first + 2 * tiles.pair_count
    for term in range(first, others, 2):
        counts = add(counts, load(sums, at + tiles.offsets[term]), 1)
        counts = add(counts, load(sums, at + tiles.offsets[term + 1]), -1)
    for term in range(others, first + tiles.term_count):
        counts = add(counts, load(sums, at + tiles.offsets[term]), tiles.terms[3 * term + 2])
    births = (tiles.elapsed & 1) * 2
    changes = _among(tiles, sums, counts, births) & ~occupied
    return changes | occupied & ~_among(tiles, sums, counts, births + 1) if occupied else changes


@compiled
def _among(tiles: RangedTiles, sums: memoryview, counts: object, which: int) -> int:
    outside = -1
    for run in range(tiles.count_starts[which], tiles.count_starts[which + 1], 2):
        from_start = add(counts, spread(sums, -1, tiles.counts[run]), 1)  # lower ones wrap round
        outside &= above(from_start, tiles.counts[run + 1])
    return ~outside


@compiled
def _change_all(tiles: RangedTiles) -> None:
    """The second pass."""
    tiles.population = 0
    for tile in range(FIRST_TILE, tiles.used):
        _change(tiles, tile)
        tiles.population += tiles.records[tile * RECORD + POPULATION]


@compiled
def _change(tiles: RangedTiles, tile: int) -> None:
    left, top, right, bottom = _box(tiles.records, tile * RECORD + CANDIDATES)
    side, population = tiles.side, 0
    a, b, c, d = _FAR, _FAR, -_FAR, -_FAR
    for y in range(top, bottom):
        word = (tile * side + y) * (side // LANES)
        for x in range(left, right, LANES):
            at, changes = (tile * side + y) * side + x, tiles.changes[word]
            cells = load(tiles.cells, at)
            occupied = above(cells, 0) & _first(right - x)
            if changes:
                ending = changes & above(cells, tiles.states - 2)
                occupied = (occupied | changes) & ~ending
                cells = add(cells, spread(tiles.cells, changes, 1), 1)
                store(tiles.cells, at, add(cells, spread(tiles.cells, ending, -tiles.states), 1))
            if occupied:
                population += popcount(occupied)
                a, c = min(a, x + lowest_bit(occupied)), max(c, x + bit_length(occupied))
                b, d = min(b, y), y + 1
            word += 1
    tiles.records[tile * RECORD + POPULATION] = population
    _put_box(tiles.records, tile * RECORD + BOX, a, b, c, d)
