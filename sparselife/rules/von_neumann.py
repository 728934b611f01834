"""John von Neumann's 29-state rule, and the 32-state variants of Renato Nobili and Tim Hutton.

A transmission cell is an arrow, ordinary or special, that passes a pulse to the cell at which it
points. A confluent cell joins ordinary inputs with AND, and feeds every arrow that does not point
at it. A pulse that runs into empty space makes a sensitized cell, and the next few pulses spell
what that turns into. Each kind of arrow destroys the other, and a special one a confluent cell too.

The states have Golly's numbers. Where the published descriptions leave a case open, such as two
arrows that write to one cell, the rule does what Golly does.
"""

from collections.abc import Callable, Sequence
from functools import cache

from sparselife.geometry import Cell
from sparselife.rules.transitions import Transitions
from sparselife.rules.trees import grow

_SIDES = ((1, 0), (0, -1), (-1, 0), (0, 1))  # in the order of the arrows' states: anticlockwise
_FORWARD, _LEFT, _BACK, _RIGHT = range(4)

_GROUND, _S, _S0, _S1, _S00, _S01, _S10, _S11, _S000 = range(9)
# An arrow is one of these four, plus the side at which it points.
_ORDINARY, _ORDINARY_PULSE, _SPECIAL, _SPECIAL_PULSE, _CONFLUENT = range(9, 26, 4)
_PULSE = _ORDINARY_PULSE - _ORDINARY
# A confluent cell adds these while it holds a pulse back, and while it gives one out.
_HOLDING, _GIVING = 1, 2
_CROSSING = 28  # with 1 added for a pulse that goes across, and 2 for one that goes up or down

# What each sensitized state becomes without a pulse, and with one.
_SPELLING = {
    _GROUND: (_GROUND, _S),
    _S: (_S0, _S1),
    _S0: (_S00, _S01),
    _S1: (_S10, _S11),
    _S00: (_S000, _ORDINARY + 2),
    _S01: (_ORDINARY + 3, _SPECIAL),
    _S10: (_SPECIAL + 1, _SPECIAL + 2),
    _S11: (_SPECIAL + 3, _CONFLUENT),
    _S000: (_ORDINARY, _ORDINARY + 1),
}
_COLOURS = {
    **dict.fromkeys(range(_S, _ORDINARY), (255, 160, 40)),
    **dict.fromkeys(range(_ORDINARY, _ORDINARY_PULSE), (90, 120, 255)),
    **dict.fromkeys(range(_ORDINARY_PULSE, _SPECIAL), (60, 220, 90)),
    **dict.fromkeys(range(_SPECIAL, _SPECIAL_PULSE), (240, 70, 70)),
    **dict.fromkeys(range(_SPECIAL_PULSE, _CONFLUENT), (220, 90, 240)),
    _CONFLUENT: (240, 230, 110),
    **dict.fromkeys(range(_CONFLUENT + 1, 32), (70, 230, 230)),
}
_KINDS = ("ordinary", "ordinary pulse", "special", "special pulse")
_ARROWS = [f"{kind}, {side}" for kind in _KINDS for side in ("right", "up", "left", "down")]
_STATE_NAMES = dict(
    enumerate(["ground", *["sensitized"] * 8, *_ARROWS, *["confluent"] * 4, *["crossing"] * 3])
)


def _is_arrow(state: int) -> bool:
    return _ORDINARY <= state < _CONFLUENT


def _heading(arrow: int) -> int:
    return (arrow - _ORDINARY) % 4


def _points_in(state: int, side: int) -> bool:
    return _is_arrow(state) and _heading(state) == (side + _BACK) % 4


def _gives_pulse(state: int, side: int) -> bool:
    """Whether this is a confluent cell that feeds its neighbours on that side's axis."""
    if state > _CROSSING:
        return bool(state - _CROSSING & 1 << side % 2)
    return state >= _CONFLUENT + _GIVING


class _Around:
    """The four neighbours, and the kind of each arrow among them that points in, by its side."""

    def __init__(self, states: Sequence[int]) -> None:
        self.states = states
        self.inputs = {
            side: s - _heading(s) for side, s in enumerate(states) if _points_in(s, side)
        }

    def has(self, kind: int) -> bool:
        return kind in self.inputs.values()

    def excites(self, arrow: int, kind: int) -> bool:
        """Whether an arrow gets a pulse of this kind, or a confluent cell's, but not head on."""
        return any(
            self.inputs.get(side) == kind or _gives_pulse(state, side)
            for side, state in enumerate(self.states)
            if side != _heading(arrow)
        )

    @property
    def outputs(self) -> int:
        return sum(map(_is_arrow, self.states)) - len(self.inputs)

    @property
    def crossing(self) -> int:
        """The state of a cell that passes each ordinary pulse straight on."""
        axes = {1 << side % 2 for side, kind in self.inputs.items() if kind == _ORDINARY_PULSE}
        return _CROSSING + sum(axes) if axes else _CONFLUENT


def _original(state: int, around: _Around) -> int:
    if state < _ORDINARY:
        return _SPELLING[state][around.has(_ORDINARY_PULSE) or around.has(_SPECIAL_PULSE)]
    if state < _CONFLUENT:
        kind = _ORDINARY if state < _SPECIAL else _SPECIAL
        if around.has(_SPECIAL_PULSE if kind == _ORDINARY else _ORDINARY_PULSE):
            return _GROUND
        return kind + _heading(state) + _PULSE * around.excites(state, kind + _PULSE)
    if around.has(_SPECIAL_PULSE):
        return _GROUND
    takes = around.has(_ORDINARY_PULSE) and not around.has(_ORDINARY)
    held = state <= _CROSSING and state - _CONFLUENT & _HOLDING
    return _CONFLUENT + _HOLDING * takes + _GIVING * held


def _nobili(state: int, around: _Around) -> int:
    """Two lines may cross at a confluent cell, and one that has no output keeps its pulses."""
    following = _original(state, around)
    if state < _CONFLUENT or following == _GROUND:
        return following
    axes = sorted(side % 2 for side, kind in around.inputs.items() if kind < _SPECIAL)
    if axes == [0, 1] and around.outputs == 2:
        return around.crossing
    is_idle = not (around.outputs or following - _CONFLUENT & _HOLDING)
    return state if is_idle and state <= _CROSSING else following


def _hutton(state: int, around: _Around) -> int:
    """One line of ordinary arrows can write a cell and then retract, whichever way it points."""
    if state < _ORDINARY:
        return _being_written(state, around)
    following = _original(state, around)
    if state < _CONFLUENT:
        return _writing(state, following, around)
    may_cross = state > _CROSSING or (
        state == _CONFLUENT and len(around.inputs) == around.outputs == 2
    )
    return around.crossing if may_cross and following != _GROUND else following


def _being_written(state: int, around: _Around) -> int:
    """The writer is an ordinary pulse for a 1 and a special one for a 0. Turns count from it."""
    pulses = {_ORDINARY_PULSE, _SPECIAL_PULSE}
    writers = [around.states[side] for side, kind in around.inputs.items() if kind in pulses]
    if not writers:
        unwritten = {_S01: _S11, _S10: _SPECIAL, _S11: _ORDINARY_PULSE + 2, _S000: _S000}
        return unwritten.get(state, _SPELLING[state][0])
    writer, bit = min(writers, key=_heading), around.has(_ORDINARY_PULSE)
    if (state, bit) == (_S01, 1):
        return writer + _PULSE
    kind, turn = {
        (_GROUND, 0): (_ORDINARY, _FORWARD),
        (_S00, 1): (_ORDINARY, _BACK),
        (_S000, 0): (_ORDINARY, _FORWARD),
        (_S000, 1): (_ORDINARY, _LEFT),
        (_S01, 0): (_ORDINARY, _RIGHT),
        (_S10, 0): (_SPECIAL, _LEFT),
        (_S10, 1): (_SPECIAL, _BACK),
        (_S11, 0): (_SPECIAL, _RIGHT),
    }.get((state, bit), (0, 0))
    return kind + (_heading(writer) + turn) % 4 if kind else _SPELLING[state][bit]


def _writing(state: int, following: int, around: _Around) -> int:
    """The arrow at the end of a line stays excited while it writes, and may retract at the end."""
    heading = _heading(state)
    kind, ahead = state - heading, around.states[heading]
    if kind == _SPECIAL_PULSE:
        if ahead == _GROUND:
            return state if around.has(_SPECIAL_PULSE) else _SPECIAL + heading
        is_fed = around.has(_ORDINARY_PULSE)
        if ahead >= _ORDINARY or not (is_fed or around.has(_ORDINARY)):
            return following
        if ahead <= _S00:
            return _ORDINARY_PULSE + heading if is_fed else state
        return _GROUND if is_fed else _ORDINARY + heading
    if kind == _SPECIAL or following == _GROUND:
        return following
    is_fed = following >= _ORDINARY_PULSE
    last_bits = (_S000, _S00 if kind == _ORDINARY_PULSE else _S01)
    if is_fed and (ahead in last_bits or _SPECIAL <= ahead < _SPECIAL_PULSE):
        return _GROUND
    if kind == _ORDINARY_PULSE and ahead == _S11:
        return _S if is_fed else _GROUND
    if kind == _ORDINARY_PULSE and ahead <= _S1 and not is_fed:
        return _SPECIAL_PULSE + heading
    return following


_RULES: dict[str, tuple[str, int, Callable[[int, _Around], int]]] = {
    "jvn29": ("JvN29", 29, _original),
    "nobili32": ("Nobili32", 32, _nobili),
    "hutton32": ("Hutton32", 32, _hutton),
}


@cache
def von_neumann(key: str) -> Transitions:
    name, states, function = _RULES[key]

    def as_seen(centre: int, side: int, state: int) -> int:
        """One state for all that the centre cannot tell apart, so that few cases are left."""
        if _points_in(state, side) and (
            centre >= _CONFLUENT or state - _heading(state) != _SPECIAL
        ):
            return state
        if centre >= _CONFLUENT:
            return _ORDINARY + side if _is_arrow(state) else _GROUND
        if centre < _ORDINARY:
            return _GROUND
        if side == _heading(centre):
            return state if function is _hutton else _GROUND
        return _CONFLUENT + _GIVING if _gives_pulse(state, side) else _GROUND

    @cache
    def row(centre: int, side: int) -> list[int]:
        return [as_seen(centre, side, state) for state in range(states)]

    def ask(seen: tuple[int, ...], offset: Cell) -> list[tuple[int, ...]]:
        if offset not in _SIDES:
            return [seen or (state, *[_GROUND] * 4) for state in range(states)]
        side = _SIDES.index(offset)
        before, after = seen[: side + 1], seen[side + 2 :]
        return [(*before, state, *after) for state in row(seen[0], side)]

    start: tuple[int, ...] = ()
    tree = grow(states, start, ask, lambda seen: function(seen[0], _Around(seen[1:])))
    colours = {state: _COLOURS[state] for state in range(1, states)}
    return Transitions(
        states, (), only_tree=tree, name=name, colours=colours, state_names=_STATE_NAMES
    )
