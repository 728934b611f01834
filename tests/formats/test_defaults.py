"""Small inputs that are easy to misread, with their right values. No option is given."""

import json
from pathlib import Path

import pytest

import sparselife as sl
from sparselife.cli import main
from tests.formats.test_cases import each

pytestmark = pytest.mark.filterwarnings("error")

FOLDER = Path(__file__).parent / "defaults"
CASES = json.loads((FOLDER / "cases.json").read_text())
REFUSALS = {
    "size_then_pairs.txt": "line 1: .*the board's size or a live cell",
    "alias_minus.rle": "line 1: unsupported rule 'Conway--'",
    "state_columns.json": "line 1: .*could be a matrix or coordinates",
    "one_pair.txt": "line 1: .*could be a matrix or coordinates",
    "script_paste.rle": "line 3: a LifeViewer script adds cells with PASTE",
}


def test_every_file_has_a_case():
    files = {path.name for path in FOLDER.iterdir()} - {"cases.json", ".gitattributes"}
    assert files == {case["file"] for case in CASES} | {"OldWick.table"}
    assert len(CASES) == 25
    assert all(case.get("or_refused") for case in CASES if case["file"] in REFUSALS)


@each([case for case in CASES if "error" in case or case["file"] in REFUSALS])
def test_it_is_refused_with_the_cause(case):
    with pytest.raises(sl.SparseLifeError, match=case.get("error") or REFUSALS[case["file"]]):
        sl.load(FOLDER / case["file"])


@each([case for case in CASES if "error" not in case and case["file"] not in REFUSALS])
def test_it_is_read_and_converted_whole(case, tmp_path):
    option = ["--rule", case["rule"]] if case.get("with_rule") else []
    assert main(["convert", str(FOLDER / case["file"]), str(tmp_path / "a.rle"), *option]) == 0
    pattern = sl.load(tmp_path / "a.rle")
    assert option or pattern == sl.load(FOLDER / case["file"])
    left, top, _, _ = pattern.bounds
    states = sorted([x - left, y - top, state] for (x, y), state in pattern.states.items())
    assert (states, str(pattern.rule)) == (case["states"], case["rule"])
    assert [left, top] == case.get("top_left", [left, top])
    assert list(pattern.comments) == case.get("comments", list(pattern.comments))
    if after := case.get("after"):
        assert sorted(map(list, pattern.advance(after["steps"]).live())) == after["live"]


@pytest.mark.parametrize(
    ("text", "grid", "corner"),
    [
        ("....\n.OO.\n....", "P4,3", (-1, 0)),  # a board of the grid's size fills it
        ("[[0, 0, 0, 1], [0, 0, 0, 0]]", "T4,2", (1, -1)),
        ("\t\t\n\t1\t1\n\t\t\n\t\t\n", "P3,4", (0, -1)),
        ("+-----+\n| ##  |\n| ##  |\n|     |\n|     |\n+-----+", "P5,4", (-1, -2)),
        ("x = 6, y = 6\n$bo!", "T6,6", (-2, -2)),
        (".O..\n....", "T4,0", (-1, 0)),
        ("....\n.OO.\n....", "P20,20", (1, 1)),  # others stay where they fit
        ("OOOOO\nO...O", "P7,7", (-2, -1)),  # and are centred where they do not
        ("xq4_153", "T4,4", (-1, -1)),
        ("#MCell\n#L 3A", "T4,4", (-1, 0)),
        ("#CXRLE Pos=1,1\nx = 4, y = 4\no!", "T4,4", (1, 1)),
    ],
)
def test_where_cells_land_on_a_grid(capsys, text, grid, corner):
    assert main(["convert", text, "-", "--rule", f"B3/S23:{grid}"]) == 0
    pattern = sl.loads(capsys.readouterr().out)
    assert (pattern.bounds.x, pattern.bounds.y) == corner


def test_a_board_fills_a_grid_that_its_own_file_states():
    rows = [[0, 1, 1, 1], [0, 0, 0, 0], [0, 0, 0, 0]]
    assert sl.loads(json.dumps({"rule": "Life:P4,3", "rows": rows})).to_rows() == rows


@pytest.mark.parametrize("text", ["x,y\n5,5", "#P 5 5\nx = 1, y = 1\no!", "#Life 1.06\n5 5"])
def test_cells_that_have_a_position_are_never_moved(capsys, text):
    assert main(["convert", text, "-", "--rule", "B3/S23:T4,4"]) == 1
    assert "outside the bounded grid" in capsys.readouterr().err


def test_a_pulsar_pasted_from_a_spreadsheet_keeps_its_dead_rows():
    pulsar = sl.named("pulsar")
    rows = ("\t".join("1" * cell for cell in row) for row in pulsar.to_rows())
    assert sl.loads("\r\n".join(rows)) == pulsar
