"""Questions about a Universe, and about patterns that are compared as trees and never listed."""

import io
import json
import pickle

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.cli import main
from sparselife.objects import budget
from tests.analysis.cases import tiled

GLIDER, BLINKER = ".*$..*$***$", "$$.***$"
NAMES = ["block", "pulsar", "pentadecathlon", "glider", "lwss", "gosper glider gun", "diehard"]
FACTS = ["rotor", "stator", "volatility", "mod", "symmetry", "min_rule", "max_rule"]
OTHERS = [
    sl.loads("x = 0, y = 0, rule = /2/3\n.ABA$2.B$BA!"),
    sl.loads("x = 0, y = 0, rule = B013568/S01\n2bo$2o!"),
    sl.Pattern.from_rows([".213.", "3...3", ".333."], "Wireworld"),
    sl.named("glider").with_rule("B3/S23:T9,9"),
    sl.named("blinker").with_rule("LifeHistory").advance(3),
    sl.Pattern.from_states({(0, 0): 1, (1, 0): 1, (2, 0): 1, (9, 9): 6, (4, 4): 2}, "LifeHistory"),
    sl.Pattern([(0, 0), (1, 0)], "B2/S34H"),
]


def vast(leaf, level=40):
    return sl.Universe.load(io.StringIO(tiled(leaf, level)))


def answers(world):
    identity = sl.identify(world, limit=200)
    return identity, [getattr(identity, fact) for fact in FACTS], sl.fate(world, limit=200)


@pytest.mark.parametrize("pattern", [*map(sl.named, NAMES), *OTHERS], ids=repr)
def test_trees_give_the_answers_that_sets_do(pattern, monkeypatch):
    expected, universe = answers(pattern), sl.Universe(pattern)
    assert answers(universe) == expected
    monkeypatch.setattr(budget, "LARGE", 0)
    assert answers(universe) == expected
    assert (universe.generation, universe.pattern()) == (pattern.generation, pattern)


def test_a_fleet_of_gliders_that_could_never_be_listed():
    fleet = vast(GLIDER)
    found, glider = sl.identify(fleet), sl.identify(sl.loads("bo$2bo$3o!"))
    assert (found.kind, found.period, found.displacement) == ("spaceship", 4, (1, 1))
    assert sl.fate(fleet).speed == found.speed == "c/4 diagonal"
    assert repr(found).endswith("speed='c/4 diagonal', ...)")
    copy = pickle.loads(pickle.dumps(found))
    assert (found.heat, found.apgcode, found.name) == (4 * 2**72, None, None)
    assert (found.mod, found.min_rule, found.max_rule) == (2, glider.min_rule, glider.max_rule)
    assert copy == found
    assert "..." not in repr(found)


def test_the_rotor_of_a_vast_oscillator_is_counted_but_not_listed():
    found = sl.identify(vast(BLINKER))
    assert (found.kind, found.volatility, found.symmetry) == ("oscillator", 0.8, "D4_+1")
    assert attrs.asdict(found)["infobox"]["rotor"] == 4 * 2**72
    with pytest.raises(sl.LimitError, match="too many live cells"):
        assert found.rotor


def test_nothing_is_worked_out_until_it_is_read(monkeypatch):
    calls = []
    monkeypatch.setattr("sparselife.analysis.identify.heat_of", lambda *_: calls.append(0) or 7)
    found = sl.identify(sl.named("pulsar"))
    assert (found.period, found.name, calls) == (3, "pulsar", [])
    assert (found.heat, found.heat, calls) == (7, 7, [0])


def test_finding_a_few_in_a_vast_world():
    eater, field = sl.named("eater 1"), vast(BLINKER, 90)
    near, far = (
        eater.normalize().translate(10, 10),
        eater.rotate().normalize().translate(8 - 2**80, 11),
    )
    touching = eater.normalize().translate(4, 4)
    world = field | near | far | touching
    assert sl.find(world, eater) == [near, far]
    assert sl.find(world, eater, margin=0) == [touching, near, far]
    assert sl.find(world, sl.Universe(eater), margin=10**9) == []
    with pytest.raises(sl.LimitError, match="too many copies"):
        sl.find(world, sl.named("blinker"))


@given(
    st.integers(0, 999),
    st.integers(1, 14),
    st.integers(0, 4),
    st.sampled_from(["B3/S23", "B2/S34H"]),
)
def test_find_agrees_with_trying_every_place(seed, side, margin, rule):
    target = sl.soup(side, side, density=0.6, seed=seed, rule=rule) | sl.Pattern([(0, 0)], rule)
    world = sl.soup(60, 60, density=0.02, seed=seed, rule=rule).translate(-30, -30)
    for index, turned in enumerate(target.orientations()[:4]):
        world |= turned.translate(index * 19 - 40, seed % 23 - 11 * index)
    period = sl.identify(target, limit=1000).period or 1
    forms = {form for n in range(period) for form in target.advance(n).orientations()}
    expected = set()
    for form in forms:
        left, top = min(form.cells)
        for copy in (form.translate(x - left, y - top) for x, y in world):
            if copy <= world and not any(
                max(abs(x - u), abs(y - v), abs(x - u - y + v) * ("H" in rule)) <= margin
                for x, y in world - copy
                for u, v in copy
            ):
                expected.add(copy)
    found = sl.find(sl.Universe(world), target, margin=margin)
    assert (set(found), len(found)) == (expected, len(expected))


def test_the_commands_never_list_a_giant(tmp_path, capsys):
    (path := tmp_path / "fleet.mc").write_text(tiled(GLIDER, 40))
    assert main(["identify", str(path), "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["speed"], facts["heat"], "heat" in facts["omitted"]) == (
        "c/4 diagonal",
        None,
        True,
    )
    assert main(["identify", str(path), "--all", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["heat"] == 4 * 2**72
    for command, cause in (
        ("census", "too many for a census"),
        ("predecessor", "too many to search"),
    ):
        assert main([command, str(path)]) == 1
        assert cause in capsys.readouterr().err
    assert main(["predecessor", str(path), "--box", "0,0,9,9"]) == 0
    assert "no predecessor" in capsys.readouterr().out


def test_a_gun_is_named_however_long_it_has_fired():
    gun = sl.Universe(sl.named("gosper glider gun").rotate())
    gun.advance(700_001)
    assert sl.identify(gun).name == "Gosper glider gun"


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper"])
def test_a_wall_beside_a_vast_world_lists_nothing(rule):
    wall = sl.Pattern.from_states({(2**50, 0): 6}, rule)
    assert sl.identify(vast(BLINKER) | wall).period == 2
    assert sl.identify(vast(GLIDER) | wall, limit=8).kind == "unknown"


def test_find_tells_of_arguments_in_the_wrong_order():
    with pytest.raises(ValueError, match="far more than the one to look in"):
        sl.find(sl.named("glider"), vast(GLIDER))
