"""Cells in whichever plain form they happen to be, and each form from any other.

There are three forms, a set, strips and a tree, and one like each for cells that have states.
Under a multi-state rule, cells in a two-state form are all in state 1.
"""

from collections.abc import Container

from sparselife import geometry
from sparselife.cells import planes, quadtree, strips
from sparselife.cells.planes import Planes
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.state_tree import StateTree
from sparselife.cells.strips import Strips
from sparselife.geometry import Box, Cells, Contents, States, bounds_of
from sparselife.support.limits import check_pattern_size

MultiStateData = States | Planes | StateTree
CellData = Cells | Strips | Quadtree | MultiStateData


def population(cells: CellData) -> int:
    if isinstance(cells, frozenset | States):
        return len(cells)
    if isinstance(cells, Quadtree | StateTree):
        return cells.population()
    return strips.population(cells.strips[0] if isinstance(cells, Planes) else cells)


def bounds(cells: CellData) -> Box | None:
    if isinstance(cells, frozenset | States):
        return bounds_of(cells)
    if isinstance(cells, Quadtree | StateTree):
        return cells.bounds()
    return strips.bounds(cells.strips[0] if isinstance(cells, Planes) else cells)


def in_states(cells: CellData, wanted: Container[int]) -> Cells | Strips | Quadtree:
    """The cells that are in any of these states, other than 0, in the like two-state form."""
    if isinstance(cells, States):
        return frozenset([cell for cell, state in cells.items() if state in wanted])
    if isinstance(cells, Planes):
        return planes.in_states(cells, wanted)
    if isinstance(cells, StateTree):
        return cells.in_states(wanted)
    return cells if 1 in wanted else frozenset()


def translated(cells: CellData, dx: int, dy: int) -> CellData:
    if isinstance(cells, frozenset | States):
        return geometry.translated(cells, dx, dy)
    if isinstance(cells, MultiStateData):
        return planes.translated(as_planes(cells), dx, dy)
    return strips.translated(as_strips(cells), dx, dy)


def as_contents(cells: CellData) -> Contents:
    """The cells as a set or as States, or LimitError if a Pattern could not hold them."""
    return as_states(cells) if isinstance(cells, MultiStateData) else as_cells(cells)


def as_cells(cells: CellData) -> Cells:
    """Two-state cells as a set, or LimitError if a Pattern could not hold them."""
    if isinstance(cells, frozenset):
        return cells
    check_pattern_size(population(cells))
    return strips.to_cells(cells.strips() if isinstance(cells, Quadtree) else as_strips(cells))


def as_strips(cells: CellData) -> Strips:
    """Two-state cells as strips. The caller checks first that a tree's can all be listed."""
    assert not isinstance(cells, MultiStateData)
    if isinstance(cells, Quadtree):
        return list(cells.strips())
    return strips.from_cells(cells) if isinstance(cells, frozenset) else cells


def as_tree(cells: CellData) -> Quadtree:
    return cells if isinstance(cells, Quadtree) else quadtree.from_strips(as_strips(cells))


def as_states(cells: CellData) -> States:
    """LimitError if a Pattern could not hold them."""
    if isinstance(cells, States):
        return cells
    check_pattern_size(population(cells))
    if isinstance(cells, Planes):
        return planes.to_states(cells)
    return States(
        cells.items() if isinstance(cells, StateTree) else dict.fromkeys(as_cells(cells), 1)
    )


def as_planes(cells: CellData) -> Planes:
    if isinstance(cells, States | StateTree):
        return planes.from_states(as_states(cells))
    return cells if isinstance(cells, Planes) else Planes((as_strips(cells),))
