"""States in run-length data: `A` to `X` are 1 to 24, and each prefix adds 24 more than the last."""

import re
from collections.abc import Mapping
from functools import reduce

from sparselife.cells import strips
from sparselife.cells.planes import Planes
from sparselife.cells.states import LETTERS, SYMBOLS
from sparselife.formats.text import runs
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Source
from sparselife.rule import Rule

MCELL_PREFIXES = "abcdefghij"  # in place of RLE's

# Old collections use x, y and z for live cells of other colours.
_UNLETTERED = {".": 0, "b": 0, "o": 1, "x": 1, "y": 1, "z": 1}
# A prefix and its letter become one character, `chr(_STAND_IN + state)`, for `str.translate`.
_STAND_IN = 0x100

_LETTER_OF_STATE = "".join(symbol[-1] for symbol in SYMBOLS[:256]).encode()
_PREFIX_OF_STATE = "".join(symbol[:-1] or "\0" for symbol in SYMBOLS[:256]).encode()
_ALL_BITS_UNLESS_ZERO = b"\0" + b"\xff" * 255
_LONG_BLANK = regex("_" * 9 + "+")


def spell(states: bytes) -> str:
    """A byte for each cell's state, as runs.

    As in reading, it is all done to whole strings. A cell like the next becomes a blank, so that
    `AAA` is `__A`, and the blanks are then counted.
    """
    row = int.from_bytes(states)
    differences = (row ^ row << 8).to_bytes(len(states) + 1)[1:-1] + b"\1"
    ends = int.from_bytes(differences.translate(_ALL_BITS_UNLESS_ZERO))

    def at_ends(table: bytes) -> bytes:
        return (int.from_bytes(states.translate(table)) & ends).to_bytes(len(states))

    spelled = bytearray(2 * len(states))
    spelled[0::2] = at_ends(_PREFIX_OF_STATE)
    spelled[1::2] = at_ends(_LETTER_OF_STATE).replace(b"\0", b"_")
    text = spelled.translate(None, b"\0").decode()
    text = _LONG_BLANK.sub(lambda blanks: str(len(blanks[0]) + 1), text)
    for count in range(9, 1, -1):
        text = text.replace("_" * (count - 1), str(count))
    return text


def expand(source: Source, locate: runs.Locate, text: str, rule: Rule, prefixes: str) -> Planes:
    """As `runs.expand`, for runs with letters."""
    states = {letter: state for state, letter in enumerate(LETTERS, 1) if letter in text}
    prefixed = re.compile(f"[{prefixes}][A-X]")
    for symbol in set(prefixed.findall(text)) if states else ():
        states[symbol] = (prefixes.index(symbol[0]) + 1) * len(LETTERS) + states[symbol[1]]
    if beyond := [symbol for symbol, state in states.items() if state >= rule.states]:
        index, symbol = min((text.index(symbol), symbol) for symbol in beyond)
        source.check_state(locate(index), states[symbol], rule)

    def locate_short(index: int) -> int:
        for pair in prefixed.finditer(text):
            if pair.start() >= index:
                break
            index += 1
        return locate(index)

    stand_ins = {pair: chr(_STAND_IN + state) for pair, state in states.items() if len(pair) > 1}
    short = prefixed.sub(lambda pair: stand_ins[pair[0]], text) if stand_ins else text
    state_of = _UNLETTERED | {stand_ins.get(key, key): state for key, state in states.items()}
    found = []
    for plane in range(strips.plane_count(max(state_of.values()) + 1)):
        inside = {symbol: strips.is_in(state, plane) for symbol, state in state_of.items()}
        found.append(runs.expand(source, locate_short, _as_runs(short, inside), checked=plane > 0))
    return reduce(Planes.with_plane, found)


def _as_runs(text: str, is_live: Mapping[str, bool]) -> str:
    return text.translate({ord(symbol): "bo"[live] for symbol, live in is_live.items()})
