"""The `sets` engine: a frozenset of cells and the candidate-set step. Any rule, grid or place."""

from sparselife.body import Body, as_cells
from sparselife.engines.base import Engine
from sparselife.geometry import Box, Cells, bounds_of, cropped
from sparselife.rule import Rule
from sparselife.shades import Shades, shade_cells
from sparselife.step import step


class SetsEngine(Engine):
    def __init__(self, body: Body, rule: Rule, max_memory: int) -> None:
        self._rule = rule
        self._state = (0, as_cells(body))

    @property
    def generation(self) -> int:
        return self._state[0]

    def work(self, target: int) -> None:
        generation, cells = self._state
        self._state = (generation + 1, step(cells, self._rule))

    def population(self) -> int:
        return len(self._state[1])

    def bounds(self) -> Box | None:
        return bounds_of(self._state[1])

    def cells(self, box: Box | None = None) -> Cells:
        return self._state[1] if box is None else cropped(self._state[1], box)

    def export(self) -> Cells:
        return self._state[1]

    def shades(self, box: Box, cells_per_pixel: int) -> Shades:
        return shade_cells(self._state[1], box, cells_per_pixel)
