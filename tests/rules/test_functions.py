"""Rules that are given as Python functions, and what any rule says of its counts and its grid."""

import pickle
import random
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from tests.engines.strategies import ENGINES, counts, spell

AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
NEIGHBOURS = {
    "Moore": AROUND,
    "hexagonal": [(dx, dy) for dx, dy in AROUND if dx + dy],
    "von Neumann": [(dx, dy) for dx, dy in AROUND if not (dx and dy)],
}


def lopsided(state, neighbours):
    """Every neighbour's place makes a difference."""
    return (state + sum(place * other**place for place, other in enumerate(neighbours, 1)) // 2) % 3


def cyclic(state, neighbours):
    return (state + 1) % 4 if (state + 1) % 4 in neighbours else state


def scattered(rule, side=7):
    chance = random.Random(0)
    states = {(x, y): chance.randrange(rule.states) for x in range(side) for y in range(side)}
    return sl.Pattern.from_states(states, rule)


def called_on(pattern, function, offsets):
    states, box = pattern.states, pattern.bounds
    following = {
        (x, y): function(
            states.get((x, y), 0), tuple(states.get((x + u, y + v), 0) for u, v in offsets)
        )
        for x in range(box.x - 1, box.x + box.width + 1)
        for y in range(box.y - 1, box.y + box.height + 1)
    }
    return sl.Pattern.from_states(following, pattern.rule)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("states", [2, 3])
@pytest.mark.parametrize("neighbourhood", NEIGHBOURS)
def test_every_engine_does_what_the_function_says(neighbourhood, states, engine):
    def function(*seen):
        return lopsided(*seen) % states

    rule = sl.Rule.from_function(function, states=states, neighbourhood=neighbourhood)
    expected = start = scattered(rule)
    for _ in range(4):
        expected = called_on(expected, function, NEIGHBOURS[neighbourhood])
    assert start.advance(4, engine=engine) == expected


@given(counts, counts, st.sampled_from([bool, int, np.int8]))
def test_a_function_of_counts_is_the_ordinary_rule(birth, survival, kind):
    rule = sl.Rule.from_function(
        lambda alive, near: kind(sum(near) in (survival if alive else birth))
    )
    assert rule == sl.Rule.parse(spell(birth, survival))
    assert (rule.birth, rule.survival) == (birth, survival)


@pytest.mark.parametrize("suffix", ["rle", "mc"])
def test_it_pickles_and_saves_without_the_function(tmp_path, suffix):
    rule = sl.Rule.from_function(cyclic, states=4, neighbourhood="von Neumann").with_grid("T20,20")
    pattern = scattered(rule)
    sl.save(pattern, path := tmp_path / f"cyclic.{suffix}")
    assert str(rule) == "cyclic:T20,20"
    assert sl.load(path) == pickle.loads(pickle.dumps(pattern)) == pattern


@pytest.mark.skipif(not shutil.which("bgolly"), reason="Golly is not installed")
@pytest.mark.parametrize("neighbourhood", NEIGHBOURS)
def test_golly_runs_it_as_a_rule_file(tmp_path, neighbourhood):
    start = scattered(sl.Rule.from_function(lopsided, states=3, neighbourhood=neighbourhood))
    (tmp_path / "start.rle").write_text(text := sl.dumps(start))
    (tmp_path / "lopsided.rule").write_text(text[text.index("@RULE") :])
    command = ["bgolly", "-a", "RuleLoader", "-s", "./", "-m", "5", "-o", "end.rle", "start.rle"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=60)
    assert sl.load(tmp_path / "end.rle").normalize() == start.advance(5).normalize()


@pytest.mark.parametrize(
    ("function", "settings", "cause"),
    [
        (lambda s, n: s // (2 - n[1]), {}, r"ZeroDivisionError.*state 0 .* \(0, 2, 0, 0\)"),
        (lambda s, n: s + n[3], {}, r"gave 3 for state 2 .* \(0, 0, 0, 1\); the states are 0 to 2"),
        (lambda s, n: None, {}, "gave None"),
        (lambda s, n: [s], {}, r"gave \[0\]"),
        (lambda s, n: 1, {}, "empty space"),
        (lopsided, {"states": 1}, "from 2 to 256"),
        (lopsided, {"neighbourhood": "round"}, "'Moore'"),
        (lopsided, {"name": "../x"}, "letters, digits"),
        (lopsided, {"name": "HighLife"}, "built-in"),
    ],
)
def test_a_fault_is_named(function, settings, cause):
    with pytest.raises(sl.RuleError, match=cause):
        sl.Rule.from_function(function, **{"states": 3, "neighbourhood": "von Neumann"} | settings)


def test_too_many_neighbourhoods_are_refused_before_any_call():
    with pytest.raises(sl.LimitError, match="40,353,607 neighbourhoods"):
        sl.Rule.from_function(pytest.fail, states=7)


def test_a_function_with_no_usable_name_gets_one():
    def seeds(state, _):
        return state

    assert {str(sl.Rule.from_function(f, states=3)) for f in (seeds, lambda s, _: s)} == {
        "Function"
    }


@pytest.mark.parametrize(
    ("rule", "birth", "survival"),
    [
        ("B2/S34H", {2}, {3, 4}),
        ("B13/S012V", {1, 3}, {0, 1, 2}),
        ("345/2/4", {2}, {3, 4, 5}),
        ("B36/S23History", {3, 6}, {2, 3}),
        ("tlife", None, None),
        ("W110", None, None),
        ("Wireworld", None, None),
    ],
)
def test_birth_and_survival(rule, birth, survival):
    assert (sl.Rule.parse(rule).birth, sl.Rule.parse(rule).survival) == (birth, survival)


def test_with_grid():
    torus = sl.Rule.parse("HighLife:T64,32")
    assert (
        sl.Rule.parse("HighLife:P5,5").with_grid("T64,32") == torus.with_grid(":t64, 32") == torus
    )
    assert torus.with_grid("") == sl.Rule.parse("HighLife")
    with pytest.raises(sl.RuleError, match="bad bounded grid"):
        torus.with_grid("64x64")
    with pytest.raises(TypeError, match="T64,64"):
        torus.with_grid((64, 64))


@pytest.mark.parametrize("text", ["Rule 30", "rule30", "RULE-30", "Rule_30"])
def test_rule_30(text):
    assert str(sl.Rule.parse(text + ":T9,9")) == "W30:T9,9"
