import base64
import signal
import sys
from collections import Counter
from itertools import count, product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pysat.solvers import Glucose4

import sparselife as sl
from sparselife.objects import budget

SYMMETRIES = "C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4"
HARD = {"box": (0, 0, 12, 12), "period": 7}


def codes(*args, **options):
    found = [pattern.name for pattern in sl.discover(*args, **options)]
    assert len(set(found)) == len(found)
    return set(found)


def test_published_counts():
    sizes = Counter(map(len, sl.discover((0, 0, 8, 8), max_population=8)))
    assert sizes == {4: 2, 5: 1, 6: 5, 7: 4, 8: 9}
    assert codes((0, 0, 4, 4), period=4, displacement=(1, 1)) == {"xq4_153"}
    assert "xq4_6frc" in codes((0, 0, 7, 7), period=4, displacement=(2, 0))
    assert codes((0, 0, 4, 4), period=3) == set()


def enumerated(width, height, period, shift, rule):
    """Every pattern in the box that stays there for a period, and then has moved so."""
    boards = np.array(list(product((0, 1), repeat=width * height)), np.uint8)[1:]
    boards = np.pad(boards.reshape(-1, height, width), [(0, 0), (2, 2), (2, 2)])
    later, fits = boards, np.ones(len(boards), bool)
    background = sl.Rule.parse(rule).background_at
    for time in range(period):
        fits &= later.sum((1, 2)) == later[:, 2:-2, 2:-2].sum((1, 2))
        later = sl.evolve(later ^ background(time), rule=rule, wrap=True) ^ background(time + 1)
    fits &= (later == np.roll(boards, shift[::-1], (1, 2))).all((1, 2))
    return [sl.Pattern(np.argwhere(board.T) - 2, rule) for board in boards[fits]]


counts = st.sets(st.sampled_from("12345678")).map(sorted).map("".join)
rules = st.one_of(
    st.builds("B2{}/S{}".format, st.sampled_from(["-a", "cek", "ce3ai", "in3"]), counts),
    st.builds("B3{}/S{}{}".format, counts, st.sampled_from(["", "0"]), counts).filter(
        lambda r: "B31" not in r
    ),
    st.sampled_from(["B2/S34H", "B2/S013V", "B2/S", "AntiLife"]),
    st.binary(min_size=16, max_size=16).map(
        lambda table: "MAP" + base64.b64encode(bytes([table[0] & 0x17, *table[1:]])).decode()
    ),
)


@settings(max_examples=150)
@given(
    rules,
    st.sampled_from([(3, 3), (4, 3), (2, 5), (1, 4)]),
    st.sampled_from(
        [(1, (0, 0)), (2, (0, 0)), (2, (0, 0)), (3, (0, 0)), (4, (0, 0)), (1, (1, 0)), (2, (0, -1))]
    ),
    st.sampled_from([{}, {}, {"on": [(0, 1)]}, {"off": [(0, 0), (9, 9)]}, {"max_population": 4}]),
)
@example("B2/S", (4, 3), (1, (0, 1)), {})
def test_tiny_boxes_give_what_enumeration_does(rule, size, motion, given):
    expected = set()
    for pattern in enumerated(*size, *motion, rule):
        if (
            pattern.cells.issuperset(given.get("on", ()))
            and pattern.cells.isdisjoint(given.get("off", ()))
            and len(pattern) <= given.get("max_population", 99)
            and sl.identify(pattern).period == motion[0]
            and sum((census := sl.settle(pattern).census).values()) == 1
        ):
            expected.update(census)
    assert (
        codes((0, 0, *size), period=motion[0], displacement=motion[1], rule=rule, **given)
        == expected
    )


def test_a_flashing_background():
    rule = "B01346/S023"
    found = list(sl.discover((0, 0, 4, 4), period=4, rule=rule))
    every = [p for p in enumerated(4, 4, 4, (0, 0), rule) if sl.identify(p).period == 4]
    assert found
    assert all(pattern in every for pattern in found)
    for pattern in every:  # each is one of the finds, or is made of smaller objects
        copies = sum(len(pattern) == len(c) for each in found for c in sl.find(pattern, each))
        assert copies == 1 or (copies == 0 and len(pattern) > min(map(len, found)))


@pytest.fixture(scope="module")
def still_lifes():
    return {found.name: found for found in sl.discover((0, 0, 6, 5))}


@pytest.mark.parametrize("symmetry", SYMMETRIES.split())
def test_a_symmetry_gives_those_that_have_at_least_that(symmetry, still_lifes):
    def has_it(pattern):
        box = pattern.bounds
        x, y = 2 * box.x + box.width - 1, 2 * box.y + box.height - 1
        halves = sl.Pattern([(2 * u - x, 2 * v - y) for u, v in pattern])
        group, _, kind = symmetry.partition("_")
        for own, (across, down) in ((halves, (x, y)), (halves.rotate(), (y, x))):
            images = {
                "C2": [own.rotate(2)],
                "C4": [own.rotate()],
                "D2": [own.transpose() if "x" in kind else own.flip_x()],
                "D4": [own.rotate(2), own.transpose() if "x" in kind else own.flip_x()],
                "D8": [own.rotate(), own.flip_x()],
            }[group]
            centre = (1 + across % 2) * (1 if group == "D2" else 1 + down % 2)
            if all(image == own for image in images) and kind[-1] in (str(centre), "x"):
                return True
        return False

    expected = {code for code, pattern in still_lifes.items() if has_it(pattern)}
    assert codes((-3, 7, 6, 5), symmetry=symmetry.lower()) == expected
    assert codes((-3, 7, 6, 5), symmetry=symmetry, off=[(99, 99)]) == expected


def test_a_symmetric_spaceship():
    options = {"period": 1, "rule": "B2/S", "symmetry": "D2_+2"}
    assert codes((0, 0, 2, 5), displacement=(1, 0), **options) == {"xq1_69"}
    assert codes((0, 0, 5, 5), displacement=(1, 1), **options) == set()


def test_it_completes_a_part_where_it_lies():
    eater = sl.named("eater-1").translate(100, -50)
    on = sorted(eater)[:5]
    assert eater in list(sl.discover(eater.bounds, on=on, max_population=7))


def test_a_large_box_soon_gives_a_small_object():
    found = next(sl.discover((0, 0, 40, 40), period=4, displacement=(-1, 1)))
    assert found.advance(4) == found.translate(-1, 1)


def test_a_search_that_ran_out_of_time_never_seems_complete(monkeypatch):
    monkeypatch.setattr(budget, "monotonic", count().__next__)
    finds = sl.discover(**HARD, timeout=300)
    with pytest.raises(sl.LimitError, match="timeout of 300 s"):
        next(finds)
    with pytest.raises(sl.LimitError, match="cut off"):
        list(finds)


def test_time_between_finds_is_not_counted(monkeypatch):
    now = [0]
    monkeypatch.setattr(budget, "monotonic", lambda: now[0])
    for _ in sl.discover((0, 0, 4, 4), timeout=1):
        now[0] += 100
    assert now[0] > 500


def test_ctrl_c_cuts_it_off(monkeypatch):
    solve = Glucose4.solve_limited

    def interrupted(solver, **options):
        solve(solver, **options)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Glucose4, "solve_limited", interrupted)
    finds = sl.discover(**HARD)
    with pytest.raises(KeyboardInterrupt):
        next(finds)
    with pytest.raises(sl.LimitError, match="cut off"):
        next(finds)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"box": (7, 7)}, TypeError, "must be a Box"),
        ({"period": 0}, ValueError, "period"),
        ({"period": 5_000}, sl.LimitError, "too many"),
        ({"displacement": 1}, TypeError, "pair of integers"),
        ({"rule": "/2/3"}, sl.RuleError, "two-state"),
        ({"rule": "Bosco"}, sl.RuleError, "3x3"),
        ({"rule": "B3/S23:T9,9"}, sl.RuleError, "unbounded"),
        ({"rule": "B013568/S01"}, sl.RuleError, "every period is even"),
        ({"rule": "B2/S34H", "symmetry": "C4_1"}, sl.RuleError, "lacks the symmetry"),
        ({"symmetry": "8x32"}, ValueError, "unknown symmetry"),
        ({"on": [(4, 0)]}, ValueError, "outside"),
        ({"on": [(1, 1)], "off": [(1, 1)]}, ValueError, "both on and off"),
        ({"max_population": -1}, ValueError, "max_population"),
        ({"timeout": -1}, ValueError, "timeout"),
    ],
)
def test_bad_arguments_are_refused_at_once(options, error, cause):
    with pytest.raises(error, match=cause):
        sl.discover(**{"box": (0, 0, 4, 4)} | options)


def test_it_needs_the_sat_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat", None)
    with pytest.raises(sl.MissingExtraError, match=r"\[sat\]"):
        sl.discover((0, 0, 4, 4))
