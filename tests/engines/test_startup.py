"""What a fresh process imports, compiles and caches."""

import os
import re
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import sparselife as sl
from sparselife.engines.jit import LIBRARIES, background, cache
from tests.cli.processes import sparselife
from tests.engines.strategies import ENGINES

ACORN = "import sparselife as sl; print(len(sl.named('acorn').advance(5206, engine='hashlife')))"
# Measuring coverage would make the compiler take twice as long.
UNMEASURED = {"COVERAGE_PROCESS_CONFIG": "", "COVERAGE_PROCESS_START": ""}
WITHOUT_FAST = "import sys; sys.modules.update(numba=None, llvmlite=None, numpy=None)\n"
ANNOUNCING = (
    "from sparselife.engines.jit import compile_listeners; compile_listeners.append(print)\n"
)

# Compiling is slow, so this compiler process hands over code that the real one made for the suite.
# It is noisy, notes each library that it is asked for, and does not finish while `hold` exists.
STAND_IN = """
import pathlib, sys, time, types

def compile_library(modules):
    from sparselife.engines.jit import LIBRARIES
    (name,) = (name for name in LIBRARIES if LIBRARIES[name] == modules)
    folder = pathlib.Path(__file__).parent
    with open(folder / "asked", "a") as asked:
        print(name, file=asked)
    while (folder / "hold").exists():
        time.sleep(0.02)
    if (folder / "fault").exists():
        exec((folder / "fault").read_text())
    return (folder / f"{name}.code").read_bytes()

if sys.flags.safe_path:  # only in the compiler's process
    print("hi")
    compiler = types.SimpleNamespace(compile_library=compile_library)
    sys.modules["sparselife.engines.jit.compiler"] = compiler
"""


@pytest.fixture
def cold_cache(tmp_path):
    """The environment for an empty cache in `tmp_path`, which the stand-in fills."""
    for name in LIBRARIES:
        (tmp_path / f"{name}.code").write_bytes(background.compiled(name, wait=True))
    (tmp_path / "sitecustomize.py").write_text(STAND_IN)
    yield {"SPARSELIFE_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    (tmp_path / "hold").unlink(missing_ok=True)


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )


def output(process):
    text = process.communicate(timeout=300)[0]
    assert process.returncode == 0
    return text.strip()


def compilers(folder):
    """The processes that are compiling into a cache."""
    return [
        process
        for process in psutil.process_iter(["cmdline", "environ"])
        if "compile_missing(*" in " ".join(process.info["cmdline"] or ())
        and (process.info["environ"] or {}).get("SPARSELIFE_CACHE_DIR") == str(folder)
    ]


def wait_for_compiler(folder):
    while compilers(folder):  # the suite's timeout bounds this
        time.sleep(0.1)


def test_importing_loads_no_engine_reader_or_view():
    code = "import sys, sparselife; print(*sys.modules)"
    assert not re.search(r"sparselife\.(engines|formats|views|objects)", output(python(code)))


def test_a_small_job_imports_nothing_heavy():
    code = """
import itertools, sys, time
time.thread_time = time.perf_counter = itertools.count(0, 20e-6).__next__
import sparselife as sl
sl.named("gosper-glider-gun").advance(300), sl.named("glider").advance(10**50)
sl.identify(sl.named("pulsar")), sl.settle(sl.named("diehard"))
print({"numba", "llvmlite", "numpy"} & set(sys.modules))"""
    # The clock is a fake one, since on a busy machine these jobs would not be small.
    assert output(python(code)) == "set()"


def test_the_compiled_engines_run_and_trade_cells_without_numpy():
    code = """
import sys, sparselife as sl
for engine in ("tiles", "hashlife", "auto"):
    universe = sl.Universe(sl.named("acorn"), engine=engine)
    universe.advance(5206)
    saved = sl.loads(sl.dumps(universe.pattern(universe.bounds), "macrocell"))
    print(universe.population, len(saved.advance(2, engine=engine)))
print({"numba", "numpy"} & set(sys.modules))"""
    assert output(python(code)).splitlines() == ["633 633"] * 3 + ["set()"]


def test_without_the_extra_a_long_job_says_once_how_to_get_it():
    code = """
import warnings, sparselife as sl
def stop(generation):
    if caught:
        raise StopIteration
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    sl.named("acorn").advance(100)
    print(len(caught))
    for _ in range(2):
        try:
            sl.Universe(sl.soup(99, 99, seed=1, rule="B37/S23")).advance(10**6, progress=stop)
        except StopIteration:
            print(len(caught))
print(caught[0].category.__name__, caught[0].message)
try:
    sl.Universe(sl.named("acorn"), engine="tiles")
except sl.MissingExtraError as error:
    print(error)"""
    *counts, warning, error = output(python(WITHOUT_FAST + code)).splitlines()
    assert counts == ["0", "1", "1"]
    assert warning.startswith("SparseLifeWarning")
    assert all('pip install ".[fast]"' in text for text in (warning, error))


def test_the_cache_survives_a_race_damage_and_a_noisy_compiler(tmp_path, cold_cache):
    def run():
        return python(ANNOUNCING + ACORN, **cold_cache)

    for racer in [run(), run()]:
        assert output(racer).endswith("633")
    wait_for_compiler(tmp_path)
    assert sorted((tmp_path / "asked").read_text().split()) == sorted(LIBRARIES)
    assert output(run()) == "633"
    (engine,), (kernel,) = tmp_path.glob("hashlife-*"), tmp_path.glob("life-*")
    kernel.write_bytes(kernel.read_bytes()[:100])
    damaged = bytearray(engine.read_bytes())
    damaged[len(damaged) // 3] ^= 1
    engine.write_bytes(damaged)
    announcement, answer = output(run()).splitlines()
    assert (announcement.startswith("compiling the fast engines"), answer) == (True, "633")
    assert output(run()) == "633"
    wait_for_compiler(tmp_path)


def test_a_plain_processor_with_bounds_checks_and_no_cache(tmp_path):
    (tmp_path / "file").touch()
    code = """
import sparselife as sl
universe = sl.Universe(sl.named("acorn"), engine="hashlife", max_memory=1_000_000)
universe.advance(5206)
print(len(universe.pattern(universe.bounds)))"""
    settings = {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1", **UNMEASURED}
    unwritable = str(tmp_path / "file" / "cache")
    assert (
        output(python(code, SPARSELIFE_CACHE_DIR=unwritable, TMPDIR=str(tmp_path), **settings))
        == "633"
    )


def run_on_tiles(environment):
    return sparselife("run", "glider", "-g", 4, "--engine", "tiles", env=environment)


def times_compiled(folder):
    return (folder / "asked").read_text().split().count("tiles")


def test_a_failure_is_told_and_not_repeated_until_asked(tmp_path, cold_cache):
    (tmp_path / "fault").write_text("raise ValueError('no such luck')")
    first, second = run_on_tiles(cold_cache), run_on_tiles(cold_cache)
    assert ("compiling the" in first.stderr, "compiling the" in second.stderr) == (True, False)
    for text in (first.stderr, second.stderr, sparselife("info", env=cold_cache).stdout):
        assert "ValueError: no such luck" in text
    assert (second.returncode, times_compiled(tmp_path)) == (1, 1)
    assert sparselife("info", "--compile", env=cold_cache).returncode == 1
    assert times_compiled(tmp_path) == 2
    (tmp_path / "fault").unlink()
    assert sparselife("info", "--compile", env=cold_cache).returncode == 0
    wait_for_compiler(tmp_path)
    assert not list(tmp_path.glob("failure-*"))


def test_a_failure_that_nobody_waited_for_is_remembered(tmp_path, cold_cache):
    (tmp_path / "fault").write_text("raise ValueError('no such luck')")
    (tmp_path / "hold").touch()
    assert sparselife("run", "acorn", "-g", 5206, env=cold_cache).returncode == 0
    (tmp_path / "hold").unlink()
    wait_for_compiler(tmp_path)
    later = sparselife("run", "acorn", "-g", 5206, env=cold_cache)
    assert "population  633" in later.stdout
    (warning,) = later.stderr.splitlines()
    assert "no such luck" in warning


def test_a_new_numba_gets_a_new_try(tmp_path, cold_cache):
    (tmp_path / "numba.py").write_text("__version__ = '0.50.0'")
    assert "numba 0.50.0 is installed" in run_on_tiles(cold_cache).stderr
    assert "tries again" in run_on_tiles(cold_cache).stderr
    (tmp_path / "numba.py").unlink()
    assert run_on_tiles(cold_cache).returncode == 0
    wait_for_compiler(tmp_path)


def test_a_compiler_that_is_killed_twice_is_given_an_hour_off(tmp_path, cold_cache):
    (tmp_path / "fault").write_text("import os; os.kill(os.getpid(), 9)")
    *_, third = [run_on_tiles(cold_cache) for _ in range(3)]
    assert ("was killed" in third.stderr, times_compiled(tmp_path)) == (True, 2)
    (tmp_path / "fault").unlink()
    later = "import time; now = time.time; time.time = lambda: now() + 3_601"
    (tmp_path / "sitecustomize.py").write_text(STAND_IN + later)
    assert run_on_tiles(cold_cache).returncode == 0
    wait_for_compiler(tmp_path)


@pytest.mark.parametrize("cause", ["cannot be written: Not a directory", "other users can write"])
def test_a_private_folder_stands_in_for_an_unfit_cache(tmp_path, cold_cache, cause):
    # Both of these hold good code, but anybody could have put it there.
    shared, planted = tmp_path / "shared", tmp_path / "sparselife-cache-0"
    for folder in (shared, planted):
        folder.mkdir()
        for file in cache.folder().glob(f"*-{cache.fingerprint()}.bin"):
            shutil.copy(file, folder)
        folder.chmod(0o777)
    unfit = shared if "users" in cause else tmp_path / "tiles.code" / "cache"
    environment = cold_cache | {"SPARSELIFE_CACHE_DIR": str(unfit), "TMPDIR": str(tmp_path)}
    first, second = run_on_tiles(environment), run_on_tiles(environment)
    (spare,) = set(tmp_path.glob("sparselife-cache-*")) - {planted}
    wait_for_compiler(spare)
    assert (first.returncode, second.returncode, second.stderr) == (0, 0, "")
    assert (times_compiled(tmp_path), spare.stat().st_mode & 0o777) == (1, 0o700)
    report = sparselife("info", env=environment).stdout
    assert "not compiled" not in report
    assert all(cause in text and str(spare) in text for text in (first.stderr, report))


def test_with_no_room_anywhere_nothing_is_compiled(tmp_path, cold_cache):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    environment = cold_cache | UNMEASURED | {"TMPDIR": str(tmp_path)}
    result = sparselife("info", "--compile", env=environment, preexec_fn=limit_files)
    assert "no folder can be written: File too large" in result.stdout
    assert (result.returncode, (tmp_path / "asked").exists()) == (1, False)


CARRIES_ON = """
import warnings, sparselife as sl
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    while not caught:  # the compiler fails in the background, and is then found to have failed
        assert len(sl.soup(330, 330, seed=1).advance(1)) == 30_458
    assert sl.settle(sl.named("herschel")).lifespan == 128
    assert sl.soup_search(1, seed="demo-").census["xs4_33"] == 6
(warning,) = caught
print(warning.category.__name__, warning.message)
try:
    sl.Universe(sl.named("acorn"), engine="hashlife")
except sl.SparseLifeError as error:
    print(error)"""


@pytest.mark.parametrize(
    ("site", "cause"),
    [
        ("import llvmlite; llvmlite.__version__ = '0.44.0'", "llvmlite 0.44.0 is installed"),
        ("import numba; numba.__version__ = '0.61.2'", "numba 0.61.2 is installed"),
        ("import numba; del numba.cfunc", "cannot import name 'cfunc'"),
        ("import sys; sys.modules['llvmlite.binding'] = None", "llvmlite.binding"),
        ("import os, sys; sys.flags.safe_path and os._exit(0)", "status 0 and no code"),
        ("import sys; sys.executable = None", "sys.executable is None"),
        ("import sys; sys.executable = ''", "sys.executable is ''"),
        ("import sys; sys.executable = '/bin/true'", "sys.executable is '/bin/true'"),
        ("import sys; sys.executable = '/missing/python'", "/missing/python"),
        ("import sys; sys.frozen = True", "needs a Python interpreter"),
    ],
)
def test_unusable_fast_engines_cost_one_warning(site, cause, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(site)
    process = python(CARRIES_ON, SPARSELIFE_CACHE_DIR=str(tmp_path), PYTHONPATH=str(tmp_path))
    warning, error = output(process).splitlines()
    assert warning.startswith("SparseLifeWarning")
    assert cause in warning
    assert cause in error


def test_an_edit_outside_the_engines_makes_new_code(tmp_path):
    shutil.copytree(Path(sl.__file__).parent, tmp_path / "sparselife")
    code = f"""
import sys; sys.path.insert(0, {str(tmp_path)!r}); sys.executable = None
import sparselife as sl
try:
    print(sl.Universe(sl.Pattern(), engine="tiles").population)
except sl.SparseLifeError as error:
    print(error)"""
    sl.Universe(sl.Pattern(), engine="tiles")
    assert output(python(code)) == "0"
    source = tmp_path / "sparselife" / "cells" / "components.py"
    source.write_text(source.read_text().replace("INTERACTING = 2", "INTERACTING = 3"))
    assert "compiling needs" in output(python(code))


def test_the_base_install_leaps():
    code = """
import sparselife as sl
gun = sl.Universe(sl.named("gosper-glider-gun"))
gun.advance(10**12)
print(gun.population, sl.settle(sl.named("acorn")).lifespan)"""
    assert output(python(WITHOUT_FAST + code)) == "166666666713 5206"


def test_many_small_jobs_start_the_fast_engines():
    code = """
import sys, sparselife as sl
herschel, runs = sl.named("herschel"), 0
expected = herschel.advance(60, engine="sets")
while "llvmlite" not in sys.modules and runs < 10_000:
    assert herschel.advance(60) == expected
    runs += 1
print(1 < runs < 10_000, herschel.advance(60) == expected)"""
    assert output(python(code)) == "True True"


def test_nobody_waits_for_the_compiler_and_its_work_is_kept(tmp_path, cold_cache):
    def command(*words):
        return python(f"from sparselife.cli import main; main({words})", **cold_cache)

    (tmp_path / "hold").touch()
    assert "not compiled yet" in output(command("info"))
    assert not compilers(tmp_path)
    for job in [command("run", "acorn", "-g", "5206") for _ in range(3)]:
        assert "population  633" in output(job)
    assert compilers(tmp_path)
    # A run that is under way moves over when the code is ready.
    code = """
import os, pathlib, sys, sparselife as sl
hold = pathlib.Path(os.environ["SPARSELIFE_CACHE_DIR"], "hold")
soups = (sl.soup(300, 300, seed=n) for n in range(10**6))
while "sparselife.engines.fast.tiles.engine" not in sys.modules:
    universe = sl.Universe(start := next(soups))
    universe.advance(200, progress=lambda done: done > 5 and hold.unlink(missing_ok=True))
print(universe.pattern() == start.advance(200, engine="pyhashlife"))"""
    mover = python(code, **cold_cache)
    assert output(mover) == "True"
    wait_for_compiler(tmp_path)
    report = output(command("info"))
    assert [line.split()[0] for line in report.splitlines() if line.endswith(" ready")] == ENGINES[
        :-1
    ]
