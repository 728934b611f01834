"""Advancing a stack of boards in NumPy. They hold real states, and have no background."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from sparselife.cells import strips
from sparselife.cells.document import Document
from sparselife.cells.planes import Planes
from sparselife.engines import create_engine
from sparselife.engines.gates import CAREFUL, OF_ARRAYS, QUICK, aged, stepper
from sparselife.rule import Rule
from sparselife.rules.grids import PLANE, TORUS, Grid
from sparselife.support.limits import MAX_STATES

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Boards = NDArray[np.uint8]  # indexed [board, y, x]

_BLOCK_BYTES = 1 << 16  # of one array; the dozen that a generation needs fit in a processor's cache
_LANES = 8  # boards that share the bits of a byte
_MOST_STATES_BY_GATES = 8
# In cells times generations: what repays a circuit, a good circuit, and an engine for one board.
_WORTH_GATES, _WORTH_CARE, _WORTH_AN_ENGINE = 300_000, 2_000_000_000, 2_000_000


def plan(rule: Rule, count: int, generations: int) -> tuple[Callable[[Boards, Boards], None], int]:
    """A function that advances some boards into others, and how many it should get at once."""
    grid, transitions = rule.grid, rule.transitions
    each, padded = grid.width * grid.height * generations, (grid.width + 2) * (grid.height + 2)
    has_gates = bool(transitions.tables) and rule.states <= _MOST_STATES_BY_GATES
    # Beyond an engine's wall lies the background, which under B0 is not always dead.
    suits_engine = transitions.backgrounds == (0,) or grid.kind != PLANE
    if suits_engine and each >= _WORTH_AN_ENGINE and not (has_gates and count >= _LANES):
        return partial(_by_engine, rule, generations), 1
    at_once = max(_BLOCK_BYTES // padded, 1)
    if has_gates and count * each >= _WORTH_GATES:
        effort = CAREFUL if count * each >= _WORTH_CARE else QUICK
        return partial(_by_gates, rule, generations, effort), _LANES * at_once
    return partial(_by_lookup, rule, generations), at_once


def _bordered(boards: Boards) -> Boards:
    count, height, width = boards.shape
    padded = np.zeros((count, height + 2, width + 2), np.uint8)
    padded[:, 1:-1, 1:-1] = boards
    return padded


def _border_filler(grid: Grid) -> Callable[[Boards], None]:
    def walled(padded: Boards) -> None:
        padded[:, :, 0] = padded[:, :, -1] = padded[:, 0] = padded[:, -1] = 0

    def wrapped(padded: Boards) -> None:
        padded[:, :, 0], padded[:, :, -1] = padded[:, :, -2], padded[:, :, 1]
        padded[:, 0], padded[:, -1] = padded[:, -2], padded[:, 1]

    def joined(padded: Boards) -> None:
        rows = padded.reshape(len(padded), -1)
        rows[:, ghosts] = rows[:, sources]

    if grid.kind == PLANE:
        return walled
    if grid == Grid(TORUS, grid.width, grid.height):
        return wrapped
    ghosts, sources = np.array(grid.border())
    return joined


def _by_lookup(rule: Rule, generations: int, boards: Boards, out: Boards) -> None:
    """Look up every cell's 3x3 arrangement at once, or take them all down the rule's tree."""
    transitions, (_, height, width) = rule.transitions, boards.shape
    padded, fill_border = _bordered(boards), _border_filler(rule.grid)
    for _ in range(generations):
        fill_border(padded)
        if rule.states > 2:
            following: NDArray[Any] = np.zeros(boards.shape, np.uint32)  # nodes, and then states
            branches = np.frombuffer(transitions.tree.data, np.uint32)
            for dx, dy in transitions.tree.offsets:
                seen = padded[:, 1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]
                following = branches.take(following + seen)
        else:
            wide = padded.astype(np.uint16)
            triples = wide[..., :-2] * 4 + wide[..., 1:-1] * 2 + wide[..., 2:]
            arrangements = triples[:, :-2] * 64 + triples[:, 1:-1] * 8 + triples[:, 2:]
            following = np.frombuffer(transitions.stated_table, np.uint8).take(arrangements)
        padded[:, 1:-1, 1:-1] = following
    out[:] = padded[:, 1:-1, 1:-1]


def _by_gates(rule: Rule, generations: int, effort: int, boards: Boards, out: Boards) -> None:
    """Eight boards share each array, one in each bit of its bytes."""
    table = rule.transitions.stated_table
    # Gates leave empty space empty, so under B0 they find the cells that will be dead.
    step = stepper(table.translate(b"\1\0" * 128) if table[0] else table, effort, OF_ARRAYS)
    each = -(-len(boards) // _LANES)
    lanes = [slice(first, first + each) for first in range(0, len(boards), each)]
    planes = []
    for state in range(1, rule.states):
        packed = np.zeros_like(boards[:each])
        for lane in reversed(lanes):
            part = boards[lane] if rule.states == 2 else (boards[lane] == state).view(np.uint8)
            packed += packed
            packed[: len(part)] += part
        planes.append(_bordered(packed))
    stride, fill_border = rule.grid.width + 2, _border_filler(rule.grid)
    whole, *dying = (plane.reshape(-1) for plane in planes)
    middles = [flat[stride + 1 : -stride - 1] for flat in (whole, *dying)]
    for _ in range(generations):
        fill_border(planes[0])
        alive = ~step(whole, stride) if table[0] else step(whole, stride)
        following = aged(alive, middles) if dying else [alive]
        for middle, cells in zip(middles[::-1], following[::-1], strict=True):  # the oldest first
            middle[:] = cells
    for state, plane in enumerate(planes, 1):
        packed = np.ascontiguousarray(plane[:, 1:-1, 1:-1])
        for bit, lane in enumerate(lanes):
            part = packed[: len(out[lane])] & 1 << bit
            if state == 1:
                np.not_equal(part, 0, out=out[lane].view(bool))
            else:
                out[lane] += (part != 0).view(np.uint8) * np.uint8(state)


def _by_engine(rule: Rule, generations: int, boards: Boards, out: Boards) -> None:
    (left, top), box = rule.grid.corner, rule.grid.box
    assert box

    def strips_of(plane: int) -> Iterator[strips.Strip]:
        is_in = np.array([strips.is_in(state, plane) for state in range(MAX_STATES)])
        cells = boards[0] != rule.background_at(0) if rule.states == 2 else is_in[boards[0]]
        for x in range(0, box.width, strips.STRIP_WIDTH):
            rows = np.packbits(cells[:, x : x + strips.STRIP_WIDTH], axis=1, bitorder="little")
            for y, row in enumerate(rows, top):
                if bits := int.from_bytes(row.data, "little"):
                    yield left + x, y, bits

    cells = Planes.from_strips(*map(strips_of, range(strips.plane_count(rule.states))))
    engine = create_engine(Document(cells, rule))
    engine.run(generations)
    out.fill(0)
    engine.unpack(box, out.reshape(-1).data)
    out ^= rule.background_at(generations)
