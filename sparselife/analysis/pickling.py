"""Pickling a result that holds more than its fields."""

from typing import ClassVar

import attrs


class PicklesExtra:
    """For an attrs class with `getstate_setstate=False`; attrs would pickle the fields alone.

    The extra is a cached property: a slot but no field, so it stays out of equality, `repr` and
    `attrs.asdict`. A pickle of 0.1.0 lacks it, and then the property's own value stands.
    """

    __slots__ = ()
    _extra: ClassVar[str]  # the property's name

    def __getstate__(self) -> dict[str, object]:
        names = [*attrs.fields_dict(type(self)), self._extra]  # type: ignore[arg-type]
        return {name: getattr(self, name) for name in names}

    def __setstate__(self, state: dict[str, object]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)
