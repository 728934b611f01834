"""The objects, apgcodes and lifespan of a pattern that the compiled census has proved to settle."""

from functools import lru_cache, reduce
from operator import or_

from sparselife.cells.document import Document
from sparselife.cells.strips import lowest_bit, to_cells
from sparselife.engines import AUTO
from sparselife.engines.census import STRIDE, Ending, Rows
from sparselife.engines.gates import stepper
from sparselife.engines.registry import TILES
from sparselife.objects.ash import Settled
from sparselife.objects.budget import Effort
from sparselife.objects.orbits import Orbit, Placed, orbit_of
from sparselife.objects.runs import advanced
from sparselife.objects.separation import codes_in
from sparselife.rule import Rule

_ENOUGH = Effort(generations=1 << 16, cell_steps=1 << 32)  # for anything that it proves
_LONG_RUN = 2_000  # generations; over more, `auto` would waste time on trying HashLife
_MARGIN = 3  # cells: room to grow for two generations, and a dead border


def proof_of(ending: Ending, start: Document) -> tuple[Settled, list[Document]]:
    """The final objects, and snapshots from which `settled_at` soon finds the lifespan."""
    orbits = (_remembered_orbit(shape, start.rule) for shape in ending.shapes)
    objects = list(map(Placed, orbits, ending.xs, ending.ys))
    # A soup most often settles between the last two samples that differ.
    before = max(ending.changed - STRIDE, 0)
    earlier = advanced(start, before, TILES if before > _LONG_RUN else AUTO)
    snapshots = [start, earlier, advanced(earlier, ending.changed - before)]
    return Settled(start.generation + ending.generation, objects, None), snapshots


@lru_cache(maxsize=16_384)
def codes_of(shape: Rows, rule: Rule) -> tuple[str, ...]:
    """The apgcode of each separate object in one of an Ending's shapes."""
    islands = _lone_islands(shape, rule)
    if islands is None or len(islands) == 1:
        return tuple(codes_in(_orbit(shape, rule)))
    return tuple(code for island in islands for code in codes_of(island, rule))


def _orbit(shape: Rows, rule: Rule) -> Orbit:
    cells = to_cells([(0, y, bits) for y, bits in enumerate(shape) if bits])
    orbit = orbit_of(Document(cells, rule), _ENOUGH)
    assert orbit is not None
    return orbit


_remembered_orbit = lru_cache(maxsize=2048)(_orbit)


def _lone_islands(shape: Rows, rule: Rule) -> list[Rows] | None:
    """The groups of touching cells, if the period is 1 or 2 and each would be the same alone.

    A search meets thousands of such shapes, and this splits them far sooner than `separation`.
    """
    width, generation = max(shape).bit_length() + 2 * _MARGIN, stepper(rule.table)
    shifts = {abs(dy * width + dx) for dx, dy in rule.neighbourhood}

    def after(bits: int) -> int:
        return int(generation(bits, width) >> width + 1)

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
