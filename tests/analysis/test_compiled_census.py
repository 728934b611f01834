"""The compiled census against the one in Python, which defines the result."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.analysis import search
from sparselife.analysis import settle as settling
from sparselife.engines.census import Ending, Outcome
from sparselife.sources.symmetries import LAYOUTS

UNPROVED = Ending(Outcome.UNPROVED)


def in_python(function, *args, **kwargs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "soup_endings", lambda digests, *_: [UNPROVED] * len(digests))
        patch.setattr(settling, "ending_of", lambda *_: UNPROVED)
        return function(*args, **kwargs)


def check_search(count, monkeypatch, **settings):
    """Return how many soups the compiled census left to Python."""
    expected = in_python(sl.soup_search, count, seed="oracle", **settings)
    left, oracle = [], search.settle_in_python
    monkeypatch.setattr(search, "settle_in_python", lambda *soup: left.append(1) or oracle(*soup))
    haul = sl.soup_search(count, seed="oracle", **settings)
    assert (haul, haul.longest) == (expected, expected.longest)
    return len(left)


@pytest.mark.no_cover
@pytest.mark.parametrize("symmetry", LAYOUTS)
def test_every_symmetry_gives_the_haul_of_the_python_census(symmetry, monkeypatch):
    assert check_search(300 if symmetry == "C1" else 12, monkeypatch, symmetry=symmetry) <= 1


@pytest.mark.no_cover
@pytest.mark.parametrize(
    "rule", ["B36/S23", "B3678/S34678", "B36/S125", "B2/S34H", "B3/S23-a4i", "B3/S12V", "B35/S23"]
)
def test_other_rules_do_too(rule, monkeypatch):
    assert check_search(12, monkeypatch, rule=rule) < 12


@pytest.mark.parametrize("symmetry", ["C1", "D8_4"])
def test_an_explosive_soup_is_known_to_grow_without_python(symmetry, monkeypatch):
    assert check_search(3, monkeypatch, rule="B2/S", symmetry=symmetry) == 0
    assert len(sl.soup_search(3, seed="oracle", rule="B2/S", symmetry=symmetry).unsettled) == 3


def check_settle(pattern):
    ash, expected = sl.settle(pattern), in_python(sl.settle, pattern)
    assert (ash, ash.objects) == (expected, expected.objects)
    assert frozenset().union(*(part.cells for part in ash.objects)) == (
        pattern.advance(ash.lifespan, engine="tiles").cells
    )
    return ash


@given(
    st.sampled_from(["block", "blinker", "eater-1", "lwss", "pulsar", "pentadecathlon", "glider"]),
    st.integers(0, 3),
    st.integers(0, 14),
    st.integers(-14, 14),
    st.sampled_from([0, -31, 2**40]),
)
def test_a_glider_that_hits_grazes_or_misses_something(name, turns, phase, lane, far):
    target = sl.named(name).rotate(turns).advance(phase).normalize()
    check_settle((sl.named("glider").translate(lane - 30, -30) | target).translate(far, -far))


def test_a_collision_that_is_far_off_is_not_taken_for_ash():
    ash = check_settle(sl.named("glider") | sl.named("block").translate(900, 900))
    assert ash.lifespan > 3_500


@pytest.mark.parametrize("count", [1, 505, 515])
def test_as_many_objects_as_a_look_can_hold_and_more(count):
    cells = [(8 * (n % 30) + x, 8 * (n // 30)) for n in range(count) for x in range(3)]
    assert check_settle(sl.Pattern(cells)).census == {"xp2_7": count}


@pytest.mark.parametrize("length", [60, 61, 62, 63, 64, 65])
def test_an_object_about_as_wide_as_a_word(length):
    barge = sl.Pattern(cell for n in range(length - 1) for cell in ((n + 1, n), (n, n + 1)))
    assert [code.partition("_")[0] for code in check_settle(barge).census] == [f"xs{len(barge)}"]


def test_a_pattern_beyond_the_reach_of_tiles():
    assert sl.settle(sl.named("r-pentomino").translate(10**30, 0)).lifespan == 1103


def test_the_limit_holds_though_the_proof_comes_later(monkeypatch):
    monkeypatch.delattr(settling, "run_until_settled")  # the compiled census alone decides
    diehard = sl.named("diehard")
    assert sl.settle(diehard, limit=130).lifespan == 130
    for limit in (0, 129):
        with pytest.raises(sl.LimitError, match=f"limit of {limit} .* a higher limit"):
            sl.settle(diehard, limit=limit)


def test_settle_in_many_threads_counts_what_the_search_does():
    soups = [sl.soup(16, 16, seed=f"threads{number}") for number in range(60)]
    with ThreadPoolExecutor(4) as pool:
        total = sum((Counter(ash.census) for ash in pool.map(sl.settle, soups)), Counter())
    assert total == sl.soup_search(60, seed="threads").census
