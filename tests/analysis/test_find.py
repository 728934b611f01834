from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from tests.analysis.cases import DRIFT, FAR, GLIDER, from_rle, orientations

BLOCK = sl.named("block")


def union(patterns):
    return sl.Pattern(frozenset().union(*(part.cells for part in patterns)), patterns[0].rule)


@pytest.mark.parametrize("name", ["glider", "lwss", "pentadecathlon", "aircraft-carrier"])
def test_every_orientation_and_phase_in_reading_order(name):
    target = sl.named(name)
    copies = [
        form.normalize().translate(FAR + 30 * column, 30 * phase)
        for phase in range(4)
        for column, form in enumerate(orientations(target.advance(phase)))
    ]
    assert sl.find(union(copies), target) == copies


def test_a_copy_needs_a_dead_margin_of_one_cell():
    assert sl.find(BLOCK | sl.Pattern([(2, 2)]), BLOCK) == []
    assert sl.find(BLOCK | sl.Pattern([(3, 2)]), BLOCK) == [BLOCK]
    assert sl.find(sl.Pattern(), BLOCK) == []


def test_the_gliders_of_a_gun():
    assert len(sl.find(sl.named("gosper-glider-gun").advance(300), GLIDER)) == 10


def test_a_target_that_does_not_repeat_is_sought_as_it_stands():
    target = sl.named("r-pentomino")
    assert sl.find(target.flip_x() | target.step().translate(20, 0), target) == [target.flip_x()]


def test_only_the_symmetries_of_the_rule_are_used():
    target = from_rle("3o$o!", DRIFT)
    upside_down, mirrored = target.flip_y().translate(0, 10), target.flip_x().translate(0, 20)
    assert sl.find(union([target, upside_down, mirrored]), target) == [target, upside_down]


def test_bad_arguments():
    with pytest.raises(ValueError, match="no live cells"):
        sl.find(BLOCK, sl.Pattern())
    with pytest.raises(sl.RuleError, match="with_rule"):
        sl.find(BLOCK, BLOCK.with_rule("B36/S23"))
    board = BLOCK.with_rule("B3/S23:T8,8")
    with pytest.raises(sl.RuleError, match="unbounded"):
        sl.find(board, board)
    with pytest.raises(sl.RuleError, match="unbounded"):
        sl.replace(board, board, board)
    with pytest.raises(ValueError, match="margin must be at least 0"):
        sl.find(BLOCK, BLOCK, margin=-1)
    with pytest.raises(sl.RuleError, match="`new`"):
        sl.replace(BLOCK, BLOCK, BLOCK.with_rule("B36/S23"))
    with pytest.raises(TypeError, match="expected a Pattern"):
        sl.replace(BLOCK, BLOCK, "boat")


def cells_in(side, **sizes):
    return st.sets(st.tuples(st.integers(-side, side), st.integers(-side, side)), **sizes)


# Nothing survives or is born from so few cells, so the targets have one phase.
SPREADING = {"B8/S8": "B12345678/S012345678", "B6/S6H": "B123456/S0123456H"}


@given(
    cells_in(5, min_size=6, max_size=25),
    cells_in(1, min_size=1, max_size=2),
    st.sampled_from(list(SPREADING)),
    st.integers(0, 3),
)
def test_margins_against_trying_every_place(cells, wanted, rule, margin):
    pattern, target = sl.Pattern(cells, rule), sl.Pattern(wanted, rule)
    expected = []
    for form, x, y in product(target.orientations(), range(-5, 6), range(-5, 6)):
        if (copy := form.translate(x, y)) <= pattern:
            around = copy.with_rule(SPREADING[rule]).advance(margin)
            if around.cells & cells == copy.cells:
                expected.append(sorted(copy))
    assert sorted(map(sorted, sl.find(pattern, target, margin=margin))) == sorted(expected)


def test_margins_of_none_and_of_any_size():
    assert sl.find(BLOCK | sl.Pattern([(2, 2)]), BLOCK, margin=0) == [BLOCK]
    pair = BLOCK | sl.Pattern([(FAR + 1, 0)])
    assert sl.find(pair, BLOCK, margin=FAR - 1) == [BLOCK]
    assert sl.find(pair, BLOCK, margin=FAR) == []


@pytest.mark.no_cover
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=4))
def test_replace_turns_and_advances_the_new_as_the_old(choices):
    old = (sl.named("figure-eight") | sl.named("boat").translate(14, 1)).translate(5, -3)
    new = GLIDER.translate(-2, 9)

    def arranged(pattern):
        copies = [BLOCK.translate(0, -100)]
        for place, (phase, turn) in enumerate(choices):
            copies.append(orientations(pattern.advance(phase))[turn].translate(FAR + 99 * place, 0))
        return union(copies)

    assert sl.replace(arranged(old), old, new) == arranged(new)
    assert sl.replace(arranged(old), old, old) == arranged(old)


def test_replace_under_a_hexagonal_rule():
    old = from_rle("3o$o!", "B6/S0123456H")
    new = old | sl.Pattern([(4, 1)], old.rule)
    for form in new.orientations():
        [part] = sl.find(form, old)
        assert sl.replace(part, old, new) == form


def test_replace_prefers_the_earliest_phase_and_no_turn():
    blinker, new = sl.named("blinker").center(), sl.named("r-pentomino")
    assert sl.replace(blinker, blinker, new) == new
    assert sl.replace(blinker.step(), blinker, new) == new.rotate()


def test_replacing_by_nothing_deletes_and_keeps_the_labels():
    gun = sl.named("gosper-glider-gun")
    bare = sl.replace(gun.advance(300), GLIDER, sl.Pattern())
    assert (bare, bare.name, bare.generation) == (gun, gun.name, 300)
