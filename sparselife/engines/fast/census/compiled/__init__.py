"""The inner loops of the census: making each soup, and running it to a proof or giving it up."""

from sparselife.engines.fast.census.arrays import (
    DIGEST_BYTES,
    FIRST,
    LATEST,
    MOST_OBJECTS,
    MOST_SAMPLES,
    OUTGROWN,
    PROVED,
    RESULT_WORDS,
    STRETCH_WORDS,
    UNPROVED,
    CellTable,
    Census,
)
from sparselife.engines.fast.census.compiled.flood_fill import clear, toggle
from sparselife.engines.fast.census.compiled.proof import prove
from sparselife.engines.fast.compiled import word_of
from sparselife.engines.fast.kernel.layout import HALO, SIDE, TILE_SIDE
from sparselife.engines.fast.tiles.arrays import DONE, FULL, PAUSED, Tiles
from sparselife.engines.fast.tiles.compiled import (
    add_cell,
    count_cells,
    empty_tiles,
)
from sparselife.engines.fast.tiles.compiled.lookup import give_back_idle_tiles
from sparselife.engines.fast.tiles.compiled.places import corner, square_of
from sparselife.engines.fast.tiles.compiled.ships import cells_of_ships, put_ships_back
from sparselife.engines.fast.tiles.compiled.stepping import take_steps
from sparselife.engines.jit.dialect import compiled, exported

_GOING_ON = -1  # in place of an outcome
_FIRST_LOOK = 4  # generations: the period of gliders, and a multiple of that of nearly all ash
_FIRST_CYCLE_CHECK = 64  # samples
_PERIOD_MULTIPLE = 2  # a true period may be this many times that of the population


@exported
def take_census(
    tiles: Tiles, census: Census, envelope: CellTable, budget: int, most_results: int
) -> int:
    """Carry on for about `budget` visits, and leave the results of the soups that end meanwhile."""
    census.result_count = census.object_count = 0
    while census.soup < census.soup_count:
        crowded = census.object_count + MOST_OBJECTS > census.object_capacity
        if budget <= 0 or crowded or census.result_count == most_results:
            return PAUSED
        if not census.loaded:
            _make_soup(tiles, census)
        if not (tiles.elapsed or tiles.remaining):
            census.taken = census.equal = census.changed = census.look_left = 0
            census.cycle_check, tiles.remaining = _FIRST_CYCLE_CHECK, census.stride
        status = take_steps(tiles, budget, 0, not (census.look_left or tiles.remaining % 2))
        budget -= tiles.last_visits * census.stride // 2 + tiles.used
        if not tiles.remaining:
            outcome = (
                _follow(tiles, census, envelope)
                if census.look_left
                else _sample(tiles, census, envelope)
            )
            if outcome != _GOING_ON:
                _finish(census, outcome)
            tiles.remaining = 1 if census.look_left else _to_next_sample(tiles, census)
        elif status == FULL and give_back_idle_tiles(tiles) < tiles.capacity // 4:
            return FULL
    return DONE


@compiled
def _to_next_sample(tiles: Tiles, census: Census) -> int:
    return census.stride - tiles.elapsed % census.stride


@compiled
def _make_soup(tiles: Tiles, census: Census) -> None:
    """No soup needs more tiles than an engine starts with."""
    empty_tiles(tiles)
    for triple in range(census.triple_count):
        bit = census.triples[3 * triple]
        if census.digests[census.soup * DIGEST_BYTES + bit // 8] << bit % 8 & 0x80:
            add_cell(tiles, census.triples[3 * triple + 1], census.triples[3 * triple + 2])
    census.loaded = 1


@compiled
def _finish(census: Census, outcome: int) -> None:
    at = census.result_count * RESULT_WORDS
    census.results[at], census.results[at + 1] = outcome, census.look_start
    census.results[at + 2], census.results[at + 3] = census.changed, census.object_count
    census.result_count += 1
    census.soup, census.loaded = census.soup + 1, 0


@compiled
def _sample(tiles: Tiles, census: Census, envelope: CellTable) -> int:
    """Count the cells, and begin a look if the population has lately repeated."""
    population, taken = count_cells(tiles) + cells_of_ships(tiles), census.taken
    if population > census.most_cells:
        return OUTGROWN
    if taken >= MOST_SAMPLES:
        return UNPROVED
    census.samples[taken], census.taken = population, taken + 1
    if taken and census.samples[taken - 1] == population:
        census.equal += 1
    else:
        census.equal, census.changed = 0, tiles.elapsed
    period = 0
    if census.taken == census.cycle_check:
        census.cycle_check += census.cycle_check // 2
        period = _PERIOD_MULTIPLE * census.stride * _cycle_length(census)
    elif census.equal > 1 and not census.equal & census.equal - 1:  # after 2, 4, 8 and so on
        period = _FIRST_LOOK if census.equal == 2 else census.stride
    if period:
        put_ships_back(tiles)
        clear(envelope)
        if _gather(tiles, envelope, 0):
            for stretch in range(1, envelope.count + 1):
                at = stretch * STRETCH_WORDS
                envelope.stretches[at + FIRST] = envelope.stretches[at + LATEST]
            census.look_start, census.look_left = tiles.elapsed, period
    return _GOING_ON


@compiled
def _cycle_length(census: Census) -> int:
    """The shortest period of the last third of the samples, if they hold it twice; else 0."""
    first = census.taken - census.taken // 3
    for period in range(1, (census.taken - first) // 2 + 1):
        at = first + period
        while at < census.taken and census.samples[at] == census.samples[at - period]:
            at += 1
        if at == census.taken:
            return period
    return 0


@compiled
def _follow(tiles: Tiles, census: Census, envelope: CellTable) -> int:
    """Add one more generation to the envelope, and at the end of the look, try the proof."""
    if not _gather(tiles, envelope, -1):
        census.look_left = 0
        return _GOING_ON
    census.look_left -= 1
    return PROVED if not census.look_left and prove(census, envelope) else _GOING_ON


@compiled
def _gather(tiles: Tiles, envelope: CellTable, earlier: int) -> bool:
    """Toggle the live cells or, if `earlier` is all ones, those that the last step changed."""
    for tile in range(1, tiles.used):
        square, rows = square_of(tiles, tile), 0
        for word in range(SIDE):
            rows |= tiles.cells[square + word] ^ tiles.cells[(square ^ SIDE) + word] & earlier
        if not rows:
            continue
        x, y = corner(tiles, tile)
        for row in range(TILE_SIDE):
            word = square + word_of(HALO + row)
            bits = tiles.cells[word] ^ tiles.cells[word ^ SIDE] & earlier
            if bits and not toggle(envelope, x, y + row, bits >> HALO):
                return False
    return True
