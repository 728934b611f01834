"""Loading, boards, rules, downloads and Identify."""

import gzip
import threading

import pytest

import sparselife as sl
from sparselife.editor.limits import MAX_INFLATED_UPLOAD_BYTES, MAX_UPLOAD_BYTES
from sparselife.editor.messages import Refusal
from tests.analysis.cases import tiled
from tests.editor.driver import GLIDER, PATIENCE, editor_on

GUN = sl.named("gosper-glider-gun")


def test_a_frame_has_the_pixels_in_view_however_far_out():
    far = 10**100
    editor = editor_on(GLIDER.normalize().translate(far, -far))
    editor.send("look", pixels=[str(far + 1), str(-far - 9), 50, 50])
    assert editor.frame["pixels"] == [str(far + 1), str(-far), "2", "3"]
    rows = GLIDER.to_rows()
    assert list(editor.frame["payload"]) == [255 * alive for row in rows for alive in row[1:]]


@pytest.mark.parametrize(
    ("board", "view", "area"),
    [
        (("torus",), [0, 0, 3, 3], sl.Box(-10, -10, 20, 20)),
        (("unbounded",), [-5, 7, 40, 30], sl.Box(-5, 7, 40, 30)),
        (("unbounded",), [0, 0, 1000, 20], sl.Box(244, 0, 512, 20)),
        (("torus", "1e9"), [0, 90, 40, 30], sl.Box(0, -10, 40, 20)),
    ],
)
def test_random_half_fills_the_board_or_the_view(editor, board, view, area):
    editor.board(*board)
    editor.do("random", area=view)
    soup = editor.pattern()
    assert soup.crop(area) == soup
    assert soup.bounds.width >= area.width - 2
    assert 0.35 < len(soup) / (area.width * area.height) < 0.65


def test_a_board_of_no_stated_size_holds_the_pattern():
    editor = editor_on(GUN)
    assert "warning" not in editor.board("torus")
    assert editor.frame["form"] == {
        "rule": "B3/S23",
        "shape": "torus",
        "width": "50",
        "height": "20",
    }
    assert editor.population == 36
    assert editor.frame["labels"]["name"] == GUN.name


def test_cropped_cells_return_with_a_larger_board_or_one_step_back():
    editor = editor_on(GUN)
    editor.do("start")
    whole = editor.pattern()
    assert "of the cells did not fit" in editor.board("torus", "20", "5")["warning"]
    assert not editor.frame["running"]
    editor.do("back")
    assert editor.pattern() == whole
    for size in [("20", "5"), ("100", "5"), ("100", "100")]:
        editor.board("torus", *size)
    assert editor.pattern() == whole.with_rule("B3/S23:T100,100")


@pytest.mark.parametrize("typed", ["1000", "1,000", "1 000", "1\u202f000", " 1e3 ", "10^3"])
def test_every_number_field_reads_numbers_alike(editor, typed):
    editor.board("walled", typed, typed)
    editor.do("go", target=typed)
    assert (str(editor.pattern().rule), editor.generation) == ("B3/S23:P1000,1000", 1000)


@pytest.mark.parametrize("typed", ["1 00", "1,00", "2.5", "-1", "wide"])
def test_a_doubtful_number_is_blamed_on_its_field(editor, typed):
    assert editor.board("torus", "9", typed)["field"] == "height"
    assert editor.ask("go", target=typed)["field"] == "target"
    assert editor.pattern() == GLIDER


def test_a_rule_keeps_the_board_unless_it_names_one(editor):
    assert editor.board("torus", "0")["field"] == "width"
    assert editor.ask("rule", rule="B9/S23")["field"] == "rule"
    editor.board("torus")
    editor.do("rule", rule="highlife")
    assert editor.pattern() == GLIDER.with_rule("B36/S23:T20,20")
    assert editor.pattern().name == "glider"
    editor.do("rule", rule="B3/S23:K12*,8")
    assert editor.frame["form"]["shape"] == "other"
    editor.do("rule", rule="B3/S23")
    assert editor.pattern() == GLIDER


def test_the_catalogue_keeps_the_board_only_for_what_fits(editor):
    editor.board("torus")
    editor.do("pick", name="pulsar")
    assert (editor.frame["form"]["shape"], editor.population) == ("torus", len(sl.named("pulsar")))
    assert "unbounded" in editor.do("pick", name="gosper-glider-gun")["note"]
    assert editor.pattern() == GUN


def test_the_catalogue_is_listed_with_thumbnails(editor):
    assert sorted(entry["name"] for entry in editor.do("catalogue")["entries"]) == sl.names()
    blinker, breeder = editor.do("thumbnails", names=["blinker", "rileys-breeder"])["pictures"]
    assert blinker == {"width": 3, "height": 1, "shift": 0, "dots": "////", "inStates": False}
    assert breeder["width"] <= 56 < breeder["width"] << breeder["shift"]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (b"3o!", "B36/S23:T20,20"),
        (b"x = 3, y = 1\n3o!", "B36/S23:T20,20"),
        (b"!Name: a rule of thumb\nOOO", "B36/S23:T20,20"),
        (b"xp2_7", "B36/S23:T20,20"),
        (b"#R 0 0\nx = 3, y = 1\n3o!", "B36/S23:T20,20"),
        ("x = 3, y = 1, rule = B3/S23\n3o!".encode("utf-16"), "B3/S23"),
        (b"x = 3, y = 1, rule = B3/S23\n3o!", "B3/S23"),
        (b"#r 23/3\nx = 3, y = 1\n3o!", "B3/S23"),
        (b"x = 3, y = 1, rule = B2/S\n3o!", "B2/S"),
    ],
)
def test_pasted_cells_change_the_rule_only_if_they_name_one(text, rule):
    editor = editor_on(GLIDER.with_rule("B36/S23:T20,20"))
    note = editor.do("text", text)["note"]
    assert (str(editor.pattern().rule), editor.population) == (rule, 3)
    changes = f"It has no board, so the world is now unbounded. The rule is now {rule}."
    assert note == ("" if ":" in rule else changes)


def test_text_without_a_rule_may_have_the_states_of_the_world():
    editor = editor_on(sl.Pattern(rule="WireWorld"))
    editor.do("text", b"BA3C!")
    assert editor.pattern() == sl.loads("x = 5, y = 1, rule = WireWorld\nBA3C!")


@pytest.mark.parametrize(
    ("term", "name"),
    [("c/7", "loafer"), ("p30", "Gosper glider gun"), ("fishhook", "eater 1"), ("c/4", "glider")],
)
def test_the_catalogue_knows_other_words_for_a_pattern(editor, term, name):
    entries = editor.do("catalogue")["entries"]
    assert name in [each["title"] for each in entries if term in each["terms"].split()]


def test_advice_for_programs_is_left_out(editor):
    error = editor.ask("text", b"x = 1, y = 1\n1000000000000o!")["error"]
    assert "too many live cells" in error
    assert "Universe" not in error


def test_a_nameless_file_is_named_after_itself(editor):
    nameless = sl.dumps(sl.named("pulsar").with_labels(), "mc").encode()
    editor.do("file", gzip.compress(nameless), name="Catacryst.mc.gz")
    assert editor.frame["labels"]["name"] == "Catacryst"
    assert editor.do("download")["name"] == "catacryst.rle"
    assert editor.pattern() == sl.named("pulsar")
    editor.do("file", sl.dumps(GLIDER).encode(), name="other.rle")
    assert editor.frame["labels"]["name"] == "glider"


def test_loading_twice_is_loading_once(editor):
    for _ in range(2):
        editor.load(GUN)
    editor.do("back")
    assert editor.pattern() == GLIDER


def test_no_name_in_a_request_reaches_the_disk(editor, tmp_path):
    path = tmp_path / "block.rle"
    sl.save(sl.named("block"), path)
    assert "error" in editor.ask("pick", name=str(path))
    assert "error" in editor.ask("file", str(path).encode(), name=str(path))
    assert editor.pattern() == GLIDER


def test_uploads_that_are_too_big_are_refused_and_keep_the_world(editor):
    def error(data):
        return editor.ask("file", data, name="upload")["error"]

    bomb = gzip.compress(bytes(2**20)) * (MAX_INFLATED_UPLOAD_BYTES // 2**20 + 1)
    assert "inflated: too large: the limit for a file is 64 MiB" in error(bomb)
    assert "binary data" in error(gzip.compress(bomb))
    assert "16 MiB" in error(bytes(MAX_UPLOAD_BYTES + 1))
    assert error(b"x = 1, y = 1\n5000000o!").endswith("the limit is 4,000,000")
    assert editor.pattern() == GLIDER


@pytest.mark.parametrize(
    ("command", "fields", "is_still_true"),
    [
        ("draw", {"cells": [20, 20], "state": 1}, False),
        ("rule", {"rule": "B2/S"}, False),
        ("step", {}, True),
    ],
)
def test_an_edit_keeps_the_labels_but_for_a_false_apgcode(command, fields, is_still_true):
    comments = ("A legend.", "apgcode: xq4_153")
    editor = editor_on(GLIDER.with_labels(name="mine", author="me", comments=comments))
    editor.do(command, **fields)
    edited = editor.pattern()
    assert (edited.name, edited.author) == ("mine", "me")
    assert edited.comments == comments[: 1 + is_still_true]
    editor.do("back")
    assert editor.pattern().comments == comments


def test_a_vast_world_can_be_drawn_on_and_downloads_as_macrocell():
    editor = editor_on(GUN)
    editor.do("go", target="1e12")
    assert editor.do("download")["name"] == "gosper-glider-gun-1000000000000.mc"
    population = editor.population
    editor.do("draw", cells=[-9, -9], state=1)
    assert "too many live cells" in editor.ask("copy", box=editor.frame["bounds"])["error"]
    assert "too big to move onto a board" in editor.board("torus")["error"]
    assert editor.frame["form"]["shape"] == "unbounded"
    vast = editor.do("download")["payload"]
    assert "Load opens them" in editor.ask("float", vast, turn="none")["error"]
    editor.do("clear")
    editor.do("file", vast, name="vast.mc")
    assert (editor.generation, editor.population) == (10**12, population + 1)


def test_identify_takes_a_world_too_big_to_list():
    editor = editor_on(sl.Pattern())
    editor.do("file", tiled(".*$..*$***$", 30).encode(), name="fleet.mc")
    answer = editor.do("identify")
    assert (answer["title"], dict(answer["facts"])["Speed"]) == ("spaceship", "c/4 diagonal")


def test_identify_gives_the_infobox_of_just_the_selection():
    editor = editor_on(sl.named("pulsar").normalize() | GLIDER.translate(50, 0))
    answer = editor.do("identify", box=[-2, -2, 20, 20])
    facts = dict(answer["facts"] + answer["more"])
    assert (answer["title"], facts["Name"], facts["Symmetry"]) == ("oscillator", "pulsar", "D8_1")
    assert [facts[term] for term in ("Rotor", "Stator", "Volatility", "Mod")] == [
        "64 cells",
        "24 cells",
        "0.73",
        "3",
    ]
    assert facts["Least rule"].startswith("B3")


@pytest.mark.parametrize(
    ("name", "title", "term", "value"),
    [
        ("space-rake", "rake", "Each period", "1 \u00d7 glider"),
        ("r-pentomino", "becomes: ash", "Leaves", "8 \u00d7 block\n6 \u00d7 glider\n"),
    ],
)
def test_identify_goes_on_to_the_fate(name, title, term, value):
    answer = editor_on(sl.named(name)).do("identify")
    assert answer["title"] == title
    assert dict(answer["facts"])[term].startswith(value)


def test_identify_gives_what_it_has_when_time_runs_out(monkeypatch):
    def settle_too_late(pattern, limit):
        monkeypatch.setattr("sparselife.objects.budget.monotonic", lambda: 1e300)
        return sl.settle(pattern, limit=limit)

    monkeypatch.setattr("sparselife.editor.identification.settle", settle_too_late)
    answer = editor_on(sl.named("b-heptomino")).do("identify")
    assert (answer["title"], dict(answer["facts"])) == (
        "becomes: ash",
        {"After": "148 generations"},
    )
    monkeypatch.undo()
    monkeypatch.setattr("sparselife.editor.limits.IDENTIFY_SECONDS", 0)
    assert editor_on().do("identify")["facts"] == [["Why", "no answer in 0 seconds"]]


def test_identify_needs_no_threads(editor, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", refuse)
    assert editor.do("identify")["title"] == "spaceship"
    monkeypatch.setattr("sparselife.editor.limits.IDENTIFY_SECONDS_WITHOUT_THREADS", 0)
    assert editor.do("identify")["title"] == "unknown"


def test_identify_passes_on_a_refusal(editor, monkeypatch):
    def refuse(pattern, limit):
        raise sl.LimitError("no room")

    monkeypatch.setattr("sparselife.editor.identification.identity_of", refuse)
    assert editor.ask("identify")["error"] == "no room"


def test_identifying_can_be_stopped(editor, monkeypatch):
    ended = threading.Event()

    def endless(document, limit):
        try:
            while True:
                sl.identify(GLIDER)
        finally:
            ended.set()

    monkeypatch.setattr("sparselife.editor.identification.identity_of", endless)
    monkeypatch.setattr("sparselife.editor.limits.IDENTIFY_SECONDS", 2 * PATIENCE)
    asked = editor.send("identify")
    editor.send("stop")
    assert editor.replies[asked]["stopped"]
    assert ended.wait(PATIENCE)


def test_any_value_in_any_field_is_answered(editor):
    box = {"box": [0, 0, 3, 3]}
    commands = {
        "go": {"target": "3"},
        "speed": {"speed": 3},
        "random": {"area": [0, 0, 5, 5]},
        "draw": {"cells": [1, 1], "state": 1},
        "rule": {"rule": "B3/S23"},
        "board": {"shape": "torus", "width": "20", "height": "20"},
        "pick": {"name": "glider"},
        "file": {"name": "upload"},
        "cut": box,
        "move": box | {"by": [1, 1], "turn": "left"},
        "float": {"name": "glider", "turn": "x"},
        "paste": {"at": [1, 1]},
        "thumbnails": {"names": []},
    }
    long = "9" * 5000
    values = [None, True, -1, 1.5, "", "\ud800", "\0", "\x1c5", "\xb2", long, {}]
    values += [[], [1, 2, 3], [[1]], [None], [long], [long] * 4, [0, 0, -1, -1]]
    for command, fields in commands.items():
        for name in fields:
            for value in values:
                reply = editor.ask(command, b"3o!", **fields | {name: value})
                assert "failed" not in reply.get("error", ""), (command, name, value)


def test_a_fault_of_the_editors_own_keeps_the_world(editor, monkeypatch, caplog):
    monkeypatch.setattr("sparselife.editor.boards.random_area", None)
    assert "failed with TypeError" in editor.ask("random", area=[0, 0, 1, 1])["error"]
    assert "Traceback" in caplog.text
    assert editor.pattern() == GLIDER


def test_an_oversized_view_breaks_the_protocol(editor):
    with pytest.raises(Refusal, match="too large"):
        editor.send("look", pixels=[0, 0, 10**6, 10**6])
