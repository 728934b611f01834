"""Advancing every awake tile, alone or with helper threads.

The leading thread cuts the tiles into a stripe for each thread and offers their chunks. A thread
takes chunks from its own stripe, then from the others. The leader waits for the chunks and not
for the helpers, so a helper that is late or descheduled holds nothing up.
"""

from sparselife.engines.fast.kernel.layout import ALL_DIRECTIONS, DIRECTIONS, REPORT_WORDS, SIDE
from sparselife.engines.fast.threads import DISMISSED, LINE
from sparselife.engines.fast.tiles.arrays import (
    ASLEEP,
    AWAKE,
    BOUNDARY,
    CHUNK,
    CHUNKS_DONE,
    FULL,
    PAUSED,
    REQUESTS,
    SHIP_PERIOD,
    STRIPES,
    VISITS,
    VISITS_AT_ONCE,
    Tiles,
)
from sparselife.engines.fast.tiles.compiled.boundary import visit_boundary
from sparselife.engines.fast.tiles.compiled.places import earlier_square
from sparselife.engines.fast.tiles.compiled.ships import put_ships_back, review_ships
from sparselife.engines.fast.tiles.compiled.waking import (
    copy_squares,
    grant_requests,
    request,
    wake_all,
)
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import (
    FLAGS_AT_ONCE,
    address_of,
    atomic_add,
    atomic_load,
    atomic_store,
    call,
    lowest_bit,
    take_flags,
)

_FLAGS_PER_VISIT = 1024  # how many sleeping tiles cost as much time as one visit
_BOUNDARY_COST = 4  # in visits
_WORTH_A_REVIEW = 100  # generations in a call
_SEAM_COST = 24  # likewise, for a tile that reads and wakes across a seam


@exported
def advance(tiles: Tiles, budget: int, helped: int) -> int:
    """Work through `remaining` generations, pausing after about `budget` visits."""
    outcome = take_steps(tiles, budget, helped, tiles.remaining >= _WORTH_A_REVIEW)
    put_ships_back(tiles)
    if helped:
        atomic_store(tiles.shared, DISMISSED, 1)
    return outcome


@compiled
def take_steps(tiles: Tiles, budget: int, helped: int, reviewing: bool) -> int:
    """Unless it is `reviewing` them, no ship may be out of the tiles."""
    while grant_requests(tiles):
        if not tiles.remaining or budget <= 0:
            return PAUSED
        if _sleep_is_unsafe(tiles) and not tiles.all_awake:
            # The first step needs an earlier generation to compare with.
            if tiles.seams and not tiles.elapsed:
                copy_squares(tiles)
            wake_all(tiles)
            continue
        is_due = tiles.elapsed >= tiles.next_review and not tiles.remaining & SHIP_PERIOD // 2
        if is_due and reviewing and tiles.most_ships and tiles.remaining > 1:
            review_ships(tiles)
        tiles.stride = 1 if tiles.seams else min(tiles.remaining, 2)
        visits = _share_step(tiles) if helped else _visit_range(tiles, 0, 0, tiles.used)
        tiles.current ^= 1
        tiles.elapsed += tiles.stride
        tiles.remaining -= tiles.stride
        tiles.all_awake, tiles.last_visits = 0, visits
        if not (visits or tiles.ship_count):
            return ASLEEP
        budget -= 1 + visits + tiles.used // _FLAGS_PER_VISIT
        if tiles.seams:
            budget -= tiles.shared[REQUESTS] * _SEAM_COST
    return FULL


@compiled
def _sleep_is_unsafe(tiles: Tiles) -> bool:
    """Whether to wake all tiles: at the start, and around a single step if there are no seams."""
    if tiles.seams:
        return tiles.elapsed < 2  # a B0 rule may change in the second step what the first left
    return tiles.remaining == 1 or tiles.stride == 1


@compiled
def _visit_range(tiles: Tiles, thread: int, first: int, last: int) -> int:
    """Visit the awake tiles of a range that starts on a chunk, and return the work it took."""
    bounded = tiles.width or tiles.height
    listing, listed, visits = thread * VISITS_AT_ONCE, 0, 0
    while first < last:
        flags = take_flags(tiles.awake, tiles.current * tiles.capacity + first)
        while flags:
            tile = first + lowest_bit(flags)
            flags &= flags - 1
            if bounded and tiles.kinds[tile] == BOUNDARY:
                visit_boundary(tiles, thread, tile)
                visits += _BOUNDARY_COST
            else:
                tiles.visiting[listing + listed] = tile
                listed += 1
        first += FLAGS_AT_ONCE
        if listed > VISITS_AT_ONCE - FLAGS_AT_ONCE or (listed and first >= last):
            _visit_listed(tiles, listing, listed)
            visits += listed
            listed = 0
    return visits


@compiled
def _visit_listed(tiles: Tiles, listing: int, count: int) -> None:
    call(
        tiles.step_tiles,
        address_of(tiles.cells, tiles.current * SIDE),
        address_of(tiles.cells, (1 - tiles.current) * SIDE),
        address_of(tiles.cells, earlier_square(tiles) * SIDE),
        address_of(tiles.links, 0),
        address_of(tiles.visiting, listing),
        count,
        address_of(tiles.reports, listing * REPORT_WORDS),
        tiles.stride,
        tiles.phase + tiles.elapsed,
    )
    flags = (1 - tiles.current) * tiles.capacity
    for index in range(listing, listing + count):
        report = index * REPORT_WORDS
        summary = tiles.reports[report + DIRECTIONS]
        if summary:
            tile = tiles.visiting[index]
            tiles.awake[flags + tile] = AWAKE
            for direction in range(DIRECTIONS):
                tiles.awake[flags + tiles.reports[report + direction]] = AWAKE
            if summary & ALL_DIRECTIONS:
                request(tiles, tile, summary & ALL_DIRECTIONS)


@compiled
def _chunks_before(tiles: Tiles, stripe: int) -> int:
    return (tiles.used + CHUNK - 1) // CHUNK * stripe // tiles.threads


@compiled
def _chunk_number(tiles: Tiles, stripe: int, left: int) -> int:
    """Neighbouring stripes run towards each other, so few tiles change cores between steps."""
    if stripe % 2:
        return _chunks_before(tiles, stripe) + left - 1
    return _chunks_before(tiles, stripe + 1) - left


@compiled
def _share_step(tiles: Tiles) -> int:
    tiles.shared[CHUNKS_DONE] = tiles.shared[VISITS] = 0
    for stripe in range(tiles.threads):
        chunks = _chunks_before(tiles, stripe + 1) - _chunks_before(tiles, stripe)
        atomic_store(tiles.shared, STRIPES + stripe * LINE, chunks)
    _take_chunks(tiles, 0)
    while atomic_load(tiles.shared, CHUNKS_DONE) < _chunks_before(tiles, tiles.threads):
        call(tiles.yield_processor)
    return int(tiles.shared[VISITS])


@compiled
def _take_chunks(tiles: Tiles, thread: int) -> bool:
    """Visit chunks until none is on offer. False if there was none."""
    chunks = visits = 0
    for turn in range(tiles.threads):
        stripe = (thread + turn) % tiles.threads
        on_offer = STRIPES + stripe * LINE
        while atomic_load(tiles.shared, on_offer) > 0:
            left = atomic_add(tiles.shared, on_offer, -1)
            if left > 0:
                first = _chunk_number(tiles, stripe, left) * CHUNK
                visits += _visit_range(tiles, thread, first, first + CHUNK)
                chunks += 1
    if chunks:
        atomic_add(tiles.shared, VISITS, visits)
        atomic_add(tiles.shared, CHUNKS_DONE, chunks)
    return chunks > 0


@exported
def help_until_dismissed(tiles: Tiles, thread: int) -> int:
    # After an interruption, an earlier helper with this number may still have its scratch space.
    users = STRIPES + thread * LINE + 1
    if not atomic_add(tiles.shared, users, 1):
        while not atomic_load(tiles.shared, DISMISSED):
            if not _take_chunks(tiles, thread):
                call(tiles.yield_processor)
    atomic_add(tiles.shared, users, -1)
    return 0
