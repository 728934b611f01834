import base64
from itertools import product

import pytest

import sparselife as sl


def copying(weight):
    """The MAP rule in which each cell takes the state of its neighbour of this weight."""
    bits = "".join("1" if index & weight else "0" for index in range(512))
    return "MAP" + base64.b64encode(int(bits, 2).to_bytes(64)).decode()


# Under these a lone cell moves one place a generation, which shows where the edges lead.
DOWN, RIGHT, DOWN_RIGHT = copying(128), copying(32), copying(256)


@pytest.mark.parametrize(
    ("suffix", "canonical"),
    [
        ("t8", "T8,8"),
        ("T8,", "T8,8"),
        ("p 8, 0", "P8,0"),
        ("T8-2,6", "T8+6,6"),
        ("T8,6+6", "T8,6"),
        ("K8,6", "K8,6*"),
        ("K8*+3,6", "K8*+1,6"),
        ("K7*+1,6", "K7*,6"),
        ("c8", "C8,8"),
        ("s8", "S8"),
        ("T2000000000,1", "T2000000000,1"),
    ],
)
def test_canonical_spelling(suffix, canonical):
    assert str(sl.Rule.parse(f"Life:{suffix}")) == f"B3/S23:{canonical}"
    assert sl.Rule.parse(f"Life:{suffix}") == sl.Rule.parse(f"B3/S23:{canonical}")


@pytest.mark.parametrize(
    ("suffix", "cause"),
    [
        ("Q8,8", "expected P, T, K, C or S"),
        ("T8x8", "such as :T20,20"),
        ("T-8,8", "such as :T20,20"),
        ("T2000000001,8", "at most 2,000,000,000"),
        ("S8,8", "one size"),
        ("T8*,8", "only a Klein bottle"),
        ("K8*,8*", "on one side"),
        ("T8+1,8+1", "on one side"),
        ("P8+1,8", "takes a shift"),
        ("K8+1,8*", "twisted"),
        ("K0,8", "infinite"),
        ("T0,8+1", "infinite"),
    ],
)
def test_refusal(suffix, cause):
    with pytest.raises(sl.RuleError, match=cause):
        sl.Rule.parse(f"B3/S23:{suffix}")


@pytest.mark.parametrize(
    ("suffix", "first", "last"), [("T8,6", (-4, -3), (3, 2)), ("P7,5", (-3, -2), (3, 2))]
)
def test_extent(suffix, first, last):
    pattern = sl.Pattern([first, last], f"B3/S23:{suffix}")
    for move in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        with pytest.raises(sl.RuleError, match=f"outside the bounded grid :{suffix}"):
            pattern.translate(*move)


@pytest.mark.parametrize(
    ("suffix", "rule", "start", "end"),
    [
        ("P8,6", DOWN, (0, 2), None),
        ("P8,6", RIGHT, (3, 0), None),
        ("P0,6", RIGHT, (10**20, 0), (10**20 + 1, 0)),
        ("T8,6", DOWN, (1, 2), (1, -3)),
        ("T8,6", RIGHT, (3, 1), (-4, 1)),
        ("T8,6", DOWN_RIGHT, (3, 2), (-4, -3)),
        ("T0,6", DOWN, (10**20, 2), (10**20, -3)),
        ("T1,1", DOWN, (0, 0), (0, 0)),
        ("T2000000000,6", RIGHT, (10**9 - 1, 0), (-(10**9), 0)),
        ("T8+3,6", DOWN, (2, 2), (-3, -3)),
        ("T8,6+2", RIGHT, (3, 0), (-4, 2)),
        ("K8*,6", DOWN, (-3, 2), (2, -3)),
        ("K8*,6", RIGHT, (3, 1), (-4, 1)),
        ("K8,6*", RIGHT, (3, 1), (-4, -2)),
        ("K8*+1,6", DOWN, (-3, 2), (1, -3)),
        ("K8,6*+1", RIGHT, (3, 1), (-4, -3)),
        ("C8,6", DOWN, (-3, 2), (2, -3)),
        ("C8,6", RIGHT, (3, 1), (-4, -2)),
        ("C8,6", DOWN_RIGHT, (-4, -3), {(-4, -3), (-3, -2)}),
        ("S8", DOWN, (-4, 1), {(-4, 2), (1, -4)}),
        ("S8", DOWN, (1, 3), None),
    ],
    ids=lambda value: {DOWN: "down", RIGHT: "right", DOWN_RIGHT: "diagonal"}.get(str(value)),
)
def test_crossing_an_edge(suffix, rule, start, end):
    expected = end if isinstance(end, set) else {end} - {None}
    assert sl.Pattern([start], f"{rule}:{suffix}").step().cells == expected


@pytest.mark.parametrize("suffix", ["", ":T4,3", ":P0,3", ":T4,0"])
def test_a_grid_holds_a_box_if_it_has_every_cell_of_it(suffix):
    grid = sl.Rule.parse("B3/S23" + suffix).grid
    for x, y, width, height in product(range(-3, 3), range(-3, 3), range(1, 6), range(1, 6)):
        cells = product(range(x, x + width), range(y, y + height))
        assert grid.holds(sl.Box(x, y, width, height)) == all(cell in grid for cell in cells)
