"""Every engine gives the cells of the set step, and those are the cells of Life."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from tests.engines import strategies
from tests.engines.strategies import ENGINES, assert_shows, patterns, steps

NAMED = [name for name in ENGINES if name != "auto"]
FAST = [name for name in ENGINES if name != "sets"]


@pytest.mark.parametrize("engine", ENGINES)
def test_famous_results(engine):
    assert len(sl.named("r-pentomino").advance(1103, engine=engine)) == 116
    diehard = sl.named("diehard")
    assert diehard.advance(129, engine=engine)
    assert not diehard.advance(130, engine=engine)
    gun = sl.named("gosper-glider-gun")
    assert [len(gun.advance(30 * n, engine=engine)) for n in range(4)] == [36, 41, 46, 51]


@pytest.mark.no_cover
@pytest.mark.parametrize("engine", ["pyhashlife", "tiles", "hashlife", "auto"])
def test_long_lives(engine):
    assert len(sl.named("acorn").advance(5206, engine=engine)) == 633
    assert len(sl.named("lidka").advance(30_000, engine=engine)) == 1623


@pytest.mark.no_cover
@settings(max_examples=25)
@given(strategies.births_and_survivals, patterns(), steps)
def test_any_totalistic_rule_matches_a_dense_stepper(rule, pattern, steps):
    pattern = pattern.with_rule(strategies.spell(*rule))
    universes, cells = [sl.Universe(pattern, engine=name) for name in ENGINES], pattern.cells
    for step in steps:
        for _ in range(step):
            cells = strategies.dense_step(cells, *rule)
        for universe in universes:
            universe.advance(step)
            assert universe.pattern().cells == cells


@pytest.mark.no_cover
@pytest.mark.parametrize("engine", FAST)
@given(pattern=patterns(), steps=steps)
def test_fast_engines_match_sets(engine, pattern, steps):
    universe = sl.Universe(pattern, engine=engine)
    for step in steps:
        universe.advance(step)
        pattern = pattern.advance(step, engine="sets")
        assert_shows(universe, pattern)


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=25)
@given(pattern=patterns(), a=st.integers(0, 12), b=st.integers(0, 12))
def test_advances_add_up(engine, pattern, a, b):
    assert pattern.advance(a, engine=engine).advance(b, engine=engine) == pattern.advance(a + b)


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=25)
@given(
    pattern=patterns(st.sampled_from([*strategies.TOTALISTIC, "B2-a/S12"])),
    move=st.sampled_from([sl.Pattern.rotate, sl.Pattern.flip_x, sl.Pattern.flip_y]),
    shift=st.tuples(st.integers(-40, 40), st.integers(-40, 40)),
)
def test_stepping_commutes_with_moving(engine, pattern, move, shift):
    moved_first = move(pattern).translate(*shift).advance(5, engine=engine)
    assert moved_first == move(pattern.advance(5, engine=engine)).translate(*shift)


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife", "auto"])
@settings(max_examples=20)
@given(pattern=patterns(offsets=st.sampled_from([10**30, -(2**63), 2**60 - 9, 0])), steps=steps)
def test_any_coordinate_works(engine, pattern, steps):
    pattern |= sl.named("glider").with_rule(pattern.rule).translate(-100, 100)
    universe = sl.Universe(pattern, engine=engine)
    universe.advance(sum(steps))
    assert_shows(universe, pattern.advance(sum(steps), engine="sets"))


@pytest.mark.parametrize(("engine", "cap"), [("hashlife", 40_000), ("pyhashlife", 200_000)])
@settings(max_examples=30)
@given(patterns(st.just("B3/S23"), st.just(0)), st.lists(st.integers(0, 700), max_size=4))
def test_hashlife_under_constant_collection_matches_tiles(engine, cap, pattern, steps):
    cramped = sl.Universe(pattern, engine=engine, max_memory=cap)
    for step in steps:
        cramped.advance(step)
        pattern = pattern.advance(step, engine="tiles")
        assert_shows(cramped, pattern)


@given(patterns(), st.lists(st.tuples(st.sampled_from(NAMED), st.integers(0, 7)), max_size=6))
def test_auto_may_switch_at_any_point(pattern, plan):
    universe = sl.Universe(pattern)
    for engine, step in plan:
        universe._world._engine.switch_to(engine)  # no user can force this
        universe.advance(step)
        pattern = pattern.advance(step, engine="sets")
        assert_shows(universe, pattern)


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T1000,900", "B3/S23:K900*+1,901"])
def test_threads_change_nothing(rule, helpers):
    soup, results = sl.soup(900, 900, density=0.2, seed=2, rule=rule), []
    for threads in (1, 2, 5):
        universe = sl.Universe(soup, engine="tiles", threads=threads)
        for step in (301, 1, 200):
            universe.advance(step)
        results.append(universe.pattern())
        assert bool(helpers) == (threads > 1)
        helpers.clear()
    assert results[0] == results[1] == results[2]


@settings(max_examples=120)
@given(
    patterns(offsets=strategies.offsets | st.sampled_from([2**60 - 20, 2**63, -(2**63) + 9])),
    st.integers(0, 40),
)
def test_small_runs_one_after_another_match_sets(pattern, generations):
    sl.Universe(pattern.normalize(), engine="tiles")  # from now on, auto has it ready
    universe, expected = sl.Universe(pattern), pattern.advance(generations, engine="sets")
    universe.advance(generations)
    assert pattern.advance(generations) == expected
    assert_shows(universe, expected)


@pytest.mark.parametrize(
    ("pattern", "generations"),
    [
        (sl.named("blinker"), 9_999),  # asleep
        (sl.named("glider"), 10_000),  # through more tiles than there is room for
        (sl.named("acorn"), 5_206),  # too long
        (sl.soup(8, 8, seed=1, rule="B2/S"), 150),  # too many cells at the end
        (sl.Pattern((99 * n, y) for n in range(200) for y in range(3)), 3),  # too many tiles
        (sl.soup(20, 20, seed=1, rule="B3/S23:K20*,20"), 51),
    ],
)
def test_small_runs_at_their_limits(pattern, generations):
    expected = pattern.advance(generations, engine="tiles")
    assert pattern.advance(generations) == pattern.advance(generations) == expected


@pytest.mark.no_cover
@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife"])
@settings(max_examples=30)
@given(patterns(), st.lists(st.integers(0, 150), min_size=1, max_size=3))
def test_jumps_of_every_length_match_tiles(engine, pattern, steps):
    universe, judge = sl.Universe(pattern, engine=engine), sl.Universe(pattern, engine="tiles")
    for step in steps:
        universe.advance(step)
        judge.advance(step)
        assert (universe.population, universe.bounds) == (judge.population, judge.bounds)
    assert universe.pattern() == judge.pattern()
