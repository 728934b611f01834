"""The exact generation at which a pattern became the objects that it is known to end as."""

from collections.abc import Mapping

from sparselife.analysis.objects.ash import Settled
from sparselife.analysis.objects.encounters import last_disturbance, population_of
from sparselife.analysis.objects.endings import settled_of
from sparselife.cells.document import Document
from sparselife.engines import AUTO, advanced
from sparselife.engines.census import STRIDE, Ending
from sparselife.engines.registry import TILES
from sparselife.geometry import Cells, Contents, items_of
from sparselife.rule import Rule

_LONG_RUN = 2_000  # generations; over more, `auto` would waste time on trying HashLife


def settled_and_lifespan(ending: Ending, cells: Cells, rule: Rule) -> tuple[Settled, int]:
    """The objects and the lifespan of cells whose ending the compiled census has proved."""
    # A soup most often settles between the last two samples that differ.
    before, after = max(ending.changed - STRIDE, 0), ending.changed
    earlier = advanced(Document(cells, rule), before, TILES if before > _LONG_RUN else AUTO)
    snapshots = {
        0: cells,
        before: earlier.contents,
        after: advanced(earlier, after - before).contents,
    }
    settled = settled_of(ending, rule)
    return settled, lifespan_of(settled, snapshots, rule)


def lifespan_of(settled: Settled, snapshots: Mapping[int, Contents], rule: Rule) -> int:
    """The first generation from which the pattern is the final objects run backwards.

    A generation that matches them is followed by others that do, until they disturb each other.
    So a match before their last disturbance is a coincidence. `snapshots` has the cells of
    generation 0, and of any later ones that may shorten the search, in order.
    """
    end, objects, _ = settled
    first = _first_match(settled, snapshots, rule, 0)
    disturbance = last_disturbance(objects, first - end)
    if disturbance is None:
        return first
    return _first_match(settled, snapshots, rule, end + disturbance + 1)


def _first_match(
    settled: Settled, snapshots: Mapping[int, Contents], rule: Rule, earliest: int
) -> int:
    """Bisect for a generation from `earliest` on that matches, where the one before does not."""
    end, objects, _ = settled

    def matches(generation: int, cells: Contents) -> bool:
        time = generation - end
        # Undisturbed objects share no cell, so this shows equality without building their union.
        return (
            generation >= earliest
            and len(cells) == population_of(objects, time)
            and all(items_of(placed.cells_at(time)) <= items_of(cells) for placed in objects)
        )

    before = next((g for g in reversed([*snapshots]) if not matches(g, snapshots[g])), None)
    if before is None:
        return 0
    cells, after = snapshots[before], min([end, *(g for g in snapshots if g > before)])
    while after - before > 1:
        middle = (before + after) // 2
        if matches(
            middle, later := advanced(Document(cells, rule, before), middle - before).contents
        ):
            after = middle
        else:
            before, cells = middle, later
    return after
