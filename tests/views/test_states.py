"""Pictures, text and arrays of patterns with more than two states, or with a live background."""

import re
from fractions import Fraction
from itertools import product
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from tests.analysis.cases import FOLDER
from tests.views.pixels import SVG, frames_of, opened, svg_dots
from tests.views.swap import SWAP

SHIP = sl.Pattern.from_states({(0, 0): 1, (1, 0): 1, (0, 1): 2, (1, 1): 2}, "/2/3")
WIRE = sl.Pattern.from_states({(0, 0): 2, (1, 0): 1, (2, 0): 3, (3, 0): 3}, "WireWorld")


def every_state(states):
    """State n at (n, 0)."""
    return sl.Pattern.from_states({(n, 0): n for n in range(states)}, f"/2/{states}")


def colours_of(image, scale):
    image = image.convert("RGB")
    cells = ((x, y) for x in range(image.width // scale) for y in range(image.height // scale))
    return {(x, y): image.getpixel((x * scale, y * scale)) for x, y in cells}


def key(pattern, width):
    picture = sl.draw(pattern, box=sl.Box(0, 0, width, 1), scale=6)
    return list(colours_of(opened(picture), 6).values())


@pytest.mark.parametrize("states", [3, 4, 24, 256])
def test_each_state_has_its_own_colour_and_none_is_near_the_background(states):
    background, *others = colours = key(every_state(states), states)
    assert len(set(colours)) == states
    assert colours[:2] == key(sl.Pattern({(1, 0)}), 2)
    assert min(sum(colour) - sum(background) for colour in others) > 150


def test_a_rule_may_give_its_own_colours():
    own = WIRE.rule.transitions.colours
    assert key(WIRE, 3) == [own[2], own[1], own[3]]


def test_a_rule_file_may_give_the_background_and_the_defaults_suit_it():
    background, live, own = key(sl.loads(f"x = 3, y = 1, rule = Swap\n.AB!\n{SWAP}"), 3)
    assert (background, own) == ((255, 255, 255), (200, 0, 0))
    assert sum(live) < 200


def test_svg_has_the_colours_of_png(tmp_path):
    text = bytes(sl.draw(WIRE, tmp_path / "wire.svg", box=sl.Box(0, 0, 4, 1), scale=1)).decode()
    paths = ElementTree.fromstring(text).iterfind(f"{SVG}g/{SVG}path")
    tail, head, wire = ("#" + bytes(colour).hex() for colour in key(WIRE, 3))
    assert {path.get("stroke"): path.get("d") for path in paths} == {
        tail: "M0 0.5h1",
        head: "M1 0.5h1",
        wire: "M2 0.5h2",
    }
    assert {tail, head, wire} <= set(re.findall("#[0-9a-f]{6}", WIRE._repr_svg_()))


@given(
    st.dictionaries(st.tuples(*[st.integers(0, 11)] * 2), st.integers(1, 3), min_size=1),
    st.sampled_from([2, 3, 4]),
    st.sampled_from([0, 10**4]),
)
def test_zoomed_out_a_pixel_has_state_1_or_else_that_of_its_first_cell(states, shrink, margin):
    pattern, box = sl.Pattern.from_states(states, "WireWorld"), sl.Box(0, 0, 12 + margin, 12)
    expected = {}
    for (x, y), state in sorted(states.items(), key=lambda item: (item[1] != 1, item[0])):
        expected.setdefault((x // shrink, y // shrink), state)
    image = opened(sl.draw(pattern, box=box, scale=Fraction(1, shrink))).convert("RGB")
    colours = key(every_state(4).with_rule("WireWorld"), 4)
    for pixel in product(range(12 // shrink), repeat=2):
        assert image.getpixel(pixel) == colours[expected.get(pixel, 0)]


@pytest.mark.parametrize("rule", ["Life", "WireWorld", "/2/24", "LifeSuper"])
@pytest.mark.parametrize("scale", [1, 1 / 2])
def test_the_light_theme_has_white_paper_and_dark_ink(rule, scale, tmp_path):
    states = sl.Rule.parse(rule).states
    pattern = sl.Pattern.from_states({(2 * n, 0): n for n in range(states)}, rule)
    view = {"box": sl.Box(0, 0, 2 * states, 1), "scale": scale, "theme": "light"}
    image = opened(sl.draw(pattern, **view)).convert("RGB")
    paper, *inks = (image.getpixel((int(2 * n * scale), 0)) for n in range(states))
    assert paper == (255, 255, 255)
    assert max(map(sum, inks)) <= 440
    assert frames_of(sl.animate(pattern, frames=2, **view))[0].tobytes() == image.tobytes()
    assert b"#ffffff" in bytes(sl.draw(pattern, tmp_path / "print.svg", **view))
    with pytest.raises(ValueError, match="theme must be 'dark' or 'light', not 'white'"):
        sl.draw(pattern, theme="white")


@pytest.mark.parametrize("states", [3, 254, 255, 256])
def test_every_frame_of_an_animation_has_every_state_right(states):
    pattern, box = every_state(states), sl.Box(0, 0, states, 1)
    colours = key(pattern, states)
    frames = frames_of(sl.animate(pattern, frames=3, box=box, scale=6))
    assert len(frames) == 3
    for frame, now in zip(frames, pattern.generations(), strict=False):
        assert list(colours_of(frame, 6).values()) == [colours[n] for n in now.to_rows(box)[0]]


def test_a_loop_lasts_until_the_states_repeat():
    ring = {(1, 0): 1, (0, 1): 2, (1, 2): 3, (2, 1): 3}
    assert len(frames_of(sl.animate(sl.Pattern.from_states(ring, "WireWorld"), scale=1))) == 4


def test_a_gun_with_states_loops_although_it_grows():
    cells = dict.fromkeys(sl.named("gosper-glider-gun"), 2)
    gun = sl.Pattern.from_states(cells, sl.Rule.load(FOLDER / "RedLife.rule"))
    assert len(frames_of(sl.animate(gun, step=10, scale=1))) == 3


@pytest.mark.parametrize("box", [None, sl.Box(0, -3, 2, 5)])
def test_history_holds_states(box):
    frames = sl.history(SHIP, 3, box=box)
    assert frames.tolist() == [SHIP.advance(n).to_rows(sl.Box(0, -3, 2, 5)) for n in range(4)]
    assert sl.Universe(SHIP).to_array().tolist() == [[1, 1], [2, 2]]


def test_text_has_the_letters_of_rle():
    assert str(SHIP) == "AA\nBB"
    assert str(sl.Pattern({(0, 0), (2, 0)}, "/2/3")) == "A.A"
    many = sl.Pattern.from_states({(0, 0): 1, (2, 0): 24, (3, 0): 25, (4, 0): 255}, "/2/256")
    assert str(many) == "A . X pAyO"
    assert "scaled down" in str(SHIP | SHIP.translate(500, 0))


def test_a_live_background_is_drawn_as_empty_and_the_caption_says_so():
    even = sl.Pattern({(0, 0)}, "B0/S")
    odd = even.step()
    assert "background" not in even._repr_html_()
    assert "B0/S · background alive" in odd._repr_html_()
    assert len(svg_dots(odd._repr_svg_())) == len(odd) == 9


@pytest.mark.parametrize(
    ("name", "frames"), [("glider", 100), ("blinker", 2), ("simkin-glider-gun", 120)]
)
def test_a_marked_pattern_loops_once_its_trail_is_laid(name, frames):
    animation = sl.animate(sl.named(name).with_rule("LifeHistory"), scale=2)
    assert len(frames_of(animation)) == frames


@pytest.mark.parametrize(("rule", "states"), [("LifeSuper", 26), ("LifeInvestigator", 21)])
def test_every_marked_state_has_its_own_colour(rule, states):
    assert len(set(key(every_state(states).with_rule(rule), states))) == states
