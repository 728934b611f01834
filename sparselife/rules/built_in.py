"""Wireworld, which needs no rule file."""

from functools import cache

import attrs

from sparselife.geometry import Cell
from sparselife.rules.transitions import Transitions
from sparselife.rules.trees import grow

_EMPTY, _HEAD, _TAIL, _WIRE = range(4)
_WIREWORLD_COLOURS = {_HEAD: (64, 160, 255), _TAIL: (255, 255, 255), _WIRE: (255, 140, 26)}
_WIREWORLD_NAMES = {_HEAD: "head", _TAIL: "tail", _WIRE: "wire"}


@cache
def wireworld() -> Transitions:
    """Brian Silverman's rule: a wire beside one or two electron heads becomes a head."""

    def ask(seen: tuple[int, int], offset: Cell) -> list[tuple[int, int]]:
        centre, heads = seen
        return [(centre, heads + (s == _HEAD)) if any(offset) else (s, 0) for s in range(4)]

    def outcome(seen: tuple[int, int]) -> int:
        centre, heads = seen
        return (_EMPTY, _TAIL, _WIRE, _HEAD if heads in (1, 2) else _WIRE)[centre]

    rule = Transitions.of_tree(grow(4, (0, 0), ask, outcome))
    return attrs.evolve(
        rule, name="WireWorld", colours=_WIREWORLD_COLOURS, state_names=_WIREWORLD_NAMES
    )
