"""Stopping a run, and running beside other threads and processes."""

import itertools
import multiprocessing
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pytest

import sparselife as sl
from sparselife.engines.jit.struct import BYTE, zeros
from sparselife.engines.sets import SetsEngine
from sparselife.support.machine import default_max_memory
from tests.engines.strategies import ENGINES, Enough, assert_shows, interrupted

CHAOS = sl.soup(100, 100, seed=1, rule="B37/S23")  # grows for ever, but slowly
COMPILED = ["tiles", "hashlife", "auto"]


def assert_carries_on(universe):
    assert_shows(universe, CHAOS.advance(universe.generation, engine="tiles"))
    universe.advance(3)
    assert_shows(universe, CHAOS.advance(universe.generation, engine="tiles"))


@pytest.mark.parametrize("engine", ENGINES)
def test_an_exception_from_progress_leaves_the_reported_generation(engine):
    universe, reported = sl.Universe(CHAOS, engine=engine), []

    def progress(generation):
        reported.append(generation)
        assert universe.population > 0
        if generation and len(reported) > 5:
            raise Enough

    with pytest.raises(Enough):
        universe.advance(10**9, progress=progress)
    assert reported == sorted(reported)
    assert universe.generation == reported[-1] > 0
    assert_carries_on(universe)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("number", "error"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGUSR1, TimeoutError)]
)
def test_a_signal_leaves_a_valid_world(engine, number, error):
    universe, calls = sl.Universe(CHAOS, engine=engine), itertools.count()

    def handler(*_):
        raise error

    def progress(_):
        if next(calls) == 5:
            signal.raise_signal(number)

    before = signal.signal(number, handler)
    try:
        with pytest.raises(error) as caught:
            universe.advance(10**9, progress=progress)
    finally:
        signal.signal(number, before)
    if error is KeyboardInterrupt:
        assert f"generation {universe.generation:,}" in caught.value.__notes__[0]
    assert_carries_on(universe)


@pytest.mark.parametrize(
    ("engine", "settings", "side", "generations"),
    [
        ("sets", {}, 20, 1),
        ("pyhashlife", {}, 40, 21),
        ("pyhashlife", {"max_memory": 90_000}, 40, 21),
        ("tiles", {}, 100, 301),
        ("tiles", {"threads": 3}, 800, 101),
        ("hashlife", {}, 100, 75),  # its table grows
        ("hashlife", {"max_memory": 200_000}, 100, 75),  # and here is collected
        ("auto", {}, 100, 301),
    ],
)
def test_an_exception_at_any_point_leaves_a_valid_world(engine, settings, side, generations):
    start = sl.soup(side, side, density=0.12, seed=1)
    chance, stops = random.Random(0), 0
    for _ in range(4):
        universe = sl.Universe(start, engine=engine, **settings)
        judge = sl.Universe(start, engine="tiles", threads=1)
        for _ in range(60):
            stops += interrupted(partial(universe.advance, generations), chance.randint(1, 900))
            judge.advance(universe.generation - judge.generation)
            if chance.random() < 0.3:  # otherwise the next run must pick up whatever was left
                assert (universe.population, universe.bounds) == (judge.population, judge.bounds)
        assert_shows(universe, judge.pattern())
    assert stops > 10


def final_population(job):
    seed, engine = job
    return len(sl.soup(700, 700, density=0.1, seed=seed).advance(200, engine=engine))


JOBS = [(seed, engine) for seed in range(2) for engine in COMPILED]


def test_separate_universes_run_on_separate_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(final_population, JOBS)) == list(map(final_population, JOBS))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_pool_can_be_forked_after_a_run():
    expected = list(map(final_population, JOBS))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(final_population, JOBS).get(timeout=120) == expected


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_process_can_fork_beside_many_worlds_that_reserved_their_memory():
    try:  # whole huge pages, which the system lays side by side
        reserved = [zeros(default_max_memory() >> 21 << 21, BYTE) for _ in range(8)]
    except MemoryError:
        pytest.skip("address space is limited here")
    child = multiprocessing.get_context("fork").Process(target=len, args=[reserved])
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize("engine", COMPILED)
def test_another_thread_may_look_on(engine):
    universe = sl.Universe(CHAOS, engine=engine)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(lambda: [universe.advance(7) for _ in range(100)])
        seen = [universe.pattern() for _ in range(10)]
        running.result()
    assert all(pattern == CHAOS.advance(pattern.generation) for pattern in seen)


@pytest.mark.parametrize("engine", ENGINES)
def test_each_thread_runs_its_own_generations(engine):
    acorn, each = sl.named("acorn"), 100 if engine == "sets" else 3000
    universe, together = sl.Universe(acorn, engine=engine), threading.Barrier(3, timeout=60)

    def advance(_):
        first_call = [together]  # no thread goes on until all are under way
        universe.advance(each, progress=lambda _: first_call and first_call.pop().wait())

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(advance, range(3)))
    assert universe.generation == 3 * each
    assert_shows(universe, acorn.advance(3 * each))


@pytest.mark.parametrize("engine", ENGINES)
def test_progress_may_itself_advance(engine):
    universe, calls = sl.Universe(CHAOS, engine=engine), []
    universe.advance(20, progress=lambda _: calls.append(universe.advance(3)))
    assert universe.generation == 20 + 3 * len(calls)
    assert_carries_on(universe)


@contextmanager
def running_slowly(monkeypatch, pause):
    """A Universe that another thread runs for ever, calling `pause` within each slice of work."""
    universe, work = sl.Universe(sl.named("glider"), engine="sets"), SetsEngine.work
    begun, finished = threading.Event(), threading.Event()

    def slow_work(engine, _):
        begun.set()
        pause(finished)
        work(engine, engine.generation + 1)

    def progress(generation):
        if finished.is_set() or generation > 2000:
            raise Enough

    monkeypatch.setattr(SetsEngine, "work", slow_work)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(universe.advance, 10**9, progress=progress)
        try:
            assert begun.wait(60)
            yield universe
        finally:
            finished.set()
    assert isinstance(running.exception(), Enough)


def test_readers_and_short_runs_get_their_turn_during_a_long_run(monkeypatch):
    with running_slowly(monkeypatch, lambda _: time.sleep(0.005)) as universe:
        for _ in range(20):
            assert universe.population == 5
            universe.advance(1)
            time.sleep(0.001)
        assert universe.generation < 500


def test_ctrl_c_reaches_a_thread_that_awaits_its_turn(monkeypatch):
    ctrl_c = threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    with running_slowly(monkeypatch, lambda finished: finished.wait(60)) as universe:
        ctrl_c.start()
        with pytest.raises(KeyboardInterrupt):
            universe.advance(1)
        assert universe.generation == 0
    universe.advance(3)
    assert universe.generation == 4


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_refuses_only_a_universe_that_was_in_the_midst_of_its_work(monkeypatch):
    idle = sl.Universe(sl.named("block"))

    def look(busy):
        assert idle.population == 4
        with pytest.raises(sl.SparseLifeError, match="in use on another thread"):
            busy.pattern()

    with running_slowly(monkeypatch, lambda finished: finished.wait(60)) as busy:
        child = multiprocessing.get_context("fork").Process(target=look, args=[busy], daemon=True)
        child.start()
        child.join(30)
    assert child.exitcode == 0
