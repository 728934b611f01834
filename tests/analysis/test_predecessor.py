import signal
import sys
from functools import cache
from itertools import compress, count, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.solvers import Glucose4

import sparselife as sl
from sparselife.objects import budget
from tests.analysis.cases import DRIFT, FAR, GLIDER, from_rle

# After Marijn Heule, Christiaan Hartman, Kees Kwekkeboom and Alain Noels.
GARDEN_OF_EDEN = from_rle(
    "bob3obo$2bobobo2bo$ob3o2b2o$bob5obo$o2bo2b4o$4o2bo2bo$ob5obo$b2o2b3obo$o2bobobo$2bob3obo!"
)
RULES = ["B3/S23", "B2/S", "B1357/S1357", "B2-a/S12", "B2/S34H", "B13/S012V", "B/S", DRIFT]
GRIDS = ["P6,6", "T6,6", "T6+1,6", "T6,6+2", "K6*,6", "K6,6*+1", "C6,6", "S6", "T0,6", "P6,0"]
TINY_GRIDS = ["P3,3", "T3,3", "T1,4", "T2,2", "T3+1,2", "K2*+1,3", "K3,2*", "C3,2", "S3", "S1"]
SQUARE = sl.Box(-3, -3, 6, 6)


def subsets(box):
    cells = list(product(range(box.x, box.x + box.width), range(box.y, box.y + box.height)))
    return [set(compress(cells, alive)) for alive in product((0, 1), repeat=len(cells))]


@cache
def successors(box, rule):
    return {sl.Pattern(cells, rule).step() for cells in subsets(box)}


@pytest.mark.no_cover
@pytest.mark.parametrize("grid", ["", *GRIDS])
@settings(max_examples=20)
@given(st.sets(st.tuples(st.integers(-3, 2), st.integers(-3, 2))), st.sampled_from(RULES))
def test_any_stepped_pattern_has_a_predecessor(grid, cells, rule):
    pattern = sl.Pattern(cells, f"{rule}:{grid}").step()
    found = sl.predecessor(pattern, box=SQUARE)
    assert found.step() == pattern
    assert found.crop(SQUARE) == found


@pytest.mark.no_cover
@pytest.mark.parametrize("grid", TINY_GRIDS)
@settings(max_examples=20)
@given(st.sampled_from(RULES), st.data())
def test_none_is_the_answer_just_where_trying_every_board_finds_none(grid, rule, data):
    rule = sl.Rule.parse(f"{rule}:{grid}")
    board = rule.grid.box
    pattern = sl.Pattern(data.draw(st.sampled_from(subsets(board))), rule)
    assert (sl.predecessor(pattern) is not None) == (pattern in successors(board, rule))


def test_nothing_may_be_born_outside_the_box():
    box = sl.Box(0, 0, 3, 2)
    for cells in subsets(box):
        pattern = sl.Pattern(cells)
        found = sl.predecessor(pattern, box=box)
        assert (found is not None) == (pattern in successors(box, pattern.rule))


def test_the_garden_of_eden_has_none():
    assert sl.predecessor(GARDEN_OF_EDEN) is None


def test_the_default_box_is_two_cells_wider_and_crosses_joined_edges():
    far = GLIDER.translate(FAR, -FAR).advance(8)
    found = sl.predecessor(far)
    assert (found.step(), found.generation) == (far, 7)
    assert found.crop(sl.Box(FAR, -FAR, 7, 7)) == found
    at_edge = sl.Pattern([(-500, 0)], f"{DRIFT}:T1000,1000")
    assert sl.predecessor(at_edge).cells == {(499, 0)}


def test_boxes_that_hold_too_little():
    for box in (sl.Box(0, 0, 0, 0), sl.Box(0, 0, 0, FAR), sl.Box(50, 50, 4, 4)):
        assert sl.predecessor(GLIDER, box=box) is None
        assert sl.predecessor(sl.Pattern(), box=box) == sl.Pattern()


def test_a_box_is_cut_to_the_grid():
    pattern = GLIDER.with_rule("B3/S23:P8,8")
    assert sl.predecessor(pattern, box=sl.Box(-FAR, -FAR, 2 * FAR, 2 * FAR)).step() == pattern


def test_a_wrong_answer_is_never_returned(monkeypatch):
    monkeypatch.setattr(Glucose4, "get_model", lambda solver: [-1] * solver.nof_vars())
    with pytest.raises(sl.SparseLifeError, match="not a predecessor"):
        sl.predecessor(GLIDER)


def test_the_timeout_holds_while_the_clauses_are_made(monkeypatch):
    monkeypatch.setattr(budget, "monotonic", count().__next__)
    monkeypatch.delattr(Glucose4, "solve_limited")
    with pytest.raises(sl.LimitError, match="timeout of 5 s"):
        sl.predecessor(GLIDER, timeout=5)


def after_each_call_of_the_solver(monkeypatch, action):
    solve = Glucose4.solve_limited

    def solve_and_act(solver, **options):
        assert solve(solver, **options) is None
        action()

    monkeypatch.setattr(Glucose4, "solve_limited", solve_and_act)


def test_the_timeout_holds_while_solving(monkeypatch):
    calls = []
    monkeypatch.setattr(budget, "monotonic", lambda: len(calls))
    after_each_call_of_the_solver(monkeypatch, lambda: calls.append(None))
    with pytest.raises(sl.LimitError, match="timeout"):
        sl.predecessor(GARDEN_OF_EDEN, timeout=1)


def test_the_solver_leaves_ctrl_c_to_python(monkeypatch):
    after_each_call_of_the_solver(monkeypatch, lambda: signal.raise_signal(signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            sl.predecessor(GARDEN_OF_EDEN)
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    ("pattern", "options", "error", "cause"),
    [
        ("glider", {}, TypeError, "expected a Pattern"),
        (GLIDER, {"box": (0, 0, 3)}, TypeError, "must be a Box"),
        (GLIDER, {"timeout": "1"}, TypeError, "timeout"),
        (GLIDER, {"timeout": -1}, ValueError, "timeout"),
        (GLIDER, {"timeout": float("nan")}, ValueError, "timeout"),
        (GLIDER, {"timeout": 0}, sl.LimitError, "timeout"),
        (GLIDER | GLIDER.translate(FAR, 0), {}, sl.LimitError, "too many"),
    ],
)
def test_bad_arguments(pattern, options, error, cause):
    with pytest.raises(error, match=cause):
        sl.predecessor(pattern, **options)


def test_it_needs_the_sat_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat", None)
    with pytest.raises(sl.MissingExtraError, match=r'pip install "\.\[sat\]"'):
        sl.predecessor(GLIDER)
