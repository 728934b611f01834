"""Which engine should have the cells: a pure function of what has been measured."""

from collections.abc import Mapping
from typing import NamedTuple

from sparselife.engines.registry import BITBOARD, HASHLIFE, PYHASHLIFE, SETS, TILES

# Rough costs in seconds, for one live cell and one generation.
SETS_COST, MULTI_STATE_SETS_COST, BEST_TILES_COST = 1.2e-6, 3.6e-6, 0.2e-9
# And on a bitboard, for a generation and for each cell of its area, under a rule that has a table.
_BITBOARD_CALL, _BITBOARD_CELL = 4e-6, 1.5e-9
# And of moving to another engine: in any case, and for each cell.
_MOVE, _MOVE_CELL = 200e-6, 15e-9

# HashLife is slow at first and may then be faster without limit. So whatever its rate, it gets this
# share of the time that tiles would need to finish. That is its warm-up budget.
WARM_UP_SHARE = 0.2
# A large tree in which each square of about a tile's size comes so many times is regular. HashLife
# will very likely win on it, and so gets all of the time that tiles would need for those squares.
REGULAR_COPIES, TILE_COST = 2, 25e-9
LONGEST_FIRST_WARM_UP = 2.0  # seconds; later ones may last as long as the whole run so far
_SHORTEST_CALL = 32  # generations; asked for fewer at a time, HashLife has no room to gain

_PYHASHLIFE_CALL, _PYHASHLIFE_CELL = 150e-6, 0.5e-6  # the least for a call, and to take in a cell
_COMPILING_GAIN = 50  # how many times faster hashlife is than pyhashlife
_LEAPING = 1e-6  # seconds for a generation, under which HashLife is doubling its jumps freely
_FIRST_LOOK = 0.003  # seconds in which a small pattern may show that it needs no compiled engine
# A compiled engine is due once all jobs in Python have together taken this many times its start-up.
_PATIENCE = 2
_VAST = 10**30  # beyond this all numbers are alike here, and floats cannot overflow


class Measurements(NamedTuple):
    current: str
    startup: Mapping[str, float]  # seconds to get each engine ready, of those that may be chosen
    population: int
    requested: int  # generations in the caller's present request
    remaining: int  # those of them still to run
    seconds: float = 0  # on the current engine, since the cells last moved
    failed_seconds: float = 0  # on the HashLife that the current engine took over from
    total_seconds: float = 0  # on all of them
    python_seconds: float = 0  # on pure Python engines, in every job of this process and rule
    cost: float = 0  # seconds for a generation on the current engine, lately
    shrinking: bool = False  # whether the population has just fallen sharply
    sets_cost: float = SETS_COST  # for a cell and a generation, under this rule
    tiles_cost: float = BEST_TILES_COST  # for a cell and a generation, when tiles last had them
    regular: bool = False  # whether the cells came as a regular tree, and are still in HashLife
    bitboard_cost: float = 0  # for a generation of this board


def bitboard_cost(area: int, kernel_cost: int) -> float:
    return (_BITBOARD_CALL + area * _BITBOARD_CELL) * kernel_cost


def choose(now: Measurements) -> str:
    """The engine to go on with, which is usually the current one."""
    if now.current in (SETS, PYHASHLIFE, BITBOARD):
        return _compiled_engine(now) or _python_engine(now)
    if now.current == TILES and HASHLIFE in now.startup and _worth_warming_up(now):
        return HASHLIFE
    if now.current == HASHLIFE and TILES in now.startup and _warm_up_has_failed(now):
        return TILES
    return now.current


def _compiled_engine(now: Measurements) -> str | None:
    """The compiled engine to move to, once this job or all the jobs so far repay its start-up."""
    cost = _on_sets(now) if now.current == SETS else now.cost
    ahead = 0 if cost < _LEAPING else _time_for(now.remaining, cost)
    regular = now.current == PYHASHLIFE and cost < max(_LEAPING, _COMPILING_GAIN * _on_tiles(now))
    name = HASHLIFE if regular or TILES not in now.startup else TILES
    if name not in now.startup or now.seconds + ahead < _move(now):
        return None
    startup, looked = now.startup[name], now.total_seconds + _on_sets(now) > _FIRST_LOOK
    due = now.python_seconds >= _PATIENCE * startup or (looked and ahead > startup)
    return name if due else None


def _python_engine(now: Measurements) -> str:
    """pyhashlife beats sets even on chaos, except in tiny calls and on thinly scattered cells."""
    on_sets = _on_sets(now)
    if now.current == BITBOARD:
        return SETS if SETS in now.startup and 2 * on_sets < now.cost else BITBOARD
    if BITBOARD in now.startup:
        return BITBOARD if now.bitboard_cost < on_sets else SETS
    if now.current == PYHASHLIFE:
        failed = now.cost > on_sets and now.seconds > _warm_up(now, on_sets)
        return SETS if failed and SETS in now.startup else PYHASHLIFE
    if PYHASHLIFE not in now.startup or _time_for(now.requested, on_sets) < 2 * _PYHASHLIFE_CALL:
        return SETS
    horizon, move = _horizon(now, on_sets), _time_for(now.population, _PYHASHLIFE_CELL)
    affordable = max(horizon, now.python_seconds) > now.startup[PYHASHLIFE]
    return PYHASHLIFE if affordable and horizon > 10 * move and _due(now, on_sets) else SETS


def _worth_warming_up(now: Measurements) -> bool:
    # A pattern that is dying down will take far less time than it now seems to need.
    if now.requested < _SHORTEST_CALL or now.shrinking or not _due(now, now.cost):
        return False
    return _warm_up(now, now.cost) > 2 * _move(now) + now.startup[HASHLIFE]


def _due(now: Measurements, cost: float) -> bool:
    """Whether to try HashLife again: once its last failure is small beside the whole job."""
    return max(now.seconds * WARM_UP_SHARE, _warm_up(now, cost) / 4) > now.failed_seconds


def _warm_up_has_failed(now: Measurements) -> bool:
    on_tiles = _on_tiles(now)
    out_of_time = now.seconds > _warm_up(now, on_tiles) or now.requested < _SHORTEST_CALL
    worth_moving = _horizon(now, now.cost) > _move(now) + now.startup[TILES]
    return out_of_time and worth_moving and on_tiles < now.cost


def _on_sets(now: Measurements) -> float:
    return _time_for(now.population + 2, now.sets_cost)


def _on_tiles(now: Measurements) -> float:
    return _time_for(now.population + 100, now.tiles_cost)


def _warm_up(now: Measurements, cost: float) -> float:
    """HashLife's warm-up budget in seconds, if a generation costs so much without it."""
    before = now.total_seconds - (now.seconds if now.current in (HASHLIFE, PYHASHLIFE) else 0)
    share = 1 if now.regular else WARM_UP_SHARE
    return min(share * _horizon(now, cost), max(LONGEST_FIRST_WARM_UP, before))


def _horizon(now: Measurements, cost: float) -> float:
    """The seconds still to come. A caller who advances in parts may run as long again."""
    return max(_time_for(now.remaining, cost), now.total_seconds)


def _time_for(generations: int, cost: float) -> float:
    return min(generations, _VAST) * cost


def _move(now: Measurements) -> float:
    return _MOVE + _time_for(now.population, _MOVE_CELL)
