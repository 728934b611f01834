"""Compiled twins of what builds and edits a big Quadtree of two states.

`Quadtree.of` and `cells.tree_edits` define the results. `compiled` holds the inner loops.
"""

from array import array

from sparselife.cells.data import CellData
from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE, Y_OFFSET
from sparselife.cells.planes import Planes
from sparselife.cells.quadtree import NODE_WORDS, Quadtree, root_corner
from sparselife.cells.tree_edits import Four, check_room
from sparselife.engines.fast.batches import FARTHEST_LEVEL, STRIP_WORDS, joined, pack, slices
from sparselife.engines.fast.window import Window
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import LONG, WORD, Longs, Struct, Words, zeros
from sparselife.geometry import Box

_SPARE_LEAVES = 8  # more than one strip can touch
_BYTES_PER_SQUARE = 150  # in an edit, at most


class Table(Struct):
    """Rows as `Quadtree.words` gives them, each kept once, and a hash table of their numbers."""

    rows: Longs
    count: int
    capacity: int
    slots: Words
    slot_mask: int
    level: int


class Squares(Struct):
    """The contents of the occupied squares of one level. A Table numbers them by place."""

    rows: Longs
    # The root's corner, from which places are counted.
    x: int
    y: int


class Edit(Struct):
    """One level of an edit. A square of the result is known by the nodes that it is made from."""

    first: Longs  # the rows of a tree
    second: Longs  # and of another, if two are combined
    operation: int  # 0 for a shift
    # A shift's offset within a node: its highest bit, or all of it in a leaf. Then whether the
    # eastern and the southern nodes matter to the next level.
    x: int
    y: int
    east: int
    south: int
    links: Words  # for each square, 1 more than the numbers of its quadrants, or 0
    below: Words  # the nodes that those became
    made: Words
    numbered: int  # the nodes of lower levels, and node 0


def is_near(box: Box) -> bool:
    return max(-box.x, -box.y, box.x + box.width, box.y + box.height) < 1 << FARTHEST_LEVEL


def words_of(cells: CellData) -> "array[int]":
    """The strips in their own order, as a new array. They must be near (0, 0)."""
    return joined(pack(Planes.of(cells)))


def build_tree(cells: CellData) -> Quadtree | None:
    box = cells.bounds()
    if box is None or not is_near(box):
        return None
    top = box.y - Y_OFFSET
    half = max(-box.x, -top, box.x + box.width, top + box.height)
    root_level = max((half - 1).bit_length(), LEAF_LEVEL) + 1
    native, words = library.loaded["tiles"], array(LONG, [0] * NODE_WORDS)
    places, squares = _leaves(words_of(cells), *root_corner(root_level))
    for level in range(LEAF_LEVEL, root_level + 1):
        nodes, parent_places = new_table(places.count, level), new_table(places.count)
        parents = Squares(rows=zeros(places.count * NODE_WORDS, LONG))
        numbered = len(words) // NODE_WORDS
        for first, last in slices(places.count):
            native.join_squares(
                places, squares, nodes, parent_places, parents, numbered, first, last
            )
        words.frombytes(bytes(nodes.rows[: nodes.count * NODE_WORDS]))
        places, squares = parent_places, parents
    return Quadtree(words)


def _leaves(strips: "array[int]", x: int, y: int) -> tuple[Table, Squares]:
    """The leaves under some strips. It guesses their number, and starts again if need be."""
    source, count = Window(strips=strips), len(strips) // STRIP_WORDS
    capacity = count // 2 + _SPARE_LEAVES
    while True:
        places = new_table(capacity)
        leaves = Squares(rows=zeros(capacity * NODE_WORDS, LONG), x=x, y=y)
        gather = library.loaded["tiles"].gather_leaves
        if all(gather(source, places, leaves, first, last) for first, last in slices(count)):
            return places, leaves
        capacity *= 2


def new_table(capacity: int, level: int = 0) -> Table:
    slots = 1 << (2 * capacity).bit_length()
    rows = zeros(capacity * NODE_WORDS, LONG)
    return Table(
        rows=rows, capacity=capacity, slots=zeros(slots, WORD), slot_mask=slots - 1, level=level
    )


def shifted(tree: Quadtree, window: Four, level: int, x: int, y: int, max_memory: int) -> Quadtree:
    return _rebuilt(Edit(first=tree.words()), window, level, x, y, max_memory)


def combined(first: Quadtree, second: Quadtree, operation: int, max_memory: int) -> Quadtree:
    edit = Edit(first=first.words(), second=second.words(), operation=operation)
    return _rebuilt(
        edit, (first.node_count, second.node_count, 0, 0), first.level, 0, 0, max_memory
    )


def _rebuilt(edit: Edit, top: Four, top_level: int, x: int, y: int, max_memory: int) -> Quadtree:
    native, squares, levels, count = library.loaded["tiles"], new_table(1), [], 0
    squares.rows[:], squares.count = array(LONG, (0, *top)), 1
    for level in range(top_level - 1, LEAF_LEVEL - 1, -1):
        check_room((count := count + squares.count) * _BYTES_PER_SQUARE, max_memory)
        (edit.x, east), (edit.y, south) = (divmod(n % (2 << level), 1 << level) for n in (x, y))
        edit.east, edit.south, edit.links = east > 0, south > 0, zeros(4 * squares.count, WORD)
        quadrants = new_table(4 * squares.count)
        for first, last in slices(squares.count):
            native.split_squares(edit, squares, quadrants, first, last)
        levels.append((level + 1, squares.count, edit.links))
        squares = quadrants
    words, edit.made = array(LONG, [0] * NODE_WORDS), zeros(1, WORD)
    edit.x, edit.y = x % LEAF_SIDE, y % LEAF_SIDE
    for level, count, links in [(LEAF_LEVEL, squares.count, edit.links), *reversed(levels)]:
        nodes, edit.numbered = new_table(count, level), len(words) // NODE_WORDS
        edit.links, edit.below, edit.made = links, edit.made, zeros(count + 1, WORD)
        for first, last in slices(count):
            native.make_nodes(edit, squares, nodes, first, last)
        words.frombytes(bytes(nodes.rows[: nodes.count * NODE_WORDS]))
    return Quadtree(words)
