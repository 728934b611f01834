"""A pattern as the package works on it: cells in any form, their rule and their generation.

The three travel together because a B0 rule may act differently in odd and even generations.
"""

from __future__ import annotations

from typing import Protocol

import attrs

from sparselife.cells.data import CellData, CellSet
from sparselife.errors import Advice, RuleError
from sparselife.geometry import Contents, States, moved
from sparselife.rule import Rule
from sparselife.support.limits import MAX_STATES


@attrs.frozen
class Labels:
    """What is written about a pattern. It never affects how the pattern evolves."""

    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()


def _as_data(cells: CellData | Contents) -> CellData:
    return CellSet(cells) if isinstance(cells, frozenset | States) else cells


@attrs.frozen
class Document:
    cells: CellData = attrs.field(converter=_as_data)  # bare Contents become a CellSet
    rule: Rule
    generation: int = 0
    labels: Labels = Labels()
    rule_is_assumed: bool = attrs.field(default=False, eq=False)  # its file stated none
    # The width and height of the board that its file gave, if that gave no position for it.
    size: tuple[int, int] | None = attrs.field(default=None, eq=False)

    @property
    def contents(self) -> Contents:
        """The cells listed, as States under a multi-state rule. LimitError if they are too many."""
        return self.cells.contents(self.rule)

    def with_cells(self, cells: CellData | Contents, later: int = 0) -> Document:
        """Other cells under the same rule and labels, so many generations later."""
        return Document(cells, self.rule, self.generation + later, self.labels)


class Ruled(Protocol):
    @property
    def rule(self) -> Rule: ...

    @property
    def generation(self) -> int: ...


def rule_of_both(left: Ruled, right: Ruled, verb: str) -> Rule:
    """The rule under which two patterns combine or compare, or RuleError."""
    if not (rule := left.rule.shared_with(right.rule)):
        raise RuleError(
            f"cannot {verb} patterns under different rules, {left.rule} and {right.rule}; "
            "change one with with_rule()"
        )
    if rule.flashes and (left.generation - right.generation) % 2:
        raise RuleError(
            f"cannot {verb} an even generation of {left.rule} with an odd one, "
            "for their backgrounds differ"
        )
    return rule


def live(document: Document) -> Document:
    """As `Pattern.live`. A tree's cells are never listed."""
    marked, base = document.rule.transitions.marked, document.rule.base
    if not (marked and base):
        return document
    return attrs.evolve(document, cells=document.cells.in_states(marked.family.alive), rule=base)


def has_special_cells(document: Document) -> bool:
    """Whether it has walls, or Investigator's other states, which change how it evolves."""
    marked = document.rule.transitions.marked
    return bool(marked and document.cells.in_states(marked.family.special).population())


def unmarked(document: Document) -> Document:
    """The cells without marks: as `live`, but any special cells stay, and the rule with them."""
    marked = document.rule.transitions.marked
    if not marked or not has_special_cells(document):
        return live(document)
    alive, special = marked.family.alive, marked.family.special
    table = bytes(state if state in special else state in alive for state in range(MAX_STATES))
    return attrs.evolve(document, cells=document.cells.restated(table))


def placed_under(rule: Rule, document: Document) -> Document:
    """The same cells under a rule, and on its grid. RuleError if they do not suit either.

    Cells that have no position fill a grid of their board's size. On any other grid they are
    centred, if they would not fit where they lie.
    """
    if rule.states < document.rule.states:
        if rule.states == 2 and not has_special_cells(document):
            document = live(document)
        if document.cells.in_states(range(rule.states, document.rule.states)).population():
            raise RuleError(
                f"the states of {rule} are 0 to {rule.states - 1}, and some cells are in others",
                advice=Advice.LIVE if document.rule.base else None,
            )
        if rule.states == 2:
            document = attrs.evolve(document, cells=document.cells.in_states((1,)))
    grid, cells = rule.grid, document.cells
    if not grid.bounded:
        return attrs.evolve(document, rule=rule)
    if (box := cells.bounds()) and document.size:
        width, height = document.size
        if (grid.width or width, grid.height or height) == document.size:
            dx, dy = grid.corner
        elif grid.holds(box):
            dx, dy = 0, 0
        else:
            dx, dy = -box.x - box.width // 2, -box.y - box.height // 2
        cells, box = cells.translated(dx, dy), moved(box, dx, dy)
    grid.check_holds(box)
    return attrs.evolve(document, cells=cells, rule=rule, size=None)
