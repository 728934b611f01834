import json
import re

import pytest

import sparselife as sl
from sparselife import formats
from sparselife.cli import main, output
from sparselife.engines.running import RunningWorld
from tests.cli.processes import at_terminal

ENDLESS = ("run", "glider", "-g", "1e100", "--engine", "sets")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_json(capsys, arguments):
    assert main(["run", *arguments.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_report_and_no_progress_away_from_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(output, "QUIET_SECONDS", 0)
    assert main(["run", "glider", "-g", "4_000", "--engine", "sets"]) == 0
    assert capsys.readouterr() == (
        "generation  4000\npopulation  5\nbounds      3 x 3 at (1000, 1000)\nrule        B3/S23\n",
        "",
    )


def test_json_of_a_pattern_that_dies(capsys):
    assert run_json(capsys, "diehard -g 130") == {
        "generation": 130,
        "population": 0,
        "bounds": None,
        "rule": "B3/S23",
        "background": 0,
    }


@pytest.mark.parametrize("engine", ["auto", "sets", "tiles", "hashlife"])
def test_every_engine_gives_the_same_file(capsys, engine):
    run_json(capsys, f"acorn -g 101 --engine {engine} --threads 2 --max-memory 500M -o out.rle")
    assert sl.load("out.rle") == sl.named("acorn").advance(101, engine="sets")


def test_a_vast_run_is_exact_and_can_be_resumed(capsys):
    assert run_json(capsys, "gosper-gun -g 3e30 -o far.mc")["population"] == 36 + 5 * 10**29
    result = run_json(capsys, "far.mc -g 30 -o far.mc")
    assert (result["generation"], result["population"]) == (3 * 10**30 + 30, 41 + 5 * 10**29)


def test_a_result_too_big_for_its_format_is_still_reported(capsys, tmp_path):
    assert main(["run", "gosper-gun", "-g", "3e30", "-o", "far.rle"]) == 1
    output, errors = capsys.readouterr()
    assert str(36 + 5 * 10**29) in output
    assert ".mc" in errors
    assert not list(tmp_path.iterdir())


def test_another_rule(capsys):
    result = run_json(capsys, "glider -g 32 --rule 23/3:T8,8")
    assert result["rule"] == "B3/S23:T8,8"
    assert result["bounds"] == {"x": 0, "y": 0, "width": 3, "height": 3}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--rule B0/S/3", "B0"),
        ("--rule B3/S23:T2,2", "outside"),
        ("-o out.docx", "docx"),
        ("-o nowhere/out.rle", "nowhere"),
        ("-o out.cells --rule B36/S23", "B36/S23"),
    ],
)
def test_mistakes_are_caught_before_the_run(capsys, monkeypatch, tmp_path, options, cause):
    monkeypatch.delattr(RunningWorld, "advance")
    assert main([*ENDLESS, *options.split()]) == 1
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert cause in errors
    assert not list(tmp_path.iterdir())


def test_running_out_of_memory_saves_what_was_reached(capsys):
    arguments = "run spacefiller -g 1e9 --engine sets --max-memory 1M -o out.rle"
    assert main(arguments.split()) == 1
    saved = sl.load("out.rle")
    assert saved.generation > 0
    assert saved == sl.named("spacefiller").advance(saved.generation)
    (line,) = capsys.readouterr().err.splitlines()
    assert "memory" in line
    assert line.endswith(f"stopped at generation {saved.generation}, saved to out.rle")


@pytest.mark.parametrize(
    ("second_attempt", "ending"),
    [
        (None, "at generation 4, saved to out.rle"),
        (KeyboardInterrupt(), "at generation 4, and again before it was saved"),
        (OSError(28, "Disk full"), "at generation 4, and could not save it: Disk full"),
    ],
)
def test_ctrl_c_while_saving(capsys, monkeypatch, tmp_path, second_attempt, ending):
    failures, save = [second_attempt, KeyboardInterrupt()], formats.write

    def unlucky_save(*arguments):
        if failure := failures.pop():
            raise failure
        save(*arguments)

    monkeypatch.setattr(formats, "write", unlucky_save)
    assert main(["run", "glider", "-g", "4", "-o", "out.rle"]) == 130
    assert capsys.readouterr().err == f"sparselife: interrupted {ending}\n"
    assert (tmp_path / "out.rle").exists() == (second_attempt is None)


def test_progress_at_a_terminal_and_then_ctrl_c_saves():
    with at_terminal(*ENDLESS, "-o", "out.rle") as terminal:
        terminal.read_until(" of 1.00e+100 generations")
        assert terminal.interrupt() == 130
        shown = terminal.read_until()
        assert terminal.process.stdout.read() == ""
    reached = int(re.search(r"interrupted at generation (\d+), saved to out.rle\r\n$", shown)[1])
    saved = sl.load("out.rle")
    assert saved.generation == reached > 0
    assert saved == sl.named("glider").advance(reached % 4).translate(reached // 4, reached // 4)


def test_a_run_within_the_quiet_time_shows_no_bar(capsys, monkeypatch):
    monkeypatch.setattr(output, "at_terminal", lambda: True)
    monkeypatch.setattr(output, "QUIET_SECONDS", 1000)
    assert main(["run", "glider", "-g", "8"]) == 0
    assert capsys.readouterr().err == ""


def test_the_bar_takes_any_total_and_erases_itself(capsys, monkeypatch):
    monkeypatch.setattr(output, "at_terminal", lambda: True)
    monkeypatch.setattr(output, "QUIET_SECONDS", 0)
    with output.progress_bar(10**999, "generations") as show:
        show(25 * 10**997)
    _, line, last = capsys.readouterr().err.split("\r\x1b[K")
    assert line.startswith("\x1b[?7l[####------------]  25% 2.50e+998 of 1.00e+999 generations")
    assert line.endswith("\x1b[?7h"), "long lines wrap again"
    assert last == ""
