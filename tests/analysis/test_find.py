import pytest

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
