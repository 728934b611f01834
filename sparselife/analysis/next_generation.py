"""What a matrix of states becomes in one generation."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sparselife.cells import matrices
from sparselife.errors import RuleError
from sparselife.geometry import Box, translated
from sparselife.multistate import step_any
from sparselife.rule import LIFE, Rule, rule_of
from sparselife.rules.grids import PLANE, TORUS, Grid
from sparselife.rules.transitions import Transitions

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray


def next_generation(
    board: Iterable[Iterable[Any]], *, wrap: bool = False, rule: Rule | str = LIFE
) -> list[list[int]]:
    """One generation of a rule on a matrix of its states, as new lists of the same shape.

    Cells beyond the edges are dead, or with `wrap` those of the opposite edge. A rule with a
    bounded grid, which must be the board's size, joins the edges in its own way. Ragged rows and
    other values raise FormatError.

    A board has no background. Under a B0 rule too, 1 is a live cell and the outside is dead.
    """
    rule = Rule.parse(rule)
    transitions = rule.transitions
    if (array := matrices.state_array(board, rule.states)) is not None:
        height, width = array.shape
        grid = _grid(rule, width, height, wrap)
        if grid in (Grid(PLANE, width, height), Grid(TORUS, width, height)):
            return _step_array(array, transitions, wrap=grid.kind == TORUS)
    cells, width, height = matrices.read_rows(board, states=rule.states)
    grid = _grid(rule, width, height, wrap)
    frame = Box(*grid.corner, width, height)
    placed = translated(cells, frame.x, frame.y)
    if transitions.backgrounds == (0,):
        return matrices.to_rows(step_any(placed, rule.with_grid(grid), 0), frame)
    # Under B0 it is the cells that will be dead that are all near a live one.
    dies = bytes(1 - alive for alive in transitions.stated_table)
    dead = matrices.to_rows(step_any(placed, rule_of(dies, grid), 0), frame)
    return [[1 - value for value in row] for row in dead]


def _grid(rule: Rule, width: int, height: int, wrap: bool) -> Grid:
    stated, plain = rule.grid, Grid(TORUS if wrap else PLANE, width, height)
    if not stated.bounded:
        return plain
    if (stated.width, stated.height) != (width, height):
        raise RuleError(
            f"the board is {width} x {height}, which is not the size of the grid of {rule}; "
            f"leave {stated} out of the rule"
        )
    if wrap and stated != plain:
        raise RuleError(f"wrap=True means a plain torus, but {rule} has another grid; drop one")
    return stated


def _step_array(board: NDArray[uint8], transitions: Transitions, *, wrap: bool) -> list[list[int]]:
    """Look up every cell's 3x3 arrangement at once, or take them all down the rule's tree."""
    import numpy as np

    padded = np.pad(board, 1, "wrap" if wrap else "constant").astype(np.uint16)
    if transitions.states > 2:
        height, width = board.shape
        following: NDArray[Any] = np.zeros(board.shape, np.uint32)  # nodes, and in the end states
        branches = np.frombuffer(transitions.tree.data, np.uint32)
        for dx, dy in transitions.tree.offsets:
            following = branches.take(following + padded[1 + dy :, 1 + dx :][:height, :width])
    else:
        triples = padded[:, :-2] * 4 + padded[:, 1:-1] * 2 + padded[:, 2:]
        arrangements = triples[:-2] * 64 + triples[1:-1] * 8 + triples[2:]
        following = np.frombuffer(transitions.stated_table, np.uint8).take(arrangements)
    rows: list[list[int]] = following.tolist()
    return rows
