import base64

import pytest

import sparselife as sl
from tests.views.pixels import frames_of, lit_cells, opened

CELL = 16  # pixels, in a small animation


def cells_shown(picture, corner=(0, 0)):
    return [lit_cells(frame, CELL, corner) for frame in frames_of(picture)]


def test_each_frame_shows_its_generation(tmp_path):
    pattern, box = sl.named("r-pentomino"), sl.Box(-12, -9, 25, 20)
    picture = sl.animate(pattern, tmp_path / "a.gif", frames=12, step=3, box=box)
    expected = [pattern.advance(3 * frame).crop(box).cells for frame in range(12)]
    assert cells_shown(picture, (box.x, box.y)) == expected
    assert (tmp_path / "a.gif").read_bytes() == bytes(picture)
    assert opened(picture).info["loop"] == 0


def test_the_frame_is_steady_and_holds_the_whole_flight():
    shown = cells_shown(sl.animate(sl.named("glider"), frames=25))
    first = sl.Pattern(shown[0])
    assert first.normalize() == sl.named("glider").normalize()
    assert shown == [first.advance(frame).cells for frame in range(25)]


def test_equal_frames_are_all_kept():
    shown = cells_shown(sl.animate(sl.named("block"), frames=5))
    assert [len(cells) for cells in shown] == [4] * 5


@pytest.mark.parametrize(
    ("name", "step", "frames"),
    [
        ("block", 1, 1),
        ("blinker", 1, 2),
        ("pentadecathlon", 1, 15),
        ("pentadecathlon", 6, 5),
        ("pentadecathlon", 2, 15),
    ],
)
def test_an_oscillator_loops(name, step, frames):
    shown = cells_shown(sl.animate(sl.named(name), step=step))
    assert len(shown) == frames
    assert [sl.Pattern(cells).advance(step).cells for cells in shown] == [*shown[1:], shown[0]]


@pytest.mark.parametrize(("name", "period"), [("glider", 4), ("lwss", 4), ("copperhead", 10)])
def test_the_frame_follows_a_spaceship_without_a_jump(name, period):
    shown = [sl.Pattern(cells) for cells in cells_shown(sl.animate(sl.named(name)))]
    assert len(shown) == period
    for frame, following in zip(shown, [*shown[1:], shown[0]], strict=True):
        nudges = [frame.step().translate(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
        assert following in nudges


def test_a_spaceship_flies_through_a_chosen_box():
    glider, box = sl.named("glider").normalize(), sl.Box(0, 0, 6, 6)
    shown = cells_shown(sl.animate(glider, box=box))
    assert shown == [glider.advance(frame).crop(box).cells for frame in range(100)]


@pytest.mark.parametrize("box", [None, sl.Box(-2, -2, 44, 34)])
def test_a_gun_loops_with_its_stream_already_flowing(box):
    frames = frames_of(sl.animate(sl.named("gosper-glider-gun"), box=box))
    assert len(frames) == 30
    first, last = (sl.Pattern(lit_cells(frames[index], CELL)) for index in (0, -1))
    inside = sl.Box(1, 1, frames[0].width // CELL - 2, frames[0].height // CELL - 2)
    assert last.step().crop(inside) == first.crop(inside)
    assert first.population > 40


def test_a_torus_loops_when_the_whole_board_repeats():
    glider = sl.named("glider").normalize().with_rule("B3/S23:T8,8")
    shown = cells_shown(sl.animate(glider), (-4, -4))
    assert shown == [glider.advance(frame).cells for frame in range(32)]


def test_what_never_repeats_gets_a_hundred_frames():
    assert opened(sl.animate(sl.named("r-pentomino"))).n_frames == 100


def test_an_empty_pattern_is_one_blank_frame():
    assert cells_shown(sl.animate(sl.Pattern())) == [set()]


def test_a_notebook_gets_the_gif_inline():
    picture = sl.animate(sl.named("blinker"), frames=2)
    assert f"data:image/gif;base64,{base64.b64encode(bytes(picture)).decode()}" in (
        picture._repr_html_()
    )


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"frames": 0}, ValueError, "frames"),
        ({"frames": 2.5}, TypeError, "frames"),
        ({"step": 0}, ValueError, "step"),
        ({"path": 100}, TypeError, "path of a file .* not 100; give any other by name"),
        ({"frames": 10**30}, sl.LimitError, "too many frames"),
        ({"frames": 10_000, "box": sl.Box(0, 0, 800, 600)}, sl.LimitError, "fewer frames"),
        ({"path": "a.png"}, sl.FormatError, r"\.gif"),
    ],
)
def test_refusals(options, error, words):
    with pytest.raises(error, match=words):
        sl.animate(sl.named("blinker"), **options)


@pytest.mark.parametrize(("fps", "milliseconds"), [(25, 40), (30, 30), (0.5, 2000), (50, 20)])
def test_scale_and_fps(fps, milliseconds):
    glider, box = sl.named("glider"), sl.Box(-3, -3, 10, 8)
    picture = sl.animate(glider, frames=2, box=box, scale=3, fps=fps)
    assert (opened(picture).size, opened(picture).info["duration"]) == ((30, 24), milliseconds)
    assert lit_cells(frames_of(picture)[1], 3, (-3, -3)) == glider.step().cells


@pytest.mark.parametrize("fps", [0, -1, 60, 10**400, float("nan"), "10", True])
def test_a_rate_that_a_gif_cannot_keep_is_refused(fps):
    with pytest.raises((TypeError, ValueError), match="fps must be"):
        sl.animate(sl.named("glider"), fps=fps)
