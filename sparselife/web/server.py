"""Listening on this machine alone, and running the application there."""

import os
import socket

import uvicorn
from fastapi import FastAPI

from sparselife.errors import SparseLifeError
from sparselife.web.limits import MAX_MESSAGE_BYTES

HOST = "127.0.0.1"
_SECONDS_TO_SHUT_DOWN = 1


def listen(port: int) -> socket.socket:
    """A socket on which connections already queue. Port 0 picks a free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno else error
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
    uvicorn.Server(config).run([listener])
