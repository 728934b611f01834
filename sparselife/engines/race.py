"""Races between tiles and hashlife.

Which is faster depends on the pattern and changes as it evolves, so it is measured. Now and then
the other engine is given a copy of the cells and a little time, while the holder stands still.
If it gets on faster than the holder did, it takes over; if not, it is dropped, and nothing is
lost but that time. Races grow longer, since hashlife can be slow to warm up, and so do the rests
between them, which keeps their cost to a small share of the run.
"""

from contextlib import suppress
from time import perf_counter

import attrs

from sparselife.engines import choice, costs
from sparselife.engines.base import Engine
from sparselife.engines.choice import HASHLIFE, TILES
from sparselife.engines.native import library
from sparselife.engines.packed.engine import PackedEngine
from sparselife.errors import LimitError
from sparselife.rule import Rule

_SHORTEST_RACE = 0.004  # seconds
_LONGEST_TILES_RACE = 0.05
_FIRST_HASHLIFE_REST = 0.03
_SHARE_OF_REMAINDER = 0.15  # the most that a race may take of what tiles would still need
_REST_AFTER_LOSS = 8  # times the cost of the race
_REST_WHEN_HOPELESS = 1.5
_HOPELESS = 50  # tiles will not finish if it needs this many times as long again


@attrs.define
class _Race:
    challenger: PackedEngine | None
    allowed: float
    setting_up: float
    running: float = 0.0


class Defence:
    """One engine's time in charge."""

    def __init__(self, name: str, engine: Engine, rule: Rule, threads: int) -> None:
        assert isinstance(engine, PackedEngine)
        self.rival = HASHLIFE if name == TILES else TILES
        self._engine, self._rule, self._threads = engine, rule, threads
        self._elapsed = self._last_allowed = 0.0
        self._next_race = 0.0 if name == TILES else _FIRST_HASHLIFE_REST
        self._lap = (engine.generation, 0.0)  # where the present measurement began
        self._rate = 1.0  # generations a second
        self._race: _Race | None = None

    def work(self, remaining: int) -> PackedEngine | None:
        """Work for a moment. A winning challenger is returned; its generation 0 is the holder's."""
        race, self._race = self._race, None
        if race is None and self._elapsed > self._next_race:
            race = self._new_race(remaining)
        if race is None:
            self._run_holder(remaining)
            return None
        if self._challenger_wins(race, remaining):
            assert race.challenger is not None
            race.challenger.max_memory = self._engine.max_memory
            return race.challenger
        if race.challenger is not None and race.running < race.allowed:
            self._race = race
        else:
            hopeless = costs.at_rate(remaining, self._rate) > _HOPELESS * self._elapsed
            rest = _REST_WHEN_HOPELESS if hopeless else _REST_AFTER_LOSS
            resumes = self._elapsed + rest * (race.setting_up + race.running)
            self._next_race, self._last_allowed = max(self._next_race, resumes), race.allowed
        return None

    def _run_holder(self, remaining: int) -> None:
        engine, started = self._engine, perf_counter()
        if self.rival == HASHLIFE:
            self._lap = (engine.generation, self._elapsed)
        engine.work(engine.generation + remaining, briefly=self._elapsed < _SHORTEST_RACE)
        self._elapsed += perf_counter() - started
        lap_generation, lap_time = self._lap
        if gained := engine.generation + engine.under_way - lap_generation:
            self._rate = costs.rate_of(gained, self._elapsed - lap_time)

    def _new_race(self, remaining: int) -> _Race | None:
        needed = costs.at_rate(remaining, self._rate)
        if self.rival == HASHLIFE:
            allowed, saving = self._time_for_hashlife(needed), needed
        else:
            allowed, saving = self._time_for_tiles(), needed + self._elapsed
        if not allowed or not costs.worth_starting(self.rival, self._rule, saving):
            return None
        library.load(self.rival)
        engine, started = self._engine, perf_counter()
        challenger = None
        with suppress(LimitError):
            spare_memory = engine.max_memory - engine.memory
            challenger = choice.start(self.rival, engine, self._rule, self._threads, spare_memory)
        assert challenger is None or isinstance(challenger, PackedEngine)
        return _Race(challenger, allowed, perf_counter() - started)

    def _time_for_hashlife(self, needed: float) -> float:
        moving, most = costs.to_move_tiles(self._engine.memory), needed * _SHARE_OF_REMAINDER
        if most < moving:
            return 0
        return min(most, max(_SHORTEST_RACE, moving / 2, 2 * self._last_allowed))

    def _time_for_tiles(self) -> float:
        self._next_race, self._lap = 2 * self._elapsed, (self._engine.generation, self._elapsed)
        population = self._engine.population()
        affordable = costs.to_move(population) * _REST_AFTER_LOSS < self._elapsed
        if affordable and costs.best_tiles_rate(population) > self._rate:
            return min(self._elapsed / 20, _LONGEST_TILES_RACE)
        return 0

    def _challenger_wins(self, race: _Race, remaining: int) -> bool:
        challenger, started = race.challenger, perf_counter()
        try:
            if challenger is not None and challenger.generation < remaining:
                challenger.work(remaining, briefly=True)
        except LimitError:
            challenger = None
        race.running += perf_counter() - started
        # An interrupted run may be resumed with a nearer target than the challenger has reached.
        if challenger is None or challenger.generation > remaining:
            race.challenger = None
            return False
        ahead = costs.rate_of(challenger.generation, race.running) > self._rate
        return challenger.generation == remaining or (ahead and race.running > race.allowed / 2)
