"""The `sets` engine: a frozenset of cells and the candidate-set step. Any rule, grid or place."""

from sparselife.cells import matrices
from sparselife.cells.data import CellData
from sparselife.engines.contract import Engine, Settings, out_of_memory
from sparselife.errors import LimitError
from sparselife.geometry import Box, Contents, bounds_of, cropped
from sparselife.multistate import step_any
from sparselife.support.limits import MAX_PATTERN_CELLS, brief

_BYTES_PER_CELL = 150
_BYTES_PER_CELL_IN_A_STEP = 800  # with its share of the candidates
_BYTES_PER_CANDIDATE = 200  # under Larger than Life, where a cell has far more of them


class SetsEngine(Engine):
    def __init__(self, cells: CellData, settings: Settings) -> None:
        self._rule, self.max_memory = settings.rule, settings.max_memory
        count = cells.population()
        if count > MAX_PATTERN_CELLS:
            raise _too_many(count)
        self._check_room(count * _BYTES_PER_CELL)
        self._state = (0, cells.contents(self._rule))

    def _check_room(self, size: int) -> None:
        if size > self.max_memory:
            raise out_of_memory("sets", self.max_memory)

    @property
    def generation(self) -> int:
        return self._state[0]

    def work(self, target: int) -> None:
        generation, cells = self._state
        self._check_room(self.memory)
        if self._rule.ranged:
            from sparselife.ranged_step import most_candidates

            self._check_room(most_candidates(cells, self._rule.radius) * _BYTES_PER_CANDIDATE)
        following = step_any(cells, self._rule, generation)
        if len(following) > MAX_PATTERN_CELLS:
            raise _too_many(len(following))
        self._state = (generation + 1 if cells else target, following)

    def population(self) -> int:
        return len(self._state[1])

    def bounds(self) -> Box | None:
        return bounds_of(self._state[1])

    def contents(self, box: Box | None = None) -> Contents:
        return self._state[1] if box is None else cropped(self._state[1], box)

    def unpack(self, box: Box, matrix: memoryview) -> None:
        matrices.unpack(self._state[1], box, matrix)

    @property
    def memory(self) -> int:
        return memory_for_a_step(self.population())


def memory_for_a_step(live_cells: int) -> int:
    return live_cells * _BYTES_PER_CELL_IN_A_STEP


def _too_many(count: int) -> LimitError:
    return LimitError(
        f"too many live cells for the sets engine: {brief(count)}, and the limit is "
        f"{brief(MAX_PATTERN_CELLS)}; the other engines hold more, or on a board, tiles does"
    )
