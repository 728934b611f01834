"""Garbage collection, a few milliseconds at a time.

Its progress is kept in the Tree and not in Python, so whatever interrupts it, it can be resumed.
"""

from sparselife.engines.fast.hashlife.compiled.claims import begin_sharing, end_sharing
from sparselife.engines.fast.hashlife.compiled.nodes import enter_rows
from sparselife.engines.fast.hashlife.tree import (
    CLAIMED,
    CLEAR_SLOTS,
    COUNT,
    END,
    FILL_SLOTS,
    FIRST_RESULT,
    FRAME_WORDS,
    IDLE,
    KEEP_NOTHING,
    KEEP_RESULTS,
    KEEP_THIRD,
    LAST_USED,
    LEAF,
    MARK,
    MARK_RESULTS,
    MARKED,
    NONE,
    OF_PAIR,
    OWNERS,
    PAIR,
    PENDING,
    PENDING_COUNT,
    RENUMBER,
    RESULT,
    ROW_LONGS,
    ROW_WORDS,
    SIZE,
    SLIDE,
    SLOTS_PER_ROW,
    TAKEN,
    UNMARK,
    UNUSED,
    Tree,
)
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import atomic_add

_ROWS_AT_ONCE = 1 << 19
_HUGE_PAGE_SLOTS, _ROWS_IN_A_PIECE = 1 << 19, 1 << 13  # what a thread takes at a time
_MOST_KEPT_PERCENT = 65  # of the table; if more is marked, marking starts again and keeps less


@exported
def collect_some(tree: Tree, threads: int) -> int:
    """Do the next part of the collection under way. Threads share the passes over the slots."""
    stage, first = tree.stage, tree.cursor
    total = tree.capacity * SLOTS_PER_ROW if stage == CLEAR_SLOTS else tree.count
    at_once = 4 * _HUGE_PAGE_SLOTS if stage == CLEAR_SLOTS else _ROWS_AT_ONCE
    tree.cursor = last = min(first + threads * at_once, total)
    if stage == UNMARK:
        for number in range(first, last):
            tree.kinds[number] &= ~MARKED
    elif stage <= MARK_RESULTS:
        _mark_below(tree, total - last, total - first)
    elif stage == COUNT:
        marked = 0
        for number in range(first, last):
            marked += tree.kinds[number] >= MARKED
        tree.kept += marked
    elif stage == RENUMBER:
        _renumber(tree, first, last)
    elif stage == SLIDE:
        _slide_down(tree, first, last)
    else:
        if begin_sharing(tree, threads):
            _make_slots(tree, first, last)
        end_sharing(tree)
    if last == total and not tree.thread:
        tree.stage, tree.cursor = _finish_pass(tree), 0
    return tree.stage


@compiled
def _make_slots(tree: Tree, first: int, last: int) -> None:
    piece = _HUGE_PAGE_SLOTS if tree.stage == CLEAR_SLOTS else _ROWS_IN_A_PIECE
    start = first - piece
    while True:
        start = first + atomic_add(tree.shared, TAKEN, piece) if tree.threads > 1 else start + piece
        if start >= last:
            return
        if tree.stage == CLEAR_SLOTS:
            for slot in range(start, min(start + piece, last)):
                tree.slots[slot] = 0
        else:
            enter_rows(tree, max(start, 1), min(start + piece, last))


@compiled
def _finish_pass(tree: Tree) -> int:
    """Return the next pass."""
    if tree.stage == UNMARK:
        _mark_roots(tree)
        tree.kept = 0
        return MARK_RESULTS if tree.keeping == KEEP_NOTHING else MARK
    if tree.stage == COUNT:
        too_full = 100 * tree.kept > _MOST_KEPT_PERCENT * tree.capacity
        if too_full and tree.keeping != KEEP_NOTHING:
            tree.keeping += 1
            return UNMARK
        tree.kept = 0
    if tree.stage == SLIDE:
        _renumber_roots(tree)
        tree.count = tree.kept
    return IDLE if tree.stage == FILL_SLOTS else tree.stage + 1


@compiled
def _in_use(tree: Tree, place: int) -> bool:
    """Whether a place in the stack holds the number of a row that is still needed."""
    frame, field = place - place % FRAME_WORDS, place % FRAME_WORDS
    return field < tree.frames[frame + END] or 0 <= field - OWNERS < tree.frames[frame + SIZE]


@compiled
def _mark_roots(tree: Tree) -> None:
    tree.kinds[0] |= MARKED
    tree.kinds[tree.root] |= MARKED
    for place in range(tree.depth * FRAME_WORDS):
        if _in_use(tree, place):
            tree.kinds[tree.frames[place]] |= MARKED
    # A frame takes up its results only now and then. If they were lost, it might never finish.
    for frame in range(0, tree.depth * FRAME_WORDS, FRAME_WORDS):
        for index in range(tree.frames[frame + PENDING_COUNT]):
            row = tree.frames[frame + tree.frames[frame + PENDING + index] % OF_PAIR]
            for word in _results(tree, row, tree.kinds[row] & ~MARKED):
                tree.kinds[tree.words[word]] |= MARKED


@compiled
def _mark_below(tree: Tree, first: int, last: int) -> None:
    """Mark recently used rows, and the children and results of marked ones, last to first.

    A result may lie above the row that marked it, so its children wait for a second pass.
    """
    with_results, used_since = tree.stage == MARK, NONE
    if with_results and tree.keeping < KEEP_RESULTS:
        used_since = tree.count - tree.count // (3 if tree.keeping == KEEP_THIRD else 10)
    for number in range(last - 1, first - 1, -1):
        row, kind = number * ROW_WORDS, tree.kinds[number] & ~MARKED
        if kind in (LEAF, UNUSED):
            continue
        if tree.kinds[number] & MARKED or tree.words[row + LAST_USED] >= used_since:
            tree.kinds[number] |= MARKED
            _mark_children(tree, number)
            if with_results:
                for word in _results(tree, number, kind):
                    tree.kinds[tree.words[word]] |= MARKED


@compiled
def _mark_children(tree: Tree, parent: int) -> None:
    """With threads a child may lie above its parent, where the sweep has been. Follow it now."""
    tree.stack[0], top = parent, 1
    while top:
        top -= 1
        number = tree.stack[top]
        for word in range(number * ROW_WORDS, number * ROW_WORDS + (tree.kinds[number] & ~MARKED)):
            child = tree.words[word]
            if child > parent and not tree.kinds[child] & MARKED:
                tree.stack[top], top = child, top + 1
            tree.kinds[child] |= MARKED


@compiled
def _results(tree: Tree, number: int, kind: int) -> range:
    """The words that hold a row's results, if it has them."""
    first = number * ROW_WORDS + (FIRST_RESULT if kind == PAIR else RESULT)
    known = tree.words[number * ROW_WORDS + RESULT] < CLAIMED
    return range(first, first + known * (2 if kind == PAIR else 1))


@compiled
def _renumber(tree: Tree, first: int, last: int) -> None:
    """Give marked rows their new numbers, counted in `kept` and noted in the idle hash table."""
    for number in range(first, last):
        if tree.kinds[number] & MARKED:
            tree.slots[number] = tree.kept
            tree.kept += 1
        else:
            tree.slots[number] = NONE


@compiled
def _slide_down(tree: Tree, first: int, last: int) -> None:
    for number in range(first, last):
        new = tree.slots[number]
        if new == NONE:
            continue
        row, kind = new * ROW_WORDS, tree.kinds[number] & ~MARKED
        tree.kinds[new] = kind
        for long in range(ROW_LONGS):
            tree.longs[new * ROW_LONGS + long] = tree.longs[number * ROW_LONGS + long]
        for child in range(kind):
            tree.words[row + child] = tree.slots[tree.words[row + child]]
        if kind != LEAF:
            tree.words[row + LAST_USED] = 0
            for word in _results(tree, new, kind):
                tree.words[word] = tree.slots[tree.words[word]]
                if tree.words[word] == NONE:
                    tree.words[row + RESULT] = NONE


@compiled
def _renumber_roots(tree: Tree) -> None:
    tree.root = tree.slots[tree.root]
    for place in range(tree.depth * FRAME_WORDS):
        if _in_use(tree, place):
            tree.frames[place] = tree.slots[tree.frames[place]]
