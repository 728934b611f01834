"""The soup search beside Catagolue and lifelib, and `settle` beside a plain run and itself."""

import json
import subprocess
import sys
from functools import partial
from math import isqrt

import sparselife as sl
from benchmarks import tools
from benchmarks.tools import MEMORY_PROBES, against, in_new_process, print_table, spell

SOUPS, SEED = 20_000, "sparselife"
LIDKA_LIFESPAN = 29_053

# Percentages of all objects in Catagolue's census of B3/S23 soups.
CATAGOLUE = {
    "xs4_33": 30.89,
    "xp2_7": 28.69,
    "xs6_696": 16.37,
    "xq4_153": 8.79,
    "xs7_2596": 4.83,
    "xs5_253": 4.46,
    "xs6_356": 3.08,
    "xs4_252": 0.97,
    "xs8_6996": 0.95,
    "xs7_25ac": 0.31,
}

LIFELIB_SOUPS = """
import json, time, lifelib, sparselife as sl
tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=4000)
texts = [sl.dumps(sl.Pattern(sl.soup(16, 16, seed=f"{seed}{{n}}").cells)) for n in range({count})]
soups = [tree.pattern(text) for text in texts]
started = time.perf_counter()
later = [soup[8192] for soup in soups]
elapsed = time.perf_counter() - started
assert later[0].population == len(sl.loads(texts[0]).advance(8192))
print(json.dumps(elapsed))
"""
SETTLE_LOOP = """
import time, sparselife as sl
soups = [sl.soup(16, 16, seed=f"{seed}{{n}}") for n in range({count})]
started = time.perf_counter()
for soup in soups:
    try:
        sl.settle(soup)
    except sl.LimitError:
        pass
print(time.perf_counter() - started)
"""
FIRST_ANSWER = """
import time, sparselife as sl
universe = sl.Universe(sl.load({path!r}), engine="tiles")
universe.advance({start})
pattern = universe.pattern()
started = time.process_time()
sl.{function}(pattern)
answered = time.process_time()
for _ in range({generations}):
    pattern = pattern.step()
print([answered - started, time.process_time() - answered])
"""
# The question, Golly's file, the generation asked about, set steps to compare with, and the bound.
LARGE_OSCILLATORS = [
    ("identify", "loafer-gun-p210.rle", 2_100, 210, 2),
    ("settle", "billiard-table.rle", 0, 60, 1),
]
PEAK = """
import sparselife as sl
sl.soup_search({count}, seed="memory")
print(peak())
"""


def command(workers):
    """The whole command's time, start-up included, and its haul."""
    words = ["search", str(SOUPS), "--seed", SEED, "--workers", str(workers), "--json"]
    program, runs = [sys.executable, "-m", "sparselife", *words], []
    time = tools.best(
        lambda: runs.append(subprocess.run(program, capture_output=True, check=True).stdout),
        repeats=2,
    )
    return time, json.loads(runs[0])


def census_table(census):
    total = sum(census.values())
    tools.check(set(list(census)[:10]), set(CATAGOLUE), "the ten commonest objects")
    rows = []
    for code, expected in CATAGOLUE.items():
        share = 100 * census[code] / total
        against(abs(share - expected), most=0.5, what=f"points off for {code}")
        rows.append((sl.identify(sl.loads(code)).name, f"{share:.2f}%", f"{expected:.2f}%"))
    against(total / SOUPS, least=21, most=23, what="objects a soup")
    rows.append(("objects a soup", f"{total / SOUPS:.1f}", "about 21.8"))
    print_table(f"Census of {SOUPS:,} soups", ("Object", "Ours", "Catagolue"), rows)


def settle_row():
    lidka = sl.named("lidka")
    tools.check(sl.settle(lidka).lifespan, LIDKA_LIFESPAN, "Lidka's lifespan")
    plain = tools.best(lambda: sl.Universe(lidka, engine="tiles").advance(LIDKA_LIFESPAN))
    full = tools.best(lambda: sl.settle(lidka))
    ratio = against(full / plain, most=20, what="settle")
    return "`settle` on Lidka", f"{spell(full)}, {ratio} its plain run on tiles"


def search():
    (one, haul), (two, same_haul) = command(1), command(2)
    tools.check(same_haul == haul, True, "the haul of two workers")
    census_table(haul["census"])
    gain = against(one / two, least=1.8, what="two workers")
    rows = [
        ("One worker", f"{SOUPS / one:,.0f} soups a second"),
        ("Two workers", f"{SOUPS / two:,.0f} soups a second, {gain} one"),
    ]
    if tools.have_lifelib():
        peer = in_new_process(LIFELIB_SOUPS.format(seed=SEED, count=SOUPS))
        lead = against(peer / one, least=15, what="search over lifelib")
        speed = f"{SOUPS / peer:,.0f} soups a second; one worker is {lead} that"
        rows.append(("lifelib, only advancing them 8,192 generations", speed))
        loop = in_new_process(SETTLE_LOOP.format(seed=SEED, count=SOUPS))
        lead = against(peer / loop, least=1, what="settle in a loop over lifelib")
        rows.append(("`settle` in a loop", f"{SOUPS / loop:,.0f} soups a second, {lead} lifelib"))
    few, many = (in_new_process(MEMORY_PROBES + PEAK.format(count=n)) for n in (SOUPS, 10 * SOUPS))
    against(many / few, most=1.2, what="memory of a longer search")
    rows.append(
        ("Peak memory, and with ten times the soups", f"{few / 1e6:.0f} MB, {many / 1e6:.0f} MB")
    )
    print_table("Search and settle", ("Measure", "Result"), [*rows, settle_row()])


def large_oscillators():
    """Each is timed in a new process, since analysis remembers the objects that it has seen."""
    rows = []
    for function, name, start, generations, most in LARGE_OSCILLATORS:
        path = tools.golly_file(name)
        code = FIRST_ANSWER.format(
            function=function, path=str(path), start=start, generations=generations
        )
        ours, on_sets = min(in_new_process(code) for _ in range(3))
        ratio = against(ours / on_sets, most=most, what=f"{function}: {path.name}")
        rows.append((f"`{function}` on {path.name}", spell(ours), f"{generations}: {ratio}"))
    print_table("Large oscillators", ("Question", "Time", "Against so many set steps"), rows)


def copies(pattern, count, dx, dy):
    return sl.Pattern((x + n * dx, y + n * dy) for n in range(count) for x, y in pattern.cells)


def grid(pattern, count, spacing):
    side = isqrt(count)
    return copies(copies(pattern, side, spacing, 0), count // side, 0, spacing)


def settled_inputs(n):
    """Patterns of about n objects that never disturb each other."""
    block, glider, lwss = map(sl.named, ("block", "glider", "lwss"))  # the LWSS heads left
    yield "A column of blocks", copies(block, n, 0, 4)
    yield "A row of blocks", copies(block, n, 4, 0)
    yield "A diagonal of blocks", copies(block, n, 4, 4)
    yield "A grid of blocks", grid(block, n, 4)
    yield "A row of pentadecathlons", copies(sl.named("pentadecathlon").advance(4), n // 5, 30, 0)
    yield "A column of queen bee shuttles", copies(sl.named("queen-bee-shuttle"), n // 5, 0, 40)
    yield "A grid of pulsars", grid(sl.named("pulsar"), n // 5, 20)
    n //= 2
    blocks = copies(block, n, 40, 0).translate(120, 100)
    yield "Gliders between blocks", copies(glider, n, 40, 0) | blocks
    gliders = copies(glider, n, -8, -8)
    yield "Gliders that just miss every block", gliders | copies(block, n, 8, 8).translate(27, 20)
    yield (
        "Gliders that leave blocks behind",
        gliders | copies(block, n, -8, -8).translate(-8 * n - 20, -8 * n - 20),
    )
    oncoming = copies(glider.rotate(2), n, 8, 8).translate(27, 20)
    yield "Two files of gliders that just miss", gliders | oncoming
    loafers = copies(sl.named("loafer"), n, -20, 0)
    yield "LWSSs that overtake loafers", loafers | copies(lwss, n, 20, 0).translate(30, 12)


def settled():
    rows = []
    for (name, few), (_, many) in zip(settled_inputs(1_000), settled_inputs(10_000), strict=True):
        tools.check(sl.settle(few).lifespan, 0, name)
        row = [name]
        for function in (sl.settle, sl.identify):
            short, long = (tools.best(partial(function, p), repeats=3) for p in (few, many))
            # `identify` also writes one apgcode for the whole area, so it has no linear bound.
            most = 15 if function is sl.settle else None
            ratio = against(long / short, most=most, what=f"{function.__name__}: {name}")
            row.append(f"{spell(long)}, {ratio}")
        rows.append(row)
    title = "Settled patterns of 2,000 to 10,000 objects, against a tenth as many"
    print_table(title, ("Pattern", "`settle`", "`identify`"), rows)
