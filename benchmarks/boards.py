"""Many boards and many rules, beside the few lines of NumPy that one would write instead."""

import numpy as np

import sparselife as sl
from benchmarks import tools
from benchmarks.defaults.pure_python import WITHOUT_FAST
from benchmarks.tools import MEMORY_PROBES, against, best, check, print_table, spell

STACKS = [((100_000, 25, 25), 1, 2), ((1_000, 64, 64), 200, 4), ((1, 1024, 1024), 200, 1)]
SWEEP = """
import json, random, time
chance = random.Random(1)
rows = [[chance.getrandbits(1) for _ in range(64)] for _ in range(64)]
def some(counts):
    return [count for count in counts if chance.getrandbits(1)]
rules = [(some(range(1, 9)), some(range(9))) for _ in range(500)]
{function}
started = time.perf_counter()
answer = [populations(*rule) for rule in rules]
print(json.dumps([time.perf_counter() - started, answer]))
"""
OURS = """
import sparselife as sl
board = sl.Pattern.from_rows(rows, "B3/S23:T64,64")
def populations(*sides):
    rule = "B{}/S{}:T64,64".format(*("".join(map(str, side)) for side in sides))
    return sl.populations(board.with_rule(rule), 200)
"""
ROLL = """
import numpy as np
def populations(births, survivals):
    table, board = np.zeros(20, np.uint8), np.array(rows, np.uint8)
    table[births] = table[[11 + count for count in survivals]] = 1
    found = [int(np.count_nonzero(board))]
    for _ in range(200):
        down = board + np.roll(board, 1, 0) + np.roll(board, -1, 0)
        board = table.take(down + np.roll(down, 1, 1) + np.roll(down, -1, 1) + 10 * board)
        found.append(int(np.count_nonzero(board)))
    return found
"""
PEAK = """
import numpy as np, sparselife as sl
stack = np.random.default_rng(1).integers(0, 2, (1_000_000, 25, 25), np.uint8)
before = reset() - stack.nbytes
sl.evolve(stack, wrap=True)
print((peak() - before) / stack.nbytes)
"""


def roll(stack, generations):
    for _ in range(generations):
        across = stack + np.roll(stack, 1, -1) + np.roll(stack, -1, -1)
        total = across + np.roll(across, 1, -2) + np.roll(across, -1, -2)
        stack = ((total == 3) | (total == 4) & (stack == 1)).view(np.uint8)
    return stack


def row(work, ours, peer, least):
    return work, spell(ours), spell(peer), against(peer / ours, least=least, what=work)


def stack_row(shape, generations, least):
    stack = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
    work = "`evolve`: {:,} x {} x {}, wrapped".format(*shape) + f", to generation {generations}"
    check((sl.evolve(stack, generations, wrap=True) == roll(stack, generations)).all(), True, work)
    ours = best(lambda: sl.evolve(stack, generations, wrap=True))
    return row(work, ours, best(lambda: roll(stack, generations), 3), least)


def boards():
    rows = [stack_row(*stack) for stack in STACKS]
    peer, expected = min(tools.in_new_process(SWEEP.format(function=ROLL)) for _ in range(2))
    for install, prelude in (("`[fast]`", ""), ("base install", WITHOUT_FAST)):
        code = prelude + SWEEP.format(function=OURS)
        ours, answer = min(tools.in_new_process(code) for _ in range(2))
        work = f"500 random rules, `populations` of a 64x64 torus to 200, {install}"
        check(answer == expected, True, work)
        rows.append(row(work, ours, peer, 1))
    memory = against(tools.in_new_process(MEMORY_PROBES + PEAK), most=3, what="evolve's memory")
    rows.append(("Memory for a million tori of 25x25, over their array", "", "", memory))
    print_table("Many boards and many rules", ("Work", "Ours", "NumPy `roll`", "Lead"), rows)
