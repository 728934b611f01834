"""Bit planes: the form of Strips for cells that have states.

Plane 0 holds every cell that is not in state 0, just as under a two-state rule. The planes after
it hold the binary digits of each state less one, lowest first. So whatever asks only where the
cells are reads plane 0, and a lone plane is a pattern all in state 1.
"""

from collections import defaultdict
from collections.abc import Container, Iterable

import attrs

from sparselife.cells import strips
from sparselife.cells.strips import Strips
from sparselife.geometry import Cell, States


@attrs.frozen
class Planes:
    strips: tuple[Strips, ...]  # for each plane, of which there is at least one


def plane_count(states: int) -> int:
    return 1 + (states - 2).bit_length()


def weight(plane: int) -> int:
    """What a cell's being in this plane adds to its state."""
    return 1 << max(plane - 1, 0)


def is_in(state: int, plane: int) -> bool:
    return state > 0 and (plane == 0 or state - 1 & weight(plane) > 0)


def cells_by_plane(states: States) -> list[list[Cell]]:
    by_state = defaultdict(list)
    for cell, state in states.items():
        by_state[state].append(cell)
    return [
        [cell for state, cells in by_state.items() if is_in(state, plane) for cell in cells]
        for plane in range(plane_count(max(by_state, default=1) + 1))
    ]


def from_states(states: States) -> Planes:
    return Planes(tuple(map(strips.from_cells, cells_by_plane(states))))


def summed(by_plane: Iterable[Iterable[Cell]]) -> States:
    """The reverse of `cells_by_plane`."""
    planes = iter(by_plane)
    states = States(dict.fromkeys(next(planes), 1))
    for plane, cells in enumerate(planes, 1):
        more = weight(plane)
        for cell in cells:
            states[cell] += more
    return states


def to_states(planes: Planes) -> States:
    return summed(map(strips.to_cells, planes.strips))


def in_states(planes: Planes, wanted: Container[int]) -> Strips:
    """The cells that are in any of these states, other than 0."""
    occupied, *digits = map(strips.aligned, planes.strips)
    found = []
    for place, bits in occupied.items():
        by_state = {1: bits}
        for plane, words in enumerate(digits, 1):
            if word := words.get(place):
                within = {state + weight(plane): b & word for state, b in by_state.items()}
                by_state = {state: b & ~word for state, b in by_state.items()} | within
        if bits := sum(b for state, b in by_state.items() if state in wanted):
            found.append((*place, bits))
    return found


def translated(planes: Planes, dx: int, dy: int) -> Planes:
    return Planes(tuple(strips.translated(plane, dx, dy) for plane in planes.strips))
