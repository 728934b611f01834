"""Questions about patterns of Larger than Life, whose cells see further than their neighbours."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from tests.engines.test_ranged import BUG

BLOCK = sl.soup(6, 6, density=1, seed=0, rule="Bosco")
# Dean Hickerson's gun.
HALF = sl.loads(
    "#R Bosco\n4b2o15b3o$2b6o12b5o$b2o2b4o10b7o$2o3b5o9b8o$o5b4o8b4o2b4o$3o3b4o8b2o4b4o$"
    "10o7b2o6b3o$b8o9bo5b4o$b7o11bo3b5o$2b5o13b7o$4b2o15b3o!"
)
GUN = HALF | HALF.flip_y().translate(0, 89) | BLOCK.translate(19, 42)
# An even cell takes the state of the one below it, and an odd cell that of the one above.
SHUTTLE = "R1,C2,S1,B1,N@02L"


def test_identify():
    ship = sl.identify(BUG)
    assert (ship.kind, ship.period, ship.speed) == ("spaceship", 2, "c orthogonal")
    assert (ship.apgcode, ship.symmetry, ship.min_rule) == (
        "xq2_gsuuvf7764oz17ffvussc43",
        "D2_+2",
        None,
    )
    assert sl.loads(f"#R Bosco\n{ship.apgcode}").normalize() in [
        image for phase in (BUG, BUG.step()) for image in phase.orientations()
    ]
    assert sl.identify(BLOCK).kind == "still life"
    assert (sl.identify(GUN).kind, sl.identify(GUN).period) == ("gun", 166)
    assert sl.identify(BUG | BLOCK.translate(-40, 0)).kind == "unknown"


def test_a_gun_whose_stream_will_pass_within_range_of_a_block_is_no_gun():
    shot = max(
        (GUN.advance(166 * 12) - GUN).components(),
        key=lambda part: abs(part.bounds.x) + abs(part.bounds.y),
    )
    path = shot.advance(166 * 4).bounds
    kinds = [
        sl.identify(GUN | BLOCK.translate(path.x + gap, path.y + gap), limit=200).kind
        for gap in (path.width + 4, 1_000)
    ]
    assert kinds == ["unknown", "gun"]


def test_fate():
    apart = sl.fate(BUG | BLOCK.translate(-40, 0))
    assert (apart.kind, apart.start) == ("ash", 0)
    # They never touch, but the bug passes close enough to feel the block.
    assert sl.fate(BUG | BLOCK.translate(500, 12), limit=400).kind == "unknown"
    assert sl.fate(BUG | BLOCK.translate(500, 30), limit=400).kind == "ash"
    assert sl.fate(sl.Pattern([(0, 0)], "Bosco")).kind == "empty"
    assert sl.fate(BUG.center().with_rule("Bosco:T30,30")).period == 30


@given(
    st.sets(st.tuples(st.integers(-20, 19), st.integers(-20, 19)), max_size=12),
    st.sampled_from(["", ":T40,40", ":P40,40"]),
)
def test_components_are_the_cells_within_twice_the_range(cells, grid):
    def are_near(a, b):
        gaps = [abs(u - v) for u, v in zip(a, b, strict=True)]
        return all(min(gap, 40 - gap if "T" in grid else gap) <= 6 for gap in gaps)

    groups = {cell: {cell} for cell in cells}
    for a, b in combinations(cells, 2):
        if are_near(a, b):
            both = groups[a] | groups[b]
            groups |= dict.fromkeys(both, both)
    found = sl.Pattern(cells, "R3,C0,S2,B3" + grid).components()
    assert {part.cells for part in found} == set(map(frozenset, groups.values()))


def test_find_keeps_a_margin_of_the_range():
    copies = [BUG.step().rotate().translate(40, 0), BUG.translate(0, 40)]
    crowded = BUG | sl.Pattern([(14, 4)], "Bosco")
    whole = copies[0] | copies[1] | crowded
    assert sl.find(whole, BUG) == copies
    assert len(sl.find(whole, BUG, margin=1)) == 3
    assert sl.replace(whole, BUG, sl.Pattern(rule="Bosco")) == crowded


def test_the_envelope_of_a_ship_faster_than_one_cell_a_generation():
    dart = sl.Pattern([(0, 0)], "R2,C2,S,B1,N@002000")
    assert dart.envelope(3).cells == {(0, 0), (2, 0), (4, 0), (6, 0)}
    assert sl.identify(dart).speed == "2c orthogonal"


def test_on_a_triangular_grid_only_an_even_move_is_a_repeat():
    even, odd = (sl.Pattern([(x, 0)], SHUTTLE) for x in (0, 1))
    assert (even.step().cells, odd.step().cells) == ({(0, 1)}, {(1, -1)})
    assert (sl.identify(even).kind, sl.identify(even).period, sl.identify(even).mod) == (
        "oscillator",
        2,
        1,
    )
    assert sl.fate(even).kind == "oscillator"
    assert sl.identify(even).apgcode is None
    for image in sl.Pattern([(0, 0), (0, 1), (3, 2)], SHUTTLE).orientations():
        assert sl.identify(image).heat == 2
    pair = sl.Pattern([(0, 0), (0, 1)], SHUTTLE)
    assert sl.identify(pair).kind == "still life"
    assert sl.find(pair | pair.translate(10, 0) | pair.translate(21, 0), pair) == [
        pair,
        pair.translate(10, 0),
    ]


@pytest.mark.parametrize(
    "question",
    [
        sl.settle,
        sl.predecessor,
        lambda p: p.rewind(1),
        lambda p: sl.soup_search(1, seed=0, rule=p.rule),
    ],
)
def test_what_needs_the_3x3_neighbourhood_says_so(question):
    with pytest.raises(sl.RuleError, match=r"3x3 neighbourhood, and R5,.* is Larger than Life"):
        question(BUG)
