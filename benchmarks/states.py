"""Multi-state rules beside bgolly's Generations and RuleLoader, and beside lifelib."""

from statistics import geometric_mean

import sparselife as sl
from benchmarks import tools
from benchmarks.engines import soup_file
from benchmarks.tools import against, golly_file, golly_run, print_table, spell, time_run

SOUP_SIDE, SOUP_GENERATIONS = 512, 500
GENERATIONS_RULES = {"/2/3": "g3b2s", "345/2/4": "g4b2s345"}  # and lifelib's names for them
TABLE_WORKLOADS = [("primes.mc", 20), ("Evoloop.rle", 13), ("Devore-rep.rle", 24)]

LIFELIB_RUN = """
import json, time, lifelib
tree = lifelib.load_rules({rule!r}).lifetree(memory=4000)
pattern = tree.pattern(open({path!r}).read().split("\\n", 2)[2], {rule!r})
started = time.perf_counter()
population = pattern[{generations}].population
print(json.dumps([time.perf_counter() - started, population]))
"""


def soup_row(rule):
    path = soup_file(SOUP_SIDE, rule)
    golly, population = golly_run("Generations", path, SOUP_GENERATIONS)
    time = time_run(path, SOUP_GENERATIONS, population, threads=1)
    lifelib = ["not installed", ""]
    if tools.have_lifelib():
        name = GENERATIONS_RULES[rule]
        code = LIFELIB_RUN.format(rule=name, path=str(path), generations=SOUP_GENERATIONS)
        runs = [tools.in_new_process(code) for _ in range(3)]
        tools.check(population, runs[0][1], f"{rule} beside lifelib")
        peer = min(seconds for seconds, _ in runs)
        lifelib = [spell(peer), against(peer / time, least=1, what=f"{rule} over lifelib")]
    lead = against(golly / time, least=10, what=f"{rule} over Generations")
    return f"`{rule}`", f"{population:,}", spell(time), spell(golly), lead, *lifelib


def table_rows():
    ratios = []
    for name, power in TABLE_WORKLOADS:
        path = golly_file(name)
        golly, population = golly_run("RuleLoader", path, 2**power)
        hashlife = time_run(path, 2**power, population, engine="hashlife")
        auto = time_run(path, 2**power, population, threads=1)
        ratios.append(golly / auto)
        lead = against(golly / auto, least=1, what=f"{name} over RuleLoader")
        rule, times = sl.Universe.load(path).rule, map(spell, (hashlife, auto, golly))
        yield name, rule, f"2^{power}", f"{population:,}", *times, lead
    mean = against(geometric_mean(ratios), least=1.5, what="rule tables, mean")
    yield "geometric mean", *[""] * 6, mean


def states():
    print_table(
        f"A {SOUP_SIDE}x{SOUP_SIDE} soup for {SOUP_GENERATIONS} generations, `auto` on one thread",
        ("Rule", "Population", "Ours", "Golly's Generations", "Lead", "lifelib", "Lead"),
        list(map(soup_row, GENERATIONS_RULES)),
    )
    heading = ("Pattern", "Rule", "Generations", "Population", "hashlife", "auto", "RuleLoader")
    print_table("Rule tables, one thread", (*heading, "Lead of auto"), list(table_rows()))
