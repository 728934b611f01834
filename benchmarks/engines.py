"""The engines beside Golly and lifelib, and `auto` beside the engines."""

from functools import cache
from statistics import geometric_mean

import numpy as np

import sparselife as sl
from benchmarks import tools
from benchmarks.tools import against, golly_file, golly_run, print_table, spell, time_run

SOUP = "2048x2048 soup"
TILES_WORKLOADS = [
    (SOUP, 2_000),
    ("lidka-predecessor.rle", 30_000),
    ("breeder.lif", 10_000),
    ("iwona.rle", 30_000),
    ("spacefiller.rle", 10_000),
]
HASHLIFE_WORKLOADS = [
    ("lidka-predecessor.rle", 20),
    ("breeder.lif", 30),
    ("catacryst.mc", 22),
    ("unlimited-novelty.mc", 17),
    ("jagged.mc", 20),
    ("metapixel-galaxy.mc.gz", 17),
    ("gotts-dots.mc", 32),
    ("linear-propagator-p237228340.mc.gz", 22),
]
AUTO_SLACK = 0.05  # seconds

LIFELIB_RUN = """
import json, time, lifelib
tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=4000)
pattern = tree.load({path!r})
started = time.perf_counter()
population = pattern[{generations}].population
print(json.dumps([time.perf_counter() - started, population]))
"""


@cache
def soup_file(side=2048, rule="B3/S23"):
    path = tools.SCRATCH / f"soup-{side}-{len(list(tools.SCRATCH.iterdir()))}.rle"
    sl.save(sl.Pattern.from_rows(np.random.default_rng(1).random((side, side)) < 0.5, rule), path)
    return path


def path_of(name):
    return soup_file() if name == SOUP else golly_file(name)


@cache
def ours(name, generations, algorithm, **settings):
    """Our time, checked against the population that Golly's `algorithm` gives."""
    _, population = golly_run(algorithm, path_of(name), generations)
    return time_run(path_of(name), generations, population, **settings)


def tiles():
    rows, ratios = [], []
    for name, generations in TILES_WORKLOADS:
        peer, population = golly_run("QuickLife", path_of(name), generations)
        # Taking turns lets a noisy spell of the machine fall on both alike.
        turns = [
            [
                time_run(path_of(name), generations, population, engine="tiles", threads=n)
                for n in (1, 2)
            ]
            for _ in range(3)
        ]
        one, two = map(min, zip(*turns, strict=True))
        ratios.append(peer / one)
        lead = against(peer / one, least=6, what=f"tiles on {name}")
        gain = against(one / two, least=1.5 if name == SOUP else 1 / 1.1, what=f"threads on {name}")
        times = map(spell, (peer, one, two))
        rows.append((name, f"{generations:,}", f"{population:,}", *times, lead, gain))
    mean = against(geometric_mean(ratios), least=8, what="tiles, mean")
    heading = ("Pattern", "Generations", "Population", "QuickLife", "One thread", "Two threads")
    print_table(
        "tiles",
        (*heading, "Lead of one thread", "Two over one"),
        [*rows, ("geometric mean", *[""] * 5, mean, "")],
    )


def lifelib_run(name, generations, population):
    path = tools.SCRATCH / "for-lifelib.mc"
    sl.Universe.load(path_of(name), engine="hashlife").save(path)
    code = LIFELIB_RUN.format(path=str(path), generations=generations)
    runs = [tools.in_new_process(code) for _ in range(3)]
    tools.check(population, runs[0][1], f"{name} beside lifelib")
    return min(time for time, _ in runs)


def hashlife():
    breeder = sl.Universe.load(golly_file("breeder.lif"), engine="hashlife")
    breeder.advance(10**9)
    tools.check(breeder.population, 1_302_084_180_212_404, "the breeder at 10^9")
    rows, over_golly, over_lifelib = [], [], []
    for name, power in HASHLIFE_WORKLOADS:
        golly, population = golly_run("HashLife", path_of(name), 2**power)
        time = ours(name, 2**power, "HashLife", engine="hashlife")
        alone = ours(name, 2**power, "HashLife", engine="hashlife", threads=1)
        against(alone / time, least=1 / 1.1, what=f"threads on {name}")
        over_golly.append(golly / time)
        lifelib = ["", ""]
        if tools.have_lifelib():
            peer = lifelib_run(name, 2**power, population)
            over_lifelib.append(peer / time)
            lifelib = [spell(peer), f"{peer / time:.2f}x"]
        lead = against(golly / time, least=3, what=f"hashlife on {name}")
        times = map(spell, (alone, time, golly))
        rows.append((name, f"2^{power}", f"{population:,}", *times, lead, *lifelib))
    golly_mean = against(geometric_mean(over_golly), least=6, what="hashlife over Golly")
    lifelib_mean = "not installed"
    if over_lifelib:
        lifelib_mean = against(geometric_mean(over_lifelib), least=2.5, what="over lifelib")
    heading = ("Pattern", "Generations", "Population", "One thread", "Ours")
    print_table(
        "hashlife",
        (*heading, "Golly", "Lead", "lifelib", "Lead"),
        [*rows, ("geometric mean", *[""] * 5, golly_mean, "", lifelib_mean)],
    )


def auto():
    """Tiles is not tried on the long runs, where it would take from seconds to years."""
    rows = []
    short = [(name, n, f"{n:,}", "QuickLife") for name, n in TILES_WORKLOADS]
    long = [(name, 2**power, f"2^{power}", "HashLife") for name, power in HASHLIFE_WORKLOADS]
    for name, generations, label, algorithm in short + long:
        times = {"hashlife": ours(name, generations, algorithm, engine="hashlife")}
        if algorithm == "QuickLife":
            times["tiles"] = ours(name, generations, algorithm, engine="tiles", threads=2)
        better = min(times, key=times.get)
        time = ours(name, generations, algorithm, threads=2)
        against((time - AUTO_SLACK) / times[better], most=1.5, what=f"auto on {name}, {label}")
        rows.append((name, label, better, spell(times[better]), spell(time)))
    print_table("auto", ("Pattern", "Generations", "Better engine", "Its time", "auto"), rows)
