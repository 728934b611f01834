"""A whole board as the bits of an int, one for each state. Only `auto` uses this engine.

It needs nothing compiled, so a new rule starts at once. Its cost follows the board's area, which
on a well filled board is far less than the set step's.

The board has a border of one cell. Where edges join, that is filled from the far side before each
generation. The cell (x, y), counted from the border's corner, is bit `y * stride + x`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from operator import itemgetter, or_

from sparselife.cells import strips
from sparselife.cells.data import CellData
from sparselife.cells.planes import Planes
from sparselife.engines.contract import Engine, Settings, out_of_memory
from sparselife.engines.gates import QUICK, aged, stepper
from sparselife.geometry import Box, Contents, States, box_between, widened
from sparselife.rules.grids import PLANE, TORUS, Grid
from sparselife.rules.trees import Tree
from sparselife.support.limits import check_pattern_size

_BYTES_PER_CELL = 8  # for the ints of a step, and for the board as bytes on its way in or out
_CELLS_PER_SLICE = 1 << 20  # times generations; about a millisecond
_MOST_PER_SLICE = 64  # generations


class BitboardEngine(Engine):
    def __init__(self, cells: CellData, settings: Settings) -> None:
        rule, self.max_memory = settings.rule, settings.max_memory
        assert rule.grid.box
        self._frame = frame = widened(rule.grid.box, 1)
        self._area, self._states = frame.width * frame.height, rule.states
        if self.memory > self.max_memory:
            raise out_of_memory("bitboard", self.max_memory)
        self._inside, self._with_border = _edges(rule.grid)
        self._steps = [stepper(table, QUICK) for table in rule.transitions.tables]
        self._tree = None if self._steps else rule.transitions.tree
        self._slice = (
            max(1, min(_CELLS_PER_SLICE // self._area, _MOST_PER_SLICE)) if self._steps else 1
        )
        matrix = bytearray(self._area)
        for x, y, states in cells.blocks():
            cut = max(frame.x - x, 0)
            part, at = states[cut:].rstrip(b"\0"), (y - frame.y) * frame.width + x + cut - frame.x
            matrix[at : at + len(part)] = part
        matrix.reverse()
        planes = [
            int(matrix.translate(_digits_of(state)), 2) if state in matrix else 0
            for state in range(1, rule.states)
        ]
        self._state = 0, planes

    @property
    def generation(self) -> int:
        return self._state[0]

    @property
    def memory(self) -> int:
        return self._area * (_BYTES_PER_CELL + self._states // 4)

    def work(self, target: int) -> None:
        first, planes = self._state
        stride, inside, with_border = self._frame.width, self._inside, self._with_border
        last = min(target, first + self._slice)
        for generation in range(first, last):
            if self._tree:
                planes = _down_the_tree(self._tree, list(map(with_border, planes)), stride, inside)
                continue
            step = self._steps[generation % len(self._steps)]
            alive = step(with_border(planes[0]), stride) >> stride + 1 & inside
            planes = aged(alive, planes) if self._states > 2 else [alive]
        self._state = last, planes

    def population(self) -> int:
        return sum(map(int.bit_count, self._state[1]))

    def _rows(self, bits: int) -> Iterator[strips.Strip]:
        (left, top, stride, _), digits = self._frame, f"{bits:b}"[::-1]
        for y, at in enumerate(range(0, len(digits), stride), top):
            yield from strips.from_row(left, y, digits[at : at + stride])

    def bounds(self) -> Box | None:
        (left, top, stride, height), bits = self._frame, reduce(or_, self._state[1])
        if not bits:
            return None
        first, last = strips.lowest_bit(bits) // stride, (bits.bit_length() - 1) // stride
        while height > 1:  # fold the rows over each other
            height -= height // 2
            bits = bits >> height * stride | bits & (1 << height * stride) - 1
        west, east = strips.lowest_bit(bits), bits.bit_length() - 1
        return box_between(left + west, top + first, left + east, top + last)

    def export(self) -> Planes:
        planes = [
            sum(bits for state, bits in enumerate(self._state[1], 1) if strips.is_in(state, plane))
            for plane in range(strips.plane_count(self._states))
        ]
        return Planes.from_strips(*map(self._rows, planes))

    def contents(self, box: Box | None = None) -> Contents:
        (left, top, stride, _), wanted, planes = self._frame, self._inside, self._state[1]
        if box:
            x, y, width, height = self._clipped(box)
            row = ("1" * width).zfill(stride)
            wanted = int("0" + row * height, 2) << (y - top) * stride + x - left
        check_pattern_size((reduce(or_, planes) & wanted).bit_count())
        found = [strips.to_cells(self._rows(bits & wanted)) for bits in planes]
        if self._states == 2:
            return found[0]
        return States({cell: state for state, cells in enumerate(found, 1) for cell in cells})

    def _clipped(self, box: Box) -> Box:
        frame = self._frame
        x, y = max(box.x, frame.x), max(box.y, frame.y)
        width = min(box.x + box.width, frame.x + frame.width) - x
        height = min(box.y + box.height, frame.y + frame.height) - y
        return Box(x, y, width, height) if min(width, height) > 0 else Box(frame.x, frame.y, 0, 0)

    def unpack(self, box: Box, matrix: memoryview) -> None:
        (left, top, stride, _), (x, y, width, height) = self._frame, self._clipped(box)
        # No two states share a cell, so their bytes add up without carries.
        as_bytes = (strips.as_bytes(bits, self._area) for bits in self._state[1])
        if self._states == 2:
            board = next(as_bytes)
        else:
            total = sum(state * int.from_bytes(each) for state, each in enumerate(as_bytes, 1))
            board = total.to_bytes(self._area)
        source, at = (y - top) * stride + x - left, (y - box.y) * box.width + x - box.x
        for _ in range(height):
            matrix[at : at + width] = board[source : source + width]
            source, at = source + stride, at + box.width


@lru_cache(maxsize=256)
def _digits_of(state: int) -> bytes:
    return b"0" * state + b"1".ljust(256 - state, b"0")


@lru_cache(maxsize=8)
def _edges(grid: Grid) -> tuple[int, Callable[[int], int]]:
    """The bits that are within the border, and a function that fills the border."""
    width, height, stride = grid.width, grid.height, grid.width + 2
    inside = int(("0" + "1" * width + "0") * height, 2) << stride
    if grid.kind == PLANE:
        return inside, int
    if grid == Grid(TORUS, width, height):
        west = inside & ~(inside << 1)
        east, north, depth = west << width - 1, (1 << 2 * stride) - 1, height * stride

        def wrapped(bits: int) -> int:
            bits |= (bits & west) << width | (bits & east) >> width
            return bits | (bits & north) << depth | bits >> depth

        return inside, wrapped
    area = stride * (height + 2)
    ghosts, sources = ([area - 1 - bit for bit in bits] for bits in grid.border())

    def joined(bits: int) -> int:
        digits = bytearray(f"{bits:0{area}b}", "ascii")
        for ghost, digit in zip(ghosts, itemgetter(*sources)(digits), strict=True):
            digits[ghost] = digit
        return int(digits, 2)

    return inside, joined


def _down_the_tree(tree: Tree, planes: list[int], stride: int, inside: int) -> list[int]:
    """Each node of the rule's tree has the cells that have come to it, and passes them on."""
    reached, ways = {0: inside}, _ways_of(tree)
    for dx, dy in tree.offsets:
        shift = dy * stride + dx
        seen = [bits >> shift if shift >= 0 else bits << -shift for bits in planes]
        seen.insert(0, inside ^ inside & reduce(or_, seen))
        among: dict[tuple[int, ...], int] = {}
        following: dict[int, int] = defaultdict(int)
        for node, cells in reached.items():
            for child, states in ways(node):
                if states not in among:
                    among[states] = reduce(or_, map(seen.__getitem__, states))
                if some := cells & among[states]:
                    following[child] |= some
        reached = following
    return [reached.get(state, 0) for state in range(1, tree.states)]


@lru_cache(maxsize=8)
def _ways_of(tree: Tree) -> Callable[[int], list[tuple[int, tuple[int, ...]]]]:
    @lru_cache(maxsize=1 << 16)
    def ways(node: int) -> list[tuple[int, tuple[int, ...]]]:
        """Each distinct child, and the states that lead to it."""
        states = defaultdict(list)
        for state, child in enumerate(tree.branches[node : node + tree.states]):
            states[child].append(state)
        return [(child, tuple(some)) for child, some in states.items()]

    return ways
