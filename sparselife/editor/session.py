"""The editor's state: the world and its history, the speed of the run, and the selection."""

from collections.abc import Callable

from sparselife.cells.document import Document
from sparselife.editor.keeping import Keeper
from sparselife.editor.pace import Pace
from sparselife.editor.selection import Selections
from sparselife.editor.timeline import Timeline
from sparselife.engines.running import RunningWorld


class Session:
    def __init__(self, opening: Document, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.pace = Pace()
        self.loads = 0  # how many patterns have been loaded; the view fits itself to each
        self.greeted = False
        self.begin(opening)

    def begin(self, document: Document, start: Document | None = None) -> None:
        """Start with no history."""
        self.timeline = Timeline(document, start)
        self.selections = Selections(self.timeline)
        self.keeper = Keeper(self.timeline, self._clock)
        # If a small board cropped the world: the version that it made, and the world before that.
        self.uncropped: tuple[tuple[int, int], Document] | None = None

    @property
    def world(self) -> RunningWorld:
        return self.timeline.world

    def load(self, document: Document) -> None:
        self.timeline.replace(document)
        self.pace.running = False
        self.loads += 1
