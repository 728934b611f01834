"""The three forms of cells give the same answers as a plain dict of states."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.cells.data import CellSet
from sparselife.cells.leaves import leaf_of
from sparselife.cells.planes import Planes
from sparselife.cells.quadtree import Quadtree
from sparselife.geometry import States, bounds_of

NEAR = st.integers(-9, 9) | st.integers(-300, 300)
PLACES = st.tuples(NEAR, NEAR) | st.tuples(st.integers(-(2**70), 2**70), NEAR)
STATES = st.sampled_from([1, 3, 255]).flatmap(
    lambda highest: st.dictionaries(PLACES, st.integers(1, highest), max_size=30)
)
FORMS = [lambda cells: cells, Planes.of, Quadtree.of]


def assert_holds(cells, states):
    assert (cells.population(), cells.bounds()) == (len(states), bounds_of(states))
    assert (cells.as_set(), cells.as_states()) == (states.keys(), states)
    listed = [((y, x), s) for left, y, row in cells.blocks() for x, s in enumerate(row, left) if s]
    assert listed == sorted(((y, x), state) for (x, y), state in states.items())


@pytest.mark.parametrize("form", FORMS)
@given(STATES, NEAR, NEAR, st.sets(st.integers(1, 255) | st.integers(1, 3)))
def test_every_form_answers_alike(form, states, dx, dy, wanted):
    cells = form(CellSet(States(states)))
    for other in FORMS:
        assert_holds(other(cells), states)
    assert_holds(cells.translated(dx, dy), {(x + dx, y + dy): s for (x, y), s in states.items()})
    assert_holds(cells.in_states(wanted), {at: 1 for at in states if states[at] in wanted})
    assert cells.key() == form(CellSet(States(states))).key()
    assert not states or cells.key() != form(cells.translated(1, 0)).key()


def test_a_lone_leaf_lies_around_the_origin():
    tree = Quadtree([leaf_of(bytes([7, *[0] * 62, 200]))])
    assert_holds(tree, {(-4, -3): 7, (3, 4): 200})


@pytest.mark.parametrize("listing", [Quadtree.as_set, Quadtree.as_states])
def test_a_vast_tree_is_not_listed(listing):
    tree = Quadtree([leaf_of(bytes([1, 2] * 32)), *((n, *[n - 3] * 4) for n in range(4, 41))])
    assert tree.in_states({2}).population() == 4**40 // 2
    with pytest.raises(sl.LimitError, match="too many live cells"):
        listing(tree)
