"""Carrying messages over a notebook's comm, which drops large ones, and any sent during a stall.

So a message and its answers travel in small pieces, one numbered exchange at a time. The browser
repeats a request until it is answered. This side answers a repeat from memory, so that no command
is done twice. The other side is in static/notebook.js.
"""

from collections.abc import Callable

from sparselife.editor.messages import Header, Message

PIECE_BYTES = 1 << 19


class Relay:
    def __init__(self, answer: Callable[[Message], list[Message]]) -> None:
        self._answer = answer
        self._received, self._unsent = bytearray(), bytearray()
        self._lengths: list[int] = []  # of the answers that are being sent
        self._last: tuple[Header, bytes] = {"number": 0}, b""

    def exchange(self, number: int, has_more: bool, piece: bytes) -> tuple[Header, bytes]:
        """Take a piece of a message, if any, and give the next piece of its answers, if any."""
        if number > self._last[0]["number"]:
            self._received += piece
            if self._received and not has_more:
                whole, self._received = bytes(self._received), bytearray()
                answers = [each.pack() for each in self._answer(Message.unpack(whole))]
                self._unsent, self._lengths = bytearray().join(answers), list(map(len, answers))
            piece, self._unsent[:PIECE_BYTES] = bytes(self._unsent[:PIECE_BYTES]), b""
            header = {"number": number, "more": bool(self._unsent), "lengths": self._lengths}
            self._last = header, piece
        return self._last
