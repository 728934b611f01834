"""The multi-state rules that need no rule file: Wireworld, and a two-state rule with History."""

from functools import cache, lru_cache

import attrs

from sparselife.geometry import Cell
from sparselife.rules.neighbourhoods import BIT_AT
from sparselife.rules.transitions import Transitions
from sparselife.rules.trees import grow

_EMPTY, _HEAD, _TAIL, _WIRE = range(4)
_WIREWORLD_COLOURS = {_HEAD: (64, 160, 255), _TAIL: (255, 255, 255), _WIRE: (255, 140, 26)}

# Odd states are alive. A marked cell stays marked, and the wall never changes.
_ALIVE, _ONCE_ALIVE, _MARKED_ALIVE, _MARKED_DEAD, _FIRST_ALIVE, _WALL = range(1, 7)
_HISTORY_COLOURS = {
    _ALIVE: (134, 255, 200),
    _ONCE_ALIVE: (40, 62, 150),
    _MARKED_ALIVE: (255, 255, 255),
    _MARKED_DEAD: (235, 60, 60),
    _FIRST_ALIVE: (255, 230, 60),
    _WALL: (120, 124, 134),
}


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
    return attrs.evolve(rule, name="WireWorld", colours=_WIREWORLD_COLOURS)


@lru_cache(maxsize=16)
def with_history(table: bytes, name: str) -> Transitions:
    """A two-state rule that leaves a trail, keeps marks, and kills what lives beside a wall."""
    Seen = tuple[int, int, bool]  # the centre, the arrangement of live cells, and any wall

    def ask(seen: Seen, offset: Cell) -> list[Seen]:
        centre, live, walled = seen
        return [
            (centre if any(offset) else s, live | s % 2 * BIT_AT[offset], walled or s == _WALL)
            for s in range(_WALL + 1)
        ]

    def outcome(seen: Seen) -> int:
        centre, live, walled = seen
        if centre % 2 and (walled or not table[live]):
            return _ONCE_ALIVE if centre == _ALIVE else _MARKED_DEAD
        if centre % 2 or centre == _WALL or not table[live]:
            return centre
        return _MARKED_ALIVE if centre == _MARKED_DEAD else _ALIVE

    rule = Transitions.of_tree(grow(_WALL + 1, (0, 0, False), ask, outcome))
    return attrs.evolve(rule, name=name, colours=_HISTORY_COLOURS)
