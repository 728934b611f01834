"""Where a front end listens for the news that engines are being compiled."""

from collections.abc import Callable

compile_listeners: list[Callable[[str], None]] = []
