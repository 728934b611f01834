"""The compiled census: running a small pattern until it is proved to be ash, and listing that ash.

When the population, sampled every 12 generations, seems to repeat, a look begins: the pattern is
followed for a period, a generation at a time, to gather its envelope, which is every cell that is
alive at some time. Components of the envelope are too far apart to affect each other during that
period. If each ends it in the shape in which it began, it is an object or a close group of them,
and will do the same in every later period unless a spaceship comes near. Their boxes and
velocities show whether one ever will.

Each shape is given a number, so Python has to name it only the first time that it turns up.
Whatever is too large, too slow or too close a call is left to the census in Python.

`arrays` lays out the memory, `runner` drives it, and `compiled` holds the loops.
"""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from sparselife.geometry import Cell

STRIDE = 12  # generations between samples of the population; the commonest periods divide it

Rows = tuple[int, ...]  # a shape with its corner at (0, 0): bit x of item y is the cell (x, y)
CellsByBit = tuple[tuple[Cell, ...], ...]  # for each bit of a digest, the cells that it makes alive


class Outcome(IntEnum):
    PROVED = auto()
    OUTGROWN = auto()  # a sample of the population was over the limit
    UNPROVED = auto()


class Ending(NamedTuple):
    """What the compiled census made of a pattern. Unless it is PROVED, the rest means nothing."""

    outcome: Outcome
    generation: int = 0
    changed: int = 0  # the last sampled generation whose population was not that of the one before
    # That generation's cells: shapes that repeat alone and never meet, and where their corners lie.
    shapes: Sequence[Rows] = ()
    xs: Sequence[int] = ()
    ys: Sequence[int] = ()
