"""Tiles set escaped spaceships aside, which must never show."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from benchmarks.stress import random_fleet
from tests.engines.strategies import assert_shows

GLIDER, LWSS = sl.loads("bo$2bo$3o!"), sl.loads("o2bo$4bo$o3bo$b4o!")  # south-east, and east


def assert_agrees(pattern, steps):
    universe = sl.Universe(pattern, engine="tiles")
    judge = sl.Universe(pattern, engine="hashlife")
    for step in steps:
        universe.advance(step)
        judge.advance(step)
        assert_shows(universe, judge.pattern())


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.lists(st.integers(100, 1500), min_size=1, max_size=3))
def test_ships_around_a_soup(seed, steps):
    assert_agrees(random_fleet(random.Random(seed)), steps)


@pytest.mark.parametrize("lane", range(-16, 17, 2))
def test_a_faster_ship_catches_one_that_was_set_aside(lane):
    scene = sl.named("block").translate(-900, -900) | GLIDER | LWSS.translate(-400, 400 + lane)
    assert_agrees(scene, [2001])


@pytest.mark.parametrize("gap", range(40, 200, 7))
def test_growth_at_the_speed_of_light_catches_a_ship(gap):
    line = sl.Pattern([(0, y) for y in range(-350, 350)])  # it spreads sideways as it shortens
    assert_agrees(line | GLIDER.translate(gap, -20), [301])


def test_the_set_step_agrees():
    scene = sl.named("r-pentomino") | GLIDER.translate(150, 150) | LWSS.translate(200, -40)
    assert scene.advance(403, engine="tiles") == scene.advance(403, engine="sets")


def test_ships_really_are_set_aside():
    """A ship in the tiles would need several times as many slices of work."""
    universe = sl.Universe(GLIDER | sl.named("block").translate(-300, 0), engine="tiles")
    slices = []
    universe.advance(4 * 10**6, progress=slices.append)
    assert universe.pattern(sl.Box(10**6, 10**6, 3, 3)) == GLIDER.translate(10**6, 10**6)
    assert len(slices) < 15
