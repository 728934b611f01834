"""Other rules and grids: how soon a new rule is ready, and how fast it then runs."""

import random

import numpy as np

import sparselife as sl
from benchmarks import tools
from benchmarks.engines import soup_file
from benchmarks.tools import against, golly_run, print_table, spell, time_run

TORUS_SIDE, TORUS_GENERATIONS = 1024, 1_000
BUSY_GENERATIONS = 200  # so few that every tile of a fresh soup is still awake under Life

FIRST_USE = """
import json, time, sparselife as sl
started = time.perf_counter()
sl.Universe(sl.soup(16, 16, seed=1, rule={rule!r}), engine="tiles").advance(2)
print(json.dumps(time.perf_counter() - started))
"""


def rolled(board, generations):
    """Life on a torus in NumPy: sums along one axis, then the other, on bytes."""
    for _ in range(generations):
        rows = board + np.roll(board, 1, 0)
        rows += np.roll(board, -1, 0)
        block = rows + np.roll(rows, 1, 1)
        block += np.roll(rows, -1, 1)
        block -= board
        block |= board
        board = (block == 3).view(np.uint8)
    return board


def torus_row():
    path = soup_file(TORUS_SIDE, f"B3/S23:T{TORUS_SIDE},{TORUS_SIDE}")
    start = sl.load(path)
    board, results = start.to_array(), []
    peer = tools.best(lambda: results.append(rolled(board, TORUS_GENERATIONS)), repeats=3)
    final = sl.Pattern.from_rows(results[0], start.rule)
    tools.check(start.advance(TORUS_GENERATIONS) == final, True, "the cells of the torus")
    time = time_run(path, TORUS_GENERATIONS, len(final), engine="tiles", threads=1)
    lead = against(peer / time, least=4, what="the torus")
    return "B3/S23 on a torus", spell(time), "NumPy `roll`", spell(peer), lead


def hensel_row(rule):
    path = soup_file(TORUS_SIDE, rule)
    peer, population = golly_run("QuickLife", path, TORUS_GENERATIONS)
    time = time_run(path, TORUS_GENERATIONS, population, engine="tiles", threads=1)
    return rule, spell(time), "QuickLife", spell(peer), against(peer / time, least=1, what=rule)


def busy_time(rule):
    """On a torus, no rule has more tiles to visit than Life, which keeps them all awake."""
    path = soup_file(TORUS_SIDE, f"{rule}:T{TORUS_SIDE},{TORUS_SIDE}")
    expected = sl.Universe.load(path)
    expected.advance(BUSY_GENERATIONS)
    return time_run(path, BUSY_GENERATIONS, expected.population, engine="tiles", threads=1)


def new_rule_rows():
    chance, life = random.Random(1), busy_time("B3/S23")
    drawn = [
        "B3{}/S{}".format(*("".join(chance.sample("124567", n)) for n in (2, 3))) for _ in range(3)
    ]
    for rule in ["B36/S23", "B3678/S34678", *(str(sl.Rule.parse(text)) for text in drawn)]:
        ready = tools.in_new_process(FIRST_USE.format(rule=rule))
        against(ready, most=2, what=f"seconds until {rule} is ready")
        yield rule, spell(ready), against(busy_time(rule) / life, most=1.5, what=rule)


def rules():
    print_table(
        "A 1024x1024 soup for 1,000 generations, one thread",
        ("Rule", "tiles", "Peer", "Its time", "Lead"),
        [torus_row(), hensel_row("B2-a/S12"), hensel_row("B3/S2-i34q")],
    )
    heading = ("Rule", "Ready in a new process after", "Time on a busy torus, over Life's")
    print_table("Rules not seen before", heading, new_rule_rows())
