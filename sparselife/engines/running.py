"""A running world: what a Universe is underneath, and what the views, page and command use."""

from __future__ import annotations

import os
from collections.abc import Callable
from threading import RLock
from typing import TYPE_CHECKING
from weakref import WeakSet

from sparselife.cells.data import CellData, CellSet
from sparselife.cells.density import DensityMap, pixel_size, states_of_cells, states_of_matrix
from sparselife.cells.document import Document
from sparselife.cells.matrices import empty_array
from sparselife.engines import create_engine, settings_for
from sparselife.engines.contract import Engine, toggled
from sparselife.errors import LimitError, SparseLifeError
from sparselife.geometry import Box, Contents, bounds_of
from sparselife.multistate import contents_under
from sparselife.support.limits import brief, integer

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray

# Finding a pixel's state takes about as long for each cell of a list as for so many of a matrix.
# With more cells than the most, and more area than they would be worth, all are shown in state 1.
_AREA_PER_CELL, _MOST_COLOURED = 100, 500_000


class _Turns:
    """Lets threads at an engine one at a time: `with turns.wait(): ...`.

    With a plain lock, a thread that works in a loop takes it again before a waiting one has woken.
    So the next thread holds a second lock while it waits, and the looping one queues behind it.
    """

    def __init__(self) -> None:
        self._next, self._current = RLock(), RLock()
        self._forked_in_use = False
        _all_turns.add(self)

    def wait(self) -> RLock:
        if self._forked_in_use:
            raise SparseLifeError(
                "this Universe was in use on another thread when the process forked, so its copy "
                "here is incomplete; fork between runs, or pass on its pattern()"
            )
        with self._next, self._current:
            return self._current

    def after_fork(self) -> None:
        """The other threads are gone, and will never finish their work or release a lock."""
        self._next = RLock()
        if self._current.acquire(blocking=False):
            self._current.release()
        else:
            self._forked_in_use = True


_all_turns: WeakSet[_Turns] = WeakSet()


def _after_fork() -> None:
    for turns in _all_turns:
        turns.after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


class RunningWorld:
    """An engine, with the rule, labels and generation of the Document that it started from.

    Any thread may use it. They take turns, since compiled code runs without the GIL.
    """

    def __init__(
        self,
        document: Document,
        engine: str = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> None:
        self.rule, self.grid, self.labels = document.rule, document.rule.grid, document.labels
        self._first_generation = document.generation
        self.settings = (engine, threads, max_memory)
        self._engine = self._new_engine(document.cells, document.generation)
        self._turns = _Turns()

    def _new_engine(self, cells: CellData | Contents, generation: int) -> Engine:
        return create_engine(Document(cells, self.rule, generation), *self.settings)

    @property
    def generation(self) -> int:
        return self._first_generation + self._engine.generation

    def population(self) -> int:
        with self._turns.wait():
            return self._engine.population()

    def bounds(self) -> Box | None:
        with self._turns.wait():
            return self._engine.bounds()

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        """Of states only if each pixel is one cell."""
        return (self.dots if cells_per_pixel == 1 else self._densities)(box, cells_per_pixel)

    def _densities(self, box: Box, cells_per_pixel: int) -> DensityMap:
        with self._turns.wait():
            return self._engine.density_map(box, cells_per_pixel)

    def dots(self, box: Box, cells_per_pixel: int) -> DensityMap:
        """As `density_map`, but of states at any scale."""
        if self.rule.states == 2:
            return self._densities(box, cells_per_pixel)
        width, height = pixel_size(box, cells_per_pixel)
        with self._turns.wait():
            area, population = width * height * cells_per_pixel**2, self._engine.population()
            if cells_per_pixel == 1 or area <= _AREA_PER_CELL * min(population, _MOST_COLOURED):
                matrix = bytearray(box.width * box.height)
                self.unpack(box, memoryview(matrix))
                states = states_of_matrix(bytes(matrix), box, cells_per_pixel)
            elif population <= _MOST_COLOURED:
                cells = CellSet(self._engine.contents(box)).as_states()
                states = states_of_cells(cells, box, cells_per_pixel)
            else:
                states = self._densities(box, cells_per_pixel).pixels.translate(b"\0" + b"\1" * 255)
        return DensityMap(width, height, states, self.rule)

    def unpack(self, box: Box, matrix: memoryview) -> None:
        """As `Engine.unpack`."""
        assert len(matrix) == box.width * box.height  # compiled code checks no index
        with self._turns.wait():
            self._engine.unpack(box, matrix)

    def to_array(self, box: Box | None) -> NDArray[uint8]:
        """As `Universe.to_array`."""
        with self._turns.wait():
            box = box or self.grid.box or self._engine.bounds() or Box(0, 0, 0, 0)
            array = empty_array(box)
            self._engine.unpack(box, array.reshape(-1).data)
            if self.rule.background_at(self.generation):
                array ^= 1
        return array

    def snapshot(self) -> Document:
        """All the cells, in whichever form comes cheapest. Later runs leave it untouched."""
        with self._turns.wait():
            return Document(self._engine.export(), self.rule, self.generation, self.labels)

    def window(self, box: Box | None) -> Document:
        """The cells in a box, or all of them, listed. LimitError if there are too many."""
        with self._turns.wait():
            return Document(self._engine.contents(box), self.rule, self.generation, self.labels)

    def copy(self) -> RunningWorld:
        return RunningWorld(self.snapshot(), *self.settings)

    def toggle(self, cells: Contents) -> None:
        """Change cells in place, as `Engine.toggled` says."""
        self.grid.check_holds(bounds_of(cells))
        if not cells:
            return
        cells = contents_under(self.rule, cells)
        with self._turns.wait():
            engine, generation = self._engine, self.generation
            if self.rule.flashes:  # the edit becomes generation 0, whose background may differ
                engine = self._new_engine(toggled(engine.contents(), cells), generation)
            else:
                engine = engine.toggled(cells, settings_for(self.rule, *self.settings[1:]))
            self._engine, self._first_generation = engine, generation

    def work(self, generation: int) -> None:
        """Work for a moment towards a later generation, as `Engine.work` does."""
        with self._turns.wait():
            self._engine.work(generation - self._first_generation)

    def advance(self, n: int, progress: Callable[[int], object] | None = None) -> None:
        """As `Universe.advance`. Other threads get their turn between slices of work."""
        remaining = integer(n, "the number of generations", minimum=0)
        try:
            while remaining:
                try:
                    with self._turns.wait():
                        # Another thread, or `progress`, may have run generations of its own.
                        target = self._engine.generation + remaining
                        self._engine.work(target)
                        remaining = target - self._engine.generation
                finally:
                    if progress is not None:
                        progress(self.generation)
        except (KeyboardInterrupt, LimitError, MemoryError) as error:
            error.add_note(f"The Universe is intact, at generation {brief(self.generation)}.")
            raise
