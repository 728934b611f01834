"""`load_all` on files of many patterns, folders and archives."""

import gzip
import io
import os
import warnings
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.formats import blocks
from sparselife.support import reading

GLIDER, BLOCK, BLINKER = map(sl.named, ("glider", "block", "blinker"))
HIGH_GLIDER, EMPTY = GLIDER.with_rule("B36/S23"), sl.Pattern()


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def loaded(source):
    """The patterns, and the warnings as text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        patterns = list(sl.load_all(source))
    assert all(warning.category is sl.SparseLifeWarning for warning in caught)
    return patterns, [str(warning.message) for warning in caught]


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


CELLS = st.sets(st.tuples(st.integers(0, 80), st.integers(0, 4)), min_size=1, max_size=12)
FILES = st.tuples(CELLS, st.sampled_from(["rle", "cells", "lif", "mc"]), st.booleans())


@given(st.lists(FILES, min_size=1, max_size=5), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_joined_files_are_each_read_as_alone(files, line_end, gap):
    texts = [
        sl.dumps(
            sl.Pattern(cells, "B36/S23" if high and kind in ("rle", "mc") else "B3/S23")
            .translate(-3, 2)
            .with_labels(name=f"number {n}", comments=["Wow! 3o! x = 1, y = 1"]),
            kind,
        )
        for n, (cells, kind, high) in enumerate(files)
    ]
    joined = ("\n" * gap).join(texts).replace("\n", line_end)
    patterns, complaints = loaded(io.BytesIO(joined.encode()))
    assert not complaints
    alone = list(map(sl.loads, texts))
    assert [(p, p.name, p.comments) for p in patterns] == [(p, p.name, p.comments) for p in alone]


@pytest.mark.parametrize(
    "text",
    [
        "bo$2bo$3o!\n2o$2o!\n3o!\n",
        "bo$2bo$3o! 2o$2o!3o!",
        "bo$2bo$3o! glider\n`2o$2o!`\n3o!",
        "x = 3, y = 3\nbo$2bo$3o!x = 2, y = 2\n2o$2o!#N blinker\nx = 3, y = 1\n3o!",
        "x = 3, y = 3\nbo$2bo$3o\n#N block\nx = 2, y = 2\n2o$\n#C a remark!\n2o\nx=3,y=1\n3o!",
        "\ufeffx = 3, y = 3\nbo$2bo$3o!\n\x1a\ufeffx = 2, y = 2\r2o$2o!\r\ufeff3o!",
        "Look:\n[code]x = 3, y = 3\nbo$2bo$3o![/code]\nAnd\n[code]\n2o$2o!\n[/code]\n```\n3o!\n```",
        "> x = 3, y = 3\n> bo$2bo$3o!\n>\n> x = 2, y = 2\n> 2o$2o!\n> 3o!",
        "!Name: glider\n.O.\n..O\nOOO!Name: block\nOO\nOO\n! blinker.cells\n***",
        "Glider\n.O.\n..O\nOOO\n\nBlock\nOO.\nOO.\n\nBlinker:\nOOO\n...\n",
        "Glider\n010\n001\n111\n\nBlock\n110\n110\n\nBlinker\n111\n000\n",
        "Glider\n░█░\n░░█\n███\n:block: (p1)\n\t**\n\t**\n:blinker: (p2)\n\t***\n\t...\n",
        "#Life 1.05\n#P 1 0\n*\n#D more\n#P 0 1\n..*\n***\nxs4_33\n#Life 1.05\nx = 3, y = 1\n3o!",
        "# Glider\n.#.\n..#\n###\n\n# Block\n##\n##\n\n# Blinker\n###\n...",
        "Glider\n[ ][X]\n[ ][ ][X]\n[X][X][X]\nBlock\n|X|X|\n|X|X|\nBlinker\nOOO",
        "[code].O.\n..O\nOOO[/code]\n[code]OO\nOO[/code]\n[code]OOO[/code]\nBye",
        "```\n.O.\n..O\nOOO\n```\n```\nxs4_33\n```\n3o!",
    ],
)
def test_many_patterns_as_people_join_them(text):
    assert loaded(io.StringIO(text)) == ([GLIDER, BLOCK, BLINKER], [])


@pytest.mark.parametrize(
    "text",
    [
        "Glider\n.O.\n..O tip\nOOO",
        "!\n2k@!\nOO\nOO\n23.O15.3O\nOO\nOO",
        "#P 0 0\n**\n**\n#P 5 5\n**\n**",
        "#\n# ------\n# Notes\n#\nx = 3, y = 1\n3o!",
        "3o!\n@RULE Mine\n@TABLE\n0,1,0,1\n1,1,0,0",
        "x,y\n0,1\n1,1\n# the rest\n1,0\n0,0",
        '[{"rows": [\n"OO",\n"OO"\n], "rule": "B2/S"}, {"rows": [\n"O.",\n"OO"\n]}]',
    ],
)
def test_what_only_seems_two_drawings_is_not_cut(text):
    patterns, complaints = loaded(io.StringIO(text))
    assert len(patterns + complaints) == 1


def test_prose_is_limited(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_PROSE_LINES", 4)
    patterns, (complaint,) = loaded(io.StringIO("Some words\n" * 5 + "3o!"))
    assert not patterns
    assert "too many lines" in complaint


def test_a_damaged_drawing_spoils_no_other():
    text = "!Name: a\n???\n!Name: b\nOO\nOO\n3o!\n.O. top\n..O\nOOO\nOOO"
    patterns, complaints = loaded(io.StringIO(text))
    assert patterns == [BLOCK, BLINKER]
    assert [complaint[:8] for complaint in complaints] == ["skipped "] * 2


def test_a_long_list_of_coordinates_is_cut_from_its_neighbours():
    pairs = "x,y\n" + "".join(f"{x},7\n" for x in range(50))
    patterns, complaints = loaded(io.StringIO("Block\nOO\nOO\n!Name: line\n" + pairs + "3o!"))
    assert (patterns, complaints) == ([BLOCK, sl.loads(pairs), BLINKER], [])


def test_matrices_are_cut_apart():
    text = "[[0, 1, 0], [0, 0, 1], [1, 1, 1]]\n[[1 1 0]\n [1 1 0]]\n\n[(0, 0), (1, 0), (2, 0)]"
    assert loaded(io.StringIO(text)) == ([GLIDER, BLOCK, BLINKER], [])


def test_an_empty_pattern_keeps_its_place():
    texts = [sl.dumps(p, kind) for kind in ("cells", "lif", "mc", "rle") for p in (EMPTY, BLOCK)]
    assert loaded(io.StringIO("".join(texts))) == ([EMPTY, BLOCK] * 4, [])


def test_comments_go_with_the_pattern_that_they_are_about():
    text = "#N a\n3o!\n#C [[ ZOOM 4 ]]\nSome notes\n\n"
    text += "#N b\n#r 23/36\nA title\n\nx = 3, y = 3\nbo$2bo$3o!"
    (first, second), _ = loaded(io.StringIO(text))
    assert (first, first.name) == (BLINKER, "a")
    assert (second, second.name, second.comments) == (HIGH_GLIDER, "b", ())


def test_a_rule_above_a_list_of_codes_holds_until_the_next():
    text = "#r B36/S23\nxs4_33\nxp2_7\n#r B3/S238\noops\nxs4_33\nxs4_33\n3o!\nxs4_33"
    patterns, (complaint,) = loaded(io.StringIO(text))
    assert [str(p.rule) for p in patterns] == ["B36/S23"] * 2 + ["B3/S238"] * 2 + ["B3/S23"] * 2
    assert "line 5:" in complaint


def test_errors_count_the_lines_of_the_whole_file(tmp_path):
    lines = ["3o!", "", "#N bad", "x = 3, y = 3", "bo$", "2bq!", "2o$2o!", "x = 3, y = 3", "bo$2"]
    write(tmp_path, {"many.rle": "\n".join(lines)})
    patterns, (error, cut) = loaded("many.rle")
    assert patterns == [BLINKER, BLOCK]
    assert error.startswith("skipped many.rle, line 6: ")
    assert cut.startswith("skipped many.rle, line 9: the file is cut short")


@pytest.mark.parametrize("text", ["", "Dear reader", "<html>\n3o!\n2o$2o!\n</html>"])
def test_what_is_no_pattern_is_warned_of_once(text):
    patterns, (complaint,) = loaded(io.StringIO(text))
    assert not patterns
    assert complaint.startswith("skipped <file>")


COLLECTION = {
    "._glider.rle": b"\0\5\x16\7",
    "_README_.txt": "These are patterns.",
    "__MACOSX/glider.rle": b"\0\5\x16\7",
    "a/glider.cells": sl.dumps(GLIDER, "cells"),
    "a/glider.rle.gz": gzip.compress(b"bo$2bo$3o!"),
    "b.rle": "x = 1, y = 1, rule = NoSuchRule\nA!",
    "c.lua": "local g = golly()",
    "d.zip": zipped({"inner\\two.txt": "2o$2o!\n3o!", "Some.rule": "@RULE Some"}),
}


@pytest.mark.parametrize("form", ["folder", "archive", "open file"])
def test_a_collection(tmp_path, form):
    write(tmp_path, {"all": zipped({"a/": "", **COLLECTION})} if form != "folder" else {})
    write(tmp_path / "all", COLLECTION if form == "folder" else {})
    before = sorted(tmp_path.rglob("*"))
    source = io.BytesIO((tmp_path / "all").read_bytes()) if form == "open file" else "all"
    patterns, (complaint,) = loaded(source)
    assert patterns == [GLIDER, GLIDER, BLOCK, BLINKER]
    assert [pattern.name for pattern in patterns] == ["glider", "glider", "two", "two"]
    assert "/b.rle, line 1: " in complaint
    assert sorted(tmp_path.rglob("*")) == before


def test_a_file_is_read_only_when_its_turn_comes(tmp_path):
    write(tmp_path, {"1.rle": "3o!", "2.rle": "not yet"})
    patterns = sl.load_all(tmp_path)
    assert next(patterns) == BLINKER
    write(tmp_path, {"2.rle": "2o$2o!"})
    assert list(patterns) == [BLOCK]


def test_links_and_pipes_in_a_folder(tmp_path):
    write(tmp_path, {"all/sub/a.rle": "3o!", "elsewhere/b.rle": "2o$2o!"})
    links = {"sub/up": "..", "x": "../elsewhere", "y.rle": "y.rle", "z.zip": "gone"}
    for name, target in links.items():
        (tmp_path / "all" / name).symlink_to(target)
    os.mkfifo("all/pipe.rle")
    patterns, complaints = loaded("all")
    assert patterns == [BLINKER, BLOCK]
    assert [text.partition(":")[0] for text in complaints] == [
        "skipped all/y.rle",
        "skipped all/z.zip",
    ]


def test_a_folder_that_cannot_be_listed(monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "scandir", refuse)
    assert loaded(".") == ([], ["skipped .: cannot be read: Permission denied"])


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        (8, 1, "encrypted"),
        (10, zipfile.ZIP_BZIP2, "not supported"),
        (10, zipfile.ZIP_LZMA, "not supported"),
        (16, 0, "CRC"),
        (27, 0x7F, "too large"),
    ],
)
def test_a_bad_member_is_named_and_passed(field, value, cause):
    data = bytearray(zipped({"bad\x1b.rle": "2o$2o!", "good.rle": "3o!"}))
    data[data.index(b"PK\1\2") + field] = value  # in its entry in the archive's directory
    patterns, (complaint,) = loaded(io.BytesIO(data))
    assert patterns == [BLINKER]
    assert "bad\\x1b.rle" in complaint
    assert cause in complaint


def test_no_damage_to_an_archive_is_a_crash_or_a_misread():
    whole = zipped({"a.rle": "#C " + "padding " * 9 + "\nbo$2bo$3o!", "b.rle": "3o!"})
    for at in range(4, len(whole)):
        patterns, _ = loaded(io.BytesIO(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]))
        assert set(patterns) <= {GLIDER, BLINKER}
    assert "cut short" in loaded(io.BytesIO(whole[:-30]))[1][0]


def test_archives_are_read_only_so_deep():
    data = zipped({"a.rle": "3o!"})
    for _ in range(4):
        data = zipped({"inner.zip": data, "b.rle": "2o$2o!"})
    patterns, (complaint,) = loaded(io.BytesIO(data))
    assert patterns == [BLOCK] * 4
    assert "deep" in complaint


def test_the_size_limits_hold(tmp_path, monkeypatch):
    nodes = [f"{level} {level - 3} {level - 3} {level - 3} {level - 3}" for level in range(4, 30)]
    vast = "\n".join(["[M2]", "$.**$.**$", *nodes])
    write(tmp_path, {"a.mc": vast, "b.rle": "3o!" + " " * 999, "c.rle": "3o!"})
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 999)
    patterns, (cells, size) = loaded(".")
    assert patterns == [BLINKER]
    assert "a.mc: too many live cells" in cells
    assert "b.rle: too large" in size
    assert "b.rle: too large" in loaded("b.rle")[1][0]


def test_a_wrong_argument_fails_at_once():
    with pytest.raises(FileNotFoundError):
        sl.load_all("missing.zip")
    with pytest.raises(TypeError, match="a path or an open file"):
        sl.load_all(b"3o!")
