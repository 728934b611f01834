"""Whatever a Universe does to its tree, its Pattern does to its set of cells."""

import io
import operator
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.engines import registry
from tests.analysis.cases import tiled
from tests.engines.strategies import ENGINES, assert_shows

RULES = ["B3/S23", "B2/S34H", "B013568/S01", "/2/3", "12/2-a/256", "LifeHistory", "LifeSuper"]
MOVES = [
    *(operator.methodcaller("rotate", turns) for turns in (-1, 0, 1, 2)),
    *map(operator.methodcaller, ("flip_x", "flip_y", "transpose", "normalize")),
]
OPERATIONS = [operator.or_, operator.and_, operator.sub, operator.xor]
COMPARISONS = [operator.le, operator.ge, operator.eq, operator.ne]

near = st.integers(-40, 40)
distances = near | st.builds(
    operator.add, near, st.sampled_from([256, -4096, 10**9, -(2**58), 2**63, -(10**40)])
)
engines = st.sampled_from([name for name in ENGINES if name != "tiles"])  # which has a reach


@st.composite
def patterns(draw, rule=None, corner=None):
    rule = sl.Rule.parse(rule or draw(st.sampled_from(RULES)))
    chance, side = random.Random(draw(st.integers(0, 999))), draw(st.integers(0, 30))
    x, y = corner or (draw(distances), draw(distances))
    states = {
        (x + chance.randrange(side), y + chance.randrange(side)): chance.randrange(1, rule.states)
        for _ in range(side * side // 3)
    }
    if draw(st.booleans()):
        states[draw(distances), draw(distances)] = 1
    labels = {"name": draw(st.sampled_from([None, "a", "b"])), "generation": draw(near) % 2 * 6}
    return sl.Pattern.from_states(states, rule).with_labels(**labels)


@st.composite
def pairs(draw):
    """Two that overlap, and may combine: one may be under the other's base rule."""
    rule, corner = sl.Rule.parse(draw(st.sampled_from(RULES))), (draw(distances), draw(distances))
    first = draw(patterns(rule, corner))
    second = draw(patterns(draw(st.sampled_from([rule, rule.base or rule])), corner))
    second = draw(st.sampled_from([second, second, first, first & second, first.live()]))
    return draw(st.permutations([first, second]))


@pytest.fixture(params=["Python", "compiled"], scope="module", autouse=True)
def editor(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "SHORTEST_ACCELERATED_JOB", 1e9 * (request.param == "Python"))
        yield


def assert_same(universe, pattern):
    assert isinstance(universe, sl.Universe)
    assert_shows(universe, pattern)
    assert universe.pattern().name == pattern.name


@settings(max_examples=150)
@given(patterns(), engines, st.sampled_from(MOVES), distances, distances)
def test_moving_and_turning(pattern, engine, move, dx, dy):
    universe = sl.Universe(pattern, engine=engine)
    assert_same(move(universe), move(pattern))
    assert_same(universe.translate(dx, dy), pattern.translate(dx, dy))
    assert_same(universe, pattern)


@given(patterns(), engines, near, near, st.integers(0, 40) | st.just(10**50), st.integers(0, 40))
def test_cropping(pattern, engine, dx, dy, width, height):
    x, y = min(pattern.cells, default=(0, 0))
    box = sl.Box(x + dx // 4, y + dy // 2, width, height)
    assert_same(sl.Universe(pattern, engine=engine).crop(box), pattern.crop(box))


@settings(max_examples=150)
@given(pairs(), engines, engines, st.sampled_from(OPERATIONS))
def test_combining_and_comparing(pair, engine, other_engine, operation):
    a, b = pair
    u, v = sl.Universe(a, engine=engine), sl.Universe(b, engine=other_engine)
    for left, right in ((u, v), (u, b), (a, v)):
        assert_same(operation(left, right), operation(a, b))
        assert [test(left, right) for test in COMPARISONS] == [test(a, b) for test in COMPARISONS]


@given(patterns(corner=(-9, 5)), st.sampled_from(MOVES))
def test_the_result_runs_on_by_itself(pattern, move):
    pattern = pattern.crop(sl.Box(-50, -50, 100, 100))
    universe = sl.Universe(pattern, engine="tiles")
    universe.advance(3)
    moved = move(universe)
    moved.advance(5)
    assert_same(moved, move(pattern.advance(3)).advance(5))
    assert_same(universe, pattern.advance(3))


@given(patterns(), engines)
def test_pickling(pattern, engine):
    pattern = pattern.with_labels(name="a", author="b", comments=["c"], generation=10**30)
    back = pickle.loads(pickle.dumps(sl.Universe(pattern, engine=engine)))
    assert_same(back, pattern)
    assert (back.pattern().author, back.pattern().comments) == ("b", ("c",))


def test_a_world_that_could_never_be_listed():
    field, across = sl.Universe.load(io.StringIO(tiled("**$**$", 100))), 2**96
    assert field.population == 4 * across**2
    moved = field.rotate().translate(10**20 + 3, -7)
    assert moved != field
    assert moved.normalize() == field.normalize()
    assert (field | field.translate(2, 0)).population == 2 * field.population
    assert (field ^ field.translate(16, 0)).population == 8 * across
    assert field.crop(sl.Box(0, 1, 16 * 10**20, 16 * 10**9)).population == 4 * 10**29
    assert sl.named("block").normalize().translate(0, 1) <= field
    assert pickle.loads(pickle.dumps(moved)) == moved


def test_refusals_are_those_of_a_pattern():
    glider, torus = sl.named("glider"), sl.Universe(sl.named("glider").with_rule("B3/S23:T8,8"))
    with pytest.raises(sl.RuleError, match="different rules"):
        torus | glider
    with pytest.raises(sl.RuleError, match="different rules"):
        assert glider <= torus
    with pytest.raises(sl.RuleError, match="grid"):
        torus.translate(5, 0)
    even = sl.Pattern([(0, 0)], "B03/S23")
    odd = sl.Universe(sl.Pattern(even.cells, even.rule, generation=1))
    assert odd != even
    with pytest.raises(sl.RuleError, match="backgrounds"):
        odd ^ even
    for wrong in (lambda: torus | {(0, 0)}, lambda: torus <= 1, lambda: torus.translate(0.5, 0)):
        with pytest.raises(TypeError):
            wrong()
    assert torus != "glider"
    with pytest.raises(TypeError, match="unhashable"):
        hash(torus)


def test_an_edit_keeps_to_max_memory():
    soup = sl.Universe(sl.soup(400, 400, seed=1), engine="hashlife", max_memory=100_000)
    with pytest.raises(sl.LimitError, match="tree takes more than max_memory"):
        soup.translate(1, 1)
    assert soup.pattern() == sl.soup(400, 400, seed=1)


def test_numpy_takes_a_universe():
    glider = sl.named("glider")
    assert np.asarray(sl.Universe(glider)).tolist() == glider.to_rows()
    assert np.asarray(sl.Universe(glider), float).dtype == float
