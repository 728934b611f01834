"""History, Super and Investigator. Golly 5 gives the same as each case of marked.json."""

import base64
import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.cells.document import Document, live
from sparselife.cells.planes import Planes
from sparselife.formats import Options
from sparselife.pattern import document_of, pattern_of
from sparselife.sources.collections import parse

CASES = json.loads(Path(__file__).with_name("marked.json").read_text())
FAMILIES = {"History": 7, "Super": 26, "Investigator": 21}


@pytest.mark.parametrize("family", FAMILIES)
def test_known_cases_on_every_engine(family):
    cases = [case for case in CASES if case["family"] == family]
    assert len(cases) >= 10
    for case in cases:
        before, after = (sl.loads(case[key]) for key in ("before", "after"))
        assert before.rule.states == FAMILIES[family]
        for engine in ("sets", "pyhashlife", "tiles", "hashlife", "auto"):
            assert before.advance(case["steps"], engine=engine) == after, (before.rule, engine)


@given(st.sampled_from([4, 16, 64]).flatmap(lambda n: st.binary(min_size=n, max_size=n)))
def test_a_map_keeps_its_neighbourhood(table):
    text = "MAP" + base64.b64encode(bytes([table[0] & 127]) + table[1:]).decode()
    rule = sl.Rule.parse(f"{text}History:T9,9")
    assert sl.Rule.parse(str(rule)) == pickle.loads(pickle.dumps(rule)) == rule
    assert str(rule.base).endswith(":T9,9")
    # A hexagonal MAP is in the order of Generations, whose first step is the base rule's.
    soup = sl.Pattern(sl.soup(8, 8, seed=1).cells, f"{text}/3")
    born = {cell for cell, state in soup.step().states.items() if state == 1}
    assert soup.with_rule(f"{text}History").step().live().cells == born


@pytest.mark.parametrize(("family", "wall"), [("History", 6), ("Super", 6), ("Investigator", 3)])
@pytest.mark.parametrize(
    ("base", "reach"), [("B/S012345678", 8), ("B/S0123456H", 6), ("B/S01234V", 4)]
)
def test_a_wall_kills_only_in_the_neighbourhood_that_is_spelled(family, wall, base, reach):
    ring = sl.Pattern.from_rows([[1, 1, 1], [1, wall, 1], [1, 1, 1]], base + family)
    assert len(ring.step().live()) == 8 - reach
    assert len(ring.rule.symmetries) == (12 if reach == 6 else 8)
    assert ring.rule.base == sl.Rule.parse("B/S012345678")


@given(
    st.sampled_from(list(FAMILIES)),
    st.sampled_from([1, 4, 150]),
    st.data(),
)
def test_the_live_cells_of_every_form(family, size, draws):
    places = st.tuples(st.integers(-size, size), st.integers(0, min(size, 9)))
    states = draws.draw(st.dictionaries(places, st.integers(1, FAMILIES[family] - 1)))
    pattern = sl.Pattern.from_states(states, f"Life{family}").with_labels(name="a", generation=3)
    alive = (1,) if family == "Investigator" else range(1, 26, 2)
    expected = sl.Pattern(cell for cell in states if states[cell] in alive)
    assert (pattern.live(), pattern.live().name, pattern.live().generation) == (expected, "a", 3)
    assert expected.live() is expected
    tree = parse(sl.dumps(pattern, "mc").encode(), Options(10**8)).cells
    for cells in (tree, Planes.of(document_of(pattern).cells)):
        assert pattern_of(live(Document(cells, pattern.rule))) == expected


def test_the_live_cells_of_a_vast_tree_are_not_listed():
    nodes = "".join(f"{n + 1} {n} {n} {n} {n}\n" for n in range(1, 40))
    document = parse(f"[M2]\n#R LifeSuper\n1 1 2 9 0\n{nodes}".encode(), Options(10**8))
    assert live(document).cells.population() == 2 * 4**39
