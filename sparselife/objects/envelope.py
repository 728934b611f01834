"""The envelope: every cell that is alive at some time in a run."""

from sparselife.cells.data import CellSet
from sparselife.cells.document import Document, live
from sparselife.cells.recurrence import Recurrence
from sparselife.engines import create_engine
from sparselife.errors import LimitError
from sparselife.geometry import Cells, bounds_of, union
from sparselife.objects.walls import trailless
from sparselife.support.limits import MAX_PATTERN_CELLS, brief


def envelope(document: Document, generations: int) -> Cells:
    """It looks at each generation, until the last or until one repeats in place."""
    start = trailless(document)
    cells, rule = start.contents, start.rule
    if generations > MAX_PATTERN_CELLS and not rule.grid.bounded:
        _look_ahead(start, generations)
    engine, recurrence = create_engine(start), Recurrence(may_move=False)
    seen, now = set(cells), cells
    for generation in range(generations):
        comparable = generation % rule.background_period == 0
        if comparable and recurrence.observe(generation, len(now), CellSet(now).key):
            break
        engine.run(1)
        now = engine.contents()
        seen.update(now)
        _check_size(len(seen), generation + 1)
    if rule.base:  # special cells stay where they are, and are never alive
        seen -= frozenset(cells) - live(start).cells.as_set()
    return frozenset(seen)


def _look_ahead(document: Document, generations: int) -> None:
    """Refuse an envelope that is plainly too large, in a few jumps instead of hours of steps.

    Nothing outruns light, so a pattern leaves a cell in each row or column by which it spreads.
    """
    engine, start = create_engine(document), bounds_of(document.contents)
    while start and engine.generation < generations:
        engine.run(min(generations - engine.generation, engine.generation + 1))
        whole = union(start, engine.bounds()) or start
        spread = max(whole.width - start.width, whole.height - start.height)
        _check_size(max(spread // document.rule.radius, engine.population()), engine.generation)


def _check_size(least: int, generation: int) -> None:
    if least > MAX_PATTERN_CELLS:
        raise LimitError(
            f"by generation {brief(generation)} the envelope has more than the "
            f"{brief(MAX_PATTERN_CELLS)} cells that a Pattern can hold; ask for fewer generations"
        )
