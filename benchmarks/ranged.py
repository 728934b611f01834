"""Larger than Life and von Neumann's rules, beside bgolly."""

import sparselife as sl
from benchmarks import tools
from benchmarks.engines import soup_file
from benchmarks.tools import against, golly_file, golly_run, print_table, spell, time_run

LARGER = "Larger than Life"
SIDE, GENERATIONS, FAR = 1024, 1_000, 10**15
FILES = [  # with the algorithm, the generations and the least lead
    ("GunCollection.rle", LARGER, 1_000, 2),
    ("R500-alien-bug.rle", LARGER, 20, 1),
    ("Boustrophedon-replicator.rle", "JvN", 2**14, 1),
]
# A spaceship of Bosco's rule, from the collection of Kellie Evans and Dean Hickerson.
BUG = "#R Bosco\n3b4o$2b7o$b9o$2o3b5o$o5b5o$o5b5o$2o3b5o$b9o$2b7o$3b4o!"

FIRST_USE = """
import json, time, sparselife as sl
started = time.perf_counter()
sl.Rule.parse({rule!r})
print(json.dumps(time.perf_counter() - started))
"""


def row(name, path, algorithm, generations, least):
    golly, population = golly_run(algorithm, path, generations)
    ours = time_run(path, generations, population, threads=1)
    lead = against(golly / ours, least=least, what=name)
    return name, f"{generations:,}", f"{population:,}", spell(ours), spell(golly), lead


def two_bugs(distance, engine):
    bug = sl.loads(BUG)
    pair = bug | bug.translate(distance, -distance)
    return tools.best(lambda: pair.advance(600, engine=engine))


def ranged():
    soup = soup_file(SIDE, f"{sl.Rule.parse('Bosco')}:T{SIDE},{SIDE}")
    rows = [row(f"Bosco's rule, {SIDE}x{SIDE} torus soup", soup, LARGER, GENERATIONS, 5)]
    rows += [row(name, golly_file(name), *rest) for name, *rest in FILES]
    heading = ("Pattern", "Generations", "Population", "auto", "bgolly", "Lead")
    print_table("Larger than Life and von Neumann's rules, one thread", heading, rows)
    rows = [
        (
            engine,
            against(two_bugs(FAR, engine) / two_bugs(1_000, engine), most=1.5, what="far bugs"),
        )
        for engine in ("sets", "tiles")
    ]
    print_table("Two bugs 10^15 apart", ("Engine", "Time over that for 1,000 apart"), rows)
    rules = ("JvN29", "Nobili32", "Hutton32")
    rows = [(rule, spell(tools.in_new_process(FIRST_USE.format(rule=rule)))) for rule in rules]
    print_table("Built when first named", ("Rule", "Ready after"), rows)
