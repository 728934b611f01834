"""What a release stored opens whole. These files are never rewritten."""

import pickle
import shutil
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import attrs
import pytest
from PIL import Image

import sparselife as sl

FOLDER = Path(__file__).with_name("pickles-0.1.0")
FOLDER_2 = FOLDER.with_name("pickles-0.2.0")
FOLDER_3, FILES_3 = FOLDER.with_name("pickles-0.3.0"), FOLDER.with_name("files-0.3.0")
RULES = [
    "B3/S23",
    "B2-a/S12",
    "B2/S34H",
    "B13/S012V",
    *(f"B3/S23:{grid}" for grid in ("P0,20", "T30+5,20", "K30*+1,20", "C30,20", "S30")),
    "MAPABERZhF3d+4AERFmEXd37hFmZoh37u6IEWZmiHfu7ogRZmaId+7uiBFmZoh37u6IZoiIAO6IiABmiIgA7oiIAA",
]
CENSUS = {"xp2_7": 9, "xs4_33": 8, "xq4_153": 2, "xp2_7e": 1, "xs6_356": 1, "xs7_2596": 1}
SAMPLES = {
    "xp2_7": ["demo-1"],
    "xs4_33": ["demo-0", "demo-1"],
    "xq4_153": ["demo-0"],
    "xp2_7e": ["demo-1"],
    "xs6_356": ["demo-0"],
    "xs7_2596": ["demo-1"],
}
PATTERNS = {
    "pattern-empty": sl.Pattern(),
    "pattern-far": sl.Pattern(
        [(10**30, -(10**30))], "B2-a/S12", generation=10**40, name="far\naway", comments=["", "é"]
    ),
    "pattern-on-torus": sl.Pattern(
        [(0, 0), (1, -2)],
        "B36/S23:T9,8",
        generation=7,
        name="pair",
        author="nobody",
        comments=["two cells"],
    ),
}
VALUES = {
    "rules": [sl.Rule.parse(text) for text in RULES],
    "box": sl.Box(-3, 10**30, 5, 0),
    "kinds": [
        sl.Kind(text)
        for text in ("empty", "still life", "oscillator", "spaceship", "gun", "unknown")
    ],
    "identity-spaceship": sl.Identity(
        sl.Kind.SPACESHIP, 4, (1, 1), "c/4 diagonal", "xq4_153", "glider", 4.0
    ),
    "identity-gun": sl.Identity(sl.Kind.GUN, 30, (0, 0), name="Gosper glider gun"),
    "identity-unknown": sl.Identity(sl.Kind.UNKNOWN),
    "ash": sl.Ash(148, 28, {"xs4_33": 3, "xq4_153": 2, "xs6_356": 1}),
    "haul": sl.Haul(2, CENSUS, SAMPLES, []),
    "haul-unsettled": sl.Haul(2, {}, {}, ["s0", "s1"]),
}


def stored(name, folder=FOLDER):
    return pickle.loads((folder / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_opens_with_its_labels(name):
    fields = attrs.astuple(PATTERNS[name], recurse=False)
    assert attrs.astuple(stored(name), recurse=False) == fields


def test_patterns_open_with_their_states_and_backgrounds():
    wire, brain, flashing = stored("states", FOLDER_2)
    assert wire == sl.Pattern.from_rows(["213"], "Wireworld")
    assert (wire.name, wire.generation) == ("wire", 7)
    assert brain == sl.Pattern([(0, 0)], "/2/3:T8,8")
    assert flashing == sl.Pattern([(0, 0)], "B03/S23", generation=1)


@pytest.mark.parametrize("name", VALUES)
def test_a_value_opens(name):
    assert (stored(name), repr(stored(name))) == (VALUES[name], repr(VALUES[name]))


def test_an_identity_opens_without_an_infobox():
    identity = stored("identity-spaceship")
    assert identity.mod is identity.symmetry is identity.min_rule is identity.rotor is None
    assert pickle.loads(pickle.dumps(identity)) == identity


def test_ash_has_no_objects():
    assert stored("ash").objects is None


def test_a_haul_has_no_longest():
    assert stored("haul").longest is None


def test_pictures_open():
    png, gif = (Image.open(BytesIO(bytes(stored(f"picture-{kind}")))) for kind in ("png", "gif"))
    assert (png.size, gif.size, gif.n_frames) == ((112, 112), (128, 128), 4)
    assert ElementTree.fromstring(stored("picture-svg")._repr_svg_()).get("width") == "112"
    assert repr(stored("picture-png")) == "<Picture: image/png, 112 x 112 pixels>"


def test_errors_open():
    names = ["SparseLifeError", "FormatError", "RuleError", "LimitError", "MissingExtraError"]
    expected = [(getattr(sl, name), f"a {name}") for name in [*names, "SparseLifeWarning"]]
    assert [(type(error), str(error)) for error in stored("errors")] == expected
    assert stored("error-with-note").__notes__ == ["The Universe is intact, at generation 0."]


@pytest.mark.parametrize("version", [0, 2, 99])
def test_a_pattern_of_an_unknown_version_is_refused(version):
    data = (FOLDER / "pattern-empty.pickle").read_bytes()
    assert data.count(b"(K\x01") == 1  # the start of the state: a mark, and the one-byte int 1
    with pytest.raises(sl.FormatError, match=f"version {version}.*reads version 1"):
        pickle.loads(data.replace(b"(K\x01", b"(K" + bytes([version])))


def test_a_pattern_opens_with_its_rule_file():
    pattern = stored("pattern-under-rule-file", FOLDER_2)
    assert (str(pattern.rule), pattern.states) == ("Swap:T6,4", {(-1, 0): 1, (0, 0): 2})
    assert pattern.step().states == {(-1, 0): 2, (0, 0): 1}


@pytest.mark.parametrize("suffix", ["rle", "mc"])
def test_a_file_opens_with_the_rule_file_inside_it(suffix):
    pattern = sl.load(FOLDER.with_name("files-0.2.0") / f"under-rule-file.{suffix}")
    assert pattern == stored("pattern-under-rule-file", FOLDER_2)


def test_results_open_with_their_later_fields():
    fate, identity, ash, haul = stored("results", FOLDER_2)
    assert (fate.kind, fate.period, fate.emits) == (sl.Kind.GUN, 30, {"xq4_153": 1})
    assert fate.growth == Fraction(1, 6)
    assert (identity.name, identity.stator, identity.mod) == ("blinker", sl.Pattern([(1, 0)]), 1)
    assert ash.objects == [sl.named("block")]
    assert haul.longest == [("a0", 183), ("a1", 174)]


def test_a_pattern_with_states_of_an_unknown_version_is_refused():
    data = (FOLDER_2 / "pattern-under-rule-file.pickle").read_bytes()
    with pytest.raises(sl.FormatError, match="version 2"):
        pickle.loads(data.replace(b"(K\x01", b"(K\x02", 1))


def test_a_universe_opens_with_its_states_labels_and_generation():
    wire, flashing = stored("universes", FOLDER_3)
    assert wire == sl.Pattern.from_rows(["213"], "Wireworld").translate(10**30, -9)
    assert (wire.pattern().name, wire.generation) == ("wire", 7)
    assert flashing == sl.Pattern([(0, 0)], "B03/S23:T8,8", generation=1)


def swap(state, neighbours):
    return (0, 2, 1)[state]


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("builtin", "WireWorld"),
        ("super", "LifeSuper:T8,8"),
        ("ranged", "R2,C3,S2-4,6,B3,N+"),
        ("constructor", "JvN29"),
        ("function", sl.Rule.from_function(swap, states=3, neighbourhood="von Neumann")),
    ],
)
def test_patterns_open_under_every_family_of_rule(name, rule):
    expected = sl.Pattern.from_states({(-1, 0): 1, (0, 0): 2}, rule)
    assert stored("patterns", FOLDER_3)[name] == expected
    assert sl.load(FILES_3 / f"{name}.rle") == sl.load(FILES_3 / f"{name}.mc") == expected


def test_results_open_with_what_is_worked_out_on_demand():
    identity, ash, haul, error = stored("results", FOLDER_3)
    assert (identity.name, identity.stator, identity.heat) == ("blinker", sl.Pattern([(1, 0)]), 4)
    assert (ash.objects, ash.layout.apgcode) == ([sl.named("block")], ["xs4_33"])
    assert haul.longest == [("a0", 183), ("a1", 174)]
    assert (type(error), error.place) == (sl.FormatError, "<text>, line 2")


def test_a_search_under_generations_resumes(tmp_path):
    checkpoint = shutil.copy(FILES_3 / "generations.json", tmp_path)
    resumed = sl.soup_search(2, seed="a", rule="23/3/3", checkpoint=checkpoint)
    assert resumed == sl.soup_search(2, seed="a", rule="23/3/3")
