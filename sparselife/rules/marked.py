"""History, Super and Investigator: a two-state base rule, with more states added to it.

Most of the added states are marks, which record or label cells and never change what lives. The
rest are special: History's and Super's wall, and all of Investigator's.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import attrs

from sparselife.geometry import Cell
from sparselife.rules.neighbourhoods import BIT_AT
from sparselife.rules.transitions import Colour, Transitions

if TYPE_CHECKING:
    from sparselife.rules.trees import Tree

Noticed = frozenset[int]  # of the states beside a cell, those that can matter to it


@attrs.frozen(eq=False)
class Family:
    name: str
    states: int
    alive: frozenset[int]
    special: frozenset[int]
    wall: int  # it never changes, counts as dead, and kills what lives beside it
    colours: Mapping[int, Colour]
    # Each takes the centre's state first.
    counts: Callable[[int, int], bool]  # whether a cell in this state is alive to the base rule
    notices: Callable[[int, Noticed], Noticed]  # a smaller set that has the same effect
    becomes: Callable[[int, Noticed, bool], int]  # given also whether the base rule gives life

    @property
    def state_names(self) -> dict[int, str]:
        names = dict.fromkeys(range(self.states), "mark")
        names |= dict.fromkeys(self.alive, "marked, alive")
        names |= {2: "trail", 4: "marked, dead", 5: "start"}
        names |= dict.fromkeys(self.special, "special")
        return names | {0: "dead", 1: "alive", self.wall: "wall"}

    def laid(self, over: int, under: int) -> int:
        """The state of a cell that is put on another. No mark hides a live or special cell."""
        if over in self.special or under in self.special:
            return over if over in self.special or over in self.alive else under
        if under in self.alive and over not in self.alive:
            over, under = under, over
        if over == 1:  # which has no mark of its own, and so takes any that is there
            return under if under in self.alive else _MARKED_DEAD.get(under, 1)
        return over

    def erased(self, state: int) -> int:
        """What is left when a cell is taken away: its mark, if that belongs to the place."""
        return _TRAILS[state] if _TRAILS.get(state) in _MARKED_DEAD and state in self.alive else 0


# Super. Odd states are alive, and its first seven are History.

_WALL = 6
_MARKED_DEAD = {4: 3, 8: 7}  # and what each is born as
_TRAILS = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}
_TRAILLESS = frozenset(range(13, 26, 2))
_ERASED_BY_WALLS = frozenset({7, 8, *range(13, 26)})
_ODD = frozenset(range(1, 26, 2))
# Dead states that pass a signal along: the neighbours that set each off, and what it becomes.
_SIGNALS = {16: (_ODD | {14}, 14), 18: ({22}, 22), 20: ({18}, 18), 22: ({20}, 20)}
_SIGNALS[24] = (_ODD | {14, 18}, 18)


def _newborn(parents: Noticed) -> int:
    """The state that a cell inherits from the live states beside it."""
    *others, last = sorted(parents) or [1]
    if last >= 9 and others in ([], [3] if last in _TRAILLESS else [7]):
        return last
    return 13 if parents and parents <= _TRAILLESS | {7} else 1


def _super_notices(centre: int, beside: Noticed) -> Noticed:
    if centre % 2 or (centre in _ERASED_BY_WALLS and _WALL in beside):
        return beside & {_WALL}
    if centre == _WALL or centre in _MARKED_DEAD:
        return frozenset()
    parents = beside & _ODD
    if _newborn(parents) == 1 and not parents <= {3}:  # no further parent could change that
        parents = frozenset({1})
    elif len(parents) > 1 and parents <= _TRAILLESS | {7}:
        parents = frozenset({7, 13})
    return parents | (beside - _ODD).intersection(_SIGNALS.get(centre, ((), 0))[0])


def _super_becomes(centre: int, beside: Noticed, lives: bool) -> int:
    walled = _WALL in beside
    if centre == _WALL:
        return centre
    if walled and centre in _ERASED_BY_WALLS:
        return 0
    if centre % 2:
        return centre if lives and not walled else _TRAILS.get(centre, 0)
    if lives:
        return _MARKED_DEAD.get(centre) or _newborn(beside & _ODD)
    if centre in _SIGNALS and not beside.isdisjoint(_SIGNALS[centre][0]):
        return _SIGNALS[centre][1]
    return 0 if centre == 14 else centre


# Investigator. States 2 and up ignore their surroundings, and act on those in states 0 and 1.

_ALIVE_TO_ALL = {1, 2, 4, 6, 8, 10, 12, 15, 16}
_ALIVE_TO_DEAD, _ALIVE_TO_LIVE = _ALIVE_TO_ALL | {17, 19}, _ALIVE_TO_ALL | {18, 20}
_KILLERS = frozenset({2, 3, 6, 7, 14, 16})
_BREEDERS = frozenset({8, 9, 12, 13, 14})
_NEED_A_PARENT = frozenset({15, 16})  # they give no birth unless a cell in state 1 takes part
_SWAPS = {a: b for pair in ((6, 7), (10, 11), (12, 13), (19, 20)) for a, b in (pair, pair[::-1])}


def _investigator_notices(centre: int, beside: Noticed) -> Noticed:
    kinds = {0: (_BREEDERS, _NEED_A_PARENT, frozenset({1})), 1: (_KILLERS,)}.get(centre, ())
    return frozenset(min(kind) for kind in kinds if beside & kind)


def _investigator_becomes(centre: int, beside: Noticed, lives: bool) -> int:
    if centre > 1:
        return _SWAPS.get(centre, centre)
    if centre:
        return int(lives and not beside & _KILLERS)
    return int(bool(beside & _BREEDERS) or (lives and (1 in beside or not beside & _NEED_A_PARENT)))


# Live states are bright and dead ones dim, and a trail has the hue of the state that leaves it.
# fmt: off
_SUPER_COLOURS = {
    1: (134, 255, 200), 2: (40, 62, 150),    3: (255, 255, 255),  4: (235, 60, 60),
    5: (255, 230, 60),  6: (120, 124, 134),  7: (255, 170, 215),  8: (135, 45, 95),
    9: (110, 205, 255), 10: (25, 85, 110),   11: (255, 175, 80),  12: (115, 70, 25),
    13: (205, 160, 255), 14: (75, 50, 120),  15: (180, 255, 80),  16: (60, 95, 35),
    17: (255, 135, 120), 18: (105, 45, 45),  19: (60, 240, 240),  20: (25, 100, 85),
    21: (255, 110, 255), 22: (100, 40, 110), 23: (150, 165, 255), 24: (70, 78, 100),
    25: (240, 225, 170),
}
# Killers are red, breeders blue, and inert cells grey. Those that count as alive are brighter.
_INVESTIGATOR_COLOURS = {
    1: (134, 255, 200), 2: (255, 95, 95),    3: (150, 45, 50),    4: (235, 235, 240),
    5: (95, 100, 112),  6: (255, 160, 90),   7: (155, 85, 35),    8: (100, 175, 255),
    9: (40, 75, 165),   10: (240, 225, 170), 11: (120, 110, 80),  12: (90, 225, 245),
    13: (25, 105, 125), 14: (150, 70, 190),  15: (255, 230, 60),  16: (255, 130, 205),
    17: (180, 235, 80), 18: (70, 135, 55),   19: (205, 175, 255), 20: (100, 85, 150),
}
# fmt: on

SUPER = Family(
    "Super",
    states=26,
    alive=_ODD,
    special=frozenset({_WALL}),
    wall=_WALL,
    colours=_SUPER_COLOURS,
    counts=lambda centre, state: state in _ODD,
    notices=_super_notices,
    becomes=_super_becomes,
)
HISTORY = attrs.evolve(
    SUPER,
    name="History",
    states=7,
    colours={state: _SUPER_COLOURS[state] for state in range(1, 7)},
)
INVESTIGATOR = Family(
    "Investigator",
    states=21,
    alive=frozenset({1}),
    special=frozenset(range(2, 21)),
    wall=3,
    colours=_INVESTIGATOR_COLOURS,
    counts=lambda centre, state: state in (_ALIVE_TO_LIVE if centre else _ALIVE_TO_DEAD),
    notices=_investigator_notices,
    becomes=_investigator_becomes,
)
FAMILIES = {family.name.lower(): family for family in (HISTORY, SUPER, INVESTIGATOR)}


@attrs.frozen
class Marked:
    """A family over a base rule."""

    family: Family
    base: Transitions = attrs.field(repr=False)
    neighbours: int  # those that are beside a cell, as an arrangement


@lru_cache(maxsize=16)
def tree_of(rule: Marked) -> Tree:
    """Walk the base rule's tree, and keep track beside it of the states that the centre notices."""
    from sparselife.rules.trees import grow

    family, base, states = rule.family, rule.base.tree, range(rule.family.states)
    branches = base.branches
    Seen = tuple[int, Noticed, int]  # the centre, what it has noticed, and the base tree's node

    @cache
    def answers(centre: int, beside: Noticed) -> list[tuple[Noticed, bool]]:
        return [(family.notices(centre, beside | {s}), family.counts(centre, s)) for s in states]

    def ask(seen: Seen, offset: Cell) -> list[Seen]:
        centre, beside, node = seen
        nodes = tuple(branches[node : node + 2]) if offset in base.offsets else (node, node)
        if not any(offset):
            return [(state, beside, nodes[state in family.alive]) for state in states]
        if not BIT_AT[offset] & rule.neighbours:
            return [seen] * family.states
        return [(centre, noticed, nodes[counts]) for noticed, counts in answers(centre, beside)]

    start: Seen = (0, frozenset(), 0)
    return grow(family.states, start, ask, lambda seen: family.becomes(*seen[:2], seen[2] == 1))
