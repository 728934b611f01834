"""Writing a published page. The tests in tests/web open one."""

import random
import subprocess
import sys

import pytest

import sparselife as sl
from tests.editor.driver import GLIDER, PATIENCE

ON_ATTRS_ALONE = """
import sys
sys.modules.update(dict.fromkeys(["numpy", "numba", "PIL", "anywidget", "starlette", "fastapi"]))
from sparselife.cli import main
sys.exit(main(["publish", "gosper gun", "-g", "100", "-o", sys.argv[1]]))
"""


def test_the_base_install_writes_the_same_page_as_any_other(tmp_path):
    command = [sys.executable, "-c", ON_ATTRS_ALONE, tmp_path / "base.html"]
    subprocess.run(command, check=True, timeout=PATIENCE)
    sl.publish(sl.named("gosper gun").advance(100), tmp_path / "full.html")
    assert (tmp_path / "base.html").read_bytes() == (tmp_path / "full.html").read_bytes()


def test_a_vast_world_fits_if_it_is_regular(tmp_path):
    universe = sl.Universe(sl.named("gosper gun"))
    universe.advance(10**12)
    sl.publish(universe, tmp_path / "gun.html")
    assert (tmp_path / "gun.html").stat().st_size < 1_000_000


def test_a_page_over_2_mb_is_refused_and_the_old_one_is_kept(tmp_path):
    noise = GLIDER.with_labels(comments=[random.Random(1).randbytes(1_000_000).hex()])
    (path := tmp_path / "page.html").write_text("old")
    with pytest.raises(sl.LimitError, match="too big to publish"):
        sl.publish(noise, path)
    assert path.read_text() == "old"


def test_a_page_must_be_named_as_one(tmp_path):
    with pytest.raises(ValueError, match="html"):
        sl.publish(GLIDER, tmp_path / "glider.rle")
    with pytest.raises(TypeError, match="runtime must be the URL"):
        sl.publish(GLIDER, tmp_path / "glider.html", runtime=3)
