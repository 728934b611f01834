"""`discover` beside plain clauses on the same solver, and `collisions`."""

import random
from itertools import product
from statistics import geometric_mean
from unittest.mock import patch

import sparselife as sl
from benchmarks import tools
from benchmarks.tools import against, print_table, spell
from sparselife.analysis.sat import Solver

PERIOD, ORDERS = 3, 8
SEARCHES = [  # the box, the displacement, and whether there is such an object
    ("A period-3 oscillator in 7x7", (7, 7), (0, 0), True),
    ("A c/3 spaceship in 16x6", (16, 6), (0, 1), True),
    ("No period-3 oscillator in 6x6", (6, 6), (0, 0), False),
]


def ours(size, shift):
    return next(sl.discover((0, 0, *size), period=PERIOD, displacement=shift), None) is not None


def plain(size, shift):
    """The rule's clauses for each generation, and that the pattern is neither empty nor still."""
    solver, cells = Solver(), list(product(*map(range, size)))
    generations = [solver.generation(cells) for _ in range(PERIOD)]
    first, second = generations[:2]
    again = {(x + shift[0], y + shift[1]): first[x, y] for x, y in cells}
    for before, after in zip(generations, [*generations[1:], again], strict=True):
        solver.require_step(before, after, sl.Rule.parse("Life").table)
    solver.add(list(first.values()))
    if shift == (0, 0):
        changes = solver.generation(cells)
        solver.add(list(changes.values()))
        for cell, sign in product(cells, (1, -1)):
            solver.add([-changes[cell], sign * first[cell], sign * second[cell]])
    while (solved := solver.work()) is None:
        pass
    return solved


def mean_time(search, size, shift, exists):
    """A solver's luck depends on the order of its variables, so several orders are tried."""

    def timed(seed):
        def shuffled(solver, cells):
            cells = random.Random(seed).sample(list(cells), len(cells))
            return {cell: solver.variable() for cell in cells}

        with patch.object(Solver, "generation", shuffled):
            return tools.seconds(lambda: tools.check(search(size, shift), exists, f"{size}"))

    return geometric_mean(map(timed, range(ORDERS if exists else 2)))


def discovery():
    rows, leads = [], []
    for name, *search in SEARCHES:
        times = [mean_time(how, *search) for how in (ours, plain)]
        leads.append(times[1] / times[0])
        rows.append((name, *map(spell, times), f"{leads[-1]:.2f}x"))
    rows.append(
        ("geometric mean", "", "", against(geometric_mean(leads), least=2, what="discover"))
    )
    glider = sl.named("glider")
    tools.check(len(sl.collisions(glider, glider)), 71, "the collisions of two gliders")
    time = tools.best(lambda: sl.collisions(glider, glider))
    against(time, most=1, what="seconds for the collisions of two gliders")
    rows.append(("The 71 collisions of two gliders", spell(time), "", ""))
    print_table("Finding objects", ("Search", "Ours", "Plain clauses", "Lead"), rows)
