"""The Python side: which tile is where, and cells on their way in and out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, chain
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from sparselife.cells.data import CellData, CellSet, Row
from sparselife.cells.density import DensityMap
from sparselife.cells.planes import Planes
from sparselife.engines.contract import Engine, Settings, out_of_memory
from sparselife.engines.fast.ranged import (
    AROUND,
    BOX,
    FIRST_TILE,
    HEIGHT,
    LINKS,
    PARITY,
    POPULATION,
    RECORD,
    WALL,
    WIDTH,
    RangedTiles,
)
from sparselife.engines.fast.window import Window
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import BYTE, LONG, WORD, Longs, longs, zeros
from sparselife.geometry import Box, Cell, Contents, States, box_between
from sparselife.rule import Rule
from sparselife.rules.grids import TORUS
from sparselife.rules.ranged import Term, runs_of
from sparselife.support.limits import MAX_PATTERN_CELLS, check_pattern_size

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Matrix = NDArray[np.uint8]

_VECTOR = 64  # elements; compiled code may read so far past the end of what it needs
_LEAST_SIDE, _SIDE_PER_RADIUS = 2 * _VECTOR, 8
_BYTES_PER_PLACE = 400  # for a tile's record, and its entries in the dicts
_TERMS_PER_SLICE, _TERMS_PER_CELL = 200_000_000, 16  # about 10 ms; and the cost of a cell besides
_MOST_GENERATIONS = 1 << 60


class _Axis(NamedTuple):
    """Each `length` cells from `first` on are shared among so many `tiles`."""

    first: int
    length: int
    tiles: int
    bounded: bool

    @classmethod
    def of(cls, grid_side: int, middle: int, tile_side: int) -> _Axis:
        """If the axis is infinite, one tile is centred on the cells, and may well hold them all."""
        if grid_side:
            return cls(-(grid_side // 2), grid_side, -(-grid_side // tile_side), bounded=True)
        return cls(middle - tile_side // 2, tile_side, 1, bounded=False)

    def start(self, tile: int) -> int:
        return self.first + tile * self.length // self.tiles

    def tile_of(self, coordinate: int) -> int:
        return ((coordinate - self.first + 1) * self.tiles - 1) // self.length


class _Store(NamedTuple):
    """All that is replaced at once when the tiles need new arrays."""

    tiles: RangedTiles
    cells: Matrix  # indexed [tile, y, x]
    numbers: dict[Cell, int]  # of the tile at each place, which is a column and a row
    places: dict[int, Cell]
    made_at: int  # the generation
    skipped: int = 0  # generations, once no cell was left


class RangedTilesEngine(Engine):
    def __init__(self, cells: CellData, settings: Settings) -> None:
        self._rule, self.max_memory = settings.rule, settings.max_memory
        self._native, grid = library.loaded["tiles"], settings.rule.grid
        side = max(_LEAST_SIDE, -(-_SIDE_PER_RADIUS * self._rule.radius // _VECTOR) * _VECTOR)
        cells_across = side - 2 * self._rule.radius  # so that all that they see fills whole vectors
        x, y, width, height = cells.bounds() or Box(0, 0, 0, 0)
        self._across = _Axis.of(grid.width, x + width // 2, cells_across)
        self._down = _Axis.of(grid.height, y + height // 2, cells_across)
        self._side, self._tile_bytes = side, side * side * 9 // 8 + _BYTES_PER_PLACE
        blank = _without_tiles(self._rule, side)
        self._sums_bytes = blank.byte_sums.nbytes + blank.word_sums.nbytes
        self._check_room(cells.population() // side**2)
        self._store = self._stored(blank, self._toggled({}, cells.blocks()))

    def _check_room(self, tiles: int) -> int:
        """The most tiles that there may be. While they move, there are two copies of them."""
        most = (self.max_memory - self._sums_bytes) // (2 * self._tile_bytes)
        if FIRST_TILE + tiles > most:
            raise out_of_memory("tiles", self.max_memory)
        return most

    def _toggled(self, before: Mapping[Cell, Matrix], rows: Iterable[Row]) -> dict[Cell, Matrix]:
        """The tiles with these states XORed in. Those given are left as they were."""
        across, down, changed = self._across, self._down, dict[Cell, "Matrix"]()
        for x, y, states in rows:
            row, rest = down.tile_of(y), states.rstrip(b"\0")
            while trimmed := rest.lstrip(b"\0"):
                x += len(rest) - len(trimmed)
                column = across.tile_of(x)
                if (place := (column, row)) not in changed:
                    self._check_room(len(changed) + 1)
                    changed[place] = np.zeros((self._side, self._side), np.uint8)
                    changed[place] |= before.get(place, 0)
                left, length = x - across.start(column), across.start(column + 1) - x
                part, rest, x = trimmed[:length], trimmed[length:], x + length
                changed[place][y - down.start(row), left : left + len(part)] ^= np.frombuffer(
                    part, np.uint8
                )
        return {**before, **changed}

    def _stored(self, like: RangedTiles, squares: Mapping[Cell, Matrix]) -> _Store:
        """These tiles in new arrays, with room for their neighbours. They are not yet linked."""
        near = {self._beside(place, direction) for place in squares for direction in range(AROUND)}
        capacity = min(FIRST_TILE + 2 * len(near), self._check_room(len(squares)))
        area = self._side**2
        tiles = like.copy(
            used=FIRST_TILE,
            counted=0,
            cells=zeros(capacity * area + _VECTOR, BYTE),
            changes=zeros(capacity * area // _VECTOR, LONG),
            records=zeros(capacity * RECORD, LONG),
            requests=zeros(capacity * AROUND, LONG),
        )
        cells = np.asarray(tiles.cells)[:-_VECTOR].reshape(capacity, self._side, self._side)
        store = _Store(tiles, cells, {}, {}, tiles.elapsed)
        for place, matrix in squares.items():
            cells[self._add(store, place)] = matrix
        self._native.measure_ranged(tiles)
        return store

    def _beside(self, place: Cell, direction: int) -> Cell | None:
        """The neighbouring place, or None beyond a wall."""
        found = []
        for axis, tile in (
            (self._across, place[0] + direction % 3),
            (self._down, place[1] + direction // 3),
        ):
            found.append((tile - 1) % axis.tiles if axis.bounded else tile - 1)
            if found[-1] != tile - 1 and self._rule.grid.kind != TORUS:
                return None
        return found[0], found[1]

    def _corner(self, place: Cell) -> Cell:
        return self._across.start(place[0]), self._down.start(place[1])

    def _add(self, store: _Store, place: Cell) -> int:
        """If this is interrupted, it leaves at worst an empty tile that nothing links to."""
        tile, records = store.tiles.used, store.tiles.records
        (x, y), (right, bottom) = self._corner(place), self._corner((place[0] + 1, place[1] + 1))
        at = tile * RECORD
        records[at + WIDTH], records[at + HEIGHT] = right - x, bottom - y
        records[at + PARITY] = (x + y - sum(self._rule.grid.corner)) % 2
        records[at + LINKS + AROUND // 2], store.places[tile] = tile, place
        store.tiles.used += 1
        store.numbers[place] = tile
        return tile

    @property
    def generation(self) -> int:
        return self._store.tiles.elapsed + self._store.skipped

    @property
    def memory(self) -> int:
        return len(self._store.cells) * self._tile_bytes + self._sums_bytes

    def work(self, target: int) -> None:
        store = self._store
        tiles, records = store.tiles, store.tiles.records
        if not tiles.population:
            self._store = store._replace(skipped=target - tiles.elapsed)
            return
        tiles.remaining = min(target - tiles.elapsed, _MOST_GENERATIONS)
        cells = _TERMS_PER_SLICE // (_TERMS_PER_CELL + tiles.term_count * tiles.parities)
        for request in tiles.requests[: self._native.advance_ranged(tiles, cells)]:
            tile, direction = divmod(request, AROUND)
            place, other = self._beside(store.places[tile], direction), WALL
            if place:
                if place not in store.numbers and tiles.used == len(store.cells):
                    self._make_room()
                    return
                other = store.numbers.get(place) or self._add(store, place)
                records[other * RECORD + LINKS + AROUND - 1 - direction] = tile
            records[tile * RECORD + LINKS + direction] = (
                other  # last, so that it is asked for again
            )

    def _make_room(self) -> None:
        old = self._store
        new = self._stored(old.tiles, self._squares())
        if new.made_at == old.made_at and len(new.cells) <= len(old.cells):
            raise out_of_memory("tiles", self.max_memory)
        self._store = new

    def _squares(self) -> dict[Cell, Matrix]:
        return {self._store.places[tile]: self._store.cells[tile] for tile in self._occupied()}

    def _occupied(self) -> list[int]:
        populations = self._store.tiles.records[POPULATION::RECORD]
        return [tile for tile, population in enumerate(populations) if population]

    def toggled(self, cells: Contents, settings: Settings) -> Self:
        squares = self._toggled(self._squares(), CellSet(cells).blocks())
        self._store = self._stored(self._store.tiles.copy(elapsed=0), squares)
        return self

    def _parts(self, box: Box | None = None) -> Iterator[tuple[int, int, Matrix]]:
        """The states around each tile's cells, as far as they are in the box, and their corner."""
        store = self._store
        for tile in self._occupied():
            x, y = self._corner(store.places[tile])
            left, top, right, bottom = store.tiles.records[tile * RECORD + BOX :][:4]
            if box is not None:
                left, right = max(left, box.x - x), min(right, box.x + box.width - x)
                top, bottom = max(top, box.y - y), min(bottom, box.y + box.height - y)
            if left < right and top < bottom:
                yield x + left, y + top, store.cells[tile, top:bottom, left:right]

    def population(self) -> int:
        return self._store.tiles.population

    def bounds(self) -> Box | None:
        edges = [(x, y, x + part.shape[1] - 1, y + len(part) - 1) for x, y, part in self._parts()]
        if not edges:
            return None
        lefts, tops, rights, bottoms = zip(*edges, strict=True)
        return box_between(min(lefts), min(tops), max(rights), max(bottoms))

    def contents(self, box: Box | None = None) -> Contents:
        if self.population() > MAX_PATTERN_CELLS:
            check_pattern_size(sum(int(np.count_nonzero(part)) for _, _, part in self._parts(box)))
        cells: list[Cell] = []
        states: list[int] = []
        for x, y, part in self._parts(box):
            rows, columns = part.nonzero()
            cells += zip(
                map(x.__add__, columns.tolist()), map(y.__add__, rows.tolist()), strict=True
            )
            states += part[rows, columns].tolist()
        return (
            frozenset(cells) if self._rule.states == 2 else States(zip(cells, states, strict=True))
        )

    def export(self) -> Planes:
        return Planes.from_arrays(list(self._parts()), self._rule.states)

    def unpack(self, box: Box, matrix: memoryview) -> None:
        whole = np.asarray(matrix).reshape(box.height, box.width)
        for x, y, part in self._parts(box):
            whole[y - box.y :, x - box.x :][: len(part), : part.shape[1]] = part

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        window = Window()
        window.prepare_paint(box, cells_per_pixel)
        pixels = np.asarray(window.pixels).reshape(window.rows, window.columns)
        for x, y, part in self._parts(box):
            counts, under = (part > 0).astype(np.int32), []
            for axis, offset in enumerate((y - box.y, x - box.x)):
                first, inside = divmod(offset, cells_per_pixel)
                starts = [0, *range(cells_per_pixel - inside, part.shape[axis], cells_per_pixel)]
                counts = np.add.reduceat(counts, starts, axis)
                under.append(slice(first, first + len(starts)))
            pixels[tuple(under)] += counts
        return window.density_map(min(cells_per_pixel**2, 1e300))


def _without_tiles(rule: Rule, side: int) -> RangedTiles:
    """The rule as compiled code reads it, and room for its sums."""
    ranged = rule.ranged
    assert ranged
    directions, terms = ranged.differences
    narrow = len(ranged.possible) <= 256
    pairs = min(sum(term[2] == sign for term in each) for each in terms for sign in (1, -1))
    phases = (ranged.counts(rule.background_at(n), rule.background_at(n + 1)) for n in (0, 1))
    counts = list(chain.from_iterable(phases))
    weights = [(state, weight) for state, weight in enumerate(ranged.state_weights) if weight]
    margin = 1 + sum(dy for _, dy in directions)
    sums = (margin + side + 1) * side
    return RangedTiles(
        side=side,
        radius=ranged.radius,
        states=rule.states,
        weights=_flat(weights),
        weight_count=len(weights),
        directions=_flat(directions),
        direction_count=len(directions),
        margin=margin,
        terms=_flat(term for each in terms for term in _in_pairs(each, pairs)),
        term_count=len(terms[0]),
        offsets=zeros(sum(map(len, terms)) + 1, LONG),
        parities=len(terms),
        pair_count=pairs,
        counts=_flat((-run[0], len(run) - 1) for each in counts for run in runs_of(each)),
        count_starts=_flat([accumulate(map(len, counts), initial=0)]),
        narrow=narrow,
        byte_sums=zeros(sums if narrow else 0, BYTE),
        word_sums=zeros(0 if narrow else sums, WORD),
    )


def _in_pairs(terms: list[Term], pairs: int) -> list[Term]:
    plus, minus = ([term for term in terms if term[2] == sign][:pairs] for sign in (1, -1))
    paired = list(chain.from_iterable(zip(plus, minus, strict=True)))
    return paired + sorted(set(terms).difference(paired))


def _flat(rows: Iterable[Iterable[int]]) -> Longs:
    values = [*chain.from_iterable(rows), 0]  # an array may not be empty
    return longs(values, len(values))
