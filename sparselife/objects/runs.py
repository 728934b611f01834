"""Running a pattern for analysis, which unlike a plain run obeys the budget."""

from collections.abc import Iterator
from typing import Self

from sparselife.cells.data import CellSet
from sparselife.cells.document import Document
from sparselife.cells.quadtree import Quadtree
from sparselife.engines import AUTO, create_engine, registry, small_run
from sparselife.engines.algebra import are_equal, displacement, tree_of
from sparselife.errors import RuleError
from sparselife.geometry import Box, Cell, Contents
from sparselife.objects import budget
from sparselife.rule import Rule

_MOST_AREA_PER_CELL = 100  # beyond which a list of the cells is smaller than their matrix


class Run:
    """An engine and the pattern that it began with. Its generations count from there."""

    def __init__(self, start: Document, name: str = AUTO, threads: int | None = None) -> None:
        engine = create_engine(start, name, threads)
        self.start, self.engine = start, engine
        self.population, self.bounds = engine.population, engine.bounds
        self.contents = engine.contents

    @classmethod
    def on_tiles(cls, start: Document, threads: int | None = None) -> Self:
        """For many short steps, if it is ready."""
        ready = not registry.startup_seconds(registry.TILES, start.rule)
        return cls(start, registry.TILES if ready else AUTO, threads)

    @classmethod
    def on_hashlife(cls, start: Document) -> Self:
        compiled = registry.prepare(registry.HASHLIFE, start.rule)
        return cls(start, registry.HASHLIFE if compiled else registry.PYHASHLIFE)

    @property
    def generation(self) -> int:
        return self.engine.generation

    def advance(self, generations: int) -> Self:
        return self.go_to(self.engine.generation + generations)

    def go_to(self, generation: int) -> Self:
        engine = self.engine
        while engine.generation < generation:
            budget.check()
            engine.work(generation)
        return self

    def now(self) -> Document:
        """With the cells listed, unless they began as a tree and are still many."""
        start = self.start
        if isinstance(start.cells, Quadtree) and self.population() > budget.LARGE:
            return start.with_cells(tree_of(self.engine.export(), start.rule), self.generation)
        return start.with_cells(self.contents(), self.generation)

    def matrix(self, box: Box | None) -> bytes | None:
        """The states in a box, row after row, unless the cells lie too thinly to repay that."""
        if not box or box.width * box.height > _MOST_AREA_PER_CELL * self.population():
            return None
        matrix = bytearray(box.width * box.height)
        self.engine.unpack(box, memoryview(matrix))
        return bytes(matrix)

    def to_compare(self) -> Document | bytes:
        """For `repeat_shift`. The states of a well filled board come sooner than its cells."""
        return self.matrix(self.start.rule.grid.box) or self.now()


def for_analysis(document: Document) -> Document:
    """As a set, or if it is large, as a tree."""
    cells = document.cells
    is_large = cells.population() > budget.LARGE
    return document.with_cells(tree_of(cells, document.rule) if is_large else document.contents)


def repeat_shift(earlier: Document | bytes, later: Document | bytes) -> Cell | None:
    """How far the cells have moved, if they have come back. On a bounded grid they may not move."""
    if isinstance(earlier, bytes) or isinstance(later, bytes):
        return (0, 0) if earlier == later else None
    if not earlier.rule.grid.bounded:
        shift = displacement(earlier, later)
        return shift if shift and earlier.rule.allows(shift) else None
    return (0, 0) if are_equal(earlier, later) else None


def advanced(start: Document, generations: int, name: str = AUTO) -> Document:
    budget.check()
    may_be_small = name == AUTO and start.rule.has_table and isinstance(start.cells, CellSet)
    if (
        may_be_small
        and (later := small_run(start.cells.as_set(), start.rule, generations)) is not None
    ):
        return start.with_cells(later, generations)
    return Run(start, name).advance(generations).now()


def require_unbounded(rule: Rule, task: str) -> None:
    if rule.grid.bounded:
        raise RuleError(f"{task} needs an unbounded grid, and {rule} has a bounded one")


def phases_of(start: Document, count: int) -> Iterator[Contents]:
    run = Run(start)
    return (run.go_to(generation).contents() for generation in range(count))


def generations_of(start: Document, count: int) -> Iterator[Document]:
    """As `phases_of`, but large ones are not listed."""
    run = Run(start)
    return (run.go_to(generation).now() for generation in range(count))
