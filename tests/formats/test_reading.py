"""Files as people have them: those with one meaning are read, the rest refused by name."""

import bz2
import gzip
import io
import tarfile
import warnings
import zipfile

import pytest

import sparselife as sl

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
HEADER = "x = 3, y = 3, rule = B3/S23\n"
RLE = HEADER + "bo$2bo$3o!\n"
GLIDERS = {
    "rle": "#N Glider\n#C caf\xe9\n" + RLE,
    "headerless rle": "bo$\n2bo$3o!\n",
    "plaintext": "!Name: Glider\n.O\n..O\nOOO\n",
    "bare picture": ".*.\n..*\n***\n",
    "dblife": "! glider\n1k1h@!\n.O\n2.O\n3O\n",
    "xlife": "#A\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "life 1.05": "#Life 1.05\n#N\n#P 0 0\n.*\n..*\n***\n",
    "life 1.06": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "macrocell": "[M2] (x)\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "mcell": "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2.A$3A\n",
    "apgcode": "xq4_456\n",
}


def zipped(*texts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        file.writestr("README.txt", "Some patterns.")
        for number, text in enumerate(texts):
            file.writestr(f"{number}.txt", text)
    return packed.getvalue()


def each_line(template):
    return lambda text: "".join(template.format(line) for line in text.splitlines())


RESAVINGS = {
    "crlf": each_line("{}\r\n"),
    "cr": each_line("{}\r"),
    "crlf converted twice": each_line("{}\r\r\n"),
    "trailing spaces": each_line("{} \t\n"),
    "indented": each_line("\t  {}\n"),
    "indented with no-break spaces": each_line("\xa0\xa0{}\n"),
    "quoted mail": each_line("> {}\n"),
    "twice quoted mail": each_line(">> {}\n"),
    "zero-width characters": lambda text: "\u200b".join(text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "no final newline": str.rstrip,
    "blank lines around": lambda text: f"\n \n{text}\n\n",
    "ctrl-z": lambda text: text + "\x1a",
    "nul padding": lambda text: text.encode() + bytes(100),
    "two byte order marks": lambda text: "\ufeff\ufeff" + text,
    "title": lambda text: "My favourite ship, no 2\n\n" + text,
    "code tags": lambda text: f"[code]\n{text}[/code]\n",
    "inline code tags": lambda text: f"Look! [CODE]{text.rstrip()}[/CODE] Nice, no?",
    "forum copy": lambda text: "Code: Select all\n\n" + text,
    "markdown": lambda text: f"Try this:\n\n```text\n{text}```\n\nIt moves.\n",
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped(text),
    "gzipped utf-16": lambda text: gzip.compress(text.encode("utf-16")),
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
}


def quietly(data):
    with warnings.catch_warnings(action="error"):
        return sl.loads(data)


@pytest.mark.parametrize("resaving", RESAVINGS)
@pytest.mark.parametrize("format", GLIDERS)
def test_resaved_file_gives_the_clean_result(format, resaving):
    clean, pattern = quietly(GLIDERS[format]), quietly(RESAVINGS[resaving](GLIDERS[format]))
    assert pattern == sl.Pattern(GLIDER)
    name = clean.name or ("0" if resaving == "zip" else None)
    assert (pattern.name, pattern.comments) == (name, clean.comments)


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = B3 / S23 bo$ 2bo$ 3o! a note",
        "x = 3, y = 3 bo$2bo$3o!",
        "x=3 y=3 rule=Conway's Life\nbo$2bo$3o!",
        "x = 3, y = 3,\nrule = B3/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule =\nbo$2bo$3o!",
        "x = 0, y = 0, rule = 23/3,\nbo$2bo$3o!",
        "x = 3, y = 3, rule = S23/B3, skip = 2, fps = 10\nbo$2bo$3o!",
        "x = 3, y = 3, h = -1, v = -1, rule = Life # the usual\nbo$2bo$3o!",
        "#r B36/S23\n" + RLE,
        "#Life 1.05\n#D old\n" + RLE,
        "#Rabbits and #Oscillators\n" + RLE,
        "`bo$2bo$3o!`",
        "<pre>\n" + RLE + "</pre>",
        "#C no header\nbo$2bo\n#C more\n$3o",
        HEADER + "bo$\n#C half way! 3o\n2bo$3o!",
        HEADER + "b o $ 2 b o $ 3\no !",
        HEADER + "1b01o$002bo1$003o3$2!",
        HEADER + ".A$2.A$3A!",
        HEADER + "bx$2by$zoz!",
        HEADER + "bo$2bo$3o",
        "Look:\n[code].O\n..O\nOOO[/code]",
        RLE + "Notes\n@RULE Other\n[code]",
        HEADER + "[[ ZOOM 4\n  THEME 6 ]]\nbo$2bo$3o!",
        RLE + "#C [[ PASTET 30 PASTE 2o$2o! 9 9 PASTET EVERY 8 4 PASTE o! ]]",
        'Run:\n```sh\nls\n```\n```json\n{"a": [1, 2]}\n```\n```\n' + RLE + "```",
        "7 7\n#Life 1.06\n(1, 0)\n(2, 1)\n[0, 2],\n1;2\n2 2",
        "! It runs in HighLife too, which is B36/S23.\n.O\n..O\nOOO",
        "bo$2bo$3o!\nIt also works in B36/S23.",
        "#C Rule: B36/S23\n" + RLE,
        "#C a picture\n.o\n..o\nooo",
        ".O.\n      ..O\n      OOO",
        "#P\n.*\n\n..*\n***",
        "#Life 1.05\n#P\n.*\n2.*\n3*",
        "#Life 1.05\n#P 1 0\n*\n.*\n**\n#P 0 2\n**",
        "#Life 1.05\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#Life 1.06\n#D twice\n2\t2\n+1 0\n 2  1\n0,2\n1 2\n2 2",
        "#MCell 4.20\n#L .B$2.aC$\n#L 3A",
        "XQ4_456",
    ],
)
def test_odd_glider(text):
    assert quietly(text) == sl.Pattern(GLIDER)


@pytest.mark.parametrize(
    ("tags", "corner"),
    [
        ("#R -5 7", (-5, 7)),
        ("#P 3 4\n#C between", (3, 4)),
        ("#C first\n#CXRLE Pos=-1,2\n#P 3 4", (-1, 2)),
        (f"#CXRLE Gen=3 Pos={10**40},0", (10**40, 0)),
    ],
)
def test_rle_position(tags, corner):
    assert sl.loads(f"{tags}\n{RLE}") == sl.Pattern(GLIDER).translate(*corner)


@pytest.mark.parametrize(
    ("header", "corner"),
    [
        ("x = 3, y = 3, rule = B3/S23:T8,6", (-1, -1)),
        ("x = 0, y = 0, rule = B3/S23:T8,6", (-4, -3)),
        ("x = 9, y = 3, rule = B3/S23:T8,6", (-4, -3)),
        ("x = 3, y = 9, rule = B3/S23:T0,6", (0, -3)),
        ("x = 3, y = 3, rule = LifeHistory:T0,6", (-1, -1)),
        *[(f"#r B3/S23:{grid}", (0, 0)) for grid in ("T9,9", "P0,9", "K8*,6", "C9,7", "S9")],
        ("#CXRLE Pos=-2,-1\n#r B3/S23:T9,9", (-2, -1)),
        ("#r B3/S23:T9,9\nx = 3, y = 3", (-1, -1)),
        ("#r B3/S23:T9,9\nx = 0, y = 0", (-4, -4)),
        ("x = 3, y = 3\n#r B3/S23:T9,9", (0, 0)),
    ],
)
def test_rle_placement_on_a_bounded_grid(header, corner):
    assert sl.loads(header + "\nbo$2bo$3o!").bounds == sl.Box(*corner, 3, 3)


@pytest.mark.parametrize(
    "text",
    [
        "#R 23/36\nx = 1, y = 1\no!",
        "rule = HighLife\nx = 1, y = 1\no!",
        "!Rule: B36/S23\nO",
        "! rule = HighLife (B36/S23)\nO",
        "**Rule:** HighLife\no!",
        "B36/S23\no!",
        "!B36/S23\nO",
        "!Rule string: B36/S23 (HighLife)\nO",
        "- Rule: `B36/S23`\n```\no!\n```",
        "#C rule 23/36\no!",
        '# "rule": "B36/S23"\nx,y\n0,0',
        "x = 1, y = 1\no!\nrule = HighLife",
        "1, B36/S23, 0, 0, 1, o$!",
        "o! B36/S23",
        '{"world": {"x, y": [[0, 0]], "Rulestring": "23/36"}}',
        "#Life 1.05\n#R 23/36\n#P\n*",
        "#Life 1.06\n#R B36/S23\n0 0",
        "#MCell\n#GAME Generations\n#RULE 23/36/2\n#L A",
    ],
)
def test_rule_is_found(text):
    assert sl.loads(text) == sl.Pattern([(0, 0)], "B36/S23")


def test_long_runs_are_exact():
    pattern = sl.loads(f"x = 0, y = 0\no4294967297b5000o{10**30}$12b99o!")
    wide = {(4294967298 + x, 0) for x in range(5000)}
    assert pattern.cells == {(0, 0)} | wide | {(12 + x, 10**30) for x in range(99)}


def test_runs_are_whole_across_the_blocks_of_a_long_body():
    pattern = sl.loads("x = 0, y = 0\n" + "123b2o11bo" * 20_000 + "!")
    assert pattern.cells == {(137 * n + x, 0) for n in range(20_000) for x in (123, 124, 136)}


def test_labels():
    pattern = sl.loads('#N One\n#O Me\n#N Two\n#C "Hi"\n#C\n#D   set in\n#other\n' + RLE + "after")
    assert (pattern.name, pattern.author) == ("One", "Me")
    assert pattern.comments == ("Two", '"Hi"', "", "  set in", "other", "after")
    pattern = sl.loads("!Name: One\n!Author: Me\n!It\u2019s odd\nO")
    assert (pattern.name, pattern.author, pattern.comments) == ("One", "Me", ("It\u2019s odd",))


def test_a_byte_that_is_not_text_is_kept_as_an_escape(tmp_path):
    (path := tmp_path / "old.rle").write_bytes(b"#C caf\xe9\r#C caf\xc3\xa9\n" + RLE.encode())
    assert sl.load(path).comments == ("caf\\xe9", "caf\xe9")
    path.write_bytes(b"#C \x93caf\xe9\x94\n" + RLE.encode())
    with path.open(encoding="cp1252") as file:
        assert sl.load(file).comments == ("\u201ccaf\xe9\u201d",)


@pytest.mark.parametrize(
    ("text", "comments"),
    [
        (RLE + "One.\n\n  Two, with `code`.\n", ("One.", "", "  Two, with `code`.")),
        (RLE.rstrip() + " 2 blobs\n#C more\n#R 1 2", ("2 blobs", "more", "R 1 2")),
        (
            RLE + "CB 1,1,1,1\n10 20 30\n40 50 60",
            ("CB 1,1,1,1", "10 20 30", "40 50 60"),
        ),
        (f"Look:\n[code]{RLE}Mine.[/code]\nBye", ("Mine.",)),
        ("{{LV:Viewer|" + RLE + "#C [[ ZOOM 8 ]]}}", ("[[ ZOOM 8 ]]",)),
        ('"bo$2bo$3o!"', ()),
    ],
)
def test_notes_after_the_cells_are_comments_and_are_saved_again(text, comments):
    pattern = quietly(text)
    assert (pattern, pattern.comments) == (sl.Pattern(GLIDER), comments)
    assert quietly(sl.dumps(pattern)).comments == comments


def test_multi_state_macrocell_can_give_its_live_cells():
    def live(text):
        return sl.loads("[M2]\n#R LifeHistory\n1 1 2 4 3\n" + text, keep_states=False).cells

    assert live("") == {(-1, 0), (0, 1)}
    assert live("2 0 0 0 1\n") == {(0, 1), (1, 2)}
    assert live("2 0 0 0 1\n3 0 2 0 0\n4 3 0 0 0\n") == {(-2, -5), (-1, -4)}


def test_macrocell_of_one_leaf():
    assert sl.loads("[M2]\n*$").cells == {(-4, -3)}


def test_deep_macrocell():
    chain = "".join(f"{level} {level - 3} 0 0 0\n" for level in range(4, 3001))
    assert sl.loads("[M2]\n*$\n" + chain).cells == {(-(2**2999), 1 - 2**2999)}


def test_mcell_is_centred_on_its_board_as_in_golly():
    pattern = sl.loads("#MCell 4\n#GAME Life\n#RULE 23/3\n#BOARD 11x9\n#L AAAA$A")
    assert (str(pattern.rule), pattern.bounds) == ("B3/S23:P11,9", sl.Box(-1, 0, 4, 2))


def tarred():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as file:
        member = tarfile.TarInfo("glider.rle")
        member.size = len(RLE) + 1
        file.addfile(member, io.BytesIO(b"\n" + RLE.encode()))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        ("#N Nothing\n#C here", "no cells"),
        ("!Name: nothing", "no cells"),
        ("bob", "not a pattern"),
        ("2024", "not a pattern"),
        ("3.14 2.5\n", "expected two integers"),
        ("1. A", "not a pattern"),
        ("$1.50!", "not a pattern"),
        ("$5", "not a pattern"),
        ("3 books, 2 boots!", "not a pattern"),
        ("Dear Bob\n...\n", "not a pattern"),
        ("[section]\nkey = 1", "not a pattern"),
        ("1 2\n3 4", "#Life 1.06"),
        (f"<html><pre>\n{RLE}</pre>", "HTML"),
        ('<?xml version="1.0"?>', "XML"),
        ('{"rle": "bo$2bo$3o!"}', "JSON"),
        ("[[0, 1], [1, 0]]", "JSON"),
        ("{\\rtf1\n" + RLE, "RTF"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0", "Git LFS"),
        ("https://example.org/glider.rle", "web address"),
        ("@RULE Wire\n@TABLE", "rule table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary data"),
        (b"%PDF-1.7\n" + RLE.encode(), "PDF"),
        (bytes(range(256)), "not a pattern"),
        pytest.param(zipped(RLE, RLE), "holds several files; load_all", id="zip of two"),
        pytest.param(zipped(), "no pattern file is in it", id="zip of none"),
        pytest.param(tarred(), "binary data", id="tar"),
        (bz2.compress(RLE.encode()), "binary data"),
        (gzip.compress(RLE.encode(), mtime=0)[:-9], "damaged or cut short"),
        (gzip.compress(RLE.encode(), mtime=0)[:-8] + bytes(8), "gzip data is damaged"),
        (b"\xb7\xb7O\nOOO\nOOO", "could be a row"),
        (HEADER + "bo$2bo", "line 2: the file is cut short"),
        (HEADER + "bo$2bo$", "cut short"),
        (HEADER + "bo$2bo$3", "cut short"),
        (HEADER + "bo$2bo$o2b", "cut short"),
        (HEADER, "line 1: the file is cut short"),
        ("x = 0, y = 0, rule = B3/S2", "cut short"),
        ("[M2]\n*$\n**$\n4 0 0 0 2\n", "cut short"),
        ("[M2]", "cut short"),
        ("[M2]\n#R B3", "cut short"),
        ("[M2]\n#R B3/S23\n.*$..", "cut short"),
        ("#MCell\n#L .A$3.", "cut short"),
        ("#Life 1.05", "cut short"),
        ("#Life 1.05\n#P 0 0\n**\n#P 5 5", "line 4: the file is cut short"),
        ("#MCell\n#L A3", "cut short"),
        ("[[0, 1, 0],\n [0, 0, 1],", "line 1: the file is cut short"),
        ("#Life 1.06 7 7\n0 0", "line 1: '#Life 1.06 7 7' adds cells"),
        ("#Life 1.06\n#P 1 1\n0 0", "line 2: '#P 1 1' belongs in Life 1.05"),
        ("#A\n#I block 5 5\n0 0", "line 2: '#I block 5 5' adds cells"),
        (RLE + "#C [[ RLE a 2o!\n#C PASTE a 9 9 ]]", "line 4: a LifeViewer script adds cells"),
        (RLE + "#C [[ PASTET 9 PASTE o! PASTET EVERY 30 PASTE o! ]]", "adds cells with PASTE"),
        ("[[ RANDOMIZE ]]\n" + RLE, "RANDOMIZE"),
        ("#C a ship 2o$\nbo$2bo$3o!", "line 1: this line may end in the first cells"),
        ("x = 3\nbo$2bo$3o!", "line 1: expected an RLE header"),
        ("#MCell\n#L A\nA", "line 3: an MCell line must start with '#'"),
        ("#MCell\n#BOARD 9x9\n#WRAP 2\n#L A", "line 3: #WRAP must be 0 or 1"),
        ("#CXRLE Pos=1,1 Pos=2,2\n" + RLE, "repeats Pos="),
        ("xp2_0", "holds no cells"),
        ("#C one\nx = three, y = 3\no!", "line 2: expected an RLE header"),
        (HEADER + "bo$\n#C fine\n\n2bq$3o!", "line 5: unexpected character 'q'"),
        ("bo$2bq$3o!", "line 1: unexpected character 'q'"),
        (HEADER + "bo$ #C no\n3o!", "line 2: unexpected character '#'"),
        (HEADER + "-3o!", "line 2: unexpected character '-'"),
        (HEADER + "\u0663o!", "line 2: unexpected character"),
        (HEADER + "o$\n0o!", "line 3: a run has a count of 0"),
        (HEADER + "A$\n.B!", "line 3: a cell has state 2"),
        (HEADER + "yO!", "state 255"),
        ("x = 1, y = 1, rule = LifeHistory\nG!", "state 7"),
        ("#CXRLE Pos=1.5,2\n" + RLE, "line 1: expected Pos=x,y"),
        ("#CXRLE Gen=-1\n" + RLE, "line 1: expected Gen="),
        ("!x\n.O\n.X\n", "line 3: unexpected character 'X'"),
        ("!x\n.O.\n#.#\n", "line 3: unexpected character '#'"),
        ("#Life 1.05\n#P 1\n*", "line 2: expected two integers"),
        ("#Life 1.06\n0 0\n1 2 3", "line 3: expected two integers"),
        ("#Life 1.07\n0 0", "version"),
        ("[M1]\n*$", "version"),
        ("[M2]\n*********$", "line 2: a leaf"),
        ("[M2]\n$$$$$$$$*$", "line 2: a leaf"),
        ("[M2]\n*$\n4 1 0 0", "line 3: expected a macrocell leaf"),
        ("[M2]\n*$\n4 2 0 0 0", "line 3: node 2 is used before"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3: a node of level 5 holds node 1"),
        ("[M2]\n1 0 2 0 0", "line 2: a cell has state 2"),
        ("[M2]\n#G soon\n*$", "line 2: expected a generation"),
        ("[M2]\n#FRAMES 2 0 1^0\n*$", "timeline"),
        ("#MCell\n#L A$\n#L A?", "line 3: unexpected character '?'"),
        ("#MCell\n#BOARD big\n#L A", "line 2: expected a board"),
        ("#MCell\n#GAME Life", "no #L line"),
        ("xs5_33", "holds 4 cells"),
        ("xp2_7y", "malformed apgcode"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
        ("zz_LINEAR", "holds no cells"),
    ],
)
def test_refusal_names_the_file_and_the_cause(data, cause, tmp_path):
    path = tmp_path / "suspect.rle"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    with pytest.raises(sl.FormatError) as refusal:
        sl.load(path)
    assert cause in str(refusal.value).removeprefix(str(path))
    assert str(refusal.value) == f"{refusal.value.place}: {refusal.value.cause}"
    assert refusal.value.place.startswith(str(path))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#C\nx = 1, y = 1, rule = B4/S5L\nB?!", "line 2: .*triangular"),
        ("x = 1, y = 1, rule = B03/S23History\nA!", "B03/S23History.*does not flash"),
        ("!Rule: B36/S23\n!Rule: Seeds\nO", "line 2: .*two rules, B36/S23 and B2/S"),
        *[
            (f"{line}\nOOO", "line 1: .*may give the pattern's rule")
            for line in (
                "!Rule - 23/36",
                "!Name: a, Rule: Seeds",
                "!The rule is B2/S.",
                "!Birth: 36",
            )
        ],
        ("HighLife: bo$2bo$3o!", "may give the pattern's rule"),
        ("2, 23/36, 0, 0, 2, o$bo!", "may give the pattern's rule"),
        ("3o! 345/2/4", "may give the pattern's rule"),
        ('{"B": [3, 6], "S": [2, 3], "cells": [[1, 1, 1]]}', "the rule is given in 'b'"),
        ("!Rule: unheard of\nO", "line 1: unsupported rule"),
        ("The replicator (B36/S23)\n.O.\nOOO", "line 1: .*may give the pattern's rule"),
        ('{"birth": [2], "cells": [[1, 1, 1]]}', "the rule is given in 'birth'"),
        ("[M2]\n1 0 9 0 0\n#R JvN30", "line 3: unsupported rule 'JvN30'"),
        ("#MCell\n#GAME Margolus\n#RULE 23/3\n#L A", "line 2: unsupported rule.*Margolus"),
        ("#MCell\n#GAME Rules table\n#GOLLY Hutton33\n#L A", "unsupported rule 'Hutton33'"),
        ("#CXRLE Pos=3,0\nx = 2, y = 1, rule = B3/S23:T8,8\n2o!", "outside.*:T8,8"),
        ("[M2]\n#R B3/S23:P4,4\n*$", "outside.*:P4,4"),
    ],
)
def test_rule_refusal(text, cause):
    with pytest.raises(sl.RuleError, match=cause):
        sl.loads(text)


def test_open_files(tmp_path):
    path = tmp_path / "glider"
    path.write_bytes(RLE.encode("utf-16"))
    for file in (io.StringIO(RLE), io.BytesIO(path.read_bytes())):
        assert sl.load(file).cells == GLIDER
    with path.open(encoding="utf-8") as file, pytest.raises(sl.FormatError, match="binary mode"):
        sl.load(file)


def test_wrong_arguments(tmp_path):
    with pytest.raises(FileNotFoundError):
        sl.load(tmp_path / "missing.rle")
    with pytest.raises(TypeError, match="path or an open file"):
        sl.load(0)
    with pytest.raises(TypeError, match=r"load\(\) reads a file"):
        sl.loads(tmp_path)


@pytest.mark.parametrize(
    ("second", "line"),
    [("\n#N Block\nx = 2, y = 2\n2o$2o!", 3), ("x=2,y=2\n2o$2o!", 2), ("\n2o$2o!", 3)],
)
def test_second_pattern_after_the_end_gets_a_warning(second, line):
    with pytest.warns(sl.SparseLifeWarning, match=f"line {line}: a second pattern") as caught:
        assert sl.loads(HEADER + "3o!" + second) == sl.loads("3o!")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("text", "top"),
    [
        ("!Name: a\n\n\nOO\n", 2),
        ("\n\n!Name: a\n\n!b\n**\n", 1),
        ("Title\n\n#C a\n\n.o\n.o\n", 1),
        ("\n\nOO\n", 0),
        ("! a\n\n1 1 0\n0 1 1\n", 0),
    ],
)
def test_blank_lines_under_plaintext_comments_are_dead_rows(text, top):
    assert sl.loads(text).bounds.y == top


@pytest.mark.parametrize("comment", ["!note", "#CXRLE", "! Name: a\n#C b"])
@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("#Life 1.06\n", "5 5\n6 6\n7 8\n"),
        ("#Life 1.06\n1 0\n", "5 5\n"),
        ("#MCell 4\n#L A\n", "#L 2A\n"),
        ("[M2]\n*$\n", "4 1 0 0 1\n"),
    ],
)
def test_a_comment_of_another_format_ends_no_pattern(above, comment, below):
    assert sl.loads(f"{above}{comment}\n{below}") == sl.loads(above + below)
