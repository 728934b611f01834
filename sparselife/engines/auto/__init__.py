"""The `auto` engine, which moves the cells to whichever engine suits them now.

It times the engine that has them and asks `policy`, which decides from those measurements alone.
docs/architecture.md gives the reasoning in brief.
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import product
from typing import Self

import attrs

from sparselife.cells.data import CellData, CellSet
from sparselife.cells.density import DensityMap
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.recurrence import Recurrence
from sparselife.engines import registry
from sparselife.engines.auto import policy
from sparselife.engines.contract import Engine, Settings
from sparselife.engines.registry import BITBOARD, HASHLIFE, PYHASHLIFE, SETS, TILES
from sparselife.engines.sets import SetsEngine, memory_for_a_step
from sparselife.errors import LimitError, warn
from sparselife.geometry import Box, Cells, Contents
from sparselife.rule import Rule
from sparselife.rules.transitions import Transitions
from sparselife.support.extras import install_hint

_MOST_CELLS_TO_START_ON_SETS = 50_000
_MOST_IF_COMPILED_IS_READY = 500  # with more, one step on sets takes longer than loading
_OVERLAP = 8  # during a move, the new engine may add this fraction, 1/8, to max_memory
_FIRST_REVIEW, _LONGEST_BETWEEN_REVIEWS = 0.0003, 0.05  # seconds
_WORK_PER_REVIEW = 20  # times as long as the review took, which counts the population
_LONGEST_SMALL_RUN = 10_000  # generations
_LARGE_TREE, _TILE_LEVEL = 5_000, 5  # cells; and the level whose squares are nearest to tiles
_LONG_JOB = 2.0  # seconds
_BOUNDED_STRIDE = 5_040  # generations between looks for a cycle on tiles; many periods divide it

# The thread's own time is not muddled by other work, but Windows counts it too coarsely, and
# Pyodide not at all.
_CLOCK = time.perf_counter if sys.platform in ("win32", "emscripten") else time.thread_time


class _Ledger:
    """What the process has spent under one rule on the pure Python engines."""

    seconds = 0.0


@lru_cache(maxsize=256)
def _ledger(transitions: Transitions) -> _Ledger:
    return _Ledger()


@attrs.define
class _Turn:
    """The engine that has the cells, and what has been measured since it took them."""

    name: str
    engine: Engine
    offset: int  # the selector's generation, less the engine's
    recurrence: Recurrence | None
    failed_seconds: float
    next_review: float
    seconds: float = 0
    reviewed_request: int = 0
    last_jump: int = 0  # the generations that the engine last gained at once
    # The (seconds, generation) of two earlier moments. Speed is measured from the older, and each
    # time the seconds double, the newer takes its place.
    marks: tuple[tuple[float, int], tuple[float, int]] = ((0, 0), (0, 0))

    def recent_cost(self) -> float:
        """Seconds for a generation. HashLife may be part way through a jump as long as its last."""
        (since, first), newer = self.marks
        generation = self.engine.generation
        if self.seconds >= 2 * newer[0]:
            self.marks = newer, (self.seconds, generation)
        gained = generation - first + (self.last_jump if self.name in (HASHLIFE, PYHASHLIFE) else 0)
        return (self.seconds - since) / min(max(gained, 1), 1 << 100)


class EngineSelector(Engine):
    def __init__(
        self, cells: CellData, settings: Settings, clock: Callable[[], float] = _CLOCK
    ) -> None:
        self._settings, self.max_memory, self._clock = settings, settings.max_memory, clock
        self._target = self._requested = 0
        self._total_seconds = 0.0
        self._tiles_cost = policy.BEST_TILES_COST * registry.kernel_cost(settings.rule)
        self._too_small_until: dict[str, float] = {}  # engines that could not hold the cells
        self._ledger = _ledger(settings.rule.transitions)
        self._population = cells.population()  # at the last review
        is_tree = isinstance(cells, Quadtree)
        # It is looked at only if there is a run, and not kept after that.
        self._large_tree = cells if is_tree and self._population > _LARGE_TREE else None
        self._regular = False
        names = [HASHLIFE, PYHASHLIFE, TILES] if is_tree else [TILES, HASHLIFE, PYHASHLIFE]
        ready = not registry.startup_seconds(names[0], settings.rule)
        most = _MOST_IF_COMPILED_IS_READY if ready else _MOST_CELLS_TO_START_ON_SETS
        names = [SETS, *names] if self._population <= most else [*names, SETS]
        grid, cost = settings.rule.grid, registry.kernel_cost(settings.rule)
        self._bitboard_cost = policy.bitboard_cost(grid.width * grid.height, cost)
        is_quicker = self._bitboard_cost < self._population * policy.SETS_COST
        if grid.bounded and is_quicker and registry.startup_seconds(TILES, settings.rule):
            names.insert(0, BITBOARD)
        self._start(cells, names)

    def _start(self, cells: CellData, names: list[str]) -> None:
        """Start the first engine that holds the cells. Wait for the compiler only if none does."""
        rule, failures = self._settings.rule, {}
        for wait, name in product((False, True), names):
            if name not in failures and registry.prepare(name, rule, wait=wait):
                try:
                    engine = registry.engine_class(name, rule)(cells, self._settings)
                except LimitError as error:
                    failures[name] = error.with_traceback(None)  # which would hold its memory
                else:
                    self._begin_turn(name, engine, 0, 0)
                    return
        # HashLife refuses only for want of memory. The others' limits would not be the real cause.
        order = (HASHLIFE, PYHASHLIFE, TILES, SETS, BITBOARD)
        raise next(failures[name] for name in order if name in failures)

    def _begin_turn(self, name: str, engine: Engine, offset: int, failed_seconds: float) -> None:
        # What HashLife cannot run can still skip whole periods, if it repeats itself.
        has_hashlife = registry.ENGINES[HASHLIFE].runs(self._settings.rule)
        recurrence = None if has_hashlife else Recurrence(may_move=False)
        # Until HashLife has proved itself, it leaves room for the cells to go back.
        engine.max_memory = self.max_memory // (2 if name in (HASHLIFE, PYHASHLIFE) else 1)
        first_review = 0 if name == SETS else _FIRST_REVIEW
        self._turn = _Turn(name, engine, offset, recurrence, failed_seconds, first_review)

    @property
    def generation(self) -> int:
        turn = self._turn
        return turn.offset + turn.engine.generation

    def work(self, target: int) -> None:
        if isinstance(tree := self._large_tree, Quadtree):
            self._judge(tree)
        turn = self._turn
        engine, recurrence = turn.engine, turn.recurrence
        before, goal = engine.generation, target - turn.offset
        if target != self._target:
            first, self._target, self._requested = not self._target, target, goal - before
            if first and turn.name == SETS and self._finish_as_small_run(goal - before):
                return
        if recurrence is not None:
            if recurrence.cycle and goal - before >= recurrence.cycle.period:
                turn.offset += goal - before - (goal - before) % recurrence.cycle.period
                return
            on_sets = turn.name == SETS
            stride = self._settings.rule.background_period if on_sets else _BOUNDED_STRIDE
            goal = min(goal, before - before % stride + stride)
        if turn.seconds >= turn.next_review or 0 < 2 * turn.reviewed_request < self._requested:
            self._review(target - self.generation)
            if self._turn is not turn:
                return
        started = self._clock()
        try:
            engine.work(goal)
        except LimitError:
            if not self._make_room():
                raise
            return
        if recurrence is not None and engine.generation % stride == 0:
            recurrence.observe(
                engine.generation, engine.population(), lambda: engine.export().key()
            )
        seconds = self._clock() - started
        turn.seconds += seconds
        self._total_seconds += seconds
        if turn.name in (SETS, PYHASHLIFE, BITBOARD):
            self._ledger.seconds += seconds
        turn.last_jump = engine.generation - before or turn.last_jump

    def _judge(self, tree: Quadtree) -> None:
        squares, distinct = tree.occupied(_TILE_LEVEL)
        self._large_tree, self._regular = None, squares >= policy.REGULAR_COPIES * distinct
        if self._regular:
            cost = squares / self._population * policy.TILE_COST
            self._tiles_cost = max(
                self._tiles_cost, cost * registry.kernel_cost(self._settings.rule)
            )

    def _finish_as_small_run(self, generations: int) -> bool:
        rule = self._settings.rule
        later = small_run(self.cells(), rule, generations)
        if later is not None:
            with suppress(LimitError):
                self._begin_turn(SETS, SetsEngine(CellSet(later), self._settings), self._target, 0)
        return self.generation == self._target

    def _review(self, remaining: int) -> None:
        turn, rule, started = self._turn, self._settings.rule, self._clock()
        population, cost = turn.engine.population(), turn.recent_cost()
        if turn.name == TILES:
            self._tiles_cost, self._regular = cost / (population + 100), False
        if turn.name == BITBOARD and turn.seconds:
            self._bitboard_cost = cost
        if turn.seconds > 2 * policy.LONGEST_FIRST_WARM_UP:
            turn.engine.max_memory = self.max_memory
        now = policy.Measurements(
            turn.name,
            {name: registry.startup_seconds(name, rule) for name in self._alternatives()},
            population,
            self._requested,
            remaining,
            turn.seconds,
            turn.failed_seconds,
            self._total_seconds,
            self._ledger.seconds,
            cost,
            10 * population < 9 * self._population,
            policy.SETS_COST
            if rule.states == 2 and not rule.ranged
            else policy.MULTI_STATE_SETS_COST,
            self._tiles_cost,
            self._regular,
            self._bitboard_cost,
        )
        self._population = population
        interval = min(max(turn.seconds / 4, _FIRST_REVIEW), _LONGEST_BETWEEN_REVIEWS)
        interval = max(interval, _WORK_PER_REVIEW * (self._clock() - started))
        turn.next_review, turn.reviewed_request = turn.seconds + interval, self._requested
        # An engine may be still compiling, or too small. Then ask again, without it.
        while (choice := policy.choose(now)) != turn.name and not self._try_moving(choice):
            now = now._replace(startup={n: s for n, s in now.startup.items() if n != choice})
        if turn.seconds > _LONG_JOB:
            _suggest_fast_engines()

    def _alternatives(self) -> list[str]:
        return [
            name
            for name in registry.usable(self._settings.rule)
            if name != self._turn.name and self._too_small_until.get(name, 0) <= self._total_seconds
        ]

    def _try_moving(self, name: str, *, wait: bool = False) -> bool:
        if registry.prepare(name, self._settings.rule, wait=wait):
            with suppress(LimitError, MemoryError):
                self.switch_to(name)
                return True
            self._rule_out(name)
        return False

    def _rule_out(self, name: str) -> None:
        """The pattern may shrink, so the engine may try again when the run is twice as old."""
        self._too_small_until[name] = 2 * self._total_seconds + _LONGEST_BETWEEN_REVIEWS

    def switch_to(self, name: str) -> None:
        turn = self._turn
        room = max(self.max_memory - turn.engine.memory, self.max_memory // _OVERLAP)
        rule = self._settings.rule.after(self.generation)
        settings = self._settings._replace(rule=rule, max_memory=room)
        engine = registry.engine_class(name, settings.rule).take_over(turn.engine, settings)
        stepping_again = (turn.name, name) in ((HASHLIFE, TILES), (PYHASHLIFE, SETS))
        self._begin_turn(name, engine, self.generation, turn.seconds if stepping_again else 0)

    def _make_room(self) -> bool:
        """Whether more memory was found, or an engine that stores these cells more tightly."""
        turn = self._turn
        self._rule_out(turn.name)
        # Only sets needs more memory than pyhashlife, and even a failed move to that costs some.
        names = [TILES, HASHLIFE, PYHASHLIFE] if turn.name == SETS else [TILES, HASHLIFE]
        for wait, name in product((False, True), names):
            if name in self._alternatives() and self._try_moving(name, wait=wait):
                return True
        if turn.engine.max_memory < self.max_memory:
            turn.engine.max_memory = self.max_memory
            return True
        # Thinly scattered cells take less room in a set than in any tree.
        fits = memory_for_a_step(turn.engine.population()) <= self.max_memory
        return fits and SETS in self._alternatives() and self._try_moving(SETS)

    def toggled(self, cells: Contents, settings: Settings) -> Self:
        turn = self._turn
        try:
            engine = turn.engine.toggled(cells, settings)
        except LimitError:
            if not self._make_room():
                raise
            return self.toggled(cells, settings)
        allowed = engine.max_memory  # keep its allowance, which it may be using already
        self._begin_turn(turn.name, engine, 0, turn.failed_seconds)
        engine.max_memory, self._target = allowed, 0
        return self

    def population(self) -> int:
        return self._turn.engine.population()

    def bounds(self) -> Box | None:
        return self._turn.engine.bounds()

    def contents(self, box: Box | None = None) -> Contents:
        return self._turn.engine.contents(box)

    def export(self) -> CellData:
        return self._turn.engine.export()

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        return self._turn.engine.density_map(box, cells_per_pixel)

    def unpack(self, box: Box, matrix: memoryview) -> None:
        self._turn.engine.unpack(box, matrix)


def small_run(cells: Cells, rule: Rule, generations: int) -> Cells | None:
    """The cells so much later, if tiles is ready and can give them at once."""
    suitable = rule.has_table and generations <= _LONGEST_SMALL_RUN
    if not suitable or registry.startup_seconds(TILES, rule):
        return None
    from sparselife.engines.fast.tiles.small_runs import advance

    return advance(cells, rule, generations)


@cache
def _suggest_fast_engines() -> None:
    if not registry.fast_installed():
        warn(f"this long run would be far quicker on the fast engines; {install_hint('fast')}")
