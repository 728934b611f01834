"""Pickling an attrs class that holds more than its fields."""

from collections.abc import Callable
from typing import Any

import attrs

_State = dict[str, object]


def pickling_also(extra: str) -> tuple[Callable[[Any], _State], Callable[[Any, _State], None]]:
    """A `__getstate__` and a `__setstate__` that keep one cached property beside the fields.

    Such a property is a slot but no field, so it stays out of equality, `repr` and `attrs.asdict`.
    A pickle of 0.1.0 lacks it, and then the property's own value stands.
    """

    def get_state(self: Any) -> _State:
        return attrs.asdict(self, recurse=False) | {extra: getattr(self, extra)}

    def set_state(self: Any, state: _State) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)

    return get_state, set_state
