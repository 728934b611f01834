"""What the two compiled engines have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import chain
from typing import Self

from sparselife.cells.data import CellData, CellSet
from sparselife.cells.strips import plane_count, summed
from sparselife.engines.contract import Engine, Settings, toggled
from sparselife.engines.fast.batches import Batch, pack
from sparselife.engines.fast.kernel import kernel_for
from sparselife.geometry import Box, Contents, States, bounds_of, kept
from sparselife.support.limits import MAX_PATTERN_CELLS, check_pattern_size


class CompiledEngine(Engine):
    """Cells enter and leave as batches, one bit plane after another."""

    def __init__(self, cells: CellData | Iterator[Batch], settings: Settings) -> None:
        self.max_memory = settings.max_memory
        self._kernel = kernel_for(settings.rule)
        self._states, self._planes = settings.rule.states, plane_count(settings.rule.states)

    @classmethod
    def take_over(cls, other: Engine, settings: Settings) -> Self:
        cells = other.all_batches() if isinstance(other, CompiledEngine) else other.export()
        return cls(cells, settings)

    @abstractmethod
    def batches(self, box: Box | None = None, plane: int = 0) -> Iterator[Batch]:
        """The cells of a plane, or those in a box, a few megabytes at a time."""

    @abstractmethod
    def count(self, box: Box, most: int) -> int:
        """The number of live cells in a box; counting may stop once it passes `most`."""

    def all_batches(self) -> Iterator[Batch]:
        return chain.from_iterable(self.batches(None, plane) for plane in range(self._planes))

    def contents(self, box: Box | None = None) -> Contents:
        population = self.population()
        if population > MAX_PATTERN_CELLS:
            check_pattern_size(population if box is None else self.count(box, MAX_PATTERN_CELLS))
        planes = (
            chain.from_iterable(batch.cells() for batch in self.batches(box, plane))
            for plane in range(self._planes)
        )
        return frozenset(next(planes)) if self._planes == 1 else summed(planes)

    def _batches_to_toggle(self, changes: Contents) -> list[Batch]:
        """To change states, toggle off the planes of the old ones, and on those of the new."""
        if not isinstance(changes, States):
            return list(pack(CellSet(changes)))
        around = self.contents(bounds_of(changes))
        assert isinstance(around, States)
        old = kept(around, changes.keys() & around.keys())
        new = toggled(old, changes)
        assert isinstance(new, States)
        assert max(new.values(), default=0) < self._states  # the kernel checks no index
        return [*pack(CellSet(old)), *pack(CellSet(new))]
