import base64
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl

LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)
COMPASS = {
    "NW": (-1, -1),
    "N": (0, -1),
    "NE": (1, -1),
    "W": (-1, 0),
    "E": (1, 0),
    "SW": (-1, 1),
    "S": (0, 1),
    "SE": (1, 1),
}
SPELLINGS = {
    "B3/S23": [
        *(
            "b3/s23",
            "b3s23",
            "S23/B3",
            "s23b3",
            "B3/23",
            "23/3",
            " B3 / S32 ",
            "B33/S223",
            "23/3/2",
        ),
        *("Life", "conway", "Conway's Life", "B3/S23:T0,0", "B3/S23:", "B3ceaiknjqry/S23"),
        *(LIFE_MAP, LIFE_MAP + "=="),
    ],
    "B23/S3": ["3/23"],
    "B2/S": ["B2", "/2", "Seeds"],
    "B/S23": ["23/", "S23"],
    "B36/S23": ["HighLife", "high life"],
    "B3678/S34678": ["Day & Night", "DayAndNight"],
    "B2-a/S12": ["B2nkiec/S12", "b2-a_s12", "12/2-a"],
    "B2ace/S": ["B2-ikn/S"],
    "B3/S2-i34q": ["tlife"],
    # A repeated digit, as Golly 3.3 runs it.
    "B3/S2-a": ["B3/S22-a", "B3/S2-a2", "B3/S2-a2c", "B3/S2-aa", "B3/S2-ac2c"],
    "B3/S2-ac": ["B3/S2-a2-c"],
    "B3/S2": ["B3/S22a", "B3/S2-a2a"],
    "B2ac3/S": ["B2a32c", "B2ac23", "B2ace32-e"],
    "B3/S": ["B3/S2a2-a", "B3/S2-aceikn2"],
    "B1c/S7e": ["B1-e/S7-c"],
    "B2/S34H": ["b2s34h", "34/2H"],
    "B13/S012V": ["012/31v"],
    "B/S012345678": ["B/S0123456H", "B/S01234V", "W0"],
    "345/2/4": [
        *(
            "Star Wars",
            "Star-Wars",
            "B2/S345/4",
            "B2/S345/C4",
            "b2/s345/g4",
            "S345/B2/4",
            "B2S345/4",
        ),
        *("g4b2s345", "G4/B2/S345", "C4/B2/S345", "b2s345g4"),
    ],
    "/2/3": ["Brian's Brain", "Brian\u2019s brain", "B2/S/3", "B2/S/C3", "g3b2s"],
    "34/2/5H": ["B2/S34/5H", "B2/S34H/5", "g5b2s34h"],
    "12/1/256V": ["B1/S12/C256V"],
    "12/2-a/4": ["B2-a/S12/C4", "g4b2nkiecs12"],
    "23/3/3": [LIFE_MAP + "/3", LIFE_MAP + "==/3"],
    "B0123478/S01234678": ["AntiLife", "01234678/0123478"],
    "B03/S23": ["23/03", "B03/S23/2"],
    "B0/SV": ["MAPgAAAAA"],
    "W110": ["w110", "W0110"],
    "WireWorld": ["Wireworld", "wire world"],
    "LifeHistory": ["B3/S23History", "life_history", "AntiLifeHistory"],
    "LifeSuper": ["23/3SUPER", LIFE_MAP + "==Super", "Conway's-Life-Super"],
    "B3/S23HSuper": ["LifeHSuper"],
    "B3/S23VInvestigator": ["lifevinvestigator"],
    "B/S01234VHistory": ["MAPDw8PDwHistory"],
    "B2-a/S12Super": ["JustFriendsSuper"],
    "B36/S23History": ["HighLifeHistory"],
}


def map_rule(table):
    return "MAP" + base64.b64encode(table).decode().rstrip("=")


def test_a_map_that_equals_a_wolfram_rule_is_still_spelled_as_a_map():
    text = map_rule(bytes([0, 0, 255, 255] * 2 + [255] * 24 + [0, 0, 255, 255] * 8))
    assert sl.Rule.parse(text) == sl.Rule.parse("W14")
    for spelling in (text, "W14"):
        assert str(sl.Rule.parse(spelling)) == spelling
    assert str(sl.Rule.parse("W14History")) == text + "History"


def is_born(rule, neighbours):
    return (0, 0) in sl.Pattern([COMPASS[name] for name in neighbours], rule).step()


@pytest.mark.parametrize(
    ("canonical", "spelling"), [(key, text) for key, texts in SPELLINGS.items() for text in texts]
)
def test_spellings_are_one_rule(canonical, spelling):
    rule = sl.Rule.parse(spelling)
    assert str(rule) == canonical
    assert {rule, pickle.loads(pickle.dumps(rule))} == {sl.Rule.parse(canonical)}


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("B03/S23/4", "cannot have B0"),
        ("MAPgAAAAA/3", "cannot have B0"),
        ("345/2/1", "from 2 to 256 states, not 1"),
        ("B2/S345/C257", "from 2 to 256 states, not 257"),
        (
            "B03/S23History",
            "only to a two-state rule of the 3x3 neighbourhood whose background does not flash",
        ),
        ("/2/3Super", "Super can be added only to a two-state rule"),
        ("WireWorldHistory", "only to a two-state rule"),
        ("W110Investigator", "known name"),
        ("LifeHistorySuper", "known name"),
        ("Conway--", "known name"),
        ("Life-", "known name"),
        ("_Life", "known name"),
        ("Life--History", "known name"),
        ("JvN29History", "only to a two-state rule"),
        ("W111", "an even number up to 254"),
        ("W256", "an even number up to 254"),
        ("B2o/S2m34H", "isotropic hexagonal"),
        ("B45/S34L", "triangular"),
        ("WireWorlds", "known name"),
        ("B3/S2-", "a rule such as"),
        ("B\u0663/S23", "a rule such as"),
        ("B39/S23", "only 8 neighbours"),
        ("B7/S2H", "only 6 neighbours"),
        ("B5/S2V", "only 4 neighbours"),
        ("B2a/S2V", "letters"),
        ("B2z/S", "no arrangement 2z"),
        ("B8c/S", "no arrangement 8c"),
        ("MAPABC", "86, 22 or 6"),
        ("", "empty"),
    ],
)
def test_refusal_names_the_rule_and_the_cause(spelling, cause):
    with pytest.raises(sl.RuleError, match=cause) as refusal:
        sl.Rule.parse(spelling)
    assert repr(spelling) in str(refusal.value)


@pytest.mark.parametrize(
    ("term", "neighbours"),
    [
        ("1c", "SW"),
        ("2a", "W SW"),
        ("2k", "E NW"),
        ("2n", "NW SE"),
        ("3i", "S SE SW"),
        ("3y", "S NE NW"),
        ("4z", "N NW S SE"),
        ("5e", "NW NE SE SW W"),
        ("6i", "NW NE W E SW SE"),
        ("7e", "NW NE W E SW S SE"),
    ],
)
def test_hensel_letter_picks_its_arrangement(term, neighbours):
    assert is_born(f"B{term}/S", neighbours.split())
    assert not is_born(f"B{term[0]}-{term[1]}/S", neighbours.split())


@pytest.mark.parametrize(("rule", "counted"), [("B1/SV", "N W E S"), ("B1/SH", "NW N W E S SE")])
def test_neighbourhoods(rule, counted):
    assert [name for name in COMPASS if is_born(rule, [name])] == counted.split()


@pytest.mark.parametrize("order", ["NW N NE W - E SW S SE", "S SE W - E NW N", "N W - E S"])
def test_map_bit_order(order):
    names = order.split()[::-1]
    size = 1 << len(names)
    for weight, name in enumerate(names):
        rule = map_rule((1 << (size - 1 - (1 << weight))).to_bytes(size // 8))
        assert [other for other in COMPASS if is_born(rule, [other])] == [name] * (name != "-")


@given(st.sampled_from([4, 16, 64]).flatmap(lambda size: st.binary(min_size=size, max_size=size)))
def test_any_table_survives_its_spelling(table):
    for text in (map_rule(table), map_rule(bytes([table[0] & 0x7F]) + table[1:]) + "/5"):
        rule = sl.Rule.parse(text)
        assert sl.Rule.parse(str(rule)) == rule


@given(st.text("BS/_-:0123489aceikTKHV,*+MAP", max_size=14) | st.text())
def test_any_text_is_a_rule_or_a_rule_error(text):
    try:
        rule = sl.Rule.parse(text)
    except sl.RuleError:
        return
    assert sl.Rule.parse(str(rule)) == rule


def test_generations_orders_a_hexagonal_map_as_golly_does_there():
    born_from_the_lowest_bit = "MAPQAAAAAAAAAAAAAAAAAAAAA"
    assert sl.Pattern({(0, 0)}, born_from_the_lowest_bit).step().cells == {(0, 1)}
    ageing = sl.Pattern({(0, 0)}, born_from_the_lowest_bit + "/3").step()
    assert ageing.states == {(-1, -1): 1, (0, 0): 2}
