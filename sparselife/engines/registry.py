"""The engines by name: what each can run, and getting it ready. Each is imported on first use."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pkgutil import resolve_name
from types import ModuleType
from typing import NamedTuple

from sparselife.cells.strips import plane_count
from sparselife.engines.contract import Engine
from sparselife.errors import RuleError, SparseLifeError, warn
from sparselife.rule import CONWAY, Rule
from sparselife.support import extras

SETS, PYHASHLIFE, TILES, HASHLIFE = "sets", "pyhashlife", "tiles", "hashlife"
BITBOARD = "bitboard"


class Entry(NamedTuple):
    path: str  # "module:Class"
    runs: Callable[[Rule], bool] = lambda rule: True
    rules: str = "every rule and grid"  # what `runs` accepts, in words for an error
    compiled: bool = False
    # Roughly, in seconds: getting it ready for Life, and then for each other rule.
    first_use: float = 0
    new_rule: float = 0


def _suits_hashlife(rule: Rule) -> bool:
    return not (rule.grid.bounded or rule.ranged)


_NOT_FOR_HASHLIFE = "no bounded grids and no Larger than Life"
_RANGED_TILES = "sparselife.engines.fast.ranged.engine:RangedTilesEngine"

ENGINES = {
    SETS: Entry("sparselife.engines.sets:SetsEngine"),
    PYHASHLIFE: Entry(
        "sparselife.engines.pyhashlife.engine:PyHashLifeEngine",
        _suits_hashlife,
        _NOT_FOR_HASHLIFE,
        first_use=0.003,
        new_rule=0.02,
    ),
    TILES: Entry(
        "sparselife.engines.fast.tiles.engine:TilesEngine",
        compiled=True,
        first_use=0.08,
        new_rule=0.2,
    ),
    HASHLIFE: Entry(
        "sparselife.engines.fast.hashlife.engine:HashLifeEngine",
        _suits_hashlife,
        _NOT_FOR_HASHLIFE,
        compiled=True,
        first_use=0.08,
        new_rule=0.2,
    ),
}

_LARGEST_BITBOARD = 1 << 24  # cells; a generation then takes some tens of milliseconds
# With the one that has no name for users, since `auto` always knows when it is best.
_ALL = ENGINES | {
    BITBOARD: Entry(
        "sparselife.engines.bitboard:BitboardEngine",
        lambda rule: (
            not rule.ranged and 0 < rule.grid.width * rule.grid.height <= _LARGEST_BITBOARD
        ),
    )
}

_FAST_MODULES = ("numba", "llvmlite", "numpy")
_SECOND_LINK = 0.005  # seconds to get one compiled engine ready, once another is
_TREE_WALK_COST = 50  # of a kernel that walks a decision tree, as a multiple of Life's
SHORTEST_ACCELERATED_JOB = 0.002  # seconds in Python


class Unusable(SparseLifeError):
    """A compiled engine is installed, but is too old, or does not compile or load."""


# What this process has done so far.
_used: set[str] = set()
# Whether the engine is a compiled one, and the hash of a rule that it is ready for. Keeping just
# the hash lets a large rule be freed. Every engine starts ready for Life.
_rules_prepared: set[tuple[bool, int]] = {
    (compiled, hash(CONWAY.transitions)) for compiled in (False, True)
}
_failures: list[str] = []
_resolve = cache(resolve_name)


def engine_class(name: str, rule: Rule) -> type[Engine]:
    """Get an engine ready for a rule, however long that takes, or raise the reason why not."""
    entry = _ALL[name]
    if not entry.runs(rule):
        raise RuleError(
            f"the {name} engine cannot run {rule}: it runs {entry.rules}; the auto engine can"
        )
    if startup_seconds(name, rule):
        if entry.compiled:
            extras.require("fast", f"the {name} engine", *_FAST_MODULES)
        _load(name, rule, wait=True)
    return _class_for(name, rule)


def _class_for(name: str, rule: Rule) -> type[Engine]:
    found: type[Engine] = _resolve(
        _RANGED_TILES if name == TILES and rule.ranged else _ALL[name].path
    )
    return found


@cache
def fast_installed() -> bool:
    return extras.installed(*_FAST_MODULES)


def usable(rule: Rule) -> list[str]:
    """The engines that can run a rule here, as far as is known without loading any."""
    fast = fast_installed() and not _failures
    return [name for name, e in _ALL.items() if e.runs(rule) and (fast or not e.compiled)]


def startup_seconds(name: str, rule: Rule) -> float:
    """About how long `prepare` would keep the caller waiting; 0 if the engine is ready."""
    entry = _ALL[name]
    if not entry.new_rule:
        return 0
    seconds = 0 if name in _used else entry.first_use
    if seconds and entry.compiled and any(_ALL[other].compiled for other in [*_used]):
        seconds = _SECOND_LINK
    if (entry.compiled, hash(rule.transitions)) in _rules_prepared:
        return seconds
    return seconds + entry.new_rule


def kernel_cost(rule: Rule) -> int:
    """Roughly how many times as long as under Life a tile takes."""
    return plane_count(rule.states) if rule.transitions.tables else _TREE_WALK_COST


def prepare(name: str, rule: Rule, *, wait: bool = False) -> bool:
    """Whether an engine is now ready. If it has yet to be compiled, that goes on in the background.

    One that cannot be had brings a warning, and the process does without compiled engines.
    """
    if name not in usable(rule):
        return False
    try:
        return not startup_seconds(name, rule) or _load(name, rule, wait=wait)
    except Unusable as error:
        _failures.append(str(error))
        warn(f"{error}; carrying on in pure Python")
        return False


def _load(name: str, rule: Rule, *, wait: bool) -> bool:
    entry = _ALL[name]
    if entry.compiled and not _link(name, rule, wait=wait):
        return False
    _used.add(name)
    for phase in (rule, rule.after(1)):
        _rules_prepared.add((entry.compiled, hash(phase.transitions)))
    return True


def _link(name: str, rule: Rule, *, wait: bool) -> bool:
    try:
        from sparselife.engines.fast.kernel import kernel_for
        from sparselife.engines.jit import library

        if not library.is_available(name, wait=wait):
            return False
        if not rule.ranged:
            kernel_for(rule)
        _class_for(name, rule)
    except TimeoutError:  # an OSError, but from the user's own signal handler
        raise
    except (ImportError, OSError, RuntimeError, AttributeError) as error:
        raise Unusable(f"the {name} engine cannot be used: {error}") from error
    return True


def accelerator(name: str, seconds: float) -> ModuleType | None:
    """`fast.files` or `fast.trees`, if it would save time on work that takes Python so long.

    It is compiled with the tiles engine, so it is ready when that is, and is never waited for.
    """
    worthwhile = seconds >= max(SHORTEST_ACCELERATED_JOB, startup_seconds(TILES, CONWAY))
    if worthwhile and prepare(TILES, CONWAY):
        return import_module(f"sparselife.engines.fast.{name}")
    return None
