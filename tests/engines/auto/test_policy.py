"""`auto` on make-believe engines and a fake clock: which it chooses, and what that costs."""

import math

import pytest

import sparselife as sl
from sparselife.cells.data import CellSet
from sparselife.engines import registry
from sparselife.engines.auto import EngineSelector
from sparselife.engines.auto.policy import Measurements, choose
from sparselife.engines.contract import Engine, Settings

READY = {"sets": 0, "tiles": 0, "hashlife": 0}
COLD = {"sets": 0, "pyhashlife": 0.003, "tiles": 0.1, "hashlife": 0.1}


class Model:
    """A pattern, known only by what each engine would take to run it."""

    def __init__(self, monkeypatch, hashlife_time, population=2_000, tiles_cost=1e-5):
        self.now, self.moves = 0.0, []
        self.population, self.tiles_cost, self.hashlife_time = population, tiles_cost, hashlife_time
        classes = {name: self.engine_class(name) for name in READY}
        monkeypatch.setattr(registry, "usable", lambda rule: list(classes))
        monkeypatch.setattr(registry, "startup_seconds", lambda name, rule: 0)
        monkeypatch.setattr(registry, "engine_class", lambda name, rule: classes[name])
        monkeypatch.setattr("sparselife.engines.auto.small_run", lambda *_: None)
        settings = Settings(sl.Rule.parse("B3/S23"), 1, 1 << 30)
        self.auto = EngineSelector(CellSet(), settings, clock=lambda: self.now)

    def engine_class(model, name):
        class Pretend(Engine):
            generation, jump, spent = 0, 1, 0.0

            def __init__(self, cells, settings):
                model.moves.append(name)
                model.now += 1e-4 + model.population * 1e-8

            def work(self, target):
                left = target - self.generation
                if name != "hashlife":
                    cost = model.tiles_cost if name == "tiles" else model.population * 1e-6
                    gained = min(left, math.ceil(0.002 / cost))
                    model.now += gained * cost
                    self.generation += gained
                    return
                end = self.generation + min(self.jump, left)
                needed = model.hashlife_time(end) - model.hashlife_time(self.generation)
                model.now += min(needed - self.spent, 0.01)
                self.spent += 0.01
                if self.spent >= needed:
                    self.generation, self.jump, self.spent = end, 2 * min(self.jump, left), 0.0

            def population(self):
                return model.population

            def contents(self, box=None):
                return frozenset({(self.generation, 0), (0, 1)})  # never the same shape twice

            def bounds(self):
                return None

        return Pretend


def chaos(generations):
    return generations * 1e-4  # ten times as slow as tiles, for ever


def regular(warm_up):
    """Like chaos for so many seconds, after which each doubling takes a millisecond."""
    return lambda n: min(chaos(n), warm_up + 1e-3 * math.log2(n + 1))


@pytest.mark.parametrize("generations", [10**3, 10**4, 10**5, 10**7])
def test_chaos_costs_little_more_than_on_tiles(monkeypatch, generations):
    model = Model(monkeypatch, chaos)
    model.auto.run(generations)
    assert model.now < 1.4 * generations * model.tiles_cost
    assert len(model.moves) < 20


@pytest.mark.parametrize("warm_up", [0.01, 1, 5])
def test_hashlife_gets_the_time_it_needs_to_warm_up(monkeypatch, warm_up):
    model = Model(monkeypatch, regular(warm_up))
    model.auto.run(10**15)
    assert model.moves[-1] == "hashlife"
    assert model.now < (1.1 if warm_up <= 1 else 10) * warm_up + 0.06


def test_a_short_job_on_a_big_pattern_is_not_moved_again(monkeypatch):
    model = Model(monkeypatch, chaos, population=2_000_000, tiles_cost=5e-5)
    model.auto.run(2_000)
    assert model.moves == ["sets", "tiles"]


@pytest.mark.parametrize(("instalment", "last"), [(1, "tiles"), (10**5, "hashlife")])
def test_instalments_go_to_hashlife_only_if_they_are_long(monkeypatch, instalment, last):
    model = Model(monkeypatch, regular(0.05))
    for _ in range(3_000):
        model.auto.run(instalment)
    assert model.moves[-1] == last
    assert ("hashlife" in model.moves) == (last == "hashlife")


@pytest.mark.parametrize(
    ("startup", "population", "generations", "spent", "expected"),
    [
        (COLD, 5, 1, 0, "sets"),
        (COLD, 36, 300, 0, "pyhashlife"),
        (COLD, 5, 10**50, 0, "pyhashlife"),  # which may finish before anything could be imported
        (COLD, 20, 60, 0, "sets"),
        (COLD, 20, 60, 1, "tiles"),  # the same small job, after hundreds like it
        (COLD, 500_000, 1, 0, "tiles"),
        (READY, 36, 300, 0, "tiles"),
        (READY, 5, 1, 0, "sets"),
        ({}, 36, 10**100, 0, "sets"),
    ],
)
def test_sets_is_left_once_that_pays(startup, population, generations, spent, expected):
    now = Measurements("sets", startup, population, generations, generations, python_seconds=spent)
    assert choose(now) == expected


@pytest.mark.parametrize(
    ("startup", "cost", "seconds", "expected"),
    [
        (COLD, 2e-5, 0.001, "pyhashlife"),  # too soon to tell
        (COLD, 2e-5, 0.004, "tiles"),
        (COLD, 1e-8, 0.004, "pyhashlife"),  # its jumps are doubling
        (COLD, 1e-8, 0.5, "hashlife"),  # but it has been at it for a while
        ({"sets": 0}, 2e-5, 9, "pyhashlife"),
        ({"sets": 0}, 2e-3, 9, "sets"),  # as for cells scattered far apart
    ],
)
def test_pyhashlife_is_left_once_that_pays(startup, cost, seconds, expected):
    times = {"seconds": seconds, "total_seconds": seconds, "python_seconds": seconds}
    assert (
        choose(Measurements("pyhashlife", startup, 50, 10**9, 10**9, cost=cost, **times))
        == expected
    )
