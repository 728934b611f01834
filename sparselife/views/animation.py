"""An animation: which generations it shows, and where it looks."""

import math
from collections.abc import Iterator
from functools import reduce
from numbers import Real

import attrs

from sparselife.cells.density import DensityMap
from sparselife.engines.running import RunningWorld
from sparselife.errors import LimitError, RuleError
from sparselife.geometry import Box, Cell, moved, union
from sparselife.support.extras import require
from sparselife.support.limits import MAX_ANIMATION_PIXELS, MAX_FRAMES, brief, integer
from sparselife.views.canvas import Canvas, Layout
from sparselife.views.notebook import GIF, Picture
from sparselife.views.palette import DARK
from sparselife.views.picture import (
    Destination,
    Scale,
    check_destination,
    check_view,
    choose_layout,
    save,
)
from sparselife.views.sampling import Progress, sample

DEFAULT_FRAMES = 100

_CANVAS = Canvas(800, 600, largest_cell=16)
_LOOP_MILLISECONDS = 1_600  # for a whole loop, unless frames would be too quick or too slow
_QUICKEST_FRAME, _SLOWEST_FRAME = 60, 300  # milliseconds
_LEAST_FPS, _MOST_FPS = 0.01, 50  # browsers play a GIF that is any quicker at 10 frames a second

# The search for a period is kept short: the more cells, the fewer generations it tries.
_SEARCH_EFFORT = 4_000_000  # cells times generations
_SHORTEST_SEARCH, _LONGEST_SEARCH = 8, 2_000
_GROWTH_EFFORT = 50_000  # with more than two states: cells gained times generations
_GROWTH_STEP = 16  # generations between counts of the cells gained
_SHIPS_IN_VIEW = 60  # generations for which a gun's ships stay in the picture
_LONGEST_WAIT = 20_000  # generations, for those ships to reach the edge of the picture


@attrs.frozen
class _Plan:
    """`frames` pictures of a copy of `start`, `step` generations apart.

    To follow a spaceship, the view moves by `displacement` in each `period`.
    """

    start: RunningWorld
    frames: int
    step: int
    box: Box | None = None
    displacement: Cell = (0, 0)
    period: int = 1

    def offset(self, frame: int) -> Cell:
        dx, dy = (distance * frame * self.step // self.period for distance in self.displacement)
        return dx, dy

    def layout(self, scale: Scale | None) -> Layout:
        grid = self.start.grid
        bounds = None if self.box or grid.box else self._bounds_of_all_frames()
        return choose_layout(bounds, grid, _CANVAS, self.box, scale)

    def _bounds_of_all_frames(self) -> Box | None:
        """The box that holds every frame's cells, once the view's own motion is taken out."""
        return reduce(union, self._bounds_in_view(), None)

    def _bounds_in_view(self) -> Iterator[Box | None]:
        for frame, now in enumerate(sample(self.start.copy(), self.frames, self.step)):
            (dx, dy), bounds = self.offset(frame), now.bounds()
            yield bounds and moved(bounds, -dx, -dy)

    def density_maps(self, layout: Layout, progress: Progress | None) -> Iterator[DensityMap]:
        for frame, now in enumerate(sample(self.start.copy(), self.frames, self.step)):
            yield now.dots(moved(layout.box, *self.offset(frame)), layout.cells_per_dot)
            if progress is not None:
                progress(100 * (frame + 1) // self.frames)


def animate_world(
    world: RunningWorld,
    path: Destination | None,
    *,
    frames: int | None,
    step: int,
    box: Box | None,
    scale: Scale | None = None,
    fps: float | None = None,
    theme: str = DARK,
    progress: Progress | None = None,
) -> Picture:
    """`animate`, with `progress` told the percentage of frames drawn."""
    step = integer(step, "step", minimum=1)
    check_view(box, scale, theme)
    check_animation(path, frames, fps)
    from sparselife.views.raster import gif

    plan = _loop(world, step, box) if frames is None else _Plan(world, int(frames), step, box)
    layout = plan.layout(scale)
    _check_length(plan.frames, layout)
    milliseconds = _frame_milliseconds(plan.frames, fps)
    data = gif(plan.density_maps(layout, progress), layout, milliseconds, theme)
    picture = Picture(data, GIF, layout.size)
    if path is not None:
        save([bytes(picture)], path)
    return picture


def check_animation(path: Destination | None, frames: int | None, fps: float | None) -> None:
    if fps is not None:
        _check_fps(fps)
    if frames is not None and integer(frames, "frames", minimum=1) > MAX_FRAMES:
        raise LimitError(
            f"too many frames: {brief(frames)}, and the limit is {brief(MAX_FRAMES)}; "
            "choose fewer, and a larger step"
        )
    if path is not None:
        check_destination(path, "an animation", ("gif",))
    require("viz", "animation", "PIL")


def _check_fps(fps: object) -> None:
    if isinstance(fps, bool) or not isinstance(fps, Real):
        raise TypeError(f"fps must be a number of frames a second, not {fps!r:.60}")
    if not (fps <= _MOST_FPS and float(fps) >= _LEAST_FPS):
        raise ValueError(
            f"fps must be from {_LEAST_FPS} to {_MOST_FPS}, not {fps!r:.60}; "
            "a larger step makes an animation quicker"
        )


def _frame_milliseconds(frames: int, fps: float | None) -> int:
    if fps is None:
        return min(max(_LOOP_MILLISECONDS // frames, _QUICKEST_FRAME), _SLOWEST_FRAME)
    return 10 * round(100 / float(fps))  # a GIF counts time in hundredths of a second


def _check_length(frames: int, layout: Layout) -> None:
    width, height = layout.size
    if frames * width * height > MAX_ANIMATION_PIXELS:
        raise LimitError(
            f"{brief(frames)} frames of {brief(width)} x {brief(height)} pixels are too many: "
            f"the limit is {brief(MAX_ANIMATION_PIXELS)} pixels in all; choose fewer frames, "
            "or a smaller box or scale"
        )


def _loop(world: RunningWorld, step: int, box: Box | None) -> _Plan:
    """One seamless loop if the world has one, and otherwise its first frames."""
    from sparselife.objects.repeats import find_repeat
    from sparselife.objects.walls import trailless

    first_frames = _Plan(world, DEFAULT_FRAMES, step, box)
    population = world.population()
    if not population:
        return _Plan(world, 1, step, box)
    limit = min(_SEARCH_EFFORT // population, _LONGEST_SEARCH)
    if limit < _SHORTEST_SEARCH:
        return first_frames
    try:
        start = trailless(world.window(None))
    except RuleError:  # its first generation is like no later one
        return first_frames
    if start.rule.states > 2:
        limit = _until_grown(RunningWorld(start), limit)
    period, shift, fires = find_repeat(start, limit) or (0, (0, 0), False)
    if not period or (world.rule.base and shift != (0, 0)):  # under History, a ship's trail grows
        return first_frames
    loop = _Plan(world, period // math.gcd(period, step), step, box)
    if fires or world.rule.base:
        return _later_loop(loop, period) or first_frames
    if box and shift != (0, 0):  # a box that the user chose stays put, and the ship flies through
        return first_frames
    return attrs.evolve(loop, displacement=shift, period=period)


def _until_grown(world: RunningWorld, limit: int) -> int:
    """Cut a search short where the cells multiply, since in pure Python states are slow to run."""
    first, effort = world.population(), 0
    for count, now in enumerate(sample(world, limit // _GROWTH_STEP, _GROWTH_STEP)):
        effort += max(now.population() - first, 0) * _GROWTH_STEP
        if effort > _GROWTH_EFFORT:
            return count * _GROWTH_STEP
    return limit


def _later_loop(loop: _Plan, period: int) -> _Plan | None:
    """Start once the view repeats: a gun's ships have reached its edge, and any trail is laid."""
    view = loop.box or _Plan(loop.start, period + _SHIPS_IN_VIEW, 1).layout(None).box
    world = loop.start.copy()
    for _ in range(_LONGEST_WAIT // period):
        before = world.window(view).cells
        start = world.copy()
        world.advance(period)
        if world.window(view).cells == before:
            return attrs.evolve(loop, start=start, box=view)
    return None
