"""Copies of the world as a file, which the browser keeps in case the controller or tab is lost."""

from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress

import attrs

from sparselife.cells.document import Document
from sparselife.cells.quadtree import Quadtree
from sparselife.editor import transfers
from sparselife.editor.limits import MAX_KEPT_BYTES, THUMBNAIL_SIDE
from sparselife.editor.messages import Header, Message, decimal
from sparselife.editor.timeline import Timeline
from sparselife.errors import LimitError
from sparselife.views.canvas import cells_per_dot_to_fit, facts
from sparselife.views.palette import css, palette_of

_SMALL_WORLD = 2_000  # cells; a world of no more is copied with every frame
# A larger one is copied after half a second without change. While it keeps changing, it is copied
# every 3 seconds, or less often if copying would take over a thirtieth of the time.
_QUIET_SECONDS, _LONGEST_WAIT, _WORK_PER_COPY = 0.5, 3.0, 30
_MOST_CELLS, _MOST_NODES = 500_000, 100_000  # with more, the file would be too big to keep
_LONGEST_TITLE = 200


class Keeper:
    def __init__(self, timeline: Timeline, clock: Callable[[], float]) -> None:
        self._timeline, self._clock = timeline, clock
        self._seen: tuple[int, int] | None = None
        self._handled: tuple[int, int] | None = None
        self._start: tuple[object, Document] | None = None  # what Reset restored when last seen
        self._start_file: tuple[int, str | None] | None = None  # an epoch, and that as a file
        self._changed_at = self._behind_since = self._copy_seconds = 0.0
        self._too_many = 0  # cells, in the last world that could not be copied

    def forget(self) -> None:
        """Make the next copy even if nothing has changed."""
        self._handled = None

    def wait(self) -> float | None:
        """The seconds until a copy is due, or None if there is nothing new to copy."""
        now, version = self._clock(), self._timeline.version
        if version != self._seen:
            if self._seen == self._handled:
                self._behind_since = now
            self._seen, self._changed_at = version, now
        if version == self._handled:
            return None
        if self._timeline.world.population() <= _SMALL_WORLD:
            return 0
        patience = max(_LONGEST_WAIT, _WORK_PER_COPY * self._copy_seconds)
        return max(min(self._changed_at + _QUIET_SECONDS, self._behind_since + patience) - now, 0)

    def copy(self) -> Message:
        """The present, and the state that Reset restores. It has no `text` if it is too big."""
        began, timeline = self._clock(), self._timeline
        header: Header = {"kind": "copy", "generation": decimal(timeline.world.generation)}
        population = timeline.world.population()
        # Finding that a world is too big takes time, so one of much the same size is not tried.
        if not self._too_many // 2 < population < 2 * self._too_many:
            with suppress(LimitError):
                present = timeline.world.snapshot()
                header["name"], header["text"] = _file_of(present)
                if self._start_file is None or self._start_file[0] != timeline.epoch:
                    self._start_file = timeline.epoch, self._start_text(present, header["text"])
                    header["recent"] = self._as_recent() if population and timeline.epoch else None
                has_run = present.generation != timeline.start.generation
                header["start"] = self._start_file[1] if has_run else None
            self._too_many = 0 if "text" in header or population <= _MOST_CELLS else population
        self._handled, self._copy_seconds = timeline.version, self._clock() - began
        return Message(header)

    def _start_text(self, present: Document, present_text: str) -> str | None:
        """The file of what Reset restores, unless that was edited and then run before any copy."""
        start = self._timeline.start
        cells = start.snapshot, start.edits
        if present.generation == start.generation:
            self._start = cells, present
            return present_text
        if not start.edits:
            self._start = cells, start.snapshot.document
        if self._start and self._start[0] == cells:
            with suppress(LimitError):
                return _file_of(attrs.evolve(self._start[1], labels=present.labels))[1]
        return None

    def _as_recent(self) -> Header:
        """What the browser needs to list this among its recent worlds."""
        world, about = self._timeline.world, self._timeline.start.about
        bounds = world.bounds()
        assert bounds
        cells_per_pixel = cells_per_dot_to_fit(bounds, THUMBNAIL_SIDE, THUMBNAIL_SIDE)
        dots = world.dots(bounds, cells_per_pixel)
        colours = None if world.rule.states == 2 else list(map(css, palette_of(world.rule).colours))
        return {
            "id": about.id,
            "isDrawn": about.is_drawn,
            "title": (about.labels.name or "")[:_LONGEST_TITLE],
            "about": " \N{MIDDLE DOT} ".join(facts(world, 1, named=False)),
            "picture": {
                "width": dots.width,
                "height": dots.height,
                "dots": b64encode(dots.pixels).decode(),
                "colours": colours,
            },
        }


def _file_of(document: Document) -> tuple[str, str]:
    cells = document.cells
    is_small_tree = isinstance(cells, Quadtree) and cells.node_count <= _MOST_NODES
    is_listable = cells.population() <= _MOST_CELLS
    if is_listable or is_small_tree:
        name, content = transfers.write_as(document, "rle" if is_listable else "mc")
        if len(content) <= MAX_KEPT_BYTES:
            return name, content.decode()
    raise LimitError("the world is too big to keep")
