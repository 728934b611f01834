"""The cells within leaves: reading and cutting them, and handing them to the kernel."""

from sparselife.engines.fast.compiled import weight, word_of
from sparselife.engines.fast.hashlife.compiled.nodes import (
    Quadrants,
    bands,
    expect_leaf,
    find_leaf,
    find_node,
    quadrants,
)
from sparselife.engines.fast.hashlife.tree import (
    LEAF4_LEVEL,
    ROW_LONGS,
    ROW_WORDS,
    SQUARE_LEVEL,
    STREAM_STEP,
    Tree,
)
from sparselife.engines.fast.kernel.layout import BANDS, LEAF4_SIDE, LEAF16_SIDE, LEAF_MARGIN, SIDE
from sparselife.engines.jit.dialect import compiled
from sparselife.engines.jit.intrinsics import address_of, call

_WEST_HALVES = 0x00FF00FF00FF00FF  # of the four rows in a leaf's band
_WEST_STATES = 0x0000FFFF0000FFFF  # likewise, of two rows of states
_NORTH_HALF = 0xFFFFFFFF


@compiled
def leaf_row(tree: Tree, leaf: int, y: int, plane: int) -> int:
    """A bit for each cell in one row of a leaf that is in a plane."""
    if tree.leaf_level == LEAF4_LEVEL:
        bits = in_plane(tree.longs[leaf * ROW_LONGS + y // 2], plane)
        return bits >> y % 2 * LEAF4_SIDE & (1 << LEAF4_SIDE) - 1
    band: int = tree.longs[leaf * ROW_LONGS + y % BANDS]
    return band >> y // BANDS * LEAF16_SIDE & (1 << LEAF16_SIDE) - 1


@compiled
def in_plane(states: int, plane: int) -> int:
    """A bit for each of the eight states of a long that is in a plane."""
    bits = 0
    for cell in range(8):
        state = states >> 8 * cell & 0xFF
        bits |= ((state != 0) & ((plane == 0) | (state - 1 & weight(plane) != 0))) << cell
    return bits


@compiled
def middle_of(tree: Tree, square: Quadrants, level: int) -> int:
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
def overlaid(tree: Tree, first: int, second: int) -> int:
    """The leaf with the cells of two others, which have none in common."""
    a, b = bands(tree, first), bands(tree, second)
    return find_leaf(tree, (a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]))


@compiled
def advance_leaves(tree: Tree, node: int, index: int, generations: int) -> None:
    """Work out the result of a node of four leaves, as a fresh leaf, and prefetch its slot."""
    nw, ne, sw, se = quadrants(tree, node)
    call(
        tree.step_leaves,
        address_of(tree.words, nw * ROW_WORDS),
        address_of(tree.words, ne * ROW_WORDS),
        address_of(tree.words, sw * ROW_WORDS),
        address_of(tree.words, se * ROW_WORDS),
        address_of(tree.fresh_leaves, index * ROW_LONGS),
        generations,
        tree.phase,
    )
    expect_leaf(tree, fresh_leaf(tree, index))


@compiled
def fresh_leaf(tree: Tree, index: int) -> Quadrants:
    row, longs = index * ROW_LONGS, tree.fresh_leaves
    return longs[row], longs[row + 1], longs[row + 2], longs[row + 3]


# Streams are told apart in the kernel's square, whatever the size of a leaf.


@compiled
def advance_square(tree: Tree, first: int, second: int) -> None:
    """Advance the cells of two nodes together, in the square. The copy shows how they began."""
    words = tree.planes * SIDE
    for word in range(words):
        tree.squares[word] = 0
    for node in (first, second):
        if node:
            _draw(tree, node)
    for word in range(words):
        tree.squares[words + word] = tree.squares[word]
    call(tree.step_square, address_of(tree.squares, 0), 1 << STREAM_STEP, 0)


@compiled
def _draw(tree: Tree, node: int) -> None:
    if tree.leaf_level > LEAF4_LEVEL:
        nw, ne, sw, se = quadrants(tree, node)
        for y in range(LEAF16_SIDE):
            for west, east, top in ((nw, ne, 0), (sw, se, LEAF16_SIDE)):
                bits = leaf_row(tree, west, y, 0) | leaf_row(tree, east, y, 0) << LEAF16_SIDE
                tree.squares[word_of(top + y)] |= bits
        return
    for y in range(0, SIDE, LEAF4_SIDE):
        for x in range(0, SIDE, LEAF4_SIDE):
            leaf = node
            for level in range(SQUARE_LEVEL - 1, LEAF4_LEVEL - 1, -1):
                leaf = tree.words[leaf * ROW_WORDS + (x >> level & 1) + 2 * (y >> level & 1)]
            for plane in range(tree.planes if leaf else 0):
                for row in range(LEAF4_SIDE):
                    bits = leaf_row(tree, leaf, row, plane)
                    tree.squares[plane * SIDE + word_of(y + row)] |= bits << x


@compiled
def middle_of_square(tree: Tree, flip: int) -> int:
    """The node of those cells in the middle of the square that `stack` has, or lacks if `flip`."""
    if tree.leaf_level > LEAF4_LEVEL:
        return _leaf_in_square(tree, 0, 0, flip)
    made = tree.lookups  # four leaves, and then four nodes
    for quadrant in range(4):
        for part in range(4):
            x, y = quadrant % 2 * 2 + part % 2, quadrant // 2 * 2 + part // 2
            made[part] = _leaf_in_square(tree, LEAF4_SIDE * x, LEAF4_SIDE * y, flip)
        made[4 + quadrant] = find_node(tree, (made[0], made[1], made[2], made[3]))
    return find_node(tree, (made[4], made[5], made[6], made[7]))


@compiled
def _leaf_in_square(tree: Tree, x: int, y: int, flip: int) -> int:
    longs, side = tree.fresh_leaves, 1 << tree.leaf_level
    longs[0] = longs[1] = longs[2] = longs[3] = 0
    for row in range(side):
        wanted = (tree.stack[LEAF_MARGIN + y + row] ^ -flip) >> LEAF_MARGIN + x & (1 << side) - 1
        for plane in range(tree.planes):
            word = plane * SIDE + word_of(LEAF_MARGIN + y + row)
            bits = tree.squares[word] >> LEAF_MARGIN + x & wanted
            if side == LEAF16_SIDE:
                longs[row % BANDS] |= bits << row // BANDS * LEAF16_SIDE
            else:  # the product puts each of four bits in a byte of its own
                longs[row // 2] += (bits * 0x204081 & 0x01010101) * weight(plane) << row % 2 * 32
    return find_leaf(tree, fresh_leaf(tree, 0))
