import pytest

import sparselife as sl
from sparselife.analysis.identify import Identity, Kind
from tests.analysis.cases import DRIFT, FAR, GLIDER, cases, from_rle, orientations, specimen

OBJECTS = cases("objects")
GOSPER = sl.named("gosper-glider-gun")


def test_the_cases_are_all_there():
    assert len(OBJECTS) == 62


@pytest.mark.parametrize("case", OBJECTS, ids=lambda case: case["name"])
def test_known_objects(case):
    pattern = from_rle(case["rle"])
    found = sl.identify(pattern)
    kinds = {"s": "still life", "p": "oscillator", "q": "spaceship"}
    assert (found.kind, found.apgcode) == (kinds[case["apgcode"][1]], case["apgcode"])
    assert (found.period, list(found.displacement)) == (case["period"], case["displacement"])
    assert found.heat == pytest.approx(case["heat"], abs=1e-4)
    assert sl.identify(pattern.step().transpose().translate(FAR, -FAR)).apgcode == found.apgcode


@pytest.mark.parametrize(
    ("name", "speed"),
    [
        ("glider", "c/4 diagonal"),
        ("lwss", "c/2 orthogonal"),
        ("weekender", "2c/7 orthogonal"),
        ("sir-robin", "(2,1)c/6"),
        ("seeds-moon", "c orthogonal"),
        ("blinker", None),
    ],
)
def test_speed_and_name(name, speed):
    found = sl.identify(sl.named(name).rotate())
    assert (found.speed, found.name) == (speed, sl.named(name).name)


def test_nothing_and_predecessors():
    assert sl.identify(sl.Pattern(), limit=0) == Identity(Kind.EMPTY)
    for body in ("o!", "2o$o!", "3o$bo!", "2bo$3o$bo!"):
        assert sl.identify(from_rle(body)) == Identity(Kind.UNKNOWN)


@pytest.mark.parametrize(("name", "period"), [("pentadecathlon", 15), ("gosper-glider-gun", 30)])
def test_the_limit_is_the_longest_period(name, period):
    assert sl.identify(sl.named(name), limit=period).period == period
    assert sl.identify(sl.named(name), limit=period - 1).kind == "unknown"


def test_a_vast_limit_is_not_waited_out_once_there_is_only_ash():
    glider_predecessor = GLIDER | sl.Pattern([(9, -9)])
    for pattern in (sl.named("b-heptomino"), glider_predecessor, GLIDER | GLIDER.rotate(2)):
        assert sl.identify(pattern, limit=FAR).kind == "unknown"


def test_a_constellation_has_the_period_of_the_whole():
    pattern = sl.named("pentadecathlon") | sl.named("figure-eight").translate(0, 30)
    assert sl.identify(pattern).period == 120


def test_a_gun_in_every_phase_and_with_its_stream():
    gun = Identity(Kind.GUN, 30, (0, 0), name="Gosper glider gun")
    for age in (*range(30), 611):
        assert sl.identify(GOSPER.advance(age).rotate(age).translate(FAR, 0)) == gun


@pytest.mark.parametrize(
    ("name", "period"),
    [
        ("MWSS gun", 46),
        ("B-52 bomber", 104),  # two barrels
        ("pseudo-period gun", 246),  # a glider every 123 generations
        ("Simkin gun with a snake", 240),  # a boat comes and goes on the snake
        ("p44 gun", 44),  # drawn without the signal inside it
    ],
)
def test_the_true_period_of_a_gun(name, period):
    found = sl.identify(specimen(name))
    assert (found.kind, found.period) == ("gun", period)


@pytest.mark.parametrize("name", ["puffer-train", "blinker-puffer", "space-rake", "spacefiller"])
def test_other_growth_is_no_gun(name):
    assert sl.identify(sl.named(name), limit=400).kind == "unknown"


@pytest.mark.parametrize("distance", [100, FAR])
def test_a_gun_that_will_hit_something_is_no_gun(distance):
    target = sl.named("block").translate(distance + 14, distance)
    assert sl.identify(GOSPER | target, limit=200).kind == "unknown"


def test_only_the_symmetries_of_the_rule_are_used():
    corner = from_rle("2o$o!", DRIFT)
    found = sl.identify(corner)
    assert (found.period, found.displacement, found.name) == (1, (1, 0), None)
    assert {sl.identify(turned).apgcode for turned in orientations(corner)} == {"xq1_13", "xq1_31"}


def test_a_bounded_grid_repeats_as_a_whole():
    found = sl.identify(GLIDER.with_rule("B3/S23:T8,8"))
    assert (found.kind, found.period, found.apgcode) == ("oscillator", 32, None)


def test_filling_a_board_is_not_taken_for_an_explosion():
    dot = sl.Pattern([(0, 0)], "B1357/S02468:T128,128")
    assert max(sl.populations(dot, 64)) > 5_100
    assert sl.identify(dot).period == 64


def test_bad_arguments():
    with pytest.raises(ValueError, match="limit"):
        sl.identify(GLIDER, limit=-1)
    with pytest.raises(TypeError):
        sl.identify("glider")
