"""Copies of the world as a file, which the browser keeps in case the controller is lost."""

from collections.abc import Callable
from contextlib import suppress

from sparselife.cells.document import Document
from sparselife.cells.quadtree import Quadtree
from sparselife.editor import transfers
from sparselife.editor.limits import MAX_KEPT_BYTES
from sparselife.editor.messages import Header, Message, decimal
from sparselife.editor.timeline import Timeline
from sparselife.errors import LimitError

_SMALL_WORLD = 2_000  # cells; a world of no more is copied with every frame
# A larger one is copied after half a second without change. While it keeps changing, it is copied
# every 3 seconds, or less often if copying would take over a thirtieth of the time.
_QUIET_SECONDS, _LONGEST_WAIT, _WORK_PER_COPY = 0.5, 3.0, 30
_MOST_CELLS, _MOST_NODES = 500_000, 100_000  # with more, the file would be too big to keep


class Keeper:
    def __init__(self, timeline: Timeline, clock: Callable[[], float]) -> None:
        self._timeline, self._clock = timeline, clock
        self._seen: tuple[int, int] | None = None
        self._handled: tuple[int, int] | None = None
        self._start: tuple[int, str | None] | None = None  # an epoch, and its first state's file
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
                header["name"], header["text"] = _file_of(timeline.world.snapshot())
                header["start"] = self._start_text(header["text"])
            self._too_many = 0 if "text" in header or population <= _MOST_CELLS else population
        self._handled, self._copy_seconds = timeline.version, self._clock() - began
        return Message(header)

    def _start_text(self, present: str) -> str | None:
        """The file of what Reset restores. None if that is the present, or was never copied."""
        timeline, start = self._timeline, self._timeline.start
        if timeline.world.generation == start.generation:
            self._start = timeline.epoch, present
            return None
        if self._start is None or self._start[0] != timeline.epoch:
            self._start = timeline.epoch, None
            if not start.edits:
                self._start = timeline.epoch, _file_of(start.snapshot.document)[1]
        return self._start[1]


def _file_of(document: Document) -> tuple[str, str]:
    cells = document.cells
    is_small_tree = isinstance(cells, Quadtree) and cells.node_count <= _MOST_NODES
    is_listable = cells.population() <= _MOST_CELLS
    if is_listable or is_small_tree:
        name, content = transfers.write_as(document, "rle" if is_listable else "mc")
        if len(content) <= MAX_KEPT_BYTES:
            return name, content.decode()
    raise LimitError("the world is too big to keep")
