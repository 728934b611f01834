"""The loop of `play`: read keys, run the world, paint it."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import attrs

from sparselife.cli.terminal.camera import Camera, Style
from sparselife.cli.terminal.screen import Screen
from sparselife.engines.running import RunningWorld
from sparselife.geometry import Box
from sparselife.support.limits import brief
from sparselife.views import canvas
from sparselife.views.canvas import subject

_HELP = (
    ("space", "pause"),
    ("n", "step"),
    ("+ -", "speed"),
    ("arrows", "pan"),
    ("i o", "zoom"),
    ("f", "fit"),
    ("q", "quit"),
)
_TEXT_LINES = 2  # under the picture: the facts, and the help
_IDLE_SECONDS = 0.1  # how soon a resize is noticed
_LONG_STEP_SECONDS = 0.25  # between paintings in the middle of a step
_GROWTH_MARGIN = 8  # a pattern that outgrows the view gets an eighth of its size on each side
_FRAMES_A_SECOND = 25
_EXPONENTIAL_SHARE = 16  # a step at that speed is at least a sixteenth of all run so far


@attrs.frozen
class Speed:
    frames_a_second: int
    generations_a_frame: int | None = 1  # None for steps that keep growing

    def stride(self, generations_run: int) -> int:
        if self.generations_a_frame is not None:
            return self.generations_a_frame
        # Powers of two are HashLife's cheapest steps.
        return 1 << (generations_run // _EXPONENTIAL_SHARE).bit_length()

    def __str__(self) -> str:
        if self.generations_a_frame is None:
            return "exponential"
        if self.generations_a_frame == 1:
            return f"{self.frames_a_second}/s"
        return f"step {brief(self.generations_a_frame)}"


FIRST_SPEED = Speed(10)
SPEEDS = (  # slowest first
    *(Speed(rate) for rate in (1, 2, 5, 10, _FRAMES_A_SECOND)),
    *(Speed(_FRAMES_A_SECOND, 1 << power) for power in (1, 2, 4, 6, 8, 12, 16, 20)),
    Speed(_FRAMES_A_SECOND, None),
)


class _StepAbandoned(Exception):
    """A key changed the speed, paused or quit in the middle of a long step."""


class Player:
    def __init__(self, world: RunningWorld, screen: Screen, style: Style) -> None:
        self._world, self._screen = world, screen
        self._start = world.generation
        self._camera = Camera(style.under(world.rule), 0, 0)
        self._following = True
        self._speed = SPEEDS.index(FIRST_SPEED)
        self._paused = self._finished = False
        self._single_steps = 0
        self._painted_at = 0.0
        self._actions = self._bind_keys()

    def _bind_keys(self) -> dict[str, Callable[[], None]]:
        bindings: dict[tuple[str, ...], Callable[[], None]] = {
            (" ", "p"): self._toggle_pause,
            ("n", ".", "\n", "\r"): self._step_once,
            ("+", "="): partial(self._change_speed, 1),
            ("-", "_"): partial(self._change_speed, -1),
            ("left", "h"): partial(self._pan, -1, 0),
            ("right", "l"): partial(self._pan, 1, 0),
            ("up", "k"): partial(self._pan, 0, -1),
            ("down", "j"): partial(self._pan, 0, 1),
            ("i", "]"): partial(self._zoom, -1),
            ("o", "["): partial(self._zoom, 1),
            ("f",): self._fit,
            ("q", "\x04"): self._quit,
        }
        return {key: action for keys, action in bindings.items() for key in keys}

    def run(self) -> None:
        self._paint()
        last_step = time.monotonic()
        while not self._finished:
            due = last_step + 1 / SPEEDS[self._speed].frames_a_second
            wait = _IDLE_SECONDS if self._paused else due - time.monotonic()
            changed = self._obey_keys(0 if self._single_steps else min(wait, _IDLE_SECONDS))
            if self._single_steps and not self._finished:
                self._single_steps -= 1
                self._advance(1)
            elif not (self._paused or self._finished) and time.monotonic() >= due:
                last_step = time.monotonic()
                self._advance(SPEEDS[self._speed].stride(self._world.generation - self._start))
            elif not changed:
                continue
            self._paint()

    def _advance(self, generations: int) -> None:
        controls = self._controls()
        target = self._world.generation + generations

        def stay_responsive(generation: int) -> None:
            if generation == target:
                return
            changed = self._obey_keys(0)
            if self._controls() != controls:
                raise _StepAbandoned
            if changed or time.monotonic() > self._painted_at + _LONG_STEP_SECONDS:
                self._paint()

        with suppress(_StepAbandoned):
            self._world.advance(generations, progress=stay_responsive)

    def _controls(self) -> tuple[int, bool, bool]:
        return self._speed, self._paused, self._finished

    def _obey_keys(self, seconds: float) -> bool:
        """Act on whatever is pressed within so long, and tell whether to paint again."""
        try:
            keys = self._screen.keys(seconds)
        except EOFError:
            keys = ["q"]
        actions = [action for key in keys if (action := self._actions.get(key.lower()))]
        for action in actions:
            action()
        return bool(actions) or self._screen.stale

    def _toggle_pause(self) -> None:
        self._paused = not self._paused

    def _step_once(self) -> None:
        self._paused = True
        self._single_steps += 1

    def _change_speed(self, change: int) -> None:
        self._speed = min(max(self._speed + change, 0), len(SPEEDS) - 1)

    def _pan(self, across: int, down: int) -> None:
        self._camera, self._following = self._camera.panned(across, down), False

    def _zoom(self, steps_out: int) -> None:
        self._camera, self._following = self._camera.zoomed(steps_out), False

    def _fit(self) -> None:
        self._camera, self._following = self._camera.fitted(self._subject()), True

    def _quit(self) -> None:
        self._finished = True

    def _subject(self) -> Box:
        grid = self._world.grid
        return grid.box or subject(self._world.bounds(), grid)

    def _paint(self) -> None:
        columns, lines = self._screen.size()
        height = max(lines - _TEXT_LINES, 1)
        self._aim(columns, height)
        picture = self._picture(columns, height)
        self._screen.paint([*picture, self._facts(columns), self._help(columns)][:lines])
        self._painted_at = time.monotonic()

    def _aim(self, columns: int, lines: int) -> None:
        """Follow the window's size and, until the user steers, the pattern."""
        before = self._camera
        self._camera = attrs.evolve(before, columns=columns, lines=lines)
        if self._world.grid.box:
            self._camera = self._camera.inside_border()
        if not self._following:
            return
        box = self._subject()
        if self._camera != before:
            self._fit()
        elif not self._camera.holds(box) and self._world.population():
            dx, dy = box.width // _GROWTH_MARGIN, box.height // _GROWTH_MARGIN
            widened = Box(box.x - dx, box.y - dy, box.width + 2 * dx, box.height + 2 * dy)
            self._camera = self._camera.fitted(widened)

    def _picture(self, columns: int, lines: int) -> list[str]:
        camera, world, board = self._camera, self._world, self._world.grid.box
        if board and camera.holds(board):
            picture, width = camera.board_picture(world, board), camera.columns_for(board) + 2
        else:
            picture, width = camera.picture(world, camera.box), camera.columns
        indent, above = " " * ((columns - width) // 2), [""] * ((lines - len(picture)) // 2)
        return [*above, *(indent + line for line in picture), *[""] * lines][:lines]

    def _facts(self, columns: int) -> str:
        world, camera = self._world, self._camera
        state = "paused" if self._paused else str(SPEEDS[self._speed])
        facts = canvas.facts(world, camera.cells_per_dot, named=False)
        parts = [f" {state}", *facts, canvas.one_line(world.labels.name or "")]
        # Half a number or half a rule would mislead, so a part that does not fit is left out.
        while len(line := camera.style.separator.join(filter(None, parts))) > columns:
            parts.pop()
        return f"\x1b[7m{line:{columns}}\x1b[0m"

    def _help(self, columns: int) -> str:
        """As many keys as fit, and always the one that quits."""
        shown = list(_HELP)
        while len(shown) > 1 and sum(len(f" {key} {what} ") for key, what in shown) > columns:
            del shown[-2]
        return "".join(f" \x1b[1m{key}\x1b[0m {what} " for key, what in shown)
