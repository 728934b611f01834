"""Patterns under rules that have more than two states, or B0."""

import copy
import pickle
import random

import numpy as np
import pytest

import sparselife as sl

WIRE = sl.Pattern.from_states({(0, 0): 2, (1, 0): 1, (2, 0): 3, (2, 1): 3}, "Wireworld")
EVEN = sl.Pattern([(0, 0), (1, 0), (1, 1), (9, 9)], "B03/S23", name="dots")
ODD = sl.Pattern(EVEN.cells, EVEN.rule, generation=3, name="dots")
AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]  # in reading order
WIDTH = 6


def generations(survival, birth, states, counted=range(8)):
    def outcome(centre, around):
        live = str(sum(around[index] == 1 for index in counted))
        if centre == 0:
            return int(live in birth)
        return 1 if centre == 1 and live in survival else (centre + 1) % states

    return outcome


def wireworld(centre, around):
    return 1 if centre == 3 and around.count(1) in (1, 2) else (0, 2, 3, 3)[centre]


def life_history(centre, around):
    live = sum(state % 2 for state in around)
    if centre in (1, 3, 5):
        return centre if live in (2, 3) and 6 not in around else {1: 2, 3: 4, 5: 4}[centre]
    return {0: 1, 2: 1, 4: 3, 6: 6}[centre] if live == 3 else centre


def wolfram(number):
    return lambda centre, around: centre or number >> 4 * around[0] + 2 * around[1] + around[2] & 1


DEFINITIONS = {
    "/2/3": generations("", "2", 3),
    "345/2/4": generations("345", "2", 4),
    "34/2/5H": generations("34", "2", 5, (0, 1, 3, 4, 6, 7)),
    "12/1/200V": generations("12", "1", 200, (1, 3, 4, 6)),
    "B03/S23": generations("23", "03", 2),
    "B0136/S238": generations("238", "0136", 2),
    "B02/S14V": generations("14", "02", 2, (1, 3, 4, 6)),
    "Wireworld": wireworld,
    "LifeHistory": life_history,
    "W30": wolfram(30),
    "W110": wolfram(110),
}


def place_on(grid, x, y):
    """The column and row that a place on or beside a square board stands for, if any."""
    last, off_x, off_y = WIDTH - 1, not 0 <= x < WIDTH, not 0 <= y < WIDTH
    if not (off_x or off_y):
        return x, y
    if grid == "P6,6":
        return None
    nearest = min(max(x, 0), last), min(max(y, 0), last)
    if grid == "S6":
        return nearest[::-1] if off_x != off_y else nearest
    if grid == "C6,6" and off_x and off_y:
        return nearest
    if off_y:
        x = {"T6,6": x, "T6+1,6": x + y // WIDTH}.get(grid, last - x)
    if off_x and grid == "C6,6":
        y = last - y
    return x % WIDTH, y % WIDTH


def dense_step(rows, outcome, grid, outside=0):
    def at(x, y):
        place = place_on(grid, x, y)
        return outside if place is None else rows[place[1]][place[0]]

    return [
        [outcome(at(x, y), [at(x + dx, y + dy) for dx, dy in AROUND]) for x in range(WIDTH)]
        for y in range(WIDTH)
    ]


def random_rows(rule):
    chance, states = random.Random(rule), sl.Rule.parse(rule).states
    return [
        [chance.choice([0, 1, chance.randrange(states)]) for _ in range(WIDTH)]
        for _ in range(WIDTH)
    ]


GRIDS = ["P6,6", "T6,6", "T6+1,6", "K6*,6", "C6,6", "S6"]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("rule", DEFINITIONS)
def test_the_step_equals_a_dense_stepper_on_every_grid(rule, grid):
    first = pattern = sl.Pattern.from_rows(random_rows(f"{rule}:{grid}"), f"{rule}:{grid}")
    for _ in range(3):
        expected = dense_step(pattern.to_rows(), DEFINITIONS[rule], grid, pattern.background)
        pattern = pattern.step()
        assert pattern.to_rows() == expected
    assert first.advance(1, engine="sets").advance(2, engine="sets") == pattern


@pytest.mark.parametrize("rule", DEFINITIONS)
def test_the_unbounded_step_equals_a_dense_stepper(rule):
    pattern = sl.Pattern.from_rows(random_rows(rule), rule).crop(sl.Box(2, 2, 2, 2))
    board = sl.Box(0, 0, WIDTH, WIDTH)
    for _ in range(2):
        expected = dense_step(pattern.to_rows(board), DEFINITIONS[rule], "T6,6")
        pattern = pattern.step()
        assert (pattern.to_rows(board), pattern.crop(board)) == (expected, pattern)


@pytest.mark.parametrize("form", [list, np.array])
@pytest.mark.parametrize("grid", GRIDS[:4])
@pytest.mark.parametrize("rule", DEFINITIONS)
def test_a_board_holds_true_states_and_its_outside_is_dead(rule, grid, form):
    rows = random_rows(rule)
    expected = dense_step(rows, DEFINITIONS[rule], grid)
    assert sl.next_generation(form(rows), rule=f"{rule}:{grid}") == expected


def test_rule_30_draws_its_triangle():
    rows = ["...O...", "..OOO..", ".OO..O.", "OO.OOOO"]
    assert sl.Pattern([(3, 0)], "W30").advance(3) == sl.Pattern.from_rows(rows, "W30")


class TestValue:
    def test_states_are_a_read_only_copy_without_the_zeros(self):
        given = {(0, 0): 2, (1, 0): 0, (np.int8(2), 0): np.uint8(1)}
        pattern = sl.Pattern.from_states(given, "/2/3")
        given.clear()
        assert (pattern.states, pattern.cells) == ({(0, 0): 2, (2, 0): 1}, {(0, 0), (2, 0)})
        assert (type(pattern.cells), pattern.population, pattern.background) == (frozenset, 2, 0)
        with pytest.raises(TypeError):
            pattern.states[0, 0] = 1

    @pytest.mark.parametrize("rule", ["B3/S23", "/2/3"])
    def test_plain_cells_and_the_keys_of_a_mapping_are_in_state_1(self, rule):
        pattern = sl.Pattern({(0, 0): 2}, rule)
        assert {pattern} == {sl.Pattern.from_states({(0, 0): 1}, rule)}
        assert (pattern.states, pattern.states.get((1, 0))) == ({(0, 0): 1}, None)
        assert repr(pattern.states) == "mappingproxy({(0, 0): 1})"

    @pytest.mark.parametrize(("state", "rule"), [(1, "B3/S23"), (1, "/2/3"), (2, "/2/3")])
    def test_states_behave_alike_whatever_they_are(self, state, rule):
        given = {(0, 0): state}
        states = sl.Pattern.from_states(given, rule).states
        assert states | {(0, 0): 0, (1, 0): 1} == {(0, 0): 0, (1, 0): 1}
        assert {(0, 0): 0, (1, 0): 1} | states == {(0, 0): state, (1, 0): 1}
        assert (states.copy(), str(states), [*reversed(states)]) == (given, str(given), [(0, 0)])

    @pytest.mark.parametrize(
        ("states", "rule", "error", "cause"),
        [
            ([(0, 0)], "/2/3", TypeError, "must map"),
            ({(0, 0): 1.0}, "/2/3", TypeError, "a state"),
            ({(0, 0): -1}, "/2/3", ValueError, "a state"),
            ({0: 1}, "/2/3", TypeError, "pair"),
            ({(4, 5): 3}, "/2/3", sl.RuleError, r"\(4, 5\) is in state 3.* 0 to 2"),
            ({(0, 0): 2}, "B3/S23", sl.RuleError, "0 to 1"),
            ({(9, 0): 2}, "/2/3:T4,4", sl.RuleError, "outside"),
        ],
    )
    def test_bad_states_are_refused(self, states, rule, error, cause):
        with pytest.raises(error, match=cause):
            sl.Pattern.from_states(states, rule)

    @pytest.mark.parametrize(
        ("rule", "backgrounds"), [("W30", [0, 0]), ("AntiLife", [1, 1]), ("B03/S23", [0, 1])]
    )
    def test_background(self, rule, backgrounds):
        assert [sl.Pattern(rule=rule).advance(n).background for n in (10**20, 1)] == backgrounds

    def test_equality_takes_in_states_and_background_but_no_label(self):
        other = sl.Pattern.from_states({**WIRE.states, (0, 0): 3}, WIRE.rule)
        distinct = [WIRE, other, sl.Pattern(WIRE.cells, WIRE.rule), EVEN, ODD]
        relabelled = [p.with_labels(name="x", generation=p.generation + 2) for p in distinct]
        assert len({*distinct, *relabelled}) == len(distinct)
        assert sl.named("block").with_rule("AntiLife") != sl.named("block")

    @pytest.mark.parametrize("pattern", [WIRE.with_labels(name="wire", generation=5), ODD])
    def test_pickles_and_copies(self, pattern):
        for twin in (pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern)):
            assert (twin, repr(twin), twin.step()) == (pattern, repr(pattern), pattern.step())


class TestOperations:
    def test_algebra_keeps_the_left_states(self):
        left, right = (sl.Pattern.from_rows([row], "Wireworld") for row in ("12.", ".33"))
        results = [left | right, right | left, left & right, left - right, left ^ right]
        expected = ["123", "133", ".2", "1", "1.3"]
        assert results == [sl.Pattern.from_rows([row], "Wireworld") for row in expected]

    def test_a_subset_has_the_same_states(self):
        head = sl.Pattern([(1, 0)], "Wireworld")
        assert head <= WIRE >= WIRE.crop(sl.Box(0, 0, 2, 1))
        assert not head.translate(1, 0) <= WIRE
        assert not sl.Pattern(WIRE.cells, "Wireworld") >= WIRE

    def test_backgrounds_must_agree(self):
        assert (ODD | ODD.advance(2)).background == 1
        with pytest.raises(sl.RuleError, match="backgrounds differ"):
            ODD | EVEN
        with pytest.raises(sl.RuleError, match="backgrounds differ"):
            assert EVEN <= ODD

    def test_transforms_carry_states(self):
        assert WIRE.rotate().to_rows() == [[0, 2], [0, 1], [3, 3]]
        assert WIRE.flip_x().to_rows() == [[3, 1, 2], [3, 0, 0]]
        assert WIRE.flip_y().transpose().to_array().tolist() == [[0, 2], [0, 1], [3, 3]]
        assert WIRE.translate(10**30, -5).normalize() == WIRE == WIRE.center().translate(1, 1)

    def test_states_can_break_a_symmetry(self):
        rows = ["121", "112"]
        assert [len(sl.Pattern.from_rows([r], "/2/3").orientations()) for r in rows] == [2, 4]

    def test_another_rule_must_have_the_states(self):
        assert WIRE.with_rule("345/2/4").states == WIRE.states
        assert sl.Pattern([(0, 0)], "/2/3").with_rule("Life") == sl.Pattern([(0, 0)])
        with pytest.raises(sl.RuleError, match="state 3"):
            WIRE.with_rule("/2/3")

    def test_labels_never_change_the_background(self):
        assert (ODD.with_labels(), ODD.with_labels().generation) == (ODD, 1)
        with pytest.raises(sl.RuleError, match="generation 3 cannot be relabelled 2"):
            ODD.with_labels(generation=2)

    def test_components_keep_states_and_background(self):
        assert (WIRE | WIRE.translate(9, 0)).components() == [WIRE, WIRE.translate(9, 0)]
        near, far = ODD.components()
        assert (near | far, len(far)) == (ODD, 1)

    @pytest.mark.parametrize("pattern", [EVEN, ODD, sl.Pattern.from_rows(["21", "21"], "/2/3")])
    def test_the_envelope_is_in_state_1(self, pattern):
        cells = set().union(*(pattern.advance(n).cells for n in range(6)))
        assert pattern.envelope(5) == sl.Pattern(cells, pattern.rule, generation=pattern.generation)

    def test_a_soup_is_in_state_1(self):
        assert sl.soup(9, 9, seed=1, rule="/2/3") == sl.soup(9, 9, seed=1).with_rule("/2/3")


class TestRows:
    @pytest.mark.parametrize(
        "rows",
        [
            WIRE.to_rows(),
            WIRE.to_array(),
            WIRE.to_array().astype(float),
            [[2.0, True, np.int64(3)], [0, 0, 3]],
            ["213", "003"],
            ["213.", "..3"],
            "\n    BAC\n    ..C\n",
        ],
    )
    def test_every_form_gives_the_states(self, rows):
        pattern = sl.Pattern.from_rows(rows, "Wireworld")
        assert pattern == WIRE
        assert set(map(type, pattern.states.values())) == {int}

    def test_the_highest_state_round_trips_on_a_bounded_grid(self):
        pattern = sl.Pattern.from_states({(-2, 1): 255}, "/2/256:T4,4")
        assert sl.Pattern.from_rows(pattern.to_array(), pattern.rule) == pattern

    @pytest.mark.parametrize("row", [".O", "01", ".*", ".X", ".A"])
    def test_a_drawing_is_in_state_1(self, row):
        assert sl.Pattern.from_rows([row], "/2/3").states == {(1, 0): 1}

    @pytest.mark.parametrize(
        ("rows", "cause"),
        [
            ([[0, 20]], "column 1 is 20; a cell must be a whole number from 0 to 19"),
            (np.array([[0, 256]]), "column 1 is 256"),
            (np.array([[-1, 0]]), "column 0 is -1"),
            (np.array([[0, 1.5]]), "column 1 is 1.5"),
            (["AX"], "column 1 is 24"),
            (["012", "01"], "ragged"),
            (["AB", "A2"], "row 0: unexpected character 'A'"),
            (["1 2"], "unexpected character ' '"),
            ([".O."], "state 1 or, as in RLE, in state 15"),
            ([1, 2], "row 0 must be a sequence of states"),
        ],
    )
    def test_bad_rows_are_refused(self, rows, cause):
        with pytest.raises(sl.FormatError, match=cause):
            sl.Pattern.from_rows(rows, "/2/20")
