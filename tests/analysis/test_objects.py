"""`Ash.objects`, their codes, and stamp collections."""

import pickle
from collections import Counter

import attrs
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.geometry import transformed
from sparselife.objects.codes import encode
from tests.analysis.cases import DRIFT, FAR, GLIDER, specimen

BLOCK = sl.named("block")


def check_objects(pattern, ash):
    final = pattern.advance(ash.lifespan)
    assert sorted(cell for each in ash.objects for cell in each) == sorted(final)
    assert Counter(sl.identify(each).apgcode for each in ash.objects) == ash.census
    assert Counter(each.name for each in ash.objects) == ash.census
    corners = [(each.bounds.y, each.bounds.x) for each in ash.objects]
    assert corners == sorted(corners)
    assert all(each.generation == final.generation for each in ash.objects)
    later = [cell for each in ash.objects for cell in each.advance(7)]
    assert sorted(later) == sorted(final.advance(7))


@settings(max_examples=60)
@given(
    st.integers(0, 10**6),
    st.integers(3, 9),
    st.sampled_from(["B3/S23", "B36/S125", "B2/S34H", "B2-a/S12", "B2/S013V", DRIFT]),
)
def test_objects_partition_the_ash_and_tally_to_the_census(seed, side, rule):
    pattern = sl.soup(side, side, seed=seed, rule=rule).step()
    try:
        ash = sl.settle(pattern, limit=2_000)
    except sl.LimitError:
        assume(False)
    check_objects(pattern, ash)


@pytest.mark.parametrize(
    "pattern",
    [
        sl.Pattern(),
        sl.named("traffic-light").translate(FAR, -FAR),
        GLIDER | GLIDER.advance(1).translate(5, 0),
        specimen("quad pseudo"),
        GLIDER | GLIDER.rotate().translate(10**5, 1) | BLOCK.translate(-9, 0),
    ],
)
def test_objects_that_are_close_far_or_late(pattern):
    check_objects(pattern, sl.settle(pattern, limit=10**6))


def test_objects_are_pickled_but_not_compared():
    ash, bare = sl.settle(BLOCK), sl.Ash(0, 4, {"xs4_33": 1})
    assert (ash, hash(ash), repr(ash)) == (bare, hash(bare), repr(bare))
    x, y, _, _ = ash.objects[0].bounds
    layout = {"apgcode": ["xs4_33"], "x": [x], "y": [y]}
    fields = {"lifespan": 0, "population": 4, "census": {"xs4_33": 1}, "layout": layout}
    assert attrs.asdict(ash) == fields
    assert attrs.evolve(ash, lifespan=1).objects == ash.objects
    assert pickle.loads(pickle.dumps(ash)).objects == [BLOCK]


@given(
    st.sets(st.tuples(st.integers(0, 12), st.integers(0, 12)), min_size=1, max_size=60),
    st.sampled_from([0, 2, 37, 38, 39, 42, 78, 600]),
    st.sampled_from(["B/S012345678", "B/S0123456H"]),
)
def test_the_apgcode_is_the_shortest_of_all_the_encodings(cells, gap, rule):
    still = sl.Pattern([(x + gap * (x > 6), y) for x, y in cells], rule)
    encodings = [encode(transformed(still.cells, turn)) for turn in still.rule.symmetries]
    shortest = min(encodings, key=lambda text: (len(text), text))
    assert sl.identify(still).apgcode == f"xs{len(still)}_{shortest}"


def side_by_side(members):
    """Each as close to the last as it can be without their ever having a neighbour in common."""
    placed, x = [], 0
    for member in members:
        period = sl.identify(member).period
        box = sl.Pattern(cell for n in range(period) for cell in member.advance(n)).bounds
        placed.append(member.translate(x - box.x, -box.y))
        x += box.width + 2
    return placed


def union(patterns):
    return sl.Pattern(cell for pattern in patterns for cell in pattern)


NAMES = ["queen-bee-shuttle", "twin-bees-shuttle", "pentadecathlon", "pulsar", "tumbler", "beacon"]


@pytest.mark.parametrize("limit", [0, 100_000])
def test_a_stamp_collection_splits_into_its_members(limit):
    long_periods = [specimen("p130 shuttle"), specimen("snark loop")]
    members = side_by_side([*long_periods, *map(sl.named, NAMES)])
    ash = sl.settle(union(members), limit=limit)
    assert ash.lifespan == 0
    assert set(ash.objects) == set(members)


def test_the_error_says_where_a_member_does_not_repeat():
    # In the 2x2 rule, a bar like this one is an oscillator of vast period.
    rule = "B36/S125"
    bar = sl.Pattern([(x, y) for x in range(4 * 26) for y in (0, 1)], rule).translate(40, 100)
    domino = sl.Pattern([(0, 0), (1, 0)], rule)
    pattern = union([bar, *(domino.translate(5 * n, 0) for n in range(30))]).with_rule(rule)
    with pytest.raises(sl.LimitError, match=r"lies in Box\(([^)]*)\), which") as error:
        sl.settle(pattern, limit=100)
    envelope = union(bar.advance(n) for n in range(100))
    assert repr(envelope.bounds) in str(error.value)
