"""A save leaves the new file or the old one, and nothing else."""

import errno
import os
import stat

import pytest

import sparselife as sl
from sparselife import formats

BLINKER = sl.Pattern([(0, 0), (1, 0), (2, 0)])


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.rle"
    path.write_text("precious")
    return path


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
def test_failed_save_changes_nothing(old, monkeypatch, step, failure):
    def fail(*_):
        raise failure

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(type(failure)) as caught:
        sl.save(BLINKER, old)
    assert old.read_text() == "precious"
    assert list(old.parent.iterdir()) == [old]
    assert getattr(caught.value, "filename", str(old)) == str(old)


def test_permissions_are_kept_or_follow_the_umask(old):
    usual = old.stat().st_mode
    old.chmod(0o640)
    sl.save(BLINKER, old)
    sl.save(BLINKER, old.with_name("new.rle"))
    assert stat.S_IMODE(old.stat().st_mode) == 0o640
    assert old.with_name("new.rle").stat().st_mode == usual


def test_symbolic_link_is_written_through(old):
    link = old.with_name("link.rle")
    link.symlink_to(old.name)
    sl.save(BLINKER, link)
    assert link.is_symlink()
    assert sl.load(old) == BLINKER


def test_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe.rle"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        sl.save(BLINKER, pipe)
        assert sl.load(reader) == BLINKER
    assert pipe.is_fifo()


def test_longest_file_name(tmp_path):
    path = tmp_path / ("n" * 251 + ".rle")
    sl.save(BLINKER, path)
    assert sl.load(path) == BLINKER


def test_bad_destination_is_known_before_writing(tmp_path):
    (tmp_path / "folder.rle").mkdir()
    with pytest.raises(IsADirectoryError):
        formats.check_writable(tmp_path / "folder.rle", BLINKER.rule)
    with pytest.raises(FileNotFoundError, match=r"missing/a\.rle"):
        formats.check_writable(tmp_path / "missing" / "a.rle", BLINKER.rule)
