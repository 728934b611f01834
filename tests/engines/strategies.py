"""Random rules and patterns, and a dense stepper that shares nothing with the library."""

import base64
import sys

from hypothesis import strategies as st

import sparselife as sl
from sparselife.engines import registry

ENGINES = [*registry.ENGINES, "auto"]

# Each new rule costs a kernel, so the fast engines draw from a fixed and varied list.
TOTALISTIC = ["B3/S23", "B36/S23", "B2/S", "B1/S0", "B3678/S34678", "B/S012345678", "B147/S02358"]
OTHERS = ["B2-a/S12", "B3/S2-i34q", "B2/S34H", "B13/S012V"]
OTHERS.append("MAP" + base64.b64encode(bytes(37 * n * n % 251 for n in range(64))).decode())
rules = st.sampled_from(TOTALISTIC + OTHERS)

counts = st.frozensets(st.integers(0, 8))
births_and_survivals = st.tuples(counts.map(lambda births: births - {0}), counts)

# Around the origin, the seams of tiles and of leaves, and far out on both sides.
offsets = st.sampled_from([0, -1, 14, -16, 27, -28, 56, 1000, -(10**6), 2**40, -(2**59)])
steps = st.lists(st.integers(0, 9), min_size=1, max_size=4)


@st.composite
def patterns(draw, rules=rules, offsets=offsets):
    side = draw(st.integers(1, 18))
    density = draw(st.sampled_from([0.1, 0.35, 0.6]))
    soup = sl.soup(side, side, density=density, seed=draw(st.integers(0, 999)), rule=draw(rules))
    return soup.translate(draw(offsets) - side // 2, draw(offsets) - side // 2)


def spell(births, survivals):
    return "B{}/S{}".format(*("".join(map(str, sorted(side))) for side in (births, survivals)))


def dense_step(cells, births, survivals):
    """Visit every cell of the bounding box and its border, and count its neighbours."""
    if not cells:
        return set()
    xs, ys = zip(*cells, strict=True)
    following = set()
    for y in range(min(ys) - 1, max(ys) + 2):
        for x in range(min(xs) - 1, max(xs) + 2):
            alive = (x, y) in cells
            block = sum((x + dx, y + dy) in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1))
            if block - alive in (survivals if alive else births):
                following.add((x, y))
    return following


def assert_shows(universe, pattern):
    """Every way of asking a Universe gives this Pattern."""
    assert universe.pattern() == pattern
    assert universe.generation == pattern.generation
    assert (universe.population, universe.bounds) == (pattern.population, pattern.bounds)
    if box := pattern.bounds:
        window = sl.Box(box.x + 2, box.y - 3, box.width // 2, box.height // 2 + 5)
        assert universe.pattern(window) == pattern.crop(window)


def advance(universe, pattern, generations):
    """Run a Universe and its Pattern side by side, and return the later Pattern."""
    universe.advance(generations)
    pattern = pattern.advance(generations, engine="sets")
    assert_shows(universe, pattern)
    return pattern


class Enough(Exception):
    pass


def interrupted(action, countdown):
    """Raise as a signal handler might, at the library's nth instruction. False if it has fewer."""

    def trace(frame, event, _):
        nonlocal countdown
        if not frame.f_globals["__name__"].startswith("sparselife.engines"):
            return None
        frame.f_trace_opcodes = True
        countdown -= 1
        if not countdown:
            raise Enough
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    except Enough:
        return True
    finally:
        sys.settrace(previous)
    return False
