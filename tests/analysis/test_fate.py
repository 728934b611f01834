import pickle
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from tests.analysis.cases import FAR, FOLDER, GLIDER, aimed, crossing, from_rle, specimen

GOSPER, BLOCK = sl.named("gosper-glider-gun"), sl.named("block")
UNKNOWN = sl.Fate(sl.Kind.UNKNOWN)


@pytest.mark.parametrize(
    ("pattern", "kind", "start", "period"),
    [
        (sl.Pattern(), "empty", 0, None),
        (sl.named("diehard"), "empty", 130, None),
        (sl.named("pi-heptomino"), "oscillator", 173, 2),
        (sl.named("r-pentomino"), "ash", 1103, None),
        (from_rle("2o$o!"), "still life", 1, 1),
        (sl.named("centinal") | sl.named("pulsar").translate(0, 99), "oscillator", 0, 300),
        (GLIDER | sl.Pattern([(20, 0)]), "spaceship", 1, 4),
        (GLIDER | GLIDER.translate(FAR, 0), "spaceship", 0, 4),
        (sl.named("lwss") | sl.named("loafer").translate(0, 30), "ash", 0, None),
        (sl.Pattern([(x, 0) for x in range(-5, 5)], "B3/S23:T16,16"), "oscillator", 8, 6),
        (GLIDER.with_rule("B3/S23:T8,8"), "oscillator", 0, 32),
    ],
)
def test_bounded_fates(pattern, kind, start, period):
    fate = sl.fate(pattern, limit=max(start, period or 0))
    assert (fate.kind, fate.start, fate.period) == (kind, start, period)
    assert (fate.growth, fate.emits, fate.checked_to) == (0, {}, None)
    assert sl.fate(pattern) == fate
    if start:
        assert sl.fate(pattern, limit=start - 1) == UNKNOWN


@pytest.mark.parametrize(
    ("name", "kind", "period", "displacement", "growth", "objects"),
    [
        ("gosper-glider-gun", "gun", 30, (0, 0), Fraction(1, 6), 1),
        ("simkin-glider-gun", "gun", 120, (0, 0), Fraction(1, 24), 1),
        ("blinker-puffer", "puffer", 8, (-4, 0), Fraction(3, 8), 1),
        ("puffer-train", "puffer", 140, (0, -70), Fraction(22, 7), 100),
        ("infinite-growth", "puffer", 288, (-24, -24), Fraction(1, 9), 8),
        ("space-rake", "rake", 20, (10, 0), Fraction(1, 4), 1),
    ],
)
def test_guns_puffers_and_rakes(name, kind, period, displacement, growth, objects):
    fate = sl.fate(sl.named(name))
    assert (fate.kind, fate.period, fate.displacement) == (kind, period, displacement)
    assert (fate.growth, sum(fate.emits.values())) == (growth, objects)
    assert fate.checked_to is None if kind == "gun" else fate.checked_to >= 2**40
    assert_grows_as_told(sl.named(name), fate)


def assert_grows_as_told(pattern, fate):
    period = 3 * fate.period  # as there may be a pulsar in the debris
    counts = sl.populations(pattern.advance(fate.start), 3 * period)
    gains = [int(counts[time + period]) - int(counts[time]) for time in range(2 * period)]
    assert gains == [fate.growth * period] * len(gains)


@pytest.mark.parametrize("name", ["rileys-breeder", "spacefiller"])
def test_quadratic_growth(name):
    fate = sl.fate(sl.named(name))
    assert (fate.kind, fate.growth, fate.emits) == ("quadratic growth", None, None)
    assert fate.checked_to >= 2**40


@pytest.mark.parametrize("stray", ["o!", "bo$3o!", "b2o$2o$bo!"])
def test_a_gun_with_something_else_nearby(stray):
    pattern = GOSPER | from_rle(stray).translate(-500, 1000)
    fate = sl.fate(pattern)
    assert (fate.kind, fate.period, fate.emits) == ("gun", 30, {"xq4_153": 1})
    assert fate.start > 0


def test_growth_is_the_mean_over_the_phases_of_the_ships():
    fate = sl.fate(specimen("MWSS gun"))
    assert (fate.period, fate.growth) == (46, Fraction(11 + 15, 2 * 46))


def test_sources_that_move_apart_are_linear_growth():
    pattern = sl.named("blinker-puffer").translate(-100, -100) | GOSPER
    fate = sl.fate(pattern)
    assert (fate.kind, fate.period, fate.emits) == ("linear growth", 120, None)
    assert fate.growth == Fraction(3, 8) + Fraction(1, 6)
    assert_grows_as_told(pattern, fate)


def test_guns_that_destroy_each_other():
    fate = sl.fate(sl.load(FOLDER / "crossing-guns.rle"))
    assert (fate.start, fate.growth) == (1518, 0)


@pytest.mark.parametrize("laps", [10**4, 10**9, 10**15])
def test_a_late_collision_is_never_missed(laps):
    gun = aimed(GOSPER, 30, laps)
    assert sl.fate(gun | BLOCK, limit=1000) == UNKNOWN
    assert sl.fate(gun | BLOCK.translate(50, 0), limit=1000).kind == "gun"


@pytest.mark.parametrize(("seed", "kind"), [(4, "gun"), (0, "unknown")])
def test_streams_that_cross_far_away(seed, kind):
    first, second = crossing(seed, 10**5)
    assert sl.fate(first | second, limit=1000).kind == kind


@pytest.mark.no_cover
def test_a_distant_collision_within_the_limit():
    pair = GLIDER | GLIDER.rotate(2).translate(10**4 + 1, 10**4)
    assert sl.fate(pair, limit=10_000) == UNKNOWN
    assert (sl.fate(pair).kind, sl.fate(pair).start) == ("empty", 19_996)


@pytest.mark.parametrize(
    "pattern",
    [
        sl.named("highlife-replicator"),  # a sawtooth, with equal populations at powers of two
        sl.named("fredkin-replicator"),
        sl.soup(16, 16, seed=1, rule="B2/S"),
    ],
)
def test_irregular_growth_is_unknown(pattern):
    assert sl.fate(pattern, limit=1000) == UNKNOWN


def test_a_fate_is_a_value():
    fate = sl.fate(GOSPER)
    assert {pickle.loads(pickle.dumps(fate))} == {fate}


def test_bad_arguments():
    with pytest.raises(TypeError, match="Pattern"):
        sl.fate("glider")
    with pytest.raises(ValueError, match="limit"):
        sl.fate(GLIDER, limit=-1)


def first_repeat(pattern, generations, key):
    """By brute force: the start and period of the first cycle, or None."""
    seen = {}
    for generation in range(generations):
        if (start := seen.setdefault(key(pattern), generation)) < generation:
            return start, generation - start
        pattern = pattern.step()
    return None


def seeds(side):
    places = st.integers(-(side // 2), (side - 1) // 2)
    return st.frozensets(st.tuples(places, places), min_size=3)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    seeds(5),
    st.sampled_from(["B3/S23", "B36/S23", "B2/S34H"]),
    st.sampled_from(["T5,5", "T6,7", "T6+1,5", "K6*,6", "P5,8"]),
)
def test_small_boards_against_brute_force(cells, rule, grid):
    pattern = sl.Pattern(cells, f"{rule}:{grid}")
    start, period = first_repeat(pattern, 10_000, lambda now: now.cells)
    fate = sl.fate(pattern)
    dies = not pattern.advance(start).cells
    assert fate.kind == ("empty" if dies else "still life" if period == 1 else "oscillator")
    assert (fate.start, fate.period) == (start, None if dies else period)


@pytest.mark.no_cover
@settings(max_examples=60, derandomize=True, deadline=None)
@given(seeds(4))
def test_small_seeds_against_brute_force(cells):
    pattern = sl.Pattern(cells)
    fate = sl.fate(pattern, limit=200)
    repeat = first_repeat(pattern, 240, lambda now: now.normalize().cells)
    if repeat and repeat[0] <= 200:
        start, period = repeat
        first, again = pattern.advance(start), pattern.advance(start + period)
        assert (fate.start, fate.period) == (start, period if first.cells else None)
        assert (fate.kind == "spaceship") == (first.cells != again.cells)
        assert (fate.kind == "empty") == (not first.cells)
    elif fate != UNKNOWN:
        # The same objects for ever, and ships among them, so that the whole never repeats.
        counts = Counter(map(int, sl.populations(pattern.advance(fate.start), 50, step=60)))
        assert (fate.kind, len(counts)) == ("ash", 1)
        assert pattern.advance(4000).bounds.width + pattern.advance(4000).bounds.height > 1000
