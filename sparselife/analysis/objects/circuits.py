"""Circuits: patterns whose states change while their population and bounds do not, as in Wireworld.

Only the states tell one generation from another, and they are costly to look at. So a period is
sought by the baby-step giant-step method: n generations in a row are remembered, and n leaps of n
generations then meet one of them if the period is at most n squared.
"""

from collections.abc import Iterator
from itertools import chain, repeat
from math import isqrt

from sparselife.cells.data import CellSet
from sparselife.cells.document import Document
from sparselife.engines import create_engine
from sparselife.engines.contract import Engine
from sparselife.geometry import Contents
from sparselife.rule import Rule

_MOST_AREA_PER_CELL = 100  # beyond which a list of the cells is smaller than their matrix


def steps_and_leaps(leap: int) -> Iterator[int]:
    """The generations from each look to the next."""
    return chain(repeat(1, leap - 1), repeat(leap, leap + 1))


def fingerprint(engine: Engine) -> int:
    """A hash of the cells and their states, whichever engine has them."""
    box = engine.bounds()
    if box and box.width * box.height <= _MOST_AREA_PER_CELL * engine.population():
        matrix = bytearray(box.width * box.height)
        engine.unpack(box, memoryview(matrix))
        return hash((repr(box), bytes(matrix)))
    # Python gives -1 the hash of -2, so the coordinates are doubled.
    states = CellSet(engine.contents()).items()
    return hash(frozenset([(2 * x, 2 * y, state) for (x, y), state in states]))


def is_circuit_without_period(cells: Contents, rule: Rule, limit: int) -> bool:
    """Whether the cells are proved to be no oscillator, spaceship or gun of a period up to `limit`.

    Two of the looks would be a period apart. So they would be alike, or else differ in bounds or
    population.
    """
    engine, seen = create_engine(Document(cells, rule)), set()
    outline = len(cells), engine.bounds()
    for generations in steps_and_leaps(isqrt(limit) + 1):
        if (engine.population(), engine.bounds()) != outline or (
            now := fingerprint(engine)
        ) in seen:
            return False
        seen.add(now)
        engine.run(generations)
    return True
