"""The rule strings of Larger than Life: MCell's, Kellie Evans's, and HROT (higher-range outer
totalistic). https://conwaylife.com/wiki/Higher-range_outer-totalistic_cellular_automaton
"""

import re
from array import array
from bisect import bisect
from collections.abc import Callable
from itertools import chain, repeat
from typing import NamedTuple

import attrs

from sparselife.errors import RuleError
from sparselife.geometry import Cell
from sparselife.rules.neighbourhoods import ARRANGEMENTS, CENTRE, NEIGHBOURHOOD
from sparselife.rules.ranged import WEIGHT, Ranged, as_counts, runs_of
from sparselife.rules.transitions import Transitions
from sparselife.support.limits import MAX_RADIUS, MAX_STATES

_ACROSS, _DOWN, _FALLING, _RISING = (1, 0), (0, 1), (1, 1), (-1, 1)


class _Shape(NamedTuple):
    weight: Callable[[int, int, int], int]  # of range, dx and dy, within the square
    directions: tuple[Cell, ...]  # of its edges; they affect speed and never a result
    most_range: int = MAX_RADIUS


def _triangle(r: int, dx: int, dy: int) -> bool:
    return abs(dy) <= r and abs(dx) <= 2 * r - abs(dy) + (dy < 0)


_SHAPES = {
    "M": _Shape(lambda r, x, y: 1, (_ACROSS, _DOWN)),
    "N": _Shape(lambda r, x, y: abs(x) + abs(y) <= r, (_FALLING, _RISING)),
    "C": _Shape(lambda r, x, y: x * x + y * y <= r * r + r, (_DOWN,)),
    "2": _Shape(lambda r, x, y: x * x + y * y <= r * r, (_DOWN,)),
    "B": _Shape(lambda r, x, y: (x + y) % 2, ((0, 2), (2, 0))),
    "D": _Shape(lambda r, x, y: (x + y + 1) % 2, ((0, 2), (2, 0))),
    "+": _Shape(lambda r, x, y: x * y == 0, (_DOWN, _ACROSS)),
    "X": _Shape(lambda r, x, y: abs(x) == abs(y), (_FALLING, _RISING)),
    "*": _Shape(
        lambda r, x, y: x * y == 0 or abs(x) == abs(y), (_DOWN, _ACROSS, _FALLING, _RISING)
    ),
    "#": _Shape(lambda r, x, y: abs(x) == 1 or abs(y) == 1, (_DOWN, _ACROSS)),
    "H": _Shape(lambda r, x, y: abs(x - y) <= r, (_DOWN, _FALLING, _ACROSS)),
    "A": _Shape(lambda r, x, y: x * y == 0 or x == y, (_DOWN, _FALLING, _ACROSS)),
    "3": _Shape(
        lambda r, x, y: (x * y == 0 and x + y < 0) or x == y > 0, (_DOWN, _FALLING, _ACROSS)
    ),
    "L": _Shape(_triangle, (_ACROSS, _FALLING, _RISING), MAX_RADIUS // 2),
    "G": _Shape(lambda r, x, y: (r + 1 - abs(x)) * (r + 1 - abs(y)), (_DOWN, _ACROSS) * 2, 50),
}

_NUMBER = "[0-9]{1,9}"
_LIST = rf"(?:{_NUMBER}(?:-{_NUMBER})?(?:,{_NUMBER}(?:-{_NUMBER})?)*)?"
_RUN = rf"{_NUMBER}\.\.{_NUMBER}"
_START = rf"R(?P<range>{_NUMBER}),C(?P<states>{_NUMBER}),"
_MCELL = rf"{_START}M(?P<middle>[01]),S(?P<survival>{_RUN}),B(?P<birth>{_RUN}),N(?P<shape>.+)"
_HROT = rf"{_START}S(?P<survival>{_LIST}),B(?P<birth>{_LIST}),?(?:,N(?P<shape>.+))?"
_EVANS = ",".join([f"({_NUMBER})"] * 5)
_LISTED = r"([@W])([0-9A-F]*)(?:,([0-9A-F]+))?([HL]?)"


def parse(text: str) -> Transitions:
    text = text.upper()
    if evans := re.fullmatch(_EVANS, text):
        text = evans.expand(r"R\1,C0,M1,S\4..\5,B\2..\3,NM")
    if not (match := re.fullmatch(_MCELL, text) or re.fullmatch(_HROT, text)):
        raise RuleError(
            "Larger than Life is spelled like R5,C0,M1,S34..58,B34..45,NM, or R5,C2,S33-57,B34-45, "
            "or 5,34,45,34,58"
        )
    size, states, shape = int(match["range"]), max(int(match["states"]), 2), match["shape"] or "M"
    middle = int(match.groupdict().get("middle", 0))
    if states > MAX_STATES:
        raise RuleError(f"a rule has at most {MAX_STATES} states, not {states}")
    neighbourhood, own = _neighbourhood(shape, size, middle, states)
    possible, own = neighbourhood.possible, own * neighbourhood.state_weights[1]
    most = possible[-1] + max(own * max(neighbourhood.state_weights), middle)
    birth, survival = (_runs(match[side], most) for side in ("birth", "survival"))
    ranged = attrs.evolve(
        neighbourhood,
        birth=as_counts(birth, possible),
        survival=as_counts([range(run.start - own, run.stop - own) for run in survival], possible),
    )
    has_b0 = bisect(ranged.birth, 0) % 2
    if has_b0 and states > 2:
        raise RuleError("a rule with more than two states cannot have B0")
    if ranged.radius == 1 and not (ranged.triangular or any(ranged.state_weights[2:])):
        return Transitions.of_table(_table(ranged), states)
    stays_alive = bisect(ranged.survival, possible.start + possible[-1]) % 2
    backgrounds = (0,) if not has_b0 else (1,) if stays_alive else (0, 1)
    if match.re.pattern == _MCELL:
        rest = f"M{middle},S{_spelled(survival, '..')},B{_spelled(birth, '..')},N{shape}"
    else:
        rest = f"S{_spelled(survival, '-')},B{_spelled(birth, '-')},N{shape}".removesuffix(",NM")
    name = f"R{size},C{states if states > 2 else 0},{re.sub('[@W].*', _lower_digits, rest)}"
    return Transitions(states, (), backgrounds, ranged=ranged, name=name)


def _neighbourhood(text: str, size: int, middle: int, states: int) -> tuple[Ranged, int]:
    """A rule that lacks only its counts, and the weight of the cell itself."""
    shape, listed = _SHAPES.get(text), re.fullmatch(_LISTED, text)
    most = shape.most_range if shape else MAX_RADIUS
    if not 1 <= size <= most:
        raise RuleError(f"the range must be from 1 to {most}, not {size}")
    radius, state_weights = 2 * size if text == "L" else size, (0, 1, *[0] * (states - 2))
    if shape:
        around = range(-radius, radius + 1)
        rows = (map(shape.weight, repeat(size), around, repeat(y)) for y in around)
        weights = array(WEIGHT, chain.from_iterable(rows))
        own = middle + (weights[len(weights) // 2] if text == "G" else 0)
    elif listed and listed[1] == "@" and not listed[3]:
        weights, own = _custom(listed[2], size), middle
    elif listed and listed[1] == "W":
        weights = _weighted(listed[2], size)
        own = weights[len(weights) // 2]
        state_weights = _state_weights(listed[3], states) if listed[3] else state_weights
    else:
        raise RuleError(
            f"after N must come one of {' '.join(_SHAPES)}, or @ or W with hexadecimal digits"
        )
    weights[len(weights) // 2] = 0
    directions = shape.directions if shape else ()
    return Ranged(
        radius, weights.tobytes(), text[-1] == "L", state_weights, (), (), directions
    ), own


def _custom(digits: str, size: int) -> "array[int]":
    if len(digits) != (needed := size * (size + 1)):
        raise RuleError(f"at range {size}, N@ takes {needed} digits, not {len(digits)}")
    weights = array(WEIGHT, map(int, f"{int(digits, 16):0{4 * needed}b}"))
    weights.insert(len(weights) // 2, 0)
    return weights


def _weighted(digits: str, size: int) -> "array[int]":
    cells = (2 * size + 1) ** 2
    if len(digits) not in (cells, 2 * cells):
        raise RuleError(
            f"at range {size}, NW takes {cells} or {2 * cells} digits, not {len(digits)}"
        )
    each = len(digits) // cells
    sign = 16**each // 2
    numbers = (int(digits[at : at + each], 16) for at in range(0, len(digits), each))
    return array(WEIGHT, (number if number < sign else sign - number for number in numbers))


def _state_weights(digits: str, states: int) -> tuple[int, ...]:
    if len(digits) != states:
        raise RuleError(f"there must be a weight for each of {states} states, not {len(digits)}")
    if digits[0] != "0":
        raise RuleError("the weight of state 0 must be 0, or empty space would count")
    return tuple(int(digit, 16) for digit in digits)


def _runs(text: str, most: int) -> list[range]:
    runs = []
    for item in filter(None, text.split(",")):
        ends = list(map(int, re.findall("[0-9]+", item)))
        if ends[0] > ends[-1]:
            raise RuleError(f"the counts {item} run backwards")
        if ends[-1] > most:
            raise RuleError(f"a count can be at most {most}, not {ends[-1]}")
        runs.append(range(ends[0], ends[-1] + 1))
    return runs_of(as_counts(runs, range(most + 1)))


def _spelled(runs: list[range], joint: str) -> str:
    return ",".join(
        str(run[0]) if len(run) == 1 and joint == "-" else f"{run[0]}{joint}{run[-1]}"
        for run in runs
    )


def _lower_digits(listed: re.Match[str]) -> str:
    return listed[0].translate(str.maketrans("ABCDEF", "abcdef"))


def _table(ranged: Ranged) -> bytes:
    """At range 1 it is an ordinary rule, which every engine runs."""
    weights = list(zip(NEIGHBOURHOOD, array(WEIGHT, ranged.weights), strict=True))

    def lives(seen: int) -> int:
        total = ranged.state_weights[1] * sum(n for (_, _, bit), n in weights if seen & bit)
        return bisect(ranged.survival if seen & CENTRE else ranged.birth, total) % 2

    return bytes(map(lives, range(ARRANGEMENTS)))
