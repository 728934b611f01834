"""Pattern's tools for builders, against brute force."""

from itertools import combinations, islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.objects.budget import Effort
from sparselife.objects.periods import may_come_back
from sparselife.pattern import document_of
from tests.analysis.cases import DRIFT, specimen
from tests.engines.strategies import patterns

GLIDER, BLOCK, GUN = map(sl.named, ("glider", "block", "gosper-glider-gun"))
GRIDS = ["P9,8", "T9,8", "T9+2,8", "K9*,8", "K9,8*+1", "C9,8", "S8", "T0,8", "P9,0"]
FAR = 10**30


def stepped(pattern, n):
    return list(islice(pattern.generations(), n + 1))


def union(parts, rule="B3/S23"):
    return sl.Pattern([cell for part in parts for cell in part], rule)


@st.composite
def boards(draw, rules=("B3/S23", "B2/S34H", "B13/S012V", "B2-a/S12"), most=20):
    cells = draw(st.sets(st.tuples(st.integers(-4, 3), st.integers(-4, 3)), max_size=most))
    return sl.Pattern(cells, f"{draw(st.sampled_from(rules))}:{draw(st.sampled_from(GRIDS))}")


@st.composite
def objects(draw):
    name = draw(st.sampled_from(["glider", "glider", "lwss", "block", "blinker", "toad"]))
    form = draw(st.sampled_from(sl.named(name).advance(draw(st.integers(0, 3))).orientations()))
    return form.translate(draw(st.integers(-14, 14)), draw(st.integers(-14, 14)))


def earlier(single, n):
    """One object of period 1, 2 or 4, run back by moving it and running it forwards."""
    (x, y, _, _), (next_x, next_y, _, _) = single.bounds, single.advance(4).bounds
    periods = -(-n // 4)
    return single.translate((x - next_x) * periods, (y - next_y) * periods).advance(4 * periods - n)


@settings(max_examples=150)
@given(st.lists(objects(), min_size=2, max_size=3), st.integers(1, 60))
def test_rewind_succeeds_just_if_the_objects_never_met(parts, n):
    now = union(parts)
    if len(now.components()) < sum(len(part.components()) for part in parts):
        return  # they have run together into something else
    start = [earlier(part, n) for part in parts]
    alone = zip(*(stepped(part, n) for part in start), strict=True)
    if all(
        whole == union(each) and len(whole) == sum(map(len, each))
        for whole, each in zip(stepped(union(start), n), alone, strict=True)
    ):
        assert now.rewind(n) == union(start)
    else:
        with pytest.raises(ValueError, match="cannot rewind"):
            now.rewind(n)


@pytest.mark.no_cover
@given(
    boards(rules=("B3/S23", "B3/S2-i34q", "B2/S34H"), most=12),
    st.integers(0, 30),
    st.integers(0, 30),
)
def test_a_rewound_board_advances_to_itself(board, age, n):
    board = stepped(board, age)[-1]
    try:
        back = board.rewind(n)
    except ValueError:
        assert board not in stepped(board, 30)[1:]
    else:
        assert stepped(back, n)[-1] == board


def test_a_salvo_goes_back_any_distance():
    salvo = union(GLIDER.advance(k).translate(FAR + 9 * k, 0) for k in range(5))
    assert salvo.rewind(10**12) == salvo.translate(-(10**12) // 4, -(10**12) // 4)
    assert salvo.rewind(10**12 + 1).step() == salvo.rewind(10**12)


def test_a_distant_meeting_is_refused_with_how_far_one_may_go():
    parting = GLIDER.translate(10**9, 10**9) | BLOCK
    with pytest.raises(sl.SparseLifeError, match="would have met") as refusal:
        parting.rewind(10**12)
    most = int(str(refusal.value).split()[-3].replace(",", ""))
    assert parting.rewind(most).advance(most, engine="pyhashlife") == parting
    with pytest.raises(ValueError, match="would have met"):
        parting.rewind(most + 1)


def test_a_synthesis_rewinds_until_its_gliders_react():
    pair = GLIDER.translate(-8, -8) | GLIDER.translate(-7, -8).rotate(2)
    for n, now in enumerate(stepped(pair, 40)):
        if len(sl.find(now, GLIDER)) < 2:
            break
        assert now.rewind(n) == pair
    assert len(pair.advance(n - 1).components()) == 1


@pytest.mark.parametrize(
    "name", ["queen-bee-shuttle", "centinal", "pulsar", "sir-robin", "schick-engine", "seeds-moon"]
)
def test_objects_of_many_parts_rewind(name):
    pattern = sl.named(name)
    assert pattern.advance(37).rewind(37) == pattern


@pytest.mark.parametrize("name", ["snark loop", "flotilla", "p130 shuttle"])
def test_parts_that_meet_in_every_period_are_one_object(name):
    pattern = specimen(name) | GLIDER.translate(-500, 300)
    assert pattern.advance(1001).rewind(1001) == pattern


def test_rewind_under_a_rule_that_is_not_isotropic():
    cell = sl.Pattern([(0, 0)], DRIFT)
    assert cell.step() != cell
    assert cell.advance(7).rewind(7) == cell


@pytest.mark.no_cover
@pytest.mark.parametrize("grid", ["T12,10", "K12*,10", "T12+3,10", "T0,10"])
def test_a_ship_rewinds_across_the_edges(grid):
    ship = sl.named("lwss").rotate().center().with_rule(f"B3/S23:{grid}")
    assert stepped(ship, 51)[-1].rewind(51) == ship
    assert ship.rewind(10**30 + 1).step() == ship.rewind(10**30)


def test_a_glider_rewinds_across_the_edge_until_it_would_have_met_a_block():
    board = (GLIDER | BLOCK.translate(8, 8)).with_rule("B3/S23:T30,30")
    assert board.rewind(70).advance(70) == board
    with pytest.raises(ValueError, match="cannot rewind"):
        board.rewind(110)


def test_a_glider_on_a_plane_rewinds_as_far_as_the_edge():
    glider = GLIDER.with_rule("B3/S23:P40,40")
    assert glider.rewind(40) == glider.translate(-10, -10)
    with pytest.raises(ValueError, match="edge of the grid"):
        glider.rewind(100)


@pytest.mark.parametrize("name", ["r-pentomino", "acorn", "b-heptomino", "switch-engine"])
def test_a_refusal_does_not_follow_a_reaction_to_its_end(name, monkeypatch):
    reaction, steps = sl.named(name).advance(3, engine="tiles"), []
    monkeypatch.setattr("sparselife.objects.budget.check", lambda: steps.append(1))
    with pytest.raises(ValueError, match="cannot rewind"):
        reaction.rewind(1)
    assert 0 < len(steps) < 1_000


@pytest.mark.parametrize("name", ["snark loop", "p130 shuttle"])
def test_a_long_period_is_not_ruled_out_by_leaps(name):
    later = specimen(name).advance(7, engine="tiles")
    assert later.rewind(7) == specimen(name)
    period = sl.identify(later).period
    assert may_come_back(document_of(later), Effort(period, 10**9))
    assert not may_come_back(document_of(later | GLIDER.translate(500, 500)), Effort(period, 10**9))


def test_rewind_says_where_the_trouble_is():
    with pytest.raises(ValueError, match="x = 100, y = 7"):
        (BLOCK | sl.Pattern([(100, 7)])).rewind(1)


def test_rewind_keeps_labels_and_stops_the_generation_at_0():
    later = GLIDER.advance(10)
    assert [later.rewind(n).generation for n in (0, 3, 10, 11)] == [10, 7, 0, 0]
    assert later.rewind(3).name == GLIDER.name
    assert GUN.rewind(0) == GUN
    assert sl.Pattern().rewind(FAR) == sl.Pattern()


@pytest.mark.parametrize("method", [GLIDER.rewind, GLIDER.envelope])
def test_bad_numbers_of_generations(method):
    with pytest.raises(ValueError, match="at least 0"):
        method(-1)
    with pytest.raises(TypeError, match="integer"):
        method(1.0)


@given(patterns() | boards(), st.integers(0, 12))
def test_envelope_is_the_union_of_the_generations(pattern, n):
    assert pattern.envelope(n) == union(stepped(pattern, n), pattern.rule)


def test_an_envelope_that_stops_growing_takes_any_number_of_generations():
    pi, wrapping = sl.named("pi-heptomino"), GLIDER.with_rule("B3/S23:T20,20")
    assert pi.envelope(FAR) == union(stepped(pi, 175))
    assert wrapping.envelope(FAR) == union(stepped(wrapping, 80), wrapping.rule)


@pytest.mark.parametrize("pattern", [GLIDER, GUN])
def test_an_envelope_too_large_to_hold_is_refused(pattern):
    with pytest.raises(sl.LimitError, match="envelope"):
        pattern.envelope(10**12)


SPREADING = {"B3/S23": "B12345678/S012345678", "B2/S34H": "B123456/S0123456H"}
SPREADING |= {"B13/S012V": "B1234/S01234V"}


@given(boards(rules=list(SPREADING), most=6), st.booleans())
def test_components_join_the_cells_that_have_a_neighbour_in_common(pattern, bounded):
    rule, _, grid = str(pattern.rule).partition(":")
    suffix = f":{grid}" if bounded else ""
    pattern = pattern.with_rule(rule + suffix)
    reach = {cell: sl.Pattern([cell], SPREADING[rule] + suffix).step() for cell in pattern}
    group = {cell: frozenset([cell]) for cell in pattern}
    for a, b in combinations(pattern, 2):
        if reach[a] & reach[b]:
            joined = group[a] | group[b]
            group |= dict.fromkeys(joined, joined)
    parts = pattern.components()
    assert sorted(map(sorted, parts)) == sorted(map(sorted, set(group.values())))
    corners = [(part.bounds.y, part.bounds.x) for part in parts]
    assert corners == sorted(corners)


@given(patterns() | boards())
def test_components_step_apart_as_they_do_together(pattern):
    parts = pattern.components()
    assert sum(map(len, parts)) == len(pattern)
    assert union([part.step() for part in parts], pattern.rule) == pattern.step()


def test_components_keep_the_generation_but_not_the_name():
    assert {(part.generation, part.name) for part in GUN.advance(60).components()} == {(60, None)}


@pytest.mark.parametrize(
    ("rule", "count"), [("B3/S23", 8), ("B2/S34H", 12), ("B13/S012V", 8), (DRIFT, 2)]
)
def test_orientations_are_those_that_evolve_alike(rule, count):
    pattern = sl.named("acorn").translate(FAR, -FAR).with_rule(rule)
    forms = pattern.orientations()
    assert len(set(forms)) == len(forms) == count
    assert forms[0] == pattern.normalize()
    later = set(pattern.advance(3).orientations())
    assert {form.advance(3).normalize() for form in forms} == later


def test_symmetric_patterns_have_fewer_orientations():
    names = ["block", "beehive", "boat", "glider"]
    assert [len(sl.named(name).orientations()) for name in names] == [1, 2, 4, 8]
    assert sl.Pattern().orientations() == [sl.Pattern()]


@pytest.mark.parametrize(("width", "height"), list(product((1, 4, 5), repeat=2)))
def test_a_centred_pattern_fits_a_grid_of_its_own_size(width, height):
    corners = sl.Pattern([(FAR, -FAR), (FAR + width - 1, height - 1 - FAR)])
    board = corners.center().with_rule(f"B3/S23:P{width},{height}")
    assert board.center() == board
    assert board.to_rows() == corners.to_rows()
    assert sl.Pattern().center() == sl.Pattern()


def test_subsets():
    both = GLIDER | BLOCK.translate(9, 9)
    assert GLIDER <= both >= GLIDER <= GLIDER >= sl.Pattern()
    assert not both <= GLIDER
    assert not GLIDER.step() >= GLIDER.translate(0, 0)
    with pytest.raises(sl.RuleError, match="cannot compare"):
        assert GLIDER.with_rule("B36/S23") <= both
    with pytest.raises(TypeError):
        assert both >= both.cells
    with pytest.raises(TypeError):
        assert both <= both.cells
    with pytest.raises(TypeError, match=r"<=.*find"):
        assert GLIDER in both


def test_with_labels_gives_just_those_labels():
    def labels(pattern):
        return pattern.name, pattern.author, pattern.comments, pattern.generation

    later = GUN.advance(5)
    assert later.with_labels() == later
    assert labels(later.with_labels()) == (None, None, (), 0)
    labelled = later.with_labels(name="a", author="b", comments="c", generation=4)
    assert labels(labelled) == ("a", "b", ("c",), 4)
    with pytest.raises(TypeError, match="text"):
        later.with_labels(name=1)
    with pytest.raises(ValueError, match="generation"):
        later.with_labels(generation=-1)


def test_a_box_unpacks():
    assert [*sl.Box(1, 2, 3, 4)] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "board", [np.eye(3, dtype=int), [[0, 1, 0]], np.ones((3, 2), int), np.eye(2, dtype=bool)]
)
def test_a_board_given_as_cells_points_to_from_rows(board):
    with pytest.raises(TypeError, match="from_rows"):
        sl.Pattern(board)


def test_an_array_of_pairs_is_cells():
    assert sl.Pattern(np.argwhere(np.ones((2, 2)))) == sl.named("block").normalize()


@pytest.mark.parametrize("form", [tuple, list, np.array])
def test_a_box_may_be_four_numbers(form):
    glider, box = sl.named("glider"), sl.Box(-2, -1, 6, 3)
    universe = sl.Universe(glider)
    for use in (
        glider.crop,
        glider.to_rows,
        universe.crop,
        universe.pattern,
        lambda box: universe.to_array(box).tolist(),
        lambda box: bytes(sl.draw(glider, box=box)),
        lambda box: bytes(sl.animate(glider, frames=2, box=box)),
        lambda box: sl.history(glider, 2, box=box).tolist(),
        lambda box: sl.predecessor(glider, box=box),
    ):
        assert use(form([*box])) == use(box)


@pytest.mark.parametrize("box", [(0, 0, 3), "abcd", {0, 1, 2, 3}, 4, (0, 0, 2.5, 2)])
def test_what_is_no_box(box):
    with pytest.raises(TypeError, match="must be"):
        sl.named("glider").crop(box)
