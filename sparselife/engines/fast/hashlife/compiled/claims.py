"""Which of a frame's squares to work on next, and how threads share them out.

All threads start at the top of the same jump, each with a stack of its own. Before one works on a
square, it claims the row that will keep the result. The others leave that square until they have
nothing else to do in their frame. Then they do not wait, but work on it too, and so find its
unclaimed parts. This is the ABDADA scheme of chess programs.

A claim is only advice: threads that work out the same result store the same node. So no thread
ever waits for another, and one may stop at any point.
"""

from sparselife.engines.fast.hashlife.compiled.nodes import replace
from sparselife.engines.fast.hashlife.tree import (
    BOTH_RESULTS,
    CLAIMED,
    END,
    FRAME_WORDS,
    FREE_ROW,
    GATE,
    IDLE_THREADS,
    NEXT,
    NONE,
    OF_PAIR,
    OWNERS,
    PAIRED,
    PENDING,
    PENDING_COUNT,
    RESULT,
    ROUND,
    ROW_LONGS,
    ROW_WORDS,
    SIZE,
    Tree,
)
from sparselife.engines.fast.threads import DISMISSED, MOST_THREADS
from sparselife.engines.jit.dialect import compiled
from sparselife.engines.jit.intrinsics import atomic_add, atomic_load, atomic_store, call

_TICKETS = 1 << 30
_PATIENCE = 12  # rounds
_OPEN, _INSIDE = 1, 2  # the gate is _OPEN or not, plus _INSIDE for each helper that is past it


@compiled
def settle(tree: Tree, frame: int) -> int:
    """Replace the rows of pending squares by any results they have. Return how many are left."""
    frames, left = tree.frames, 0
    for index in range(frames[frame + PENDING_COUNT]):
        item = frames[frame + PENDING + index]
        place = frame + item % OF_PAIR
        row = frames[place]
        result = atomic_load(tree.words, row * ROW_WORDS + RESULT)
        frames[place] = result if result < CLAIMED else row
        if item >= OF_PAIR and result < CLAIMED:
            both = atomic_load(tree.longs, row * ROW_LONGS + BOTH_RESULTS)
            frames[place] = both & NONE
            frames[place + frames[frame + END] // frames[frame + SIZE]] = both >> 32
        frames[frame + PENDING + left] = item
        left += result >= CLAIMED
    frames[frame + PENDING_COUNT], frames[frame + NEXT] = left, 0
    return left


@compiled
def claim_some(tree: Tree, frame: int) -> int:
    """Make the next few pending squares the owners of a new frame, and return its size.

    Even rounds take single nodes, and odd ones pairs. The first few leave others' claims alone.
    """
    frames, pushed, size = tree.frames, frame + FRAME_WORDS, 0
    paired, helping = frames[frame + ROUND] % 2, frames[frame + ROUND] >= _PATIENCE
    # No other frame has this ticket, so a square that comes again is not taken twice.
    ticket = tree.ticket = CLAIMED + (tree.ticket + MOST_THREADS) % _TICKETS
    index, count = frames[frame + NEXT], frames[frame + PENDING_COUNT]
    most = tree.width
    if tree.threads > 1 and not helping:  # leave a share for any that have nothing
        idle = atomic_load(tree.shared, IDLE_THREADS) - tree.idle
        most = min(most, ((count - index << paired) + idle) // (idle + 1))
    while index < count and size + paired < max(most, 1 + paired):
        item, index = frames[frame + PENDING + index], index + 1
        row = frames[frame + item % OF_PAIR]
        result = atomic_load(tree.words, row * ROW_WORDS + RESULT)
        free = result == NONE or (helping and result >= CLAIMED and result != ticket)
        wanted = free and item // OF_PAIR == paired
        if wanted and replace(tree, tree.words, row * ROW_WORDS + RESULT, result, ticket):
            frames[pushed + OWNERS + size] = frames[pushed + OWNERS + size + paired] = row
            size += 1 + paired
    frames[frame + NEXT] = index
    if size and tree.threads > 1 and helping != tree.idle:
        atomic_add(tree.shared, IDLE_THREADS, helping - tree.idle)
        tree.idle = helping
    frames[pushed + SIZE], frames[pushed + PAIRED] = size, paired
    frames[pushed + END] = frames[pushed + PENDING_COUNT] = 0
    return size


@compiled
def publish(tree: Tree, frame: int) -> None:
    """Give a frame's results, which are now in its first places, to their owners."""
    frames, paired = tree.frames, tree.frames[frame + PAIRED]
    for index in range(0, frames[frame + SIZE], 1 + paired):
        row, result = frames[frame + OWNERS + index], frames[frame + index]
        if paired:  # in one long, since two threads may deal the same cells out differently
            both = result | frames[frame + index + 1] << 32
            atomic_store(tree.longs, row * ROW_LONGS + BOTH_RESULTS, both)
        atomic_store(tree.words, row * ROW_WORDS + RESULT, 0 if paired else result)


@compiled
def restate_claims(tree: Tree, claim: int) -> None:
    """Mark all on this thread's stack that has no result as CLAIMED, or give it up with NONE."""
    for frame in range(0, tree.depth * FRAME_WORDS, FRAME_WORDS):
        for index in range(tree.frames[frame + SIZE]):
            word = tree.frames[frame + OWNERS + index] * ROW_WORDS + RESULT
            result = atomic_load(tree.words, word)
            if result >= CLAIMED:
                replace(tree, tree.words, word, result, claim)


# Helpers touch the table only while the leader is in the same compiled call, so that no exception
# in Python can leave one at work.


@compiled
def begin_sharing(tree: Tree, threads: int) -> bool:
    """Whether this thread is to work. A helper that comes too late is not."""
    shared = tree.shared
    if threads == 1:
        return True
    if tree.thread:
        while not atomic_load(shared, GATE) & _OPEN and not atomic_load(shared, DISMISSED):
            call(tree.yield_processor)
        return bool(atomic_add(shared, GATE, _INSIDE) & _OPEN)
    tree.threads, tree.end_of_run, shared[FREE_ROW] = threads, tree.count, tree.count
    atomic_add(shared, GATE, _OPEN)
    return True


@compiled
def end_sharing(tree: Tree) -> None:
    shared = tree.shared
    if tree.threads == 1:
        return
    if tree.thread:
        atomic_add(shared, GATE, -_INSIDE)
        return
    atomic_add(shared, GATE, -_OPEN)
    atomic_store(shared, DISMISSED, 1)
    while atomic_load(shared, GATE):
        call(tree.yield_processor)
    tree.threads, tree.end_of_run, tree.idle, tree.count = 1, 0, 0, shared[FREE_ROW]
