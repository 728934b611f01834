"""Making one Quadtree from others, at a cost that follows their nodes and not their cells.

Each square of the result is decided by a few nodes of its own level: a 2x2 window of them when a
tree is shifted, or one from each tree when two are combined. Going down a level at a time lists
the distinct squares, and coming back up makes a node of each.
"""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from operator import itemgetter
from typing import Any

from sparselife.cells.leaves import (
    EVERY_PLANE,
    LEAF_LEVEL,
    LEAF_SIDE,
    PLANE_BITS,
    leaf_of,
    leaf_states,
)
from sparselife.cells.quadtree import Builder, Quadtree, root_corner
from sparselife.errors import Advice, LimitError
from sparselife.geometry import Box, Symmetry

Four = tuple[int, int, int, int]
Split = Callable[[Four, int], Iterable[Four]]  # a square of some level into its quadrants
Laid = Callable[[int, int], int]  # the state of a cell that two trees share, from its two states
NOTHING = (0, 0, 0, 0)

# An operation has a bit for the cells that it keeps: the first's alone, the second's, and shared.
FIRST, SECOND, SHARED = 1, 2, 4
OR, AND, XOR, MINUS = FIRST | SECOND | SHARED, SHARED, FIRST | SECOND, FIRST

_BYTES_PER_SQUARE = 400
_EVERY_ROW = EVERY_PLANE * (PLANE_BITS // 0xFF)
# To turn a leaf, cells trade places in three rounds. Each has the distance and the lower partners.
_SWAPS_ACROSS = [(1, 0x55 * _EVERY_ROW), (2, 0x33 * _EVERY_ROW), (4, 0x0F * _EVERY_ROW)]
_SWAPS_DOWN = [(8, 0x00FF00FF00FF00FF), (16, 0x0000FFFF0000FFFF), (32, 0x00000000FFFFFFFF)]
_SWAPS_ASLANT = [(7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0)]


def distinct_squares(
    top: Four, top_level: int, split: Split, max_memory: int
) -> tuple[list[list[int]], list[Four]]:
    """For each level from the top, the numbers of its squares' quadrants; and the leaves' squares.

    Each level numbers its squares from 1, and 0 is NOTHING.
    """
    squares, links, count = [top], [], 0
    for level in range(top_level, LEAF_LEVEL, -1):
        check_room((count := count + len(squares)) * _BYTES_PER_SQUARE, max_memory)
        numbers = {NOTHING: 0}
        quadrants = (quadrant for square in squares for quadrant in split(square, level))
        links.append([numbers.setdefault(quadrant, len(numbers)) for quadrant in quadrants])
        squares = list(numbers)[1:]
    return links, squares


def check_room(size: int, max_memory: int) -> None:
    if size > max_memory:
        raise LimitError(
            f"working on this pattern's tree takes more than max_memory ({max_memory:,} bytes)",
            advice=Advice.MEMORY,
        )


def _rebuilt(
    top: Four, top_level: int, split: Split, of_leaves: Callable[..., int], max_memory: int
) -> Quadtree:
    links, squares = distinct_squares(top, top_level, split, max_memory)
    builder = Builder()
    made = [0, *(builder.leaf(of_leaves(*square)) for square in squares)]
    for level, numbers in enumerate(reversed(links), LEAF_LEVEL + 1):
        nodes = map(made.__getitem__, numbers)
        made = [0, *(builder.join(level, *four) for four in zip(*[nodes] * 4, strict=True))]
    return Quadtree(list(builder))


def tables_of(tree: Quadtree) -> tuple[list[Any], list[Any]]:
    """A tree's nodes by number, twice: with node 0 as a branch, and with it as a leaf."""
    nodes = list(tree.nodes())
    return [(0, *NOTHING), *nodes], [0, *nodes]


def window_splitter(branches: list[Any], x: int, y: int, *, whole: bool = False) -> Split:
    """Splits the square at an offset within a window. Unless it is to be kept `whole`, a window
    loses the nodes that its square does not reach, which makes more of them alike."""

    @cache
    def offsets(level: int) -> list[tuple[int, int]]:
        return [(n >> level - 1 & 1, whole or n % (1 << level - 1)) for n in (x, y)]

    def split(window: Four, level: int) -> Iterable[Four]:
        (_, a, b, e, f), (_, c, d, g, h) = branches[window[0]], branches[window[1]]
        (_, i, j, m, n), (_, k, p, o, q) = branches[window[2]], branches[window[3]]
        (column, east), (row, south) = offsets(level)
        rows = ((a, b, c, d), (e, f, g, h), (i, j, k, p), (m, n, o, q))
        return [
            (upper[u], east and upper[u + 1], south and lower[u], east and south and lower[u + 1])
            for upper, lower in (rows[row : row + 2], rows[row + 1 : row + 3])
            for u in (column, column + 1)
        ]

    return split


def shifted(tree: Quadtree, window: Four, level: int, x: int, y: int, max_memory: int) -> Quadtree:
    """The square of a level whose corner is at (x, y) in a window of nodes of that level."""
    (branches, leaves), dx, dy = tables_of(tree), x % LEAF_SIDE, y % LEAF_SIDE
    west = (0xFF >> dx) * _EVERY_ROW
    north = (PLANE_BITS >> LEAF_SIDE * dy) * EVERY_PLANE
    east, south = west ^ 0xFF * _EVERY_ROW, north ^ PLANE_BITS * EVERY_PLANE

    def of_leaves(nw: int, ne: int, sw: int, se: int) -> int:
        upper = leaves[nw] >> dx & west | leaves[ne] << LEAF_SIDE - dx & east
        lower = leaves[sw] >> dx & west | leaves[se] << LEAF_SIDE - dx & east
        return int(upper >> LEAF_SIDE * dy & north | lower << LEAF_SIDE * (LEAF_SIDE - dy) & south)

    return _rebuilt(window, level, window_splitter(branches, x, y), of_leaves, max_memory)


def kept(operation: int, a: int, b: int) -> int:
    """The bits that an operation keeps."""
    first, second, shared = (a & ~b, b & ~a, a & b)
    return first * (operation & 1) | second * (operation >> 1 & 1) | shared * (operation >> 2)


def combined(
    first: Quadtree,
    second: Quadtree,
    operation: int,
    max_memory: int,
    laid: Laid | None = None,
) -> Quadtree:
    """Of trees of one level. Without `laid`, a shared cell has the first's state."""
    (branches, leaves), (other_branches, other_leaves) = tables_of(first), tables_of(second)

    def split(pair: Four, level: int) -> Iterable[Four]:
        pairs = zip(branches[pair[0]][1:], other_branches[pair[1]][1:], strict=True)
        return [(a, b, 0, 0) if (a and b) or kept(operation, a, b) else NOTHING for a, b in pairs]

    def of_leaves(first: int, second: int, *_: int) -> int:
        a, b = leaves[first], other_leaves[second]
        if laid and a & b & PLANE_BITS:
            states = zip(leaf_states(a), leaf_states(b), strict=True)
            laid_on = (laid(s, t) if s and t else kept(operation, s, t) for s, t in states)
            return leaf_of(bytes(laid_on))
        both = a | b & ~((a & PLANE_BITS) * EVERY_PLANE)
        return int(both & kept(operation, a & PLANE_BITS, b & PLANE_BITS) * EVERY_PLANE)

    top = (first.node_count, second.node_count, 0, 0)
    return _rebuilt(top, first.level, split, of_leaves, max_memory)


def filled(box: Box, level: int, max_memory: int) -> Quadtree:
    """The cells of a box within a root of this level. A square is known by its filled part."""

    def clipped(left: int, top: int, right: int, bottom: int, side: int) -> Four:
        left, top, right, bottom = (min(max(edge, 0), side) for edge in (left, top, right, bottom))
        return (left, top, right, bottom) if left < right and top < bottom else NOTHING

    def split(part: Four, level: int) -> Iterable[Four]:
        (left, top, right, bottom), half = part, 1 << level - 1
        corners = product((0, half), repeat=2)
        return [clipped(left - x, top - y, right - x, bottom - y, half) for y, x in corners]

    def of_leaf(left: int, top: int, right: int, bottom: int) -> int:
        return sum((1 << right) - (1 << left) << LEAF_SIDE * y for y in range(top, bottom))

    x, y = box.x - root_corner(level)[0], box.y - root_corner(level)[1]
    whole = clipped(x, y, x + box.width, y + box.height, 1 << level)
    return _rebuilt(whole, level, split, of_leaf, max_memory)


def turned(tree: Quadtree, symmetry: Symmetry) -> Quadtree:
    """Under a symmetry of the square, about the middle of the root, which is no cell's centre."""
    a, b, c, d = symmetry
    swaps = [(n, lower * EVERY_PLANE) for n, lower in _SWAPS_ASLANT * bool(b)]
    swaps += [(n, lower * EVERY_PLANE) for n, lower in _SWAPS_DOWN * (c + d < 0)]
    swaps += _SWAPS_ACROSS * (a + b < 0)
    corners = [(x, y) for y in (-1, 1) for x in (-1, 1)]
    sources = (1 + corners.index((a * x + c * y, b * x + d * y)) for x, y in corners)
    of_branch = itemgetter(0, *sources)

    def of_leaf(bits: int) -> int:
        for distance, lower in swaps:
            differing = (bits ^ bits >> distance) & lower
            bits ^= differing | differing << distance
        return bits

    nodes: Iterable[Any] = tree.nodes()
    return Quadtree([of_leaf(node) if type(node) is int else of_branch(node) for node in nodes])
