"""The Python side of the tiles engine: loading, growing, threads and queries."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Self

from sparselife.cells.data import CellData
from sparselife.cells.density import DensityMap
from sparselife.cells.planes import Planes
from sparselife.cells.quadtree import Quadtree
from sparselife.engines.contract import Engine, Settings, out_of_memory
from sparselife.engines.fast.batches import REACH, REACH_LEVEL, STRIP_WORDS, Batch, joined, pack
from sparselife.engines.fast.engine import CompiledEngine
from sparselife.engines.fast.kernel import phase_of
from sparselife.engines.fast.kernel.layout import DIRECTIONS, REPORT_WORDS, SIDE, TILE_SIDE
from sparselife.engines.fast.threads import DISMISSED, LINE, MOST_THREADS, helping, yield_processor
from sparselife.engines.fast.tiles import arrays
from sparselife.engines.fast.tiles.arrays import (
    ASLEEP,
    CHUNK,
    FULL,
    MOST_SHIPS,
    SHIP_LONGS,
    STRIPES,
    VISITS_AT_ONCE,
    Edit,
)
from sparselife.engines.fast.window import COUNT, Window
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import LONG, WORD, zeros
from sparselife.engines.registry import kernel_cost
from sparselife.errors import LimitError
from sparselife.geometry import Box, Contents, box_between
from sparselife.rules.grids import PLANE, SPHERE, TORUS

# A slice of work lasts about 10 ms. The first are shorter, so that `auto` soon has a measurement.
_FIRST_SLICE, VISITS_PER_SLICE = 20_000, 300_000
_MOST_CELLS_TO_LIST_IN_PYTHON = 1_000_000
_SHARED_SLICES = 8  # with threads, so many slices run as one, since starting them takes time
_VISITS_PER_THREAD = 250  # in a step; with fewer, threads mostly wait for each other
_VISITS_TO_START_THREADS = 30_000
_TILES_PER_BATCH = 1 << 7
_FARTHEST = 2 * REACH  # no run is long enough to carry a cell from within REACH to here


class TilesEngine(CompiledEngine):
    def __init__(self, cells: CellData | Iterator[Batch], settings: Settings) -> None:
        rule, threads, max_memory = settings
        super().__init__(cells, settings)
        self._native, self._tile_bytes = library.loaded["tiles"], arrays.tile_bytes(self._planes)
        self._threads = min(threads, MOST_THREADS)
        self._slice, self._visit_cost = _FIRST_SLICE, kernel_cost(rule)
        if isinstance(cells, Quadtree):
            cells = self._listed(cells, settings)
        if max_memory < CHUNK * self._tile_bytes:
            raise out_of_memory("tiles", max_memory)
        tiles = self.tiles = arrays.allocate(CHUNK, self._planes)
        tiles.phase = phase_of(rule)
        grid = rule.grid
        tiles.left, tiles.top = grid.corner
        tiles.width, tiles.height = grid.width, grid.height
        tiles.wraps = grid.kind == TORUS and not (grid.shift_x or grid.shift_y)
        tiles.seams, tiles.sphere = grid.kind != PLANE and not tiles.wraps, grid.kind == SPHERE
        tiles.shift_x, tiles.shift_y = grid.shift_x, grid.shift_y
        tiles.twist_x, tiles.twist_y = grid.twist_x, grid.twist_y
        tiles.step_tiles, tiles.step_square = self._kernel.step_tiles, self._kernel.step_square
        tiles.most_ships = MOST_SHIPS if rule.has_table and not grid.bounded else 0
        tiles.ships, tiles.edges = zeros(tiles.most_ships * SHIP_LONGS, LONG), zeros(8, LONG)
        tiles.yield_processor = yield_processor()
        tiles.shared = zeros(STRIPES + self._threads * LINE, LONG)
        tiles.visiting = zeros(self._threads * VISITS_AT_ONCE, WORD)
        tiles.reports = zeros(self._threads * VISITS_AT_ONCE * REPORT_WORDS, WORD)
        tiles.squares = zeros(self._threads * self._planes * SIDE, WORD)
        self._load(pack(cells))

    @classmethod
    def take_over(cls, other: Engine, settings: Settings) -> Self:
        _check_could_hold(other.population(), settings.max_memory)
        return super().take_over(other, settings)

    @staticmethod
    def _listed(tree: Quadtree, settings: Settings) -> CellData | Iterator[Batch]:
        """A big tree is listed far sooner by the hashlife engine than in Python."""
        population = tree.population()
        _check_could_hold(population, settings.max_memory)
        if population > _MOST_CELLS_TO_LIST_IN_PYTHON and library.is_available(
            "hashlife", wait=False
        ):
            from sparselife.engines.fast.hashlife.engine import HashLifeEngine

            return HashLifeEngine(tree, settings).all_batches()
        return tree

    def restart(self, batches: Iterable[Batch]) -> None:
        """Start afresh on other cells, which is quicker than making a new engine."""
        self.tiles = arrays.emptied(self.tiles)
        self._load(batches)

    def _load(self, batches: Iterable[Batch]) -> None:
        try:
            for batch in batches:
                assert batch.plane < self._planes  # compiled code checks no index
                self._add(Window(strips=batch.absolute(), plane=batch.plane))
        except OverflowError:
            raise _too_far() from None
        tiles = self.tiles
        if tiles.used > _VISITS_PER_THREAD and 2 * self.memory <= self.max_memory:
            self._relocate(tiles.capacity)
        self._slept = 0  # generations skipped while every tile was asleep
        self.tiles.stride, self.tiles.last_visits = 1, tiles.used

    def _add(self, source: Window) -> None:
        added, count = 0, len(source.strips) // STRIP_WORDS
        while (added := self._native.add_strips(self.tiles, source, added, count)) < count:
            self._grow()

    def toggled(self, cells: Contents, settings: Settings) -> Self:
        batches = self._batches_to_toggle(cells)
        planes = bytearray().join(
            bytes([b.plane]) * (len(b.strips) // STRIP_WORDS) for b in batches
        )
        try:
            edit = Edit(strips=memoryview(joined(batches)), planes=planes, count=len(planes))
        except OverflowError:
            raise _too_far() from None
        made = 0
        while (made := self._native.make_tiles(self.tiles, edit, made)) < edit.count:
            self._grow()
        self._native.toggle_strips(self.tiles, edit)
        self._slept = 0
        return self

    @property
    def generation(self) -> int:
        return self._slept + self.tiles.elapsed

    @property
    def memory(self) -> int:
        return self.tiles.capacity * self._tile_bytes

    def work(self, target: int) -> None:
        tiles, cost = self.tiles, self._visit_cost
        visits, self._slice = self._slice // cost, min(2 * self._slice, VISITS_PER_SLICE)
        tiles.remaining = min(target - self.generation, REACH)
        threads = min(self._threads, tiles.last_visits // _VISITS_PER_THREAD)
        expected_visits = min(visits, tiles.remaining * tiles.last_visits // 2)
        if threads > 1 and expected_visits * cost >= _VISITS_TO_START_THREADS:
            tiles.threads, tiles.shared[DISMISSED] = threads, 0
            help_out = partial(self._native.help_until_dismissed, tiles)
            with helping([partial(help_out, n) for n in range(1, threads)], tiles.shared):
                outcome = self._native.advance(tiles, visits * _SHARED_SLICES, True)
        else:
            outcome = self._native.advance(tiles, visits, False)
        if outcome == ASLEEP:
            self._slept += (target - self.generation) // 2 * 2
        elif outcome == FULL and self.generation < target:
            self.make_room()

    def make_room(self) -> None:
        room = self._native.give_back_idle_tiles(self.tiles)
        if room < self.tiles.capacity // 4:
            try:
                self._grow()
            except LimitError:
                if room < max(DIRECTIONS, self.tiles.capacity // 64):
                    raise

    def _grow(self) -> None:
        # While tiles move, both their old arrays and as much of the new ones are in memory.
        capacity = self.tiles.capacity
        most = arrays.whole_chunks(min(self.max_memory // self._tile_bytes, arrays.MOST_TILES))
        if 2 * capacity > most:
            raise out_of_memory("tiles", self.max_memory)
        self._relocate(2 * capacity if 4 * capacity <= most else most)

    def _relocate(self, capacity: int) -> None:
        try:
            self.tiles = arrays.relocated(self.tiles, capacity)
        except MemoryError:
            raise out_of_memory("tiles", self.max_memory) from None

    def population(self) -> int:
        return self._native.count_cells(self.tiles)

    def bounds(self) -> Box | None:
        return box_between(*self.tiles.edges[:4]) if self._native.find_edges(self.tiles) else None

    def count(self, box: Box, most: int) -> int:
        window = _window_on(box)
        window.mode = COUNT
        return self._native.show_tiles(self.tiles, window, 1, self.tiles.used)

    def batches(self, box: Box | None = None, plane: int = 0) -> Iterator[Batch]:
        window, tiles = _window_on(box), self.tiles
        window.plane = plane
        if box and box.width * box.height <= _TILES_PER_BATCH * TILE_SIDE:  # one batch will do
            window.prepare_list(box.width * box.height)
            self._native.show_tiles(tiles, window, 1, tiles.used)
            yield Batch(window.listed(), plane=plane)
            return
        for first in range(0, tiles.used, _TILES_PER_BATCH):
            last = min(first + _TILES_PER_BATCH, tiles.used)
            window.prepare_list((last - first) * TILE_SIDE)
            self._native.show_tiles(tiles, window, first, last)
            yield Batch(window.listed(), plane=plane)

    def export(self) -> Planes:
        planes = (joined(self.batches(None, plane)) for plane in range(self._planes))
        return Planes.from_words(planes, self.population(), self.bounds())

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        if max(abs(box.x), abs(box.y), cells_per_pixel) > REACH:
            return super().density_map(box, cells_per_pixel)
        window = _window_on(box)
        window.prepare_paint(box, cells_per_pixel)
        window.cells_per_pixel = cells_per_pixel
        self._native.show_tiles(self.tiles, window, 1, self.tiles.used)
        return window.density_map(float(cells_per_pixel**2))

    def unpack(self, box: Box, matrix: memoryview) -> None:
        if abs(box.x) < _FARTHEST and abs(box.y) < _FARTHEST:
            for plane in range(self._planes):
                self._native.unpack_tiles(self.tiles, Window(matrix=matrix, plane=plane), *box)


def _too_far() -> LimitError:
    return LimitError(
        f"the tiles engine holds coordinates up to 2**{REACH_LEVEL} either way; "
        "the auto engine has no such limit"
    )


def _check_could_hold(population: int, max_memory: int) -> None:
    if population // TILE_SIDE**2 * arrays.tile_bytes(1) > max_memory:
        raise out_of_memory("tiles", max_memory)


def _window_on(box: Box | None) -> Window:
    if box is None:
        return Window(left=-_FARTHEST, top=-_FARTHEST, right=_FARTHEST, bottom=_FARTHEST)
    edges = (box.x, box.y, box.x + box.width, box.y + box.height)
    left, top, right, bottom = (max(-_FARTHEST, min(edge, _FARTHEST)) for edge in edges)
    return Window(left=left, top=top, right=right, bottom=bottom)
