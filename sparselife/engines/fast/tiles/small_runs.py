"""A whole small run in one compiled call, on tiles that are kept for the next.

People place, advance and compare thousands of times over, and making an engine for each such run
would take far longer than the run does.
"""

import struct
from itertools import chain

from sparselife.cells.data import CellSet
from sparselife.engines.contract import Settings
from sparselife.engines.fast import Pool
from sparselife.engines.fast.tiles.engine import TilesEngine
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import LONG, Longs, Struct, zeros
from sparselife.geometry import Cells
from sparselife.rule import Rule

MOST_CELLS = 2_048


class SmallRun(Struct):
    pairs: Longs  # x and y of each cell, before the run and then after it


def _new_engine(rule: Rule) -> tuple[TilesEngine, SmallRun]:
    engine = TilesEngine(CellSet(), Settings(rule, threads=1, max_memory=1 << 20))
    return engine, SmallRun(pairs=zeros(2 * MOST_CELLS, LONG))


_pool = Pool(_new_engine, most_rules=16)


def advance(cells: Cells, rule: Rule, generations: int) -> Cells | None:
    """The cells so much later, or None if the run turns out not to be small."""
    if len(cells) > MOST_CELLS:
        return None
    (engine, run), give_back = _pool.take(rule)
    try:
        struct.pack_into(f"{2 * len(cells)}{LONG}", run.pairs, 0, *chain.from_iterable(cells))
    except struct.error:  # a coordinate beyond 64 bits
        count = -1
    else:
        count = library.loaded["tiles"].run_small(engine.tiles, run, len(cells), generations)
    later = frozenset(struct.iter_unpack(2 * LONG, run.pairs[: 2 * count])) if count >= 0 else None
    give_back((engine, run))
    return later
