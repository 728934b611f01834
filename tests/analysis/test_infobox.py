import copy
import json
import pickle
from itertools import islice

import attrs
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.analysis.infobox import Facts
from sparselife.rule import rule_of
from sparselife.rules.neighbourhoods import CENTRE
from sparselife.sources import catalogue
from tests.analysis.cases import DRIFT, FAR, GLIDER, from_rle, orientations

FACTS = ("rotor", "stator", "volatility", "mod", "symmetry", "min_rule", "max_rule")
LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""]
# For each isotropic transition but B0, the arrangements that it stands for.
TRANSITIONS = [
    [index for index, lives in enumerate(sl.Rule.parse(text).table) if lives]
    for count, letters in enumerate(LETTERS)
    for letter in letters or [""]
    for text in (f"B{count}{letter}/S", f"B/S{count}{letter}")
    if text != "B0/S"
]


def facts(identity):
    return [getattr(identity, name) for name in FACTS]


def evolution(pattern, rule, period):
    return [phase.cells for phase in islice(pattern.with_rule(rule).generations(), period + 1)]


@pytest.mark.parametrize(
    ("name", "rotor", "stator", "volatility", "mod", "symmetry"),
    [
        ("block", 0, 4, 0, 1, "D8_4"),
        ("blinker", 4, 1, 0.8, 1, "D4_+1"),
        ("toad", 8, 2, 0.8, 2, "C2_4"),
        ("beacon", 2, 6, 0.25, 2, "D4_x4"),
        ("clock", 8, 2, 0.8, 1, "C2_4"),
        ("pulsar", 64, 24, 0.73, 3, "D8_1"),
        ("koks-galaxy", 116, 0, 1, 8, "C4_1"),
        ("tumbler", 50, 0, 1, 7, "D2_+1"),
        ("pentadecathlon", 80, 0, 1, 15, "D4_+2"),
    ],
)
def test_known_oscillators(name, rotor, stator, volatility, mod, symmetry):
    for pattern in orientations(sl.named(name).step().translate(FAR, -3)):
        found = sl.identify(pattern)
        assert (len(found.rotor), len(found.stator)) == (rotor, stator)
        assert (round(found.volatility, 2), found.mod, found.symmetry) == (
            volatility,
            mod,
            symmetry,
        )
        assert found.stator.cells <= pattern.cells <= (found.rotor | found.stator).cells


@pytest.mark.parametrize(
    ("name", "mod", "symmetry"),
    [("glider", 2, "C1"), ("lwss", 2, "C1"), ("copperhead", 10, "D2_+2")],
)
def test_a_spaceship_has_a_mod_but_no_rotor(name, mod, symmetry):
    assert facts(sl.identify(sl.named(name)))[:5] == [None, None, None, mod, symmetry]


@pytest.mark.parametrize(
    ("symmetry", "body"),
    {
        "C1": "2obo$o!",
        "C2_1": "2o$bo$b2o!",
        "C2_2": "2o$b2o!",
        "C2_4": "3o$b3o!",
        "C4_1": "bo$4bo2$o$3bo!",
        "C4_4": "bo$3bo$o$2bo!",
        "D2_+1": "3o$bo!",
        "D2_+2": "4o$b2o$b2o!",
        "D2_x": "2o$o!",
        "D4_+1": "3o!",
        "D4_+2": "2o!",
        "D4_+4": "4o$4o!",
        "D4_x1": "o$bo$2bo!",
        "D4_x4": "o$bo!",
        "D8_1": "o!",
        "D8_4": "2o$2o!",
    }.items(),
)
def test_every_symmetry(symmetry, body):
    frozen = from_rle(body, "B/S012345678")
    assert {sl.identify(pattern).symmetry for pattern in orientations(frozen)} == {symmetry}


def test_the_rules_of_the_glider():
    found = sl.identify(GLIDER)
    assert str(found.min_rule) == "B3aijn/S2ae3jnr"
    assert str(found.max_rule) == "B2ikn34-r5-n678/S0234-k5678"


@st.composite
def periodic_patterns(draw):
    """An object of the catalogue, or what a few cells become under some rule and grid."""
    if draw(st.booleans()):
        name = draw(st.sampled_from(["glider", "lwss", "toad", "mold", "eater", "seeds-moon"]))
        return sl.named(name).advance(draw(st.integers(0, 3)))
    rule = draw(st.sampled_from(["B3/S23", "B36/S125", "B2-a/S12", "B34/S34"]))
    grid = draw(st.sampled_from(["", ":T4,4", ":P5,4", ":K4*,4", ":C4,4", ":S4", ":T4+1,4"]))
    cells = draw(st.sets(st.tuples(st.integers(-2, 1), st.integers(-2, 1)), min_size=4))
    return sl.Pattern(cells, rule + grid).advance(30)


@pytest.mark.no_cover
@given(periodic_patterns())
def test_it_evolves_the_same_at_both_ends_of_its_range_and_differently_just_outside(pattern):
    found = sl.identify(pattern, limit=12)
    assume(found.kind in ("still life", "oscillator", "spaceship"))
    expected = evolution(pattern, pattern.rule, found.period)
    for end, removable in ((found.min_rule, 1), (found.max_rule, 0)):
        assert end.grid == pattern.rule.grid
        assert sl.Rule.parse(str(end)) == end
        assert evolution(pattern, end, found.period) == expected
        for transition in TRANSITIONS:
            table = bytearray(end.table)
            assert len({table[index] for index in transition}) == 1
            if table[transition[0]] == removable:
                for index in transition:
                    table[index] ^= 1
                outside = rule_of(bytes(table), end.grid)
                assert evolution(pattern, outside, found.period) != expected


def test_a_full_grid_does_not_allow_b0():
    full = sl.Pattern.from_rows([[1] * 3] * 3, "B/S8:T3,3")
    found = sl.identify(full)
    assert (str(found.min_rule), found.max_rule.table[0]) == ("B/S8:T3,3", 0)
    assert found.max_rule.table[CENTRE] == 1


def test_what_does_not_apply_is_none():
    for pattern in (sl.Pattern(), sl.named("r-pentomino"), sl.named("gosper-gun")):
        assert facts(sl.identify(pattern, limit=40)) == [None] * 7
    drifting = sl.identify(sl.Pattern([(0, 0)], DRIFT))  # as no isotropic rule would have it
    assert facts(drifting) == [None, None, None, 1, "D2_+1", None, None]
    on_torus = sl.identify(GLIDER.with_rule("B3/S23:T8,8"))
    assert (on_torus.volatility, on_torus.mod, on_torus.symmetry) == (1, None, None)
    hexagonal = sl.identify(sl.Pattern([(0, 0)], "B/S0H"))
    assert (hexagonal.mod, hexagonal.symmetry) == (1, None)


def test_the_infobox_is_no_part_of_equality():
    found = sl.identify(sl.named("blinker"))
    bare = sl.Identity(sl.Kind.OSCILLATOR, 2, (0, 0), None, "xp2_7", "blinker", 4.0)
    assert (found, hash(found), repr(found)) == (bare, hash(bare), repr(bare))
    assert facts(bare) == [None] * 7
    with pytest.raises(AttributeError):
        found.mod = 2


def test_as_a_dict_the_infobox_is_numbers_and_text():
    found = sl.identify(sl.named("pulsar"))
    assert json.loads(json.dumps(attrs.asdict(found)))["infobox"] == {
        "rotor": 64,
        "stator": 24,
        "volatility": 64 / 88,
        "mod": 3,
        "symmetry": "D8_1",
        "min_rule": str(found.min_rule),
        "max_rule": str(found.max_rule),
    }
    assert not hasattr(found.infobox, "heat")


@pytest.mark.parametrize(
    "clone", [copy.copy, attrs.evolve, lambda value: pickle.loads(pickle.dumps(value))]
)
def test_a_copy_keeps_the_infobox_whether_or_not_it_was_read(clone):
    found = sl.identify(sl.named("pulsar"))
    unread = clone(found)
    assert facts(unread) == facts(found) == facts(clone(found))
    assert (unread, unread.mod) == (found, 3)


def test_the_infobox_is_worked_out_once_and_only_if_read(monkeypatch):
    calls = []
    monkeypatch.setattr(
        "sparselife.analysis.identify.facts_of", lambda *asked: calls.append(asked) or Facts()
    )
    found = sl.identify(GLIDER)
    repr(found), hash(found), pickle.dumps(found), attrs.evolve(found)
    assert not calls
    facts(found)
    assert len(calls) == 1


@pytest.mark.parametrize("name", ["block", "eater", "toad", "pulsar", "glider", "seeds-duoplet"])
def test_an_object_keeps_its_name_through_its_range(name):
    pattern = sl.named(name)
    found = sl.identify(pattern)
    for rule in (found.min_rule, found.max_rule):
        assert sl.identify(pattern.with_rule(rule)).name == pattern.name


def test_the_same_code_with_another_evolution_has_no_name():
    blinker = sl.named("blinker").with_rule("B3i/S01")  # its ends live on, and its middle dies
    assert sl.identify(blinker).name is None
    assert catalogue.common_name("xp2_7", blinker.rule) is None
    assert catalogue.common_name("xp2_7", sl.Rule.parse("HighLife")) == "blinker"


def test_an_object_keeps_its_name_where_it_has_several_codes():
    table = bytearray(GLIDER.rule.table)
    table[0b111_101_110] = 1  # one birth on seven neighbours, which leaves Life a single mirror
    rule = rule_of(bytes(table), GLIDER.rule.grid)
    found = [sl.identify(turned.with_rule(rule)) for turned in orientations(GLIDER)]
    assert len({identity.apgcode for identity in found}) > 1
    assert {identity.name for identity in found} == {"glider"}


@pytest.mark.no_cover
@pytest.mark.parametrize("gun", catalogue.guns(), ids=lambda gun: gun.name)
def test_a_gun_keeps_its_name_where_it_works_the_same(gun):
    period = sl.identify(gun).period
    expected = evolution(gun, gun.rule, 5 * period)
    rules = ["B38/S23", "B3/S238", "B37e/S23", "B34c/S23", "B36n/S23"]
    alike = [rule for rule in rules if evolution(gun, rule, 5 * period) == expected]
    assert {sl.identify(gun.with_rule(rule)).name for rule in alike} == {gun.name}
