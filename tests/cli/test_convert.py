import pytest

import sparselife as sl
from sparselife.cli import main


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
