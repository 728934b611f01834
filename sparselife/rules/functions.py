"""A rule that a user gives as a Python function. It is tabulated, and written as a rule file."""

from collections.abc import Callable
from itertools import product
from operator import itemgetter
from typing import Any

from sparselife.errors import LimitError, RuleError
from sparselife.geometry import Cell
from sparselife.rules import notation
from sparselife.rules.files import RuleFile, is_allowed
from sparselife.rules.files.reading import read
from sparselife.rules.neighbourhoods import ARRANGEMENTS, BIT_AT, HEXAGONAL, MOORE, VON_NEUMANN
from sparselife.rules.transitions import Transitions
from sparselife.rules.trees import ORDER
from sparselife.support.limits import (
    MAX_RULE_CALLS,
    MAX_RULE_LINES,
    MAX_STATES,
    brief,
    integer,
)

NextState = Callable[[int, tuple[int, ...]], Any]

_NEIGHBOURHOODS = {"moore": MOORE, "hexagonal": HEXAGONAL, "vonneumann": VON_NEUMANN}
_HEADING_LINES = 5


def tabulated(
    function: NextState, states: int, neighbourhood: str, name: str | None
) -> Transitions:
    if not callable(function):
        raise TypeError(f"expected a function of a state and its neighbours, not {function!r:.60}")
    if not 2 <= (states := integer(states, "states")) <= MAX_STATES:
        raise RuleError(f"a rule has from 2 to {MAX_STATES} states, not {brief(states)}")
    if not (
        neighbours := _NEIGHBOURHOODS.get("".join(filter(str.isalpha, str(neighbourhood).lower())))
    ):
        raise RuleError(
            "neighbourhood must be 'Moore', 'hexagonal' or 'von Neumann', "
            f"not {neighbourhood!r:.60}"
        )
    name = _checked_name(function, name)
    # Golly's trees ask the centre last, and have no hexagonal form, so that one asks all eight.
    asked = [*ORDER[-4 if neighbours == VON_NEUMANN else 1 :], ORDER[0]]
    used = [cell for cell in asked if cell == ORDER[0] or BIT_AT[cell] & neighbours]
    if (count := states ** len(used)) > MAX_RULE_CALLS:
        raise LimitError(
            f"{states} states make {brief(count)} neighbourhoods, and the limit is "
            f"{brief(MAX_RULE_CALLS)}; use fewer states or a smaller neighbourhood"
        )
    outcomes = _outcomes(function, states, used)
    if states == 2:
        bits = [BIT_AT[cell] for cell in reversed(used)]
        places = (
            sum(bool(n & bit) << at for at, bit in enumerate(bits)) for n in range(ARRANGEMENTS)
        )
        return Transitions.of_table(bytes(map(outcomes.__getitem__, places)))
    if outcomes[0]:
        raise RuleError(
            f"the function turns empty space into state {outcomes[0]}; with more than two states, "
            "a cell in state 0 among others in state 0 must stay so"
        )
    lines = _tree_lines(outcomes, states, [cell in used for cell in asked])
    heading = f"num_states={states}\nnum_neighbors={len(asked) - 1}\nnum_nodes={len(lines)}"
    return read(
        RuleFile(name, "the function", "\n".join([f"@RULE {name}\n@TREE", heading, *lines]))
    )


def _checked_name(function: NextState, name: str | None) -> str:
    if name is None:
        own = getattr(function, "__name__", "")
        return own if is_allowed(own) and not notation.is_taken(own) else "Function"
    if not (isinstance(name, str) and is_allowed(name)):
        raise RuleError(f"a rule's name is letters, digits, - and _, not {name!r:.60}")
    if notation.is_taken(name):
        raise RuleError(f"the name {name} is that of a built-in rule; choose another")
    return name


def _outcomes(function: NextState, states: int, cells: list[Cell]) -> bytearray:
    """The next state for every choice of these cells' states. The last is the centre."""
    in_reading_order = itemgetter(*(cells.index(cell) for cell in BIT_AT if cell in cells[:-1]))
    allowed, outcomes = {state: state for state in range(states)}, bytearray()
    for seen in product(range(states), repeat=len(cells)):
        try:
            value = function(seen[-1], in_reading_order(seen))
        except Exception as error:
            place = f"state {seen[-1]} with the neighbours {in_reading_order(seen)}"
            raise RuleError(f"the function raised {error!r:.200} for {place}") from error
        try:
            outcomes.append(allowed[value])
        except (KeyError, TypeError):
            place = f"state {seen[-1]} with the neighbours {in_reading_order(seen)}"
            raise RuleError(
                f"the function gave {value!r:.60} for {place}; the states are 0 to {states - 1}"
            ) from None
    return outcomes


def _tree_lines(outcomes: bytearray, states: int, matters: list[bool]) -> list[str]:
    """The nodes of a @TREE that asks some cells in turn, whether or not each matters."""
    lines: list[str] = []
    below = list(outcomes)
    for depth, cell_matters in enumerate(reversed(matters), 1):
        numbers: dict[tuple[int, ...], int] = {}
        branches = [iter(below)] * states if cell_matters else [below] * states
        rows = zip(*branches, strict=True)
        below = [numbers.setdefault(row, len(lines) + len(numbers)) for row in rows]
        if len(lines) + len(numbers) + _HEADING_LINES > MAX_RULE_LINES:
            raise LimitError(
                f"the function is too irregular: its tree has over {MAX_RULE_LINES:,} nodes"
            )
        lines += [" ".join(map(str, (depth, *row))) for row in numbers]
    return lines
