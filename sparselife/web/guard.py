"""Keep other sites' pages away from the server, and the page away from other sites."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Any port will do, so that a tunnel works. A name that only resolves to this machine will not.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")

_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def refusal(headers: Headers) -> str | None:
    """Why a request with these headers is not served, if it is not."""
    host = headers.get("host", "").lower()
    if not _LOCAL_HOST.fullmatch(host):
        return "the Host header must be 127.0.0.1 or localhost"
    if any(origin.lower() != f"http://{host}" for origin in headers.getlist("origin")):
        return "the Origin header names another site"
    return None


class LocalOnly:
    """Middleware that checks Host and Origin, and adds the security headers to each response."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (reason := refusal(Headers(scope=scope))):
            is_http = scope["type"] == "http"
            app = JSONResponse({"detail": reason}, 403) if is_http else WebSocketClose()
        await app(scope, receive, send_with_headers)
