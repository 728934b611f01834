"""The editor's home in a notebook: an anywidget whose messages travel over the kernel's comm."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from anywidget import AnyWidget
from traitlets import Bunch

from sparselife.editor import bundle
from sparselife.editor.controller import Controller
from sparselife.editor.messages import Message
from sparselife.editor.relay import Relay
from sparselife.pattern import Pattern, pattern_of
from sparselife.support.limits import brief
from sparselife.universe import Universe, snapshot_of

_RENDER = """
export default {
  render: async ({ model, el }) => (await load("notebook.js")).show(model, el, STYLES),
};"""
_MOST_VIEWS = 16  # whose last exchange is remembered


class Editor(AnyWidget):  # type: ignore[misc]
    """The widget that `edit` gives."""

    _esm = bundle.script() + _RENDER

    def __init__(self, world: Pattern | Universe) -> None:
        self._controller = Controller(snapshot_of(world))
        # JupyterLab may deliver messages on a thread of their own while a cell runs.
        self._lock = threading.RLock()
        self._observed: tuple[tuple[int, int], Pattern] | None = None
        self._relay_of = lru_cache(_MOST_VIEWS)(lambda view: Relay(self._answer))
        super().__init__()
        self.on_msg(self._receive)

    @property
    def pattern(self) -> Pattern:
        """The cells that the editor shows. Setting it loads others, which Undo reverses."""
        with self._lock:
            return pattern_of(self._controller.session.world.window(None))

    @pattern.setter
    def pattern(self, world: Pattern | Universe) -> None:
        with self._lock:
            self._controller.load(snapshot_of(world))
        self.send({"changed": True})
        self._tell_observers()

    def observe(self, handler: Callable[..., object], *args: Any, **options: Any) -> None:
        """As in any widget. A change of `pattern` is told once the editor has come to rest."""
        names = args[0] if args else options.get("names")
        if names == "pattern" or (isinstance(names, list | tuple) and "pattern" in names):
            with self._lock:
                self._observed = self._controller.session.timeline.version, self.pattern
        super().observe(handler, *args, **options)

    def __repr__(self) -> str:
        with self._lock:
            world = self._controller.session.world
            cells, generation = brief(world.population()), brief(world.generation)
        return f"<Editor: {cells} cells, {world.rule}, generation {generation}>"

    def _receive(self, _: object, content: dict[str, Any], buffers: list[memoryview]) -> None:
        """A widget may be shown in several places, so the answer names the view that asked."""
        with self._lock:
            version = self._controller.session.timeline.version
            relay = self._relay_of(content["view"])
            header, piece = relay.exchange(content["number"], content["more"], b"".join(buffers))
            changed = version != self._controller.session.timeline.version
        self.send(header | {"view": content["view"], "changed": changed}, [piece])
        self._tell_observers()

    def _answer(self, message: Message) -> list[Message]:
        try:
            return self._controller.handle(message)
        except KeyboardInterrupt:  # the view still awaits a frame
            return self._controller.handle(Message(message.header | {"do": "stop"}))

    def _tell_observers(self) -> None:
        with self._lock:
            version = self._controller.session.timeline.version
            if not self._observed or self._observed[0] == version or not self._controller.is_idle:
                return
            old, new = self._observed[1], self.pattern
            self._observed = version, new
        self.notify_change(Bunch(name="pattern", old=old, new=new, owner=self, type="change"))
