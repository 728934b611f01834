"""The editor's home in a browser: each tab's WebSocket is joined to a Controller.

The controller of a tab that has gone is parked, so that after a reload it is found as it was.
"""

import asyncio
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from fastapi import WebSocket, WebSocketDisconnect

from sparselife.cells.document import Document
from sparselife.editor.controller import Controller
from sparselife.editor.jobs import T, in_thread
from sparselife.editor.messages import Message, Refusal
from sparselife.engines.jit import compile_listeners
from sparselife.errors import SparseLifeError

MAX_WORLDS = 16
MAX_PARKED_WORLDS = 4  # of those, the ones whose tab has gone and may come back
_BROKE_PROTOCOL, _SERVER_FAILED, _TRY_LATER = 1008, 1011, 1013
_LONGEST_REASON = 120  # bytes that a closing frame has room for
_GONE = (WebSocketDisconnect, RuntimeError, OSError)


class Connections:
    def __init__(self, opening: Document) -> None:
        self._opening = opening
        self._open = 0
        self._parked: dict[str, Controller] = {}  # by the tab's token, oldest first

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        if self._open >= MAX_WORLDS:
            reason = f"{MAX_WORLDS} worlds are open already: close another tab"
            await _close(socket, _TRY_LATER, reason)
            return
        token = socket.query_params.get("tab", "")
        controller = self._parked.pop(token, None)
        self._open += 1
        try:
            if controller is None:
                self._forget_oldest()
                token = secrets.token_hex(16)
                controller = await _work(socket, lambda: Controller(self._opening))
            await _send(socket, Message({"kind": "tab", "token": token}))
            await _converse(socket, controller)
        except SparseLifeError as error:
            code = _BROKE_PROTOCOL if isinstance(error, Refusal) else _SERVER_FAILED
            await _close(socket, code, str(error))
        except asyncio.CancelledError:  # the server is stopping, and uvicorn would print this
            controller = None
        finally:
            self._open -= 1
            if controller is not None:
                controller.end_job()
                self._parked[token] = controller
                self._forget_oldest()

    def _forget_oldest(self) -> None:
        while len(self._parked) > min(MAX_PARKED_WORLDS, MAX_WORLDS - self._open):
            del self._parked[next(iter(self._parked))]


async def _converse(socket: WebSocket, controller: Controller) -> None:
    while (event := await socket.receive())["type"] == "websocket.receive":
        data = event.get("bytes") or b""
        for answer in await _work(socket, partial(_answer, controller, data)):
            await _send(socket, answer)


def _answer(controller: Controller, data: bytes) -> list[Message]:
    return controller.handle(Message.unpack(data))


async def _work(socket: WebSocket, action: Callable[[], T]) -> T:
    """Do something off the event loop. If it has to wait for the compiler, the page is told."""
    loop = asyncio.get_running_loop()

    def act() -> T:
        own_thread = threading.current_thread()

        def tell_of_compiling(news: str) -> None:
            if threading.current_thread() is own_thread:
                message = Message({"kind": "news", "note": news})
                asyncio.run_coroutine_threadsafe(_send(socket, message), loop)

        compile_listeners.append(tell_of_compiling)
        try:
            return action()
        finally:
            compile_listeners.remove(tell_of_compiling)

    return await asyncio.wrap_future(in_thread(act))


async def _send(socket: WebSocket, message: Message) -> None:
    with suppress(*_GONE):  # the next `receive` will say so
        await socket.send_bytes(message.pack())


async def _close(socket: WebSocket, code: int, reason: str) -> None:
    with suppress(*_GONE):  # the page, or uvicorn on meeting a bad frame, may have closed it first
        await socket.close(code, reason.encode()[:_LONGEST_REASON].decode(errors="ignore"))
