import io
import sys

import pytest
from pysat.solvers import Glucose4

import sparselife as sl
from sparselife.cli import main

GLIDER = ["4x4", "--period", "4", "--displacement", "-1,1"]


def test_finds_are_printed_or_saved_for_load_all(capsys, tmp_path):
    path = tmp_path / "finds.rle"
    assert main(["discover", "4x4", "-o", str(path)]) == 0
    saved, said = list(sl.load_all(path)), capsys.readouterr()
    assert saved == list(sl.discover((0, 0, 4, 4)))
    assert (said.out, said.err.splitlines()[-1]) == (
        "",
        f"sparselife: the search is complete: {len(saved)} found",
    )
    assert main(["discover", "--box", "0,0,4,4"]) == 0
    assert capsys.readouterr().out == path.read_text()
    assert main(["discover", *GLIDER, "-o", str(path)]) == 1
    assert "already exists" in capsys.readouterr().err
    assert list(sl.load_all(path)) == saved


@pytest.mark.parametrize(
    ("arguments", "status", "last_words"),
    [
        (["4x4", "--period", "3"], 0, "there is no such object"),
        ([*GLIDER, "-n", "1"], 0, "stopped with 1 found; there may be more"),
        (["12x12", "--period", "7", "--timeout", "0.05"], 1, "there may be more to find"),
        ([], 2, "give a size"),
        (["4x4", "--displacement", "1"], 2, "expected DX,DY"),
        (["4x4", "-o", "finds.mc"], 1, "should end in .rle"),
        (["O?/O"], 1, "line 2: this row has 1 cells"),
        (["O?/Ob"], 1, "line 2: expected O, . or ?, not 'b'"),
        (["O?/#X"], 1, "one mark for live cells"),
        (["missing.txt"], 1, "No such file"),
    ],
)
def test_the_last_message(capsys, arguments, status, last_words):
    assert main(["discover", *arguments]) == status
    assert last_words in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    "text",
    [
        "OO?\nO.?\n???\n",
        "\ufeff!A boat\r\n\r\n  * * ?\r\n  * . ?\r\n  ? ? ?\r\n\r\n",
        "11?\n10?\n???",
    ],
)
def test_a_drawing_from_a_file_or_stdin(capsys, tmp_path, monkeypatch, text):
    (tmp_path / "part.txt").write_bytes(text.encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-16"))))
    for start in (str(tmp_path / "part.txt"), "-"):
        assert main(["discover", start, "--max-population", "5"]) == 0
        assert sl.loads(capsys.readouterr().out) == sl.Pattern.from_rows(["OO.", "O.O", ".O."])


def test_ctrl_c_keeps_what_was_found(capsys, tmp_path, monkeypatch):
    path, solve = tmp_path / "finds.rle", Glucose4.solve_limited

    def until_the_first_find(solver, **options):
        if path.exists():
            raise KeyboardInterrupt
        return solve(solver, **options)

    monkeypatch.setattr(Glucose4, "solve_limited", until_the_first_find)
    assert main(["discover", *GLIDER, "-o", str(path)]) == 130
    assert "interrupted with 1 found; there may be more" in capsys.readouterr().err
    assert sl.identify(sl.load(path)).name == "glider"
