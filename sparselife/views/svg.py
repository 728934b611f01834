"""SVG, written directly: one path for each colour, and one stroke for each run of dots."""

import re
from collections import defaultdict
from html import escape

from sparselife.cells.density import DensityMap
from sparselife.views.canvas import Layout, rows
from sparselife.views.palette import CAPTION, DARK, Palette, css, indexed

_RUN = re.compile(rb"([^\0])\1*+", re.DOTALL)
_FONT_SIZE = 12
_LETTER_WIDTH = 7.3  # of a monospace font at that size, with a little to spare
_BASELINE, _CAPTION_HEIGHT = 16, 20


def svg(density: DensityMap, layout: Layout, caption: str = "", theme: str = DARK) -> str:
    width, height = layout.size
    places, palette = indexed(density, theme)
    drawing = f'<rect width="{width}" height="{height}" fill="{css(palette.colours[0])}"/>'
    drawing += _dots(rows(places, density.width), palette, layout.pixels_per_dot)
    if layout.ruled:
        drawing += _grid_lines(layout, css(palette.grid_line))
    if caption:
        drawing += (
            f'<text y="{height + _BASELINE}" '
            f'font-family="monospace" font-size="{_FONT_SIZE}" '
            f'fill="{css(CAPTION)}">{escape(caption)}</text>'
        )
        width = max(width, round(len(caption) * _LETTER_WIDTH))
        height += _CAPTION_HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">{drawing}</svg>\n'
    )


def _dots(dots: list[bytes], palette: Palette, pixels_per_dot: int) -> str:
    strokes: dict[int, list[str]] = defaultdict(list)
    for y, row in enumerate(dots):
        pen: dict[int, int] = {}
        line: dict[int, list[str]] = defaultdict(list)
        for run in _RUN.finditer(row):
            start, end = run.span()
            tone = row[start]
            move = f"m{start - pen[tone]} 0" if tone in pen else f"M{start} {y}.5"
            line[tone].append(f"{move}h{end - start}")
            pen[tone] = end
        for tone, runs in line.items():
            strokes[tone].append("".join(runs))
    paths = "".join(
        f'<path stroke="{css(palette.colours[tone])}" d="{"".join(strokes[tone])}"/>'
        for tone in sorted(strokes)
    )
    return f'<g transform="scale({pixels_per_dot})" fill="none">{paths}</g>'


def _grid_lines(layout: Layout, colour: str) -> str:
    (width, height), cell = layout.size, layout.pixels_per_dot
    vertical = "".join(f"M{x}.5 0v{height}" for x in range(cell - 1, width, cell))
    horizontal = "".join(f"M0 {y}.5h{width}" for y in range(cell - 1, height, cell))
    return f'<path stroke="{colour}" fill="none" d="{vertical}{horizontal}"/>'
