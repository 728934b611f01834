"""The exact generation at which a pattern became the objects that it is known to end as."""

from collections.abc import Sequence

from sparselife.analysis.objects.ash import Settled
from sparselife.analysis.objects.encounters import last_disturbance, population_of
from sparselife.analysis.runs import advanced
from sparselife.cells.document import Document
from sparselife.geometry import items_of


def settled_at(settled: Settled, snapshots: Sequence[Document]) -> int:
    """The first generation from which the pattern is the final objects run backwards.

    A generation that matches them is followed by others that do, until they disturb each other.
    So a match before their last disturbance is a coincidence. `snapshots` has the first
    generation, and any later ones that may shorten the search, in order.
    """
    end, objects, _ = settled
    first = _first_match(settled, snapshots, 0)
    disturbance = last_disturbance(objects, first - end)
    return first if disturbance is None else _first_match(settled, snapshots, end + disturbance + 1)


def _first_match(settled: Settled, snapshots: Sequence[Document], earliest: int) -> int:
    """Bisect for a generation from `earliest` on that matches, where the one before does not."""
    end, objects, _ = settled

    def matches(snapshot: Document) -> bool:
        cells, time = items_of(snapshot.contents), snapshot.generation - end
        # Undisturbed objects share no cell, so this shows equality without building their union.
        return (
            snapshot.generation >= earliest
            and len(cells) == population_of(objects, time)
            and all(items_of(placed.cells_at(time)) <= cells for placed in objects)
        )

    after = end
    for before in reversed(snapshots):
        if not matches(before):
            break
        after = before.generation
    while after - before.generation > 1:
        middle = advanced(before, (after - before.generation) // 2)
        if matches(middle):
            after = middle.generation
        else:
            before = middle
    return after
