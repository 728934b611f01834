"""Building a tree from strips, and making one tree from others."""

from sparselife.cells import tree_edits as plain
from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE
from sparselife.cells.quadtree import NODE_WORDS
from sparselife.engines.fast.batches import STRIP_BITS
from sparselife.engines.fast.compiled import strip_at
from sparselife.engines.fast.trees import Edit, Squares, Table
from sparselife.engines.fast.window import Window
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import lowest_bit, mix

_ROW = (1 << LEAF_SIDE) - 1
_LEAVES_PER_STRIP = STRIP_BITS // LEAF_SIDE + 1
_SALTS = (0x1F83D9AB5BE0CD19, 0x510E527FADE682D1, 0x3C6EF372FE94F82B)

_kept = compiled(plain.kept)


@compiled
def find_row(table: Table, a: int, b: int, c: int, d: int) -> int:
    """The number of a row, counting from 0. A new one is added, and there must be room for it."""
    hashed = mix(mix(a ^ _SALTS[0], b ^ _SALTS[1]) ^ c, d ^ _SALTS[2])
    rows, slot = table.rows, hashed & table.slot_mask
    while table.slots[slot]:
        number: int = table.slots[slot] - 1
        at = number * NODE_WORDS
        if not rows[at + 1] ^ a | rows[at + 2] ^ b | rows[at + 3] ^ c | rows[at + 4] ^ d:
            return number
        slot = slot + 1 & table.slot_mask
    at = table.count * NODE_WORDS
    rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4] = table.level, a, b, c, d
    table.slots[slot] = table.count = table.count + 1
    return table.count - 1


@exported
def gather_leaves(source: Window, places: Table, leaves: Squares, first: int, last: int) -> int:
    """Draw strips on their leaves, and return whether there was room."""
    for strip in range(first, last):
        if places.count + _LEAVES_PER_STRIP > places.capacity:
            return 0
        x, y, bits = strip_at(source.strips, strip)
        x, y = x - leaves.x, y - leaves.y
        bits <<= x % LEAF_SIDE
        while bits:
            offset = lowest_bit(bits) // LEAF_SIDE * LEAF_SIDE
            leaf = find_row(places, (x + offset) // LEAF_SIDE, y // LEAF_SIDE, 0, 0)
            leaves.rows[leaf * NODE_WORDS + 1] |= (
                bits >> offset & _ROW
            ) << y % LEAF_SIDE * LEAF_SIDE
            bits &= ~(_ROW << offset)
    return 1


@exported
def join_squares(
    places: Table,
    squares: Squares,
    nodes: Table,
    parent_places: Table,
    parents: Squares,
    numbered: int,
    first: int,
    last: int,
) -> int:
    """Make nodes of squares, numbering them from `numbered` on, and put each in its parent."""
    for square in range(first, last):
        at, rows = square * NODE_WORDS, squares.rows
        node = find_row(nodes, rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4])
        x, y = places.rows[at + 1], places.rows[at + 2]
        parent = find_row(parent_places, x >> 1, y >> 1, 0, 0)
        parents.rows[parent * NODE_WORDS + 1 + y % 2 * 2 + x % 2] = numbered + node
    return 0


@exported
def split_squares(edit: Edit, squares: Table, quadrants: Table, first: int, last: int) -> int:
    for square in range(first, last):
        at = square * NODE_WORDS + 1
        for quadrant in range(4):
            if edit.operation:
                a = edit.first[squares.rows[at] * NODE_WORDS + 1 + quadrant]
                b = edit.second[squares.rows[at + 1] * NODE_WORDS + 1 + quadrant]
                c, d, matters = 0, 0, a * b or _kept(edit.operation, a, b)
            else:
                x, y = edit.x + quadrant % 2, edit.y + quadrant // 2
                a = _sixteenth(edit, squares, at, x, y)
                b = _sixteenth(edit, squares, at, x + 1, y) * edit.east
                c = _sixteenth(edit, squares, at, x, y + 1) * edit.south
                d = _sixteenth(edit, squares, at, x + 1, y + 1) * edit.east * edit.south
                matters = a | b | c | d
            edit.links[4 * square + quadrant] = (
                1 + find_row(quadrants, a, b, c, d) if matters else 0
            )
    return 0


@compiled
def _sixteenth(edit: Edit, squares: Table, at: int, x: int, y: int) -> int:
    node = squares.rows[at + x // 2 + y // 2 * 2]
    return int(edit.first[node * NODE_WORDS + 1 + x % 2 + y % 2 * 2])


@exported
def make_nodes(edit: Edit, leaves: Table, nodes: Table, first: int, last: int) -> int:
    for square in range(first, last):
        if nodes.level == LEAF_LEVEL:
            a, b, c, d = _leaf(edit, leaves, square * NODE_WORDS + 1), 0, 0, 0
        else:
            below, links, at = edit.below, edit.links, 4 * square
            a, b = below[links[at]], below[links[at + 1]]
            c, d = below[links[at + 2]], below[links[at + 3]]
        if a | b | c | d:
            edit.made[1 + square] = edit.numbered + find_row(nodes, a, b, c, d)
    return 0


@compiled
def _leaf(edit: Edit, leaves: Table, at: int) -> int:
    if edit.operation:
        a = edit.first[leaves.rows[at] * NODE_WORDS + 1]
        return _kept(edit.operation, a, edit.second[leaves.rows[at + 1] * NODE_WORDS + 1])
    bits = 0
    for row in range(LEAF_SIDE):
        west, y = at + (edit.y + row) // LEAF_SIDE * 2, (edit.y + row) % LEAF_SIDE * LEAF_SIDE
        both = edit.first[leaves.rows[west] * NODE_WORDS + 1] >> y & _ROW
        both |= (edit.first[leaves.rows[west + 1] * NODE_WORDS + 1] >> y & _ROW) << LEAF_SIDE
        bits |= (both >> edit.x & _ROW) << row * LEAF_SIDE
    return bits
