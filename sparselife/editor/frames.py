"""Frames: what the editor shows of a world, and the pixels of the part that is in view."""

from __future__ import annotations

import attrs

from sparselife.cells.document import Labels
from sparselife.editor import rule_form
from sparselife.editor.limits import MAX_VIEW_SIDE, MAX_ZOOM_OUT
from sparselife.editor.messages import Header, Message, Refusal, decimal, spell_box
from sparselife.editor.session import Session
from sparselife.geometry import Box
from sparselife.rule import Rule
from sparselife.views.canvas import has_live_background
from sparselife.views.palette import css, palette_of

_LONGEST_LABEL = 20_000  # characters that are shown


@attrs.frozen
class View:
    """A box of pixels, where pixel (x, y) starts at cell (x << shift, y << shift)."""

    pixels: Box
    shift: int = 0

    @classmethod
    def read(cls, message: Message) -> View:
        pixels, shift = message.box("pixels"), message.field("shift", int)
        if max(pixels.width, pixels.height) > MAX_VIEW_SIDE or not 0 <= shift <= MAX_ZOOM_OUT:
            raise Refusal("the view is too large")
        return cls(pixels, shift)

    @classmethod
    def of_all(cls, bounds: Box | None, side: int) -> View:
        """The closest in which these cells take up about so many pixels, at most."""
        x, y, width, height = bounds or Box(0, 0, 1, 1)
        shift = ((max(width, height) - 1) // side).bit_length()
        return cls(Box(x >> shift, y >> shift, side + 1, side + 1), shift)

    def pixels_over(self, cells: Box | None) -> Box | None:
        """The pixels in view that cover some of these cells."""
        if cells is None:
            return None
        view, shift = self.pixels, self.shift
        left, top = max(view.x, cells.x >> shift), max(view.y, cells.y >> shift)
        right = min(view.x + view.width, -(-(cells.x + cells.width) >> shift))
        bottom = min(view.y + view.height, -(-(cells.y + cells.height) >> shift))
        return Box(left, top, right - left, bottom - top) if left < right and top < bottom else None


def frame(session: Session, view: View, known_epoch: object) -> Message:
    """The labels and palette are left out if the browser has those of this epoch already."""
    timeline, world = session.timeline, session.world
    bounds, grid = world.bounds(), world.grid
    pixels, is_known = view.pixels_over(bounds), known_epoch == timeline.epoch
    header = {
        "kind": "frame",
        "generation": decimal(world.generation),
        "population": decimal(world.population()),
        "bounds": spell_box(bounds),
        "board": spell_box(Box(*grid.corner, grid.width, grid.height)),
        "form": rule_form.fill(world.rule),
        "epoch": timeline.epoch,
        "labels": None if is_known else spell_labels(timeline.labels, _LONGEST_LABEL),
        "palette": None if is_known or world.rule.states == 2 else _palette(world.rule),
        "liveBackground": has_live_background(world),
        "isDrawn": timeline.start.about.is_drawn,
        "loads": session.loads,
        "running": session.pace.running,
        "speed": session.pace.speed,
        "hasPast": bool(timeline.history.past),
        "hasFuture": bool(timeline.history.future),
        "shift": view.shift,
        "pixels": spell_box(pixels),
    }
    if pixels is None:
        return Message(header)
    cells = Box(*(number << view.shift for number in attrs.astuple(pixels)))
    return Message(header, world.dots(cells, 1 << view.shift).pixels)


def _palette(rule: Rule) -> Header:
    """The colour of each state, and those that take the place of the theme's."""
    palette = palette_of(rule)
    ground = palette.colours[0]
    return {
        "states": [css(colour) for colour in palette.colours],
        "names": [rule.transitions.state_names.get(state) for state in range(rule.states)],
        "ground": css(ground),
        "grid": css(palette.grid_line),
    }


def spell_labels(labels: Labels, longest: int | None = None) -> Header:
    texts = {"name": labels.name, "author": labels.author, "comments": "\n".join(labels.comments)}
    return {field: (text or "")[:longest] for field, text in texts.items()}
