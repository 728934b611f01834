"""Macrocell, HashLife's tree with one node a line: https://conwaylife.com/wiki/Macrocell"""

import re
from collections.abc import Iterable, Iterator

from sparselife.cells import quadtree
from sparselife.cells.document import Document
from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE, cell_square, joined, leaf_folder
from sparselife.cells.quadtree import Node, Quadtree
from sparselife.engines import registry
from sparselife.engines.algebra import tree_of
from sparselife.errors import LimitError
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
_SECONDS_PER_CHARACTER, _SECONDS_PER_NODE_WRITTEN = 150e-9, 3e-6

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
    # An empty pattern is saved with its rule, and a line break after that.
    last = block.lines[-1]
    is_empty = len(block.having(Role.HEADER)) > 1 and last.end < len(source.text)
    if nodes.endswith((".", "*")) or not (nodes or is_empty):
        raise source.error(last.end, f"{CUT_SHORT}: it stops before its last node")
    accelerator = registry.accelerator("files", len(nodes) * _SECONDS_PER_CHARACTER)
    if accelerator and rule.states == 2 and (tree := accelerator.read_nodes(nodes, _MAX_LEVEL)):
        return Document(tree, rule, generation)
    reader = _TreeReader(source, rule)
    for offset, line in block.stripped(Role.CELLS):
        reader.add_line(offset, line)
    return Document(reader.finish(block.lines[-1].end), rule, generation)


class _TreeReader:
    """Checks nodes as they come, and keeps those that are neither empty nor within a leaf."""

    def __init__(self, source: Source, rule: Rule) -> None:
        self._source, self._rule = source, rule
        self._nodes: list[Node] = []
        # For each line: its number in `_nodes`, or its cells if it is smaller than a leaf.
        self._made = [0]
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
        if isinstance(node, int) and (level < LEAF_LEVEL or not node):
            self._made.append(node)
        else:
            self._nodes.append(node)
            self._made.append(len(self._nodes))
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
            return joined(level, *map(cell_square, children))
        for child in filter(None, children):
            self._check_child(offset, level, child)
            self._used[child] = True
        nw, ne, sw, se = map(self._made.__getitem__, children)
        if level <= LEAF_LEVEL:
            return joined(level, nw, ne, sw, se)
        return (nw or ne or sw or se) and (level, nw, ne, sw, se)

    def _check_child(self, offset: int, level: int, child: int) -> None:
        if child >= len(self._levels):
            raise self._source.error(offset, f"node {child} is used before it is defined")
        if self._levels[child] != level - 1:
            message = f"a node of level {level} holds node {child}, of level {self._levels[child]}"
            raise self._source.error(offset, message)

    def finish(self, end: int) -> Quadtree:
        if not all(self._used[1:-1]):
            raise self._source.error(end, f"{CUT_SHORT}: its last node does not hold the others")
        level, root = self._levels[-1], self._made[-1]
        if root and level < LEAF_LEVEL:  # it goes in the middle of a leaf
            return Quadtree([root << (LEAF_SIDE - (1 << level)) // 2 * (LEAF_SIDE + 1)])
        return Quadtree(self._nodes)


def write(document: Document) -> Iterator[str]:
    rows.check_numbers(document.generation)
    tree = tree_of(document.cells, document.rule)
    if tree.level > _MAX_LEVEL:
        raise LimitError(f"cannot write this position: {_TOO_DEEP}")
    yield f"[M2] (sparselife)\n#R {document.rule}\n"
    if document.generation:
        yield f"#G {document.generation}\n"
    yield embedded.built_in_line(document.rule) + label_lines(document)
    if document.rule.states > 2:
        yield from _lines(_without_leaves(tree))
        yield from embedded.comment_lines(document.rule)
    elif accelerator := registry.accelerator("files", tree.node_count * _SECONDS_PER_NODE_WRITTEN):
        yield from accelerator.write_nodes(tree)
    else:
        yield from _lines(tree.nodes())


def _without_leaves(tree: Quadtree) -> Iterable[Node]:
    """The nodes of a multi-state file, which go down to level 1, whose quadrants are states."""
    builder = quadtree.Builder()
    tree.fold(leaf_folder(builder.join), builder.join)
    return builder


def _lines(nodes: Iterable[Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, int):
            leaf_rows = node.to_bytes(LEAF_SIDE, "little").rstrip(b"\0")
            yield "$".join(map(_ROW_SPELLINGS.__getitem__, leaf_rows)) + "$\n"
        else:
            yield "{} {} {} {} {}\n".format(*node)
