"""Timing, peers and tables, for all the benchmarks."""

import gc
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import sparselife as sl

REPEATS = 5
_LEAST_SECONDS, _MOST_REPEATS = 0.3, 30
misses = []

_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)


def seconds(action):
    gc.collect()
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def least_of(measure, repeats=REPEATS):
    """Work of a few milliseconds is repeated more, since one hiccup can double its time."""
    times = [measure() for _ in range(repeats)]
    while sum(times) < _LEAST_SECONDS and len(times) < _MOST_REPEATS:
        times.append(measure())
    return min(times)


def best(action, repeats=REPEATS):
    return least_of(lambda: seconds(action), repeats)


def check(ours, expected, what):
    if ours != expected:
        sys.exit(f"WRONG ANSWER for {what}: {ours}, expected {expected}")


def time_run(path, generations, population, **settings):
    """The best time to advance a fresh Universe and count its cells. Loading is left out."""

    def measure():
        universe = sl.Universe.load(path, **settings)
        time_taken = seconds(lambda: (universe.advance(generations), universe.population))
        check(universe.population, population, f"{Path(path).name} with {settings}")
        return time_taken

    return least_of(measure)


def in_new_process(code, **environment):
    """Run some Python, and return the JSON on the last line that it prints."""
    output = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        check=True,
        capture_output=True,
        text=True,
    ).stdout
    return json.loads(output.splitlines()[-1])


# Linux only. Resident memory in bytes: `now` and `peak`, and `reset` to start the peak afresh.
MEMORY_PROBES = """
import json, re, time
def _status(key):
    return 1024 * int(re.search(key + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
now, peak = lambda: _status("VmRSS"), lambda: _status("VmHWM")
def reset():
    with open("/proc/self/clear_refs", "w") as refs:
        refs.write("5")
    return now()
"""


@cache
def golly_folder():
    if not (shutil.which("bgolly") and shutil.which("dpkg")):
        sys.exit("this needs bgolly and its patterns, from Debian's package: apt install golly")
    listing = subprocess.run(["dpkg", "-L", "golly"], capture_output=True, text=True, check=True)
    return next(
        Path(line).parent for line in listing.stdout.split("\n") if line.endswith("/Patterns")
    )


def golly_file(name):
    return next((golly_folder() / "Patterns").rglob(name))


def bgolly(algorithm, path, generations):
    command = ["bgolly", "-a", algorithm, "-M", "4000", "-m", str(generations)]
    command += ["-s", f"{golly_folder() / 'Rules'}/"]
    command += ["-i", str(generations)] if generations else []
    return subprocess.run([*command, path], capture_output=True, text=True, check=True).stdout


def golly_load(algorithm, path):
    return best(lambda: bgolly(algorithm, path, 0))


@cache
def golly_run(algorithm, path, generations):
    """bgolly's time, less that of only loading the file, and its population."""
    outputs = []
    total = best(lambda: outputs.append(bgolly(algorithm, path, generations)), repeats=3)
    reached, population = re.findall(r"^([\d,]+): ([\d,]+)", outputs[0], re.MULTILINE)[-1]
    check(int(reached.replace(",", "")), generations, "bgolly's generation")
    return total - golly_load(algorithm, path), int(population.replace(",", ""))


def have_lifelib():
    return find_spec("lifelib") is not None


def against(ratio, *, least=None, most=None, what):
    """Spell a ratio, and note it if it misses its target."""
    if (least is not None and ratio < least) or (most is not None and ratio > most):
        misses.append(f"{what}: {ratio:.2f}, target {least if most is None else most}")
    return f"{ratio:.2f}x"


def spell(time_taken):
    return f"{time_taken:.2f} s" if time_taken >= 1 else f"{1000 * time_taken:.3g} ms"


def print_table(title, heading, rows):
    print(f"### {title}\n")
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
