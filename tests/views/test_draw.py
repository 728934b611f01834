import shutil
import sys
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import sparselife as sl
from tests.views.pixels import is_lit, lit_cells, opened, svg_dots

GLIDER = sl.Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
CELLS = st.frozensets(st.tuples(st.integers(-12, 12), st.integers(-12, 12)), max_size=80)


@given(CELLS, st.integers(1, 9), st.sampled_from([0, -(10**400)]))
def test_each_cell_of_a_box_has_its_own_pixels(cells, scale, far):
    pattern, box = sl.Pattern(cells).translate(far, far), sl.Box(far - 7, far - 5, 17, 11)
    image = opened(sl.draw(pattern, box=box, scale=scale))
    assert image.size == (17 * scale, 11 * scale)
    assert lit_cells(image, scale, (box.x, box.y)) == pattern.crop(box).cells


@given(CELLS, st.integers(2, 7))
def test_a_shrunken_pixel_is_lit_if_any_cell_under_it_lives(cells, side):
    image = opened(sl.draw(sl.Pattern(cells), box=sl.Box(-12, -12, 25, 25), scale=1 / side))
    assert image.size == (-(-25 // side),) * 2
    assert lit_cells(image, 1) == {((x + 12) // side, (y + 12) // side) for x, y in cells}


def test_denser_pixels_are_brighter():
    counts = (0, 1, 8, 32, 64)
    cells = [(8 * i + n % 8, n // 8) for i, count in enumerate(counts) for n in range(count)]
    image = opened(sl.draw(sl.Pattern(cells), box=sl.Box(0, 0, 40, 8), scale=1 / 8))
    brightness = list(image.convert("L").tobytes())
    assert brightness == sorted(set(brightness))


def test_cells_astronomically_far_apart_both_show():
    image = opened(sl.draw(sl.Pattern([(0, 0), (10**400, 10**400)])))
    assert max(image.size) <= 1100
    assert len(lit_cells(image, 2)) == 2


def test_the_gun_s_stream_is_unbroken_after_a_trillion_generations():
    universe = sl.Universe(sl.named("gosper-glider-gun"), engine="hashlife")
    universe.advance(10**12)
    image = opened(sl.draw(universe))
    rows = {y for _, y in lit_cells(image, 2)}
    assert rows == set(range(min(rows), max(rows) + 1))
    assert len(rows) > 0.95 * image.height / 2


@pytest.mark.parametrize("kind", [lambda pattern: pattern, sl.Universe])
def test_the_default_frame_holds_every_cell(kind):
    cells = lit_cells(opened(sl.draw(kind(GLIDER.translate(-50, 900)), scale=5)), 5)
    assert sl.Pattern(cells) == GLIDER.translate(2, 2)


def test_a_bounded_grid_is_framed_by_its_board():
    image = opened(sl.draw(GLIDER.with_rule("B3/S23:T20,10"), scale=3))
    assert image.size == (60, 30)
    assert lit_cells(image, 3, (-10, -5)) == GLIDER.cells


def test_a_tube_is_framed_by_its_walls_and_its_cells():
    assert opened(sl.draw(GLIDER.with_rule("B3/S23:T0,10"), scale=1)).size == (7, 10)


def test_an_empty_pattern_is_a_blank_picture():
    assert lit_cells(opened(sl.draw(sl.Pattern())), 1) == set()


@pytest.mark.parametrize(
    ("scale", "width"), [(2.0, 60), (2.9, 60), (1 / 3, 10), (0.1, 3), (0.3, 8), (Fraction(1, 6), 5)]
)
def test_a_scale_is_rounded_down(scale, width):
    assert opened(sl.draw(GLIDER, box=sl.Box(0, 0, 30, 30), scale=scale)).width == width


def test_the_saved_file_is_the_returned_picture(tmp_path):
    picture = sl.draw(GLIDER, tmp_path / "a.PNG")
    assert (tmp_path / "a.PNG").read_bytes() == picture._repr_png_() == bytes(picture)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_paints_the_svg_as_the_png_is(tmp_path):
    from playwright.sync_api import sync_playwright

    pattern, box = sl.soup(40, 30, seed=1), sl.Box(-3, -3, 48, 36)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for scale in (8, 1, 1 / 4):
            sl.draw(pattern, tmp_path / "a.svg", box=box, scale=scale)
            expected = opened(sl.draw(pattern, box=box, scale=scale)).convert("RGB")
            page.goto((tmp_path / "a.svg").as_uri())
            painted = opened(page.screenshot()).convert("RGB").crop((0, 0, *expected.size))
            assert painted.tobytes() == expected.tobytes()


def test_only_png_and_gif_need_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    box = sl.Box(0, 0, 3, 3)
    assert svg_dots(sl.draw(GLIDER, box=box)._repr_svg_()) == GLIDER.cells
    sl.draw(GLIDER, tmp_path / "a.svg", box=box)
    assert svg_dots((tmp_path / "a.svg").read_text()) == GLIDER.cells
    with pytest.raises(sl.MissingExtraError, match=r"\.\[viz\]"):
        sl.draw(GLIDER, tmp_path / "a.png")
    with pytest.raises(sl.MissingExtraError, match=r"\.\[viz\]"):
        sl.animate(GLIDER)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"scale": 0}, ValueError, "positive"),
        ({"scale": float("nan")}, ValueError, "positive"),
        ({"scale": "4"}, TypeError, "scale"),
        ({"scale": 10**400}, sl.LimitError, "too large"),
        ({"box": (0, 0, 3)}, TypeError, "Box"),
        ({"box": sl.Box(0, 0, 0, 3)}, ValueError, "at least one cell"),
        ({"box": sl.Box(0, 0, 10**4, 10**4), "scale": 1}, sl.LimitError, "smaller box"),
    ],
)
def test_a_refusal_keeps_the_old_file(tmp_path, options, error, words):
    path = tmp_path / "a.png"
    sl.draw(GLIDER, path, box=sl.Box(1, 0, 1, 1), scale=1)
    with pytest.raises(error, match=words):
        sl.draw(GLIDER, path, **options)
    assert list(tmp_path.iterdir()) == [path]
    with Image.open(path) as image:
        assert is_lit(image.convert("RGB").getpixel((0, 0)))


def test_other_suffixes_and_other_worlds_are_refused(tmp_path):
    with pytest.raises(sl.FormatError, match=r"\.png or \.svg"):
        sl.draw(GLIDER, tmp_path / "a.jpg")
    with pytest.raises(TypeError, match="Pattern or a Universe"):
        sl.draw("glider")
