"""Larger than Life: its notation, and the set step. Golly 5 gives the same as ranged.json."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from tests.rules.ranged_rules import by_definition, described, soups

CASES = json.loads(Path(__file__).with_name("ranged.json").read_text())
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"


def test_known_cases_on_every_engine_that_takes_them():
    assert len(CASES) == 79
    runs = 0
    for case in CASES:
        before, after = (sl.loads(case[key]) for key in ("before", "after"))
        is_3x3 = not before.rule.ranged and not before.rule.grid.bounded
        for engine in ("sets", "tiles", "auto", *["pyhashlife"] * is_3x3):
            assert before.advance(case["steps"], engine=engine) == after, (before.rule, engine)
            runs += 1
        for format in ("rle", "mc"):
            assert sl.loads(sl.dumps(after, format)) == after
        assert pickle.loads(pickle.dumps(after)) == after
    assert runs > 3 * len(CASES)


@given(st.data(), described(finite=True), st.integers(1, 3))
def test_boards_step_as_the_rule_is_written(data, rule, generations):
    board = data.draw(soups(rule))
    expected = board
    for _ in range(generations):
        assert (
            sl.next_generation(expected.tolist(), rule=rule.text)
            == (expected := by_definition(expected, rule)).tolist()
        )
    assert np.array_equal(sl.evolve([board, board], generations, rule=rule.text), [expected] * 2)
    if rule.wraps:  # so that no background lies outside
        start = sl.Pattern.from_rows(board, rule.text)
        assert np.array_equal(start.advance(generations, engine="sets").to_array(), expected)


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("Bosco", BOSCO),
        ("Bosco's Rule", BOSCO),
        ("bugs:t100", BOSCO + ":T100,100"),
        ("r5, c2, m1, s34..58, b34..45, nm", BOSCO),
        ("5,34,45,34,58:P50,", BOSCO + ":P50,50"),
        (BOSCO + ":T", BOSCO),
        (BOSCO + ":P0,20", BOSCO + ":P0,20"),
        ("R3,C1,S27,7-9,0,8-12,B8,20-27,12,N2", "R3,C0,S0,7-12,27,B8,12,20-27,N2"),
        ("R2,C2,S,B3,NM", "R2,C0,S,B3"),
        ("R2,C4,S3,B", "R2,C4,S3,B"),
        ("R2,C2,S3,B,NN", "R2,C0,S3,B,NN"),
        ("R2,C2,S3,B4,N@ABCDEFH", "R2,C0,S3,B4,N@abcdefH"),
        ("R1,C0,M0,S2..3,B3..3,NM", "B3/S23"),
        ("1,3,3,3,4", "B3/S23"),
        ("R1,C3,S,B2", "/2/3"),
        ("R1,C2,S3-4,B2,NH", "B2/S34H"),
    ],
)
def test_spellings(text, spelled):
    assert str(sl.Rule.parse(text)) == spelled
    assert sl.Rule.parse(text) == sl.Rule.parse(spelled)


def test_rules_that_behave_alike_are_equal():
    bosco = sl.Rule.parse(BOSCO)
    assert bosco == sl.Rule.parse("R5,C2,S33-57,B34-45") != sl.Rule.parse("R5,C2,S34-58,B34-45")
    assert sl.Rule.parse("R2,C2,S2,B3") == sl.Rule.parse("R2,C2,S2,B3,N@ffffff")
    assert (bosco.birth, bosco.survival) == (set(range(34, 46)), set(range(33, 58)))
    assert sl.Rule.parse("R2,C2,S20,B3,NG").birth is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("R501,C0,S2,B3", "from 1 to 500"),
        ("R0,C0,S2,B3", "from 1 to 500"),
        ("R251,C0,S2,B3,NL", "from 1 to 250"),
        ("R51,C0,S2,B3,NG", "from 1 to 50"),
        ("R2,C257,S2,B3", "at most 256 states"),
        ("R2,C0,S3-2,B3", "3-2 run backwards"),
        ("R2,C0,M0,S2..25,B3..3,NM", "at most 24, not 25"),
        ("R2,C0,M0,S2..3,B3..3", "is spelled like"),
        ("r5b34t45s34t58", "is spelled like"),
        ("R2,C3,S2,B0", "cannot have B0"),
        ("R2,C0,S2,B3,NQ", "after N must come"),
        ("R2,C0,S2,B3,N@fff", "takes 6 digits, not 3"),
        ("R1,C0,S2,B3,NW1111", "takes 9 or 18 digits"),
        ("R1,C3,S2,B3,NW111101111,01", "each of 3 states"),
        ("R1,C0,S2,B3,NW111101111,11", "state 0 must be 0"),
        ("R2,C0,B3,S" + "2," * 1000, "limit is 2,000 characters"),
        ("Bosco:T9,20", "at least 10"),
        ("R2,C0,S2,B3,NL:P20,7", "at least 8"),
        ("Bosco:K20*,20", "a plane or a torus"),
        ("Bosco:T20+1,20", "without a shift"),
        ("BoscoHistory", "3x3"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(sl.RuleError, match=cause):
        sl.Rule.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        f"x = 3, y = 1, rule = {BOSCO}\n3o!",
        f"x = 3, y = 1, rule = {BOSCO} 3o!",
        f"#C {BOSCO}\nx = 3, y = 1\n3o!",
        f"!Rule: {BOSCO}\nOOO\n",
        f"!rule {BOSCO}\nOOO\n",
        f"#MCell 4.00\n#GAME Larger than Life\n#RULE {BOSCO}\n#L 3A\n",
    ],
)
def test_the_rule_as_files_state_it(text):
    assert sl.loads(text).normalize() == sl.Pattern([(0, 0), (1, 0), (2, 0)], BOSCO)


@pytest.mark.parametrize("rule", [BOSCO, "5,34,45,34,58"])
def test_a_rule_that_a_comment_mentions_is_not_passed_over(rule):
    with pytest.raises(sl.RuleError, match="may give the pattern's rule"):
        sl.loads(f"!The rule is {rule}, of course\nOOO\n")


def test_a_long_rule_is_saved_and_read():
    pattern = sl.soup(5, 5, seed=1, rule="R21,C0,S1-9,B3,NW" + "1" * 43**2)
    assert sl.loads(sl.dumps(pattern)) == pattern


def test_a_board_that_is_too_small_is_refused_at_its_line():
    with pytest.raises(sl.RuleError, match=r"line 4.*at least 10"):
        sl.loads(f"#MCell 4.00\n#GAME Larger than Life\n#RULE {BOSCO}\n#BOARD 8x8\n#L 3A\n")


def test_a_step_that_is_too_large_for_python_is_refused():
    scattered = sl.Pattern([(10_000 * n, 0) for n in range(100)], "R200,C0,S0,B2")
    with pytest.raises(sl.LimitError, match=r"36,000,000 candidates.*tiles"):
        scattered.step()
    with pytest.raises(sl.LimitError, match="max_memory"):
        sl.Universe(scattered, engine="sets", max_memory=10**8).advance(1)
    with pytest.raises(sl.LimitError, match="additions"):
        sl.soup(500, 500, density=1, seed=0, rule="R300,C0,S0,B2,NC").step()
    few = sl.Pattern([(10_000 * n, 0) for n in range(8)], "R200,C0,S0,B2")
    assert few.advance(3) == few
