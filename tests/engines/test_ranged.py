"""Larger than Life on the tiles engine."""

import random
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.universe import world_of
from tests.engines.strategies import advance, assert_shows, interrupted
from tests.rules.ranged_rules import by_definition, described, soups

# From the collection of Kellie Evans and Dean Hickerson. It moves right, a cell a generation.
BUG = sl.loads("#R Bosco\n3b4o$2b7o$b9o$2o3b5o$o5b5o$o5b5o$2o3b5o$b9o$2b7o$3b4o!")
EXPLODING = "R4,C3,S5-30,B4-9"


@given(st.data(), described(), st.sampled_from([0, -1, 10**30]), st.integers(0, 1))
def test_it_agrees_with_the_set_step(data, rule, offset, generation):
    start = sl.Pattern.from_rows(data.draw(soups(rule)), rule.text).advance(
        generation, engine="sets"
    )
    if (
        start.rule.ranged and not start.rule.grid.bounded
    ):  # with a copy in the next tile, or far away
        start |= start.translate(offset or 170, offset)
    universe = sl.Universe(start, engine="tiles")
    for generations in (0, 1, 1):
        start = advance(universe, start, generations)
    assert universe == start


@given(st.data(), described(finite=True, sides=(1, 180, 400)))
def test_boards_of_many_tiles_step_as_the_rule_is_written(data, rule):
    board = data.draw(soups(rule))
    if len(rule.weights) > 150 or (0 in rule.birth and not rule.wraps):
        return
    universe = sl.Universe(sl.Pattern.from_rows(board, rule.text), engine="tiles")
    for _ in range(2):
        universe.advance(1)
        board = by_definition(board, rule)
        assert np.array_equal(universe.to_array(), board)


@pytest.mark.parametrize("engine", ["tiles", "auto"])
def test_bugs_fly_for_ever_in_little_memory(engine):
    pair = BUG | BUG.rotate().translate(-(10**15), 10**15)
    universe = sl.Universe(pair, engine=engine, max_memory=5_000_000)
    universe.advance(20_000)
    assert universe.pattern() == BUG.translate(20_000, 0) | BUG.rotate().translate(
        -(10**15), 10**15 + 20_000
    )


def test_what_repeats_or_dies_is_not_run_to_the_end():
    block = sl.soup(6, 6, density=1, seed=0, rule="Bosco")
    assert block.advance(10**20) == block
    assert not sl.Pattern([(0, 0)], "Bosco").advance(10**20, engine="tiles")


def test_running_out_of_memory_leaves_a_valid_world():
    start = sl.soup(20, 20, seed=1, rule=EXPLODING)
    universe = sl.Universe(start, engine="tiles", max_memory=2_000_000)
    with pytest.raises(sl.LimitError, match="max_memory"):
        universe.advance(10_000)
    assert universe.generation > 20
    assert universe == start.advance(universe.generation, engine="tiles")


def test_an_exception_at_any_point_leaves_a_valid_world():
    start = BUG | BUG.rotate().translate(-90, 80) | BUG.rotate(2).translate(-200, 0)
    chance, stops = random.Random(0), 0
    universe, judge = sl.Universe(start, engine="tiles"), sl.Universe(start, engine="tiles")
    for _ in range(400):
        stops += interrupted(partial(universe.advance, 200), chance.randint(1, 3_000))
        judge.advance(universe.generation - judge.generation)
        assert universe.bounds == judge.bounds
    assert stops > 50
    assert_shows(universe, judge.pattern())


@pytest.mark.parametrize("rule", ["Bosco", EXPLODING, "R3,C0,S5-30,B0-9:T200,200"])
def test_editing_and_views_agree_with_sets(rule):
    start = sl.soup(30, 30, seed=2, rule=rule.partition(":")[0]).with_rule(rule)
    worlds = [world_of(sl.Universe(start, engine=engine)) for engine in ("sets", "tiles")]
    for world in worlds:
        world.advance(3)
        world.toggle(frozenset((x, -99) for x in range(-99, 99)))
        world.advance(2)
    assert worlds[0].window(None) == worlds[1].window(None)
    for box, scale in [
        ((-99, -99, 150, 150), 1),
        ((-70, -101, 200, 130), 7),
        ((-(10**30), 0, 10**31, 9), 10**30),
    ]:
        ours, theirs = (world.density_map(sl.Box(*box), scale) for world in worlds)
        assert ours == theirs


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife"])
def test_hashlife_refuses_by_name(engine):
    with pytest.raises(sl.RuleError, match=r"cannot run R5,.*no Larger than Life"):
        BUG.advance(1, engine=engine)
