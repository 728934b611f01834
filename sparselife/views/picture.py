"""A still picture, from a user's box, scale and path. Animations take those in the same way."""

import math
import os
from collections.abc import Iterable
from fractions import Fraction
from numbers import Rational, Real

from sparselife.engines.running import RunningWorld
from sparselife.errors import FormatError
from sparselife.geometry import Box
from sparselife.rules.grids import Grid
from sparselife.support import atomic
from sparselife.support.extras import installed, require
from sparselife.views.canvas import Canvas, Layout, fit, subject, with_margin
from sparselife.views.notebook import PNG, SVG, Picture
from sparselife.views.palette import THEMES
from sparselife.views.svg import svg

Destination = str | os.PathLike[str]
Scale = float | Fraction

_CANVAS = Canvas(1100, 1100, largest_cell=16)
_FLOAT_ERROR = Fraction(1, 10**14)


def draw_world(
    world: RunningWorld, path: Destination | None, box: Box | None, scale: Scale | None, theme: str
) -> Picture:
    check_view(box, scale, theme)
    as_png = installed("PIL") if path is None else check_still_path(path) == "png"
    layout = choose_layout(None if box else world.bounds(), world.grid, _CANVAS, box, scale)
    if as_png:
        from sparselife.views.raster import png

        picture = Picture(png(layout.density_map(world), layout, theme), PNG, layout.size)
    else:
        picture = Picture(
            svg(layout.density_map(world), layout, theme=theme).encode(), SVG, layout.size
        )
    if path is not None:
        save([bytes(picture)], path)
    return picture


def check_view(box: Box | None, scale: Scale | None, theme: str) -> None:
    """Refuse a bad box, scale or theme before any time is spent."""
    if theme not in THEMES:
        raise ValueError(f"theme must be {' or '.join(map(repr, THEMES))}, not {theme!r:.60}")
    if box is not None and not (box.width and box.height):
        raise ValueError("a picture's box must be at least one cell wide and high")
    if scale is not None:
        _dot_size(scale)


def choose_layout(
    bounds: Box | None, grid: Grid, canvas: Canvas, box: Box | None, scale: Scale | None
) -> Layout:
    """Obey the user's box and scale, and choose whichever of them is missing."""
    if scale is None:
        return fit(box, canvas) if box else fit(subject(bounds, grid), canvas, grid)
    cells, pixels = _dot_size(scale)
    return Layout(box or with_margin(subject(bounds, grid), grid, cells), cells, pixels)


def _dot_size(scale: object) -> tuple[int, int]:
    """The cells and the pixels along a dot's side."""
    if isinstance(scale, Rational):
        ratio, slack = Fraction(int(scale.numerator), int(scale.denominator)), Fraction(0)
    elif isinstance(scale, Real):
        # The float 1/3 is a little under a third, and must still mean three cells a pixel.
        ratio, slack = Fraction(float(scale) if math.isfinite(scale) else 0), _FLOAT_ERROR
    else:
        raise TypeError(f"scale must be a number of pixels a cell, not {scale!r:.60}")
    if ratio <= 0:
        raise ValueError(f"scale must be a positive number, such as 4 or 1/8, not {scale}")
    if ratio >= 1:
        return 1, math.floor(ratio)
    nearest = round(1 / ratio)
    return (nearest if abs(nearest * ratio - 1) <= slack else math.ceil(1 / ratio)), 1


def check_still_path(path: Destination) -> str:
    kind = check_destination(path, "a still picture", ("png", "svg"))
    if kind == "png":
        require("viz", "writing PNG", "PIL")
    return kind


def check_destination(path: Destination, what: str, kinds: tuple[str, ...]) -> str:
    """Which of these kinds of file a path asks for, or the error that saving would meet."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(
            f"the second argument is the path of a file to save {what} in, not {path!r:.60}; "
            "give any other by name, such as scale=4"
        )
    name = os.fsdecode(path)
    kind = os.path.splitext(name)[1].lower().removeprefix(".")
    if kind not in kinds:
        *others, last = (f".{known}" for known in kinds)
        suffixes = f"{', '.join(others)} or {last}" if others else last
        raise FormatError(f"cannot write {what} to {name!r}: the name must end in {suffixes}")
    atomic.check_destination(path)
    return kind


def save(chunks: Iterable[bytes], path: Destination) -> None:
    with atomic.atomic_write(path) as file:
        file.writelines(chunks)
