"""Pictures made of characters: plain `.` and `O`, letters for states, blocks, and Braille dots."""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache

import attrs

from sparselife.cells.density import DensityMap, density_map_of
from sparselife.cells.matrices import unpack
from sparselife.cells.states import SYMBOLS
from sparselife.geometry import Contents, bounds_of
from sparselife.rule import Rule
from sparselife.rules.transitions import Colour
from sparselife.support.limits import brief
from sparselife.views.canvas import cells_per_dot_to_fit, rows
from sparselife.views.palette import palette_of, tone_table

_SKETCH_SIZE = (120, 100)

# From the 256-colour table, sparse to dense: mid tones, which show on white and on black.
_ANSI_COLOURS = (33, 32, 38, 37, 36)
_ANSI_TONE = tone_table(len(_ANSI_COLOURS))
# All of that table but its first 16 colours, which each terminal chooses for itself.
_ANSI_TABLE = (
    *itertools.product((0, 95, 135, 175, 215, 255), repeat=3),
    *((grey,) * 3 for grey in range(8, 239, 10)),
)
_FIRST_IN_TABLE = 16
_NEGATED = bytes(-state % 256 for state in range(256))


@attrs.frozen
class Glyphs:
    """A way to write dots as text. Each glyph is `columns` wide and holds a block of dots.

    `bits[row][column]` is what that dot, when occupied, adds to the index into `alphabet`.
    """

    alphabet: Sequence[str]
    bits: tuple[tuple[int, ...], ...] = ((1,),)
    columns: int = 1

    def capacity(self, columns: int, lines: int) -> tuple[int, int]:
        """How many dots, across and down, fit in so much text."""
        return max(columns // self.columns, 1) * len(self.bits[0]), max(lines, 1) * len(self.bits)

    def columns_for(self, dots: int) -> int:
        return -(-dots // len(self.bits[0])) * self.columns

    def lines(self, density: DensityMap, *, colour: bool = False) -> list[str]:
        """Without colour, states are RLE's letters, which need one of the glyphs of `lettered`."""
        dots, down, rule = rows(density.pixels, density.width), len(self.bits), density.states_of
        bands = [dots[top : top + down] for top in range(0, len(dots), down)]
        if rule is not None and colour:
            codes = [_ansi_code(each) for each in palette_of(rule).colours]
            return [self._line_of_states(band, codes) for band in bands]
        if rule is not None:
            letters = [letter.ljust(self.columns) for letter in SYMBOLS]
            return ["".join(letters[state] for state in row) for row in dots]
        lines = map(self._glyphs, bands)
        return [_shaded(glyphs, most) if colour else "".join(glyphs) for glyphs, most in lines]

    def _glyphs(self, band: list[bytes]) -> tuple[list[str], bytes]:
        """The glyphs of a line, and the greatest of each one's dots."""
        across = len(self.bits[0])
        length = -(-len(band[0]) // across)
        indices, densest = [0] * length, bytearray(length)
        for row, bits in zip(band, self.bits, strict=False):
            for x in itertools.compress(range(len(row)), row):
                glyph, column = divmod(x, across)
                indices[glyph] += bits[column]
                densest[glyph] = max(densest[glyph], row[x])
        return [self.alphabet[index] for index in indices], bytes(densest)

    def _line_of_states(self, band: list[bytes], codes: list[int]) -> str:
        """The background is painted too, since a rule's colours may not show on the terminal's."""
        # The dots of a glyph share a colour: that of the lowest state, where the action is.
        glyphs, most = self._glyphs([row.translate(_NEGATED) for row in band])
        states = [(lowest, 0) for lowest in most.translate(_NEGATED)]
        if self is HALF_BLOCKS:  # what shows behind an upper half can be a second colour
            for x in (x for x, glyph in enumerate(glyphs) if glyph == "█"):
                glyphs[x], states[x] = "▀", (band[0][x], band[1][x])
        parts, start = [], 0
        for (front, back), run in itertools.groupby(states):
            end = start + len(list(run))
            parts += [f"\x1b[38;5;{codes[front]};48;5;{codes[back]}m", *glyphs[start:end]]
            start = end
        return "".join(parts) + "\x1b[0m"


@lru_cache(maxsize=1024)
def _ansi_code(colour: Colour) -> int:
    distances = [math.dist(colour, known) for known in _ANSI_TABLE]
    return _FIRST_IN_TABLE + distances.index(min(distances))


def _shaded(glyphs: list[str], densities: bytes) -> str:
    parts, start = [], 0
    for tone, run in itertools.groupby(densities.translate(_ANSI_TONE)):
        end = start + len(list(run))
        text = "".join(glyphs[start:end])
        if not text.isspace():
            style = f"38;5;{_ANSI_COLOURS[tone - 1]}" if tone else "2"
            text = f"\x1b[{style}m{text}\x1b[0m"
        parts.append(text)
        start = end
    return "".join(parts)


PLAIN = Glyphs(".O")
PLAIN_SQUARES = Glyphs((". ", "O "), columns=2)
SQUARES = Glyphs(("· ", "██"), columns=2)
HALF_BLOCKS = Glyphs(" ▀▄█", bits=((1,), (2,)))
BRAILLE = Glyphs(
    " " + "".join(chr(0x2800 + dots) for dots in range(1, 256)),
    bits=((1, 8), (2, 16), (4, 32), (64, 128)),
)


def lettered(rule: Rule) -> tuple[Glyphs, ...]:
    """The glyphs that have room for the letters of any of a rule's states, widest first."""
    return tuple(
        glyphs
        for glyphs in (PLAIN_SQUARES, PLAIN)
        if glyphs.columns >= len(SYMBOLS[rule.states - 1])
    )


def sketch(cells: Contents, rule: Rule) -> str:
    """Rows of plain text over the cells' bounds; if that is large, scaled down with a note."""
    box = bounds_of(cells)
    if box is None:
        return "(no live cells)"
    cells_per_dot = cells_per_dot_to_fit(box, *_SKETCH_SIZE)
    if cells_per_dot == 1 and rule.states > 2:
        states = bytearray(box.width * box.height)
        unpack(cells, box, memoryview(states))
        lines = lettered(rule)[-1].lines(DensityMap(box.width, box.height, bytes(states), rule))
    else:
        lines = PLAIN.lines(density_map_of(cells, box, cells_per_dot))
    if cells_per_dot > 1:
        side = brief(cells_per_dot)
        lines.append(f"(scaled down: each character is {side} x {side} cells)")
    return "\n".join(lines)
