"""Compiled: building a draft tree from strips, and entering a draft into the table."""

from sparselife import quadtree
from sparselife.engines.hashlife.state import DRAFT_LONGS, HEADROOM, LEAF_LEVEL, Draft, Tree
from sparselife.engines.hashlife.table import find_leaf, find_node
from sparselife.engines.kernel.layout import BANDS
from sparselife.engines.native.dialect import compiled, exported
from sparselife.engines.native.intrinsics import lowest_bit
from sparselife.engines.packed.batch import BITS, STRIP_BITS, STRIP_WORDS, X, Y
from sparselife.engines.packed.window import Window

_SIDE = quadtree.LEAF_SIDE
_LEAVES_PER_STRIP = STRIP_BITS // _SIDE + 1
_ROW = (1 << _SIDE) - 1


@exported
def draft_strips(draft: Draft, root: int, source: Window, first: int, last: int) -> int:
    """Add strips until rows run out, and return the first that was not added.

    The root's corner is the window's.
    """
    level = draft.rows[root * DRAFT_LONGS]
    for index in range(first, last):
        if draft.first <= level * _LEAVES_PER_STRIP:
            return index
        x = source.strips[index * STRIP_WORDS + X] - source.left
        y = source.strips[index * STRIP_WORDS + Y] - source.top
        bits = source.strips[index * STRIP_WORDS + BITS] << x % _SIDE
        while bits:
            offset = lowest_bit(bits) // _SIDE * _SIDE
            leaf = _leaf_at(draft, root, level, x + offset, y)
            draft.rows[leaf * DRAFT_LONGS + 1] |= (bits >> offset & _ROW) << y % _SIDE * _SIDE
            bits &= ~(_ROW << offset)
    return last


@compiled
def _leaf_at(draft: Draft, row: int, level: int, x: int, y: int) -> int:
    while level > quadtree.LEAF_LEVEL:
        level -= 1
        link = row * DRAFT_LONGS + 1 + (x >> level & 1) + 2 * (y >> level & 1)
        if not draft.rows[link]:
            draft.first -= 1
            draft.rows[link] = draft.first
            draft.rows[draft.first * DRAFT_LONGS] = level
        row = draft.rows[link]
    return row


@exported
def enter_draft(tree: Tree, draft: Draft, first: int, last: int) -> int:
    """Enter rows until room runs out, and return the first that was not entered."""
    for row in range(first, last):
        if tree.count + HEADROOM > tree.capacity:
            return row
        at = row * DRAFT_LONGS
        parts = draft.rows[at + 1], draft.rows[at + 2], draft.rows[at + 3], draft.rows[at + 4]
        if draft.rows[at] == LEAF_LEVEL:
            leaf = (
                _band(draft, at, 0),
                _band(draft, at, 1),
                _band(draft, at, 2),
                _band(draft, at, 3),
            )
            draft.numbers[row] = find_leaf(tree, leaf)
        elif draft.rows[at] > LEAF_LEVEL:
            numbers = draft.numbers
            square = numbers[parts[0]], numbers[parts[1]], numbers[parts[2]], numbers[parts[3]]
            draft.numbers[row] = find_node(tree, square)
    return last


@compiled
def _band(draft: Draft, at: int, band: int) -> int:
    """One band of a 16x16 leaf, from the four 8x8 parts of the row that starts `at`."""
    long = 0
    for lane in range(BANDS):
        y = lane * BANDS + band
        for side in range(2):
            part = int(draft.rows[draft.rows[at + 1 + y // _SIDE * 2 + side] * DRAFT_LONGS + 1])
            long |= (part >> y % _SIDE * _SIDE & _ROW) << (2 * lane + side) * _SIDE
    return long
