"""A running world: what a Universe is underneath, and what the views, page and command use."""

from __future__ import annotations

from collections.abc import Callable
from threading import RLock
from typing import TYPE_CHECKING

from sparselife.cells.data import CellData, as_contents
from sparselife.cells.density import DensityMap
from sparselife.cells.document import Document
from sparselife.cells.matrices import empty_array
from sparselife.engines import create_engine, settings_for
from sparselife.engines.contract import Engine, toggled
from sparselife.errors import LimitError
from sparselife.geometry import Box, Contents, bounds_of
from sparselife.multistate import contents_under
from sparselife.support.limits import brief, integer

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray


class RunningWorld:
    """An engine, with the rule, labels and generation of the Document that it started from.

    Any thread may use it. The lock matters because compiled code runs without the GIL.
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
        self._settings = (engine, threads, max_memory)
        self._engine = self._new_engine(document.cells, document.generation)
        self._lock = RLock()

    def _new_engine(self, cells: CellData, generation: int) -> Engine:
        name, threads, max_memory = self._settings
        return create_engine(name, cells, self.rule.after(generation), threads, max_memory)

    @property
    def generation(self) -> int:
        return self._first_generation + self._engine.generation

    def population(self) -> int:
        with self._lock:
            return self._engine.population()

    def bounds(self) -> Box | None:
        with self._lock:
            return self._engine.bounds()

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        if self.rule.states > 2 and cells_per_pixel == 1:
            states = bytearray(box.width * box.height)
            self.unpack(box, memoryview(states))
            return DensityMap(box.width, box.height, bytes(states), self.rule)
        with self._lock:
            return self._engine.density_map(box, cells_per_pixel)

    def unpack(self, box: Box, matrix: memoryview) -> None:
        """As `Engine.unpack`."""
        assert len(matrix) == box.width * box.height  # compiled code checks no index
        with self._lock:
            self._engine.unpack(box, matrix)

    def to_array(self, box: Box | None) -> NDArray[uint8]:
        """As `Universe.to_array`."""
        with self._lock:
            box = box or self.grid.box or self.bounds() or Box(0, 0, 0, 0)
            array = empty_array(box)
            self.unpack(box, array.reshape(-1).data)
        return array

    def snapshot(self) -> Document:
        """All the cells, in whichever form comes cheapest. Later runs leave it untouched."""
        with self._lock:
            return Document(self._engine.export(), self.rule, self.generation, self.labels)

    def window(self, box: Box | None) -> Document:
        """The cells in a box, or all of them, as Contents. LimitError if there are too many."""
        with self._lock:
            return Document(self._engine.contents(box), self.rule, self.generation, self.labels)

    def copy(self) -> RunningWorld:
        return RunningWorld(self.snapshot(), *self._settings)

    def toggle(self, cells: Contents) -> None:
        """Change cells in place, as `Engine.toggled` says. Not for use during `advance`."""
        self.grid.check_holds(bounds_of(cells))
        if not cells:
            return
        cells = contents_under(self.rule, cells)
        with self._lock:
            engine, generation = self._engine, self.generation
            if self.rule.flashes:  # an engine keeps the rule of its generation 0, which now moves
                engine = self._new_engine(toggled(as_contents(engine.export()), cells), generation)
            else:
                engine = engine.toggled(cells, settings_for(self.rule, *self._settings[1:]))
            self._engine, self._first_generation = engine, generation

    def work(self, generation: int) -> None:
        """Work for a moment towards a later generation, as `Engine.work` does."""
        with self._lock:
            self._engine.work(generation - self._first_generation)

    def advance(self, n: int, progress: Callable[[int], object] | None = None) -> None:
        """As `Universe.advance`. Other threads get their turn between slices of work."""
        engine = self._engine
        target = engine.generation + integer(n, "the number of generations", minimum=0)
        try:
            while engine.generation < target:
                try:
                    with self._lock:
                        if engine.generation < target:  # another thread may have run it there
                            engine.work(target)
                finally:
                    if progress is not None:
                        progress(self.generation)
        except (KeyboardInterrupt, LimitError, MemoryError) as error:
            error.add_note(f"The Universe is intact, at generation {brief(self.generation)}.")
            raise
