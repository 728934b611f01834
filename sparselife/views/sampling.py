"""Running a world, and looking at it every `step` generations."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from sparselife.engines.running import RunningWorld
from sparselife.errors import LimitError
from sparselife.geometry import Box, union
from sparselife.support.extras import require
from sparselife.support.limits import (
    MAX_HISTORY_CELLS,
    MAX_HISTORY_FRAMES,
    MAX_SAMPLES,
    brief,
    check_matrix_size,
    integer,
)

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray

Progress = Callable[[int], object]


def sample(
    world: RunningWorld, count: int, step: int, progress: Progress | None = None
) -> Iterator[RunningWorld]:
    """Yield the world `count` times, advancing it in place by `step` generations in between."""
    yield world
    for _ in range(count - 1):
        world.advance(step, progress)
        yield world


def count_populations(
    world: RunningWorld, n: int, step: int, progress: Progress | None = None
) -> list[int]:
    """`populations`, but it advances the world that it is given."""
    count = _count_samples(n, step, "populations to list", MAX_SAMPLES)
    return [now.population() for now in sample(world, count, step, progress)]


def record_history(world: RunningWorld, n: int, step: int, box: Box | None) -> NDArray[uint8]:
    """`history`, but it advances the world that it is given."""
    require("fast", "history()", "numpy")
    count = _count_samples(n, step, "frames for a history", MAX_HISTORY_FRAMES)
    box = box or world.grid.box
    first, rule = world.generation, world.rule
    frames = (
        _history_in(box, world, count, step) if box else _history_of_all_cells(world, count, step)
    )
    # An engine has the cells that differ from the background, and an array has real states.
    for index in range(rule.background_period):
        if rule.background_at(first + index * int(step)):
            frames[index :: rule.background_period] ^= 1
    return frames


def _history_in(box: Box, world: RunningWorld, count: int, step: int) -> NDArray[uint8]:
    import numpy as np

    _check_history_size(count, box)
    frames = np.empty((count, box.height * box.width), np.uint8)
    for frame, now in zip(frames, sample(world, count, step), strict=True):
        frame.fill(0)  # only now, so that it is in the processor's cache for the scattered writes
        now.unpack(box, frame.data)
    return frames.reshape(count, box.height, box.width)


def _history_of_all_cells(world: RunningWorld, count: int, step: int) -> NDArray[uint8]:
    """The box is known only at the end, so until then each frame is kept in its own."""
    import numpy as np

    as_bits = world.rule.states == 2
    box = Box(0, 0, 0, 0)
    kept: dict[int, tuple[Box, NDArray[uint8]]] = {}
    for index, now in enumerate(sample(world, count, step)):
        if bounds := now.bounds():
            box = union(box if kept else None, bounds) or bounds
            _check_history_size(count, box)
            frame = np.zeros(bounds.width * bounds.height, np.uint8)
            now.unpack(bounds, frame.data)
            kept[index] = bounds, np.packbits(frame) if as_bits else frame
    frames = np.zeros((count, box.height, box.width), np.uint8)
    for index, (bounds, stored) in kept.items():
        x, y, width, height = bounds.x - box.x, bounds.y - box.y, bounds.width, bounds.height
        frame = np.unpackbits(stored, count=width * height) if as_bits else stored
        frames[index, y : y + height, x : x + width] = frame.reshape(height, width)
    return frames


def _count_samples(n: int, step: int, what: str, most: int) -> int:
    n = integer(n, "the number of generations", minimum=0)
    count = n // integer(step, "step", minimum=1) + 1
    if count > most:
        raise LimitError(
            f"too many {what}: {brief(count)}, and the limit is {brief(most)}; choose a larger step"
        )
    return count


def _check_history_size(count: int, box: Box) -> None:
    check_matrix_size(box.width, box.height)
    if count * box.width * box.height > MAX_HISTORY_CELLS:
        raise LimitError(
            f"{brief(count)} frames of {brief(box.width)} x {brief(box.height)} have more than "
            f"{brief(MAX_HISTORY_CELLS)} cells; choose a smaller box or a larger step"
        )
