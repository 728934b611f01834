"""Threads and streams, which must give exactly the cells that one plain thread does."""

import itertools
import multiprocessing
import random
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from benchmarks.stress import SHIPS, eager_hashlife, following_streams, random_streams
from tests.engines.strategies import assert_shows, interrupted

GLIDER = sl.loads("bo$2bo$3o!")  # it goes two cells south-east in eight generations
SOUP = sl.soup(600, 600, density=0.3, seed=3)

scenes = st.integers(0, 10**6).map(lambda seed: random_streams(random.Random(seed)))
caps = st.sampled_from([None, 150_000, 500_000])


def plain(pattern):
    return sl.Universe(pattern, engine="hashlife", threads=1)


def passes(universe):
    """How often two streams have been advanced apart. No user can see this but by the speed."""
    return universe._world._engine._store.tree.passes


@settings(max_examples=100)
@given(scenes, st.lists(st.sampled_from([32, 64, 77, 256]), max_size=3), st.integers(1, 3), caps)
def test_streams_and_threads_change_nothing(scene, steps, threads, max_memory):
    judge = plain(scene[0])
    with eager_hashlife():
        universe = following_streams(*scene, threads=threads, max_memory=max_memory)
        for step in [64, *steps]:
            try:
                universe.advance(step)
            except sl.LimitError:  # a collision has exploded
                assert max_memory
            judge.advance(universe.generation - judge.generation)
            assert_shows(universe, judge.pattern())


@pytest.mark.parametrize(
    ("runs", "rule"), [(runs, rule) for runs, rules in SHIPS.items() for rule in rules]
)
def test_two_ships_that_pass_at_every_distance_match_the_set_step(runs, rule):
    ship, apart = sl.loads(f"x = 0, y = 0, rule = {rule}\n{runs}"), 0
    before, after = ship.bounds, ship.advance(8).bounds
    dx, dy = after.x - before.x, after.y - before.y
    with eager_hashlife():
        for gap in [*range(-14, 15), 60]:
            other = ship.advance(gap % 4 * 2).rotate(2)
            other = other.translate(8 * dx + gap * bool(dy), 8 * dy + gap * (not dy))
            scene = (ship | other).translate(5 * gap, 3 * gap)
            universe = following_streams(scene, (dx, dy))
            universe.advance(64)
            assert universe.pattern() == scene.advance(64, engine="sets")
            apart += passes(universe)
    assert apart


def passing_streams(length, lanes_apart):
    """Two streams of gliders with no regular spacing, side by side and in opposite directions."""
    chance, cells = random.Random(0), set()
    for ship, lane in ((GLIDER, 0), (GLIDER.rotate(2), lanes_apart)):
        along = -length // 2
        while (along := along + chance.randint(20, 40)) < length // 2:
            cells |= ship.advance(chance.randrange(4)).translate(along + lane, along).cells
    return sl.Pattern(cells)


@pytest.mark.parametrize("engine", ["hashlife", "auto"])
def test_streams_are_found_without_being_asked_for(engine):
    scene, generations = passing_streams(100_000, 300), 2**18
    universe = sl.Universe(scene, engine=engine)
    universe.advance(generations)
    onward = sl.Pattern(cell for cell in scene if cell[0] - cell[1] < 150)
    moved = generations // 4
    expected = onward.translate(moved, moved) | (scene - onward).translate(-moved, -moved)
    assert universe.pattern() == expected
    assert engine == "auto" or universe._world._engine._store.follows_streams


def test_streams_are_given_up_when_there_are_none():
    universe, judge = following_streams(SOUP, (2, 2)), sl.Universe(SOUP, engine="tiles")
    for world in (universe, judge):
        world.advance(4096)
    assert universe.pattern() == judge.pattern()
    assert not universe._world._engine._store.follows_streams


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4"])
@pytest.mark.parametrize("max_memory", [None, 16_000_000])
def test_threads_share_a_long_run(rule, max_memory, helpers):
    soup = SOUP if rule == "B3/S23" else SOUP.crop(sl.Box(0, 0, 300, 300)).with_rule(rule)
    expected = soup.advance(600 if rule == "B3/S23" else 100, engine="tiles")
    for threads in (1, 2, 7):
        helpers.clear()
        universe = sl.Universe(soup, engine="hashlife", threads=threads, max_memory=max_memory)
        universe.advance(expected.generation)
        assert_shows(universe, expected)
        assert bool(helpers) == (threads > 1)


@pytest.mark.parametrize("max_memory", [None, 300_000])
def test_an_exception_at_any_point_leaves_a_valid_world(max_memory, helpers):
    scene = passing_streams(600, 40) | sl.soup(30, 30, seed=1).translate(200, -100)
    chance, judge, stops = random.Random(0), plain(scene), 0
    with eager_hashlife():
        universe = following_streams(scene, (2, 2), threads=3, max_memory=max_memory)
        for _ in range(150):
            stops += interrupted(partial(universe.advance, 128), chance.randint(1, 6000))
            judge.advance(universe.generation - judge.generation)
            if chance.random() < 0.3:  # otherwise the next run must pick up whatever was left
                assert (universe.population, universe.bounds) == (judge.population, judge.bounds)
    assert_shows(universe, judge.pattern())
    assert stops > 30
    assert helpers
    assert universe.generation > 256


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_carries_on_with_a_jump_that_threads_had_begun(helpers):
    universe, expected = sl.Universe(SOUP, engine="hashlife", threads=2), SOUP.advance(1024)
    helpers.clear()

    def stop(_):
        if helpers:
            raise TimeoutError

    def finish():
        universe.advance(1024 - universe.generation)
        assert universe.pattern() == expected

    with pytest.raises(TimeoutError):
        universe.advance(1024, progress=stop)
    child = multiprocessing.get_context("fork").Process(target=finish, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    finish()


@pytest.mark.parametrize(("side", "max_memory"), [(250, 52_347), (400, 142_465), (400, 143_214)])
def test_a_run_at_the_brink_of_its_memory_ends_or_is_refused(side, max_memory):
    soup, slices = sl.soup(side, side, seed=1), itertools.count()
    universe = sl.Universe(soup, engine="hashlife", max_memory=max_memory)

    def progress(_):
        assert next(slices) < 8_000

    with suppress(sl.LimitError):
        for step in (3, 3, 7, 7):
            universe.advance(step, progress=progress)
    assert_shows(universe, soup.advance(universe.generation))
