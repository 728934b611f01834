"""Every command, under rules with more than two states or a live background."""

import json
import re

import pytest

import sparselife as sl
from sparselife.cli import main
from tests.cli.pseudo_terminal import Terminal
from tests.views.swap import SWAP

WIRE = "x = 4, y = 2, rule = WireWorld\nBA2C$3.C!"
HISTORY = "x = 5, y = 1, rule = LifeHistory\nA.BDF!"
FLASHING = "x = 2, y = 2, rule = B013/S1\n2o$bo!"


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


@pytest.fixture
def at_terminal(run, monkeypatch):
    def show(pattern, columns=80, **environment):
        monkeypatch.setattr("sys.stdout.isatty", lambda: True)
        monkeypatch.delenv("NO_COLOR", raising=False)
        usual = {"TERM": "xterm", "LC_ALL": "C.UTF-8", "COLUMNS": str(columns), "LINES": "24"}
        for name, value in (usual | environment).items():
            monkeypatch.setenv(name, value)
        return run("show", pattern).splitlines()

    return show


def painted(line):
    """Each character, with its colour and that behind it."""
    runs = re.findall(r"\x1b\[38;5;(\d+);48;5;(\d+)m([^\x1b]*)", line)
    return [(glyph, front, back) for front, back, text in runs for glyph in text]


@pytest.mark.parametrize("generations", [0, 1])
@pytest.mark.parametrize(
    "text",
    [
        WIRE,
        FLASHING,
        "x = 2, y = 1, rule = /2/3\n2A!",
        "x = 2, y = 1, rule = /2/256\nyOA!",
        "x = 2, y = 1, rule = B0123478/S01234678\n2o!",
        "x = 0, y = 0, rule = B0/S\n!",
        "x = 0, y = 0, rule = /2/3:T4,4\n!",
    ],
)
def test_what_show_prints_to_a_pipe_reads_back(run, text, generations):
    read, true = sl.loads(run("show", text, "-g", generations)), sl.loads(text).advance(generations)
    assert read.normalize() == true.normalize()


def test_a_pipe_gets_letters(run):
    assert "#C BACC\n#C ...C\n" in run("show", WIRE)


def test_a_terminal_without_colour_gets_letters(at_terminal):
    assert at_terminal(WIRE, NO_COLOR="1")[:2] == ["B A C C", ". . . C"]
    assert at_terminal(WIRE, 5, NO_COLOR="1")[:2] == ["BACC", "...C"]


def test_a_terminal_gets_the_colours_of_states_at_every_size(at_terminal):
    (_, tail, ground), (_, head, _), (_, wire, _), _ = painted(at_terminal(WIRE)[0])[::2]
    assert len({ground, head, tail, wire}) == 4
    halves = [(tail, ground), (head, ground), (wire, ground), (wire, wire)]
    assert painted(at_terminal(WIRE, 5)[0]) == [("▀", *half) for half in halves]
    assert painted(at_terminal(WIRE, 3)[0]) == [("⠉", head, ground), ("⠙", wire, ground)]


def test_play_tells_states_apart():
    with Terminal("play", "x = 2, y = 2, rule = /2/3\n2A$2B!", environment={"NO_COLOR": "1"}) as it:
        it.wait_for(r"A A .*\n.*B B ")
        it.press("q")
        assert it.finish() == 0


def test_run_says_when_the_background_is_alive(run):
    assert run("run", FLASHING, "-g", 1).endswith("background  alive\n")
    assert json.loads(run("run", FLASHING, "-g", 1, "--json"))["background"] == 1
    assert "background" not in run("run", FLASHING, "-g", 2)


def test_another_rule_must_have_the_states(run):
    assert sl.loads(run("convert", WIRE, "-", "--rule", "Star Wars")).states[3, 1] == 3
    assert "the states of /2/3 are 0 to 2" in run("convert", WIRE, "-", "--rule", "/2/3", status=1)
    alive = run("convert", "x = 2, y = 1, rule = /2/3\n2A!", "-", "--rule", "Life")
    assert sl.loads(alive) == sl.Pattern({(0, 0), (1, 0)})


@pytest.mark.parametrize("option", [[], ["--keep-states"], ["--rule", "LifeHistory"]])
def test_life_history_keeps_its_states(run, tmp_path, option):
    (file := tmp_path / "marks.rle").write_text(HISTORY)
    for source in (HISTORY, file):
        assert "A.BDF!" in run("convert", source, "-", *option)
    assert "a wall (state 6" in run("census", tmp_path, *option, status=1)


def test_a_rule_may_be_a_file_that_the_pattern_names_and_cannot_find(run, tmp_path):
    (tmp_path / "rules").mkdir()
    (rule := tmp_path / "rules" / "Swap.rule").write_text(SWAP)
    (file := tmp_path / "a.rle").write_text("x = 2, y = 1, rule = Swap\nAB!")
    shown = sl.loads(run("show", file, "-g", 1, "--rule", f"{rule}:T8,8"))
    assert (str(shown), str(shown.rule)) == ("BA", "Swap:T8,8")
    assert json.loads(run("identify", file, "--rule", rule, "--json"))["period"] == 2
    assert "No such file" in run("show", "glider", "--rule", tmp_path / "no.rule", status=1)


def test_a_two_state_rule_drops_marks_but_never_a_wall(run):
    marked = "x = 4, y = 1, rule = LifeHistory\nABCD!"
    assert run("convert", marked, "-", "--rule", "HighLife").endswith("B36/S23\nobo!\n")
    assert "--no-keep-states leaves out" in run("convert", HISTORY, "-", "--rule", "Life", status=1)
    assert run("convert", HISTORY, "-", "--no-keep-states").endswith("B3/S23\no!\n")


@pytest.mark.parametrize("rule", ["WireWorld", "B013/S1"])
@pytest.mark.parametrize(
    "command",
    [
        ["census", "glider"],
        ["predecessor", "glider"],
        ["search", "1"],
        ["convert", "glider", "-", "--format", "lif"],
    ],
)
def test_what_needs_two_states_and_a_steady_background_says_so(run, command, rule):
    assert re.search("two-state|flashes|would be lost", run(*command, "--rule", rule, status=1))
