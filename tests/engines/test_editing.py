"""Cells toggled in a running engine evolve as they would in a set."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.engines import registry
from sparselife.universe import world_of
from tests.engines.strategies import ENGINES, advance, assert_shows, offsets, patterns
from tests.engines.test_bounded_grids import ENDLESS, PLAIN, SEAMED, on_grid

GLIDER = sl.named("glider")


def toggle(universe, pattern, cells):
    world_of(universe).toggle(frozenset(cells))
    pattern ^= sl.Pattern(cells, pattern.rule)
    assert_shows(universe, pattern)
    return pattern


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=15)
@given(patterns(), st.lists(st.tuples(st.integers(0, 5), patterns(), st.booleans()), max_size=3))
def test_edits_near_and_far_between_runs(engine, pattern, plan):
    universe = sl.Universe(pattern, engine=engine)
    for generations, edit, near in plan:
        pattern = advance(universe, pattern, generations)
        if near and pattern:
            edit = edit.normalize().translate(*min(pattern.cells))
        pattern = toggle(universe, pattern, edit.cells)
    advance(universe, pattern, 5)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("grid", PLAIN + ENDLESS + SEAMED)
def test_edits_of_sleeping_cells_on_every_grid(engine, grid):
    def placed(name, x, y):
        return on_grid(sl.named(name).normalize().translate(x, y).cells, "B3/S23", grid, 86, 60)

    lone = placed("block", 40, 40)
    pattern = lone | placed("blinker", 10, 0) | placed("block", 0, 27) | placed("blinker", 27, 10)
    if engine not in ("auto", *registry.usable(pattern.rule)):
        with pytest.raises(sl.RuleError):
            sl.Universe(pattern, engine=engine)
        return
    universe = sl.Universe(pattern, engine=engine)
    edits = [lone, placed("r-pentomino", -1, -1), placed("glider", -2, 26), placed("block", 28, 9)]
    for generations, edit in zip((8, 7, 2, 1), edits, strict=True):
        pattern = toggle(universe, advance(universe, pattern, generations), edit.cells)
    advance(universe, pattern, 12)


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=5)
@given(offsets)
def test_a_world_may_be_emptied_and_filled_beyond_its_first_room(engine, offset):
    universe = sl.Universe(GLIDER, engine=engine)
    pattern = advance(universe, GLIDER, 3)
    pattern = advance(universe, toggle(universe, pattern, pattern.cells), 4)
    blinkers = {(offset + 99 * n, y + 40 * n) for n in range(300) for y in range(3)}
    advance(universe, toggle(universe, pattern, blinkers), 3)


def test_auto_forgets_a_cycle_that_an_edit_breaks():
    board = GLIDER.with_rule("B3/S23:T8,8")
    universe = sl.Universe(board)
    universe.advance(32 * 10**9)
    world_of(universe).toggle(frozenset(sorted(board.cells)[:3]))
    universe.advance(32 * 10**9)
    assert (universe.generation, universe.population) == (64 * 10**9, 0)


def test_auto_moves_on_when_its_engine_cannot_hold_an_edit():
    soup, far = sl.soup(50, 50, seed=1), GLIDER.translate(10**30, 0).cells
    universe, fixed = sl.Universe(soup), sl.Universe(soup, engine="tiles")
    advance(universe, toggle(universe, soup, far), 2)
    with pytest.raises(sl.LimitError, match="coordinates"):
        world_of(fixed).toggle(far)
    assert_shows(fixed, soup)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_edit_that_does_not_fit_changes_nothing(engine):
    universe = sl.Universe(GLIDER, engine=engine, max_memory=200_000)
    pattern = advance(universe, GLIDER, 3)
    with pytest.raises(sl.LimitError, match="max_memory"):
        world_of(universe).toggle(frozenset((n**3, 7 * n * n) for n in range(5_000)))
    advance(universe, pattern, 3)


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife"])
def test_a_vast_world_is_edited_without_listing_it(engine):
    universe = sl.Universe(sl.named("gosper-glider-gun"), engine=engine)
    universe.advance(30 * 10**12)
    world_of(universe).toggle(sl.named("block").translate(-50, -50).cells)
    universe.advance(30)
    assert universe.population == 36 + 5 * (10**12 + 1) + 4


def test_cells_off_the_grid_are_refused():
    with pytest.raises(sl.RuleError, match="outside"):
        world_of(sl.Universe(GLIDER.with_rule("B3/S23:T8,8"))).toggle(frozenset({(4, 0)}))
