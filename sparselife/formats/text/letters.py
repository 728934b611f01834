"""States in run-length data: `A` to `X` are 1 to 24, and each prefix adds 24 more than the last."""

import re
from collections.abc import Mapping

from sparselife.cells import planes, strips
from sparselife.cells.planes import Planes
from sparselife.cells.states import LETTERS
from sparselife.cells.strips import Strips
from sparselife.formats.text import runs
from sparselife.formats.text.source import Source
from sparselife.formats.text.stated_rules import StatedRule

MCELL_PREFIXES = "abcdefghij"  # in place of RLE's

# Old collections use x, y and z for live cells of other colours.
_UNLETTERED = {".": 0, "b": 0, "o": 1, "x": 1, "y": 1, "z": 1}
_STAND_IN = 0x100  # plus its state, the one character that stands in for a prefix and a letter


def expand(
    source: Source, locate: runs.Locate, text: str, stated: StatedRule, prefixes: str
) -> Strips | Planes:
    """As `runs.expand`, for runs with letters. Under a two-state rule, odd states are live."""
    states = {letter: state for state, letter in enumerate(LETTERS, 1) if letter in text}
    prefixed = re.compile(f"[{prefixes}][A-X]")
    for symbol in set(prefixed.findall(text)) if states else ():
        states[symbol] = (prefixes.index(symbol[0]) + 1) * len(LETTERS) + states[symbol[1]]
    if beyond := [symbol for symbol, state in states.items() if state >= stated.states]:
        index, symbol = min((text.index(symbol), symbol) for symbol in beyond)
        stated.check_state(source, locate(index), states[symbol])
    stated.warn_of_walls(source, set(states.values()))

    def locate_short(index: int) -> int:
        for pair in prefixed.finditer(text):
            if pair.start() >= index:
                break
            index += 1
        return locate(index)

    stand_ins = {pair: chr(_STAND_IN + state) for pair, state in states.items() if len(pair) > 1}
    short = prefixed.sub(lambda pair: stand_ins[pair[0]], text) if stand_ins else text
    state_of = _UNLETTERED | {stand_ins.get(key, key): state for key, state in states.items()}
    if stated.rule.states == 2:
        odd = {symbol: state % 2 == 1 for symbol, state in state_of.items()}
        return runs.expand(source, locate_short, _as_runs(short, odd))
    found = []
    for plane in range(planes.plane_count(max(state_of.values()) + 1)):
        inside = {symbol: planes.is_in(state, plane) for symbol, state in state_of.items()}
        found.append(runs.expand(source, locate_short, _as_runs(short, inside), checked=plane > 0))
    return Planes(tuple(found))


def _as_runs(text: str, is_live: Mapping[str, bool]) -> str:
    return text.translate({ord(symbol): "bo"[live] for symbol, live in is_live.items()})


def translated(cells: Strips | Planes, dx: int, dy: int) -> Strips | Planes:
    if isinstance(cells, Planes):
        return planes.translated(cells, dx, dy)
    return strips.translated(cells, dx, dy)
