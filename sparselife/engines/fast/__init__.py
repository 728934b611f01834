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

    def take(self, rule: Rule) -> _Kept:
        """An engine that no other thread has. If it is not given back, it is simply dropped."""
        try:
            return self._idle(rule).pop()
        except IndexError:
            return self._make(rule)

    def give_back(self, rule: Rule, engine: _Kept) -> None:
        self._idle(rule).append(engine)
