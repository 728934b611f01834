"""Which engine can run what, and starting one by name. The fast ones are imported on first use."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from sparselife import body as bodies
from sparselife import extras
from sparselife.body import Body
from sparselife.engines.base import Engine
from sparselife.engines.sets import SetsEngine
from sparselife.errors import RuleError
from sparselife.grid import PLANE, TORUS
from sparselife.quadtree import Quadtree
from sparselife.rule import Rule

if TYPE_CHECKING:
    from sparselife.engines.hashlife.engine import HashLifeEngine
    from sparselife.engines.packed.batch import Batch
    from sparselife.engines.tiles.engine import TilesEngine

SETS, TILES, HASHLIFE = "sets", "tiles", "hashlife"
_MOST_CELLS_TO_LIST_SLOWLY = 1_000_000  # from a tree, in Python
_FAST_MODULES = ("numba", "llvmlite", "numpy")


# An engine that starts while another holds the cells gets this fraction, 1/4, of max_memory.
GUEST_SHARE = 4


class Job(NamedTuple):
    rule: Rule
    threads: int
    max_memory: int


@cache
def fast_installed() -> bool:
    return extras.installed(*_FAST_MODULES)


def supports(name: str, rule: Rule) -> bool:
    grid = rule._grid
    if name == TILES:
        return grid.kind in (PLANE, TORUS) and not (grid.shift_x or grid.shift_y)
    return name == SETS or not grid.bounded


def start(name: str, source: Body | Engine, job: Job) -> Engine:
    """Start an engine at generation 0, on plain cells or on those of another engine."""
    rule, threads, max_memory = job
    if not supports(name, rule):
        able = "walled planes and plain tori" if name == TILES else "no bounded grids"
        raise RuleError(f"the {name} engine cannot run {rule}: it runs {able}; the auto engine can")
    if name == SETS:
        return SetsEngine(
            source.cells() if isinstance(source, Engine) else source, rule, max_memory
        )
    if not fast_installed():
        extras.require("fast", f"the {name} engine", *_FAST_MODULES)
    if name == TILES:
        return _start_tiles(source, rule, threads, max_memory)
    return _start_hashlife(source, rule, max_memory)


def _start_tiles(source: Body | Engine, rule: Rule, threads: int, max_memory: int) -> TilesEngine:
    from sparselife.engines.tiles.engine import TilesEngine

    if isinstance(source, Quadtree):
        population = source.population()
        TilesEngine.check_could_hold(population, max_memory)
        if population > _MOST_CELLS_TO_LIST_SLOWLY:
            source = _start_hashlife(source, rule, max_memory)
    return TilesEngine(_batches(source), rule, threads, max_memory)


def _start_hashlife(source: Body | Engine, rule: Rule, max_memory: int) -> HashLifeEngine:
    from sparselife.engines.hashlife.engine import HashLifeEngine

    if isinstance(source, Quadtree):
        return HashLifeEngine(source, rule, max_memory)
    try:
        return HashLifeEngine(_batches(source), rule, max_memory)
    except OverflowError:
        body = source.export() if isinstance(source, Engine) else source
        return HashLifeEngine(bodies.as_tree(body), rule, max_memory)


def _batches(source: Body | Engine) -> Iterable[Batch]:
    from sparselife.engines.packed.batch import pack
    from sparselife.engines.packed.engine import PackedEngine

    if isinstance(source, PackedEngine):
        return source.batches()
    body = source.export() if isinstance(source, Engine) else source
    return pack(body.strips() if isinstance(body, Quadtree) else body)
