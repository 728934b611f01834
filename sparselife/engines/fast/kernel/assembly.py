"""Writes a rule's kernel: the three functions that `Kernel` describes, on the bits of `layout`."""

from collections.abc import Sequence
from functools import reduce

from llvmlite import ir

from sparselife.cells.strips import plane_count
from sparselife.engines.fast.kernel import layout
from sparselife.engines.fast.kernel.function import (
    BAND,
    HALF,
    VECTOR,
    WORD,
    Function,
    Square,
    Value,
    splat,
)
from sparselife.engines.fast.kernel.gates import ByGates
from sparselife.engines.fast.kernel.layout import (
    BANDS,
    DIRECTIONS,
    HALO,
    LANES,
    ROWS,
    TILE_SIDE,
    TILE_WORDS,
    VECTOR_LANES,
    VECTORS,
)
from sparselife.engines.fast.kernel.tree_walk import ByTree
from sparselife.rules.transitions import Transitions

_LEAF = ir.VectorType(HALF, layout.LEAF16_SIDE)
_LEAF_ROWS = [row for band in range(BANDS) for row in range(band, layout.LEAF16_SIDE, BANDS)]


class Assembly:
    """`text` is a rule's kernel. Keep this while the kernel is in use, for the sake of its tree."""

    def __init__(self, transitions: Transitions) -> None:
        self.planes = plane_count(transitions.states)
        self._by_tree = ByTree(transitions.tree) if transitions.states > 2 else None
        self._method = ByGates(transitions) if transitions.tables else self._by_tree
        module = ir.Module()
        _step_tiles(Function(module, "step_tiles", 9), self)
        _step_square(Function(module, "step_square", 3), self)
        if self._by_tree:
            self._by_tree.step_leaves(Function(module, "step_leaves", 7))
        else:
            _step_leaves(Function(module, "step_leaves", 7), self)
        self.text = str(module)

    def evolve(self, f: Function, square: Square, generations: Value, first: Value) -> Square:
        """Each generation spoils one more cell inwards from every edge of the square."""
        assert self._method
        square = list(square)
        with f.repeat(generations, square) as elapsed:
            square[:] = self._method.step(f, list(square), f.code.add(first, elapsed))
        return square


def _step_square(f: Function, rule: Assembly) -> None:
    square, *time = f.args
    words = range(0, rule.planes * layout.SIDE, VECTOR_LANES)
    vectors = rule.evolve(f, [f.load(VECTOR, square, word) for word in words], *time)
    for word, cells in zip(words, vectors, strict=True):
        f.store(cells, square, word)
    f.code.ret_void()


def _step_leaves(f: Function, rule: Assembly) -> None:
    *quadrants, centre, generations, first = f.args
    nw, ne, sw, se = (f.load(_LEAF, quadrant) for quadrant in quadrants)
    side = layout.LEAF16_SIDE
    west, east = f.shuffle(nw, sw, range(2 * side)), f.shuffle(ne, se, range(2 * side))
    places = [row // side * side + _LEAF_ROWS.index(row % side) for row in ROWS]
    halves = [half for place in places for half in (place, place + 2 * side)]
    square = [
        f.code.bitcast(f.shuffle(west, east, some), VECTOR)
        for some in (halves[: 2 * VECTOR_LANES], halves[2 * VECTOR_LANES :])
    ]
    margin = layout.LEAF_MARGIN
    even, odd = (
        f.code.lshr(rows, splat(margin)) for rows in rule.evolve(f, square, generations, first)
    )
    middle = f.shuffle(even, odd, [ROWS.index(margin + row) for row in _LEAF_ROWS])
    f.store(f.code.trunc(middle, _LEAF), centre)
    f.code.ret_void()


def _step_tiles(f: Function, rule: Assembly) -> None:
    current, following, earlier, all_links, tiles, count, reports, *time = f.args
    code, words = f.code, rule.planes * TILE_WORDS
    starts = [
        plane + n * VECTOR_LANES for plane in range(0, words, TILE_WORDS) for n in range(VECTORS)
    ]
    # The same lanes are the tile's own among the even rows and among the odd.
    interior = [layout.INTERIOR * (HALO <= row < HALO + TILE_SIDE) for row in ROWS[:VECTOR_LANES]]
    with f.repeat(count, []) as index:
        tile = f.load(WORD, tiles, index)
        links = f.item(all_links, tile, DIRECTIONS)
        own = f.item(current, tile, words)
        around = [
            f.item(current, f.load(WORD, links, direction), words)
            for direction in range(DIRECTIONS)
        ]
        square = [_with_halo(f, own, around, start) for start in starts]
        before, changes = f.item(earlier, tile, words), []
        for start, cells in zip(starts, rule.evolve(f, square, *time), strict=True):
            cells = code.and_(cells, ir.Constant(VECTOR, interior))
            changes.append(code.xor(cells, f.load(VECTOR, before, start)))
            f.store(cells, f.item(following, tile, words), start)
        report = f.item(reports, index, layout.REPORT_WORDS)
        _report(f, reduce(code.or_, changes), tile, f.load(BAND, links), report)
    code.ret_void()


def _with_halo(f: Function, own: Value, around: Sequence[Value], start: int) -> Value:
    """The even rows, or the odd. The first is the north's last, and the last the south's first."""
    columns = []
    for north, tile, south in (
        (around[layout.NW], around[layout.W], around[layout.SW]),
        (around[layout.N], own, around[layout.S]),
        (around[layout.NE], around[layout.E], around[layout.SE]),
    ):
        rows = f.load(VECTOR, tile, start)
        for beyond, row, lane in ((north, TILE_SIDE, 0), (south, HALO, VECTOR_LANES - 1)):
            word = f.broadcast(f.load(WORD, beyond, start + ROWS.index(row)), VECTOR_LANES)
            rows = f.shuffle(
                rows, word, [n + VECTOR_LANES * (n == lane) for n in range(VECTOR_LANES)]
            )
        columns.append(rows)
    west, middle, east = columns
    sides = f.code.or_(f.code.lshr(west, splat(TILE_SIDE)), f.code.shl(east, splat(TILE_SIDE)))
    return f.code.or_(middle, sides)


def _report(f: Function, changes: Value, tile: Value, links: Value, report: Value) -> None:
    """Write which neighbours see a change, without a branch for the processor to mispredict."""
    code, zeros = f.code, ir.Constant(BAND, None)
    # The bottom two rows are the last lanes of bands 0 and 1; the top two, the first of 2 and 3.
    bottom, top = (f.shuffle(changes, changes, range(n, n + LANES)) for n in (0, LANES))
    anywhere = reduce(
        lambda rows, span: code.or_(rows, f.shuffle(rows, rows, [i ^ span for i in range(LANES)])),
        (4, 2, 1),
        code.or_(bottom, top),
    )
    ends = f.shuffle(top, bottom, [0] * 4 + [2 * LANES - 1] * 4)
    rows = f.shuffle(
        ends, anywhere, [i + LANES * (i in (layout.W, layout.E)) for i in range(LANES)]
    )
    west, whole, east = layout.WEST_EDGE, layout.INTERIOR, layout.EAST_EDGE
    columns = ir.Constant(BAND, [west, whole, east, west, east, west, whole, east])
    unaffected = code.icmp_unsigned("==", code.and_(rows, columns), zeros)
    absent = code.icmp_unsigned("==", links, zeros)
    f.store(code.select(code.or_(unaffected, absent), f.broadcast(tile), links), report)
    wanted = f.lane_bits(code.and_(absent, code.not_(unaffected)))
    changed = code.icmp_unsigned("!=", code.extract_element(anywhere, WORD(0)), WORD(0))
    summary = code.or_(wanted, code.select(changed, WORD(layout.CHANGED), WORD(0)))
    f.store(summary, report, DIRECTIONS)
