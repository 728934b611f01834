"""A pattern on its way between files, engines and views, with its cells in any plain form."""

import attrs

from sparselife.cells.data import CellData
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
