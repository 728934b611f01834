"""A save leaves the new file or the old one, and nothing else."""

import errno
import itertools
import os
import stat
import subprocess
from contextlib import redirect_stdout

import pytest

import sparselife as sl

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


@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"])
@pytest.mark.parametrize("mode", ["a", "w"])
def test_open_descriptor_is_written_to_where_it_stands(tmp_path, folder, mode):
    if not os.path.isdir(folder):
        pytest.skip(f"needs {folder}")
    (tmp_path / "descriptors").symlink_to(folder)
    (tmp_path / "link.rle").symlink_to("next")
    with open(tmp_path / "log", mode) as log, redirect_stdout(log):
        (tmp_path / "next").symlink_to(f"descriptors/{log.fileno()}")
        print("before")
        sl.save(BLINKER, tmp_path / "link.rle")
        print("after")
    assert (tmp_path / "log").read_text() == f"before\n{sl.dumps(BLINKER)}after\n"


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="needs /proc")
def test_output_of_another_process_is_appended_to(tmp_path):
    path = tmp_path / "log"
    path.write_text("before\n")
    with path.open("a") as log, subprocess.Popen("cat", stdin=subprocess.PIPE, stdout=log) as cat:
        (tmp_path / "link.rle").symlink_to(f"/proc/{cat.pid}/fd/1")
        sl.save(BLINKER, tmp_path / "link.rle")
    assert path.read_text() == f"before\n{sl.dumps(BLINKER)}"


def test_descriptor_that_is_open_for_reading_is_refused(tmp_path):
    path = tmp_path / "input"
    path.write_text("kept")
    with path.open() as file:
        (tmp_path / "link.rle").symlink_to(f"/dev/fd/{file.fileno()}")
        with pytest.raises(OSError, match=r"Bad file descriptor.*link\.rle"):
            sl.save(BLINKER, tmp_path / "link.rle")
    assert path.read_text() == "kept"


def refuse_as_windows_does(monkeypatch, winerror, times):
    """Make `os.replace` fail as it does while another program has the file open."""
    replace, tries = os.replace, itertools.count()

    def refusing(source, target):
        if next(tries) >= times:
            return replace(source, target)
        error = PermissionError(errno.EACCES, "Access is denied", source)
        error.winerror = winerror
        raise error

    monkeypatch.setattr(os, "replace", refusing)


@pytest.mark.parametrize("winerror", [5, 32])
def test_save_waits_for_a_reader_on_windows(monkeypatch, old, winerror):
    refuse_as_windows_does(monkeypatch, winerror, times=3)
    sl.save(BLINKER, old)
    assert sl.load(old) == BLINKER


def test_save_gives_up_on_a_reader_that_stays(monkeypatch, old):
    before = old.read_bytes()
    refuse_as_windows_does(monkeypatch, 5, times=1000)
    with pytest.raises(PermissionError, match=f"open in another program.*{old.name}"):
        sl.save(BLINKER, old)
    assert (old.read_bytes(), list(old.parent.iterdir())) == (before, [old])


def test_longest_file_name(tmp_path):
    path = tmp_path / ("n" * 251 + ".rle")
    sl.save(BLINKER, path)
    assert sl.load(path) == BLINKER


def test_bad_destination_is_known_before_writing(tmp_path):
    (tmp_path / "folder.rle").mkdir()
    with pytest.raises(IsADirectoryError):
        sl.save(BLINKER, tmp_path / "folder.rle")
    with pytest.raises(FileNotFoundError, match=r"missing/a\.rle"):
        sl.save(BLINKER, tmp_path / "missing" / "a.rle")
