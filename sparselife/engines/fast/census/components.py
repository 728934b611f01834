"""Finding the components of any cells, by the compiled flood fill."""

import struct
from functools import lru_cache

from sparselife.cells.components import Component
from sparselife.cells.data import CellSet
from sparselife.engines.fast.batches import STRIP_WORDS, pack
from sparselife.engines.fast.census.arrays import FloodFill, cell_set
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import LONG, zeros
from sparselife.geometry import Cells

_LARGEST_REMEMBERED = 1024  # bytes


def flood_fill(cells: Cells) -> list[Component] | None:
    """The components, or None if some cell lies beyond the reach of compiled code."""
    batches = list(pack(CellSet(cells)))
    if not batches or any(any(batch.origin) for batch in batches):
        return None
    strips = memoryview(bytearray().join(batch.strips for batch in batches)).cast(LONG)
    fill = FloodFill(strips=strips, components=zeros(3 * len(cells), LONG))
    fill.strip_count = len(strips) // STRIP_WORDS
    pending = cell_set(len(cells), len(cells))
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
