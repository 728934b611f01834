"""Editing under rules with more than two states, and under one whose background flashes."""

from base64 import b64decode

import pytest

import sparselife as sl
from tests.editor.driver import GLIDER, editor_on
from tests.views.swap import SWAP

WIRE = sl.Pattern.from_states({(0, 0): 2, (1, 0): 1, (2, 0): 3, (3, 0): 3}, "WireWorld")
FLASHING = sl.Pattern({(0, 0), (1, 0), (1, 1)}, "B013/S1")


@pytest.fixture
def editor():
    return editor_on(WIRE)


def states(editor):
    return dict(editor.pattern().states)


def test_a_frame_has_states_and_the_palette_comes_once(editor):
    editor.send("look", pixels=[0, 0, 9, 9])
    assert list(editor.frame["payload"]) == [2, 1, 3, 3]
    assert len(set(editor.frame["palette"]["states"])) == 4
    editor.send("look", epoch=editor.frame["epoch"])
    assert editor.frame["palette"] is None
    assert editor_on(GLIDER).frame["palette"] is None


def test_drawing_erasing_and_undoing(editor):
    editor.do("draw", cells=[2, 0, 4, 0, 1, 0], state=1)
    drawn = {**WIRE.states, (2, 0): 1, (4, 0): 1}
    assert states(editor) == drawn
    editor.do("draw", cells=[0, 0, 3, 0, 9, 9], state=0)
    assert states(editor) == {(1, 0): 1, (2, 0): 1, (4, 0): 1}
    editor.do("undo")
    assert states(editor) == drawn
    editor.do("step")
    editor.do("back")
    assert states(editor) == drawn
    editor.do("undo")
    assert editor.pattern() == WIRE
    assert editor.ask("draw", cells=[0, 0], state=4)["error"].endswith("are 0 to 3")


def test_a_moved_selection_covers_other_states_and_uncovers_them(editor):
    box = editor.do("move", box=[0, 0, 2, 1], by=[1, 0], turn="none")["box"]
    assert states(editor) == {(1, 0): 2, (2, 0): 1, (3, 0): 3}
    editor.do("move", box=box, by=[0, 1], turn="x")
    assert states(editor) == {(2, 1): 2, (1, 1): 1, (2, 0): 3, (3, 0): 3}


def test_cut_turn_and_paste(editor):
    text = editor.do("cut", box=[0, 0, 3, 1])["text"]
    assert states(editor) == {(3, 0): 3}
    floating = editor.do("float", text.encode(), turn="right")
    assert (list(b64decode(floating["picture"]["dots"])), floating["note"]) == ([2, 1, 3], "")
    editor.do("paste", floating["text"].encode(), at=[3, 0])
    assert states(editor) == {(3, 0): 2, (3, 1): 1, (3, 2): 3}


def test_a_stamp_is_in_state_1(editor):
    floating = editor.do("float", name="glider", turn="none")
    editor.do("paste", floating["text"].encode(), at=[0, 5])
    assert editor.pattern() == WIRE | GLIDER.with_rule("WireWorld").translate(0, 5)


def test_a_paste_says_which_cells_the_rule_has_no_state_for():
    editor, text = editor_on(sl.Pattern()), sl.dumps(WIRE).encode()
    assert "3 of the cells are left out" in editor.do("float", text, turn="none")["note"]
    assert "no state above 1" in editor.do("paste", text, at=[0, 0])["note"]
    assert editor.pattern() == sl.Pattern({(0, 0)})
    only_wire = sl.dumps(WIRE.crop(sl.Box(2, 0, 2, 1))).encode()
    assert "no state above 1" in editor.ask("float", only_wire, turn="none")["error"]


@pytest.mark.parametrize(
    ("rule", "left"), [("Life", {(1, 0): 1}), ("/2/3", {(0, 0): 2, (1, 0): 1})]
)
def test_a_rule_with_fewer_states_says_what_it_leaves_out(editor, rule, left):
    assert f"{4 - len(left)} of the cells are left out" in editor.do("rule", rule=rule)["warning"]
    assert editor.pattern() == sl.Pattern.from_states(left, rule)
    editor.do("undo")
    assert editor.pattern() == WIRE


@pytest.mark.parametrize("rule", ["LifeHistory", "B36/S23Super", "LifeInvestigator"])
@pytest.mark.parametrize("command", ["text", "file"])
def test_marks_are_opened_and_downloaded(rule, command):
    editor, pattern = editor_on(), sl.Pattern.from_rows(["123456"], rule)
    editor.do(command, sl.dumps(pattern).encode(), name="a.rle")
    editor.send("look", pixels=[0, 0, 9, 9])
    assert list(editor.frame["payload"]) == [1, 2, 3, 4, 5, 6]
    assert sl.loads(editor.do("download")["payload"]) == pattern


@pytest.mark.parametrize(
    ("old", "new", "left", "lost"),
    [
        ("LifeSuper", "Life", "1010101", 6),
        ("LifeSuper", "LifeHistory", "1234561", 1),
        ("LifeSuper", "LifeInvestigator", "1010131", 5),
        ("LifeSuper", "WireWorld", "1010101", 6),
        ("LifeInvestigator", "LifeSuper", "1060000", 5),
    ],
)
def test_live_cells_and_walls_keep_their_meaning_under_another_rule(old, new, left, lost):
    marked, expected = sl.Pattern.from_rows(["1234569"], old), sl.Pattern.from_rows([left], new)
    said = f"{lost} of the marks and walls are left out"
    editor = editor_on(marked)
    assert said in editor.do("rule", rule=new)["warning"]
    assert editor.pattern() == expected
    editor, text = editor_on(sl.Pattern(rule=new)), sl.dumps(marked).encode()
    assert said in editor.do("float", text, turn="none")["note"]
    assert said in editor.do("paste", text, at=[0, 0])["note"]
    assert editor.pattern() == expected


def test_a_life_stamp_suits_a_marked_world_and_is_identified_through_its_trail():
    editor = editor_on(sl.Pattern.from_rows(["4"], "LifeSuper"))
    floating = editor.do("float", name="glider", turn="none")
    assert floating["note"] == ""
    editor.do("paste", floating["text"].encode(), at=[5, 5])
    editor.do("go", target="100")
    assert states(editor)[0, 0] == 4
    assert dict(editor.do("identify")["facts"])["Name"] == "glider"


def test_identifying_a_selection_knows_its_states():
    editor = editor_on(sl.Pattern.from_states({(0, 0): 1, (1, 0): 1, (0, 1): 2, (1, 1): 2}, "/2/3"))
    reply = editor.do("identify", box=[0, 0, 2, 2])
    assert (reply["title"], dict(reply["facts"])["Period"]) == ("spaceship", "1")


def test_a_rule_that_came_with_a_pattern_survives_the_form_the_clipboard_and_a_restart():
    editor = editor_on()
    editor.do("file", f"x = 2, y = 1, rule = Swap\nAB!\n{SWAP}".encode(), name="a.rle")
    editor.do("rule", rule="swap:T8,8")
    editor.do("paste", editor.do("copy", box=[0, 0, 2, 1])["text"].encode(), at=[0, 1])
    restored = editor_on(text=editor.latest["copy"]["text"])
    restored.do("step")
    assert str(restored.pattern()) == "BA\nBA"
    assert restored.frame["palette"]["ground"] == "#ffffff"


def test_a_board_keeps_states(editor):
    editor.board("torus", "4", "4")
    assert editor.pattern() == WIRE.translate(-2, 0).with_rule("WireWorld:T4,4")


@pytest.mark.parametrize("state", [1, 2, 3])
def test_random_fills_with_the_chosen_state(editor, state):
    editor.do("random", area=[0, 0, 12, 12], state=state)
    assert set(states(editor).values()) == {state}


@pytest.mark.parametrize("pattern", [WIRE, WIRE.with_rule("LifeHistory"), FLASHING])
def test_a_tab_is_restored(pattern):
    editor = editor_on(pattern)
    editor.do("step")
    kept = editor.latest["copy"]
    restored = editor_on(text=kept["text"], start=kept["start"])
    restored.send("look", pixels=[-9, -9, 20, 20])
    editor.send("look", pixels=[-9, -9, 20, 20])
    for part in ("payload", "form", "generation", "liveBackground"):
        assert restored.frame[part] == editor.frame[part]


def test_edits_and_going_back_keep_in_step_with_a_flashing_background():
    editor = editor_on(FLASHING)
    editor.do("step")
    assert editor.frame["liveBackground"]
    editor.do("draw", cells=[7, 7], state=1)
    edited = FLASHING.step() | sl.Pattern({(7, 7)}, FLASHING.rule, generation=1)
    editor.do("go", target="6")
    assert editor.pattern() == edited.advance(5)
    editor.do("go", target="4")
    assert editor.pattern() == edited.advance(3)
    assert not editor.frame["liveBackground"]
    editor.do("undo")
    editor.do("step")
    assert editor.pattern() == FLASHING.advance(2)


def test_a_copy_knows_its_background():
    editor = editor_on(FLASHING.step())
    text = editor.do("copy", box=[-9, -9, 20, 20])["text"]
    assert sl.loads(text) == FLASHING.step().normalize()
    assert editor.do("float", text.encode(), turn="none")["note"] == ""
    editor.do("step")
    floating = editor.do("float", text.encode(), turn="none")
    assert "other background" in floating["note"]
    editor.do("step")
    assert editor.do("float", floating["text"].encode(), turn="left")["note"] == ""
