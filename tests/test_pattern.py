import copy
import operator
import pickle
from itertools import islice

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.support import limits

FAR = 10**30
GLIDER_CELLS = frozenset({(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)})
GLIDER_ROWS = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
GLIDER = sl.Pattern(GLIDER_CELLS, generation=7, name="g", author="Guy", comments=["a", "b"])
OPERATORS = [operator.or_, operator.and_, operator.sub, operator.xor]
MOTIONS = {
    "translate": (lambda p: p.translate(FAR, -3), lambda x, y: (x + FAR, y - 3)),
    "rotate": (lambda p: p.rotate(), lambda x, y: (-y, x)),
    "rotate twice": (lambda p: p.rotate(2), lambda x, y: (-x, -y)),
    "rotate back": (lambda p: p.rotate(-1), lambda x, y: (y, -x)),
    "rotate fully": (lambda p: p.rotate(4 * FAR), lambda x, y: (x, y)),
    "flip_x": (lambda p: p.flip_x(), lambda x, y: (-x, y)),
    "flip_y": (lambda p: p.flip_y(), lambda x, y: (x, -y)),
    "transpose": (lambda p: p.transpose(), lambda x, y: (y, x)),
}

cell_sets = st.frozensets(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), max_size=30)


def label(pattern):
    return pattern.generation, pattern.name, pattern.author, pattern.comments


class TestValue:
    def test_facts(self):
        assert type(GLIDER.cells) is frozenset
        assert GLIDER.population == len(GLIDER) == 5
        assert set(GLIDER) == GLIDER_CELLS
        assert (1, 0) in GLIDER
        assert (0, 1) not in GLIDER
        assert GLIDER.bounds == sl.Box(0, 0, 3, 3)
        assert GLIDER.rule == sl.Rule.parse("B3/S23")
        assert label(GLIDER) == (7, "g", "Guy", ("a", "b"))

    def test_the_empty_pattern(self):
        empty = sl.Pattern()
        assert (empty.population, empty.bounds, empty.to_rows()) == (0, None, [])
        assert empty.to_array().shape == (0, 0)
        assert empty.step() == empty.normalize() == empty.advance(5) == empty
        assert label(empty) == (0, None, None, ())

    def test_equality_and_hash_use_cells_and_rule_only(self):
        assert len({GLIDER, sl.Pattern(list(GLIDER_CELLS) * 2, "23/3")}) == 1
        assert GLIDER not in (GLIDER.with_rule("B36/S23"), GLIDER.translate(1, 0), GLIDER_CELLS)
        assert GLIDER.with_rule("B3/S23:T9,9") != GLIDER

    def test_it_is_frozen_and_shares_nothing_mutable(self):
        cells, comments = {(0, 0)}, ["a"]
        pattern = sl.Pattern(cells, comments=comments)
        cells.clear()
        comments.clear()
        assert (pattern.cells, pattern.comments) == ({(0, 0)}, ("a",))
        with pytest.raises(AttributeError):
            pattern.cells = frozenset()

    @pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
    def test_pickles_and_copies_keep_everything(self, protocol):
        pattern = GLIDER.with_rule("B2-a/S12:K8*,6")
        for twin in (pickle.loads(pickle.dumps(pattern, protocol)), copy.deepcopy(pattern)):
            assert (twin, hash(twin), label(twin)) == (pattern, hash(pattern), label(pattern))

    def test_repr_is_short_whatever_the_size(self):
        assert repr(GLIDER) == "<Pattern 'g': 5 cells, B3/S23, generation 7>"
        big = sl.Pattern(((x, 0) for x in range(10_000)), generation=10**5000, name="n" * 999)
        assert len(repr(big)) < 120

    def test_str_is_a_picture_that_scales_down(self):
        assert len(str(GLIDER).splitlines()) >= 3
        assert str(GLIDER) != str(GLIDER.flip_x())
        assert len(str(GLIDER | GLIDER.translate(FAR, FAR))) < 20_000

    def test_numpy_integers_become_plain_ints(self):
        pattern = sl.Pattern(np.array([[127, 0], [1, 2]], np.int8), generation=np.uint8(255))
        moved = pattern.translate(np.int8(127), np.uint64(0))
        assert moved.cells == {(254, 0), (128, 2)}
        assert {type(value) for cell in moved for value in cell} == {int}
        assert pattern.advance(np.uint8(2)).generation == 257

    @pytest.mark.parametrize(
        "cell",
        [(1.0, 2), (1, "2"), (1,), (1, 2, 3), 5, "ab", b"ab", None, (True, 0), {1, 2}, (1, None)],
    )
    def test_a_cell_must_be_a_pair_of_integers(self, cell):
        with pytest.raises(TypeError, match="pair of integers"):
            sl.Pattern([(1, 2), cell])

    @pytest.mark.parametrize(
        ("arguments", "error", "cause"),
        [
            ({"cells": "3o!"}, TypeError, "loads"),
            ({"rule": "B03/S23/4"}, sl.RuleError, "B0"),
            ({"rule": None}, TypeError, "rule"),
            ({"generation": -1}, ValueError, "generation"),
            ({"generation": 1.0}, TypeError, "generation"),
            ({"name": 0}, TypeError, "text"),
            ({"comments": [None]}, TypeError, "text"),
            ({"cells": [(4, 0)], "rule": "B3/S23:T8,6"}, sl.RuleError, "outside"),
        ],
    )
    def test_bad_arguments_are_refused(self, arguments, error, cause):
        with pytest.raises(error, match=cause):
            sl.Pattern(**arguments)

    def test_a_lone_string_is_one_comment(self):
        assert sl.Pattern(comments="hello").comments == ("hello",)


class TestTime:
    @pytest.mark.parametrize("offset", [0, FAR, -FAR])
    def test_a_glider_glides_anywhere(self, offset):
        start = GLIDER.translate(offset, -offset)
        assert start.step().step().step().step() == start.advance(4) == start.translate(1, 1)
        assert start.bounds == sl.Box(offset, -offset, 3, 3)

    def test_time_counts_the_generation_up_and_keeps_the_rest(self):
        assert label(GLIDER.step()) == (8, *label(GLIDER)[1:])
        assert label(GLIDER.advance(30)) == (37, *label(GLIDER)[1:])
        assert label(GLIDER.advance(0)) == label(GLIDER)

    def test_generations_start_with_the_pattern_itself(self):
        first = list(islice(GLIDER.generations(), 5))
        assert first == [GLIDER.advance(n) for n in range(5)]
        assert [pattern.generation for pattern in first] == [7, 8, 9, 10, 11]

    @pytest.mark.parametrize(("n", "error"), [(-1, ValueError), (1e3, TypeError), ("4", TypeError)])
    def test_bad_generation_counts_are_refused(self, n, error):
        with pytest.raises(error, match="number of generations"):
            GLIDER.advance(n)

    def test_a_step_keeps_to_the_size_limit(self, monkeypatch):
        monkeypatch.setattr(limits, "MAX_PATTERN_CELLS", 4)
        with pytest.raises(sl.LimitError, match="use a Universe"):
            GLIDER.step()


class TestAlgebra:
    @pytest.mark.parametrize("combine", OPERATORS)
    @given(cell_sets)
    def test_operators_act_on_cells_and_keep_the_left_label(self, combine, cells):
        result = combine(GLIDER, sl.Pattern(cells, generation=99, name="right"))
        assert result == sl.Pattern(combine(GLIDER_CELLS, cells))
        assert label(result) == label(GLIDER)

    @pytest.mark.parametrize("combine", OPERATORS)
    def test_operators_need_a_pattern_of_the_same_rule(self, combine):
        for rule in ("B36/S23", "B3/S23:T9,9"):
            with pytest.raises(sl.RuleError, match="different rules"):
                combine(GLIDER, GLIDER.with_rule(rule))
        with pytest.raises(TypeError):
            combine(GLIDER, {(0, 0)})

    @pytest.mark.parametrize(("move", "image"), MOTIONS.values(), ids=MOTIONS)
    @given(cell_sets)
    def test_motions_map_cells_and_commute_with_life(self, move, image, cells):
        pattern = sl.Pattern(cells)
        assert move(pattern).cells == {image(x, y) for x, y in cells}
        assert move(pattern).step() == move(pattern.step())

    def test_transforms_keep_the_label(self):
        results = [move(GLIDER) for move, _ in MOTIONS.values()]
        results += [GLIDER.normalize(), GLIDER.crop(sl.Box(0, 0, 1, 1)), GLIDER.with_rule("B2/S")]
        assert {label(result) for result in results} == {label(GLIDER)}

    def test_transforms_keep_a_rule_that_lacks_their_symmetry(self):
        pattern = GLIDER.with_rule("B2/S34H")
        assert pattern.flip_x().rule == pattern.rule
        assert pattern.flip_x().step() != pattern.step().flip_x()
        assert pattern.transpose().step() == pattern.step().transpose()

    def test_crop_keeps_cells_in_place_and_excludes_far_edges(self):
        assert GLIDER.crop(sl.Box(1, 0, 1, 2)).cells == {(1, 0)}
        assert GLIDER.crop(sl.Box(-FAR, -FAR, 2 * FAR, 2 * FAR)) == GLIDER
        with pytest.raises(TypeError, match="Box"):
            GLIDER.crop((0, 0, 1))

    def test_normalize_moves_the_corner_of_the_bounds(self):
        assert GLIDER.translate(-FAR, 12).normalize() == GLIDER

    @pytest.mark.parametrize(
        "leave",
        [
            lambda p: p.translate(-1, 0),
            lambda p: p.rotate(),
            lambda p: p.flip_x(),
            lambda p: p.flip_y(),
            lambda p: p.transpose(),
            lambda p: p.normalize(),
            lambda p: p.with_rule("B3/S23:P7,6"),
        ],
    )
    def test_nothing_is_wrapped_or_left_off_a_bounded_grid(self, leave):
        with pytest.raises(sl.RuleError, match="outside"):
            leave(sl.Pattern([(-4, -3), (3, 2)], "B3/S23:T8,6"))

    def test_motions_take_integers(self):
        with pytest.raises(TypeError, match="dx"):
            GLIDER.translate(0.5, 0)
        with pytest.raises(TypeError, match="quarter_turns"):
            GLIDER.rotate(0.5)


class TestMatrices:
    @pytest.mark.parametrize(
        "rows",
        [
            GLIDER_ROWS,
            tuple(map(tuple, GLIDER_ROWS)),
            list(np.array(GLIDER_ROWS)),
            *(np.array(GLIDER_ROWS, dtype) for dtype in (bool, np.uint8, float)),
        ],
    )
    def test_from_rows(self, rows):
        pattern = sl.Pattern.from_rows(rows)
        assert pattern == GLIDER
        assert {type(value) for cell in pattern for value in cell} == {int}

    def test_from_rows_keeps_dead_margins(self):
        assert sl.Pattern.from_rows([[0, 0, 0], [0, 0, 1]]).cells == {(2, 1)}

    @pytest.mark.parametrize(
        ("rows", "cause"),
        [
            ([[1, 0], [1]], "row 1 has 1 values"),
            ([[0, 255]], "row 0, column 1"),
            ([[float("nan")]], "0 or 1"),
            ([["1"]], "0 or 1"),
            ([[None]], "0 or 1"),
            ([[np.zeros(3)]], "0 or 1"),
            (np.zeros((2, 2, 3)), "0 or 1"),
            (np.array([[0, 1], [1, 2]]), "row 1, column 1 is 2;"),
            (np.array([[0, np.nan]]), "row 0, column 1 is nan"),
            (np.array([["1"]]), "0 or 1"),
            ([GLIDER], "row 0 must be"),
            (["020"], "row 0"),
            (np.ones(3), "row 0"),
            ({(0, 1), (1, 0)}, "sequence of rows"),
            (GLIDER, "sequence of rows"),
            (None, "sequence of rows"),
        ],
    )
    def test_bad_rows_are_refused(self, rows, cause):
        with pytest.raises(sl.FormatError, match=cause):
            sl.Pattern.from_rows(rows)

    @pytest.mark.parametrize("offset", [0, -FAR])
    def test_rows_and_arrays_cover_the_bounds_or_a_box(self, offset):
        pattern = GLIDER.translate(offset, offset)
        box = sl.Box(offset + 1, offset - 1, 3, 2)
        assert pattern.to_rows() == pattern.to_array().tolist() == GLIDER_ROWS
        assert pattern.to_rows(box) == pattern.to_array(box).tolist() == [[0, 0, 0], [1, 0, 0]]
        assert pattern.to_array().dtype == np.uint8

    def test_numpy_reads_a_pattern_as_its_matrix(self):
        assert np.asarray(GLIDER).tolist() == np.array(GLIDER, copy=True).tolist() == GLIDER_ROWS
        assert (np.asarray(GLIDER).dtype, np.asarray(GLIDER, float).dtype) == (np.uint8, float)
        with pytest.raises(ValueError, match="copy"):
            np.asarray(GLIDER, copy=False)

    def test_an_array_of_objects_holds_patterns_whole(self):
        patterns = [GLIDER, GLIDER.flip_x(), GLIDER | GLIDER.translate(FAR, 0)]
        assert np.array(patterns, dtype=object).tolist() == patterns
        assert np.array(patterns[:2], dtype=object).tolist() == patterns[:2]

    def test_a_finite_grid_is_covered_whole_from_its_corner(self):
        pattern = sl.Pattern.from_rows([[1, 1]], rule="B3/S23:T4,3")
        assert pattern.cells == {(-2, -1), (-1, -1)}
        assert pattern.to_rows() == [[1, 1, 0, 0], [0] * 4, [0] * 4]
        assert (pattern - pattern).to_array().shape == (3, 4)
        with pytest.raises(sl.RuleError, match="outside"):
            sl.Pattern.from_rows([[1] * 5], rule="B3/S23:T4,3")

    def test_a_tube_is_covered_over_the_bounds(self):
        pattern = sl.Pattern.from_rows([[1, 1]], rule="B3/S23:T0,6")
        assert (pattern.cells, pattern.to_rows()) == ({(0, -3), (1, -3)}, [[1, 1]])

    @pytest.mark.parametrize("convert", [sl.Pattern.to_rows, sl.Pattern.to_array])
    def test_a_vast_matrix_is_refused(self, convert):
        with pytest.raises(sl.LimitError, match="smaller"):
            convert(GLIDER | GLIDER.translate(FAR, 0))
        with pytest.raises(sl.LimitError, match="smaller"):
            convert(GLIDER, sl.Box(0, 0, 0, FAR))


def test_states_are_kept_by_the_same_class_and_by_attrs():
    pattern = sl.Pattern.from_states({(0, 0): 2, (1, 0): 1}, "/2/3")
    assert type(pattern) is type(pattern.step()) is sl.Pattern
    assert attrs.evolve(pattern, name="a") == pattern != sl.Pattern(pattern.cells, "/2/3")
    assert attrs.evolve(pattern, cells=[(0, 0), (5, 5)]).states == {(0, 0): 2, (5, 5): 1}
    with pytest.raises(sl.RuleError, match="is in state 2"):
        attrs.evolve(pattern, rule="Life")
