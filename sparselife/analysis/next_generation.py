"""What a matrix of states, or a stack of them, becomes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sparselife.cells import matrices
from sparselife.errors import FormatError, RuleError
from sparselife.geometry import Box, translated
from sparselife.multistate import step_any
from sparselife.rule import LIFE, Rule
from sparselife.rules.grids import PLANE, TORUS, Grid
from sparselife.support.extras import require
from sparselife.support.limits import integer

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import ArrayLike, NDArray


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
        rows: list[list[int]] = evolve(array, rule=rule, wrap=wrap).tolist()
        return rows
    cells, width, height = matrices.read_rows(board, states=rule.states)
    grid = _grid(rule, width, height, wrap)
    frame = Box(*grid.corner, width, height)
    placed = translated(cells, frame.x, frame.y)
    if transitions.backgrounds == (0,):
        return matrices.to_rows(step_any(placed, rule.with_grid(grid), 0), frame)
    # Under B0 it is the cells that will be dead that are all near a live one.
    dead = matrices.to_rows(step_any(placed, Rule(transitions.to_dead_cells, grid), 0), frame)
    return [[1 - value for value in row] for row in dead]


def evolve(
    boards: ArrayLike, n: int = 1, *, rule: Rule | str = LIFE, wrap: bool = False
) -> NDArray[uint8]:
    """Each board of an array indexed `[..., y, x]`, after `n` of `next_generation`'s steps.

    The result is a new array of `uint8`, of the same shape. A wrong shape, or a value that is not
    a state of the rule, raises FormatError. Needs NumPy.
    """
    require("fast", "evolve()", "numpy")
    import numpy as np

    from sparselife.engines.boards import plan

    rule, n = Rule.parse(rule), integer(n, "the number of generations", minimum=0)
    given = _array_of(boards)
    height, width = given.shape[-2:]
    result = np.empty(given.shape, np.uint8)
    if not result.size:
        return result
    stack, results = given.reshape(-1, height, width), result.reshape(-1, height, width)
    advance, at_once = plan(rule.with_grid(_grid(rule, width, height, wrap)), len(stack), n)
    for first in range(0, len(stack), at_once):
        some = stack[first : first + at_once]
        if (states := matrices.as_states(some, rule.states)) is None:
            at = int(np.argmin(np.isin(some, range(rule.states))))
            index = np.unravel_index(first * height * width + at, given.shape)
            raise matrices.not_a_state(
                f"boards{list(map(int, index))}", given[index].item(), rule.states
            )
        advance(states, results[first : first + at_once])
    return result


def _array_of(boards: ArrayLike) -> NDArray[Any]:
    import numpy as np

    if hasattr(boards, "rule"):
        raise TypeError(f"evolve() takes an array; a {type(boards).__name__} has advance()")
    try:
        array = np.asarray(boards)
    except ValueError as error:
        raise FormatError(
            f"the boards must all have one shape, with rows of one length: {error}"
        ) from None
    if array.ndim < 2:
        raise FormatError(
            f"boards are indexed [..., y, x], and the shape {array.shape} has no rows"
        )
    if array.dtype.kind not in "biuf":
        raise FormatError(f"boards hold integers or booleans, and these are of type {array.dtype}")
    return array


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
