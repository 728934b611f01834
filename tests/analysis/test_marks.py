"""Analysis sees through marks, and never ignores a wall."""

import operator
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl

GLIDER, GUN, BLINKER = map(sl.named, ("glider", "gosper-glider-gun", "blinker"))
MARKS = {"LifeHistory": range(1, 6), "LifeSuper": [*range(1, 6), *range(7, 26)]}
MARKS["LifeInvestigator"] = [1]
WALLS = {"LifeHistory": 6, "LifeSuper": 6, "LifeInvestigator": 3}
PLACES = st.tuples(st.integers(0, 3), st.integers(0, 3))


def cells_in(state, rule, *cells):
    return sl.Pattern.from_states(dict.fromkeys(cells, state), rule)


@pytest.fixture(params=WALLS)
def walls(request):
    return lambda *cells: cells_in(WALLS[request.param], request.param, *cells)


def answer(question, pattern):
    try:
        return question(pattern)
    except (sl.SparseLifeError, ValueError) as error:
        return str(error)


QUESTIONS = [
    lambda p: sl.identify(p, limit=40),
    lambda p: sl.identify(p, limit=40).rotor,
    lambda p: sl.fate(p, limit=300),
    lambda p: sl.settle(p, limit=300),
    lambda p: sl.predecessor(p),
    lambda p: sl.find(p, BLINKER, margin=0),
    lambda p: sl.find(p, p),
    lambda p: sl.replace(p, BLINKER, GLIDER).live(),
    lambda p: (GLIDER | p).live(),
    lambda p: (p | GLIDER).live(),
    lambda p: p.rewind(3),
    lambda p: p.envelope(9),
    sl.Pattern.components,
    sl.Pattern.orientations,
]


@pytest.mark.parametrize("rule", MARKS)
@settings(max_examples=15)
@given(data=st.data())
def test_a_marked_pattern_is_analysed_as_its_live_cells_are(rule, data):
    states = data.draw(st.dictionaries(PLACES, st.sampled_from(MARKS[rule]), min_size=4))
    start = sl.Pattern.from_states(states, rule) | BLINKER.translate(12, 0)
    marked = start.advance(data.draw(st.integers(0, 5)))
    for question in QUESTIONS:
        assert answer(question, marked) == answer(question, marked.live())


def test_a_glider_is_known_through_its_trail():
    marked = GLIDER.with_rule("LifeSuper").advance(400)
    assert (sl.identify(marked).name, sl.fate(marked).kind) == ("glider", "spaceship")
    assert sl.settle(marked).census == {"xq4_153": 1}
    assert marked.rewind(400) == GLIDER
    assert sl.find(marked, GLIDER) == [GLIDER.advance(400)]
    assert sl.soup_search(3, seed=1, rule="LifeSuper") == sl.soup_search(3, seed=1)


def test_what_a_wall_never_disturbs_is_what_it_would_be_alone(walls):
    for pattern in (GLIDER, BLINKER, GUN, sl.Pattern()):
        walled = pattern | walls((-2, -2), (500, -40))
        assert sl.identify(walled) == sl.identify(pattern)
        assert sl.fate(walled).kind == sl.fate(pattern).kind
    assert sl.fate(GLIDER | walls((-9, -9))) == sl.fate(GLIDER)


def test_a_long_wall_does_not_hide_a_glider_that_leaves_it():
    wall = cells_in(6, "LifeHistory", *((x, -9) for x in range(-300, 300)))
    assert sl.fate(GLIDER | wall, limit=100) == sl.fate(GLIDER)


def test_a_glider_is_a_spaceship_only_if_it_misses_the_wall(walls):
    kinds = set()
    for offset in range(-6, 6):
        walled = GLIDER | walls((20 + offset, 20))
        misses = all(p.live() == q for p, q, _ in zip(*runs(walled), range(120), strict=False))
        assert sl.identify(walled).kind == ("spaceship" if misses else "unknown")
        kinds.add(misses)
    assert kinds == {True, False}


def runs(pattern):
    return pattern.generations(), pattern.live().generations()


def test_a_far_wall_decides_a_gliders_fate(walls):
    near, far = (GLIDER | walls(*((n + x, n) for x in range(-5, 6))) for n in (10, 10_010))
    end = next(p.generation for p in near.generations() if not p.live())
    assert sl.identify(far).kind == "unknown"
    assert [(f.kind, f.start) for f in map(sl.fate, (near, far))] == [
        ("empty", end),
        ("empty", end + 40_000),
    ]
    assert near.envelope(99).cells == {c for n in range(end) for c in near.advance(n).live()}


def test_a_gun_that_fires_into_a_wall_is_an_oscillator(walls):
    walled = GUN | walls(*((x, 30) for x in range(30, 60)))
    fate = sl.fate(walled)
    identity = pickle.loads(pickle.dumps(sl.identify(walled.advance(fate.start))))
    assert {(each.kind, each.period) for each in (fate, identity)} == {("oscillator", 30)}
    assert identity.stator <= GUN
    assert not identity.rotor & walls(*((x, 30) for x in range(30, 60)))


@pytest.mark.parametrize(("state", "kind"), [(6, "spaceship"), (9, "unknown")])
def test_a_special_cell_may_act_by_itself(state, kind):
    assert sl.identify(GLIDER | cells_in(state, "LifeInvestigator", (-50, 0))).kind == kind


@pytest.mark.parametrize("question", [sl.settle, sl.predecessor, lambda p: p.rewind(1)])
def test_what_needs_two_states_names_the_wall(walls, question):
    with pytest.raises(sl.RuleError, match=r"a wall \(state . of Life\w+\) at \(9, 0\).*live\(\)"):
        question(GLIDER | walls((9, 0)))
    with pytest.raises(sl.RuleError, match=r"a special cell \(state 8"):
        question(cells_in(8, "LifeInvestigator", (0, 0)))


def test_a_mark_that_holds_back_a_birth_is_not_dropped():
    pattern = sl.Pattern.from_rows(["111", "080", "060"], "LifeSuper")
    with pytest.raises(sl.RuleError, match=r"birth at \(1, 1\)"):
        sl.fate(pattern)
    assert sl.fate(pattern.step()).kind == "empty"
    assert bytes(sl.animate(pattern)) == bytes(sl.animate(pattern, frames=100))


def test_a_wall_is_a_cell_to_find(walls):
    block = sl.named("block")
    touched, guarded = block | walls((2, 0)), block | walls((3, 0))
    pattern = touched | guarded.translate(0, 9)
    assert sl.find(pattern, block) == [block.translate(0, 9)]
    assert sl.find(pattern, guarded) == [guarded.translate(0, 9)]
    assert sl.find(block, guarded) == []
    assert pattern.components() == [touched, guarded.translate(0, 9)]
    assert len(guarded.orientations()) == 8


def test_replace_keeps_marks():
    pattern = sl.Pattern.from_rows(["13024", "51002"], "LifeHistory")
    block, new = sl.named("block"), sl.Pattern([(1, 0), (3, 0), (4, 0)])
    assert sl.replace(pattern, block, sl.Pattern()).to_rows() == [[0, 4, 0, 2, 4], [4, 0, 0, 0, 2]]
    assert sl.replace(pattern, block, new).to_rows() == [[0, 3, 0, 1, 3], [4, 0, 0, 0, 2]]
    marked = sl.Pattern.from_rows(["45"], "LifeHistory")
    assert sl.replace(block, block, marked) == marked


def test_a_pattern_under_the_base_rule_combines_with_a_marked_one():
    marked, plain = sl.Pattern.from_rows(["23460"], "LifeHistory"), sl.Pattern.from_rows(["11111"])
    for operation, row in [
        (operator.or_, "13361"),
        (operator.and_, "2346"),
        (operator.xor, "00001"),
    ]:
        assert operation(marked, plain) == sl.Pattern.from_rows([row], "LifeHistory")
    assert plain - marked == plain ^ marked
    assert marked >= marked.live() <= marked
    assert not plain.crop(sl.Box(0, 0, 1, 1)) <= marked
    assert not marked <= plain
    for other in ("HighLife", "LifeSuper", "Life:T20,20"):
        with pytest.raises(sl.RuleError, match="different rules"):
            marked | plain.with_rule(other)
    with pytest.raises(sl.RuleError, match=r"live\(\)"):
        marked.with_rule("Life")
