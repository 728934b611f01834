"""Listening on this machine alone, and running the application there."""

import errno
import logging
import socket

import uvicorn
from fastapi import FastAPI

from sparselife.editor.limits import MAX_UPLOAD_BYTES, MIB
from sparselife.errors import SparseLifeError

MAX_MESSAGE_BYTES = MAX_UPLOAD_BYTES + MIB
HOST = "127.0.0.1"
_SECONDS_TO_SHUT_DOWN = 1


def listen(port: int) -> socket.socket:
    """A socket on which connections already queue. Port 0 picks a free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        # Not `os.strerror`, which on Windows knows none of the sockets' error numbers.
        told = str(error.strerror or error).partition(" (while attempting")[0].lower()
        cause = "address already in use" if error.errno == errno.EADDRINUSE else told
        raise SparseLifeError(
            f"cannot listen on {HOST}:{port}: {cause}; choose another --port, or 0 for any"
        ) from None
    # Connections inherit this. Without it a reply waits for the frame before it to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until Ctrl-C, which is raised again once the connections are closed."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_level="error",
        proxy_headers=False,
        timeout_graceful_shutdown=_SECONDS_TO_SHUT_DOWN,
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        ws_ping_interval=None,  # a sleeping laptop must not lose its worlds
    )
    for name in ("uvicorn.error", "asyncio"):
        logging.getLogger(name).addFilter(_is_worth_logging)
    uvicorn.Server(config).run([listener])


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A text frame that is not UTF-8 is the client's fault, and closes only its own connection.

    uvicorn logs it with a traceback, and asyncio logs another if the client was closing already.
    """
    error = record.exc_info[1] if record.exc_info else None
    if record.name == "asyncio":
        return error is None or not isinstance(error.__context__, UnicodeDecodeError)
    return not str(record.msg).startswith("Invalid UTF-8 sequence")
