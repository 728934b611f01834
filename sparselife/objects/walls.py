"""Seeing through the marks of History and its like, while their walls stay in force."""

from itertools import product, starmap
from math import inf

import attrs

from sparselife.cells.document import Document, live, unmarked
from sparselife.engines.algebra import are_equal
from sparselife.errors import Advice, RuleError
from sparselife.geometry import Cell, Cells
from sparselife.multistate import step_any
from sparselife.objects import budget
from sparselife.objects.runs import generations_of, phases_of
from sparselife.rule import Rule
from sparselife.rules.marked import INVESTIGATOR, SUPER
from sparselife.rules.notation import of_marked
from sparselife.support.limits import MAX_STATES, brief


def trailless(document: Document) -> Document:
    """As `unmarked`, under a rule that makes no new marks as it runs.

    With special cells that is Investigator, which has a wall like History's but no trail.
    """
    bare = unmarked(document)
    if not (marked := bare.rule.transitions.marked) or marked.family is INVESTIGATOR:
        return bare
    rule = Rule(of_marked(attrs.evolve(marked, family=INVESTIGATOR)), bare.rule.grid)
    cells = bare.cells.restated(bytes([0, 1]).ljust(MAX_STATES, bytes([INVESTIGATOR.wall])))
    walled = attrs.evolve(bare, cells=cells, rule=rule)
    # A wall erases some of Super's marks, and in that one generation nothing is born on them.
    has_marks = marked.family is SUPER and document.cells.population() > bare.cells.population()
    if has_marks and (blocked := _next_alive(walled) - _next_alive(document)):
        raise RuleError(
            f"a mark beside a wall holds back a birth at {min(blocked)} for one generation; "
            "step() the pattern once first"
        )
    return walled


def _next_alive(document: Document) -> Cells:
    following = step_any(document.contents, document.rule, document.generation)
    return frozenset(live(document.with_cells(following, 1)).contents)


def require_two_states(document: Document, feature: str) -> Document:
    """`unmarked`, for a feature that needs `Rule.table`. RuleError names what stands in the way."""
    bare = without_walls(document, feature)
    bare.rule.require_table(feature)
    return bare


def without_walls(document: Document, feature: str) -> Document:
    """`unmarked`, or RuleError if there are walls or other special cells."""
    bare = unmarked(document)
    if marked := bare.rule.transitions.marked:
        cell, state = min(item for item in bare.cells.as_states().items() if item[1] > 1)
        kind = "a wall" if state == marked.family.wall else "a special cell"
        raise RuleError(
            f"{feature} needs two states, and the pattern has {kind} (state {state} of "
            f"{bare.rule}) at ({', '.join(map(brief, cell))}), which changes how it evolves",
            advice=Advice.LIVE,
        )
    return bare


def is_undisturbed(walled: Document, generations: int) -> bool:
    """Whether for so long the live cells are those that they would be with no special cells."""
    runs = (generations_of(start, generations + 1) for start in (walled, live(walled)))
    return all(are_equal(live(a), b) for a, b in zip(*runs, strict=True))


def flies_clear(walled: Document, period: int, shift: Cell) -> bool:
    """Whether the live cells, which are a spaceship, are shown never to near a special cell."""
    dx, dy = shift
    if walled.cells.population() > budget.MOST_LISTED:
        return False

    def along_path(x: int, y: int) -> tuple[Cell, int]:
        """A cell as one near the origin, and a number of shifts from there."""
        periods = (x * dx + y * dy) // (dx * dx + dy * dy)
        return (x - periods * dx, y - periods * dy), periods

    earliest: dict[Cell, int] = {}
    for phase in phases_of(live(walled), period):
        for start, periods in starmap(along_path, phase):
            earliest[start] = min(periods, earliest.get(start, periods))
    for (x, y), state in (item for item in walled.cells.as_states().items() if item[1] > 1):
        # A wall acts only on its neighbours. Other states may also share a neighbour with the ship.
        reach = walled.rule.radius * (1 if state == INVESTIGATOR.wall else 2)
        near = product(range(x - reach, x + reach + 1), range(y - reach, y + reach + 1))
        if any(periods >= earliest.get(start, inf) for start, periods in starmap(along_path, near)):
            return False
    return is_undisturbed(walled, 2)  # special cells, whose period is 2, may breed by themselves
