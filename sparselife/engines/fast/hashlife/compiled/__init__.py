"""The inner loops of hashlife. Those here walk down the tree, to measure, show or export it."""

from sparselife.cells.leaves import LEAF_SIDE
from sparselife.cells.quadtree import NODE_WORDS
from sparselife.engines.fast.compiled import overlaps, show
from sparselife.engines.fast.hashlife.compiled import builder, collection, jumps
from sparselife.engines.fast.hashlife.compiled.leaves import in_plane, leaf_row
from sparselife.engines.fast.hashlife.compiled.nodes import bands
from sparselife.engines.fast.hashlife.tree import (
    DENSITY,
    FIXED_POINT,
    LEAF4_LEVEL,
    ROW_LONGS,
    ROW_WORDS,
    Coarse,
    Tree,
)
from sparselife.engines.fast.kernel.layout import LEAF4_SIDE, LEAF16_SIDE
from sparselife.engines.fast.trees import Table
from sparselife.engines.fast.trees.compiled import find_row
from sparselife.engines.fast.window import Window
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import popcount

__all__ = ["builder", "collection", "jumps"]  # imported so that the compiler finds their functions

_THINNEST = 1e-300  # so that no occupied node, however vast, rounds to empty
_ENTRY = 4  # longs of the stack for each node that waits: number, level, x, y


@compiled
def _density(tree: Tree, node: int, level: int) -> float:
    if level > tree.leaf_level:
        return float(tree.floats[node * ROW_LONGS + DENSITY])
    a, b, c, d = bands(tree, node)
    if level == LEAF4_LEVEL:
        return (popcount(in_plane(a, 0)) + popcount(in_plane(b, 0))) / (LEAF4_SIDE * LEAF4_SIDE)
    return (popcount(a) + popcount(b) + popcount(c) + popcount(d)) / (LEAF16_SIDE * LEAF16_SIDE)


@exported
def measure(tree: Tree, root: int, root_level: int) -> int:
    """Fill in the DENSITY of a node and of all below it, where it is not yet known."""
    level = root_level
    tree.stack[level] = root
    while root and level <= root_level:
        node, total = tree.stack[level], 0.0
        for quadrant in range(4):
            child = tree.words[node * ROW_WORDS + quadrant]
            density = _density(tree, child, level - 1)
            if child and not density:
                level -= 1
                tree.stack[level] = child
                break
            total += density
        else:
            tree.floats[node * ROW_LONGS + DENSITY] = max(total / 4, _THINNEST)
            level += 1
    return 0


@exported
def show_node(tree: Tree, window: Window, coarse: Coarse, root: int, root_level: int) -> int:
    """Show a node whose corner is the window's origin: cell by cell, or if `coarse` has a level,
    by whole nodes of that level, which are then the unit of the window's coordinates."""
    unit, stack = coarse.level, tree.stack
    stack[0], stack[1], stack[2], stack[3] = root, root_level, 0, 0
    top = _ENTRY
    while top:
        top -= _ENTRY
        node, level, x, y = stack[top], stack[top + 1], stack[top + 2], stack[top + 3]
        if level == unit:
            _paint_node(window, coarse, x, y, _density(tree, node, level))
        elif level == tree.leaf_level:
            for row in range(1 << level):
                show(window, x, y + row, leaf_row(tree, node, row, window.plane))
        else:
            half = 1 << level - 1 - unit
            for quadrant in range(4):
                child = tree.words[node * ROW_WORDS + quadrant]
                left, upper = x + (quadrant & 1) * half, y + (quadrant >> 1) * half
                if child and overlaps(window, left, upper, half):
                    stack[top], stack[top + 1] = child, level - 1
                    stack[top + 2], stack[top + 3] = left, upper
                    top += _ENTRY
    return window.total


@compiled
def _paint_node(window: Window, coarse: Coarse, x: int, y: int, density: float) -> None:
    column = (x - window.left) * coarse.pixels_per_node + window.x_offset >> FIXED_POINT
    row = (y - window.top) * coarse.pixels_per_node + window.y_offset >> FIXED_POINT
    column, row = max(0, min(column, window.columns - 1)), max(0, min(row, window.rows - 1))
    window.pixels[row * window.columns + column] += density


@exported
def list_quadrants(tree: Tree, nodes: Table, quadrants: Table, first: int, last: int) -> int:
    """Replace each node's number by those of its quadrants in their table, counted from 1."""
    for at in range(first * NODE_WORDS, last * NODE_WORDS, NODE_WORDS):
        node, nodes.rows[at] = nodes.rows[at + 1], nodes.level
        for quadrant in range(4):
            part = tree.words[node * ROW_WORDS + quadrant]
            if nodes.level == tree.leaf_level:  # its quadrants are the bits of 8x8 leaves
                part = 0
                for y in range(LEAF_SIDE):
                    row = leaf_row(tree, node, quadrant // 2 * LEAF_SIDE + y, 0)
                    part |= (row >> quadrant % 2 * LEAF_SIDE & 0xFF) << y * LEAF_SIDE
            nodes.rows[at + 1 + quadrant] = 1 + find_row(quadrants, part, 0, 0, 0) if part else 0
    return 0


@exported
def renumber_links(nodes: Table, more: int) -> int:
    for at in range(nodes.count * NODE_WORDS):
        if at % NODE_WORDS and nodes.rows[at]:
            nodes.rows[at] += more
    return 0
