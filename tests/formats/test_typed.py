"""Patterns as people type and paste them: read right, or else a refusal says why."""

import io
import json
from pathlib import Path

import pytest

import sparselife as sl
from tests.formats.test_cases import each, shape
from tests.formats.test_reading import GLIDER, HEADER, RESAVINGS, RLE, quietly
from tests.sources.test_collections import loaded

FOLDER = Path(__file__).parent / "typed"
CASES = json.loads((FOLDER / "cases.json").read_text())
CAUSES = {
    "label_on_first_row.cells": "line 1: rows are spaced",
    "o_for_dead.txt": "two kinds of cell mark.*no dead cells",
    "two_patterns.cells": "line 5: a second pattern starts here",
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
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        drawn("0", "1", " ", "{}\n"),
        "3 3\n\n" + PICTURE,
        "3\n3\n" + PICTURE,
        "3\n010\n001\n111",
        "3\N{MULTIPLICATION SIGN}3\n" + PICTURE,
        "(1, 0), (2, 1), (0, 2),\n(1, 2), (2, 2)",
        "[1,0],[2,1],[0,2],[1,2],[2,2]",
        "[[[0,1,0],[0,0,1],[1,1,1]]] # a stack of one",
        "\n".join(json.dumps({"x": x, "y": y}) for x, y in GLIDER),
        '{"columns":["row","col"],"index":[0,1,2,3,4],"data":[[0,1],[1,2],[2,0],[2,1],[2,2]]}',
        "# rows, columns\n0 1\n1 2\n2 0\n2 1\n2 2",
        ",0,1,2\n0,,1.0,\n1,,,1.0\n2,1.0,1.0,1.0",
        "import numpy as np\nglider = np.array([[0,1,0],\n[0,0,1],\n[1,1,1]])",
        f"***\n```\n...\n```\n* * *\n```\n[1, 2, 3]\n```\n```\n{PICTURE}```",
        "!Rule: B3/S23 (Conway's Life)\n!Rule: standard\n!Birth: 3\n" + PICTURE,
        HEADER + "[[ZOOM 4]]\nbo$2bo$3o!",
        "Found in\n1970.\n" + PICTURE,
        "x,y\n1,0\n2,1\n# the rest\n0,2\n1,2\n2,2",
        '[{"rows": [".O", "..O", "OOO"], "size": [3, 3]}]',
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
        ("\t1\n1\t1", "bo$2o!"),
        ("1\t1\n\t1", "2o$bo!"),
        (",1,1\n,,1", "b2o$2bo!"),
        ("0,1\nTrue,True\nTrue,True", "2o$2o!"),
        (",A\n0,1\n1,1\n2,1", "o$o$o!"),
        (",0,1\n0,1,1\n1,1,0", "2o$o!"),
        ("1.000e+00\n0.000e+00\n1.000e+00", "o2$o!"),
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
    ("text", "line"),
    [
        (PICTURE + "\nAnd a block:\nOO\nOO", 5),
        (f"```\n{PICTURE}```\nand\n```\n{RLE}```", 6),
        (f"[code]{RLE}[/code] or [code]2o$2o![/code]", 3),
        (RLE + "!Name: Block\nOO\nOO", 3),
        (RLE + "#Life 1.06\n0 0", 3),
        (RLE + "and\n-X-\nXXX", 4),
        (RLE + "xs4_33", 3),
        (RLE + "or C2B$3C! too", 3),
        (HEADER + "bo$2bo$3o\n" + RLE, 3),
        ("[[0,1,0],[0,0,1],[1,1,1]]\n[[0,1,0],[1,1,1]]", 2),
        ("#Life 1.06\n" + PAIRS + "#Life 1.06\n1 1", 7),
        ("1k@!\n.O\n2.O\n3O\n3h@!\nOO", 5),
        ("xq4_456\nxp2_7", 2),
    ],
)
def test_only_the_first_pattern_is_read_and_the_second_is_pointed_out(text, line):
    with pytest.warns(sl.SparseLifeWarning, match=f"line {line}: a second pattern starts"):
        assert sl.loads(text) == sl.Pattern(GLIDER)
    assert len(loaded(io.StringIO(text))[0]) + len(loaded(io.StringIO(text))[1]) == 2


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
def test_rle_that_runs_into_another_is_refused(text):
    with pytest.raises(sl.FormatError, match="line 3: a second pattern may start"):
        sl.loads(text)


@pytest.mark.parametrize("format", ["rle", "cells", "life106", "mc"])
def test_an_empty_pattern_brings_none(format):
    assert quietly(sl.dumps(sl.Pattern(), format)) == sl.Pattern()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".O.\n..O\nOOO <- front", "line 3: .* could be a row"),
        ("glider: .O.\n..O\nOOO", "line 1: .*no labels"),
        ("O  tip\nOO\nO.O", "line 1: .* could be a row"),
        ("#.#  top\n.#.\n.#.", "line 1: rows are spaced"),
        ("0 1 0  glider\n0 0 1\n1 1 1", "line 1: .* could be a row"),
        ("~O~\nOOO\nOOO", "line 1: unexpected character '~'"),
        (".O.\n.Q.\nOOO", "line 2: '.Q.' could be a row"),
        ("0,1,0\n0,0,1\n1,2,1", "line 3: unexpected character '2'"),
        ("0,1,0,1\n1,0,1,1\n2,1,1,0", "line 3: unexpected character '2'"),
        ("# glider\n#\n#", "line 1: .* could be a row"),
        ("#\n.\n# end", "line 3: .* could be a row"),
        ("1 1000\n2 0000\n3 0001\n4 0001", "line 2: .*numbered row of a matrix"),
        ("1,0; 2,1", "hardly touch.*'x,y'"),
        ("0,0; 1,0", "matrix or coordinates"),
        ("1,5;2,5;3,5", "with a row on each line"),
        ("   age  kids\n0  31  2\n1  32  2\n2  33  2", "not a pattern file"),
        ("age,kids\n31,2\n32,2\n33,2", "a table of 'age,kids'"),
        ("12, 12\n1,2\n2,3\n3,1\n3,2\n3,3", "line 1: .*the board's size or a live cell"),
        ("3 3\n" + PAIRS, "line 1: .*the board's size or a live cell"),
        ("# top\n.#\n..#\n###", "line 1: '# top' could be a row"),
        (".#\n..#\n###\n# end", "line 4: '# end' could be a row"),
        ("!Name: ship O.O\n" + PICTURE, "line 1: .* could be a row"),
        (".O.\n!next\n..O\nOOO", "line 2: this could start a second pattern, or be a part"),
        ("010\n111\n" + RLE, "line 3: this could start a second pattern, or be a part"),
        ("##.\n\n.##", "line 2: this blank line could be a row"),
        ("0 1 0\n\n0 0 1\n1 1 1", "line 2: this blank line could be a row"),
        (PAIRS + "***", "line 6: expected two integers"),
        ("[[0, 1, 0], [0, 0, 1 +]]", "neither JSON nor a Python literal"),
        ('{"a": [[1, 1, 1]], "b": [[1, 0, 1]]}', "there are several"),
        ("[[1, 1, 1], 5]", "with nothing else in it"),
        ("[ ] milk\n[x] eggs", "not RLE or another known format"),
        ("NaN,1,0\n0,0,1\n1,1,1", "line 1: .* could be a row"),
        ('"101", <- see\n"111",\n"111",', "line 1: .* could be a row"),
        ("x,y\nNaN,0\n2,1\n2,2", "line 2: expected two integers"),
        ("x,y\n1.5e+00,0\n2,1", "line 2: expected two integers"),
        ("a .O.\nb ..O\nc OOO", "no labels"),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", "line 1: .* could be a row"),
        ("x,y\n#N/A,0\n2,1\n2,2", "line 2: expected two integers"),
        ("x,y,z\n1,0,1\n1,1,1", "line 2: .* two integers"),
        ("#_#  top\n_#_\n_#_", "line 1: .* could be a row"),
        ("9 9\n" + PICTURE, "line 1: '9 9' is not the drawing's size"),
        ("# width height, then x y\n10 10\n" + PAIRS, "line 2: .*the board's size"),
        (str([(10, 10), *GLIDER]), "the board's size"),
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
        ("[[0,1,0],[0,null,1]]", "not 'None'"),
        ("[[[0,1,0],[1,1,1]],[[0,1,0],[1,1,1]]]", "give one drawing"),
        ("####\n# Glider\n####\n" + drawn(".", "#"), "a comment or a row of '#'"),
        ("Glider\n******\n" + drawn(".", "*"), "part of the title"),
        (PICTURE + "gun, generation 0, scale 1:4", "scaled down"),
        ("0,1\n1,0\n1,1", "matrix or coordinates.*'x,y'.*third column"),
        ("[[1, 1], [1, 0]]", "matrix or coordinates"),
        ("x,y\n1,0\n2,one\n2,2", "line 3: expected two integers"),
        ("x,y\n1,0\n2,1\n2,2.5", "line 4: expected two integers"),
        ("!\n2k@!", "no cells"),
        ("#Life 1.05\n#P\n.X.", "line 3: unexpected character 'X'"),
        ("xs6_33", "holds 4 cells"),
        ("  .BA.\n  C..C\n  .CC.\n", "a drawing in two marks"),
        ("#R WireWorld\n0210\n3003\n0330", "draw with two marks"),
    ],
)
def test_refusal_says_why(text, cause):
    with pytest.raises(sl.FormatError, match=cause):
        sl.loads(text)


@pytest.mark.parametrize("end", ["!", ""])
@pytest.mark.parametrize(
    "text", [HEADER + ".o.\n..o\nooo", "x = 0, y = 0, rule = WireWorld\n.BA.\nC..C\n.CC."]
)
def test_a_drawing_under_an_rle_header_is_refused(text, end):
    with pytest.raises(sl.FormatError, match="line 2: these rows would be read as one"):
        sl.loads(text + end)


def test_a_wrapped_row_of_states_brings_no_warning():
    assert quietly("x = 0, y = 0, rule = WireWorld\nBA2.\n3C!").to_rows() == [[2, 1, 0, 0, 3, 3, 3]]


def test_a_numbered_table_below_a_spreadsheets_title():
    text = "Glider,,,\n,,,\n,0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1"
    assert quietly(text).normalize().cells == GLIDER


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
        "import os\nimport sys\nsteps = [(0, 1), (1, 0), (1, 1), (2, 1)]",
        f'def glider():\n    return """\n{PICTURE}"""',
        "/*\n *\n **\n */\nint main() {\n  return 0;\n}",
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
    ],
)
def test_other_text_is_still_refused(text):
    with pytest.raises(sl.FormatError):
        sl.loads(text)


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
