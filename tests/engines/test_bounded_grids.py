"""The engines, chiefly tiles, give the set step's cells on every kind and size of bounded grid."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.engines import registry
from tests.engines import strategies
from tests.engines.strategies import assert_shows, patterns, steps

PLAIN = ["P{w},{h}", "T{w},{h}"]
ENDLESS = ["P0,{h}", "P{w},0", "T0,{h}", "T{w},0"]
SEAMED = ["T{w}{shift:+},{h}", "T{w},{h}{shift:+}", "C{w},{h}", "S{w}"]
SEAMED += ["K{w}*,{h}", "K{w},{h}*", "K{w}*+1,{h}", "K{w},{h}*+1"]

LOPSIDED = strategies.OTHERS[-1]  # a MAP rule with no symmetry
HUGE = 2_000_000_000
sides = st.sampled_from([1, 2, 3, 4, 27, 28, 29, 30, 56, 57, 58, 85, 113, 10**9 + 1, HUGE])
shifts = st.sampled_from([1, -1, 2, 13, 27, 28, -29, 10**9])


def on_grid(cells, rule, grid, width, height, shift=5):
    """Cells counted from the grid's top left, and wrapped into it as if on a torus."""
    height = width if grid.startswith("S") else height
    cells = {(x % width - width // 2, y % height - height // 2) for x, y in cells}
    return sl.Pattern(cells, f"{rule}:{grid.format(w=width, h=height, shift=shift)}")


def assert_matches_sets(pattern, steps, **settings):
    universe = sl.Universe(pattern, engine="tiles", **settings)
    for step in steps:
        universe.advance(step)
        pattern = pattern.advance(step, engine="sets")
        assert_shows(universe, pattern)


@pytest.mark.parametrize("engine", [name for name in strategies.ENGINES if name != "sets"])
@pytest.mark.parametrize("grid", PLAIN + ENDLESS + SEAMED)
def test_every_engine_runs_a_grid_exactly_or_refuses_it(grid, engine):
    board = on_grid(sl.soup(10, 8, seed=1).cells, LOPSIDED, grid, 10, 8)
    if engine in ("auto", *registry.usable(board.rule)):
        assert board.advance(9, engine=engine) == board.advance(9, engine="sets")
    else:
        with pytest.raises(sl.RuleError, match=f"the {engine} engine cannot run"):
            sl.Universe(board, engine=engine)


@pytest.mark.no_cover
@pytest.mark.parametrize("grid", PLAIN + ENDLESS + SEAMED)
@settings(max_examples=20)
@given(patterns(offsets=st.sampled_from([0, 9, -9, 28])), sides, sides, shifts, steps)
def test_a_soup_at_the_edges(grid, soup, width, height, shift, steps):
    assert_matches_sets(on_grid(soup, soup.rule, grid, width, height, shift), steps)


@pytest.mark.no_cover
@pytest.mark.parametrize("grid", PLAIN + SEAMED)
def test_the_smallest_grids(grid):
    for width, height, seed in product(range(1, 5), range(1, 5), range(3)):
        soup = sl.soup(width, height, seed=seed)
        assert_matches_sets(on_grid(soup, LOPSIDED, grid, width, height, seed + 1), [1, 2, 3])


@pytest.mark.no_cover
@pytest.mark.parametrize("grid", PLAIN + SEAMED)
@pytest.mark.parametrize(("rule", "generations"), [("B3/S23", 9), (LOPSIDED, 3)])
def test_a_full_board(grid, rule, generations):
    soup = sl.soup(114, 114, density=0.3, seed=1)
    assert_matches_sets(on_grid(soup, rule, grid, 114, 113), [generations])


@pytest.mark.no_cover
@pytest.mark.parametrize("grid", SEAMED)
@pytest.mark.parametrize("side", [86, HUGE])
def test_gliders_cross_seams_into_tiles_that_are_missing_or_asleep(grid, side):
    glider, blinker = sl.named("glider").normalize(), [(0, 0), (1, 0), (2, 0)]
    cells = {*glider.translate(30, -8), *glider.translate(-8, 50)}
    cells |= {*glider.rotate().rotate().normalize().translate(6, 6)}
    cells |= {(x + dx, y) for x, y in blinker for dx in (27, 40, -44)}
    assert_matches_sets(on_grid(cells, "B3/S23", grid, side, side, side // 3), [33, 1, 40, 127])


@pytest.mark.parametrize("grid", SEAMED)
def test_blinkers_sleep_through_any_number_of_generations(grid):
    # One lies along the top edge, so that in odd generations it reaches across.
    blinkers = on_grid([(x, y) for x in (40, 41, 42) for y in (0, 27)], "B3/S23", grid, 200, 200)
    universe = sl.Universe(blinkers, engine="tiles")
    for step in (10**18 + 1, 10**18, 1, 1):
        universe.advance(step)
        assert universe.pattern() == blinkers.advance(universe.generation % 2, engine="sets")


def test_cells_that_die_at_once_do_not_return():
    lonely = sl.Pattern([(0, 0), (-100, -100)], "B3/S23:K200*,200")
    assert_matches_sets(lonely, [1, 1, 1])


def test_tiles_are_given_back_without_losing_a_phase():
    # The glider uses far more tiles than fit. One blinker reaches into an otherwise empty tile
    # in odd generations, and the other in even ones.
    cells = {(400, 83), (401, 83), (402, 83), (600, 82), (600, 83), (600, 84)}
    blinkers = on_grid(cells, "B3/S23", "S{w}", HUGE, HUGE)
    glider = sl.named("glider").with_rule(blinkers.rule)
    universe = sl.Universe(blinkers | glider, engine="tiles", max_memory=60_000)
    universe.advance(100_001)
    assert universe.pattern() == (blinkers | glider.translate(25_000, 25_000)).step()
