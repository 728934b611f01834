"""The moments that Step back, Undo and Redo return to.

A snapshot costs as much as the pattern is big, so steps and edits take none. A moment is an
earlier snapshot, shared with its neighbours, with the edits made since and a generation to run to.
"""

from __future__ import annotations

import os
from functools import cached_property

import attrs

from sparselife.cells.data import BYTES_PER_TUPLE
from sparselife.cells.document import Document, Labels
from sparselife.editor.limits import HISTORY_MEMORY, MAX_HISTORY_LENGTH
from sparselife.geometry import Contents


@attrs.frozen(eq=False)
class Snapshot:
    document: Document

    @cached_property
    def weight(self) -> int:
        return self.document.cells.memory()


@attrs.frozen(eq=False)
class Edit:
    generation: int
    toggled: Contents

    @property
    def weight(self) -> int:
        return BYTES_PER_TUPLE * len(self.toggled)


@attrs.frozen
class About:
    """What stays with a world while it is run and edited."""

    labels: Labels
    id: str = attrs.field(factory=lambda: os.urandom(8).hex())  # of its place among recent worlds
    is_drawn: bool = False  # whether it has been changed since it was loaded


@attrs.frozen
class State:
    """How to make a world again."""

    snapshot: Snapshot
    edits: tuple[Edit, ...]
    generation: int
    about: About  # only that of a Moment's `start` is in force

    @classmethod
    def of(cls, document: Document, about: About | None = None) -> State:
        return cls(Snapshot(document), (), document.generation, about or About(document.labels))


@attrs.frozen
class Moment:
    start: State  # the last loaded or edited state
    state: State  # `start`, or a later generation of it


class History:
    """The moments before the present, and those that going back has left after it."""

    def __init__(self) -> None:
        self.past: list[Moment] = []
        # For each Undo or Step back, the moments that it passed.
        self.future: list[list[Moment]] = []

    def add(self, moment: Moment, present: Moment) -> None:
        """Record the moment that the present has just replaced."""
        self.future.clear()
        self.past.append(moment)
        if len(self.past) > MAX_HISTORY_LENGTH:
            self._forget_one()
        if present.start is not moment.start or self._last_is_of_new_snapshot():
            while len(self.past) > 1 and self._weight() > HISTORY_MEMORY:
                self._forget_one()

    def distance_to_last_edit(self, present: Moment) -> int:
        """How many moments back the last edit or load was made, or else the first one lies."""
        distances = enumerate(reversed(self.past), 1)
        return next((n for n, each in distances if each.start is not present.start), len(self.past))

    def go_back(self, distance: int, present: Moment) -> None:
        self.future.append([*self.past[-distance:], present])
        del self.past[-distance:]

    def go_forward(self) -> None:
        self.past += self.future.pop()[:-1]

    def _last_is_of_new_snapshot(self) -> bool:
        return len({moment.state.snapshot for moment in self.past[-2:]}) > 1

    def _forget_one(self) -> None:
        """An old step if there is one, so that a long run does not push out the edits before it."""
        past = self.past
        steps = (n for n in range(len(past) // 2) if past[n].start is past[n + 1].start)
        del past[next(steps, 0)]

    def _weight(self) -> int:
        states = [state for moment in self.past for state in (moment.start, moment.state)]
        parts: set[Snapshot | Edit] = {state.snapshot for state in states}
        parts.update(*(moment.start.edits for moment in self.past))
        return sum(part.weight for part in parts)
