"""Every engine gives the states of the set step, under every family of rules."""

import copy
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.cells.document import Document
from sparselife.cells.quadtree import Quadtree
from sparselife.engines.running import RunningWorld
from sparselife.geometry import States
from sparselife.universe import world_of
from tests.engines.strategies import ENGINES, advance, offsets, steps
from tests.engines.test_bounded_grids import ENDLESS, PLAIN, SEAMED, on_grid

# Each rule costs a kernel. These have 2, 3 and 9 planes, both kinds of B0, and two decision trees.
FLASHING = "B013568/S01"
RULES = ["/2/3", "345/2/4", "12/2-a/256", FLASHING, "B017/S18", "WireWorld", "LifeHistory"]
FAST = [name for name in ENGINES if name != "sets"]
NAMED = [name for name in ENGINES if name != "auto"]


def coloured(cells, rule, seed=0):
    chance, last = random.Random(seed), sl.Rule.parse(rule).states - 1
    choices = [1, 1, last, *chance.choices(range(1, last + 1), k=3)]
    return sl.Pattern.from_states({cell: chance.choice(choices) for cell in sorted(cells)}, rule)


@st.composite
def patterns(draw, offsets=offsets):
    side, seed = draw(st.integers(1, 14)), draw(st.integers(0, 999))
    soup = sl.soup(side, side, seed=seed).translate(draw(offsets) - 3, draw(offsets) - 3)
    return coloured(soup, draw(st.sampled_from(RULES)), seed).advance(seed % 2, engine="sets")


@pytest.mark.parametrize("engine", FAST)
@settings(max_examples=40)
@given(pattern=patterns(), steps=steps)
def test_fast_engines_match_sets(engine, pattern, steps):
    universe = sl.Universe(pattern, engine=engine)
    for step in steps:
        pattern = advance(universe, pattern, step)
    assert universe.to_array().tolist() == pattern.to_rows()
    advance(copy.copy(universe), pattern, 1)


@settings(max_examples=40)
@given(patterns(), st.permutations(ENGINES), st.sampled_from(["rle", "mc"]), st.integers(0, 5))
def test_one_engine_goes_on_from_what_another_saved(tmp_path_factory, pattern, names, suffix, n):
    path, universe = (
        tmp_path_factory.getbasetemp() / f"saved.{suffix}",
        sl.Universe(pattern, engine=names[0]),
    )
    pattern = advance(universe, pattern, n)
    universe.save(path)
    advance(sl.Universe.load(path, engine=names[1]), pattern, 3)


@settings(max_examples=40)
@given(patterns(), st.lists(st.tuples(st.sampled_from(NAMED), st.integers(0, 5)), max_size=4))
def test_auto_may_switch_at_any_point(pattern, plan):
    universe = sl.Universe(pattern)
    for engine, step in plan:
        universe._world._engine.switch_to(engine)  # no user can force this
        pattern = advance(universe, pattern, step)


@pytest.mark.parametrize("rule", ["345/2/4", FLASHING, "LifeHistory"])
@pytest.mark.parametrize("grid", PLAIN + ENDLESS + SEAMED)
def test_tiles_on_every_grid(rule, grid):
    for width, height in ((1, 3), (31, 30)):
        board = on_grid(sl.soup(7, 7, seed=1).translate(-3, -3).cells, rule, grid, width, height)
        pattern = coloured(board, board.rule)
        universe = sl.Universe(pattern, engine="tiles")
        for step in (1, 4, 1, 2):
            pattern = advance(universe, pattern, step)


def test_a_cell_that_the_first_step_of_a_flashing_rule_leaves_alone_does_not_sleep():
    pattern = sl.Pattern({(0, 0)}, "B01/S:K200*,200")
    assert pattern.step().cells == pattern.cells
    assert not advance(sl.Universe(pattern, engine="tiles"), pattern, 2)


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=12)
@given(patterns(), st.lists(st.tuples(st.integers(0, 3), st.integers(0, 99)), max_size=3))
def test_edits_between_runs(engine, pattern, plan):
    universe = sl.Universe(pattern, engine=engine)
    for generations, seed in plan:
        pattern = advance(universe, pattern, generations)
        places = sl.soup(6, 6, seed=seed).translate(*min(pattern.cells, default=(0, 0)))
        wanted = coloured(places, pattern.rule, seed).states
        changes = States({cell: n ^ pattern.states.get(cell, 0) or n for cell, n in wanted.items()})
        world_of(universe).toggle(changes if pattern.rule.states > 2 else places.cells)
        after = {cell: n ^ pattern.states.get(cell, 0) for cell, n in changes.items()}
        assert universe.pattern().states == {
            cell: n for cell, n in {**pattern.states, **after}.items() if n
        }
        pattern = universe.pattern()
    advance(universe, pattern, 3)


@pytest.mark.parametrize("engine", ENGINES)
def test_plain_cells_toggle_as_state_1(engine):
    universe = sl.Universe(sl.Pattern.from_rows([[1, 2, 3]], "WireWorld"), engine=engine)
    world_of(universe).toggle(frozenset((x, 0) for x in range(4)))
    assert universe.pattern().states == {(1, 0): 3, (2, 0): 2, (3, 0): 1}


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife", "auto"])
def test_a_vast_two_state_tree_takes_a_multi_state_rule_without_being_listed(engine):
    solid = Quadtree([2**64 - 1, *((level, *[level - 3] * 4) for level in range(4, 41))])
    world = RunningWorld(Document(solid, sl.Rule.parse("/2/3")), engine)
    world.advance(1)
    # All of it starts to die, and a cell is born beside each end of each side.
    assert world.population() == 4**40 + 8
    assert world.window(sl.Box(0, 0, 1, 1)).contents == {(0, 0): 2}


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife", "auto"])
def test_ships_fly_any_distance(engine):
    ship = sl.Pattern.from_states({(0, 0): 2, (0, 1): 2, (1, 0): 1, (1, 1): 1}, "/2/3")
    assert ship.advance(10**30 + 1, engine=engine) == ship.translate(10**30 + 1, 0)


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife", "auto"])
def test_long_jumps_keep_the_parity_of_a_flashing_background(engine):
    odd = sl.named("block").with_rule(FLASHING).step()  # it has period 4
    for n in range(4):
        assert odd.advance(10**12 + n, engine=engine) == odd.advance(n, engine="sets")


@pytest.mark.parametrize("rule", [FLASHING, "345/2/4", "WireWorld"])
def test_auto_skips_the_periods_of_a_board(rule):
    board = coloured(sl.soup(4, 4, seed=3, rule=f"{rule}:T4,4"), f"{rule}:T4,4")
    seen = {}
    while (later := board.advance(len(seen), engine="sets")) not in seen:
        seen[later] = len(seen)
    start = seen[later]
    expected = list(seen)[start + (10**15 + 1 - start) % (len(seen) - start)]
    assert board.advance(10**15 + 1) == expected


@pytest.mark.parametrize("rule", ["/2/3", "LifeHistory"])
def test_a_large_soup_under_threads_and_under_garbage_collection(rule):
    soup = (
        sl.soup(600, 600, density=0.05, seed=1, rule=rule)
        if rule == "/2/3"
        else sl.soup(99, 99, seed=1, rule=rule)
    )
    tiles, cramped = (
        sl.Universe(soup, engine="tiles", threads=2),
        sl.Universe(soup, engine="hashlife", max_memory=3_000_000 if rule == "/2/3" else 200_000),
    )
    for universe in (tiles, cramped):
        universe.advance(121)
    assert (tiles.to_array() == cramped.to_array()).all()
    assert (tiles.population, tiles.bounds) == (cramped.population, cramped.bounds)
