import hashlib
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.cells import strips
from sparselife.sources import soups


def bit(data, index):
    return data[index // 8] >> (7 - index % 8) & 1


def documented_soup(width, height, density, seed):
    """The stream exactly as the docstring tells it, one cell at a time."""
    cells = set()
    for index in range(width * height):
        k, i = divmod(index, 65536)
        if i == 0:
            outputs = [
                hashlib.shake_128(f"{seed}:{k}:{d}".encode()).digest(8192) for d in range(32)
            ]
        number = sum(bit(output, i) << (31 - d) for d, output in enumerate(outputs))
        if number < round(density * 2**32):
            cells.add((index % width, index // width))
    return cells


def test_the_standard_soup():
    soup = sl.soup(16, 16, seed="sparselife0")
    assert soup.population == 127
    assert "".join(".o"[cell] for cell in soup.to_rows()[0]) == "o....ooooo.o..o."


@given(st.text())
def test_the_standard_soup_is_the_digest_of_its_seed(seed):
    digest = hashlib.sha256(seed.encode()).digest()
    cells = {(index % 16, index // 16) for index in range(256) if bit(digest, index)}
    assert sl.soup(16, 16, seed=seed).cells == cells


@given(st.integers(0, 15), st.integers(0, 15), st.floats(0, 1), st.text(max_size=5))
def test_other_soups_follow_the_documented_stream(width, height, density, seed):
    soup = sl.soup(width, height, density=density, seed=seed)
    assert soup.cells == documented_soup(width, height, density, seed)


@pytest.mark.no_cover
@pytest.mark.parametrize(("width", "height", "density"), [(5001, 14, 0.3), (16, 16, 0.25)])
def test_the_stream_across_blocks_and_at_the_standard_size(width, height, density):
    soup = sl.soup(width, height, density=density, seed="s")
    assert soup.cells == documented_soup(width, height, density, "s")


@pytest.mark.parametrize("density", [0, 0.01, Fraction(1, 3), np.float32(0.5), 0.9, 1])
def test_density(density):
    area = 200 * 150
    deviation = float(area * density * (1 - density)) ** 0.5
    assert abs(len(sl.soup(200, 150, density=density, seed=1)) - area * density) <= 4 * deviation


@pytest.mark.parametrize("side", [16, 20])
def test_an_int_seed_is_its_decimal_text(side):
    assert sl.soup(side, side, seed=42) == sl.soup(side, side, seed="42")
    assert sl.soup(side, side, seed=np.int64(0)) == sl.soup(side, side, seed="0")
    assert sl.soup(side, side, seed="") == sl.soup(side, side, seed="")
    assert sl.soup(side, side, seed=42) != sl.soup(side, side, seed=43)


def test_an_unseeded_soup_is_new_and_can_be_rebuilt_from_its_comment():
    soup = sl.soup(20, 20)
    assert soup != sl.soup(20, 20)
    assert soup == sl.soup(20, 20, seed=re.search(r"seed '(\w+)'", soup.comments[0])[1])


@pytest.mark.parametrize(
    ("grid", "corner"), [("T16,16", (-8, -8)), ("P17,21", (-8, -10)), ("T0,16", (0, -8))]
)
@pytest.mark.parametrize("density", [0.5, 0.7])
def test_a_soup_starts_at_a_bounded_grids_corner(grid, corner, density):
    rule = f"B36/S23:{grid}"
    plain = sl.soup(16, 16, density=density, seed=1)
    bounded = sl.soup(16, 16, density=density, seed=1, rule=rule)
    assert bounded == plain.translate(*corner).with_rule(rule)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"width": -1}, ValueError, "width"),
        ({"height": 2.5}, TypeError, "height"),
        ({"density": 50}, ValueError, "density"),
        ({"density": -0.1}, ValueError, "density"),
        ({"density": float("nan")}, ValueError, "density"),
        ({"density": "0.5"}, TypeError, "density"),
        ({"seed": 1.5}, TypeError, "seed"),
        ({"seed": b"x"}, TypeError, "seed"),
        ({"seed": True}, TypeError, "seed"),
        ({"rule": "B3/S23:T7,8", "density": 0}, sl.RuleError, "outside"),
        ({"width": 10**30}, sl.LimitError, "rectangle"),
        ({"width": 7000, "height": 7000}, sl.LimitError, "too many live cells"),
    ],
)
def test_bad_soups_are_refused(arguments, error, cause):
    with pytest.raises(error, match=cause):
        sl.soup(**{"width": 8, "height": 8, **arguments})


@pytest.mark.parametrize(("width", "height"), [(16, 16), (5001, 3), (0, 4)])
def test_a_box_is_filled_with_the_soup_of_its_size(width, height):
    filled = soups.random_strips(sl.Box(-7, 10**30, width, height), seed="s")
    assert strips.to_cells(filled) == sl.soup(width, height, seed="s").translate(-7, 10**30).cells


def test_a_box_is_filled_anew_without_a_seed():
    assert soups.random_strips(sl.Box(0, 0, 20, 20)) != soups.random_strips(sl.Box(0, 0, 20, 20))
