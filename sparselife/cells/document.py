"""A pattern as the package works on it: cells in any plain form, their rule and their generation.

The three travel together because a B0 rule may act differently in odd and even generations.
"""

from __future__ import annotations

import attrs

from sparselife.cells.data import CellData, as_contents, as_states, in_states, population
from sparselife.geometry import Contents, States
from sparselife.rule import Rule


@attrs.frozen
class Labels:
    """What is written about a pattern. It never affects how the pattern evolves."""

    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()


@attrs.frozen
class Document:
    cells: CellData
    rule: Rule
    generation: int = 0
    labels: Labels = Labels()
    rule_is_assumed: bool = attrs.field(default=False, eq=False)  # its file stated none

    @property
    def contents(self) -> Contents:
        """The cells listed, as States under a multi-state rule. LimitError if they are too many."""
        return as_states(self.cells) if self.rule.states > 2 else as_contents(self.cells)

    def with_cells(self, cells: CellData, later: int = 0) -> Document:
        """Other cells under the same rule and labels, so many generations later."""
        return Document(cells, self.rule, self.generation + later, self.labels)


def live(document: Document) -> Document:
    """As `Pattern.live`. A tree's cells are never listed."""
    marked, base = document.rule.transitions.marked, document.rule.base
    if not (marked and base):
        return document
    return attrs.evolve(document, cells=in_states(document.cells, marked.family.alive), rule=base)


def has_special_cells(document: Document) -> bool:
    """Whether it has walls, or Investigator's other states, which change how it evolves."""
    marked = document.rule.transitions.marked
    return bool(marked and population(in_states(document.cells, marked.family.special)))


def unmarked(document: Document) -> Document:
    """Without its marks: as `live`, unless it has special cells, which keep it under its rule."""
    marked = document.rule.transitions.marked
    if not marked or not has_special_cells(document):
        return live(document)
    alive, special = marked.family.alive, marked.family.special
    states = as_states(document.cells).items()
    cells = {cell: s if s in special else 1 for cell, s in states if s in special or s in alive}
    return attrs.evolve(document, cells=States(cells))
