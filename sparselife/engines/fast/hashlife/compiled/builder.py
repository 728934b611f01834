"""Adding strips to a Builder, and entering what it has built into the table."""

from sparselife.cells.leaves import LEAF_SIDE
from sparselife.engines.fast.batches import STRIP_BITS
from sparselife.engines.fast.compiled import strip_at, weight
from sparselife.engines.fast.hashlife.compiled.nodes import (
    Quadrants,
    bands,
    find_leaf,
    find_node,
    quadrants,
)
from sparselife.engines.fast.hashlife.tree import (
    BUILDER_LONGS,
    HEADROOM,
    LEAF16_LEVEL,
    NEAR_LEVELS,
    Builder,
    Placement,
    Tree,
)
from sparselife.engines.fast.kernel.layout import BANDS, LEAF4_SIDE, LEAF16_SIDE
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import lowest_bit

_BYTE = 0xFF
_ROW = (1 << LEAF16_SIDE) - 1
_HALF_ROW = (1 << LEAF_SIDE) - 1


@exported
def build_strips(tree: Tree, builder: Builder, source: Placement, first: int, last: int) -> int:
    """Toggle the cells of strips until rows run out, and return the first that was not added."""
    for index in range(first, last):
        if builder.first <= tree.level * ((STRIP_BITS >> tree.leaf_level) + 1):
            return index
        if not builder.root:
            builder.root = _copy(tree, builder, tree.root, tree.level)
        x, y, bits = strip_at(source.strips, index)
        x, y, side = x + source.x, y + source.y, 1 << tree.leaf_level
        bits <<= x & side - 1
        while bits:
            offset = lowest_bit(bits) & -side
            row = bits >> offset & (1 << side) - 1
            cells = _leaf_at(tree, builder, source, x + offset, y) * BUILDER_LONGS + 1
            if side == LEAF16_SIDE:
                builder.rows[cells + y % BANDS] ^= row << y % LEAF16_SIDE // BANDS * LEAF16_SIDE
            else:
                _toggle_states(builder, cells + y // 2 % 2, row << y % 2 * LEAF4_SIDE, source.plane)
            bits ^= row << offset
    return last


@compiled
def _toggle_states(builder: Builder, at: int, cells: int, plane: int) -> None:
    """Toggle some of a long's eight states in one plane.

    Planes 1 and up are the bits of `state - 1`, which is `~(-state)`. So on `-state` each of them
    is one XOR. So is plane 0, which exchanges states 0 and 1, whose negations are 0x00 and 0xFF.
    """
    while cells:
        shift, cells = 8 * lowest_bit(cells), cells & cells - 1
        state = builder.rows[at] >> shift & _BYTE
        changed = -(-state ^ (weight(plane) if plane else _BYTE)) & _BYTE
        builder.rows[at] ^= (state ^ changed) << shift


@compiled
def _copy(tree: Tree, builder: Builder, node: int, level: int) -> int:
    """A new row of the builder, with the contents of a node in the table."""
    builder.first -= 1
    nw, ne, sw, se = quadrants(tree, node)
    a, b, c, d = bands(tree, node) if level == tree.leaf_level else (-nw, -ne, -sw, -se)
    at, rows = builder.first * BUILDER_LONGS, builder.rows
    rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4] = level, a, b, c, d
    return builder.first


@compiled
def _leaf_at(tree: Tree, builder: Builder, source: Placement, x: int, y: int) -> int:
    row, level = builder.root, tree.level
    while level > tree.leaf_level:
        level -= 1
        if level < NEAR_LEVELS:
            east, south = x >> level & 1, y >> level & 1
        else:
            high = 4 * (level - NEAR_LEVELS)
            east = source.high[high + (x >> NEAR_LEVELS)]
            south = source.high[high + 2 + (y >> NEAR_LEVELS)]
        link = row * BUILDER_LONGS + 1 + east + 2 * south
        if builder.rows[link] <= 0:
            builder.rows[link] = _copy(tree, builder, -builder.rows[link], level)
        row = builder.rows[link]
    return row


@exported
def join_quarters(builder: Builder) -> int:
    """In the rows of a plain quadtree, replace links to four 8x8 leaves by bands of their cells."""
    rows = builder.rows
    for row in range(builder.count):
        at = row * BUILDER_LONGS
        if rows[at] != LEAF16_LEVEL:
            continue
        nw, ne = rows[rows[at + 1] * BUILDER_LONGS + 1], rows[rows[at + 2] * BUILDER_LONGS + 1]
        sw, se = rows[rows[at + 3] * BUILDER_LONGS + 1], rows[rows[at + 4] * BUILDER_LONGS + 1]
        for band in range(BANDS):
            lower = _half_band(sw, se, band) << 2 * LEAF16_SIDE
            rows[at + 1 + band] = _half_band(nw, ne, band) | lower
    return 0


@compiled
def _half_band(west: int, east: int, band: int) -> int:
    """The two rows that a pair of 8x8 leaves gives to a band."""
    both = _HALF_ROW | _HALF_ROW << BANDS * LEAF_SIDE
    rows = west >> band * LEAF_SIDE & both | (east >> band * LEAF_SIDE & both) << LEAF_SIDE
    return rows & _ROW | rows >> BANDS * LEAF_SIDE << LEAF16_SIDE


@exported
def enter_built(tree: Tree, builder: Builder, first: int, last: int) -> int:
    """Enter rows until room runs out, and return the first that was not entered."""
    for row in range(first, last):
        if tree.count + HEADROOM > tree.capacity:
            return row
        at = row * BUILDER_LONGS
        parts = (
            builder.rows[at + 1],
            builder.rows[at + 2],
            builder.rows[at + 3],
            builder.rows[at + 4],
        )
        if builder.rows[at] == tree.leaf_level:
            builder.numbers[row] = find_leaf(tree, parts)
        elif builder.rows[at] > tree.leaf_level:
            builder.numbers[row] = find_node(tree, _entered(builder, parts))
    return last


@compiled
def _entered(builder: Builder, links: Quadrants) -> Quadrants:
    nw, ne, sw, se = links
    return _node(builder, nw), _node(builder, ne), _node(builder, sw), _node(builder, se)


@compiled
def _node(builder: Builder, link: int) -> int:
    return int(builder.numbers[link]) if link > 0 else -link
