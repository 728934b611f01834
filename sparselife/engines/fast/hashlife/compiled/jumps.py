"""The recursion that computes results, on an explicit stack.

A large table spends its time waiting for memory, and one node's lookups each depend on the last.
So a frame works on many nodes of one level at once, and each stage fetches what all of them need.
"""

from sparselife.engines.fast.hashlife.compiled.claims import (
    begin_sharing,
    claim_some,
    end_sharing,
    publish,
    restate_claims,
    settle,
)
from sparselife.engines.fast.hashlife.compiled.leaves import (
    advance_leaves,
    fresh_leaf,
    middle_of,
    overlaid,
)
from sparselife.engines.fast.hashlife.compiled.nodes import (
    Quadrants,
    expect_row,
    find_leaf,
    find_memo,
    find_node,
    find_wanted_nodes,
    has_room,
    quadrants,
    want_node,
)
from sparselife.engines.fast.hashlife.compiled.streams import advance_together, passing
from sparselife.engines.fast.hashlife.tree import (
    CLAIMED,
    DONE,
    END,
    FRAME_WORDS,
    FULL,
    NEXT,
    NONE,
    OF_PAIR,
    OWNERS,
    PAIRED,
    PAUSED,
    PENDING,
    PENDING_COUNT,
    ROUND,
    ROW_WORDS,
    SIZE,
    SQUARE_LEVEL,
    Tree,
)
from sparselife.engines.fast.threads import DISMISSED
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import atomic_load, prefetch

_NO_LIMIT = 1 << 62  # a helper goes on until it is dismissed
_EFFORT = 20_000  # nodes whose lanes may be worked out in one turn


@exported
def begin_jump(tree: Tree, step: int, as_pair: int) -> int:
    """Pad the root until its result holds all that 2**step generations can reach."""
    top, level, padding = tree.root, tree.level, 2
    while padding > 0 or level < step + 3:
        if not has_room(tree, 2):
            return FULL
        top, level, padding = _padded(tree, top), level + 1, padding - 1
    tree.step, tree.merging = step, 0
    _begin(tree, top, 0, level, as_pair)
    return PAUSED


@compiled
def _begin(tree: Tree, first: int, second: int, level: int, paired: int) -> None:
    frames = tree.frames
    if paired:
        find_wanted_nodes(tree, _want_pair(tree, 0, first, second, level, OWNERS))
    else:
        frames[OWNERS] = _result_row(tree, first, level)
    frames[OWNERS + 1], frames[SIZE], frames[PAIRED] = frames[OWNERS], 1 + paired, paired
    frames[END] = frames[PENDING_COUNT] = 0
    tree.top_level, tree.depth = level, 1


@exported
def advance(tree: Tree, threads: int, budget: int) -> int:
    """Carry on with the jump, pausing after about `budget` results. Every thread calls this."""
    outcome = PAUSED
    if begin_sharing(tree, threads):
        if threads > 1 and not tree.thread:
            restate_claims(tree, CLAIMED)
        outcome = _take_turns(tree, _NO_LIMIT if tree.thread else budget)
        if tree.thread:
            restate_claims(tree, NONE)
    end_sharing(tree)
    if outcome != DONE or tree.thread:
        return outcome
    first, second = tree.frames[0], tree.frames[1] * tree.frames[PAIRED]
    level = tree.top_level - 1 + tree.merging
    if first and second:
        tree.merging = 1
        _begin(tree, first, second, level, 1)
        return PAUSED
    tree.root, tree.level, tree.jumps = first | second, level, tree.jumps + 1
    return DONE


@compiled
def _take_turns(tree: Tree, budget: int) -> int:
    frames = tree.frames
    while budget > 0 and not (tree.thread and atomic_load(tree.shared, DISMISSED)):
        if not has_room(tree, max(tree.width, 1 + frames[PAIRED])):
            return FULL
        frame, level = (tree.depth - 1) * FRAME_WORDS, tree.top_level - tree.depth + 1
        size, end = frames[frame + SIZE], frames[frame + END]
        if frames[frame + PENDING_COUNT]:
            if frames[frame + NEXT] < frames[frame + PENDING_COUNT]:
                _push(tree, frame, level - 1)
                continue
            frames[frame + ROUND] += 1
            if settle(tree, frame):
                continue
        if level == _lowest_level(tree, frame):
            _work_out(tree, frame, size, level)
        else:
            lookups = _regroup(tree, frame, size, end) if end else _divide(tree, frame, size, level)
            find_wanted_nodes(tree, lookups)
            if frames[frame + END] > size:  # there is more than one square for each node
                if end or tree.merging or _at_full_speed(tree, level):
                    budget -= _ask(tree, frame, level - 1)
                continue
        publish(tree, frame)
        tree.depth, budget = tree.depth - 1, budget - size
        if not tree.depth:
            return DONE
    return PAUSED


@exported
def widen_root(tree: Tree) -> int:
    """Give the root an empty margin, if there is room, and return whether there was."""
    if not has_room(tree, 1):
        return 0
    tree.root, tree.level = _padded(tree, tree.root), tree.level + 1
    return 1


@compiled
def _padded(tree: Tree, node: int) -> int:
    nw, ne, sw, se = quadrants(tree, node)
    north = find_node(tree, (0, 0, 0, nw)), find_node(tree, (0, 0, ne, 0))
    south = find_node(tree, (0, sw, 0, 0)), find_node(tree, (se, 0, 0, 0))
    return find_node(tree, north + south)


@exported
def trim_root(tree: Tree) -> int:
    """Drop the root's empty margins."""
    while tree.level > tree.leaf_level + 1 and has_room(tree, 1):
        nw, ne, sw, se = quadrants(tree, tree.root)
        a, b, c, d = (
            quadrants(tree, nw),
            quadrants(tree, ne),
            quadrants(tree, sw),
            quadrants(tree, se),
        )
        if a[0] | a[1] | a[2] | b[0] | b[1] | b[3] | c[0] | c[2] | c[3] | d[1] | d[2] | d[3]:
            break
        tree.root = find_node(tree, (a[3], b[2], c[1], d[0]))
        tree.level -= 1
    return tree.level


@compiled
def _at_full_speed(tree: Tree, level: int) -> bool:
    return tree.step >= level - 2


@compiled
def _result_row(tree: Tree, node: int, level: int) -> int:
    """The row that keeps a node's result for this jump: the node's own, or a memo row."""
    return node if _at_full_speed(tree, level) or not node else find_memo(tree, node)


@compiled
def _want_pair(tree: Tree, count: int, first: int, second: int, level: int, place: int) -> int:
    """As `want_node`, for the row that keeps a pair's results for this jump, or its merged node."""
    jump = 0 if tree.merging else min(tree.step, level - 2)
    return want_node(tree, count, (first, second, jump, NONE), place)


@compiled
def _node_of(tree: Tree, frame: int, index: int, level: int) -> int:
    row, paired = tree.frames[frame + OWNERS + index], tree.frames[frame + PAIRED]
    if not paired and _at_full_speed(tree, level):
        return int(row)
    return int(tree.words[row * ROW_WORDS + (index & paired)])


@compiled
def _lowest_level(tree: Tree, frame: int) -> int:
    if not tree.frames[frame + PAIRED]:
        return tree.leaf_level + 1
    return tree.leaf_level if tree.merging else SQUARE_LEVEL


@compiled
def _divide(tree: Tree, frame: int, size: int, level: int) -> int:
    """Cut each node of a new frame into nine squares, and return how many are to be looked up.

    To be merged, a node is cut into its four quadrants.
    """
    lookups, full_speed = 0, _at_full_speed(tree, level)
    for index in range(size):
        corners = quadrants(tree, _node_of(tree, frame, index, level))
        if tree.merging:
            for quadrant in range(4):
                tree.frames[frame + 4 * index + quadrant] = corners[quadrant]
            continue
        a, b = quadrants(tree, corners[0]), quadrants(tree, corners[1])
        c, d = quadrants(tree, corners[2]), quadrants(tree, corners[3])
        north, south = (a[1], b[0], a[3], b[2]), (c[1], d[0], c[3], d[2])
        west, east = (a[2], a[3], c[0], c[1]), (b[2], b[3], d[0], d[1])
        middle, place = (a[3], b[2], c[1], d[0]), frame + 9 * index
        if full_speed:
            tree.frames[place], tree.frames[place + 2] = corners[0], corners[1]
            tree.frames[place + 6], tree.frames[place + 8] = corners[2], corners[3]
            lookups = want_node(tree, lookups, north, place + 1)
            lookups = want_node(tree, lookups, west, place + 3)
            lookups = want_node(tree, lookups, middle, place + 4)
            lookups = want_node(tree, lookups, east, place + 5)
            lookups = want_node(tree, lookups, south, place + 7)
        else:  # in a shorter jump the nine do not advance, so their results are their middles
            for square in (a, north, b, west, middle, east, c, south, d):
                tree.frames[place] = middle_of(tree, square, level - 1)
                place += 1
    tree.frames[frame + END] = (4 if tree.merging else 9) * size
    return lookups


@compiled
def _square_at(tree: Tree, place: int, stride: int) -> Quadrants:
    frames = tree.frames
    return frames[place], frames[place + 1], frames[place + stride], frames[place + stride + 1]


@compiled
def _regroup(tree: Tree, frame: int, size: int, end: int) -> int:
    """Make four squares of each node's nine results, or of its four, the node's own result."""
    lookups = 0
    for index in range(size):
        if end == 4 * size:
            square = _square_at(tree, frame + 4 * index, 2)
            lookups = want_node(tree, lookups, square, frame + index)
            continue
        at, place = frame + 9 * index, frame + 4 * index
        nw, ne = _square_at(tree, at, 3), _square_at(tree, at + 1, 3)
        sw, se = _square_at(tree, at + 3, 3), _square_at(tree, at + 4, 3)
        lookups = want_node(tree, lookups, nw, place)
        lookups = want_node(tree, lookups, ne, place + 1)
        lookups = want_node(tree, lookups, sw, place + 2)
        lookups = want_node(tree, lookups, se, place + 3)
    tree.frames[frame + END] = size if end == 4 * size else 4 * size
    return lookups


@compiled
def _ask(tree: Tree, frame: int, level: int) -> int:
    """Replace a frame's squares by their results, or else by the rows that will keep those.

    Return the effort that went on lanes.
    """
    frames, count = tree.frames, tree.frames[frame + END]
    tree.effort = _EFFORT
    if frames[frame + PAIRED]:
        count = _ask_for_pairs(tree, frame, level)
    else:
        for place in range(count):
            frames[frame + PENDING + place] = place
        for place in range(frame, frame if _at_full_speed(tree, level) else frame + count):
            frames[place] = _result_row(tree, frames[place], level)
    frames[frame + PENDING_COUNT], frames[frame + ROUND] = count, 0
    settle(tree, frame)
    return _EFFORT - tree.effort


@compiled
def _ask_for_pairs(tree: Tree, frame: int, level: int) -> int:
    frames, end, count, lookups = tree.frames, tree.frames[frame + END], 0, 0
    each = end // frames[frame + SIZE]
    for place in range(end):
        prefetch(tree.lanes, frames[frame + place])
    for start in range(0, end, 2 * each):
        for place in range(start, start + each):
            at, pending = frame + place, frame + PENDING + count
            first, second = frames[at], frames[at + each]
            if not first | second or (tree.merging and not (first and second)):
                frames[at], frames[at + each] = first | second, 0
                continue
            order = 0 if tree.merging else passing(tree, first, second, level)
            if not order:
                lookups = _want_pair(tree, lookups, first, second, level, at)
                frames[pending], count = place + OF_PAIR, count + 1
                continue
            tree.passes += first != 0 and second != 0
            for side in range(2):
                node = first if (side == 0) == (order > 0) else second
                frames[at + side * each] = _result_row(tree, node, level)
                frames[pending + side], count = place + side * each, count + 1
    find_wanted_nodes(tree, lookups)
    return count


@compiled
def _push(tree: Tree, frame: int, level: int) -> None:
    size, pushed = claim_some(tree, frame), frame + FRAME_WORDS
    for index in range(size if level > tree.leaf_level else 0):
        for quadrant in quadrants(tree, _node_of(tree, pushed, index, level)):
            expect_row(tree, quadrant)
    tree.depth += size > 0


@compiled
def _work_out(tree: Tree, frame: int, size: int, level: int) -> None:
    """Find the results of a frame of the lowest level from its cells."""
    frames = tree.frames
    if frames[frame + PAIRED]:
        for index in range(0, size, 2):
            a, b = _node_of(tree, frame, index, level), _node_of(tree, frame, index + 1, level)
            results = (overlaid(tree, a, b), 0) if tree.merging else advance_together(tree, a, b)
            frames[frame + index], frames[frame + index + 1] = results
        return
    for index in range(size):  # all of them before any lookup, so that their slots are prefetched
        node = _node_of(tree, frame, index, level)
        advance_leaves(tree, node, index, 1 << min(tree.step, level - 2))
    for index in range(size):
        frames[frame + index] = find_leaf(tree, fresh_leaf(tree, index))
