import base64
import re
from xml.etree import ElementTree

import pytest

import sparselife as sl
from tests.views.pixels import SVG, svg_dots

GLIDER = sl.Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], generation=1234, name="Glider")


def caption(world):
    return ElementTree.fromstring(world._repr_svg_()).findtext(f"{SVG}text")


@pytest.mark.parametrize("world", [GLIDER, sl.Universe(GLIDER)])
def test_a_world_shows_its_cells_and_a_caption(world):
    assert caption(world) == "Glider · generation 1,234 · 5 cells · B3/S23"
    assert caption(world) in world._repr_html_()
    embedded = base64.b64decode(re.search(r'base64,([^"]+)', world._repr_html_())[1])
    assert svg_dots(embedded) == svg_dots(world._repr_svg_()) == GLIDER.translate(2, 2).cells


def test_a_name_stays_one_line_of_text():
    pattern = sl.Pattern([(0, 0)], name="<script>&\x00\n\ud800\uffff" + "x" * 10**6)
    assert caption(pattern).startswith("<script>& xxx")
    assert len(caption(pattern)) < 100
    assert "<script" not in pattern._repr_html_()


def test_an_empty_pattern_has_a_picture_too():
    assert svg_dots(sl.Pattern()._repr_svg_()) == set()
    assert "0 cells" in caption(sl.Pattern())


def test_astronomical_numbers_fit():
    pattern = sl.Pattern([(0, 0), (10**400, 0)], generation=10**5000)
    assert len(svg_dots(pattern._repr_svg_())) == 2
    assert caption(pattern) == "generation 1.00e+5000 · 2 cells · scale 1:2^1321 · B3/S23"


@pytest.mark.no_cover
def test_the_busiest_picture_stays_small():
    assert len(sl.soup(630, 390, seed=1)._repr_html_()) < 150_000
