import pytest

import sparselife as sl
from sparselife.cli import main
from tests.sources.test_collections import write, zipped


@pytest.mark.parametrize("suffix", ["rle", "mc", "cells", "lif"])
def test_every_written_format(capsys, tmp_path, suffix):
    path = tmp_path / f"gun.{suffix}"
    assert main(["convert", "gosper gun", str(path)]) == 0
    assert sl.load(path) == sl.named("gosper gun")
    assert capsys.readouterr() == ("", "")


def test_everything_survives_a_trip_through_macrocell(tmp_path):
    cells = [(-(10**30), 5), (7, 10**20)]
    pattern = sl.Pattern(cells, "B36/S23", generation=9, name="n", author="a", comments=["c"])
    first, middle, last = (str(tmp_path / name) for name in ("a.rle", "b.mc", "c.rle"))
    sl.save(pattern, first)
    assert main(["convert", first, middle]) == main(["convert", middle, last]) == 0
    assert (tmp_path / "c.rle").read_text() == sl.dumps(pattern)


def test_a_vast_macrocell_file_is_never_expanded(tmp_path):
    nodes = [f"{level} {level - 3} {level - 3} {level - 3} {level - 3}" for level in range(4, 64)]
    source = tmp_path / "vast.mc"
    source.write_text("\n".join(["[M2]", "$.**$.**$", *nodes]))
    assert main(["convert", str(source), str(tmp_path / "copy.mc"), "--rule", "HighLife"]) == 0
    copy = sl.Universe.load(tmp_path / "copy.mc")
    assert (copy.population, str(copy.rule)) == (4**61, "B36/S23")


def test_a_format_that_would_lose_the_rule_leaves_the_old_file(capsys, tmp_path):
    path = tmp_path / "old.cells"
    path.write_text("O\n")
    assert main(["convert", "highlife-replicator", str(path)]) == 1
    assert "B36/S23" in capsys.readouterr().err
    assert path.read_text() == "O\n"


RLE = "x = 3, y = 1, rule = B3/S23\n3o!\n"
MARKED = "x = 3, y = 1, rule = LifeHistory\nABC!\n"
RULE_FILE = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n"


@pytest.mark.parametrize("command", ["convert {0} {0}", "run {0} -g 2 -o {0}"])
@pytest.mark.parametrize(
    ("name", "text", "options", "lost"),
    [
        ("a.rle", RLE * 3, "", "all its patterns but the first"),
        ("a.cells", "!Name: a\nOO\n!Name: b\nOOO\n", "", "all its patterns but the first"),
        ("a.rle", "My notes\n" + RLE, "", "the text around its pattern"),
        ("a.json", '{"rows": [[1, 1, 1]], "by": "me"}', "--format rle", "the text around"),
        ("a.lif", "#Life 1.05\n#D Mine\n#P 0 0\n***\n", "", "its name, author, comments"),
        ("a.cells", "#P 5 5\n" + RLE, "", "its position"),
        ("a.cells", ".....\n.OOO.\n.....\n", "", "the dead cells around its pattern"),
        ("a.rle", MARKED, "--no-keep-states", "its marks"),
        ("a.rle", MARKED, "--rule Life", "its marks"),
        ("a.rle", "#C apgcode: xs4_33\n" + RLE, "", "a comment whose apgcode"),
        ("a.rle", RLE + RULE_FILE, "", "its rule file"),
        ("a.zip", zipped({"a.rle": RLE, "README": "Mine"}), "--format rle", "the rest of the"),
    ],
)
def test_an_input_is_never_replaced_with_less(capsys, tmp_path, command, name, text, options, lost):
    write(tmp_path, {name: text})
    before = (tmp_path / name).read_bytes()
    assert main([*command.format(tmp_path / name).split(), *options.split()]) == 1
    assert f"is the input, and would lose {lost}" in capsys.readouterr().err
    assert (tmp_path / name).read_bytes() == before


def test_the_input_is_known_by_any_way_of_naming_it(tmp_path, monkeypatch):
    write(tmp_path, {"own/mine.rle": RLE * 2, "a.svg": RLE, "a.csv": "1,1,1"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARSELIFE_PATH", "own")
    (tmp_path / "link.rle").symlink_to("own/mine.rle")
    with open("link.rle") as file:
        monkeypatch.setattr("sys.stdin", file)
        for pattern in ("link.rle", "mine", "-"):
            assert main(["convert", pattern, "own/mine.rle"]) == 1
    for command in ("render a.svg -o a.svg", "plot a.csv -g 1 -o a.csv"):
        assert main(command.split()) == 1
    assert main(["predecessor", "link.rle", "-o", "link.rle"]) == 1
    assert [len(list(sl.load_all(name))) for name in ("own", "a.svg", "a.csv")] == [2, 1, 1]
    assert main(["convert", "glider", "link.rle"]) == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rle", "#N a\n" + MARKED + "Seen at last.\n"),
        ("a.rle", "x = 1, y = 1, rule = Mine\nA!\n" + RULE_FILE),
        ("a.cells", "!Name: a\n! Mine\nO\n.OO\n"),
        ("a.lif", "#Life 1.06\n5 5\n"),
    ],
)
def test_an_input_that_loses_nothing_may_be_replaced(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    before = sl.load(path)
    assert main(["convert", str(path), str(path)]) == 0
    after = sl.load(path)
    assert (after, after.name, after.comments) == (before, before.name, before.comments)
