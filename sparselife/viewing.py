"""Views of a Pattern or a Universe, which they leave as it was."""

from __future__ import annotations

from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING

from sparselife.engines.running import RunningWorld
from sparselife.geometry import Box, BoxLike, require_box
from sparselife.pattern import Pattern
from sparselife.universe import Universe, snapshot_of, world_of
from sparselife.views.animation import animate_world
from sparselife.views.notebook import Picture
from sparselife.views.picture import draw_world
from sparselife.views.sampling import count_populations, record_history

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray


def draw(
    world: Pattern | Universe,
    path: str | PathLike[str] | None = None,
    *,
    box: BoxLike | None = None,
    scale: float | Fraction | None = None,
    theme: str = "dark",
) -> Picture:
    """A picture that a notebook displays, also saved if `path` is a .png or .svg file.

    `box` defaults to the live cells with a margin, or to a bounded grid's board. `scale` is
    pixels a cell, and a fraction such as 1/8 shades each pixel by the cells under it. It is
    rounded down to a whole number or to one over a whole number; the default fits a screen.
    `theme` is "dark", or "light" for print. A PNG file needs the [viz] extra.
    """
    # Nothing is run, so a Pattern needs no faster engine than the one that holds its set as it is.
    return draw_world(_running(world, "sets"), path, _box(box), scale, theme)


def animate(
    world: Pattern | Universe,
    path: str | PathLike[str] | None = None,
    *,
    frames: int | None = None,
    step: int = 1,
    box: BoxLike | None = None,
    scale: float | Fraction | None = None,
    fps: float | None = None,
    theme: str = "dark",
) -> Picture:
    """An animation that a notebook displays, also saved if `path` is a .gif file.

    It has `frames` frames, `step` generations apart, and shows `box`, which by default holds
    the cells of every frame. Without `frames`, an oscillator, spaceship or gun makes one
    seamless loop, and anything else runs for 100 frames. `scale` and `theme` are as in `draw`, and
    `fps` is frames a second, up to 50. Needs the [viz] extra.
    """
    return animate_world(
        _running(world),
        path,
        frames=frames,
        step=step,
        box=_box(box),
        scale=scale,
        fps=fps,
        theme=theme,
    )


def populations(world: Pattern | Universe, n: int, *, step: int = 1) -> list[int]:
    """The population now, and after every `step` generations up to and including `n`."""
    return count_populations(_disposable(world), n, step)


def history(
    world: Pattern | Universe, n: int, *, step: int = 1, box: BoxLike | None = None
) -> NDArray[uint8]:
    """The generations that `populations` counts, as one array of states, indexed `[t, y, x]`.

    `box` defaults to the whole grid if it is finite, and otherwise to the smallest that holds the
    cells of every frame. Under B0 too, 1 is alive. Needs NumPy.
    """
    return record_history(_disposable(world), n, step, _box(box))


def _box(box: BoxLike | None) -> Box | None:
    return None if box is None else require_box(box)


def _disposable(world: Pattern | Universe) -> RunningWorld:
    """A running world that may be advanced without changing the original."""
    running = _running(world)
    return running.copy() if isinstance(world, Universe) else running


def _running(world: Pattern | Universe, engine: str = "auto") -> RunningWorld:
    """A Universe's own running world, or a new one for a Pattern."""
    if isinstance(world, Universe):
        return world_of(world)
    return RunningWorld(snapshot_of(world), engine)
