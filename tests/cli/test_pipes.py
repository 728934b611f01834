"""Patterns on stdout and in arguments, and questions about many at once."""

import gzip
import io
import json
import os
from pathlib import Path

import pytest

import sparselife as sl
from sparselife.cli import main
from tests.cli.processes import sparselife
from tests.sources.test_collections import write, zipped


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.delenv("LINES", raising=False)


def printed(capsys, *arguments):
    assert main(arguments) == 0
    out, err = capsys.readouterr()
    assert not err
    return out


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("format", [None, "rle", "mc", "cells", "lif"])
def test_stdout_holds_the_pattern_alone(capsys, format):
    option, file = ["--format", format] if format else [], Path(f"a.{format or 'rle'}")
    for command in (["convert", "acorn"], ["run", "acorn", "-g", "9", "-o"]):
        printed(capsys, *command, file.name)
        assert printed(capsys, *command, "-", *option) == file.read_text()
    assert os.listdir() == [file.name]


def test_stdout_is_utf8_in_any_locale():
    text = "#N caf\xe9\n3o!"
    result = sparselife("convert", text, "-", text=False, env={"PYTHONIOENCODING": "ascii"})
    assert sl.loads(result.stdout).name == "caf\xe9"


def test_a_predecessor_goes_to_stdout_for_a_dash(capsys):
    assert sl.loads(printed(capsys, "predecessor", "block", "-o", "-")).step() == sl.named("block")


def test_format_overrides_a_suffix(capsys):
    printed(capsys, "convert", "glider", "a.txt", "--format", "cells")
    printed(capsys, "run", "glider", "-g", "0", "-o", "b.gz", "--format", "cells")
    text = sl.dumps(sl.named("glider"), "cells")
    assert Path("a.txt").read_text() == gzip.decompress(Path("b.gz").read_bytes()).decode() == text


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("convert glider - --format png", 2, "'png'"),
        ("run glider -g 1 --format rle", 2, "needs -o"),
        ("run glider -g 1 -o - --json", 2, "choose one"),
        ("run highlife-replicator -g 1 -o - --format cells", 1, "B36/S23"),
        ("run acorn -g 999 -o - --engine sets --max-memory 10K", 1, "stopped at generation"),
        ("identify .", 1, "no pattern files"),
    ],
)
def test_a_failure_prints_no_data(capsys, arguments, status, cause):
    assert main(arguments.split()) == status
    out, err = capsys.readouterr()
    assert not out
    assert cause in err


@pytest.mark.parametrize(
    "text",
    ["bo$2bo$3o!", "bo$2bo$3o", "3o!", "x = 3, y = 1, rule = B36/S23 3o!", ".O.\nO.O", "OOO"],
)
def test_pattern_text_as_an_argument(capsys, text):
    assert sl.loads(printed(capsys, "convert", text, "-")) == sl.loads(text)


def test_a_name_may_still_end_in_a_bang(capsys):
    assert sl.loads(printed(capsys, "convert", "Gosper gun!", "-")) == sl.named("gosper gun")


def test_a_line_of_json_each_going_on_past_bad_ones(capsys, tmp_path):
    write(tmp_path, {"a.zip": zipped({"list": "xs4_33\nxs4_?\nxp2_7"}), "own/b.rle": "3o!"})
    arguments = ["glider", "gone.rle", "a.zip", "glidr", "own", "3o!\n2o$2o!"]
    assert main(["identify", *arguments, "--json"]) == 1
    out, err = capsys.readouterr()
    assert [(line["source"], line.get("name", "error" in line)) for line in json_lines(out)] == [
        ("glider", "glider"),
        ("gone.rle", True),
        ("a.zip/list, line 1", "block"),
        ("a.zip/list, line 2", True),
        ("a.zip/list, line 3", "blinker"),
        ("glidr", True),
        ("own/b.rle", "blinker"),
        ("the argument, line 1", "blinker"),
        ("the argument, line 2", "block"),
    ]
    places = [line.split(": ")[2] for line in err.splitlines()]
    assert places == ["gone.rle", "a.zip/list, line 2", "glidr", "3 of 9 failed"]


def test_many_censuses_as_text_and_in_folders(capsys):
    assert main(["census", "gosper-gun", "block", "blinker", "-o", "ash"]) == 1
    out, err = capsys.readouterr()
    block, blinker = (printed(capsys, "census", name) for name in ("block", "blinker"))
    assert out == f"==> block <==\n{block}\n==> blinker <==\n{blinker}"
    assert err.startswith("sparselife: error: gosper-gun: ")
    assert list(sl.load_all("ash/3")) == [sl.named("blinker")]


def test_a_list_on_stdin_under_another_rule():
    result = sparselife("identify", "-", "--rule", "B/S", "--json", input="xs4_33\n3o!\n")
    assert result.returncode == 0
    assert [line["fate"]["kind"] for line in json_lines(result.stdout)] == ["empty", "empty"]


@pytest.mark.parametrize("arguments", ["identify block glider --json", "convert glider -"])
def test_a_closed_pipe_is_no_failure_of_a_pattern(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    result = sparselife(*arguments.split(), stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, "")


SHOWN = [
    sl.named("glider"),
    sl.named("block").with_rule("B2cek3aiqy4cekainyqj5aceijkn6cek7c/S2aei3cekainy4ai5ei6i"),
    sl.named("highlife-replicator"),
    sl.named("glider").with_rule("B3/S23:T8,6"),
    sl.named("glider").with_rule("B3/S23:T50,0"),
    sl.Pattern([(0, 0), (0, 5)], "B2/S34H", name="a very long name " * 9),
    sl.Pattern(),
    sl.Pattern(rule="B2/S:P4,4"),
    sl.Pattern([(0, 0)], "MAP" + "ARYX" * 21 + "AA"),
    sl.soup(9, 9, seed=1, rule="B2/S/3").step().normalize(),
    sl.Pattern([(0, 0), (10**30, 0)], "AntiLife"),
]


def shown(capsys, pattern):
    sl.save(pattern, "a.rle")
    return printed(capsys, "show", "a.rle")


@pytest.mark.filterwarnings("error")
def test_what_show_prints_is_read_back_singly_or_joined(capsys):
    texts = [shown(capsys, pattern) for pattern in SHOWN]
    assert list(map(sl.loads, texts)) == SHOWN
    assert list(sl.load_all(io.StringIO("".join(texts)))) == SHOWN


@pytest.mark.parametrize("columns", [20, 45, 80])
def test_a_scaled_picture_fits_the_page_and_is_not_read_back(capsys, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    text = shown(capsys, sl.soup(200, 90, seed=1).with_labels(name="soup"))
    picture = text[: text.index("soup, ")]
    assert set(picture) <= set(".O\n")
    assert max(map(len, text.splitlines())) <= columns
    with pytest.raises(sl.FormatError, match="scaled down"):
        sl.loads(text)
    with pytest.warns(sl.SparseLifeWarning, match="scaled down"):
        assert list(sl.load_all(io.StringIO(text + "3o!"))) == [sl.loads("3o!")]


def test_a_long_rule_leaves_the_picture_plain(capsys):
    assert shown(capsys, SHOWN[1]).startswith("OO\nOO\nblock, ")


def test_a_picture_keeps_its_name_but_not_its_place(capsys):
    read = sl.loads(shown(capsys, sl.named("block").translate(-7, 10**30)))
    assert (read, read.name) == (sl.named("block"), "block")


def test_a_picture_that_has_lost_a_row_is_refused(capsys):
    with pytest.raises(sl.FormatError, match="4 cells, not as its caption says"):
        sl.loads(shown(capsys, sl.named("glider")).partition("\n")[2])


def test_a_symmetry_is_for_soups_alone(capsys):
    sl.save(sl.soup(16, 16, seed="a", rule="B/S012345678", symmetry="D8_1"), "a.rle")
    arguments = ["identify", "--symmetry", "D8_1", "--rule", "B/S012345678", "soup:a"]
    assert printed(capsys, *arguments) == printed(capsys, "identify", "a.rle")
    assert main([*arguments, "block"]) == 1
    assert "--symmetry applies only" in capsys.readouterr().err


def test_a_picture_that_no_file_can_hold_is_never_read_back(capsys):
    text = f"#CXRLE Gen={'9' * 1000}\n2o99b2o$2o99b2o!"
    assert main(["show", text, "-g", "1", "--rule", "AntiLife"]) == 0
    out, err = capsys.readouterr()
    assert "cannot be read back" in err
    assert out.startswith("#C O.")
    with pytest.raises(sl.FormatError):
        sl.loads(out)
