"""pyhashlife under multi-state and flashing rules, judged by the set step."""

import random
from itertools import product

import pytest

import sparselife as sl
from sparselife.cells.data import CellSet
from sparselife.cells.density import density_map_of
from sparselife.cells.document import Document
from sparselife.cells.leaves import leaf_of
from sparselife.cells.planes import Planes
from sparselife.cells.quadtree import Quadtree
from sparselife.engines import create_engine, settings_for
from sparselife.geometry import States

BRAIN = sl.Rule.parse("/2/3")
WINDOW = sl.Box(-5, -3, 13, 10)


def soup(rule, seed=1, left=-9):
    chance = random.Random(seed)
    places = product(range(left, left + 14), range(-6, 6))
    states = {
        cell: chance.choice([1, chance.randrange(1, rule.states)])
        for cell in places
        if chance.random() < 0.5
    }
    return States(states) if rule.states > 2 else frozenset(states)


def both(cells, rule, **settings):
    start = Document(cells, rule)
    return create_engine(start, "pyhashlife", **settings), create_engine(start, "sets")


def assert_alike(engine, judge):
    assert engine.contents() == judge.contents()
    assert engine.export().as_states() == judge.export().as_states()
    assert engine.contents(WINDOW) == judge.contents(WINDOW)
    assert engine.cells(WINDOW) == judge.cells(WINDOW)
    assert (engine.population(), engine.bounds()) == (judge.population(), judge.bounds())
    assert engine.density_map(WINDOW, 3) == density_map_of(judge.cells(), WINDOW, 3)
    matrices = [bytearray(WINDOW.width * WINDOW.height) for _ in range(2)]
    engine.unpack(WINDOW, memoryview(matrices[0]))
    judge.unpack(WINDOW, memoryview(matrices[1]))
    assert matrices[0] == matrices[1]


@pytest.mark.parametrize("name", ["/2/3", "345/2/40", "12/2/4V", "WireWorld", "B03/S23", "B0/S"])
def test_odd_and_even_steps_give_the_same_states(name):
    rule = sl.Rule.parse(name)
    engine, judge = both(soup(rule), rule)
    for step in (0, 1, 1, 3, 2, 20, 3):
        engine.run(step)
        judge.run(step)
        assert_alike(engine, judge)


@pytest.mark.parametrize("form", [Planes.of, Quadtree.of, CellSet.as_set])
@pytest.mark.parametrize("cells", [soup(sl.Rule.parse("/2/9")), States({(0, 0): 8}), States()])
def test_states_load_from_every_form(form, cells):
    assert_alike(*both(form(CellSet(cells)), sl.Rule.parse("/2/9")))


@pytest.mark.parametrize("form", [Planes.of, Quadtree.of])
def test_two_state_forms_are_all_in_state_1(form):
    assert_alike(*both(form(CellSet(frozenset(soup(BRAIN)))), BRAIN))


def test_vast_trees_run_without_being_listed():
    filled = [(level, *[level - 3] * 4) for level in range(4, 41)]
    wire = create_engine(
        Document(Quadtree([leaf_of(bytes([3] * 64)), *filled]), sl.Rule.parse("WireWorld")),
        "pyhashlife",
    )
    wire.run(10**15 + 1)
    assert wire.export().population() == wire.population() == 4**40
    assert wire.contents(sl.Box(5, 5, 1, 1)) == {(5, 5): 3}
    with pytest.raises(sl.LimitError):
        wire.contents()
    brain = create_engine(Document(Quadtree([2**64 - 1, *filled]), BRAIN), "pyhashlife")
    brain.run(1)
    assert brain.contents(sl.Box(5, 5, 1, 1)) == {(5, 5): 2}


def test_toggles_are_xored_into_states():
    rule = sl.Rule.parse("WireWorld")
    engine, judge = both(soup(rule), rule)
    settings = settings_for(rule, None, None)
    for changes in (soup(rule, 2), soup(rule, 3, left=10**20), soup(rule, 2)):
        engine, judge = engine.toggled(changes, settings), judge.toggled(changes, settings)
        engine.run(5)
        judge.run(5)
        assert_alike(engine, judge)


def test_little_memory_changes_no_state():
    engine, judge = both(soup(BRAIN), BRAIN, max_memory=200_000)
    judge.run(40)
    while engine.generation < 40:
        engine.work(40)
        assert engine.memory <= 200_000
    assert_alike(engine, judge)
