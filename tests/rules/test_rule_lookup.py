"""Finding a rule file by its name, and keeping it with its pattern."""

import io
import os
import pickle
import zipfile

import pytest

import sparselife as sl
from sparselife.rules.files import lookup

pytestmark = pytest.mark.filterwarnings("error")


def rule_text(name, state, about=""):
    """A lone cell in state 1 takes this state, which shows what file was found."""
    head = "n_states:9\nneighborhood:vonNeumann\nsymmetries:none"
    return f"@RULE {name}\n{about}\n@TABLE\n{head}\n10000{state}\n@COLORS\n1 1 2 3\n"


def rle(name):
    return f"x = 1, y = 1, rule = {name}\nA!\n"


def found(pattern):
    return pattern.step().states[0, 0]


def named(name):
    return found(sl.Pattern([(0, 0)], name))


@pytest.fixture(autouse=True)
def put(tmp_path, monkeypatch):
    """A machine with no Golly, and a function that puts files on it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SPARSELIFE_PATH", "")
    monkeypatch.setattr(os, "get_exec_path", lambda env=None: [str(tmp_path / "bin")])
    monkeypatch.setattr(lookup, "_APPLICATIONS", [str(tmp_path / "apps")])
    monkeypatch.setattr(lookup.sys, "platform", "linux")

    def put(name, contents):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, str):
            path.write_text(contents, "utf-8")
            return path
        with zipfile.ZipFile(path, "w") as archive:
            for member, text in contents.items():
                archive.writestr(member, text)
        return path

    return put


def test_each_place_beats_those_after_it(put, monkeypatch):
    pattern = put("work/p.rle", rle("Mine"))
    put("bin/golly", "")
    folders = ["apps/Golly.app/Contents/Resources/Rules", "bin/Rules", "home/.golly/Rules"]
    for state, folder in enumerate(folders, 2):
        put(f"{folder}/Mine.rule", rule_text("Mine", state))
        assert found(sl.load(pattern)) == named("mine") == state
    monkeypatch.setenv("SPARSELIFE_PATH", str(put("a.zip", {"r/Mine.rule": rule_text("Mine", 5)})))
    assert found(sl.load(pattern)) == 5
    put("work/Mine.rule", rule_text("Mine", 6))
    with pattern.open() as file:
        assert found(sl.load(pattern)) == found(sl.load(file)) == 6
    assert found(*sl.load_all(pattern)) == 6
    assert found(sl.loads(rle("Mine"))) == 5
    assert found(sl.load(put("work/p.rle", rle("Mine") + rule_text("Mine", 7)))) == 7


def test_a_missing_file_says_where_we_looked(put, monkeypatch):
    put("apps/golly/Rules/Mine.rule", "@RULE Mine\n@COLORS\n1 1 1 1")
    monkeypatch.setenv("SPARSELIFE_PATH", str(put("rules/x", "").parent))
    places = r"no Mine.rule .* beside the pattern's file, on SPARSELIFE_PATH \(.*rules\).*apps"
    with pytest.raises(sl.RuleError, match=f"line 1: .*{places}"):
        sl.loads(rle("Mine"))


def test_a_file_that_changes_is_read_again(put):
    for state in (2, 3):
        path = put("home/.golly/Rules/Mine.rule", rule_text("Other", state))
        assert (named("Mine"), str(sl.Rule.parse("Mine:T8"))) == (state, "Mine:T8,8")
    path.unlink()
    with pytest.raises(sl.RuleError, match=r"Mine\.rule"):
        sl.Rule.parse("Mine")


@pytest.mark.parametrize("name", ["../Mine", "..\\Mine", "{}/Mine", "C:Mine", "Mine\x1b", "NUL"])
def test_a_name_is_never_a_path(put, tmp_path, name):
    for place in ("Mine", "work/NUL"):
        put(f"{place}.rule", rule_text("Mine", 2))
    with pytest.raises(sl.RuleError, match="unsupported rule"):
        sl.load(put("work/p.rle", rle(name.format(tmp_path)) + "#"))


def test_a_slash_stands_for_an_underscore(put):
    put("a_b.rule", rule_text("a/b", 2))
    assert found(sl.load(put("p.rle", rle("a/b")))) == 2
    assert str(sl.Rule.load("a_b.rule")) == "a_b"


@pytest.mark.parametrize("name", ["Frogs", "WireWorld", "LifeHistory", "LifeSuper", "JvN29"])
def test_a_file_near_the_pattern_beats_a_name(put, name):
    put(f"{name}.rule", rule_text(name, 8))
    pattern = sl.load(put("p.rle", rle(name)))
    assert found(pattern) == found(sl.loads(sl.dumps(pattern))) == 8


LIFE_WITH_A_MARKER = """@RULE {}
@TABLE
n_states:3
neighborhood:Moore
symmetries:permute
var a={{0,1,2}}
{}
1,1,1,0,0,0,0,0,0,1
a,1,1,1,0,0,0,0,0,1
1,b,c,d,e,f,g,h,i,2
"""


@pytest.mark.parametrize("name", ["LifeHistory", "LifeSuper"])
def test_a_file_that_only_adds_markers_gives_way_to_the_built_in_rule(put, name):
    variables = "\n".join(f"var {letter}=a" for letter in "bcdefghi")
    put(f"{name}.rule", LIFE_WITH_A_MARKER.format(name, variables))
    path = put("p.rle", f"x = 3, y = 1, rule = {name}\nABA!")
    assert sl.load(path) == sl.Pattern.from_rows(["121"], name)
    own = sl.Pattern.from_rows(["121"], sl.Rule.load(f"{name}.rule"))
    assert own.rule.states == 3
    assert sl.loads(sl.dumps(own)) == pickle.loads(pickle.dumps(own)) == own
    put(f"{name}.rule", "damaged")
    assert sl.load(path).rule == sl.Rule.parse(name)


OLD_FILES = {
    "Mine.table": "n_states:9\nneighborhood:vonNeumann\nsymmetries:none\n100002\n",
    "Mine.tree": "num_states=3\nnum_neighbors=4\nnum_nodes=5\n1 0 2 2\n"
    + "".join(f"{depth + 2} {depth} {depth} {depth}\n" for depth in range(4)),
}


@pytest.mark.parametrize("name", OLD_FILES)
def test_a_lone_table_or_tree_counts_where_there_is_no_rule_file(put, name):
    path, old = put("work/p.rle", rle("Mine")), put(f"work/{name}", OLD_FILES[name])
    pattern = sl.load(path)
    assert (found(pattern), str(pattern.rule), sl.Rule.load(old)) == (2, "Mine", pattern.rule)
    assert sl.loads(sl.dumps(pattern)) == pickle.loads(pickle.dumps(pattern)) == pattern
    put("work/Mine.rule", rule_text("Mine", 3))
    assert found(sl.load(path)) == 3
    put(f"home/.golly/Rules/{name}", OLD_FILES[name])
    assert named("mine") == 2
    put(f"home/.golly/Rules/{name}", "\n\nnonsense\n" + OLD_FILES[name])
    with pytest.raises(sl.RuleError, match=f"{name}, line 3"):
        named("Mine")


def test_no_other_file_beats_a_name_and_none_a_rule_string(put):
    put("home/.golly/Rules/Frogs.rule", rule_text("Frogs", 8))
    assert sl.load(put("p.rle", rle("Frogs"))).rule == sl.Rule.parse("12/34/3")
    put("B3_S23.rule", rule_text("B3_S23", 8))
    assert sl.load(put("p.rle", rle("B3/S23") + rule_text("B3_S23", 8))).rule.states == 2


def test_a_collection_has_the_nearest_of_its_rule_files(put, tmp_path):
    members = {
        "a/p.rle": rle("Mine"),
        "b/deep/p.rle": rle("Mine"),
        "b/Mine.rule": rule_text("Mine", 3),
        "z.rle": rle("Mine"),
        "Mine.rule": rule_text("Mine", 2),
    }
    archive = put("all.zip", members)
    for name, text in members.items():
        put(f"all/{name}", text)
    for source in (archive, io.BytesIO(archive.read_bytes()), tmp_path / "all"):
        assert list(map(found, sl.load_all(source))) == [2, 3, 2]


def test_a_named_pattern_has_the_rule_file_of_its_archive(put, monkeypatch):
    archive = put("a.zip", {"pond2.rle": rle("Frogs"), "Frogs.rule": rule_text("Frogs", 4)})
    monkeypatch.setenv("SPARSELIFE_PATH", str(archive))
    assert found(sl.named("pond2")) == 4


AWKWARD = "x = 3, y = 1\n3o!\n[code]\n```\n[[ PASTE o! ]]\n@RULE Other\n\x1b[2J" + "long " * 3000


@pytest.mark.parametrize("format", ["rle", "mc"])
def test_a_saved_pattern_holds_its_rule_file(put, format):
    patterns = []
    for state in (2, 3):
        text = rule_text("Mine", state, AWKWARD).replace("@COLORS", f"@NAMES\n{AWKWARD}\n@COLORS")
        rule = sl.Rule.load(put("elsewhere.txt", text))
        patterns.append(sl.Pattern([(0, 0)], rule, name=f"to {state}"))
    texts = [sl.dumps(pattern, format) for pattern in patterns]
    assert "\x1b" not in texts[0]
    again = sl.loads(texts[0])
    assert (again, again.comments, sl.dumps(again, format)) == (patterns[0], (), texts[0])
    assert again.rule.transitions.colours == {1: (1, 2, 3)}
    both = sl.load_all(io.StringIO("".join(texts)))
    assert [(pattern.name, found(pattern)) for pattern in both] == [("to 2", 2), ("to 3", 3)]


@pytest.mark.parametrize(
    "layout",
    ["{rule}\n#N p\n{cells}", "[code]{rule}[/code]\n[code]{cells}[/code]", "```\n{cells}{rule}```"],
)
def test_a_rule_file_pasted_with_its_pattern(layout):
    assert found(sl.loads(layout.format(rule=rule_text("Mine", 4), cells=rle("Mine")))) == 4


def test_damage_in_a_patterns_rule_file_is_named_with_its_line():
    with pytest.raises(sl.RuleError, match="<text>, line 9: a state must be from 0 to 8"):
        sl.loads(rle("Mine") + rule_text("Mine", 9))


@pytest.mark.parametrize("suffix", ["rle", "mc"])
@pytest.mark.parametrize("name", ["WireWorld", "LifeHistory", "B36/S23Super", "Mine"])
def test_no_file_changes_the_rule_of_a_saved_pattern(put, name, suffix):
    put("apps/golly/Rules/Mine.rule", rule_text("Mine", 2))
    pattern = sl.Pattern([(0, 0)], name + ":T9,9")
    sl.save(pattern, f"saved.{suffix}")
    for folder in (".", "home/.golly/Rules", "apps/golly/Rules"):
        put(f"{folder}/{name.replace('/', '_')}.rule", rule_text(name, 8))
    again = sl.load(f"saved.{suffix}")
    assert (again, again.comments) == (pattern, ())


def test_a_pickle_needs_no_file(put):
    path = put("home/.golly/Rules/Mine.rule", rule_text("Mine", 2))
    pattern = sl.Pattern([(0, 0)], "Mine:K8*,6")
    data = pickle.dumps(pattern)
    path.unlink()
    again = pickle.loads(data)
    assert (again, str(again.rule), found(again)) == (pattern, "Mine:K8*,6", 2)


def test_a_file_that_cannot_be_read(put, monkeypatch):
    def at_path(path):
        raise errors.pop()

    errors = [TimeoutError(), PermissionError(13, "Permission denied")]
    put("home/.golly/Rules/Mine.rule", "")
    monkeypatch.setattr(lookup, "at_path", at_path)
    with pytest.raises(sl.RuleError, match=r"Mine\.rule: cannot be read: Permission denied"):
        sl.Rule.parse("Mine")
    with pytest.raises(TimeoutError):
        sl.Rule.parse("Mine")


def test_a_signal_handlers_timeout_is_not_taken_for_damage():
    class Slow(io.BytesIO):
        def read(self, size=-1):
            raise TimeoutError

    with pytest.raises(TimeoutError):
        list(sl.load_all(Slow()))
