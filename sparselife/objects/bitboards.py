"""Following one object, or a collection of them, as the bits of one int.

Analysis wants every generation of many small shapes. Most of them repeat in less time than an
engine takes to start, and an operation on an int steps hundreds of cells at once.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Self

from sparselife.cells.recurrence import displacement
from sparselife.engines.gates import stepper
from sparselife.geometry import Box, Cell, Cells, bounds_of, widened
from sparselife.objects import budget
from sparselife.rule import Rule

_MOST_AREA_PER_CELL = 1_000  # cells that lie more thinly are stepped sooner as a set
_FLOWN_APART = 20 * _MOST_AREA_PER_CELL  # far more than an object thins out within a period
_LEAST_MARGIN = 6


class Bitboard:
    """The cells in a box, row after row from the lowest bit."""

    def __init__(self, bits: int, box: Box) -> None:
        self.bits, self.box = bits, box

    def __len__(self) -> int:
        return self.bits.bit_count()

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

    def displacement(self, later: "Bitboard") -> Cell | None:
        """As for sets of cells. In one box, the bits alone rule out nearly all that differ."""
        shift = self.bits.bit_length() - later.bits.bit_length()
        if self.box is later.box and self.bits << max(-shift, 0) != later.bits << max(shift, 0):
            return None
        return displacement(self.cells(), later.cells())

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
        bits, box = board.bits, board.box
        width, area = box.width, box.width * box.height
        row, column = (1 << width) - 1, int("1".zfill(width) * box.height, 2)
        edges = row | row << area - width | column | column << width - 1
        while bits and not bits & edges:
            budget.check()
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
