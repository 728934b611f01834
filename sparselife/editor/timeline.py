"""A running world, with the state that Reset restores and the history for going back."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import attrs

from sparselife.cells.document import Document, Labels
from sparselife.editor.history import About, Edit, History, Moment, State
from sparselife.editor.jobs import Job
from sparselife.editor.limits import WORLD_MEMORY
from sparselife.editor.messages import Refusal
from sparselife.engines.contract import toggled
from sparselife.engines.running import RunningWorld
from sparselife.errors import LimitError
from sparselife.formats.apgcode import without_false_codes
from sparselife.geometry import Contents
from sparselife.multistate import contents_under
from sparselife.support.limits import MAX_DIGITS, brief

_LAST_GENERATION = 10**MAX_DIGITS - 1
_SECONDS_BETWEEN_SNAPSHOTS = 0.2  # of running, which is about the most that Step back repeats
_WORK_PER_SNAPSHOT = 10  # snapshots that are slow to take are taken less often


class Timeline:
    def __init__(self, document: Document, start: Document | None = None) -> None:
        self.history = History()
        self.epoch = 0  # counts the changes of `start`, the state that Reset restores
        self.world, self._state = _world_of(document), State.of(document)
        self.start = self._state if start is None else State.of(start)
        self._seconds_worked = self._snapshot_seconds = 0.0

    @property
    def version(self) -> tuple[int, int]:
        """It changes whenever the cells may have."""
        return self.epoch, self.world.generation

    def replace(self, document: Document, *, is_edit: bool = False) -> None:
        """Make another world the present, and the one that Reset restores."""
        about = self._edited(lambda: document) if is_edit else None
        before, state = self._now(), State.of(document, about)
        is_plain_start = not self.start.edits and before.state.generation == self.start.generation
        if not (
            is_plain_start
            and document == attrs.evolve(self.start.snapshot.document, labels=self.labels)
        ):
            self._arrive(_world_of(document), Moment(state, state))
            self.history.add(before, self._now())

    def relabel(self, labels: Labels) -> None:
        if labels != self.labels:
            before = self._now()
            about = attrs.evolve(self.start.about, labels=labels, is_drawn=True)
            self._arrive(self.world, Moment(attrs.evolve(self.start, about=about), before.state))
            self.history.add(before, self._now())

    def _edited(self, cells: Callable[[], Document]) -> About:
        """The labels stay, but for an apgcode that is no longer true."""
        labels = self.labels
        if any("apgcode:" in comment.lower() for comment in labels.comments):
            labels = without_false_codes(attrs.evolve(cells(), labels=labels)).labels
        return attrs.evolve(self.start.about, labels=labels, is_drawn=True)

    def toggle(self, cells: Contents) -> None:
        """Edit the world in place. The result is what Reset restores."""
        if not cells:
            return
        self._take_snapshot_if_due()
        before = self._now()
        with self._working():
            self.world.toggle(cells)
        edit = Edit(self.world.generation, cells)
        about = self._edited(self.world.snapshot)
        state = attrs.evolve(before.state, edits=(*before.state.edits, edit), about=about)
        self._arrive(self.world, Moment(state, state))
        self.history.add(before, self._now())

    def go_to(self, generation: int) -> Job[None]:
        if generation < self.start.generation:
            raise Refusal(
                f"this world was loaded or last edited at generation "
                f"{brief(self.start.generation)}, and Life cannot run backwards from there"
            )
        if generation > _LAST_GENERATION:
            raise Refusal(f"a generation may have at most {MAX_DIGITS:,} digits")
        self._take_snapshot_if_due()
        before = self._now()
        try:
            if generation < before.state.generation:
                later = self._state.snapshot.document
                near = self.start.generation < later.generation <= generation
                state = attrs.evolve(self._state, generation=later.generation)
                yield from self._restore(Moment(self.start, state if near else self.start))
            yield from self._run(self.world, generation)
        finally:
            if self.world.generation != before.state.generation:
                self.history.add(before, self._now())

    def step_back(self) -> Job[None]:
        """Undo the last step, jump or edit."""
        yield from self._go_back(1)

    def undo(self) -> Job[None]:
        """Undo the last edit or load, and any running since."""
        yield from self._go_back(self.history.distance_to_last_edit(self._now()))

    def redo(self) -> Job[None]:
        if not self.history.future:
            raise Refusal("there is nothing to redo")
        yield from self._restore(self.history.future[-1][-1])
        self.history.go_forward()

    def _go_back(self, distance: int) -> Job[None]:
        if not self.history.past:
            raise Refusal("there is nothing earlier to go back to")
        present = self._now()
        yield from self._restore(self.history.past[-distance])
        self.history.go_back(distance, present)

    def _now(self) -> Moment:
        return Moment(self.start, attrs.evolve(self._state, generation=self.world.generation))

    def _restore(self, moment: Moment) -> Job[None]:
        """The present stays until the other world is ready, so this may be stopped."""
        now, then = self._now().state, moment.state
        different = set(now.edits) ^ set(then.edits)
        generations = {now.generation, then.generation, *(edit.generation for edit in different)}
        if now.snapshot is then.snapshot and len(generations) == 1:
            world, cells = self.world, contents_under(self.world.rule, frozenset())
            for edit in different:
                cells = toggled(cells, edit.toggled)
            world.toggle(cells)
        else:
            world = _world_of(then.snapshot.document)
            for edit in then.edits:
                yield from self._run(world, edit.generation)
                world.toggle(edit.toggled)
            yield from self._run(world, then.generation)
        self._arrive(world, moment)

    def _arrive(self, world: RunningWorld, moment: Moment) -> None:
        self.epoch += moment.start is not self.start
        self.world, self.start, self._state = world, moment.start, moment.state
        world.labels = self.labels

    @property
    def labels(self) -> Labels:
        return self.start.about.labels

    def _run(self, world: RunningWorld, generation: int) -> Job[None]:
        while world.generation < generation:
            with self._working():
                world.work(generation)
            if world.generation < generation:
                yield 0

    @contextmanager
    def _working(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        self._seconds_worked += time.monotonic() - began

    def _take_snapshot_if_due(self) -> None:
        due = max(_SECONDS_BETWEEN_SNAPSHOTS, _WORK_PER_SNAPSHOT * self._snapshot_seconds)
        if self._seconds_worked >= due:
            began = time.monotonic()
            with suppress(LimitError):  # the older snapshot still serves, only more slowly
                self._state = State.of(self.world.snapshot())
            self._snapshot_seconds = time.monotonic() - began
            self._seconds_worked = 0.0


def _world_of(document: Document) -> RunningWorld:
    return RunningWorld(document, max_memory=WORLD_MEMORY)
