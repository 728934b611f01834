"""Putting a pattern into the node table, from a plain quadtree or from batches of strips."""

from collections.abc import Iterable

import numpy as np

from sparselife import quadtree
from sparselife.engines.hashlife.state import BASE_LEVEL, DRAFT_LONGS, Draft
from sparselife.engines.hashlife.store import Store
from sparselife.engines.machine import out_of_memory
from sparselife.engines.native.struct import Longs
from sparselife.engines.packed.batch import STRIP_BITS, Batch, X, Y, pack
from sparselife.engines.packed.window import Window
from sparselife.quadtree import Quadtree

_FIRST_DRAFT_ROWS = 1 << 10
_LEVEL, _PARTS = 0, slice(1, None)
_SIGN = 1 << 63


def load_tree(store: Store, plain: Quadtree) -> None:
    if plain.level < BASE_LEVEL:
        load_batches(store, pack(plain.strips()))
        return
    rows = [
        (quadtree.LEAF_LEVEL, (node ^ _SIGN) - _SIGN, 0, 0, 0) if isinstance(node, int) else node
        for node in (0, *plain.nodes)
    ]
    _enter(store, Draft(rows=np.array(rows, np.int64), first=1))


def load_batches(store: Store, batches: Iterable[Batch]) -> None:
    """OverflowError if a cell is beyond the reach of compiled code."""
    draft = Draft(rows=np.zeros((_FIRST_DRAFT_ROWS, DRAFT_LONGS), np.int64))
    draft.first = _FIRST_DRAFT_ROWS - 1
    draft.rows[-1, _LEVEL] = BASE_LEVEL
    for batch in batches:
        strips = batch.absolute()
        if len(strips):
            _widen(draft, _level_to_hold(strips))
            _add(store, draft, strips)
    _enter(store, draft)


def _level_to_hold(strips: Longs) -> int:
    return (int(np.abs(strips[:, X : Y + 1]).max()) + STRIP_BITS).bit_length() + 1


def _add(store: Store, draft: Draft, strips: Longs) -> None:
    left, top = quadtree.root_corner(int(draft.rows[-1, _LEVEL]))
    source, added = Window(strips=strips, left=left, top=top), 0
    while True:
        added = store.native.draft_strips(draft, len(draft.rows) - 1, source, added, len(strips))
        if added == len(strips):
            return
        _shift(draft, below=len(draft.rows))


def _shift(draft: Draft, *, below: int = 0, above: int = 0) -> None:
    """Add blank rows before and after those of a draft."""
    rows = np.zeros((below + len(draft.rows) + above, DRAFT_LONGS), np.int64)
    moved = rows[below : below + len(draft.rows)]
    moved[:] = draft.rows
    links = moved[:, _PARTS]
    np.add(links, below, out=links, where=(links != 0) & (moved[:, :1] > quadtree.LEAF_LEVEL))
    draft.rows, draft.first = rows, draft.first + below


def _widen(draft: Draft, level: int) -> None:
    """Surround the root with empty space until it has this level."""
    root = len(draft.rows) - 1
    root_level, *parts = draft.rows[root].tolist()
    if level <= root_level:
        return
    # The old root's row is left unused; its parts are each wrapped in a chain of new rows.
    draft.rows[root] = 0
    added = []
    for part_level in range(root_level, level):
        for quadrant, part in enumerate(parts):
            added.append([part_level, *(part * (inner == 3 - quadrant) for inner in range(4))])
            parts[quadrant] = root + len(added)
    added.append([level, *parts])
    _shift(draft, above=len(added))
    draft.rows[root + 1 :] = added


def _enter(store: Store, draft: Draft) -> None:
    tree, count = store.tree, len(draft.rows)
    draft.numbers = np.zeros(count, np.uint32)
    entered = draft.first
    while (entered := store.native.enter_draft(tree, draft, entered, count)) < count:
        if not store.can_grow:
            raise out_of_memory("hashlife", store.max_memory)
        for _ in store.grow():
            pass
    tree.root, tree.level = int(draft.numbers[-1]), int(draft.rows[-1, _LEVEL])
    store.allow_levels(tree.level)
    store.native.trim_root(tree)
