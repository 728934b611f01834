"""The recursion that computes results, on an explicit stack.

A large table spends its time waiting for memory, and one node's lookups each depend on the last.
So a frame works on many nodes of one level at once, and each stage fetches what all of them need.
"""

from sparselife.engines.fast.hashlife.compiled.nodes import (
    Quadrants,
    expect_leaf,
    expect_row,
    find_leaf,
    find_memo,
    find_node,
    find_wanted_nodes,
    quadrants,
    want_node,
)
from sparselife.engines.fast.hashlife.tree import (
    DONE,
    END,
    FIRST_WAITING,
    FRAME_WORDS,
    FULL,
    HEADROOM,
    LEAF4_LEVEL,
    NEXT,
    NONE,
    OWNERS,
    PAUSED,
    RESULT,
    ROW_LONGS,
    ROW_WORDS,
    SIZE,
    WAITING,
    WIDTH,
    Tree,
)
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import address_of, call

_ROWS_PER_NODE_IN_A_FRAME = 16 * HEADROOM  # a small table gets narrow frames, which need less room
_WEST_HALVES = 0x00FF00FF00FF00FF  # of the four rows in a leaf's band
_WEST_STATES = 0x0000FFFF0000FFFF  # likewise, of two rows of states
_NORTH_HALF = 0xFFFFFFFF


@exported
def begin_jump(tree: Tree, step: int) -> int:
    """Pad the root until its result holds all that 2**step generations can reach."""
    top, level, padding = tree.root, tree.level, 2
    while padding > 0 or level < step + 3:
        if not _has_room(tree, 2):
            return FULL
        top, level, padding = _padded(tree, top), level + 1, padding - 1
    tree.step, tree.top_level, tree.depth = step, level, 1
    tree.frames[OWNERS] = _result_row(tree, top, level)
    tree.frames[SIZE], tree.frames[END] = 1, 0
    return PAUSED


@exported
def advance(tree: Tree, budget: int) -> int:
    """Carry on with the jump, pausing after about `budget` results."""
    width = max(1, min(tree.capacity // _ROWS_PER_NODE_IN_A_FRAME, WIDTH))
    while budget > 0:
        if not _has_room(tree, width):
            return FULL
        frame, level = (tree.depth - 1) * FRAME_WORDS, tree.top_level - tree.depth + 1
        size, end = tree.frames[frame + SIZE], tree.frames[frame + END]
        if level == tree.leaf_level + 1:
            _run_kernel(tree, frame, size, level)
        elif end and tree.frames[frame + NEXT] < end:
            _resolve_or_push(tree, frame, level - 1, width)
            continue
        else:
            lookups = _regroup(tree, frame, size, end) if end else _divide(tree, frame, size, level)
            find_wanted_nodes(tree, lookups)
            if tree.frames[frame + END] > size:  # there is more than one square for each node
                continue
        _pop(tree, frame, size)
        if not tree.depth:
            return DONE
        budget -= size
    return PAUSED


@exported
def widen_root(tree: Tree) -> int:
    """Give the root an empty margin, if there is room, and return whether there was."""
    if not _has_room(tree, 1):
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
    while tree.level > tree.leaf_level + 1 and _has_room(tree, 1):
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
def _has_room(tree: Tree, turns: int) -> bool:
    return tree.count + turns * HEADROOM <= tree.capacity


@compiled
def _at_full_speed(tree: Tree, level: int) -> bool:
    return tree.step >= level - 2


@compiled
def _result_row(tree: Tree, node: int, level: int) -> int:
    """The row that keeps a node's result for this jump: the node's own, or a memo row."""
    return node if _at_full_speed(tree, level) or not node else find_memo(tree, node)


@compiled
def _node_of(tree: Tree, result_row: int, level: int) -> int:
    return result_row if _at_full_speed(tree, level) else int(tree.words[result_row * ROW_WORDS])


@compiled
def _divide(tree: Tree, frame: int, size: int, level: int) -> int:
    """Cut each node of a new frame into nine squares, and return how many are to be looked up."""
    lookups, full_speed = 0, _at_full_speed(tree, level)
    for index in range(size):
        corners = quadrants(tree, _node_of(tree, tree.frames[frame + OWNERS + index], level))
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
                tree.frames[place] = _middle(tree, square, level - 1)
                place += 1
    tree.frames[frame + END], tree.frames[frame + NEXT] = 9 * size, 0 if full_speed else 9 * size
    return lookups


@compiled
def _middle(tree: Tree, square: Quadrants, level: int) -> int:
    """The middle half of a square, as it stands."""
    if level == LEAF4_LEVEL + 1:
        north, south = (
            _middle_rows(tree, square[0], square[1], 1),
            _middle_rows(tree, square[2], square[3], 0),
        )
        return find_leaf(tree, (north, south, 0, 0))
    if level == tree.leaf_level + 1:
        leaf = (
            _middle_band(tree, square, 0),
            _middle_band(tree, square, 1),
            _middle_band(tree, square, 2),
            _middle_band(tree, square, 3),
        )
        return find_leaf(tree, leaf)
    nw, ne = quadrants(tree, square[0]), quadrants(tree, square[1])
    sw, se = quadrants(tree, square[2]), quadrants(tree, square[3])
    return find_node(tree, (nw[3], ne[2], sw[1], se[0]))


@compiled
def _middle_band(tree: Tree, leaves: Quadrants, band: int) -> int:
    nw, ne = tree.longs[leaves[0] * ROW_LONGS + band], tree.longs[leaves[1] * ROW_LONGS + band]
    sw, se = tree.longs[leaves[2] * ROW_LONGS + band], tree.longs[leaves[3] * ROW_LONGS + band]
    north = nw >> 8 & _WEST_HALVES | (ne & _WEST_HALVES) << 8
    south = sw >> 8 & _WEST_HALVES | (se & _WEST_HALVES) << 8
    return int(north >> 32 & _NORTH_HALF | south << 32)


@compiled
def _middle_rows(tree: Tree, west: int, east: int, long: int) -> int:
    """The inner halves of two rows of states, in leaves that lie side by side."""
    left, right = tree.longs[west * ROW_LONGS + long], tree.longs[east * ROW_LONGS + long]
    return int(left >> 16 & _WEST_STATES | (right & _WEST_STATES) << 16)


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
    tree.frames[frame + END], tree.frames[frame + NEXT] = size if end == 4 * size else 4 * size, 0
    return lookups


@compiled
def _resolve_or_push(tree: Tree, frame: int, level: int, width: int) -> None:
    """Replace squares by their known results, and give the first few others a new frame."""
    place, end = tree.frames[frame + NEXT], tree.frames[frame + END]
    tree.frames[frame + FIRST_WAITING], pushed, size = place, frame + FRAME_WORDS, 0
    while place < end and size < width:
        row = _result_row(tree, tree.frames[frame + place], level)
        if tree.words[row * ROW_WORDS + RESULT] == NONE:
            # Marked for the moment, so that a square which comes again is not taken twice.
            tree.words[row * ROW_WORDS + RESULT] = WAITING + size
            tree.frames[pushed + OWNERS + size] = row
            size += 1
        tree.frames[frame + place] = tree.words[row * ROW_WORDS + RESULT]
        place += 1
    tree.frames[frame + NEXT] = place
    for index in range(size):
        row = tree.frames[pushed + OWNERS + index]
        tree.words[row * ROW_WORDS + RESULT] = NONE
        for quadrant in quadrants(tree, _node_of(tree, row, level)):
            expect_row(tree, quadrant)
    tree.frames[pushed + SIZE], tree.frames[pushed + END] = size, 0
    tree.depth += size > 0


@compiled
def _run_kernel(tree: Tree, frame: int, size: int, level: int) -> None:
    """Compute all the leaves before looking any up, so that their slots can be prefetched."""
    for index in range(size):
        node = _node_of(tree, tree.frames[frame + OWNERS + index], level)
        nw, ne, sw, se = quadrants(tree, node)
        call(
            tree.step_leaves,
            address_of(tree.words, nw * ROW_WORDS),
            address_of(tree.words, ne * ROW_WORDS),
            address_of(tree.words, sw * ROW_WORDS),
            address_of(tree.words, se * ROW_WORDS),
            address_of(tree.fresh_leaves, index * ROW_LONGS),
            1 << min(tree.step, level - 2),
            tree.phase,
        )
        expect_leaf(tree, _fresh_leaf(tree, index))
    for index in range(size):
        tree.frames[frame + index] = find_leaf(tree, _fresh_leaf(tree, index))


@compiled
def _fresh_leaf(tree: Tree, index: int) -> Quadrants:
    row, longs = index * ROW_LONGS, tree.fresh_leaves
    return longs[row], longs[row + 1], longs[row + 2], longs[row + 3]


@compiled
def _pop(tree: Tree, frame: int, size: int) -> None:
    """Hand the results, now in a frame's first places, to their owners and to the frame before."""
    for index in range(size):
        owner = tree.frames[frame + OWNERS + index]
        tree.words[owner * ROW_WORDS + RESULT] = tree.frames[frame + index]
    tree.depth -= 1
    if not tree.depth:
        tree.root, tree.level, tree.jumps = tree.frames[frame], tree.top_level - 1, tree.jumps + 1
        return
    caller = frame - FRAME_WORDS
    for place in range(tree.frames[caller + FIRST_WAITING], tree.frames[caller + NEXT]):
        result = tree.frames[caller + place]
        waited = tree.frames[frame + max(result - WAITING, 0)]
        tree.frames[caller + place] = waited if result >= WAITING else result
