"""Macrocell, HashLife's tree with one node a line: https://conwaylife.com/wiki/Macrocell"""

import re
from collections.abc import Iterable, Iterator, Sequence

from sparselife.cells import data as cell_data
from sparselife.cells import quadtree, state_tree
from sparselife.cells.accelerator import FindAccelerator
from sparselife.cells.data import CellData
from sparselife.cells.document import Document
from sparselife.cells.quadtree import LEAF_LEVEL, LEAF_SIDE, Node, PackedNodes, Quadtree
from sparselife.cells.state_tree import StateTree
from sparselife.errors import LimitError
from sparselife.formats import state_nodes
from sparselife.formats.text import embedded, rows
from sparselife.formats.text.labels import label_lines
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import CUT_SHORT, Block, Role, Source, excerpt
from sparselife.rule import Rule
from sparselife.support.limits import MAX_DIGITS

# Enough for any coordinate of MAX_DIGITS digits, and for the margin that HashLife keeps around it.
_MAX_LEVEL = (10**MAX_DIGITS).bit_length() + 8
_TOO_DEEP = f"the tree is too deep: coordinates in a file stop at about {MAX_DIGITS:,} digits"

# Roughly, in Python.
_SECONDS_PER_CHARACTER, _SECONDS_PER_NODE_WRITTEN, _SECONDS_PER_CELL_IN_TREE = 150e-9, 3e-6, 300e-9

_BRANCH = regex(r"\s++".join([r"([0-9]{1,18}+)"] * 5))
_ROW_SPELLINGS = [
    "".join(".*"[bits >> x & 1] for x in range(bits.bit_length())) for bits in range(1 << LEAF_SIDE)
]
_ROW_BITS = {
    row.ljust(length, "."): bits
    for bits, row in enumerate(_ROW_SPELLINGS)
    for length in range(len(row), LEAF_SIDE + 1)
}


def read(source: Source, block: Block, rule: Rule) -> Document:
    generation = 0
    for offset, line in block.stripped(Role.HEADER):
        if line.startswith("[") and line[2] != "2":
            raise source.error(offset, f"unsupported format version {excerpt(line[:4])}")
        if line.startswith("#FRAMES"):
            raise source.error(offset, "this is a Golly timeline; save one frame of it instead")
        if line.startswith("#G"):
            if not re.fullmatch(r"[0-9]+", text := line[2:].strip()):
                raise source.error(offset, f"expected a generation from 0 up, not {excerpt(text)}")
            generation = source.integer(offset, text)
    nodes = "\n".join(line.text for line in block.having(Role.CELLS)).strip()
    if not nodes and len(block.having(Role.HEADER)) == 1:  # an empty pattern is saved with its rule
        raise source.error(block.lines[-1].offset, f"{CUT_SHORT}: there are no cells below this")
    accelerator = source.find_accelerator(len(nodes) * _SECONDS_PER_CHARACTER)
    if accelerator and rule.states == 2 and (tree := accelerator.read_nodes(nodes, 0, _MAX_LEVEL)):
        return Document(tree, rule, generation)
    reader = _TreeReader(source, rule)
    for offset, line in block.stripped(Role.CELLS):
        reader.add_line(offset, line)
    return Document(reader.finish(block.lines[-1].end), rule, generation)


class _TreeReader:
    """Checks nodes as they come.

    Under a two-state rule, a square smaller than 8x8 is kept as a leaf's top-left part.
    """

    def __init__(self, source: Source, rule: Rule) -> None:
        self._source, self._rule = source, rule
        self._two_state = rule.states == 2
        self._nodes: list[Node] = []
        self._levels = [0]
        self._used = bytearray(1)

    def add_line(self, offset: int, line: str) -> None:
        node: Node
        if line[0] in ".*$":
            level, node = LEAF_LEVEL, self._leaf(offset, line)
        elif branch := _BRANCH.fullmatch(line):
            level, *children = map(int, branch.groups())
            node = self._branch(offset, level, children)
        else:
            message = f"expected a macrocell leaf, or a level and four nodes, not {excerpt(line)}"
            raise self._source.error(offset, message)
        self._nodes.append(node)
        self._levels.append(level)
        self._used.append(False)

    def _leaf(self, offset: int, line: str) -> int:
        spelled = line.removesuffix("$").split("$", LEAF_SIDE)
        if len(spelled) > LEAF_SIDE or not all(map(_ROW_BITS.__contains__, spelled)):
            message = f"a leaf is up to 8 rows of 8 '.' or '*', ended by '$', not {excerpt(line)}"
            raise self._source.error(offset, message)
        return int.from_bytes(bytes(map(_ROW_BITS.__getitem__, spelled)), "little")

    def _branch(self, offset: int, level: int, children: list[int]) -> Node:
        if level > _MAX_LEVEL:
            raise self._source.error(offset, _TOO_DEEP, LimitError)
        if level == 0:
            raise self._source.error(offset, "a node's level must be at least 1")
        if level == 1:
            self._source.check_state(offset, max(children), self._rule)
        else:
            for child in filter(None, children):
                self._check_child(offset, level, child)
                self._used[child] = True
        if level <= LEAF_LEVEL and self._two_state:
            squares = [child if level == 1 else self._small_square(child) for child in children]
            return _joined(squares, level)
        nw, ne, sw, se = children
        return level, nw, ne, sw, se

    def _check_child(self, offset: int, level: int, child: int) -> None:
        if child >= len(self._levels):
            raise self._source.error(offset, f"node {child} is used before it is defined")
        if self._levels[child] != level - 1:
            message = f"a node of level {level} holds node {child}, of level {self._levels[child]}"
            raise self._source.error(offset, message)

    def _small_square(self, number: int) -> int:
        square = self._nodes[number - 1] if number else 0
        assert isinstance(square, int)
        return square

    def finish(self, end: int) -> Quadtree | StateTree:
        if not all(self._used[1:-1]):
            raise self._source.error(end, f"{CUT_SHORT}: its last node does not hold the others")
        if not self._two_state:
            return state_tree.from_nodes(self._nodes)
        level = self._levels[-1]
        if 0 < level < LEAF_LEVEL:
            margin = (LEAF_SIDE - (1 << level)) // 2
            return Quadtree([self._small_square(len(self._nodes)) << margin * (LEAF_SIDE + 1)])
        return Quadtree(_pruned(self._nodes))


def _joined(quadrants: list[int], level: int) -> int:
    half = 1 << (level - 1)
    nw, ne, sw, se = quadrants
    return nw | ne << half | (sw | se << half) << half * LEAF_SIDE


def _pruned(nodes: Sequence[Node]) -> list[Node]:
    """The same tree, without nodes that are empty or that the root does not reach."""
    reached = quadtree.reachable(nodes)
    kept: list[Node] = []
    new = [0]
    for number, node in enumerate(nodes, 1):
        if not isinstance(node, int):
            node = node[0], new[node[1]], new[node[2]], new[node[3]], new[node[4]]
        if reached[number] and (node if isinstance(node, int) else any(node[1:])):
            kept.append(node)
            new.append(len(kept))
        else:
            new.append(0)
    return kept


def write(document: Document, find_accelerator: FindAccelerator) -> Iterator[str]:
    rows.check_numbers(document.generation)
    if document.rule.states > 2:
        tree: Quadtree | StateTree = state_nodes.from_cells(document.cells)
    else:
        tree = _as_tree(document.cells, find_accelerator)
        if tree.level == LEAF_LEVEL:  # Golly 3.3 would load a lone leaf as empty
            tree = quadtree.from_strips(tree.strips())
    if tree.level > _MAX_LEVEL:
        raise LimitError(f"cannot write this position: {_TOO_DEEP}")
    yield f"[M2] (sparselife)\n#R {document.rule}\n"
    if document.generation:
        yield f"#G {document.generation}\n"
    yield embedded.built_in_line(document.rule) + label_lines(document)
    if isinstance(tree, StateTree):
        yield from _lines(tree.nodes)
        yield from embedded.comment_lines(document.rule)
    elif not isinstance(nodes := tree.nodes, PackedNodes):
        yield from _lines(_pruned(nodes))
    elif accelerator := find_accelerator(len(nodes) * _SECONDS_PER_NODE_WRITTEN):
        yield from accelerator.write_nodes(nodes)
    else:
        yield from _lines(nodes)


def _as_tree(cells: CellData, find_accelerator: FindAccelerator) -> Quadtree:
    if isinstance(cells, Quadtree):
        return cells
    accelerator = find_accelerator(cell_data.population(cells) * _SECONDS_PER_CELL_IN_TREE)
    return (accelerator and accelerator.build_tree(cells)) or cell_data.as_tree(cells)


def _lines(nodes: Iterable[Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, int):
            leaf_rows = node.to_bytes(LEAF_SIDE, "little").rstrip(b"\0")
            yield "$".join(map(_ROW_SPELLINGS.__getitem__, leaf_rows)) + "$\n"
        else:
            yield "{} {} {} {} {}\n".format(*node)
