"""Stopping a run, and running beside other threads and processes."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import sparselife as sl
from tests.engines.strategies import assert_shows

CHAOS = sl.soup(100, 100, seed=1, rule="B37/S23")  # grows for ever, but slowly
ENGINES = ["sets", "tiles", "hashlife", "auto"]


class Enough(Exception):
    pass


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
@pytest.mark.parametrize("delay", [0.003, 0.03])
def test_ctrl_c_leaves_a_valid_world(engine, delay):
    universe = sl.Universe(CHAOS, engine=engine)
    timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            universe.advance(10**9, progress=lambda _: timer.ident or timer.start())
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert f"generation {universe.generation:,}" in caught.value.__notes__[0]
    assert_carries_on(universe)


def final_population(job):
    seed, engine = job
    return len(sl.soup(700, 700, density=0.1, seed=seed).advance(200, engine=engine))


JOBS = [(seed, engine) for seed in range(2) for engine in ENGINES[1:]]


def test_separate_universes_run_on_separate_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(final_population, JOBS)) == list(map(final_population, JOBS))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_pool_can_be_forked_after_a_run():
    expected = list(map(final_population, JOBS))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(final_population, JOBS).get(timeout=120) == expected


@pytest.mark.parametrize("engine", ENGINES[1:])
def test_another_thread_may_look_on(engine):
    universe = sl.Universe(CHAOS, engine=engine)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(lambda: [universe.advance(7) for _ in range(100)])
        seen = [universe.pattern() for _ in range(10)]
        running.result()
    assert all(pattern == CHAOS.advance(pattern.generation) for pattern in seen)
