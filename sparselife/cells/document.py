"""A pattern on its way between files, engines and views, with its cells in any plain form."""

import attrs

from sparselife.cells.data import CellData, in_states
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


def live(document: Document) -> Document:
    """As `Pattern.live`. A tree's cells are never listed."""
    marked, base = document.rule.transitions.marked, document.rule.base
    if not (marked and base):
        return document
    return attrs.evolve(document, cells=in_states(document.cells, marked.family.alive), rule=base)
