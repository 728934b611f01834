import json
from itertools import count

import pytest

import sparselife as sl
from sparselife.cli import main
from tests.analysis.cases import specimen


def output(capsys, *arguments):
    assert main(arguments) == 0
    return capsys.readouterr().out


def test_identify_prints_the_fields_that_apply(capsys):
    assert output(capsys, "identify", "xp2_7").splitlines() == [
        "kind          oscillator",
        "period        2",
        "displacement  (0, 0)",
        "apgcode       xp2_7",
        "name          blinker",
        "heat          4.0",
        "rotor         4",
        "stator        1",
        "volatility    0.8",
        "mod           1",
        "symmetry      D4_+1",
        "min_rule      B3i/S2i",
        "max_rule      B2-a345678/S01c2345678",
    ]
    assert "unknown" in output(capsys, "identify", "pulsar", "--limit", "2")


def test_identify_as_json(capsys):
    found = json.loads(output(capsys, "identify", "gosper-gun", "--json"))
    assert (found["kind"], found["period"], found["displacement"]) == ("gun", 30, [0, 0])
    assert found["apgcode"] is found["rotor"] is found["min_rule"] is None
    found = json.loads(output(capsys, "identify", "block", "--json"))
    assert (found["rotor"], found["stator"], found["min_rule"]) == (0, 4, "B/S3a")


def test_a_census_takes_a_soup_of_a_generations_search(capsys):
    found = json.loads(output(capsys, "census", "soup:s0", "--rule", "23/3/3", "--json"))
    assert found["census"] == sl.soup_search(1, seed="s", rule="23/3/3").census != {}


def test_a_census_names_objects_under_another_rule(capsys):
    found = json.loads(output(capsys, "census", "bi-block", "--rule", "HighLife", "--json"))
    assert found["names"] == {"xs4_33": "block"}


def test_identify_goes_on_to_the_fate(capsys):
    assert output(capsys, "identify", "diehard").splitlines() == [
        "kind          unknown",
        "fate          empty",
        "start         130",
        "growth        0",
    ]
    found = json.loads(output(capsys, "identify", "space-rake", "--limit", "50", "--json"))["fate"]
    assert (found["kind"], found["emits"], found["growth"]) == ("rake", {"xq4_153": 1}, "1/4")


@pytest.mark.parametrize("command", ["identify", "census"])
def test_each_pattern_has_its_own_timeout(capsys, command, monkeypatch):
    monkeypatch.setattr("sparselife.objects.budget.monotonic", count().__next__)
    assert main([command, "noahs-ark", "block", "--timeout", "200", "--json"]) == 1
    slow, quick = map(json.loads, capsys.readouterr().out.splitlines())
    assert "within the timeout of 200 s" in slow["error"]
    assert "xs4_33" in str(quick)


def test_census_as_a_table_and_as_json(capsys):
    assert output(capsys, "census", "b-heptomino").splitlines() == [
        "lifespan    148",
        "population  28",
        "",
        "count  name    apgcode",
        "    3  block   xs4_33",
        "    2  glider  xq4_153",
        "    1  ship    xs6_356",
    ]
    assert json.loads(output(capsys, "census", "bi-block", "--json")) == {
        "source": "bi-block",
        "lifespan": 0,
        "population": 8,
        "census": {"xs4_33": 2},
        "names": {"xs4_33": "block"},
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["diehard", "--limit", "129"], "not settled"),
        (["gosper-gun"], "gun"),
        (["block", "--rule", "B3/S23:T8,8"], "unbounded"),
    ],
)
def test_census_fails_in_one_line(capsys, arguments, cause):
    assert main(["census", *arguments]) == 1
    out, err = capsys.readouterr()
    assert not out
    assert cause in err.splitlines()[-1]


def test_census_saves_the_objects_in_place(capsys, tmp_path):
    folder = tmp_path / "ash"
    printed = output(capsys, "census", "pi-heptomino", "-o", str(folder))
    assert printed == output(capsys, "census", "pi-heptomino")
    files, objects = sorted(folder.iterdir()), sl.settle(sl.named("pi-heptomino")).objects
    assert [sl.load(file) for file in files] == objects
    assert files[0].name == f"01-{objects[0].name}.rle"


def test_census_shortens_a_long_code_in_a_files_name(capsys, tmp_path):
    sl.save(specimen("snark loop"), tmp_path / "loop.rle")
    output(capsys, "census", str(tmp_path / "loop.rle"), "-o", str(tmp_path / "ash"))
    assert sl.load(tmp_path / "ash" / "1-xp232.rle") == specimen("snark loop")


@pytest.mark.parametrize(("target", "cause"), [(".", "not empty"), ("1-xs4_33.rle", "exists")])
def test_census_overwrites_nothing(capsys, tmp_path, target, cause):
    (tmp_path / "1-xs4_33.rle").write_text("mine")
    assert main(["census", "block", "-o", str(tmp_path / target)]) == 1
    assert cause in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
