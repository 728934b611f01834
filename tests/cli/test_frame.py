"""What every subcommand shares: exit codes, messages, pipes and the ways to name a pattern."""

import errno
import gzip
import io
import json
import os
import re
import select
import subprocess
import sys
from contextlib import redirect_stdout

import pytest

import sparselife as sl
from sparselife import cli
from sparselife.cli import COMMANDS, main
from sparselife.cli.output import printable
from sparselife.engines.jit import compile_listeners
from tests.cli.processes import PATIENCE, sparselife


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def population(capsys, *pattern):
    assert main(["run", *pattern, "-g", "0", "--json"]) == 0
    return json.loads(capsys.readouterr().out)["population"]


def make_list_do(monkeypatch, action):
    monkeypatch.setattr("sparselife.cli.list.execute", lambda args: action())


def test_version():
    result = sparselife("--version")
    assert (result.returncode, result.stdout) == (0, f"sparselife {sl.__version__}\n")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(capsys, name):
    assert main(["--help"]) == 0
    assert re.search(rf"\n    {name}\s", capsys.readouterr().out)
    assert main([name, "--help"]) == 0
    assert capsys.readouterr().out.startswith(f"usage: sparselife {name}")


@pytest.mark.parametrize(
    "arguments",
    ["", "fly", "run", "run glider", "run glider -g -1", "run glider -g 1 --engine warp"],
)
def test_wrong_usage_exits_with_2(arguments):
    result = sparselife(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("usage: sparselife")


def test_a_failure_is_one_line_and_exits_with_1():
    result = sparselife("run", "no\nsuch\x1b[2J.rle", "-g", 1)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("sparselife: error: ")
    assert result.stderr.removesuffix("\n").isprintable()


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("glidr", "did you mean 'glider'"),
        ("glider.rle", "glider.rle"),
        ("./glider", "glider"),
        ("folder", "folder"),
        ("page.html", "page.html"),
        ("xs4_3!", "malformed apgcode"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "cells"),
        ("", "no such file"),
    ],
)
def test_a_pattern_that_cannot_be_opened(capsys, tmp_path, pattern, cause):
    (tmp_path / "folder").mkdir()
    (tmp_path / "page.html").write_text("<html><body>Not found</body></html>")
    assert main(["run", pattern, "-g", "1"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_pattern_is_a_file_before_it_is_a_name_or_an_apgcode(capsys, tmp_path):
    assert (population(capsys, "Glider"), population(capsys, "xs4_33")) == (5, 4)
    (tmp_path / "Glider").write_text("3o!")
    (tmp_path / "xs4_33").write_text("2o!")
    (tmp_path / "acorn").mkdir()
    assert [population(capsys, name) for name in ("Glider", "xs4_33", "acorn")] == [3, 2, 7]


def test_standard_input_is_read_as_bytes():
    data = gzip.compress("x = 3, y = 1\n3o!".encode("utf-16"))
    result = sparselife("run", "-", "-g", 1, "--json", input=data, text=False)
    assert json.loads(result.stdout)["bounds"] == {"x": 1, "y": -1, "width": 1, "height": 3}


def test_a_warning_is_one_line_on_stderr():
    result = sparselife("run", "-", "-g", 0, "--json", input="bo$2bo!\n3o!")
    assert (result.returncode, json.loads(result.stdout)["population"]) == (0, 2)
    (line,) = result.stderr.splitlines()
    assert line.startswith("sparselife: warning: ")


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("arguments", ["list", "--help", "run glider -g 4"])
def test_a_closed_pipe_ends_quietly(arguments, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    result = sparselife(*arguments.split(), stdout=writer, env={"PYTHONUNBUFFERED": unbuffered})
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, "")


class WindowsPipe(io.FileIO):
    def write(self, data):
        try:
            return super().write(data)
        except BrokenPipeError:
            raise OSError(errno.EINVAL, "Invalid argument") from None


def test_a_closed_pipe_ends_quietly_on_windows(capsys, monkeypatch):
    monkeypatch.delattr(select, "poll")
    reader, writer = os.pipe()
    os.close(reader)
    with io.TextIOWrapper(WindowsPipe(writer, "w")) as stdout, redirect_stdout(stdout):
        assert main(["list"]) == 0
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(("piped", "filename"), [(True, "what?.rle"), (False, None)])
def test_other_invalid_arguments_are_errors_on_windows(capsys, monkeypatch, piped, filename):
    def fail():
        raise OSError(errno.EINVAL, "Invalid argument", filename)

    monkeypatch.delattr(select, "poll")
    make_list_do(monkeypatch, fail)
    reader, writer = os.pipe()
    with (
        open(reader),
        open(writer, "w") as pipe,
        open("out", "w") as file,
        redirect_stdout(pipe if piped else file),
    ):
        assert main(["list"]) == 1
    assert "Invalid argument" in capsys.readouterr().err


@pytest.mark.parametrize("mode", ["ab", "wb"], ids=[">>", ">"])
@pytest.mark.parametrize(
    "arguments",
    [
        "convert glider out.rle",
        "run glider -g 4 -o out.rle",
        "render glider -o out.png",
        "render glider -o out.gif",
        "plot glider -g 4 -o out.csv",
    ],
)
def test_saving_through_a_link_to_stdout_adds_to_the_output(tmp_path, arguments, mode):
    out = tmp_path / arguments.split()[-1]
    report = sparselife(*arguments.split(), text=False).stdout
    saved = out.read_bytes()
    out.unlink()
    out.symlink_to("/dev/stdout")
    with open("log", mode, buffering=0) as log:
        log.write(b"before\n")
        assert sparselife(*arguments.split(), stdout=log).returncode == 0
        log.write(b"after\n")
    assert (tmp_path / "log").read_bytes() == b"before\n" + saved + report + b"after\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_under_stdout_is_an_error():
    with open("/dev/full", "w") as full:
        result = sparselife("run", "glider", "-g", 4, stdout=full)
    assert (result.returncode, result.stderr) == (1, "sparselife: error: No space left on device\n")


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (BrokenPipeError(32, "Broken pipe"), 1, "error: Broken pipe"),
        (MemoryError(), 1, "error: out of memory"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
)
def test_other_endings(capsys, monkeypatch, error, status, message):
    def fail():
        raise error

    make_list_do(monkeypatch, fail)
    assert main(["list"]) == status
    assert capsys.readouterr().err == f"sparselife: {message}\n"


def test_a_character_that_stdout_cannot_encode_is_spelled_out(monkeypatch, tmp_path):
    make_list_do(monkeypatch, lambda: print("caf\xe9"))
    with open("out", "w", encoding="ascii") as stdout:
        monkeypatch.setattr(cli.sys, "stdout", stdout)
        assert main(["list"]) == 0
    assert (tmp_path / "out").read_text() == "caf\\xe9\n"


def test_compilation_is_announced_while_a_command_runs(capsys, monkeypatch):
    before = list(compile_listeners)
    make_list_do(monkeypatch, lambda: compile_listeners[-1]("compiling"))
    assert main(["list"]) == 0
    assert capsys.readouterr() == ("", "sparselife: compiling\n")
    assert compile_listeners == before


def test_printable_text():
    assert printable("caf\xe9\r\n\x1b[2J\x9b\u202e") == "caf\xe9  \\x1b[2J\\x9b\\u202e"


@pytest.mark.parametrize(
    "arguments", ["--help", "list", "run glider -g 100", "convert acorn acorn.mc"]
)
def test_small_commands_import_nothing_heavy(arguments):
    script = (
        "import sys; from sparselife.cli import main; assert main() == 0;"
        "heavy = {'numpy', 'numba', 'PIL', 'matplotlib', 'fastapi', 'distributed'};"
        "print(sorted(heavy & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, *arguments.split()]
    output = subprocess.check_output(command, text=True, timeout=PATIENCE)
    assert output.splitlines()[-1] == "[]"


def test_a_soup_is_named_by_its_seed(capsys):
    assert population(capsys, "soup:sparselife0") == 127


def test_a_soup_lies_where_its_bounded_grid_does(capsys):
    assert population(capsys, "soup:sparselife0", "--rule", "B3/S23:T16,16") == 127


def test_a_count_that_must_be_positive(capsys):
    assert main(["run", "glider", "-g", "1", "--threads", "0"]) == 2
    assert "at least 1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("census glider --rule WireWorld", "WireWorld has 4 states of another kind"),
        ("run pulsar -g 0 --engine sets --max-memory 99", "engine; allow more with --max-memory"),
        ("census long.rle", "`sparselife identify` takes any number"),
    ],
)
def test_an_error_offers_only_what_a_command_can_do(capsys, tmp_path, line, ending):
    (tmp_path / "long.rle").write_text("x = 30000000, y = 1\n30000000o!")
    assert main(line.split()) == 1
    assert capsys.readouterr().err.endswith(f"{ending}\n")
