"""The compiled engines, their shared kernel, and the arrays in which cells enter and leave them.

Every module or package named `compiled` holds inner loops, and only the compiler imports it.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

from sparselife.rule import Rule

_Kept = TypeVar("_Kept")


class Pool(Generic[_Kept]):
    """Engines kept between short runs, since making one takes far longer than such a run."""

    def __init__(self, make: Callable[[Rule], _Kept], most_rules: int) -> None:
        self._make = make
        self._idle: Callable[[Rule], list[_Kept]] = lru_cache(most_rules)(lambda _: [])

    def take(self, rule: Rule) -> tuple[_Kept, Callable[[_Kept], None]]:
        """An engine that no other thread has, and a function that gives it back."""
        idle = self._idle(rule)
        try:
            return idle.pop(), idle.append
        except IndexError:
            return self._make(rule), idle.append
