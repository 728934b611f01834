"""Compiled: the passes of garbage collection. Each takes a range of rows, so that it can pause."""

from sparselife.engines.hashlife import state
from sparselife.engines.hashlife.state import (
    FOUR,
    FRAME_LONGS,
    LAST_USED,
    LEAF,
    MARKED,
    NONE,
    REGROUP,
    RESULT,
    ROW_LONGS,
    ROW_WORDS,
    Tree,
)
from sparselife.engines.native.dialect import compiled, exported


@compiled
def _in_use(tree: Tree, place: int) -> bool:
    """Whether a place in the stack holds the number of a row that is still needed."""
    frame, field = place - place % FRAME_LONGS, place % FRAME_LONGS
    if tree.frames[frame + state.NEXT] <= REGROUP:
        return field < REGROUP or field == state.OWNER
    return FOUR <= field <= state.OWNER


@exported
def mark_roots(tree: Tree) -> int:
    tree.kinds[0] |= MARKED
    tree.kinds[tree.root] |= MARKED
    for place in range(tree.depth * FRAME_LONGS):
        if _in_use(tree, place):
            tree.kinds[tree.frames[place]] |= MARKED
    return 0


@exported
def mark_below(tree: Tree, used_since: int, with_results: int, first: int, last: int) -> int:
    """Mark recently used rows and the children of marked ones. Ranges must come last to first."""
    for number in range(last - 1, first - 1, -1):
        row, kind = number * ROW_WORDS, tree.kinds[number] & ~MARKED
        if kind == LEAF:
            continue
        if tree.kinds[number] & MARKED or tree.words[row + LAST_USED] >= used_since:
            tree.kinds[number] |= MARKED
            for child in range(kind):
                tree.kinds[tree.words[row + child]] |= MARKED
            if with_results and tree.words[row + RESULT] != NONE:
                tree.kinds[tree.words[row + RESULT]] |= MARKED
    return 0


@exported
def renumber(tree: Tree, first: int, last: int) -> int:
    """Give marked rows their new numbers, counted in `count` and noted in the idle hash table."""
    for number in range(first, last):
        if tree.kinds[number] & MARKED:
            tree.slots[number] = tree.count
            tree.count += 1
        else:
            tree.slots[number] = NONE
    return 0


@exported
def slide_down(tree: Tree, first: int, last: int) -> int:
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
            if tree.words[row + RESULT] != NONE:
                tree.words[row + RESULT] = tree.slots[tree.words[row + RESULT]]
    return 0


@exported
def renumber_roots(tree: Tree) -> int:
    tree.root = tree.slots[tree.root]
    for place in range(tree.depth * FRAME_LONGS):
        if _in_use(tree, place):
            tree.frames[place] = tree.slots[tree.frames[place]]
    return 0
