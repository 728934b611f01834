"""A long randomised comparison of all the engines: `python -m benchmarks.stress [SECONDS] [SEED]`.

Set NUMBA_BOUNDSCHECK=1 to have compiled code check every index. Each trial takes a random rule,
grid, memory cap and thread count, and advances by random steps, some of them cut short by a
signal. Small trials are judged by the set step, large ones by each other. Streams of spaceships
run on HashLife with threads and streams forced on, and are judged by one plain thread.
"""

import base64
import random
import signal
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import accumulate
from unittest.mock import patch

import sparselife as sl
from benchmarks.conformance import GRIDS
from sparselife.analysis.search import checked_search, settle_in_python
from sparselife.engines.fast.hashlife import engine, streams, tree
from sparselife.sources.symmetries import LAYOUTS

SIDES = (1, 2, 3, 27, 28, 29, 30, 57, 85, 200, 701, 2_000_000_000)
CAPS = (None, None, 60_000, 300_000, 3_000_000)
GENTLE_RULES = ("B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12", "B3678/S34678", "B2/S34H", "B37/S23")
STATE_RULES = ("/2/3", "345/2/4", "23/3/21", "B013568/S01", "AntiLife", "WireWorld", "LifeHistory")
# A spaceship of each kind of rule, whose period divides 8.
SHIPS = {
    "bo$2bo$3o!": ("B3/S23", "B36/S23", "B3/S2-i34q", "B0123478/S01234678"),
    "bo2bo$o$o3bo$4o!": ("B3/S23",),
    "2bo$2o!": ("B013568/S01",),
    "bobo$o!": ("B026/S1",),
    "B$A$.2B$.2A!": ("/2/3",),
    ".ABA$2.B$BA!": ("/2/3",),
    "C$B$A2C$.2B$.2A!": ("345/2/4",),
}


def random_rule(chance):
    if chance.random() < 0.2:
        return "MAP" + base64.b64encode(b"\x7f" + chance.randbytes(63)).decode()
    births, survivals = ("".join(chance.sample(side, 3)) for side in ("12345678", "012345678"))
    return f"B{births}/S{survivals}"


def random_pattern(chance, small):
    rule = random_rule(chance) if small and chance.random() < 0.1 else chance.choice(GENTLE_RULES)
    rule = chance.choice(STATE_RULES) if chance.random() < 0.4 else rule
    side = chance.randint(1, 40 if small else 700)
    soup = sl.soup(side, side, density=chance.uniform(0.05, 0.6), seed=chance.getrandbits(32))
    if chance.random() < 0.4:
        far = chance.choice((50, 10**9, 2**59, 10**30))
        return with_states(soup.translate(*(chance.randint(-far, far) for _ in "xy")), rule, chance)
    width, height = chance.choices(SIDES, k=2)
    grid = chance.choice(list(GRIDS))
    height = width if grid == "sphere" else height
    suffix = GRIDS[grid].format(w=width, h=height, shift=chance.randint(-40, 40))
    soup = soup.translate(*(chance.randint(-side, 0) for _ in "xy"))  # over the corner
    cells = {(x % width - width // 2, y % height - height // 2) for x, y in soup}
    return with_states(cells, rule + suffix, chance)


def with_states(cells, rule, chance):
    states = [1, *range(1, sl.Rule.parse(rule).states)]
    return sl.Pattern.from_states({cell: chance.choice(states) for cell in sorted(cells)}, rule)


def advance_with_interruptions(universe, target, chance, counts):
    while universe.generation < target:
        try:
            signal.setitimer(signal.ITIMER_REAL, chance.expovariate(100) + 1e-5)
            try:
                universe.advance(target - universe.generation)
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except KeyboardInterrupt:
            counts["interruptions"] += 1
            universe.advance(min(chance.randint(1, 50), target - universe.generation))


def trial(chance, counts):
    small = chance.random() < 0.7
    pattern = random_pattern(chance, small)
    steps = [chance.randint(0, 15 if small else 400) for _ in range(3)]
    judge = "sets" if small else "auto"
    expected = list(accumulate(steps, lambda p, n: p.advance(n, engine=judge), initial=pattern))
    for name in ("tiles", "hashlife", "auto", *["pyhashlife"] * small):
        settings = {"threads": chance.randint(1, 4), "max_memory": chance.choice(CAPS)}
        try:
            universe = sl.Universe(expected[0], engine=name, **settings)
        except (sl.LimitError, sl.RuleError):
            continue
        for wanted in expected[1:]:
            try:
                advance_with_interruptions(universe, wanted.generation, chance, counts)
            except sl.LimitError:
                counts["runs out of memory"] += 1
                wanted = expected[0].advance(universe.generation, engine=judge)
            seen = (universe.pattern(), universe.population, universe.bounds)
            if seen != (wanted, wanted.population, wanted.bounds):
                sys.exit(f"MISMATCH on {name} with {settings}, in trial {counts['trials']}")
            counts["comparisons"] += 1
    counts["trials"] += 1


def random_streams(chance):
    """Streams that pass, nearly touch or collide, perhaps near debris; and their velocity."""
    runs = chance.choice(list(SHIPS))
    ship = sl.loads(f"x = 0, y = 0, rule = {chance.choice(SHIPS[runs])}\n{runs}")
    ship = chance.choice(ship.orientations())
    (x, y, _, _), (later_x, later_y, _, _) = ship.bounds, ship.advance(8, engine="sets").bounds
    dx, dy = later_x - x, later_y - y
    pace, scene, lane = max(abs(dx), abs(dy)), sl.Pattern(rule=ship.rule), chance.randint(-99, 99)
    for turns in (0, 2, *chance.choices((0, 0, 1, 2, 2, 3), k=chance.randint(0, 2))):
        lane += chance.randint(*chance.choice([(6, 14), (14, 50), (50, 150)]))
        along = chance.randint(-300, -100)
        for _ in range(chance.randint(1, 12)):
            along += chance.randint(14, 60)
            turned = ship.advance(chance.randrange(0, 8, 2), engine="sets").rotate(turns)
            x, y = along * dx // pace, along * dy // pace
            x, y = (y, -x) if turns % 2 else (x, y)
            scene |= turned.translate(x + lane * bool(dy), y + lane * (not dy))
    if chance.random() < 0.3:
        soup = sl.soup(5, 5, seed=chance.getrandbits(32), rule=ship.rule)
        scene |= soup.translate(chance.randint(-99, 99), chance.randint(-99, 99))
    return scene, (dx, dy)


def random_fleet(chance):
    """Ships that fly every way at up to half the speed of light, around a soup."""
    rule = chance.choice(("B3/S23", "B3/S23", "B36/S23"))
    scene = sl.soup(16, 16, seed=chance.getrandbits(32), rule=rule)
    reach, far = chance.choice((30, 100, 400)), chance.choice((0, -(2**40)))
    for _ in range(chance.randint(1, 12)):
        ship = sl.loads(chance.choice(list(SHIPS)[:2])).advance(chance.randrange(4))
        ship = chance.choice(ship.with_rule(rule).orientations())
        scene |= ship.translate(*(chance.randint(-reach, reach) for _ in "xy"))
    return scene.translate(far, far // 3)


def fleet_trial(chance, counts):
    scene, target = random_fleet(chance), chance.randint(100, 5000)
    universe = sl.Universe(scene, engine="tiles")
    advance_with_interruptions(universe, target, chance, counts)
    if universe.pattern() != scene.advance(universe.generation, engine="hashlife"):
        sys.exit(f"MISMATCH of a fleet, in trial {counts['trials']}")
    counts["comparisons of fleets"] += 1


@contextmanager
def eager_hashlife():
    """Let threads and streams, which wait for a large run, take part in a small one."""
    with (
        patch.object(tree, "_ROWS_PER_THREAD", 1),
        patch.object(streams, "_SHORTEST_STEP", tree.STREAM_STEP + 2),
        patch.object(engine, "_FIRST_SLICE", 50),
        patch.object(engine, "_TURNS_PER_SLICE", 400),
    ):
        yield


def following_streams(pattern, line, **settings):
    universe = sl.Universe(pattern, engine="hashlife", **settings)
    universe._world._engine._store.follow_streams(*line)  # noqa: SLF001
    return universe


def streams_trial(chance, counts):
    scene, line = random_streams(chance)
    settings = {"threads": chance.randint(1, 3), "max_memory": chance.choice(CAPS)}
    plain = sl.Universe(scene, engine="hashlife", threads=1)
    with eager_hashlife(), suppress(sl.LimitError):
        universe = following_streams(scene, line, **settings)
        for _ in range(3):
            target = universe.generation + chance.choice((64, 128, 200, 256))
            advance_with_interruptions(universe, target, chance, counts)
            plain.advance(target - plain.generation)
            if universe.pattern() != plain.pattern():
                sys.exit(f"MISMATCH of streams with {settings}, in trial {counts['trials']}")
            counts["comparisons of streams"] += 1


def search_trial(chance):
    """The search runs soups without returning to Python, so `trial` does not reach that code."""
    symmetry, seed = chance.choice(list(LAYOUTS)), str(chance.random())
    expected = Counter()
    for number in range(3):
        ash = settle_in_python(checked_search(seed, "B3/S23", symmetry), f"{seed}{number}")
        expected.update(ash.codes() if ash else ())
    if sl.soup_search(3, seed=seed, symmetry=symmetry).census != expected:
        sys.exit(f"MISMATCH in a {symmetry} search with the seed {seed}")


def main(seconds=60, seed=0):
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for name in ("tiles", "hashlife"):
        sl.Universe(sl.Pattern(), engine=name)
    counts, deadline = Counter(), time.monotonic() + seconds
    while time.monotonic() < deadline:
        chance = random.Random(f"{seed}:{counts['trials']}")
        trial(chance, counts)
        streams_trial(chance, counts)
        fleet_trial(chance, counts)
        search_trial(chance)
    print(", ".join(f"{count} {name}" for name, count in counts.items()), "and no mismatch")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
