from itertools import product

import pytest

import sparselife as sl
from tests.analysis.cases import GLIDER

BLOCK = sl.named("block")


def test_published_counts():
    hits = sl.collisions(GLIDER, GLIDER)
    assert (len(hits), sum(not sl.settle(hit).census for hit in hits)) == (71, 28)
    assert len(sl.collisions(GLIDER, BLOCK)) == 6


def canonical(pattern):
    return pattern.generation % 2 * pattern.rule.flashes, frozenset(pattern.orientations())


def by_brute_force(a, b, far, generations):
    """Start the two at every place on a ring, with the second in every orientation and phase."""
    period, stride = sl.identify(b).period, a.rule.background_period
    forms = {form for time in range(0, period, stride) for form in b.advance(time).orientations()}
    ring = [
        (x, y) for x, y in product(range(-far, far + 1), repeat=2) if max(abs(x), abs(y)) > far - 2
    ]
    a_later, found = [a.advance(time) for time in range(generations + 1)], set()
    for form in forms:
        later = [form.advance(time) for time in range(generations + 1)]
        for x, y in ring:
            for time in range(generations):
                p, q = a_later[time].bounds, later[time].bounds
                if max(abs(p.x - q.x - x), abs(p.y - q.y - y)) < 9:
                    pair = a_later[time] | later[time].translate(x, y)
                    if pair.step() != a_later[time + 1] | later[time + 1].translate(x, y):
                        found.add(canonical(pair))
                        break
    return found


@pytest.mark.parametrize(
    ("a", "b", "generations"),
    [
        (GLIDER, sl.named("blinker"), 70),
        (sl.loads("xq4_6frc"), BLOCK, 40),
        (sl.loads("#R B2/S\nxq1_69"), sl.loads("#R B2/S\nxq1_69"), 20),
        (sl.loads("#R B013568/S01\n2bo$2o!"), sl.loads("#R B013568/S01\n2o$2o!"), 130),
    ],
)
def test_none_is_missed_and_none_comes_twice(a, b, generations):
    hits = list(map(canonical, sl.collisions(a.step(), b)))
    assert len(hits) == len(set(hits)) > 0
    assert set(hits) == set(map(canonical, sl.collisions(b, a.rotate())))
    assert set(hits) == by_brute_force(a.normalize(), b, 11, generations)


def test_a_faster_ship_overtakes_a_slower():
    slow, fast = sl.named("loafer"), sl.loads("xq4_6frc")
    assert sl.identify(slow).displacement == (-1, 0)
    fast = next(form for form in fast.orientations() if sl.identify(form).displacement == (-2, 0))
    a, b = slow, fast.translate(30, 0)
    while (a | b).step() == a.step() | b.step():
        a, b = a.step(), b.step()
    assert canonical(a | b) in map(canonical, sl.collisions(slow, fast))


def test_what_never_meets_and_what_is_refused():
    assert sl.collisions(BLOCK, sl.named("pulsar")) == []
    assert len(sl.collisions(GLIDER.with_rule("LifeHistory").advance(8), BLOCK)) == 6
    for other in (sl.named("gosper-glider-gun"), sl.named("r-pentomino"), sl.Pattern()):
        with pytest.raises(ValueError, match="`b` must be a still life"):
            sl.collisions(GLIDER, other)
    with pytest.raises(sl.RuleError, match="different rules"):
        sl.collisions(GLIDER, BLOCK.with_rule("HighLife"))
    for rule, cause in [("/2/3", "two states"), ("B3/S23:T20,20", "unbounded")]:
        with pytest.raises(sl.RuleError, match=cause):
            sl.collisions(GLIDER.with_rule(rule), BLOCK.with_rule(rule))
    with pytest.raises(sl.LimitError, match="relative places"):
        sl.collisions(GLIDER, BLOCK | BLOCK.translate(10**20, 10**20))
