"""Patterns of up to twelve million cells, beside lifelib. Each figure has a process of its own."""

import gzip
import os
from functools import cache
from pathlib import Path

from benchmarks import tools
from benchmarks.tools import against, check, print_table, spell

VARIABLE = "SPARSELIFE_GIANTS"  # a folder that holds these, as NAME.mc.gz
CATERPILLAR, PI, WATERBEAR = "caterpillar", "pi", "waterbear"
GEMINI, DEMONOID = "gemini", "0hd-demonoid-p438852"
MB, REPEATS = 10**6, 3

OURS = """
import sparselife as sl
for engine in ("tiles", "hashlife"):
    sl.Universe(sl.named("glider"), engine=engine).advance(2)
load = sl.Universe.load
"""
LIFELIB = """
import lifelib
tree = lifelib.load_rules("b3s23").lifetree(n_layers={layers}, memory=4000)
load = tree.load
"""
TIMED = """
started = time.perf_counter()
{work}
print(json.dumps([time.perf_counter() - started, peak(), answer]))
"""

EDIT = "both = load({0!r}).rotate().translate(12345, -6789) | load({1!r})"
# lifelib puts a macrocell file one row higher than Golly does, which a turn makes a column too.
LIFELIB_EDIT = "both = load({0!r})('rcw')(12344, -6790) + load({1!r})"
SAVE = "\nboth.save({2!r}); answer = both.population"
LIFELIB_FIND = """
eater = tree.pattern("2o$obo$2bo$2b2o!")
turns = ("identity", "rot90", "rot180", "rot270", "flip_x", "flip_y", "swap_xy", "swap_xy_flip")
answer = sum(world.match(eater(turn), halo="3o$3o$3o!").population for turn in turns)
"""


@cache
def path_of(name):
    path = tools.SCRATCH / f"{name}.mc"
    path.write_bytes(gzip.decompress(Path(os.environ[VARIABLE], f"{name}.mc.gz").read_bytes()))
    return str(path)


def program(library, work, name=None, settings=""):
    """If a pattern is named, it is loaded as `world` before the clock starts."""
    setup = f"world = load({path_of(name)!r}{settings})" if name else ""
    return tools.MEMORY_PROBES + library + setup + TIMED.format(work=work)


def race(*programs):
    """The best time, the peak memory and the answer of each. They take turns."""
    turns = [list(map(tools.in_new_process, programs)) for _ in range(REPEATS)]
    return [min(runs) for runs in zip(*turns, strict=True)]


def row(work, ours, peer, name, *, least, most_memory=None):
    check(ours[2], peer[2], work)
    if most_memory:
        against(ours[1] / most_memory, most=1, what=f"{work}, memory over its bound")
    figures = [f"{spell(time)}, {memory / MB:,.0f} MB" for time, memory, _ in (ours, peer)]
    return work, figures[0], name, figures[1], against(peer[0] / ours[0], least=least, what=work)


def tools_on_trees(plain):
    files = path_of(CATERPILLAR), path_of(PI), str(tools.SCRATCH / "joined.mc")
    edits = (
        program(OURS, (EDIT + SAVE).format(*files)),
        program(plain, (LIFELIB_EDIT + SAVE).format(*files)),
    )
    work = "Load the Caterpillar, turn and move it, join the pi calculator, and save"
    yield row(work, *race(*edits), "lifelib", least=1, most_memory=500 * MB)
    find = "answer = len(sl.find(world, sl.named('eater 1')))"
    finds = program(OURS, find, PI), program(plain, LIFELIB_FIND, PI)
    yield row("`find` of every eater in the pi calculator", *race(*finds), "lifelib", least=1)
    for name, period, speed in ((WATERBEAR, 158, "(23,5)c/79"), (CATERPILLAR, 270, "17c/45")):
        identify = "found = sl.identify(world); answer = [found.period, found.speed.split()[0]]"
        count = f"sl.populations(world, {period}); answer = [{period}, {speed!r}]"
        ours, peer = race(program(OURS, identify, name), program(OURS, count, name))
        work, peer_name = f"`identify` of the {name}", "`populations` over a period"
        yield row(work, ours, peer, peer_name, least=1 / 3, most_memory=1000 * MB)


def long_runs(plain, streamlife):
    for name, power in ((CATERPILLAR, 8), (GEMINI, 17), (DEMONOID, 18)):
        work = f"{name} to 2^{power}"
        run = f"world.advance({2**power}); answer = world.population"
        ours, alone, peer = race(
            program(OURS, run, name),
            program(OURS, run, name, ", threads=1"),
            program(
                streamlife if name == DEMONOID else plain,
                f"answer = world[{2**power}].population",
                name,
            ),
        )
        if name == DEMONOID:
            yield row(work, ours, peer, "lifelib's StreamLife", least=2, most_memory=2 * peer[1])
        else:
            yield row(work, ours, peer, "lifelib", least=3.5)
        yield row(work, ours, alone, "one thread", least=1 if name == DEMONOID else 1.5)


def giants():
    if VARIABLE not in os.environ or not tools.have_lifelib():
        print(f"The giants are left out: they need lifelib, and their folder in {VARIABLE}.\n")
        return
    plain, streamlife = (LIFELIB.format(layers=layers) for layers in (1, -1))
    rows = [*tools_on_trees(plain), *long_runs(plain, streamlife)]
    print_table(
        "Giants, with default arguments", ("Work", "Ours", "Beside", "Its figures", "Lead"), rows
    )
