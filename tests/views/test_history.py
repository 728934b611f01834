"""`history` and `Universe.to_array`, against `to_rows` of the set step."""

import subprocess
import sys
from functools import reduce
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from tests.cli.processes import PATIENCE
from tests.engines.strategies import ENGINES, patterns

GLIDER = sl.named("glider")


def stepped(pattern, n, step=1):
    return list(islice(pattern.generations(), 0, n + 1, step))


@pytest.mark.no_cover
@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=25)
@given(patterns(), st.integers(0, 7), st.integers(1, 3))
def test_the_default_box_holds_every_frame(engine, pattern, n, step):
    expected = stepped(pattern, n, step)
    box = reduce(sl.Pattern.__or__, expected).bounds
    universe = sl.Universe(pattern, engine=engine)
    frames = sl.history(universe, n, step=step)
    assert frames.dtype == np.uint8
    assert frames.tolist() == [each.to_rows(box) for each in expected]
    assert (universe.generation, universe.to_array().tolist()) == (0, pattern.to_rows())


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("offset", [0, -1000, 2**31 - 40, -(2**31), -(2**59), 10**30])
def test_any_box_cuts_the_same_cells(engine, offset):
    reachable = engine != "tiles" or offset < 2**60  # if not, only the boxes go that far
    soup = sl.soup(70, 40, seed=1).translate(offset if reachable else 0, 7)
    universe, expected = sl.Universe(soup, engine=engine), stepped(soup, 2)
    for x, y, width, height in [
        (-5, 0, 90, 60), (3, 9, 33, 30), (31, 10, 1, 20), (9, 20, 50, 1),
        (9, 9, 0, 3), (9, 9, 3, 0), (2**64, 7, 9, 9), (0, -(2**32), 9, 9),
    ]:  # fmt: skip
        box = sl.Box(offset + x, y, width, height)
        assert universe.to_array(box).tolist() == soup.to_array(box).tolist() == soup.to_rows(box)
        frames = sl.history(universe, 2, box=box)
        assert frames.shape == (3, height, width)
        assert frames.tolist() == [each.to_rows(box) for each in expected]


@pytest.mark.parametrize("engine", ["sets", "tiles", "auto"])
@pytest.mark.parametrize("grid", ["T57,30", "P29,31", "K30*,29", "T1,1"])
def test_a_finite_grid_is_covered_whole(engine, grid):
    rule = f"B3/S23:{grid}"
    height, width = sl.Pattern(rule=rule).to_array().shape
    soup = sl.soup(width, height, seed=1, rule=rule)
    expected = [each.to_rows() for each in stepped(soup, 9)]
    assert sl.history(sl.Universe(soup, engine=engine), 9).tolist() == expected
    assert sl.history(soup, 9).tolist() == expected


def test_no_cells_give_frames_of_no_size():
    assert sl.history(sl.Pattern(), 3).shape == (4, 0, 0)
    assert sl.Universe(sl.Pattern()).to_array().shape == (0, 0)


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife"])
def test_a_window_on_a_vast_world(engine):
    gun = sl.named("gosper-glider-gun")
    universe = sl.Universe(gun, engine=engine)
    universe.advance(30 * 10**20)
    assert universe.to_array(gun.bounds).tolist() == gun.to_rows()
    assert sl.history(universe, 60, step=30, box=gun.bounds).tolist() == [gun.to_rows()] * 3
    for too_big in (universe.to_array, lambda: sl.history(universe, 1)):
        with pytest.raises(sl.LimitError, match="smaller"):
            too_big()


def test_200_large_frames_are_allowed():
    frames = sl.history(GLIDER, 199, box=sl.Box(0, 0, 1024, 1024))
    assert (frames.shape, np.count_nonzero(frames)) == ((200, 1024, 1024), 1000)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"n": -1}, ValueError, "generations"),
        ({"n": 5, "step": 0}, ValueError, "step"),
        ({"n": 5, "box": (0, 0, 3)}, TypeError, "Box"),
        ({"n": 10**400}, sl.LimitError, "frames"),
        ({"n": 2000, "box": sl.Box(0, 0, 1024, 1024)}, sl.LimitError, "2,001 frames"),
        ({"n": 0, "box": sl.Box(0, 0, 0, 10**30)}, sl.LimitError, "smaller"),
        ({"n": 10**5}, sl.LimitError, "100,001 frames"),
    ],
)
def test_refusals(arguments, error, cause):
    with pytest.raises(error, match=cause):
        sl.history(GLIDER, **arguments)


ARRAYS = """
import sparselife as sl
soup = sl.soup(40, 40, seed=1)
for make in (lambda: sl.history(soup, 9), sl.Universe(soup).to_array):
    try:
        print(make().tolist())
    except sl.MissingExtraError as error:
        print(error)
"""


def printed_without(*modules):
    code = f"import sys; sys.modules.update(dict.fromkeys({modules})){ARRAYS}"
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, text=True, timeout=PATIENCE).splitlines()


def test_numpy_alone_is_enough():
    soup = sl.soup(40, 40, seed=1)
    expected = [str(sl.history(soup, 9).tolist()), str(soup.to_rows())]
    assert printed_without("numba", "llvmlite") == expected


def test_without_numpy_the_extra_is_named():
    causes = [line.partition(";")[0] for line in printed_without("numba", "llvmlite", "numpy")]
    assert causes == ["history() needs the [fast] extra", "to_array() needs the [fast] extra"]


@pytest.mark.parametrize("rule", ["AntiLife", "B013568/S01"])
@pytest.mark.parametrize("start", [0, 1])
def test_under_b0_arrays_hold_real_states(rule, start):
    board = sl.soup(9, 7, seed=2).to_rows(sl.Box(0, 0, 9, 7))
    first = sl.Pattern.from_rows(board, f"{rule}:T9,7")
    assert first.to_rows() == board
    pattern = first.advance(start)
    frames = sl.history(pattern, 6).tolist()
    assert frames[1:] == [sl.next_generation(frame, rule=rule, wrap=True) for frame in frames[:-1]]
    for step in (2, 3):
        assert sl.history(pattern, 6, step=step).tolist() == frames[::step]
    arrays = np.asarray(pattern), pattern.to_array(), sl.Universe(pattern).to_array()
    assert [array.tolist() for array in arrays] == [pattern.to_rows()] * 3 == [frames[0]] * 3


@pytest.mark.parametrize("rule", ["AntiLife", "B013568/S01"])
@pytest.mark.parametrize("grid", ["", ":P9,7"])
def test_under_b0_only_the_edge_of_a_board_sees_the_background(rule, grid):
    frames = sl.history(sl.soup(9, 7, seed=2, rule=rule + grid), 4)
    following = np.array([sl.next_generation(frame, rule=rule) for frame in frames[:-1]])
    assert (following == frames[1:])[:, 1:-1, 1:-1].all()
    assert (following != frames[1:]).any()
