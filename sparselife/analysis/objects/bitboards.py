"""Following one object, or a collection of them, as the bits of one int.

Analysis wants every generation of many small shapes. An engine takes longer to start than most of
them take to repeat, and the set step pays for each cell, where this pays for each few hundred.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, Self

from sparselife.engines.pyhashlife.bitwise import stepper
from sparselife.geometry import Box, Cells, bounds_of, widened
from sparselife.rule import Rule

_MOST_AREA_PER_CELL = 1_000  # cells that lie more thinly are stepped sooner as a set
_FLOWN_APART = 20 * _MOST_AREA_PER_CELL  # far more than an object thins out within a period
_LEAST_MARGIN = 6


class Bitboard(NamedTuple):
    """The cells in a box, row after row from the lowest bit."""

    bits: int
    box: Box

    @classmethod
    def of(cls, cells: Cells, most_area_per_cell: int = _MOST_AREA_PER_CELL) -> Self | None:
        """With room to grow. None if there are no cells, or they lie too thinly."""
        box = bounds_of(cells)
        if box is None or box.width * box.height > most_area_per_cell * len(cells):
            return None
        box = widened(box, _LEAST_MARGIN + min(box.width, box.height) // 8)
        width, last = box.width, (box.y + box.height) * box.width + box.x - 1
        digits = bytearray(b"0") * (width * box.height)
        for x, y in cells:
            digits[last - y * width - x] = 49  # "1"
        return cls(int(digits, 2), box)

    def is_like(self, other: "Bitboard") -> bool:
        """Whether the two have the same box, and the same bits but for a shift."""
        shift = self.bits.bit_length() - other.bits.bit_length()
        return self.box is other.box and self.bits << max(-shift, 0) == other.bits << max(shift, 0)

    def cells(self) -> Cells:
        left, top, width = self.box.x, self.box.y, self.box.width
        digits, cells = f"{self.bits:b}", []
        last, at = len(digits) - 1, -1
        while (at := digits.find("1", at + 1)) >= 0:
            y, x = divmod(last - at, width)
            cells.append((left + x, top + y))
        return frozenset(cells)


def generations_after(board: Bitboard, rule: Rule) -> Iterator[Bitboard]:
    """They end if the cells die out, or fly far apart."""
    generation = stepper(rule.table)
    while True:
        bits, box = board
        width, area = box.width, box.width * box.height
        row, column = (1 << width) - 1, int("1".zfill(width) * box.height, 2)
        edges = row | row << area - width | column | column << width - 1
        while bits and not bits & edges:
            bits = generation(bits, width) >> width + 1
            yield Bitboard(bits, box)
        if (wider := Bitboard.of(Bitboard(bits, box).cells(), _FLOWN_APART)) is None:
            return
        board = wider


def envelope_of(boards: Iterator[Bitboard]) -> Cells:
    """Every cell that is alive in any of them."""
    envelope: Cells = frozenset()
    for box, run in groupby(boards, key=lambda board: board.box):
        bits = 0
        for board in run:
            bits |= board.bits
        envelope |= Bitboard(bits, box).cells()
    return envelope
