import errno
import json
import multiprocessing
import os
import pickle
import shutil
import sys
from collections import Counter
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count as counting

import attrs
import pytest

import sparselife as sl
from tests.analysis.cases import FOLDER

KEPT = FOLDER / "checkpoint-v1.json"  # never to be rewritten: such files must always open
KEPT_2 = FOLDER / "checkpoint-v2.json"


def test_a_search_is_the_sum_of_its_soups():
    seeds = [f"7{number}" for number in range(15)]
    censuses = {seed: sl.settle(sl.soup(16, 16, seed=seed)).census for seed in seeds}
    haul = sl.soup_search(len(seeds), seed=7)
    assert (haul.soups, haul.unsettled) == (len(seeds), [])
    assert haul.census == sum(map(Counter, censuses.values()), Counter())
    assert list(haul.census.values()) == sorted(haul.census.values(), reverse=True)
    for code in haul.census:
        assert haul.samples[code] == [seed for seed in seeds if code in censuses[seed]][:10]


@pytest.mark.parametrize("symmetry", ["C1", "C2_2", "D8_1", "1x256"])
def test_the_census_and_the_longest_lived_are_those_of_settle(symmetry):
    seeds = [f"l_{number}" for number in range(16)]
    ashes = {seed: sl.settle(sl.soup(16, 16, seed=seed, symmetry=symmetry)) for seed in seeds}
    haul = sl.soup_search(len(seeds), seed="l_", symmetry=symmetry)
    assert haul.census == sum((Counter(ash.census) for ash in ashes.values()), Counter())
    seeds.sort(key=lambda seed: -ashes[seed].lifespan)
    assert haul.longest == [(seed, ashes[seed].lifespan) for seed in seeds[:10]]


def test_of_equal_lifespans_the_earlier_soup_comes_first():
    haul = sl.soup_search(14, seed="s", rule="B/S")
    assert haul.longest == [(f"s{number}", 1) for number in range(10)]


def test_the_longest_lived_are_pickled_but_stay_out_of_equality_and_repr():
    haul = sl.soup_search(3, seed="s")
    bare = attrs.evolve(haul, longest=None)
    assert (bare, hash(bare), repr(bare), bare.longest) == (haul, hash(haul), repr(haul), None)
    assert len(attrs.evolve(haul, soups=0).longest) == 3
    assert pickle.loads(pickle.dumps(haul)).longest == haul.longest


def test_soups_that_grow_are_listed():
    haul = sl.soup_search(3, seed="s", rule="B2/S")
    assert (haul.soups, haul.census, haul.unsettled) == (3, {}, ["s0", "s1", "s2"])
    assert haul.longest == []


def test_executors_change_nothing_and_are_left_running():
    expected = sl.soup_search(300, seed="x")
    spawn = multiprocessing.get_context("spawn")
    for executor in (ThreadPoolExecutor(3), ProcessPoolExecutor(2, mp_context=spawn)):
        with executor:
            assert sl.soup_search(300, seed="x", executor=executor) == expected
            assert executor.submit(abs, -1).result() == 1


class Procrastinator(Executor):
    """Runs nothing until a result is asked for, and then all that waits, newest first."""

    def __init__(self):
        self.waiting, self.longest_queue, self.submitted = [], 0, 0

    def submit(self, function, *arguments):
        future = Future()

        def result():
            while self.waiting:
                waiting, *call = self.waiting.pop()
                waiting.set_result(call[0](*call[1:]))
            return Future.result(future)

        future.result = result
        self.waiting.append((future, function, *arguments))
        self.submitted += 1
        self.longest_queue = max(self.longest_queue, len(self.waiting))
        return future


def test_few_batches_are_in_flight_and_may_finish_in_any_order(monkeypatch):
    monkeypatch.setattr("sparselife.support.machine.cores", lambda: 2)
    executor, done = Procrastinator(), []
    haul = sl.soup_search(400, seed="x", executor=executor, progress=done.append)
    expected = sl.soup_search(400, seed="x")
    assert (haul, haul.longest) == (expected, expected.longest)
    assert executor.longest_queue == 8 < executor.submitted
    assert done == sorted(set(done))
    assert done[-1] == 400


def test_an_executor_is_never_sent_the_same_call_twice():
    calls = []

    class Recorder(ThreadPoolExecutor):
        def submit(self, *call):
            calls.append(call)
            return super().submit(*call)

    with Recorder(1) as executor:
        for _ in range(2):
            sl.soup_search(4, seed="x", executor=executor)
    assert len(set(calls)) == len(calls) == 2


def test_a_worker_with_another_version_is_refused(monkeypatch):
    class Elsewhere(ThreadPoolExecutor):
        def submit(self, *call):
            monkeypatch.setattr("sparselife.analysis.search.__version__", "9.9")
            return super().submit(*call)

    with Elsewhere(1) as executor, pytest.raises(sl.SparseLifeError, match=r"has sparselife 9\.9"):
        sl.soup_search(4, seed="x", executor=executor)


def test_resuming_after_ctrl_c(tmp_path):
    def interrupt(done):
        if done > 20:
            raise KeyboardInterrupt

    path, done = tmp_path / "haul.json", []
    with pytest.raises(KeyboardInterrupt):
        sl.soup_search(10**30, seed="x", checkpoint=path, progress=interrupt)
    saved = json.loads(path.read_text())["soups"]
    haul = sl.soup_search(200, seed="x", checkpoint=path, progress=done.append)
    assert done[0] > saved > 20
    assert haul == sl.soup_search(200, seed="x") == sl.soup_search(200, seed="x", checkpoint=path)
    assert os.listdir(tmp_path) == ["haul.json"]


class InterruptionError(Exception):
    pass


def raising_at_line(number):
    """A trace function that raises at the nth line run by the search's own bookkeeping."""
    lines = counting()

    def trace(frame, event, _):
        if not frame.f_code.co_filename.endswith(("search.py", "haul.py")):
            return None
        if event == "line" and next(lines) == number:
            raise InterruptionError
        return trace

    return trace


def test_an_exception_at_any_line_leaves_the_checkpoint_exact(tmp_path, monkeypatch):
    monkeypatch.setattr("sparselife.analysis.search._FIRST_BATCH", 1)
    monkeypatch.setattr("sparselife.analysis.search._LARGEST_BATCH", 1)
    monkeypatch.setattr("sparselife.analysis.search._CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    path, search = tmp_path / "haul.json", {"seed": "h", "rule": "B2/S34H"}
    exact = json.loads(json.dumps([attrs.asdict(sl.soup_search(n, **search)) for n in range(4)]))
    sl.soup_search(1, checkpoint=path, **search)
    start, reached, tracer = path.read_bytes(), set(), sys.gettrace()
    for line in counting():
        path.write_bytes(start)
        sys.settrace(raising_at_line(line))
        try:
            sl.soup_search(3, checkpoint=path, **search)
            break
        except InterruptionError:
            pass
        finally:
            sys.settrace(tracer)
        stored = json.loads(path.read_text())
        assert exact[stored["soups"]].items() <= stored.items(), line
        assert os.listdir(tmp_path) == ["haul.json"], line
        reached.add(stored["soups"])
    assert reached == {1, 2, 3}


@pytest.mark.parametrize("spelling", ["haul.json", "link", "here/haul.json", "folder/../haul.json"])
def test_a_second_search_on_one_checkpoint_is_refused(tmp_path, monkeypatch, spelling):
    path = tmp_path / "haul.json"
    monkeypatch.chdir(tmp_path)
    os.symlink(path, "link")
    os.symlink(".", "here")
    os.mkdir("folder")

    def intrude(_):
        before = path.read_bytes()
        with ThreadPoolExecutor() as thread:
            second = thread.submit(sl.soup_search, 20, seed="x", checkpoint=spelling)
            neighbour = thread.submit(sl.soup_search, 1, seed="x", checkpoint="folder/haul.json")
        with pytest.raises(sl.SparseLifeError, match=f"{spelling}: another search is using"):
            second.result()
        assert (path.read_bytes(), neighbour.result().soups) == (before, 1)

    sl.soup_search(8, seed="x", checkpoint=path, progress=intrude)
    assert sl.soup_search(20, seed="x", checkpoint=spelling) == sl.soup_search(20, seed="x")
    assert sorted(os.listdir()) == ["folder", "haul.json", "here", "link"]


def test_a_checkpoint_with_the_longest_name(tmp_path):
    path = tmp_path / ("\u00e9" * 125 + ".json")
    assert sl.soup_search(1, seed="x", checkpoint=path).soups == 1
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("count", [12, 30])
def test_a_version_1_checkpoint_opens(tmp_path, count):
    path = shutil.copy(KEPT, tmp_path)
    haul = sl.soup_search(count, seed="kept-", checkpoint=path)
    assert haul == sl.soup_search(count, seed="kept-")


def test_a_version_1_checkpoint_is_said_to_lack_lifespans(tmp_path):
    path = shutil.copy(KEPT, tmp_path)
    assert sl.soup_search(12, seed="kept-", checkpoint=path).longest is None
    sl.soup_search(13, seed="kept-", checkpoint=path)
    haul = pickle.loads(pickle.dumps(sl.soup_search(14, seed="kept-", checkpoint=path)))
    assert haul.longest is None  # the longest of the last two are not those of the search


@pytest.mark.parametrize("count", [25, 35])
def test_a_version_2_checkpoint_opens(tmp_path, count):
    search = {"seed": "kept-", "symmetry": "D2_+1"}
    haul = sl.soup_search(count, checkpoint=shutil.copy(KEPT_2, tmp_path), **search)
    expected = sl.soup_search(count, **search)
    assert (haul, haul.longest) == (expected, expected.longest)


def altered(path=KEPT, **changes):
    return json.dumps(json.loads(path.read_text()) | changes).encode()


LONGEST = json.loads(KEPT_2.read_text())["longest"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (KEPT.read_bytes()[:200], "line"),
        (b"x = 1, y = 1\no!", "not a usable"),
        (b"\xff\x00\xfe", "not a usable"),
        (b"[" * 100_000, "not a usable"),
        (b"[]", "format"),
        (altered(version=3), "version is 3"),
        (altered(version=2), '"symmetry" is missing'),
        (altered(KEPT_2), r"symmetry D2_\+1, not .* symmetry C1"),
        (altered(KEPT_2, symmetry="D3"), "unknown symmetry"),
        (altered(KEPT_2, rule="B2/S34H"), "lacks the symmetry"),
        (altered(KEPT_2, longest=[["kept-1"]]), '"longest" is missing or damaged'),
        (altered(KEPT_2, longest=[["kept-25", 1]]), "not one of its 25 soups"),
        (altered(KEPT_2, longest=LONGEST[1:]), "does not fit"),
        (altered(KEPT_2, longest=LONGEST[::-1]), "does not fit"),
        (altered(KEPT_2, longest=LONGEST[:1] * 10), "does not fit"),
        (altered(KEPT_2, longest_from=10), "does not fit"),
        (altered(KEPT_2, longest_from=26, longest=[]), "does not fit"),
        (altered(version=True), "version"),
        (altered(rule="B36/S23"), "B36/S23"),
        (altered(rule="B9"), "unsupported rule"),
        (altered(seed="other", census={}, samples={}), "seed 'other'"),
        (altered(soups=-1), "soups"),
        (altered(soups=3), "not one of its 3 soups"),
        (altered(soups=99), "already holds 99"),
        (altered(unsettled=["stranger"]), "stranger"),
        (altered(census={}), "different objects"),
        (altered(census={"xp2_7": 1}, samples={"xp2_7": []}), "xp2_7"),
        (altered(census={"xp2_7": 0}, samples={"xp2_7": ["kept-0"]}), "xp2_7"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_foreign_file_is_left_alone(tmp_path, content, cause):
    path = tmp_path / "haul.json"
    path.write_bytes(content)
    with pytest.raises(sl.SparseLifeError, match=rf"haul\.json.*{cause}"):
        sl.soup_search(20, seed="kept-", checkpoint=path)
    assert path.read_bytes() == content


def test_a_bad_place_for_the_checkpoint_is_found_before_the_work(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing.haul\.json"):
        sl.soup_search(10**30, seed="x", checkpoint=tmp_path / "missing" / "haul.json")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(sl.FormatError, match="must be a file"):
        sl.soup_search(10**30, seed="x", checkpoint=tmp_path / "pipe")


def test_no_soups_and_bad_arguments():
    assert sl.soup_search(0, seed="x").census == {}
    with pytest.raises(ValueError, match="count"):
        sl.soup_search(-1, seed="x")
    with pytest.raises(sl.RuleError, match="unbounded"):
        sl.soup_search(1, seed="x", rule="B3/S23:T32,32")
    with pytest.raises(sl.RuleError, match="lacks the symmetry C4_1"):
        sl.soup_search(1, seed="x", rule="B2/S34H", symmetry="C4_1")


def test_a_search_outlasts_a_reader_that_blocks_its_saves(tmp_path, monkeypatch):
    monkeypatch.setattr("sparselife.analysis.search._CHECKPOINT_SECONDS", 0)
    replace, refused = os.replace, []

    def refuse(*paths):
        refused.append(paths)
        raise PermissionError(errno.EACCES, "open in another program")

    def progress(done):
        monkeypatch.setattr(os, "replace", refuse if done < 40 else replace)

    haul = sl.soup_search(40, seed="x", checkpoint=tmp_path / "haul.json", progress=progress)
    assert refused
    assert json.loads((tmp_path / "haul.json").read_text())["census"] == haul.census


def test_a_file_system_without_locks_still_takes_a_checkpoint(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", flock)
    assert sl.soup_search(3, seed="x", checkpoint=tmp_path / "haul.json").soups == 3
    assert os.listdir(tmp_path) == ["haul.json"]
