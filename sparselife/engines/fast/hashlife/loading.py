"""Putting a pattern into the node table, from a Quadtree or from batches of strips."""

import struct
from array import array
from collections.abc import Iterable, Iterator

from sparselife.cells import quadtree
from sparselife.cells.data import CellData
from sparselife.cells.leaves import leaf_folder
from sparselife.cells.quadtree import Quadtree
from sparselife.engines.contract import out_of_memory
from sparselife.engines.fast.batches import REACH, STRIP_BITS, STRIP_WORDS, Batch, pack
from sparselife.engines.fast.hashlife.tree import (
    BUILDER_LONGS,
    HEADROOM,
    KEEP_NOTHING,
    LEAF4_LEVEL,
    NEAR_LEVELS,
    Builder,
    Placement,
    Store,
)
from sparselife.engines.jit.struct import LONG, WORD, zeros

_FIRST_BUILDER_ROWS, _MOST_BUILDER_ROWS = 1 << 10, 1 << 22
_BUILDER_GROWTH = 8
_LEAF4_ROW = struct.Struct(f"{BUILDER_LONGS}Q")  # unsigned, since a state may have its top bit set
_BUILDER_SHARE = 8  # a builder has at most an eighth as many rows as the table may


def load(store: Store, cells: CellData | Iterator[Batch]) -> None:
    """A tree is taken node by node, unless it is no larger than a leaf of the table."""
    leaf_level = store.tree.leaf_level
    if not isinstance(cells, Quadtree) or cells.level <= leaf_level or not cells.node_count:
        _load_batches(store, pack(cells))
        return
    rows = _rows_of_states(cells) if leaf_level == LEAF4_LEVEL else cells.words()
    count = len(rows) // BUILDER_LONGS
    builder = Builder(rows=rows, count=count, first=1, root=count - 1)
    if leaf_level != LEAF4_LEVEL:
        store.native.join_quarters(builder)
    store.tree.level = cells.level
    _enter(store, builder)
    _finish(store)


def _rows_of_states(tree: Quadtree) -> "array[int]":
    """A Builder's rows, with each 8x8 leaf cut into four of 4x4 states."""
    rows = array(LONG, [0] * BUILDER_LONGS)

    def join(level: int, nw: int, ne: int, sw: int, se: int) -> int:
        if level == 1:  # a byte for each state, in rows of four
            return nw | ne << 8 | (sw | se << 8) << 32
        if level == LEAF4_LEVEL:
            rows.frombytes(_LEAF4_ROW.pack(level, nw | ne << 16, sw | se << 16, 0, 0))
        else:
            rows.extend((level, nw, ne, sw, se))
        return len(rows) // BUILDER_LONGS - 1

    tree.fold(leaf_folder(join), join)
    return rows


def _load_batches(store: Store, batches: Iterable[Batch]) -> None:
    tree, builder = store.tree, _new_builder(store, _FIRST_BUILDER_ROWS)
    for batch in batches:
        level = _level_for(batch)
        if tree.level < level:
            _enter(store, builder)
            _widen(store, level)
            builder = _new_builder(store, builder.count)
        source = _placed(batch, tree.level)
        added, count = 0, len(source.strips) // STRIP_WORDS
        while (added := store.native.build_strips(tree, builder, source, added, count)) < count:
            _enter(store, builder)
            full, builder = builder, _new_builder(store, _BUILDER_GROWTH * builder.count)
            if not full.root and builder.count <= full.count:  # too short for one strip
                raise out_of_memory("hashlife", store.max_memory)
    _enter(store, builder)
    _finish(store)


def toggle_batches(store: Store, batches: list[Batch]) -> None:
    """Toggle cells of the tree. One builder takes them all, so a failure changes none."""

    def fits(builder: Builder, batch: Batch) -> bool:
        source, count = _placed(batch, store.tree.level), len(batch.strips) // STRIP_WORDS
        return store.native.build_strips(store.tree, builder, source, 0, count) == count

    _widen(store, max(map(_level_for, batches), default=0))
    store.allow_levels(store.tree.level)
    builder = _new_builder(store, _FIRST_BUILDER_ROWS)
    while not all(fits(builder, batch) for batch in batches):
        full, builder = builder, _new_builder(store, _BUILDER_GROWTH * builder.count)
        if builder.count <= full.count:
            raise out_of_memory("hashlife", store.max_memory)
    _enter(store, builder)
    _finish(store)


def _level_for(batch: Batch) -> int:
    return (max(map(abs, batch.origin)) + batch.farthest() + STRIP_BITS).bit_length() + 1


def _placed(batch: Batch, level: int) -> Placement:
    # Counting from REACH before the origin keeps every strip's own part positive.
    (east, x), (south, y) = (
        divmod(origin - REACH - corner, 1 << NEAR_LEVELS)
        for origin, corner in zip(batch.origin, quadtree.root_corner(level), strict=True)
    )
    halves = (east, east + 1, south, south + 1)
    high = [half >> bit & 1 for bit in range(level - NEAR_LEVELS) for half in halves]
    return Placement(
        strips=batch.strips, plane=batch.plane, x=x + REACH, y=y + REACH, high=bytearray(high)
    )


def _new_builder(store: Store, wanted: int) -> Builder:
    """A Builder that is sure to fit in the table: a garbage collection would break its links."""
    rows = min(
        wanted, _MOST_BUILDER_ROWS, max(store.most_rows // _BUILDER_SHARE, _FIRST_BUILDER_ROWS)
    )
    if store.tree.count + rows + HEADROOM > store.most_rows:
        _collect(store)
        rows = min(rows, store.most_rows - store.tree.count - HEADROOM)
        if rows < max(store.most_rows // _BUILDER_SHARE**2, 1):
            raise out_of_memory("hashlife", store.max_memory)
    return Builder(rows=zeros(rows * BUILDER_LONGS, LONG), count=rows, first=rows)


def _widen(store: Store, level: int) -> None:
    tree = store.tree
    while tree.level < level:
        if not store.has_room(0) and not store.can_grow:
            _collect(store)
        if not store.native.widen_root(tree):
            _grow(store)


def _enter(store: Store, builder: Builder) -> None:
    if builder.root:
        count, entered = builder.count, builder.first
        builder.numbers = zeros(count, WORD)
        while (entered := store.native.enter_built(store.tree, builder, entered, count)) < count:
            _grow(store)
        store.tree.root = builder.numbers[builder.root]


def _grow(store: Store) -> None:
    if not store.can_grow:
        raise out_of_memory("hashlife", store.max_memory)
    store.begin_growing()
    store.finish()


def _collect(store: Store) -> None:
    store.begin_collecting(KEEP_NOTHING)
    store.finish()


def _finish(store: Store) -> None:
    store.allow_levels(store.tree.level)
    store.native.trim_root(store.tree)
