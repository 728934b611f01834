"""A cell's 3x3 surroundings as a 9-bit number, which is how a rule's table is indexed."""

from functools import cache

from sparselife.geometry import Symmetry, images_of

NW, N, NE, W, CENTRE, E, SW, S, SE = (1 << bit for bit in reversed(range(9)))
ARRANGEMENTS = 512

# fmt: off
NEIGHBOURHOOD = (
    (-1, -1, NW), (0, -1, N),      (1, -1, NE),
    (-1,  0, W),  (0,  0, CENTRE), (1,  0, E),
    (-1,  1, SW), (0,  1, S),      (1,  1, SE),
)
# fmt: on

MOORE = NW | N | NE | W | E | SW | S | SE
HEXAGONAL = MOORE & ~(NE | SW)
VON_NEUMANN = N | W | E | S

BIT_AT = {(dx, dy): bit for dx, dy, bit in NEIGHBOURHOOD}


def turned(arrangement: int, symmetry: Symmetry) -> int:
    """The same live cells, rotated or mirrored about the centre.

    A hexagon's symmetry can carry NE and SW out of the 3x3 square, and then they are dropped.
    """
    return _all_turned(symmetry)[arrangement]


@cache
def _all_turned(symmetry: Symmetry) -> list[int]:
    images = [0]
    for offset in images_of(reversed(BIT_AT), symmetry):  # from the lowest bit, doubling the list
        bit = BIT_AT.get(offset, 0)
        images += [image | bit for image in images]
    return images
