"""Finding where some cells occur in a pattern, at a cost that follows its tree and not its cells.

Any 9x9 square lies within a window of 2x2 leaves, and even a giant has few distinct windows. They
are laid end to end as the bits of an int, so that a few shifts try such a square at every place in
thousands of them. If that square is not the whole target and its margin, each place where it fits
is then checked in full.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import compress, count, product

from sparselife.cells.data import CellSet
from sparselife.cells.document import Document
from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE, PLANE_BITS, Y_OFFSET, leaf_states
from sparselife.cells.quadtree import root_corner
from sparselife.cells.strips import lowest_bit
from sparselife.cells.tree_edits import distinct_squares, tables_of, window_splitter
from sparselife.engines.algebra import tree_of
from sparselife.errors import LimitError
from sparselife.geometry import Box, Cell, Cells, Contents, bounds_of, cropped, moved, widened
from sparselife.objects import budget
from sparselife.support.limits import MAX_PATTERN_CELLS, brief
from sparselife.support.machine import default_max_memory

_PROBE, _WINDOW = LEAF_SIDE + 1, 2 * LEAF_SIDE  # sides
_WINDOW_BYTES = _WINDOW**2 // 8
_FIRST_LEAF = b"\xff\0" * LEAF_SIDE + bytes(2 * LEAF_SIDE)  # the bits of a window that lie in it
_WINDOWS_AT_ONCE = 2048  # which fit in a processor's cache
_SHIFTS_KEPT = 256  # since each phase and orientation of a target asks for much the same ones
_NOT_ZERO = re.compile(rb"[^\0]")


class Matcher:
    def __init__(self, pattern: Document, margin: int) -> None:
        """No other cell may lie within `margin` of a match."""
        self._margin, self._rule = margin, pattern.rule
        self._hexagonal, self._listed = pattern.rule.is_hexagonal, 0
        tree = tree_of(pattern.cells, pattern.rule)
        # A probe may start up and to the left of every cell.
        self._tree = tree = tree.padded(tree.level + 1) if tree.node_count else tree
        branches, leaves = tables_of(tree)
        split, top = window_splitter(branches, 0, 0, whole=True), (tree.node_count, 0, 0, 0)
        self._links, windows = distinct_squares(top, tree.level, split, default_max_memory())
        rows = cache(lambda leaf: (leaves[leaf] & PLANE_BITS).to_bytes(LEAF_SIDE, "little"))
        board = bytearray(_WINDOW_BYTES * len(windows))
        board[0::2] = b"".join([rows(nw) + rows(sw) for nw, _, sw, _ in windows])
        board[1::2] = b"".join([rows(ne) + rows(se) for _, ne, _, se in windows])
        step = _WINDOW_BYTES * _WINDOWS_AT_ONCE
        boards = [
            int.from_bytes(board[at : at + step], "little") for at in range(0, len(board), step)
        ]
        self._board_count = len(boards)
        self._shifted = lru_cache(_SHIFTS_KEPT)(lambda index, bit: boards[index] >> bit)
        self._corners = int.from_bytes(_FIRST_LEAF * min(len(windows), _WINDOWS_AT_ONCE), "little")
        self._states_at = lru_cache(1 << 16)(lambda *place: leaf_states(tree.leaf_at(*place)))

    def places_of(self, cells: Contents) -> Iterator[Cell]:
        """Every shift that makes these cells a match."""
        box = bounds_of(cells)
        assert box is not None
        probe, whole = self._probe_for(cells, widened(box, self._margin))
        near = cropped(frozenset(cells), widened(probe, self._margin))
        live, dead = _bits_of(probe, near, self._margin, self._hexagonal)
        for x, y in self._everywhere(self._fits(live, dead), len(cells) if whole else 1):
            shift = x - probe.x, y - probe.y
            if whole or self._matches(cells, box, shift):
                yield shift

    def _probe_for(self, cells: Contents, box: Box) -> tuple[Box, bool]:
        """The square to try first, and whether it decides the matter."""
        if max(box.width, box.height) <= _PROBE:
            return box, self._rule.states == 2
        squares = Counter([(x // _PROBE, y // _PROBE) for x, y in cells])
        [((column, row), _)] = squares.most_common(1)
        return Box(column * _PROBE, row * _PROBE, _PROBE, _PROBE), False

    def _fits(self, live: list[int], dead: list[int]) -> dict[int, list[Cell]]:
        """For each window that has any, the places in its first leaf where a probe can start."""
        found = defaultdict(list)
        for index in range(self._board_count):
            budget.check()
            fits = self._corners
            for bit in live:
                fits = fits and fits & self._shifted(index, bit)
            for bit in dead:
                fits = fits and fits ^ fits & self._shifted(index, bit)
            for byte in _NOT_ZERO.finditer(fits.to_bytes((fits.bit_length() + 7) // 8, "little")):
                (window, at), bits = divmod(byte.start(), _WINDOW_BYTES), byte[0][0]
                while bits:
                    found[1 + index * _WINDOWS_AT_ONCE + window].append((lowest_bit(bits), at // 2))
                    bits &= bits - 1
        return found

    def _everywhere(self, fits: dict[int, list[Cell]], cells_each: int) -> Iterator[Cell]:
        """Those places wherever their windows occur. They are counted before any is listed."""
        if not fits:
            return
        counts = [{window: len(places) for window, places in fits.items()}]
        for links in reversed(self._links):
            below, above = counts[-1], Counter[int]()
            for at in compress(count(), map(below.__contains__, links)):
                above[1 + at // 4] += below[links[at]]
            counts.append(above)
        self._listed += counts[-1][1] * cells_each
        if self._listed > MAX_PATTERN_CELLS:
            raise LimitError(
                f"there are too many copies, or near copies, to list: about {brief(counts[-1][1])} "
                "in one orientation; crop() the pattern first"
            )
        pending = [(1, len(self._links), *root_corner(self._tree.level))]
        while pending:
            window, height, x, y = pending.pop()
            if not height:
                yield from [(x + dx, y + dy) for dx, dy in fits[window]]
                continue
            half, links, below = (
                1 << LEAF_LEVEL + height - 1,
                self._links[-height],
                counts[height - 1],
            )
            for quadrant, part in enumerate(links[4 * window - 4 : 4 * window]):
                if part in below:
                    pending.append(
                        (part, height - 1, x + quadrant % 2 * half, y + quadrant // 2 * half)
                    )

    def _matches(self, cells: Contents, box: Box, shift: Cell) -> bool:
        dx, dy = shift
        for (x, y), state in CellSet(cells).items():
            (column, u), (row, v) = divmod(x + dx, LEAF_SIDE), divmod(y + dy - Y_OFFSET, LEAF_SIDE)
            if self._states_at(column, row)[v * LEAF_SIDE + u] != state:
                return False
        around = (
            self._tree.cells_in(widened(moved(box, dx, dy), self._margin)) if self._margin else ()
        )
        others = (cell for (x, y), _ in around if (cell := (x - dx, y - dy)) not in cells)
        return not any(_is_near(cell, cells, self._margin, self._hexagonal) for cell in others)


@lru_cache(maxsize=1024)
def _bits_of(probe: Box, cells: Cells, margin: int, hexagonal: bool) -> tuple[list[int], list[int]]:
    """How far along a window each cell of a probe is: those that must be alive, and dead."""
    live, dead = [], []
    for x, y in product(range(probe.width), range(probe.height)):
        if (cell := (probe.x + x, probe.y + y)) in cells:
            live.append(_WINDOW * y + x)
        elif _is_near(cell, cells, margin, hexagonal):
            dead.append(_WINDOW * y + x)
    return live, dead


def _is_near(cell: Cell, cells: Contents, margin: int, hexagonal: bool) -> bool:
    (x, y), around = cell, range(-margin, margin + 1)
    if (2 * margin + 1) ** 2 < len(cells):
        offsets = ((dx, dy) for dx in around for dy in around if (x + dx, y + dy) in cells)
    else:
        offsets = ((u - x, v - y) for u, v in cells if u - x in around and v - y in around)
    return any(not hexagonal or dx - dy in around for dx, dy in offsets)
