"""Macrocell lines to and from packed nodes, and packed nodes from strips."""

from array import array
from collections.abc import Iterator

from sparselife.cells.data import CellData
from sparselife.cells.quadtree import (
    LEAF_LEVEL,
    NODE_WORDS,
    Y_OFFSET,
    Quadtree,
    root_corner,
)
from sparselife.engines.fast.batches import STRIP_WORDS
from sparselife.engines.fast.files.arrays import (
    BLOCK,
    MOST_TEXT,
    Nodes,
    Squares,
    Table,
    blank_text,
    slices,
    take_text,
    text_of,
)
from sparselife.engines.fast.files.runs import is_near, words_of
from sparselife.engines.fast.window import Window
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import LONG, WORD, zeros

_NODE_BYTES = 8 * NODE_WORDS
_SPARE_LEAVES = 8  # more than one strip can touch


def read_nodes(text: str, max_level: int) -> Quadtree | None:
    words, has_parent = array(LONG, bytes(_NODE_BYTES)), bytearray(b"\1")
    start = 0
    while start < len(text):
        end = text.find("\n", start + BLOCK) + 1 or len(text)
        if end - start > BLOCK + MOST_TEXT:
            return None
        block, start = text[start:end].removesuffix("\n") + "\n", end
        count, lines = len(has_parent), block.count("\n")
        words.frombytes(bytes(lines * _NODE_BYTES))
        has_parent += bytes(lines)
        nodes = Nodes(rows=words, has_parent=has_parent)
        nodes.count, nodes.max_level = count, max_level
        if not library.loaded["tiles"].parse_nodes(nodes, text_of(block)):
            return None
        del nodes  # the arrays cannot grow while it has a view of them
    # Every node but the root must be used.
    return Quadtree(words) if has_parent.count(0) == 1 else None


def write_nodes(tree: Quadtree) -> Iterator[str]:
    source, text = Nodes(rows=tree.words()), blank_text(tree.node_count)
    for first, last in slices(tree.node_count):
        library.loaded["tiles"].spell_nodes(source, text, first + 1, last + 1)
        yield take_text(text)


def build_tree(cells: CellData) -> Quadtree | None:
    box = cells.bounds()
    if box is None or not is_near(box):
        return None
    top = box.y - Y_OFFSET
    half = max(-box.x, -top, box.x + box.width, top + box.height)
    root_level = max((half - 1).bit_length(), LEAF_LEVEL) + 1
    native, words = library.loaded["tiles"], array(LONG, bytes(_NODE_BYTES))
    places, squares = _leaves(words_of(cells), *root_corner(root_level))
    for level in range(LEAF_LEVEL, root_level + 1):
        nodes, parent_places = _table(places.count, level), _table(places.count)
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
    """How many there are is not known beforehand, so this starts again if they do not fit."""
    source, count = Window(strips=strips), len(strips) // STRIP_WORDS
    capacity = count // 2 + _SPARE_LEAVES
    while True:
        places = _table(capacity)
        leaves = Squares(rows=zeros(capacity * NODE_WORDS, LONG), x=x, y=y)
        gather = library.loaded["tiles"].gather_leaves
        if all(gather(source, places, leaves, first, last) for first, last in slices(count)):
            return places, leaves
        capacity *= 2


def _table(capacity: int, level: int = 0) -> Table:
    slots = 1 << (2 * capacity).bit_length()
    rows = zeros(capacity * NODE_WORDS, LONG)
    return Table(
        rows=rows, capacity=capacity, slots=zeros(slots, WORD), slot_mask=slots - 1, level=level
    )
