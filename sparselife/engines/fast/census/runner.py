"""The Python side of the compiled census, and of its flood fill."""

import struct
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache

from sparselife.cells.components import Component
from sparselife.cells.data import CellSet
from sparselife.engines.contract import Settings
from sparselife.engines.fast import Pool
from sparselife.engines.fast.batches import STRIP_BITS, STRIP_WORDS, pack
from sparselife.engines.fast.census import STRIDE, CellsByBit, Ending, Outcome, Rows
from sparselife.engines.fast.census.arrays import (
    MOST_OBJECTS,
    MOST_SAMPLES,
    OBJECT_WORDS,
    RESULT_WORDS,
    SHAPE_SIDE,
    Census,
    FloodFill,
    cell_table,
)
from sparselife.engines.fast.tiles.arrays import DONE, FULL, PATH_LONGS, PAUSED
from sparselife.engines.fast.tiles.engine import VISITS_PER_SLICE, TilesEngine
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import LONG, WORD, Longs, longs, zeros
from sparselife.errors import LimitError
from sparselife.geometry import Cells
from sparselife.rule import Rule
from sparselife.support.machine import default_max_memory

_STRETCHES = 2_048
_OBJECTS_AT_ONCE = 8 * MOST_OBJECTS
_RESULTS_AT_ONCE = 256
_SHAPE_WORDS = 1 << 17
_MOST_KEPT_BYTES = 1 << 18  # of tiles; more would make each later soup slow to clear away
_LARGEST_REMEMBERED = 1024  # bytes of a component's cells
_OUTCOMES = {int(outcome): outcome for outcome in Outcome}


class _Shapes(dict[int, Rows]):
    """Shapes by their numbers, each unpacked when it is first asked for."""

    def __init__(self, packed: Longs) -> None:
        self._packed = packed

    def __missing__(self, number: int) -> Rows:
        self[number] = tuple(self._packed[number + 1 : number + 1 + self._packed[number]])
        return self[number]


class Runner:
    """Runs one pattern after another in the same tiles."""

    def __init__(self, rule: Rule) -> None:
        self._engine = TilesEngine(CellSet(), Settings(rule, 1, default_max_memory()))
        self._envelope = cell_table(_STRETCHES, _STRETCHES * STRIP_BITS)
        self._census = Census(
            stride=STRIDE,
            samples=zeros(MOST_SAMPLES, LONG),
            results=zeros(_RESULTS_AT_ONCE * RESULT_WORDS, LONG),
            objects=zeros(_OBJECTS_AT_ONCE * OBJECT_WORDS, LONG),
            object_capacity=_OBJECTS_AT_ONCE,
            paths=zeros(MOST_OBJECTS * PATH_LONGS, LONG),
            shapes=zeros(_SHAPE_WORDS, LONG),
            shapes_used=1,
            shapes_capacity=_SHAPE_WORDS,
            shape_slots=zeros(_SHAPE_WORDS, WORD),
            shape_mask=_SHAPE_WORDS - 1,
            rows=zeros(2 * SHAPE_SIDE, LONG),
        )
        self._shapes = _Shapes(self._census.shapes)

    @property
    def worth_keeping(self) -> bool:
        roomy = self._census.shapes_used < _SHAPE_WORDS // 2
        return roomy and self._engine.memory <= _MOST_KEPT_BYTES

    def run_cells(self, cells: Cells, most_cells: int) -> Ending:
        try:
            self._engine.restart(pack(CellSet(cells)))
        except LimitError:  # they lie beyond the reach of tiles
            return Ending(Outcome.UNPROVED)
        self._census.loaded = 1
        (ending,) = self._run(1, most_cells)
        return ending

    def run_soups(
        self, digests: Sequence[bytes], cells_by_bit: CellsByBit, most_cells: int
    ) -> list[Ending]:
        census = self._census
        census.triples, census.triple_count = _triples(cells_by_bit)
        census.loaded = 0
        census.digests = memoryview(bytearray().join(digests))
        return list(self._run(len(digests), most_cells))

    def _run(self, count: int, most_cells: int) -> Iterator[Ending]:
        census, take_census = self._census, library.loaded["tiles"].take_census
        census.soup, census.soup_count, census.most_cells = 0, count, most_cells
        status = PAUSED
        while status != DONE:
            status = take_census(
                self._engine.tiles, census, self._envelope, VISITS_PER_SLICE, _RESULTS_AT_ONCE
            )
            yield from self._endings()
            if status == FULL:
                self._engine.make_room()

    def _endings(self) -> Iterator[Ending]:
        census, shape_of = self._census, self._shapes.__getitem__
        # In arrays, since most positions are never read.
        objects = array(LONG, census.objects[: census.object_count * OBJECT_WORDS].tobytes())
        numbers, xs, ys = (objects[word::OBJECT_WORDS] for word in range(OBJECT_WORDS))
        shapes, start = tuple(map(shape_of, numbers)), 0
        results = census.results[: census.result_count * RESULT_WORDS]
        for outcome, generation, changed, end in struct.iter_unpack(RESULT_WORDS * LONG, results):
            own = slice(start, start := end)
            yield Ending(_OUTCOMES[outcome], generation, changed, shapes[own], xs[own], ys[own])


@cache
def _triples(cells_by_bit: CellsByBit) -> tuple[Longs, int]:
    """Each (bit, x, y), and how many there are. Compiled code only reads them."""
    words = [
        word for bit, cells in enumerate(cells_by_bit) for x, y in cells for word in (bit, x, y)
    ]
    return longs(words, len(words)), len(words) // 3


_pool = Pool(Runner, most_rules=4)


@contextmanager
def runner_for(rule: Rule) -> Iterator[Runner]:
    """A Runner for this thread alone. If an exception stops it, it is not used again."""
    runner, give_back = _pool.take(rule)
    yield runner
    if runner.worth_keeping:
        give_back(runner)


def flood_fill(cells: Cells) -> list[Component] | None:
    """The components, or None if some cell lies beyond the reach of compiled code."""
    batches = list(pack(CellSet(cells)))
    if not batches or any(any(batch.origin) for batch in batches):
        return None
    strips = memoryview(bytearray().join(batch.strips for batch in batches)).cast(LONG)
    fill = FloodFill(strips=strips, components=zeros(3 * len(cells), LONG))
    fill.strip_count = len(strips) // STRIP_WORDS
    pending = cell_table(len(cells), len(cells))
    count = library.loaded["tiles"].find_components(fill, pending)
    data, found, start = pending.cells.tobytes(), [], 0
    for x, y, end in struct.iter_unpack(3 * LONG, fill.components[: 3 * count]):
        packed = data[start : (start := end * pending.cells.itemsize)]
        unpack = _remembered if len(packed) <= _LARGEST_REMEMBERED else _unpack
        found.append(Component(unpack(packed), x, y))
    return found


def _unpack(packed: bytes) -> Cells:
    return frozenset(struct.iter_unpack(2 * LONG, packed))


_remembered = lru_cache(maxsize=4096)(_unpack)
