"""What a census needs of the engines: components, and the compiled census where it is to be had."""

from collections.abc import Sequence

from sparselife.cells.components import INTERACTING, Component, components_of
from sparselife.cells.document import Document
from sparselife.engines import registry
from sparselife.engines.fast.census import STRIDE, CellsByBit, Ending, Outcome, Rows
from sparselife.geometry import Cells
from sparselife.rule import CONWAY, Rule

__all__ = [
    "STRIDE",
    "Ending",
    "Outcome",
    "Rows",
    "ending_of",
    "interacting_components",
    "soup_endings",
]

_LARGEST_SMALL_PATTERN = 2_048  # cells


def interacting_components(document: Document) -> list[Component]:
    """The groups of cells that are close enough to interact."""
    cells, reach = document.contents, document.rule.reach
    suitable = isinstance(cells, frozenset) and reach == INTERACTING
    if suitable and not registry.startup_seconds(registry.TILES, CONWAY):
        from sparselife.engines.fast.census.runner import flood_fill

        if (found := flood_fill(frozenset(cells))) is not None:
            return found
    return components_of(cells, reach)


def ending_of(cells: Cells, rule: Rule, most_cells: int) -> Ending:
    """Run a small pattern for as long as a soup may be, if compiled code is ready."""
    suitable = rule.has_table and len(cells) <= _LARGEST_SMALL_PATTERN
    if not suitable or registry.startup_seconds(registry.TILES, rule):
        return Ending(Outcome.UNPROVED)
    from sparselife.engines.fast.census.runner import runner_for

    with runner_for(rule) as runner:
        return runner.run_cells(cells, most_cells)


def soup_endings(
    digests: Sequence[bytes], cells_by_bit: CellsByBit, rule: Rule, most_cells: int
) -> list[Ending]:
    """Run the soup of each digest, first compiling the rule if that can be done."""
    if not (registry.prepare(registry.TILES, rule) and rule.has_table):
        return [Ending(Outcome.UNPROVED)] * len(digests)
    from sparselife.engines.fast.census.runner import runner_for

    with runner_for(rule) as runner:
        return runner.run_soups(digests, cells_by_bit, most_cells)
