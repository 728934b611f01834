import random

import pytest

import sparselife as sl
from sparselife.analysis.identify import Identity, Kind
from sparselife.cells.components import Component
from sparselife.cells.document import Document
from sparselife.objects.budget import Effort
from sparselife.objects.guns import _first_disturbed_age
from sparselife.objects.orbits import place
from tests.analysis.cases import (
    DRIFT,
    FAR,
    FOLDER,
    GLIDER,
    aimed,
    cases,
    crossing,
    from_rle,
    orientations,
    specimen,
)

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


@pytest.mark.no_cover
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


@pytest.mark.no_cover
def test_guns_whose_streams_meet_late_are_no_gun():
    assert sl.identify(sl.load(FOLDER / "crossing-guns.rle")).kind == "unknown"


def keep_firing(first, second, generations):
    alone = first.advance(generations) | second.advance(generations)
    return (first | second).advance(generations) == alone


@pytest.mark.parametrize(
    ("seed", "expected"), [(n, "gun" if n in (4, 21) else "unknown") for n in (0, 1, 2, 3, 4, 21)]
)
def test_crossing_streams_are_a_gun_only_if_they_never_touch(seed, expected):
    first, second = crossing(seed, 5)
    assert keep_firing(first, second, 1_000) == (expected == "gun")
    # Further back along their streams, the guns' ships cross in just the same way.
    for laps in (10**5, FAR):
        first, second = crossing(seed, laps)
        assert sl.identify(first | second, limit=46).kind == expected


@pytest.mark.no_cover
@pytest.mark.parametrize(("aside", "kind"), [(0, "unknown"), (FAR, "gun")])
def test_guns_that_fire_towards_each_other(aside, kind):
    gun = aimed(GOSPER, 30, FAR)
    assert sl.identify(gun | gun.rotate(2).translate(aside, 0), limit=30).kind == kind


@pytest.mark.no_cover
def test_a_stream_may_pass_a_distant_block_as_closely_as_a_near_one():
    kinds = set()
    for aside in range(-9, 10, 2):
        block = sl.named("block").translate(aside, 0)
        kind = "gun" if keep_firing(aimed(GOSPER, 30, 6), block, 300) else "unknown"
        assert sl.identify(aimed(GOSPER, 30, FAR) | block, limit=30).kind == kind
        kinds.add(kind)
    assert len(kinds) == 2


def overtaking(seed):
    """Whether LWSSs safely pass loafers: as proved, near and far, and as seen by running them.

    A loafer gun is too large for a test, so the ships are put in by hand, once a period.
    """
    chance, period = random.Random(seed), 112
    loafer = sl.named("loafer").advance(chance.randrange(7))  # both head left
    lwss = sl.named("lwss").advance(chance.randrange(4))
    lwss = lwss.translate(chance.randrange(30, 46), chance.randrange(-9, 15))

    def proved(gap):
        pieces = [Component.of(ship.cells) for ship in (loafer, lwss.translate(gap, 0))]
        nothing = Document(frozenset(), loafer.rule)
        ships = [place(piece, nothing, Effort(7, 1_000)) for piece in pieces]
        return _first_disturbed_age(nothing, ships, period) is None

    both = slow = fast = sl.Pattern()
    for _ in range(8):
        both, slow, fast = (
            (old | new).advance(period)
            for old, new in ((both, loafer | lwss), (slow, loafer), (fast, lwss))
        )
    return proved(0), proved(56 * FAR), both == slow | fast


def test_a_stream_that_overtakes_another():
    assert set(map(overtaking, range(10))) == {(True, True, True), (False, False, False)}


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
