"""Writes a rule's kernel: the three functions that `Kernel` describes, on the bits of `layout`."""

from collections.abc import Sequence
from functools import reduce

from llvmlite import ir

from sparselife.cells.planes import plane_count
from sparselife.engines.fast.kernel import layout
from sparselife.engines.fast.kernel.function import BAND, HALF, WORD, Function, Square, Value, splat
from sparselife.engines.fast.kernel.gates import ByGates
from sparselife.engines.fast.kernel.layout import (
    BANDS,
    DIRECTIONS,
    HALO,
    LANES,
    LEAF_LANES,
    TILE_SIDE,
    TILE_WORDS,
)
from sparselife.engines.fast.kernel.tree_walk import ByTree
from sparselife.rules.transitions import Transitions

_LEAF = ir.VectorType(HALF, layout.LEAF16_SIDE)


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
    bands = [f.load(BAND, square, band * LANES) for band in range(rule.planes * BANDS)]
    for band, cells in enumerate(rule.evolve(f, bands, *time)):
        f.store(cells, square, band * LANES)
    f.code.ret_void()


def _step_leaves(f: Function, rule: Assembly) -> None:
    *quadrants, centre, generations, first = f.args
    nw, ne, sw, se = (f.load(_LEAF, quadrant) for quadrant in quadrants)
    bands = []
    for band in range(BANDS):
        rows = range(band * LEAF_LANES, (band + 1) * LEAF_LANES)
        side_by_side = [index for row in rows for index in (row, row + layout.LEAF16_SIDE)]
        north, south = f.shuffle(nw, ne, side_by_side), f.shuffle(sw, se, side_by_side)
        bands.append(f.code.bitcast(f.shuffle(north, south, range(2 * LANES)), BAND))
    bands = [
        f.code.lshr(cells, splat(layout.LEAF_MARGIN))
        for cells in rule.evolve(f, bands, generations, first)
    ]
    middle = range(layout.LEAF_MARGIN // BANDS, layout.LEAF_MARGIN // BANDS + LEAF_LANES)
    middles = [*middle, *(lane + LANES for lane in middle)]
    upper, lower = f.shuffle(bands[0], bands[1], middles), f.shuffle(bands[2], bands[3], middles)
    f.store(f.code.trunc(f.shuffle(upper, lower, range(2 * LANES)), _LEAF), centre)
    f.code.ret_void()


def _step_tiles(f: Function, rule: Assembly) -> None:
    current, following, earlier, all_links, tiles, count, reports, *time = f.args
    code, words = f.code, rule.planes * TILE_WORDS
    places = [(plane * TILE_WORDS, band) for plane in range(rule.planes) for band in range(BANDS)]
    with f.repeat(count, []) as index:
        tile = f.load(WORD, tiles, index)
        links = f.item(all_links, tile, DIRECTIONS)
        own = f.item(current, tile, words)
        around = [
            f.item(current, f.load(WORD, links, direction), words)
            for direction in range(DIRECTIONS)
        ]
        square = [_band_with_halo(f, own, around, *place) for place in places]
        before, changed = f.item(earlier, tile, words), []
        for (plane, band), cells in zip(places, rule.evolve(f, square, *time), strict=True):
            rows = range(band, layout.SIDE, BANDS)
            interior = [layout.INTERIOR * (HALO <= row < HALO + TILE_SIDE) for row in rows]
            cells = code.and_(cells, ir.Constant(BAND, interior))
            changed.append(code.xor(cells, f.load(BAND, before, plane + band * LANES)))
            f.store(cells, f.item(following, tile, words), plane + band * LANES)
        changes = [reduce(code.or_, changed[band::BANDS]) for band in range(BANDS)]
        _report(f, changes, tile, f.load(BAND, links), f.item(reports, index, layout.REPORT_WORDS))
    code.ret_void()


def _band_with_halo(
    f: Function, own: Value, around: Sequence[Value], plane: int, band: int
) -> Value:
    """The first two bands begin with a row from the north, the last two end with the south's."""
    if band < HALO:
        beyond, source, lane = (layout.NW, layout.N, layout.NE), LANES - 1, 0
    else:
        beyond, source, lane = (layout.SW, layout.S, layout.SE), 0, LANES - 1
    lanes = [index + LANES * (index == lane) for index in range(LANES)]
    west, middle, east = (
        f.shuffle(
            f.load(BAND, tile, plane + band * LANES),
            f.broadcast(f.load(WORD, around[direction], plane + band * LANES + source)),
            lanes,
        )
        for tile, direction in zip((around[layout.W], own, around[layout.E]), beyond, strict=True)
    )
    sides = f.code.or_(f.code.lshr(west, splat(TILE_SIDE)), f.code.shl(east, splat(TILE_SIDE)))
    return f.code.or_(middle, sides)


def _report(f: Function, changes: list[Value], tile: Value, links: Value, report: Value) -> None:
    """Write which neighbours see a change, without a branch for the processor to mispredict."""
    code, zeros = f.code, splat(0)
    # The bottom two rows are the last lanes of bands 0 and 1; the top two, the first of 2 and 3.
    bottom, top = code.or_(changes[0], changes[1]), code.or_(changes[2], changes[3])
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
