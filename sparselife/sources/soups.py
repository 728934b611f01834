"""Soups: rectangles filled at random, the same for one seed on every install."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from numbers import Number
from struct import Struct
from typing import Any

from sparselife.cells import strips
from sparselife.cells.document import Document, Labels
from sparselife.cells.planes import Planes
from sparselife.cells.strips import Strip
from sparselife.geometry import Box
from sparselife.pattern import Pattern, pattern_of
from sparselife.rule import LIFE, Rule
from sparselife.sources.symmetries import (
    ASYMMETRIC,
    SOUP_SIDE,
    checked_symmetry,
    layout_of,
)
from sparselife.support.limits import check_matrix_size, check_pattern_size, integer

_SOUP_DENSITY = 0.5
_DENSITY_BITS = 32
_BLOCK_CELLS = 1 << 16
_RANDOM_SEED_BYTES = 8

# Digests put the leftmost cell in a byte's highest bit; strips put it in the lowest.
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_SOUP_ROWS = Struct(f"<{SOUP_SIDE}H")


def soup(
    width: int,
    height: int,
    *,
    density: float = 0.5,
    seed: str | int | None = None,
    rule: Rule | str = LIFE,
    symmetry: str = ASYMMETRIC,
) -> Pattern:
    """A random fill that starts at (0, 0), or at a bounded grid's top-left cell.

    Each cell is alive with probability `density`. A seed gives the same soup on every install;
    an int means its decimal text. Without one a seed is drawn. The soup's comment records it.
    Its cells are in state 1, whatever states the rule has.

    A 16 x 16 soup at density 0.5 is the SHA-256 digest of the UTF-8 seed, as in Catagolue's
    searches: row y is bytes 2y and 2y + 1, highest bit leftmost.

    Any other soup numbers its cells row by row from 0, and gives each a 32-bit number. For cell
    65536 k + i, digit d of that number (0 is the highest) is bit i of the SHAKE-128 output for
    the UTF-8 text `f"{seed}:{k}:{d}"`, reading each byte from its highest bit. The cell is
    alive if its number is below `round(density * 2**32)`.

    With one of Catagolue's symmetries, such as "D8_1", the fill is joined by its turned or mirrored
    copies, so the soup is up to twice as wide and high. `soup(16, 16, seed=s, symmetry=...)` is
    Catagolue's soup. A symmetry that the rule lacks raises RuleError.
    """
    width, height = integer(width, "width", minimum=0), integer(height, "height", minimum=0)
    density = _checked_density(density)
    seed = _new_seed() if seed is None else seed_text(seed)
    rule = Rule.parse(rule)
    symmetry = checked_symmetry(symmetry, rule)
    layout, grid = layout_of(symmetry, seed), rule.grid
    layout.check_size(width, height, symmetry)
    if width and height:
        whole = layout.bounds(width, height)
        grid.check_holds(Box(*grid.corner, whole.width, whole.height))
        check_matrix_size(whole.width, whole.height)
    fill, traits = random_strips(Box(0, 0, width, height), density, seed), f"density {density}"
    if symmetry != ASYMMETRIC:
        check_pattern_size(len(layout.group) * strips.population(fill))
        fill = strips.from_cells(layout.arrange(strips.to_cells(fill), width, height))
        traits += f" and symmetry {symmetry}"
    labels = Labels(comments=(f"Soup of {traits} from the seed {seed!r}.",))
    return pattern_of(
        Document(Planes.from_strips(fill).translated(*grid.corner), rule, labels=labels)
    )


def random_strips(box: Box, density: float = _SOUP_DENSITY, seed: str | None = None) -> list[Strip]:
    """A box filled as `soup` describes."""
    if not (box.width and box.height):
        return []
    check_matrix_size(box.width, box.height)
    seed = _new_seed() if seed is None else seed
    if (box.width, box.height, density) == (SOUP_SIDE, SOUP_SIDE, _SOUP_DENSITY):
        return _digest_strips(seed, box)
    return list(_shake_strips(seed, box, density))


def _new_seed() -> str:
    return os.urandom(_RANDOM_SEED_BYTES).hex()


def seed_text(seed: str | int) -> str:
    """A seed as the string that it stands for."""
    if isinstance(seed, str):
        return seed
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise TypeError(f"seed must be a string or an integer, not {seed!r:.60}")
    return str(integer(seed, "seed"))


def digest_of(seed: str) -> bytes:
    """The 32 bytes from which a soup of Catagolue's is made."""
    return hashlib.sha256(_encoded(seed)).digest()


def _digest_strips(seed: str, box: Box) -> list[Strip]:
    rows = _SOUP_ROWS.unpack(digest_of(seed).translate(_REVERSED_BITS))
    return [(box.x, y, bits) for y, bits in enumerate(rows, box.y) if bits]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _checked_density(density: Any) -> float:
    if not isinstance(density, Number) or isinstance(density, complex):
        raise TypeError(f"density must be a number from 0 to 1, not {density!r:.60}")
    chance: Any = density
    if not 0 <= chance <= 1:
        raise ValueError(f"density must be from 0 to 1, not {density!r:.60}")
    return float(chance)


def _shake_strips(seed: str, box: Box, density: float) -> Iterator[Strip]:
    area, threshold = box.width * box.height, round(density * 2**_DENSITY_BITS)
    starts = range(0, area, _BLOCK_CELLS)
    sizes = [min(_BLOCK_CELLS, area - start) for start in starts]
    blocks = [_block(f"{seed}:{k}", size, threshold) for k, size in enumerate(sizes)]
    check_pattern_size(sum(block.bit_count() for block in blocks))
    for start, size, block in zip(starts, sizes, blocks, strict=True):
        digits = f"{block:0{size}b}"
        at = digits.find("1")
        while at >= 0:
            y, x = divmod(start + at, box.width)
            row_end = at + box.width - x
            yield from strips.from_row(box.x + x, box.y + y, digits[at:row_end])
            at = digits.find("1", row_end)


def _block(label: str, size: int, threshold: int) -> int:
    """A bit for each of `size` cells, the first highest: whether its number is below the threshold.

    All are compared at once, a digit at a time. `tied` has the cells that are still undecided.
    """
    tied = (1 << size) - 1
    if threshold >> _DENSITY_BITS:
        return tied
    below = 0
    for digit in range(_DENSITY_BITS):
        place = 1 << (_DENSITY_BITS - 1 - digit)
        if not (tied and threshold % (2 * place)):
            break  # the remaining digits can put no cell below the threshold
        output = hashlib.shake_128(_encoded(f"{label}:{digit}")).digest((size + 7) // 8)
        ones = int.from_bytes(output) >> (-size % 8)
        if threshold & place:
            below |= tied & ~ones
            tied &= ones
        else:
            tied &= ~ones
    return below
