"""Making orbits and apgcodes of the shapes that the compiled census has proved to repeat."""

from functools import lru_cache, reduce
from operator import or_

from sparselife.analysis.objects.ash import Settled
from sparselife.analysis.objects.orbits import Effort, Orbit, Placed, orbit_of
from sparselife.analysis.objects.separation import codes_in
from sparselife.cells.strips import lowest_bit, to_cells
from sparselife.engines.census import Ending, Rows
from sparselife.engines.pyhashlife.bitwise import stepper
from sparselife.rule import Rule

_ENOUGH = Effort(generations=1 << 16, cell_steps=1 << 32)  # for any period that a look can have
_MARGIN = 3  # cells: room to grow for two generations, and a dead border


def settled_of(ending: Ending, rule: Rule) -> Settled:
    orbits = (_remembered_orbit(shape, rule) for shape in ending.shapes)
    return Settled(ending.generation, list(map(Placed, orbits, ending.xs, ending.ys)), None)


@lru_cache(maxsize=16_384)
def codes_of(shape: Rows, rule: Rule) -> tuple[str, ...]:
    """The apgcode of each separate object in one of an Ending's shapes."""
    islands = _lone_islands(shape, rule)
    if islands is None or len(islands) == 1:
        return tuple(codes_in(_orbit(shape, rule)))
    return tuple(code for island in islands for code in codes_of(island, rule))


def _orbit(shape: Rows, rule: Rule) -> Orbit:
    orbit = orbit_of(
        to_cells([(0, y, bits) for y, bits in enumerate(shape) if bits]), rule, _ENOUGH
    )
    assert orbit is not None
    return orbit


_remembered_orbit = lru_cache(maxsize=2048)(_orbit)


def _lone_islands(shape: Rows, rule: Rule) -> list[Rows] | None:
    """The islands of `separation`, if the period is 1 or 2 and each would be the same alone.

    A search meets thousands of such groups. As the bits of one int, they are split far sooner.
    """
    width, generation = max(shape).bit_length() + 2 * _MARGIN, stepper(rule.table)
    shifts = {abs(dy * width + dx) for dx, dy in rule.neighbourhood}

    def after(bits: int) -> int:
        return generation(bits, width) >> width + 1

    even = sum(row << y * width + _MARGIN for y, row in enumerate(shape, _MARGIN))
    odd = after(even)
    if after(odd) != even:
        return None
    remaining, islands = even | odd, []
    while remaining:
        island, grown = 0, remaining & -remaining
        while grown != island:
            island = grown
            for shift in shifts:
                grown |= (grown << shift | grown >> shift) & remaining
        if after(even & island) != odd & island or after(odd & island) != even & island:
            return None
        islands.append(_rows_of(even & island, width))
        remaining ^= island
    return islands


def _rows_of(bits: int, width: int) -> Rows:
    starts = range(lowest_bit(bits) // width * width, bits.bit_length(), width)
    rows = [bits >> start & (1 << width) - 1 for start in starts]
    left = lowest_bit(reduce(or_, rows))
    return tuple([row >> left for row in rows])
