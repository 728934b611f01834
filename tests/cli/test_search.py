import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress

import attrs
import psutil
import pytest

import sparselife as sl
from sparselife.cli import main, workers
from tests.cli.processes import PATIENCE, at_terminal, command_line, sparselife


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def soups_in(path):
    return json.loads(path.read_text())["soups"] if path.exists() else 0


def holds(text, haul):
    longest = {"longest": list(map(list, haul.longest))}
    return (attrs.asdict(haul) | longest).items() <= json.loads(text).items()


@contextmanager
def searching(*arguments):
    command, pipe = command_line("search", *arguments), subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, process_group=0) as search:
        try:
            yield search
        finally:
            with suppress(ProcessLookupError):
                os.killpg(search.pid, signal.SIGKILL)


def test_the_report_gives_a_command_that_shows_the_rarest_find(capsys):
    assert main(["search", "5", "--seed", "it's ", "--rule", "B38/S23", "--workers", "1"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("5 soups, ")
    words = shlex.split(lines[-1].partition("sparselife play")[2])
    assert main(["census", *words, "--json"]) == 0
    rarest = lines[lines.index("", 2) - 1].split()[-1]
    assert rarest in json.loads(capsys.readouterr().out)["census"]


def test_soups_that_grow_are_listed(capsys):
    assert main(["search", "12", "--seed", "s", "--rule", "B2/S", "--workers", "1"]) == 0
    assert "s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 and 2 more" in capsys.readouterr().out


def test_a_file_supplies_its_seed_rule_and_count(capsys, tmp_path):
    path = tmp_path / "haul.json"
    haul = sl.soup_search(1_001, seed="s", rule="B/S2", checkpoint=path)
    assert main(["search", "-o", str(path), "--json", "--workers", "1"]) == 0
    assert holds(capsys.readouterr().out, haul)
    assert main(["search", "-o", str(path), "--seed", "t", "--workers", "1"]) == 1
    assert "seed 's'" in capsys.readouterr().err
    assert holds(path.read_text(), haul)


def test_progress_at_a_terminal():
    with at_terminal("search", "1e9", "--workers", "1") as terminal:
        assert "of 1,000,000,000 soups" in terminal.read_until("soups")


@pytest.mark.parametrize(
    "ending", ["ctrl-c", "hang up", "terminate", "terminate all", "kill", "kill a worker"]
)
def test_resuming_loses_nothing_and_no_worker_is_left(tmp_path, ending):
    path = tmp_path / "haul.json"
    with searching("1e9", "--seed", "s", "--workers", 2, "-o", path) as search:
        wait_for(lambda: soups_in(path))
        children = psutil.Process(search.pid).children(recursive=True)
        assert len(children) >= 2
        second = sparselife("search", "1e9", "--workers", 1, "-o", path)
        assert (second.returncode, "another search is using" in second.stderr) == (1, True)
        to_all = {
            "ctrl-c": signal.SIGINT,
            "hang up": signal.SIGHUP,
            "terminate all": signal.SIGTERM,
        }
        if ending in to_all:
            os.killpg(search.pid, to_all[ending])
        elif ending == "terminate":
            search.terminate()
        else:
            (search if ending == "kill" else children[-1]).kill()
        # The workers share these pipes, which close only when the last of them has gone.
        _, err = search.communicate(timeout=PATIENCE)
    saved = f"after {soups_in(path)} soups, saved"
    status, message = {
        "ctrl-c": (130, saved),
        "hang up": (129, saved),
        "terminate": (143, saved),
        "terminate all": (143, saved),
        "kill": (-signal.SIGKILL, ""),
        "kill a worker": (1, "worker process was killed"),
    }[ending]
    assert search.returncode == status
    assert message in err
    assert "Traceback" not in err
    count = soups_in(path) + 50
    assert sparselife("search", count, "--workers", 2, "-o", path).returncode == 0
    assert holds(path.read_text(), sl.soup_search(count, seed="s"))
    assert os.listdir(tmp_path) == ["haul.json"]


CTRL_C_AS_A_WORKER_STARTS = """
import multiprocessing, os, signal, sys
from sparselife.cli import main

def ctrl_c():
    signal.raise_signal(signal.SIGINT)  # the worker first, or its parent might end it in time
    os.killpg(0, signal.SIGINT)

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    os.register_at_fork(after_in_child=ctrl_c)
    sys.exit(main(["search", "1e9", "--workers", "2"]))
ctrl_c()  # a spawned worker imports this file
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_ctrl_c_as_a_worker_starts(tmp_path, method):
    script = tmp_path / "script.py"
    script.write_text(CTRL_C_AS_A_WORKER_STARTS)
    options = {"capture_output": True, "text": True, "process_group": 0, "timeout": PATIENCE}
    search = subprocess.run([sys.executable, script, method], **options)
    assert (search.returncode, "Traceback" in search.stderr) == (130, False)


@pytest.mark.parametrize(("platform", "started"), [("win32", 61), ("linux", 62)])
def test_windows_gets_no_more_workers_than_it_allows(monkeypatch, platform, started):
    monkeypatch.setattr(ProcessPoolExecutor, "submit", lambda *_: Future())
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        with workers.local_processes(62) as pool:
            assert pool._max_workers == started


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as running:
        yield running


def kill_a_worker(cluster):
    """Its nanny then starts another."""
    os.kill(next(iter(cluster.workers.values())).pid, signal.SIGKILL)


def test_a_dask_executor_takes_a_search_again_straight_after_an_abort(cluster):
    def abort(_):
        raise KeyboardInterrupt

    expected = sl.soup_search(60, seed="again")
    with cluster.get_client() as client:
        search = {"seed": "again", "executor": client.get_executor()}
        for _ in range(8):
            with pytest.raises(KeyboardInterrupt):
                sl.soup_search(60, progress=abort, **search)
            assert sl.soup_search(60, **search) == expected


def test_a_dask_executor_survives_a_killed_worker(cluster):
    killed_at = []

    def progress(done):
        if done > 100 and not killed_at:
            killed_at.append(done)
            kill_a_worker(cluster)

    with cluster.get_client() as client:
        haul = sl.soup_search(1_500, seed="d", executor=client.get_executor(), progress=progress)
        client.wait_for_workers(2)
    assert killed_at[0] < 1_500
    expected = sl.soup_search(1_500, seed="d")
    assert (haul, haul.longest) == (expected, expected.longest)


def test_the_command_survives_a_killed_dask_worker(cluster):
    address, count = cluster.scheduler_address, 4_000
    with searching(count, "--seed", "d", "--scheduler", address, "--json") as search:
        wait_for(lambda: len(cluster.scheduler.tasks) > 2)
        kill_a_worker(cluster)
        assert search.poll() is None
        out, err = search.communicate(timeout=PATIENCE)
    assert (search.returncode, err) == (0, "")
    assert holds(out, sl.soup_search(count, seed="d"))


def test_a_scheduler_that_is_not_there(capsys, monkeypatch):
    monkeypatch.setattr("sparselife.cli.workers._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert main(["search", "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}"]) == 1
    assert "cannot reach a Dask scheduler" in capsys.readouterr().err


def test_a_scheduler_needs_the_cluster_extra(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert main(["search", "--scheduler", "unused"]) == 1
    assert "[cluster]" in capsys.readouterr().err
