import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

import sparselife as sl
from sparselife.cli import main
from tests.views.pixels import SVG, frames_of, lit_cells, svg_dots


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(line):
    return main(line.split())


def test_render_png_of_a_later_generation_in_a_negative_box():
    assert command("render acorn -g 50 --box -2e1,-15,40,30 --scale 3 -o a.png") == 0
    expected = sl.named("acorn").advance(50).crop(sl.Box(-20, -15, 40, 30))
    with Image.open("a.png") as image:
        assert image.size == (120, 90)
        assert lit_cells(image, 3, (-20, -15)) == expected.cells


@pytest.mark.parametrize("scale", ["1/4", "0.25"])
def test_render_shrunken_svg(tmp_path, scale):
    assert command(f"render pulsar --box -16,-16,32,32 --scale {scale} -o a.svg") == 0
    expected = {((x + 16) // 4, (y + 16) // 4) for x, y in sl.named("pulsar")}
    assert svg_dots((tmp_path / "a.svg").read_text()) == expected


def test_render_gif(tmp_path):
    assert (
        command("render glider -g 1 --frames 3 --step 2 --box -5,-5,12,12 --scale 2 -o a.gif") == 0
    )
    frames = frames_of((tmp_path / "a.gif").read_bytes())
    expected = [sl.named("glider").advance(generation).cells for generation in (1, 3, 5)]
    assert [lit_cells(frame, 2, (-5, -5)) for frame in frames] == expected


@pytest.mark.parametrize(("fps", "milliseconds"), [("25", 40), ("0.5", 2000)])
def test_render_gif_at_a_frame_rate(fps, milliseconds):
    assert command(f"render blinker --fps {fps} -o a.gif") == 0
    with Image.open("a.gif") as image:
        assert image.info["duration"] == milliseconds


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("render glider -o a.png --box 1,2,3", 2, "X,Y,WIDTH,HEIGHT"),
        ("render glider -o a.png --box 0,0,0,5", 2, "--box"),
        ("render glider -o a.png --scale 1/0", 2, "--scale"),
        ("render glider -o a.png --scale 0.0", 2, "--scale"),
        ("render glider -o a.png --frames 3", 2, ".gif"),
        ("render glider -o a.png --fps 0", 2, ".gif"),
        ("render acorn -g 1e99 --engine sets -o a.gif --fps 60", 1, "from 0.01 to 50"),
        ("render glider -o a.png --scale 1e9", 1, "too large"),
        ("render acorn -g 1e99 --engine sets -o a.bmp", 1, ".png, .svg or .gif"),
        ("render acorn -g 1e99 --engine sets -o nowhere/a.gif", 1, "nowhere"),
        ("plot acorn -g 1e99 --engine sets -o a.txt", 1, ".csv"),
        ("plot acorn -g 1e99 -o a.csv", 1, "larger step"),
    ],
)
def test_mistakes_are_named_before_any_long_run(tmp_path, capsys, line, status, words):
    assert command(line) == status
    assert words in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_plot_csv_counts_from_the_file_s_generation(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    sl.save(sl.named("r-pentomino").advance(1), "r.rle")
    table = "generation,population\n1,6\n3,9\n5,9\n"
    assert command("plot r.rle -g 5 --step 2 -o a.csv") == 0
    assert (tmp_path / "a.csv").read_text() == table
    assert command("plot r.rle -g 5 --step 2") == 0
    assert capsys.readouterr().out == table
    assert command("plot r.rle -g 5 -o a.png") == 1
    assert ".[viz]" in capsys.readouterr().err


def chart_texts(path):
    return [text.text for text in ElementTree.parse(path).iter(f"{SVG}text")]


def test_a_chart_s_title_stays_text(capsys):
    name = r"$\oops{$ <b> 滑翔机"
    sl.save(sl.Pattern(sl.named("glider"), name=name), "a.rle")
    assert command("plot a.rle -g 10 -o a.svg") == 0
    assert f"{name} (B3/S23)" in chart_texts("a.svg")
    assert capsys.readouterr().err == ""


def test_a_chart_takes_generations_too_large_for_floats():
    sl.save(sl.Pattern(sl.named("glider"), generation=10**400), "a.rle")
    assert command("plot a.rle -g 10 -o a.svg") == 0
    assert "generations after 1.00e+400" in chart_texts("a.svg")


def test_a_long_chart_is_sampled_and_scaled():
    assert command("plot gosper-glider-gun -g 1e12 -o a.svg") == 0
    assert "population, in units of 10^9" in chart_texts("a.svg")


def test_a_chart_of_nothing_for_no_time():
    sl.save(sl.Pattern(), "a.rle")
    assert command("plot a.rle -g 0 -o a.png") == 0
    with Image.open("a.png") as image:
        assert image.size == (1200, 675)
