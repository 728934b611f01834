"""Patterns as people type and paste them: read right, or else a warning or a refusal says why."""

import json
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.cells.density import density_map_of
from sparselife.formats.text import layout
from sparselife.render import glyphs
from tests.formats.test_cases import each, shape
from tests.formats.test_reading import GLIDER, HEADER, RESAVINGS, RLE, quietly

FOLDER = Path(__file__).parent / "typed"
CASES = json.loads((FOLDER / "cases.json").read_text())
CAUSES = {
    "label_on_first_row.cells": "line 1: .* could be a row",
    "o_for_dead.txt": "two kinds of cell mark.*no dead cells",
    "two_patterns.cells": "line 6: a second pattern starts here",
    "viewer_paste.rle": "line 3: a LifeViewer script adds cells",
}
REFUSED = ("label_on_first_row.cells", "o_for_dead.txt")
PICTURE = ".O.\n..O\nOOO\n"
PAIRS = "1 0\n2 1\n0 2\n1 2\n2 2\n"


def drawn(dead, live, between="", row="{}", rows=("010", "001", "111")):
    spelled = (between.join((dead, live)[int(digit)] for digit in digits) for digits in rows)
    return "".join(row.format(cells) + "\n" for cells in spelled)


@each([case for case in CASES if case["file"] not in REFUSED])
def test_case_is_read(case):
    if "warning" in case:
        with pytest.warns(sl.SparseLifeWarning, match=CAUSES[case["file"]]):
            pattern = sl.load(FOLDER / case["file"])
    else:
        pattern = quietly((FOLDER / case["file"]).read_bytes())
    assert (shape(pattern), str(pattern.rule)) == (case["cells"], case["rule"])
    if "top_left" in case:
        assert [pattern.bounds.x, pattern.bounds.y] == case["top_left"]


@pytest.mark.parametrize("name", REFUSED)
def test_case_is_refused(name):
    with pytest.raises(sl.FormatError, match=CAUSES[name]):
        sl.load(FOLDER / name)


MARKS = [dead + live for dead in ".-_·" for live in "#X"]
MARKS += [".x", ".@", ".0", ".1", ".+", ".o", "-+", "-*", "_O", "01", "0X"]
MARKS += ["·●", "·○", "○●", "□■", "░█", ".█", "░▓", "⬜⬛"]


@pytest.mark.parametrize("between", ["", " ", ",", ", ", ";", "\t", "|"])
@pytest.mark.parametrize("marks", MARKS)
def test_marks_and_separators(marks, between):
    assert quietly(drawn(*marks, between)).cells == GLIDER


@pytest.mark.parametrize(
    "text",
    [
        drawn(" ", "*"),
        drawn(" ", "#"),
        drawn(" ", "O", row="    {}"),
        drawn("", "x", ","),
        drawn("", "1", "\t"),
        drawn(" ", "X", " | ", "| {} |"),
        drawn("False", "True", ","),
        drawn("FALSE", "TRUE", "\t"),
        drawn("0.0", "1.0", ","),
        drawn("0,0", "1,0", ";"),
        drawn("0.000000000000000000e+00", "1.000000000000000000e+00", " "),
        drawn('"0"', '"1"', ","),
        drawn("0", "1", ", ", "{},"),
        drawn("0", "1", ", ", "[{}]"),
        drawn("'.'", "'#'", ", ", "[{}]"),
        drawn("⬜\ufe0f", "⬛\ufe0f"),
        drawn("· ", "██"),
        drawn("░░", "██"),
        drawn("  ", "██"),
        drawn(" ", "█"),
        "[code]" + drawn(".", "#", row="> {}") + "[/code]",
        " ▀▄\n▀▀▀\nglider, generation 0, 5 cells, B3/S23",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
        "[[False  True False]\n [False False  True]\n [ True  True  True]]",
        "[[0 1\n  0]\n [0 0\n  1]\n [1 1\n  1]]",
        "array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1]], dtype=uint8)",
        ">>> print(board)\n[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "glider = np.array([[0,1,0],[0,0,1],[1,1,1]])",
        "glider = [\n    [0, 1, 0],\n    [0, 0, 1],\n    [1, 1, 1],\n]",
        "{{0, 1, 0}, {0, 0, 1}, {1, 1, 1}}",
        "[0 1 0; 0 0 1; 1 1 1]",
        "A = [0 1 0; 0 0 1; 1 1 1];",
        json.dumps([[0, 1, 0], [0, 0, 1], [1, 1, 1]], indent=2),
        json.dumps({"name": "glider", "cells": [[0, 1, 0], [0, 0, 1], [1, 1, 1]], "period": 4}),
        json.dumps(PICTURE.split()),
        json.dumps(PICTURE.split(), indent=2),
        f"glider = {PICTURE.split()}",
        f'GLIDER = """\n{PICTURE}"""',
        "a,b,c\n" + drawn("0", "1", ","),
        "Generation 0\n" + drawn("0", "1", " "),
        "3,3\n" + PICTURE,
        "3x3\n" + PICTURE,
        "+---+\n" + drawn(" ", "O", row="|{}|") + "+---+",
        "┌───┐\n" + drawn(".", "#", row="│{}│") + "└───┘",
        "+-+-+-+\n" + drawn(" ", "*", "|", "|{}|\n+-+-+-+"),
        "| a | b | c |\n|---|---|---|\n" + drawn("0", "1", " | ", "| {} |"),
        "| | | |\n|---|:-:|---|\n" + drawn(" ", "X", " | ", "| {} |"),
        "| | | |\n|---|---|---|\n" + drawn(" ", "X", " | ", "| {} |"),
        "| 1 | 2 | 3 |\n|---|---|---|\n" + drawn("0", "1", " | ", "| {} |"),
        "| x | y |\n|---|---|\n" + "".join(f"| {x} | {y} |\n" for x, y in GLIDER),
        drawn("[ ]", "[X]"),
        drawn("[0]", "[1]", " "),
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        '"","V1","V2","V3"\n"1",0,1,0\n"2",0,0,1\n"3",1,1,1',
        "   x  y\n0  1  0\n1  2  1\n2  0  2\n3  1  2\n4  2  2",
        "  012\n0 .O.\n1 ..O\n2 OOO",
        "  A B C\n1 . # .\n2 . . #\n3 # # #",
        "1,0; 2,1; 0,2; 1,2; 2,2",
        "0 1 0; 0 0 1; 1 1 1",
        json.dumps({"rows": PICTURE.split()}),
        "Glider\n======\n" + PICTURE,
        "Glider\n------\n" + drawn(" ", "O"),
        "**Glider**\n" + drawn(".", "*"),
        "# Glider\n" + drawn(".", "#"),
        "# Glider\n\n.#\n..#\n###",
        "#C Glider\n.#\n..#\n###",
        RLE + "Width: 10\nHeight: 11",
        "#####\n# Glider\n#####\n" + PICTURE,
        "O = alive, . = dead\n" + PICTURE,
        "Here it is...\n\n" + PICTURE + "\nIt moves. Bye!\n...\n",
        ":glider: (c/4 diagonally, p4) A {spaceship},\n  the smallest.\n"
        + drawn(".", "*", row="\t{}")
        + "   Found by Richard Guy in 1970.",
        "!Name: Glider\n!Rule: Conway's Life\n" + PICTURE,
        PAIRS,
        "Glider\n5\n" + PAIRS + "That is all.",
        "# a glider\n" + PAIRS.replace(" ", "\t"),
        '"x";"y"\n' + PAIRS.replace(" ", ";"),
        "row,col\n0,1\n1,2\n2,0\n2,1\n2,2",
        "# y x\n0 1\n1 2\n2 0\n2 1\n2 2",
        str(GLIDER),
        f"cells = {sorted(GLIDER)}",
        repr(frozenset(GLIDER)),
        "Live cells: (1,0) (2,1) (0,2) (1,2) (2,2)",
        "\n".join(map(str, GLIDER)),
        json.dumps(sorted(GLIDER)),
        json.dumps([{"x": x, "y": y} for x, y in GLIDER], indent=1),
        "".join(f"{x:.18e} {y:.18e}\n" for x, y in GLIDER),
        "Generation 0\nx,y\n" + PAIRS,
        drawn(" ", "#", row="[{}],"),
        drawn(" ", "#", " | "),
        "#R\n" + PAIRS,
        "#Life 1.03\n" + PAIRS,
        "#Life 1.02\n#N\n#P 0 0\n.*\n..*\n***",
        '! "glider"\n1k1h@!\n.O\n2.O\n3O',
        "! no moves\n.O\n2.O\n3O",
        "@!\n.O\n..O\nOOO",
        "BO$2BO$3O!",
        "Glider: bo$2bo$3o!",
        '"bo$2bo$3o!"',
        "Try this one, at c/4 = slow:\nbo$2bo$\n3o! It moves.",
        "{{LV:Viewer|bo$2bo$3o!}}",
        "#N Glider #C small x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "#N Glider x = 3, y = 3 bo$2bo$3o!",
        "Glider: " + RLE,
        "#C it starts at x = 3, y = 5\nbo$2bo$3o!",
        "#\n# ------\n# Notes\n#\n" + RLE,
        "#C it also works in B36/S23\n" + RLE,
        '#C [[ LABEL 0 0 4 "paste it" ]]\n' + RLE,
    ],
)
def test_typed_glider(text):
    assert quietly(text) == sl.Pattern(GLIDER)


@pytest.mark.parametrize("resaving", RESAVINGS)
@pytest.mark.parametrize(
    "text", [drawn(".", "#"), drawn("0", "1", ","), "x,y\n" + PAIRS, "[[0,1,0],\n[0,0,1],[1,1,1]]"]
)
def test_resaved(text, resaving):
    assert quietly(RESAVINGS[resaving](text)).cells == GLIDER


@pytest.mark.parametrize(
    ("text", "rle"),
    [
        ("###", "3o!"),
        ("###\n#..\n.#.", "3o$o$bo!"),
        ("##\n##", "2o$2o!"),
        ("1,1,1", "3o!"),
        ("[[1, 1, 1]]", "3o!"),
        ("10\n11", "o$2o!"),
        ("XXX\n---\nXXX", "3o2$3o!"),
        ("#\n\n##", "o2$2o!"),
        ("…O", "3bo!"),
        ("Block:\n**\n**\nIt is still.", "2o$2o!"),
        ("Blinker\nOOO", "3o!"),
        ("Upright, it is:\n  *\n  *\n  *", "o$o$o!"),
        ("x,y\n0,0\n1,1", "o$bo!"),
        ("x y\n7 0", "7bo!"),
        ("!\n2k@!\n2O\n\n12.O", "2o2$12bo!"),
        ("0 0 0\n0 0 0", "x = 0, y = 0\n!"),
        ('{"cells": [[1, 1, 1]], "rule": "B36/S23"}', "#R B36/S23\n3o!"),
        ("{'rule': 'Seeds', 'x, y': [(0, 0), (2, 0)]}", "#R B2/S\nobo!"),
        ("x,y\n0,1\n1,1\n2,1", "$3o!"),
        ("My small ship\n0 0 1 0\n1 0 0 1", "2bo$o2bo!"),
        ("#R B36/S23\n##\n#.", "#R B36/S23\n2o$o!"),
        ("#MCell\n#GAME Vote for Life\n#RULE 56789\n#L A", "#R Vote\no!"),
        ("x = 1, y = 1, rule = HoneyLife\no!", "#R B38/S238\no!"),
    ],
)
def test_other_shapes(text, rle):
    assert quietly(text) == quietly(rle)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PICTURE + "\nAnd a block:\nOO\nOO", "line 6: a second pattern"),
        (f"```\n{PICTURE}```\nand\n```\n{RLE}```", "line 8: a second pattern"),
        (f"[code]{RLE}[/code] or [code]2o$2o![/code]", "looks like cells"),
        (RLE + "!Name: Block\nOO\nOO", "second pattern"),
        (RLE + "#Life 1.06\n0 0", "second pattern"),
        (RLE + "and\n-X-\nXXX", "line 4: '-X-' looks like cells"),
        ("010\n111\n" + RLE, "line 1: '010' looks like cells"),
        (f"[code]{PICTURE}[/code]\n[code]OO\nOO[/code]", "line 5: 'OO' looks like cells"),
        (PICTURE + "Another\n#  #\n####", "line 5: '#  #' looks like cells"),
        ("[[0,1,0],[0,0,1],[1,1,1]]\nAnother\n-X-\nXXX", "line 3: '-X-' looks like cells"),
        (f"{sorted(GLIDER)}\nAnother\n-X-\nXXX", "line 3: '-X-' looks like cells"),
        (RLE + "xs4_33", "second pattern"),
        (RLE + "or C2B$3C! too", "line 3: .* looks like cells"),
        (RLE + "1 # | # |  \n2   | # | #\n3 # |   | #", "line 3: .* looks like cells"),
        ("1 *  *\n2 ***\nand\n" + PICTURE, "line 1: .* looks like cells"),
        (PICTURE + "and\nrow 0: - X -\nrow 1: X X X", "line 5: .* looks like cells"),
        (PAIRS + "and\na) X-X\nb) -X-", "looks like cells"),
        (RLE + "-X- 1\nXXX 2", "line 3: .* looks like cells"),
        ("# top\n.#\n..#\n###", "line 1: '# top' .* could be a row of one cell"),
        (".#\n..#\n###\n# end", "line 4: '# end' .* could be a row of one cell"),
        ("[.O.],\n# next\n[..O],\n[OOO],", "line 2: .* comment are read as one"),
        (HEADER + "bo$2bo$3o!$2o", "looks like cells"),
        (".OO.\n" + RLE, "line 1: '.OO.' looks like cells"),
        ("7 7\n#Life 1.06\n" + PAIRS, "line 1: '7 7' looks like cells"),
        ("#Life 1.06 7 7\n" + PAIRS, "may add or move cells"),
        ("#A\n#I block 5 5\n" + PAIRS, "line 2: .* may add or move cells"),
        (".O.\n!next\n..O\nOOO", "line 2: .* comment are read as one"),
        ("!Name: ship O.O\n" + PICTURE, "line 1: 'O.O' looks like cells"),
        ("#C a ship 2o$\nbo$2bo$3o!", "line 1: '2o\\$' looks like cells"),
        ("0 1 0\n\n0 0 1\n1 1 1", "line 2: .* blank line"),
        (PICTURE + "and\nO", "line 5: 'O' looks like cells"),
        (PAIRS + "***", "looks like cells"),
        ("[***]\nand\n" + drawn(" ", "*", row="[{}],"), "line 1: .* looks like cells"),
        ("Compare O.O with\nthis one\n" + PICTURE, "line 1: 'O.O' looks like cells"),
        ("Rule: B36/S23\n" + PICTURE, "only a comment"),
        (PICTURE + "a glider, in B36/S23", "line 4: 'B36/S23' is only"),
        ("! runs in HighLife\n" + PICTURE, "'HighLife' is only"),
        ("#C rule 23/36\nbo$2bo$3o!", "only a comment"),
        ("x = 3, y = 3\nbo$2bo$3o!\nrule = WireWorld", "only a comment"),
        (json.dumps({"birth": [2], "cells": sorted(GLIDER)}), "only a comment"),
        ('# "rule": "B2/S"\n' + PAIRS, "only a comment"),
        (RLE + "#C [[ RLE a 2o!\n#C PASTE a 9 9 ]]", "line 3: a LifeViewer script"),
        ("[[ RANDOMIZE ]]\n" + RLE, "RANDOMIZE"),
    ],
)
def test_what_is_passed_over_brings_a_warning(text, cause):
    with pytest.warns(sl.SparseLifeWarning, match=cause):
        assert sl.loads(text) == sl.Pattern(GLIDER)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "bo$2bo$3o\n2o$2o!",
        HEADER + "bo$2bo$3o\nb2o$2o$bo!",
        "#N two\nbo$2bo$3o\n2o$2o!",
        "bo$2bo$3o\n#N blinker\n3o!",
        "bo$2bo$3o\n#N r-pentomino\nb2o$2o$bo!",
        "bo$2bo$3o\n\nb2o$2o$bo!",
    ],
)
def test_rle_that_runs_into_another_brings_a_warning(text):
    with pytest.warns(sl.SparseLifeWarning, match="line 3: a second pattern may start"):
        sl.loads(text)


def test_a_blank_line_between_full_rows_brings_a_warning():
    with pytest.warns(sl.SparseLifeWarning, match="line 2: .* blank line"):
        assert sl.loads("##.\n\n.##") == sl.loads("2o2$b2o!")


@pytest.mark.parametrize(
    "text", ["[M2]", "#Life 1.05", "#Life 1.05\n#P 0 0", HEADER + "!", "xp2_0"]
)
def test_no_cells_brings_a_warning(text):
    with pytest.warns(sl.SparseLifeWarning, match="no cells"):
        assert sl.loads(text) == sl.Pattern()


@pytest.mark.parametrize("format", ["rle", "cells", "life106", "mc"])
def test_an_empty_pattern_brings_none(format):
    assert quietly(sl.dumps(sl.Pattern(), format)) == sl.Pattern()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".O.\n..O\nOOO <- front", "line 3: .* could be a row"),
        ("glider: .O.\n..O\nOOO", "line 1: .* could be a row"),
        ("O  tip\nOO\nO.O", "line 1: .* could be a row"),
        ("#.#  top\n.#.\n.#.", "line 1: .* could be a row"),
        ("0 1 0  glider\n0 0 1\n1 1 1", "line 1: .* could be a row"),
        ("~O~\nOOO\nOOO", "line 1: unexpected character '~'"),
        (".O.\n.Q.\nOOO", "line 2: unexpected character 'Q'"),
        ("0,1,0\n0,0,1\n1,2,1", "line 3: unexpected character '2'"),
        ("0,1,0,1\n1,0,1,1\n2,1,1,0", "line 3: unexpected character '2'"),
        ("# glider\n#\n#", "line 1: .* could be a row"),
        ("#\n.\n# end", "line 3: .* could be a row"),
        ("1 1000\n2 0000\n3 0001\n4 0001", "line 2: .*numbered row of a matrix"),
        ("1,0; 2,1", "hardly touch.*'x,y'"),
        ("0,0; 1,0", "matrix or coordinates"),
        ("1,5;2,5;3,5", "each row or pair on a line of its own"),
        ("   age  kids\n0  31  2\n1  32  2\n2  33  2", "a table of 'age  kids'"),
        ("[ ] milk\n[x] eggs", "not RLE or another known format"),
        ("NaN,1,0\n0,0,1\n1,1,1", "line 1: .* could be a row"),
        ('"101", <- see\n"111",\n"111",', "line 1: .* could be a row"),
        ("x,y\nNaN,0\n2,1\n2,2", "line 2: expected two integers"),
        ("x,y\n1.5e+00,0\n2,1", "line 2: expected two integers"),
        ("a .O.\nb ..O\nc OOO", "remove the labels and numbers"),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", "line 1: .* could be a row"),
        ("x,y\n#N/A,0\n2,1\n2,2", "line 2: expected two integers"),
        ("x,y,z\n1,0,1\n1,1,1", "line 1: .* two integers"),
        ("#_#  top\n_#_\n_#_", "line 1: .* could be a row"),
        ("9 9\n" + PICTURE, "could be a row"),
        ("#,.,# <- top\n.,.,.", "line 1: .* could be a row"),
        ("Title\n-----\n░░\n█░ <- here", "not a pattern file"),
        ("██\n██\n  ██\n  ██", "one cell or two"),
        ("████.\n████.\n████.", "one cell or two"),
        (".O.\n===\n.O.", "line 2: unexpected character '='"),
        ("XOX\nOXO", "two kinds of cell mark"),
        ("#oo#\noooo", "two kinds of cell mark"),
        ("#P\no**o\n*oo*", "two kinds of cell mark"),
        ("○○\n○○", "could be live or dead"),
        ("* *\n* *", "dead cells or separators"),
        ("OO\n    OO", "indented unevenly"),
        ("O..\n  O\n O\nOOO", "indented unevenly"),
        ("██\n██", "one cell or two"),
        ("██░░\n░░██", "one cell or two"),
        ("▀.▄\n▀▀▀", "half blocks go only with"),
        (".O. O.O\n..O .OO", "one cell between separators"),
        ("[[0 1 ... 0 0]\n [0 0 ... 1 1]]", "left out"),
        ("0,1,0\n0,1\n1,1,1", "line 2: ragged"),
        ("[[0,1,0],[0,null,1]]", "is not 0s and 1s"),
        ("[[[0,1,0],[1,1,1]],[[0,1,0],[1,1,1]]]", "one list of rows"),
        ("[[0,1,0],[1,1,1]]\n[[0,1,0],[1,1,1]]", "second pattern"),
        ("####\n# Glider\n####\n" + drawn(".", "#"), "could be comments too"),
        ("Glider\n******\n" + drawn(".", "*"), "part of the title"),
        (PICTURE + "gun, generation 0, scale 1:4", "scaled down"),
        ("0,1\n1,0\n1,1", "matrix or coordinates.*'x,y'.*third column"),
        ("[[1, 1], [1, 0]]", "matrix or coordinates"),
        ("x,y\n1,0\n2,one\n2,2", "line 3: expected two integers"),
        ("x,y\n1,0\n2,1\n2,2.5", "line 4: expected two integers"),
        ("!\n2k@!\nOO\n3h@!\nOO", "line 4: a second pattern"),
        ("!\n2k@!", "no cells"),
        ("#Life 1.05\n#P\n.X.", "line 3: unexpected character 'X'"),
        ("xs6_33", "holds 4 cells"),
        ("  .BA.\n  C..C\n  .CC.\n", "drawing of states.*from_rows"),
        ("#R WireWorld\n0210\n3003\n0330", "drawing of states.*from_rows"),
    ],
)
def test_refusal_says_why(text, cause):
    with pytest.raises(sl.FormatError, match=cause):
        sl.loads(text)


@pytest.mark.parametrize("end", ["!", ""])
@pytest.mark.parametrize(
    "text", [HEADER + ".o.\n..o\nooo", "x = 0, y = 0, rule = WireWorld\n.BA.\nC..C\n.CC."]
)
def test_a_drawing_under_an_rle_header_brings_a_warning(text, end):
    with pytest.warns(sl.SparseLifeWarning, match="read as one row"):
        sl.loads(text + end)


def test_a_wrapped_row_of_states_brings_no_warning():
    assert quietly("x = 0, y = 0, rule = WireWorld\nBA2.\n3C!").to_rows() == [[2, 1, 0, 0, 3, 3, 3]]


def test_a_numbered_table_below_a_spreadsheets_title():
    text = "Glider,,,\n,,,\n,0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1"
    assert quietly(text).normalize().cells == GLIDER


def test_lines_with_no_header_are_limited(monkeypatch):
    monkeypatch.setattr(layout, "MAX_LINES", 4)
    with pytest.raises(sl.LimitError, match="too many lines"):
        sl.loads(PAIRS)


def test_labels_that_we_save_bring_no_warning():
    saved = sl.Pattern(GLIDER, name=".O. in HighLife", comments=["see B36/S23", "unlike O.O"])
    assert quietly("!Name: .O. ship\n" + PICTURE).name == ".O. ship"
    loaded = quietly(sl.dumps(saved, "cells"))
    assert (loaded.name, loaded.comments) == (saved.name, saved.comments)


def test_a_vote_rule_is_digits():
    with pytest.raises(sl.RuleError, match="line 3: expected a Vote rule"):
        sl.loads("#MCell\n#GAME Vote for Life\n#RULE 23/3\n#L A")


@pytest.mark.parametrize(
    "text",
    [
        "Chapter one\n\n***\n\nIt rained.\n\n* * *\n\nIt stopped.\n\n***",
        "Title\n-----\nSome text\n\n---\n",
        "Love, Bob\nxxx",
        "Shopping\n* oil\n* eggs\n1. go\n10",
        "Password:\n********",
        "Version\n1.0.1",
        "#####\n# Notes\n#####",
        "Notes\n" + ("#" * 70 + "\n") * 3 + "Case one",
        "101",
        "---\n---",
        "import numpy as np\nboard = np.array([[0, 1, 0], [1, 1, 1]])\nprint(board)",
        f'def glider():\n    return """\n{PICTURE}"""',
        "/*\n *\n **\n */\nint main() {\n  return 0;\n}",
        'text = "bo$2bo$3o!"\nprint(text)',
        "let x = 3, y = 4\nconsole.log(x)",
        "Use the points (1, 2), (2, 2) and (3, 2).",
        "<table>\n<tr><td>0</td><td>1</td></tr>\n</table>",
        "year,sales\n2020,5\n2021,6\n2022,7",
        "1 1\n2 4\n3 9\n4 16",
        "1,2,3\n4,5,6",
        "id,a,b,c\n1,0,1,0\n2,1,1,0\n3,0,0,1",
        "   0  1  2\n0  5  1  0\n1  0  7  1\n2  1  1  1",
        "x;y\n1,5;2,5\n1,6;2,6",
        "1 *, ,*\n2  ,*,*\n3 *,*,*",
        "1 x\n2 x\n3 x",
        "0.5,1.0,0.0\n1.0,0.25,0.0",
        "[[1, 2, 3], [4, 5, 6]]",
        "[0, 1, 2]",
        '{"a": 1, "b": 0}',
        pytest.param("A line of prose.\n" * 2000 + PICTURE, id="book"),
    ],
)
def test_other_text_is_still_refused(text):
    with pytest.raises(sl.FormatError):
        sl.loads(text)


def right_or_flagged(text, cells):
    """Whether the text was read quietly. If it was, it must have given these cells."""
    try:
        pattern = quietly(text)
    except (sl.FormatError, sl.SparseLifeWarning):
        return False
    assert pattern.normalize() == sl.Pattern(cells).normalize(), text
    return True


MATRICES = st.integers(1, 6).flatmap(
    lambda width: st.lists(st.text("01", min_size=width, max_size=width), min_size=1, max_size=6)
)
WRAPPINGS = [
    "{}",
    "My pattern\n{}",
    "# note\n{}",
    "!Name: It\n{}",
    "Like so:\n\n{}\nThat is all.",
    "Title\n-----\n{}",
    "```\n{}```",
    "[code]{}[/code]",
    "[\n{}]",
]


@settings(max_examples=400)
@given(
    rows=MATRICES.filter(lambda rows: "1" in "".join(rows)),
    marks=st.sampled_from([*MARKS, " *", " #", " O", " █", "o*", "OX"]),
    between=st.sampled_from(["", "", " ", ",", "\t", " | "]),
    row=st.sampled_from(["{}", "{}", "\t{}", "|{}|", "[{}],", '"{}",', "> {}"]),
    label=st.none() | st.tuples(st.integers(0, 5), st.sampled_from(["{}  here", "top: {}"])),
    wrapping=st.sampled_from(WRAPPINGS),
)
def test_a_drawing_is_read_right_or_flagged(rows, marks, between, row, label, wrapping):
    if marks[0] in " oO":  # what only these marks tell apart is the pattern's own outline
        rows = [
            "1" * len(rows[0]) + "1",
            *(digits + "0" for digits in rows),
            "1" * len(rows[0]) + "1",
        ]
    assume(marks != ".0" or "0" in "".join(rows))  # zeros alone are a matrix with no live cell
    lines = drawn(*marks, between, row, rows).splitlines()
    if label and label[0] < len(lines):
        lines[label[0]] = label[1].format(lines[label[0]])
    cells = {(x, y) for y, digits in enumerate(rows) for x, at in enumerate(digits) if at == "1"}
    right_or_flagged(wrapping.format("\n".join(lines) + "\n"), cells)


@settings(max_examples=200)
@given(
    st.frozensets(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1),
    st.sampled_from(["PLAIN", "PLAIN_SQUARES", "SQUARES", "HALF_BLOCKS", "BRAILLE"]),
)
def test_a_terminal_picture_is_read_right_or_flagged(cells, style):
    lines = getattr(glyphs, style).lines(density_map_of(cells, sl.Pattern(cells).bounds, 1))
    assume(style != "HALF_BLOCKS" or set("▀▄") & set("".join(lines)))  # or a `█` is one cell
    assert right_or_flagged("\n".join(map(str.rstrip, lines)), cells) or style != "PLAIN"


@pytest.mark.parametrize(
    "rows",
    [
        PICTURE.split(),
        [".#", "..#", "###"],
        ["010", "001", "111"],
        [" *", "  *", "***"],
        ["0 1 0", "0 0 1", "1 1 1"],
        PICTURE.splitlines(keepends=True),
        "\n    .O.\n    ..O\n    OOO\n    ",
    ],
)
def test_from_rows_takes_strings(rows):
    assert sl.Pattern.from_rows(rows).cells == GLIDER


def test_from_rows_places_strings_as_it_does_numbers():
    rule = "B3/S23:T4,4"
    expected = sl.Pattern.from_rows([[0, 0], [0, 1]], rule)
    assert sl.Pattern.from_rows(iter(["", ".O"]), rule) == expected


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["..", ".Q"], "row 1: unexpected character 'Q'"),
        (["o*"], "two kinds"),
        ([".O", [0]], "row 0"),
    ],
)
def test_from_rows_refuses_other_strings(rows, cause):
    with pytest.raises(sl.FormatError, match=cause):
        sl.Pattern.from_rows(rows)
