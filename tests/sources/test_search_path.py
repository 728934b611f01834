import json
import os

import pytest

import sparselife as sl
from sparselife.cli import main
from tests.sources.test_collections import write, zipped


@pytest.fixture(autouse=True)
def _path(tmp_path, monkeypatch):
    wiki = {
        "_README_.txt": "Hello",
        "glider.rle": "9o!",
        "p46gun2.cells": "OO",
        "p46gun2.rle": "x = 2, y = 1, rule = B36/S23\n2o!",
        "mine.rle": "9o!",
        "25p3h1v01.rle": "9o!",
        "25p3h1v0.1.rle": "5o!",
        "broken.rle": "x = 1, y = 1\nq!",
    }
    write(tmp_path, {"all.zip": zipped(wiki), "own/deep/Mine.cells": "OOO", "own/mine.py": "pass"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SPARSELIFE_PATH", os.pathsep.join(["~/own", "", "all.zip"]))


@pytest.mark.parametrize(
    ("name", "population", "rule"),
    [
        ("glider", 5, "B3/S23"),  # the catalogue comes first
        ("mine", 3, "B3/S23"),  # and then the path, in order
        ("P46 gun 2", 2, "B36/S23"),  # of twins, the one that keeps the rule
        ("p46gun2.cells", 2, "B3/S23"),
        ("25p3h1v0.1", 5, "B3/S23"),
    ],
)
def test_named_and_commands_find_the_same_file(capsys, name, population, rule):
    assert (len(sl.named(name)), str(sl.named(name).rule)) == (population, rule)
    assert main(["run", name, "-g", "0", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["population"], report["rule"]) == (population, rule)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("p46gnu2", "on SPARSELIFE_PATH is named 'p46gnu2'; did you mean 'p46gun2'"),
        ("readme", "is named 'readme'"),
        ("", "is named ''"),
        ("broken", "all.zip/broken.rle, line 2"),
    ],
)
def test_a_name_that_gives_no_pattern(name, message):
    with pytest.raises(sl.SparseLifeError, match=message):
        sl.named(name)


def test_a_path_with_a_slash_is_never_sought(capsys):
    assert main(["run", "./mine.rle", "-g", "0"]) == 1
    assert "No such file" in capsys.readouterr().err


def test_a_location_that_does_not_exist_holds_nothing(monkeypatch):
    monkeypatch.setenv("SPARSELIFE_PATH", os.pathsep.join(["gone", "own"]))
    with pytest.warns(sl.SparseLifeWarning, match="'gone', on SPARSELIFE_PATH, does not exist"):
        assert sl.named("mine").name == "Mine"


@pytest.mark.parametrize("location", ["cut.zip", "downloads", "loop"])
def test_no_later_file_stands_in_for_one_that_may_be_hidden(tmp_path, monkeypatch, location):
    write(tmp_path, {"cut.zip": b"PK\3\4", "downloads/cut.zip": b"PK\3\4"})
    os.symlink("loop", "loop")
    monkeypatch.setenv("SPARSELIFE_PATH", os.pathsep.join([location, "own"]))
    for look_up in (sl.named, sl.Rule.parse):
        with pytest.raises(sl.SparseLifeError, match=f"cannot be searched: '?{location}"):
            look_up("mine")
    monkeypatch.setenv("SPARSELIFE_PATH", os.pathsep.join(["own", location]))
    assert sl.named("mine").name == "Mine"
