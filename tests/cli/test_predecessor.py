import json

import pytest

import sparselife as sl
from sparselife.cli import main

TOO_SMALL = ["--box", "-1,-1,2,2"]


def output(capsys, *arguments):
    assert main(["predecessor", *map(str, arguments)]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23:K6*,6"])
def test_it_is_printed_or_saved_in_place(capsys, tmp_path, rule):
    arguments, path = ["glider", "--rule", rule], tmp_path / "parent.rle"
    printed = sl.loads(output(capsys, *arguments))
    assert printed.step() == sl.named("glider").with_rule(rule)
    assert sl.loads(json.loads(output(capsys, *arguments, "--json"))["predecessor"]) == printed
    assert output(capsys, *arguments, "-o", path) == ""
    assert sl.load(path) == printed


def test_that_there_is_none_is_a_result(capsys, tmp_path):
    path = tmp_path / "parent.rle"
    assert output(capsys, "glider", *TOO_SMALL, "-o", path) == "no predecessor within that box\n"
    assert not path.exists()
    assert json.loads(output(capsys, "glider", *TOO_SMALL, "--json")) == {"predecessor": None}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--timeout", "0"], 1, "timeout"),
        (["--timeout", "soon"], 2, "number of seconds"),
        (["--timeout", "-1"], 2, "number of seconds"),
        (["--box", "0,0,-1,1"], 2, "--box"),
        (["--rule", "/2/3"], 1, "error: a predecessor search needs a two-state rule"),
        (["--timeout", "0", "-o", "parent.doc"], 1, ".doc"),
    ],
)
def test_failures(capsys, arguments, status, cause):
    assert main(["predecessor", "glider", *arguments]) == status
    out, err = capsys.readouterr()
    assert not out
    assert cause in err.splitlines()[-1]
