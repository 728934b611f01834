"""Moving, combining and comparing Documents of any size, as `Pattern` does small ones.

A few cells are worked on as a set. Any others are worked on as a tree, and never listed.
"""

import operator
from types import ModuleType
from typing import cast

import attrs

from sparselife import geometry
from sparselife.cells import recurrence, tree_edits
from sparselife.cells.data import CellData, CellSet
from sparselife.cells.document import Document, live, rule_of_both
from sparselife.cells.leaves import (
    LEAF_LEVEL,
    Y_OFFSET,
    leaves_in_reading_order,
    leaves_of,
)
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.tree_edits import AND, MINUS, OR, XOR, Laid
from sparselife.engines import registry
from sparselife.geometry import ROTATIONS, Box, Cell, Symmetry
from sparselife.rule import Rule
from sparselife.support.machine import default_max_memory

_SECONDS_PER_CELL, _SECONDS_PER_NODE = 300e-9, 5e-6  # roughly, to build and to edit in Python
_ON_SETS = {OR: operator.or_, AND: operator.and_, XOR: operator.xor, MINUS: operator.sub}


def tree_of(cells: CellData, rule: Rule) -> Quadtree:
    """A tree whose root is not a leaf. Golly 3.3 would load one that was as empty."""
    if isinstance(cells, Quadtree) and cells.level > LEAF_LEVEL:
        return cells
    if rule.states > 2:
        return Quadtree.from_leaves(leaves_in_reading_order(cells))
    accelerator = registry.accelerator("trees", cells.population() * _SECONDS_PER_CELL)
    tree = accelerator and accelerator.build_tree(cells)
    return tree or Quadtree.from_leaves(leaves_of(cells))


def _editor(*trees: Quadtree) -> ModuleType:
    seconds = sum(tree.node_count for tree in trees) * _SECONDS_PER_NODE
    has_states = any(tree.has_states for tree in trees)
    return (not has_states and registry.accelerator("trees", seconds)) or tree_edits


def _are_sets(*documents: Document) -> bool:
    return all(isinstance(document.cells, CellSet) for document in documents)


def moved(
    document: Document,
    shift: Cell = (0, 0),
    symmetry: Symmetry = ROTATIONS[0],
    max_memory: int | None = None,
) -> Document:
    """Turned about the origin, and then shifted. The cells may now lie off their grid."""
    (dx, dy), (a, b, c, d) = shift, symmetry
    if _are_sets(document) or symmetry not in geometry.SYMMETRIES:  # a hexagon's turns are shears
        cells = geometry.transformed(document.contents, symmetry)
        return document.with_cells(geometry.translated(cells, dx, dy) if dx or dy else cells)
    tree = tree_of(document.cells, document.rule)
    if symmetry != ROTATIONS[0]:
        # The root's middle is at (-1/2, 1/2), and the symmetry would have taken it elsewhere.
        tree = tree_edits.turned(tree, symmetry)
        dx, dy = dx + (b - a + 1) // 2, dy + (d - c - 1) // 2
    if not (box := tree.bounds()) or not (dx or dy):
        return document.with_cells(tree)
    left, top = box.x + dx, box.y + dy - Y_OFFSET
    half = max(-left, -top, left + box.width, top + box.height)
    level = max((half - 1).bit_length(), LEAF_LEVEL) + 1
    (column, x), (row, y) = (divmod(-(1 << level - 1) - n, 1 << level) for n in (dx, dy))
    tree = tree.padded(level + 1)
    window = tuple(tree.node_at(level, column + u, row + v) for v in (0, 1) for u in (0, 1))
    room = max_memory or default_max_memory()
    return document.with_cells(_editor(tree).shifted(tree, window, level, x, y, room))


def combined(
    left: Document, right: Document, operation: int, max_memory: int | None = None
) -> Document:
    """By one of the operations of `tree_edits`. The left's labels and states win."""
    rule = rule_of_both(left, right, "combine")
    left, marked = attrs.evolve(left, rule=rule), rule.transitions.marked
    laid = marked.family.laid if marked and operation == OR else None
    if _are_sets(left, right):
        both = left.contents, right.cells.contents(rule)
        return left.with_cells(geometry.combined(*both, _ON_SETS[operation], laid))
    return left.with_cells(_of_trees(left, right, operation, laid, max_memory))


def _of_trees(
    left: Document, right: Document, operation: int, laid: Laid | None, max_memory: int | None
) -> CellData:
    a, b = tree_of(left.cells, left.rule), tree_of(right.cells, right.rule)
    if not (a.node_count and b.node_count):
        is_kept = tree_edits.kept(operation, a.node_count, b.node_count)
        return (a if a.node_count else b) if is_kept else CellSet()
    a, b, room = a.padded(b.level), b.padded(a.level), max_memory or default_max_memory()
    if (editor := _editor(a, b)) is tree_edits:
        return tree_edits.combined(a, b, operation, room, laid)
    return cast(Quadtree, editor.combined(a, b, operation, room))


def cropped(document: Document, box: Box, max_memory: int | None = None) -> Document:
    if _are_sets(document):
        return document.with_cells(geometry.cropped(document.contents, box))
    tree = tree_of(document.cells, document.rule)
    inside = tree_edits.filled(box, tree.level, max_memory or default_max_memory())
    return combined(document.with_cells(tree), document.with_cells(inside), AND, max_memory)


def without(left: Document, right: Document, max_memory: int | None = None) -> Document:
    """The cells of the left that the right lacks, or has in another state."""
    rule = left.rule.shared_with(right.rule) or left.rule
    if _are_sets(left, right):
        return left.with_cells(
            geometry.without(left.cells.contents(rule), right.cells.contents(rule))
        )
    laid = (lambda state, other: state * (state != other)) if rule.states > 2 else None
    return left.with_cells(_of_trees(left, right, MINUS, laid, max_memory))


def includes(whole: Document, part: Document, max_memory: int | None = None) -> bool:
    """As `part <= whole` for Patterns."""
    rule_of_both(part, whole, "compare")
    whole = live(whole) if part.rule.states == 2 else whole
    fits = part.cells.population() <= whole.cells.population()
    return fits and not without(part, whole, max_memory).cells.population()


def are_equal(left: Document, right: Document) -> bool:
    """Whether they have the same cells, in the same states."""
    if _are_sets(left, right):
        return left.contents == right.contents
    alike = left.cells.population() == right.cells.population()
    return alike and not without(left, right).cells.population()


def displacement(then: Document, now: Document) -> Cell | None:
    """How far the cells have moved, if they are otherwise the same."""
    if _are_sets(then, now):
        return recurrence.displacement(then.contents, now.contents)
    if then.cells.population() != now.cells.population():
        return None
    if not ((before := then.cells.bounds()) and (after := now.cells.bounds())):
        return 0, 0
    shift = after.x - before.x, after.y - before.y
    fits = geometry.moved(before, *shift) == after
    return shift if fits and are_equal(moved(then, shift), now) else None
