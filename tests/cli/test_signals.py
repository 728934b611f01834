"""SIGTERM and SIGHUP end a command as Ctrl-C does."""

import os
import signal
import subprocess
import sys

import pytest

import sparselife as sl
from tests.cli.processes import PATIENCE, at_terminal, signal_until_ended

# The command, sent a signal in the midst of each of its first so many saves.
SIGNALLED = """
import os, signal, sys
from sparselife.cli import main

number, times, fsync = int(sys.argv.pop(1)), [None] * int(sys.argv.pop(1)), os.fsync

def signalled_fsync(descriptor):
    if times:
        assert any(name.endswith(".tmp") for _, _, names in os.walk(".") for name in names)
        times.pop()
        signal.raise_signal(number)
    fsync(descriptor)

os.fsync = signalled_fsync
sys.exit(main())
"""
TERMINATING = [signal.SIGTERM, signal.SIGHUP]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def signalled(command, number, times=1, **options):
    arguments = [sys.executable, "-c", SIGNALLED, str(int(number)), str(times), *command.split()]
    return subprocess.run(arguments, capture_output=True, text=True, timeout=PATIENCE, **options)


@pytest.mark.parametrize("number", TERMINATING)
def test_a_run_is_saved(number):
    with at_terminal("run", "glider", "-g", "1e100", "--engine", "sets", "-o", "out.rle") as run:
        run.read_until(" generations")
        assert run.end_by(number) == 128 + number
        shown = run.read_until()
    saved = sl.load("out.rle")
    assert f"interrupted at generation {saved.generation}, saved to out.rle" in shown
    assert saved == sl.named("glider").advance(saved.generation)
    assert (saved.generation > 0, os.listdir()) == (True, ["out.rle"])


def test_a_run_is_saved_when_its_terminal_has_gone():
    with at_terminal("run", "glider", "-g", "1e100", "--engine", "sets", "-o", "out.rle") as run:
        run.read_until(" generations")
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), run.descriptor)
        assert (
            signal_until_ended(run.process, lambda: run.process.send_signal(signal.SIGHUP)) == 129
        )
    assert sl.load("out.rle").generation > 0


@pytest.mark.parametrize("number", TERMINATING)
@pytest.mark.parametrize("times", [1, 2])
def test_no_signal_stops_the_saving_of_a_run(number, times):
    result = signalled("run glider -g 4 -o out.rle", number, times)
    assert result.stderr == "sparselife: interrupted at generation 4, saved to out.rle\n"
    assert (result.returncode, os.listdir()) == (128 + number, ["out.rle"])
    assert sl.load("out.rle") == sl.named("glider").advance(4)


@pytest.mark.parametrize(
    "command",
    [
        "convert glider out.rle",
        "render glider -o out.svg",
        "plot glider -g 4 -o out.csv",
        "census block -o out",
        "predecessor block -o out.rle",
    ],
)
def test_no_temporary_file_is_left(command, tmp_path):
    result = signalled(command, signal.SIGTERM)
    assert (result.returncode, result.stderr) == (143, "sparselife: interrupted\n")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_signal_that_is_ignored_stays_so():
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    result = signalled("convert glider out.rle", signal.SIGHUP, preexec_fn=nohup)
    assert (result.returncode, os.listdir()) == (0, ["out.rle"])
