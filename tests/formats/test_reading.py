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
    "gzip twice": lambda text: gzip.compress(gzip.compress(text.encode())),
    "gzipped utf-16": lambda text: gzip.compress(text.encode("utf-16")),
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ("utf-8-sig", "latin-1", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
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
    assert (pattern.name, pattern.comments) == (clean.name, clean.comments)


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
        "x = 3, y = 3, rule = LifeSuper\nBpA$2XG$AWC!",
        "x = 3, y = 3, rule = b3/s23history\nBA$2DC$3E!",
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
        "x = 1, y = 1, rule = B36/S23History\nA!",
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
    assert pattern.comments == ("Two", '"Hi"', "", "  set in", "other")
    pattern = sl.loads(b"!Name: One\n!Author: Me\n!It\x92s odd\nO")
    assert (pattern.name, pattern.author, pattern.comments) == ("One", "Me", ("It\u2019s odd",))


@pytest.mark.parametrize(
    ("lines", "comments"),
    [
        (b"#C \x93caf\xe9\x94 \x80", ("\u201ccaf\xe9\u201d \u20ac",)),
        (b"#C \x93CAF\xc9\x94", ("\u201cCAF\xc9\u201d",)),  # its last two bytes are valid UTF-8
        (b"#C a\x81b", ("a\x81b",)),
        (b"#C caf\xe9\r#C caf\xc3\xa9", ("caf\xe9", "caf\xe9")),
        (b"\xef\xbb\xbf#C caf\xc3\xa9\n#C caf\xe9", ("caf\xe9", "caf\xe9")),
    ],
)
def test_a_line_that_is_not_utf8_is_windows_1252(lines, comments):
    assert quietly(lines + b"\n" + RLE.encode()).comments == comments


def test_multi_state_macrocell_gives_its_odd_states():
    head = "[M2]\n#R LifeHistory\n1 1 2 4 3\n"
    assert quietly(head).cells == {(-1, 0), (0, 1)}
    assert quietly(head + "2 0 0 0 1\n").cells == {(0, 1), (1, 2)}
    assert quietly(head + "2 0 0 0 1\n3 0 2 0 0\n4 3 0 0 0\n").cells == {(-2, -5), (-1, -4)}


def test_macrocell_of_one_leaf():
    assert sl.loads("[M2]\n*$").cells == {(-4, -3)}


def test_deep_macrocell():
    chain = "".join(f"{level} {level - 3} 0 0 0\n" for level in range(4, 3001))
    assert sl.loads("[M2]\n*$\n" + chain).cells == {(-(2**2999), 1 - 2**2999)}


def test_mcell_is_centred_on_its_board_as_in_golly():
    pattern = sl.loads("#MCell 4\n#GAME Life\n#RULE 23/3\n#BOARD 11x9\n#L AAAA$A")
    assert (str(pattern.rule), pattern.bounds) == ("B3/S23:P11,9", sl.Box(-1, 0, 4, 2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "bo$2bo", "cut short"),
        (HEADER + "bo$2bo$", "cut short"),
        (HEADER + "bo$2bo$3", "cut short"),
        (HEADER, "cut short"),
        ("[M2]\n*$\n**$\n4 0 0 0 2\n", "cut short"),
        ("x = 2, y = 1, rule = LifeHistory\nAF!", "walls"),
        ("[M2]\n#R LifeHistory\n1 1 6 0 0", "walls"),
        ("!Rule: B36/S23\nOO", "only a comment"),
    ],
)
def test_warning(text, cause):
    with pytest.warns(sl.SparseLifeWarning, match=cause) as caught:
        sl.loads(text)
    assert caught[0].filename == __file__


def archive(kind):
    packed = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(packed, "w") as file:
            file.writestr("glider.rle", "\n" + RLE)
    else:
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
        ("3.14 2.5\n", "not a pattern"),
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
        (b"\x89PNG\r\n\x1a\n", "binary data"),
        (b"%PDF-1.7\n" + RLE.encode(), "binary data"),
        (bytes(range(256)), "binary"),
        pytest.param(archive("zip"), "binary data", id="zip"),
        pytest.param(archive("tar"), "binary data", id="tar"),
        (bz2.compress(RLE.encode()), "binary data"),
        (gzip.compress(RLE.encode(), mtime=0)[:-9], "gzip data is cut short"),
        (gzip.compress(RLE.encode(), mtime=0)[:-8] + bytes(8), "gzip data is damaged"),
        (RLE.encode("utf-16")[:-1], "damaged utf-16"),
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
        (HEADER + "bo$2bo$3o\n" + RLE, "line 3: a second pattern"),
        ("2o$2o!\n" + RLE, "line 1: there are cells above the header"),
        ("#CXRLE Pos=1.5,2\n" + RLE, "line 1: expected Pos=x,y"),
        ("#CXRLE Gen=-1\n" + RLE, "line 1: expected Gen="),
        ("!x\n.O\n.X\n", "line 3: unexpected character 'X'"),
        ("!x\n.O.\n#.#\n", "line 3: unexpected character '#'"),
        ("#Life 1.05\n#P 1\n*", "line 2: expected two integers"),
        ("#Life 1.06\n0 0\n1 2 3", "line 3: expected two integers"),
        ("#Life 1.06\n0 0\n#Life 1.06\n1 1", "line 3: a second pattern"),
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
        ("xs4_33\nxp2_7", "line 2: expected one apgcode"),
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
    assert str(refusal.value).startswith(str(path))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#C\nx = 1, y = 1, rule = R5,C0,M1,S3..5,B3..4,NM\nB?!", "line 2: .*Larger than Life"),
        ("x = 1, y = 1, rule = B03/S23History\nA!", "B03/S23History.*without B0"),
        ("[M2]\n1 0 9 0 0\n#R JvN29", "line 3: unsupported rule 'JvN29'"),
        ("#MCell\n#GAME Margolus\n#RULE 23/3\n#L A", "line 2: unsupported rule.*Margolus"),
        ("#MCell\n#GAME Rules table\n#GOLLY Hutton32\n#L A", "unsupported rule 'Hutton32'"),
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
    [("\n#N Block\nx = 2, y = 2\n2o$2o!", 4), ("x=2,y=2\n2o$2o!", 2), ("\n2o$2o!", 3)],
)
def test_second_pattern_after_the_end_gets_a_warning(second, line):
    with pytest.warns(sl.SparseLifeWarning, match=f"line {line}: a second pattern"):
        assert sl.loads(HEADER + "3o!" + second) == sl.loads("3o!")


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
