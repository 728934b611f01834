"""Stacks of boards, and the bitboard that runs a new rule at once, against the set step."""

import subprocess
import sys
import tracemalloc
from contextlib import contextmanager
from math import inf
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.engines import boards
from tests.engines.strategies import OTHERS, assert_shows, counts, spell

FAMILIES = ["/2/3", "345/2/4", "12/2-a/9", "23/3/256", "Wireworld", "LifeHistory", "LifeSuper"]
FAMILIES += ["B013568/S01", "B017/S18", "AntiLife", "W110", *OTHERS]
rules = st.builds(spell, counts, counts) | st.sampled_from(FAMILIES)
sides = st.integers(1, 9) | st.sampled_from([31, 64, 65])
GRIDS = ["P{w},{h}", "T{w},{h}", "T{w}+1,{h}", "K{w}*,{h}", "K{w},{h}*+1", "C{w},{h}", "S{w}"]
# The least work that each way of advancing boards asks for.
WAYS = {"lookup": (inf, inf), "gates": (0, inf), "engine": (inf, 0)}


@contextmanager
def always(way):
    with patch.multiple(boards, _WORTH_GATES=WAYS[way][0], _WORTH_AN_ENGINE=WAYS[way][1]):
        yield


@st.composite
def stacks(draw, most=1):
    """Some boards, and a rule with their grid."""
    width, height, grid = draw(sides), draw(sides), draw(st.sampled_from(GRIDS))
    height = width if grid[0] == "S" else height
    rule = sl.Rule.parse(f"{draw(rules)}:{grid.format(w=width, h=height)}")
    count = draw(st.integers(1, most if width * height < 100 else 2))
    chance, shape = np.random.default_rng(draw(st.integers(0, 99))), (count, height, width)
    states = chance.integers(0, min(rule.states, draw(st.sampled_from([2, 4, 256]))), shape)
    return states * (chance.random(shape) < 0.7), rule


@pytest.mark.parametrize("way", WAYS)
@settings(max_examples=120)
@given(stacks(most=19), st.integers(0, 4))
def test_evolve_is_so_many_set_steps(way, stack, n):
    (array, rule), expected = stack, stack[0].tolist()
    for _ in range(n):  # lists are stepped as sets
        expected = [sl.next_generation(board, rule=rule) for board in expected]
    before = array.copy()
    with always(way):
        result = sl.evolve(array, n, rule=rule)
    assert (result.dtype, result.tolist()) == (np.uint8, expected)
    assert (array == before).all()


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("dtype", [bool, "int8", "uint8", ">i4", "uint64", float])
def test_any_type_shape_and_order(dtype, wrap):
    whole = np.random.default_rng(0).integers(0, 2, (40, 3, 50, 60)).astype(dtype)
    array = whole.transpose(1, 0, 3, 2)[:, ::-1, ::2]
    array.flags.writeable = False
    result = sl.evolve(array, 3, wrap=wrap)
    for index in [(0, 0), (1, 17), (2, 39)]:
        board = sl.Pattern.from_rows(array[index], f"B3/S23:{'T' if wrap else 'P'}50,30")
        assert result[index].tolist() == board.advance(3, engine="sets").to_rows()


def test_the_result_is_always_a_new_array():
    array = np.ones((3, 3), np.uint8)
    assert not np.shares_memory(sl.evolve(array, 0), array)
    assert sl.evolve([[0, 1, 0]] * 3).tolist() == [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    for shape in [(0, 5, 5), (2, 0, 5), (2, 5, 0)]:
        assert sl.evolve(np.zeros(shape, int)).shape == shape


@pytest.mark.parametrize("value", [2, -1, 256, 0.5, float("nan")])
def test_a_wrong_value_is_named_with_its_place(value):
    array = np.zeros((3, 900, 25, 25), type(value))
    array[2, 850, 4, 7] = value
    with pytest.raises(sl.FormatError, match=rf"boards\[2, 850, 4, 7\] is {value}; .* 0 or 1"):
        sl.evolve(array)


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ([0, 1, 0], sl.FormatError, r"shape \(3,\)"),
        ([[0, 1], [0]], sl.FormatError, "one shape"),
        ([["0", "1"]], sl.FormatError, "integers or booleans"),
        (sl.named("glider"), TypeError, "advance"),
    ],
)
def test_what_is_no_stack_of_boards(given, error, cause):
    with pytest.raises(error, match=cause):
        sl.evolve(given)


def test_a_grid_of_another_size_is_refused():
    with pytest.raises(sl.RuleError, match="5 x 4"):
        sl.evolve(np.zeros((2, 4, 5), bool), rule="B3/S23:T4,5")


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "Wireworld"])
def test_it_takes_little_more_memory_than_its_result(rule):
    array = np.random.default_rng(0).integers(0, 2, (10_000, 25, 25), np.uint8)
    sl.evolve(array[:600], rule=rule)
    tracemalloc.start()
    try:
        sl.evolve(array, 2, rule=rule, wrap=True)
        assert tracemalloc.get_traced_memory()[1] < 1.5 * array.nbytes
    finally:
        tracemalloc.stop()


@settings(max_examples=200)
@given(stacks(), st.lists(st.integers(0, 3), min_size=1, max_size=3))
def test_a_bitboard_is_the_set_step(stack, steps):
    pattern = sl.Pattern.from_rows(stack[0][0], stack[1])
    universe, box = sl.Universe(pattern), sl.Box(-3, -40, 5, 42)
    for step in steps:
        universe._world._engine.switch_to("bitboard")  # no user can force this
        engine = universe._world._engine._turn.engine
        engine.run(step)
        pattern = pattern.advance(step, engine="sets")
        assert_shows(universe, pattern)
        assert universe.to_array(box).tolist() == pattern.to_rows(box)
        assert universe.pattern(sl.Box(99, 0, 5, 5)).population == 0


SWEEP = """
import sys
if {base}:
    sys.modules.update(numba=None, llvmlite=None, numpy=None)
import sparselife as sl
from sparselife.engines.sets import SetsEngine

board = sl.soup(40, 40, seed=1, rule="B35/S236:T40,40")
expected = [each.population for each, _ in zip(board.generations(), range(31))]
SetsEngine.work = None
assert sl.populations(board, 30) == expected
assert sl.identify(board.with_rule("B38/S236:T40,40"), limit=50).kind == "unknown"
assert sl.fate(board.with_rule("B/S012345678:T40,40")).kind == "still life"
assert {base} or sl.history(board.with_rule("B357/S1:T40,40"), 5).shape == (6, 40, 40)
assert not sys.modules.get("llvmlite")
"""


@pytest.mark.parametrize("base", [False, True])
def test_a_new_rule_on_a_board_needs_neither_a_kernel_nor_the_set_step(base):
    subprocess.run([sys.executable, "-c", SWEEP.format(base=base)], check=True, timeout=120)
