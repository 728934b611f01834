"""The controller: a message in, a slice of work, a frame out.

It acts only when spoken to. Each frame says when it next has work, and the browser then sends a
`tick`. So it never runs ahead of the screen, and rests when nobody is looking.

Nothing waits in a queue. A long command is a Job, done a slice at a time, and a command that
changes the world ends it.
"""

import logging
import time
from collections.abc import Callable, Generator

import attrs

from sparselife.cells.document import Document
from sparselife.editor import frames
from sparselife.editor.commands import ASIDES, COMMANDS, Reply
from sparselife.editor.jobs import Job
from sparselife.editor.messages import Header, Message, Refusal
from sparselife.editor.session import Session
from sparselife.errors import SparseLifeError, worded

_SLICE = 0.05  # seconds
_LONGEST_SLICE = 0.25
_WORK_PER_FRAME = 8  # frames that are slow to make are made less often
_GRACE = 0.5  # seconds for a job to finish before the next command, so that no quick Step is lost

_log = logging.getLogger(__name__)


@attrs.frozen
class _Task:
    job: Job[Reply]
    id: object  # that of the command awaiting a reply, or None for a step of a run
    began: float


class Controller:
    def __init__(self, opening: Document, clock: Callable[[], float] = time.monotonic) -> None:
        self.session = Session(opening, clock)
        self._clock = clock
        self._task: _Task | None = None
        self._rest = self._frame_seconds = 0.0
        self._outbox: list[Message] = []

    @property
    def is_idle(self) -> bool:
        return self._task is None and not self.session.pace.running

    def handle(self, message: Message) -> list[Message]:
        """Any replies and a frame, which is last. Refusal means that the protocol was broken."""
        name, view = message.field("do", str), frames.View.read(message)
        if name not in COMMANDS:
            raise Refusal("unknown command")
        if name not in ASIDES:
            if self._task and self._task.id is not None:
                self._work(until=self._task.began + _GRACE)
            self.end_job()
        self._obey(name, message)
        if name in ("tick", "start") and self._task is None:
            self._step_if_due()
        seconds = min(max(_SLICE, _WORK_PER_FRAME * self._frame_seconds), _LONGEST_SLICE)
        self._work(until=self._clock() + seconds)
        if self.session.keeper.wait() == 0:
            self._outbox.append(self.session.keeper.copy())
        messages, self._outbox = [*self._outbox, self._frame(view, message)], []
        return messages

    def load(self, document: Document) -> None:
        """Replace the world, as the user may."""
        self.end_job()
        self.session.load(document)

    def end_job(self) -> None:
        if task := self._task:
            task.job.close()
            self._finish(task.id, Message({"stopped": True}))

    def _obey(self, name: str, command: Message) -> None:
        try:
            outcome = COMMANDS[name](self.session, command)
        except Exception as error:
            outcome = _failure(error)
        if isinstance(outcome, Generator):
            self._task = _Task(outcome, command.header.get("id", 0), self._clock())
        elif "id" in command.header:
            self._reply(command.header["id"], outcome)

    def _step_if_due(self) -> None:
        session, now = self.session, self._clock()
        if step := session.pace.take_step(now):
            self._task = _Task(session.timeline.go_to(session.world.generation + step), None, now)

    def _work(self, until: float) -> None:
        self._rest = 0
        while (task := self._task) and not self._rest and self._clock() < until:
            try:
                self._rest = next(task.job)
            except StopIteration as end:
                self._finish(task.id, end.value)
            except Exception as error:
                self.session.pace.running &= task.id is not None
                self._task = None
                self._reply(task.id, _failure(error))

    def _finish(self, command_id: object, reply: Reply) -> None:
        self._task = None
        if command_id is not None:
            self._reply(command_id, reply)

    def _reply(self, command_id: object, reply: Reply) -> None:
        reply = reply or Message({})
        header = {**reply.header, "kind": "reply", "id": command_id}
        self._outbox.append(Message(header, reply.payload))

    def _frame(self, view: frames.View, request: Message) -> Message:
        session, began = self.session, self._clock()
        frame = frames.frame(session, view, request.header.get("epoch"))
        now = self._clock()
        self._frame_seconds = now - began
        copy_wait = session.keeper.wait()
        waits = [self._rest if self._task else session.pace.wait(now), copy_wait]
        status: Header = {
            "busy": self._task is not None and self._task.id is not None,
            "copied": copy_wait is None,
            "wait": min((wait for wait in waits if wait is not None), default=None),
        }
        return Message(frame.header | status, frame.payload)


def _failure(error: Exception) -> Message:
    if isinstance(error, SparseLifeError):
        field = error.field if isinstance(error, Refusal) else None
        return Message({"error": worded(error, {}), "field": field})
    # A fault of ours must not cost the user their world.
    _log.error("a command failed", exc_info=error)
    return Message({"error": f"the editor failed with {type(error).__name__}"})
