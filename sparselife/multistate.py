"""The step of `step.py` for every other rule: one with more states, or whose background flashes.

The candidates are the same: the cells that are not in state 0, and their neighbours. Each sees a
byte in each direction, where `step` has a bit, and the rule's decision tree gives its next state.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache

from sparselife.geometry import Cell, Contents, SomeContents, States
from sparselife.rule import Rule, rule_of
from sparselife.rules.transitions import Transitions
from sparselife.step import step

_MOST_OUTCOMES = 100_000


def step_any(cells: SomeContents, rule: Rule, generation: int) -> SomeContents:
    """What follows the cells of this generation, under any rule."""
    if rule.ranged:
        from sparselife.ranged_step import step_ranged

        return step_ranged(cells, rule, generation)
    if isinstance(cells, States):
        return step_states(cells, rule)
    if rule.flashes:
        rule = rule_of(rule.transitions.tables[generation % 2], rule.grid)
    return step(cells, rule)


def contents_under(rule: Rule, cells: Contents) -> Contents:
    """Cells as they are stepped under this rule. Those of a plain set are in state 1."""
    if rule.states == 2 or isinstance(cells, States):
        return cells
    return States(dict.fromkeys(cells, 1))


def step_states(states: States, rule: Rule) -> States:
    outcomes, grid, candidates = outcomes_of(rule), rule.grid, state_candidates(states, rule)
    following = {cell: state for cell, seen in candidates.items() if (state := outcomes[seen])}
    if grid.bounded:
        following = {cell: state for cell, state in following.items() if cell in grid}
    return States(following)


def state_candidates(states: States, rule: Rule) -> dict[Cell, int]:
    """What each candidate sees: a byte for each cell that the rule's tree asks about."""
    grid = rule.grid
    ghosts = {ghost: states[grid.wrapped(ghost)] for ghost in grid.images(states)}
    seen = (*states.items(), *ghosts.items())
    candidates: dict[Cell, int] = defaultdict(int)
    for byte, (dx, dy) in enumerate(rule.transitions.tree.offsets):
        for (x, y), state in seen:
            candidates[x - dx, y - dy] += state << 8 * byte
    return candidates


def outcomes_of(rule: Rule) -> Mapping[int, int]:
    """The next state of a candidate, by what it sees."""
    return _outcomes(rule.transitions)


class Memo(dict[int, int]):
    """A function's values, forgotten whenever there are too many."""

    def __init__(self, function: Callable[[int], int], most: int) -> None:
        self._function, self._most = function, most

    def __missing__(self, argument: int) -> int:
        if len(self) >= self._most:
            self.clear()
        value = self[argument] = self._function(argument)
        return value


@lru_cache(maxsize=8)
def _outcomes(transitions: Transitions) -> Memo:
    """Worked out only as they are met, since patterns use few of the many neighbourhoods."""
    tree = transitions.tree
    return Memo(
        lambda seen: tree.outcome(seen.to_bytes(len(tree.offsets), "little")), _MOST_OUTCOMES
    )
