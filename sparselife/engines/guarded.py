"""A lock around an engine. Compiled code runs without the GIL, and must not be entered twice."""

from threading import RLock

from sparselife.body import Body
from sparselife.engines.base import Engine
from sparselife.geometry import Box, Cells
from sparselife.shades import Shades


class Guarded(Engine):
    def __init__(self, engine: Engine) -> None:
        self.inner, self.lock = engine, RLock()

    @property
    def generation(self) -> int:
        return self.inner.generation

    def work(self, target: int) -> None:
        with self.lock:
            if self.inner.generation < target:
                self.inner.work(target)

    def population(self) -> int:
        with self.lock:
            return self.inner.population()

    def bounds(self) -> Box | None:
        with self.lock:
            return self.inner.bounds()

    def cells(self, box: Box | None = None) -> Cells:
        with self.lock:
            return self.inner.cells(box)

    def export(self) -> Body:
        with self.lock:
            return self.inner.export()

    def shades(self, box: Box, cells_per_pixel: int) -> Shades:
        with self.lock:
            return self.inner.shades(box, cells_per_pixel)
