"""Advancing a stack of boards in NumPy. They hold real states, and have no background."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from sparselife.cells.document import Document
from sparselife.cells.planes import Planes
from sparselife.engines import create_engine
from sparselife.engines.gates import CAREFUL, OF_ARRAYS, QUICK, aged, stepper
from sparselife.rule import Rule
from sparselife.rules.grids import PLANE, TORUS, Grid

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
    if rule.ranged:
        return partial(_by_counts, rule, generations), at_once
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


def _by_counts(rule: Rule, generations: int, boards: Boards, out: Boards) -> None:
    """Larger than Life, counted as `rules.ranged` explains, with all the rows laid end to end."""
    ranged, (count, height, width) = rule.ranged, boards.shape
    assert ranged
    (directions, shapes), radius = ranged.differences, ranged.radius
    margin = radius + 1 + sum(dy for _, dy in directions)  # which the terms may reach into
    weights, possible = np.array(ranged.state_weights, np.int32), np.array(ranged.possible)
    lives = np.zeros((3, len(possible)), bool)  # by state, with the dying ones last, and by count
    lives[:2] = [np.searchsorted(n, possible, "right") % 2 for n in (ranged.birth, ranged.survival)]
    older = np.array([0, *range(2, rule.states), 0], np.uint8)
    is_odd = np.add.outer(range(height), range(width)) % 2 == 1
    border = (0, 0), (margin, margin), (margin, margin)
    for _ in range(generations):
        padded = np.pad(weights[boards], border, "wrap" if rule.grid.kind == TORUS else "constant")
        sums = padded.reshape(-1)
        for dx, dy in directions:
            stride = dy * padded.shape[2] + dx
            lines = np.pad(sums, (0, -len(sums) % stride)).reshape(-1, stride)
            sums[:] = lines.cumsum(0, np.int32).reshape(-1)[: len(sums)]
        counts = np.zeros((len(shapes), count, height, width), np.int32)
        for total, terms in zip(counts, shapes, strict=True):
            for dx, dy, weight in terms:
                total += weight * padded[:, margin + dy :, margin + dx :][:, :height, :width]
        index = np.where(is_odd, counts[-1], counts[0]) - possible[0]
        boards = np.where(lives[np.minimum(boards, 2), index], 1, older[boards])
    out[:] = boards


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
    box, board = rule.grid.box, boards[0] ^ rule.background_at(0)
    assert box
    cells = Planes.from_arrays([(box.x, box.y, board)], rule.states)
    engine = create_engine(Document(cells, rule))
    engine.run(generations)
    out.fill(0)
    engine.unpack(box, out.reshape(-1).data)
    out ^= rule.background_at(generations)
