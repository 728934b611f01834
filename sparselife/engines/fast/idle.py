"""Keeping engines between short runs, since making one takes far longer than such a run."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from sparselife.rule import Rule

_Kept = TypeVar("_Kept")
Idle = Callable[[Rule], list[_Kept]]


def idle_lists(rules: int) -> Idle[_Kept]:
    """A list for each of the latest `rules` rules. Pop what is used, so threads never share it."""
    return lru_cache(maxsize=rules)(lambda _: [])
