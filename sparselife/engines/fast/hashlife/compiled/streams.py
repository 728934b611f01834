"""Streams of spaceships that pass each other, after Adam P. Goucher's StreamLife.

Where two streams run side by side in opposite directions, HashLife makes new nodes for every way
in which they line up. So a jump holds the world as two trees, whose cells together are the world:
one has the ships that travel back along a line `d`, and the other has all the rest. Two nodes that
share a square are a pair. If they are merely passing, each is advanced alone, by plain HashLife.
If not, the pair is cut up and memoised as a node would be, down to the kernel's square. There the
cells are stepped together, and dealt out to the two trees afresh.

Why this is exact. It does not matter which tree a cell is dealt to, so all that needs proof is
that two nodes which pass each other evolve as they would alone. Let R(t) be a node's square less
t cells on each side: that is the part of generation t which the node decides.

1. A node travels by d if, throughout R(8), generation 8 is generation 0 moved by d. The kernel
   tests this for a square of 32x32. A larger node travels if its nine overlapping squares do, since
   their R(8) cover its own.
2. Neither part of d exceeds 8, so stepping both sides of that equation shows that throughout
   R(t + 8), generation t + 8 is generation t moved by d. So every cell that is ever alive in R(t)
   lies on a lane, a line along d, that is in use within R in one of generations 0 to 7. Those
   lanes are recorded for each node, with a margin as wide as a cell can see across lanes.
3. If two travelling nodes share no lane, then no cell ever has cells of both in its neighbourhood.
   Empty space stays empty, so each cell's next state is what one of the nodes alone would give it.

This holds under any rule, with any number of states. Under B0, the cells are those that differ
from the background, and long jumps start in the same phase of it.
"""

from sparselife.engines.fast.compiled import low_bits, word_of
from sparselife.engines.fast.hashlife.compiled.leaves import advance_square, middle_of_square
from sparselife.engines.fast.hashlife.compiled.nodes import find_node, has_room, quadrants
from sparselife.engines.fast.hashlife.tree import (
    LEAF,
    NODE,
    ROW_WORDS,
    SQUARE_LEVEL,
    STACK_LONGS_PER_LEVEL,
    STREAM_STEP,
    VELOCITIES,
    Poll,
    Tree,
)
from sparselife.engines.fast.kernel.layout import LEAF_MARGIN, SIDE
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import (
    address_of,
    atomic_load,
    atomic_store,
    bit_length,
    call,
    lowest_bit,
    mix,
    popcount,
)

_PERIOD = 1 << STREAM_STEP
_MIDDLE = (1 << SIDE - LEAF_MARGIN) - (1 << LEAF_MARGIN)  # the bits of a row that lie in R(8)

# A node's lanes are one long. From the lowest bit up: 1, since they are known; the directions in
# which it travels; a scale; the number of its first bin; and a bit for each of _BINS bins from that
# one on. A bin is 2**scale lanes, counted from the node's edge.
_KNOWN, _FORWARD, _BACKWARD = 1, 2, 4
_EITHER = _FORWARD | _BACKWARD
_SCALE_AT, _FIRST_AT, _BINS_AT, _BINS = 3, 9, 32, 32
_HIGHEST_LEVEL = 50  # the lanes of larger nodes might not fit in a long
_NEXT = 9  # on the stack, after a node's nine squares: the one to look at now

_DESCENTS = 40  # in a poll, from each node; most end in a square whose middle tells nothing


@compiled
def passing(tree: Tree, first: int, second: int, level: int) -> int:
    """1 if the two pass each other, -1 if they do so but are in each other's tree, or else 0."""
    a = b = 0
    for node in (first, second):
        a, b = b, _lanes(tree, node, level)
        if not b & _EITHER:
            return 0
    if first and second:
        scale = max(_scale(a), _scale(b))
        start = _first_lane(a) >> scale
        if _bins(a, 0, scale, start) & _bins(b, 0, scale, start):
            return 0
    if a & _FORWARD and b & _BACKWARD:
        return 1
    return -1 if a & _BACKWARD and b & _FORWARD else 0


@compiled
def advance_together(tree: Tree, first: int, second: int) -> tuple[int, int]:
    """The results of a pair of SQUARE_LEVEL. The second has the cells that travel backwards."""
    advance_square(tree, first, second)
    for y in range(SIDE):
        tree.stack[y] = 0
    for y in range(LEAF_MARGIN, SIDE - LEAF_MARGIN):
        # A ship has to go to one tree as a whole, so all cells near a difference count as one.
        near = _differences(tree, y, -tree.dx, -tree.dy)
        near |= near << 1 | near >> 1
        near |= near << 1 | near >> 1
        for row in range(y - 2, y + 3):
            tree.stack[row] |= near
    a = b = 0
    for flip in range(2):
        a, b = b, middle_of_square(tree, flip)
    return a, b


@compiled
def _differences(tree: Tree, y: int, dx: int, dy: int) -> int:
    """Where a row of the square's middle is not what the copy would be, if it were moved."""
    found = 0
    for plane in range(tree.planes):
        before = tree.squares[(tree.planes + plane) * SIDE + word_of(y - dy)]
        found |= tree.squares[plane * SIDE + word_of(y)] ^ before << _PERIOD + dx >> _PERIOD
    return found & _MIDDLE


@compiled
def _has_moved(tree: Tree, dx: int, dy: int) -> bool:
    y = LEAF_MARGIN
    while y < SIDE - LEAF_MARGIN and not _differences(tree, y, dx, dy):
        y += 1
    return y == SIDE - LEAF_MARGIN


# Lanes


@compiled
def _lanes(tree: Tree, root: int, root_level: int) -> int:
    """A node's lanes. They are 0, as if it did not travel, if that takes too long to find out."""
    lanes, level = _known_lanes(tree, root), root_level
    if lanes or level > _HIGHEST_LEVEL:
        return lanes
    stack, node = tree.stack, root
    while tree.effort > 0 and has_room(tree, tree.width + 1):
        at = level * STACK_LONGS_PER_LEVEL
        if node:  # it is seen for the first time
            tree.effort -= 1
            stack[at + _NEXT + 1], stack[at + _NEXT] = node, 0
        node = 0
        if level == SQUARE_LEVEL:
            lanes = _lanes_of_square(tree, stack[at + _NEXT + 1])
        else:
            lanes = _lanes_of_squares(tree, at, level)
        if not lanes:
            node, level = stack[at + stack[at + _NEXT]], level - 1
            continue
        atomic_store(tree.lanes, stack[at + _NEXT + 1], lanes)
        if level == root_level:
            return lanes
        level += 1
    return 0


@compiled
def _known_lanes(tree: Tree, node: int) -> int:
    return atomic_load(tree.lanes, node) if node else _KNOWN | _EITHER


@compiled
def _lanes_of_square(tree: Tree, node: int) -> int:
    squares = tree.squares
    advance_square(tree, node, 0)
    directions = _FORWARD * _has_moved(tree, tree.dx, tree.dy)
    directions |= _BACKWARD * _has_moved(tree, -tree.dx, -tree.dy)
    if not directions:
        return _KNOWN
    # Again, a generation at a time, gathering every cell that is alive in place of the copy.
    envelope = tree.planes * SIDE
    for word in range(envelope):
        squares[word] = squares[envelope + word]
    for generation in range(1, _PERIOD):
        call(tree.step_square, address_of(squares, 0), 1, generation - 1)
        columns = low_bits(SIDE - generation) & ~low_bits(generation)
        for y in range(generation, SIDE - generation):
            squares[envelope + word_of(y)] |= squares[word_of(y)] & columns
    (across, down), low, high = _lane_per_cell(tree), 2 * SIDE, 0
    for y in range(SIDE):
        cells, lane = squares[envelope + word_of(y)], down * y + (down < 0) * (SIDE - 1)
        if cells:
            low = min(low, lane + across * lowest_bit(cells))
            high = max(high, lane + across * (bit_length(cells) - 1))
    high += 2 * (across + abs(down))  # the lanes of two cells that a third can see differ by this
    scale = _scale_for(low, high, 0)
    return _packed(directions, scale, low, low_bits((high >> scale) - (low >> scale) + 1))


@compiled
def _lane_per_cell(tree: Tree) -> tuple[int, int]:
    """How the number of a lane changes with x, and with y."""
    if not tree.dy:
        return 0, 1
    return 1, (tree.dx * tree.dy < 0) - (tree.dx * tree.dy > 0)


@compiled
def _lanes_of_squares(tree: Tree, at: int, level: int) -> int:
    """The lanes of a node on the stack, or 0 if those of its next square are needed first."""
    stack, directions = tree.stack, _EITHER
    nw, ne, sw, se = quadrants(tree, stack[at + _NEXT + 1])
    # The corners come first, since they need no lookup and may settle the matter.
    for index in range(9):
        if index >= stack[at + _NEXT]:
            stack[at + _NEXT], stack[at + index] = index, _square(tree, (nw, ne, sw, se), index)
        lanes = _known_lanes(tree, stack[at + index])
        directions &= lanes
        if not directions:
            return lanes & _KNOWN
    scale, low, high = 0, 2 << level, 0
    for index in range(9):
        if stack[at + index]:
            lanes, shift = _known_lanes(tree, stack[at + index]), _shift(tree, index, level)
            scale, first = max(scale, _scale(lanes)), _first_lane(lanes) + shift
            span = bit_length(lanes >> _BINS_AT & low_bits(_BINS)) << _scale(lanes)
            low, high = min(low, first), max(high, first + span - 1)
    scale, bins = _scale_for(low, high, scale), 0
    for index in range(9):
        lanes = _known_lanes(tree, stack[at + index])
        bins |= _bins(lanes, _shift(tree, index, level), scale, low >> scale)
    return _packed(directions, scale, low, bins)


@compiled
def _position(index: int) -> tuple[int, int]:
    """The column and row, each from 0 to 2, of one of a node's nine squares."""
    return (0, 2, 0, 2, 1, 0, 1, 2, 1)[index], (0, 0, 2, 2, 0, 1, 1, 1, 2)[index]


@compiled
def _square(tree: Tree, corners: tuple[int, int, int, int], index: int) -> int:
    if index < 4:
        return corners[index]
    x, y = _position(index)
    north = _sixteenth(tree, corners, x, y), _sixteenth(tree, corners, x + 1, y)
    south = _sixteenth(tree, corners, x, y + 1), _sixteenth(tree, corners, x + 1, y + 1)
    return find_node(tree, north + south)


@compiled
def _sixteenth(tree: Tree, corners: tuple[int, int, int, int], x: int, y: int) -> int:
    return int(tree.words[corners[x // 2 + y // 2 * 2] * ROW_WORDS + x % 2 + y % 2 * 2])


@compiled
def _shift(tree: Tree, index: int, level: int) -> int:
    """The number that a node gives to lane 0 of one of its squares."""
    (x, y), (across, down) = _position(index), _lane_per_cell(tree)
    return across * x + down * y + 2 * (down < 0) << level - 2


@compiled
def _scale(lanes: int) -> int:
    return lanes >> _SCALE_AT & low_bits(_FIRST_AT - _SCALE_AT)


@compiled
def _first_lane(lanes: int) -> int:
    return (lanes >> _FIRST_AT & low_bits(_BINS_AT - _FIRST_AT)) << _scale(lanes)


@compiled
def _scale_for(low: int, high: int, least: int) -> int:
    scale = max(least, bit_length(low) - (_BINS_AT - _FIRST_AT))
    while (high >> scale) - (low >> scale) >= _BINS:
        scale += 1
    return scale


@compiled
def _packed(directions: int, scale: int, low: int, bins: int) -> int:
    return _KNOWN | directions | scale << _SCALE_AT | low >> scale << _FIRST_AT | bins << _BINS_AT


@compiled
def _bins(lanes: int, shift: int, scale: int, start: int) -> int:
    """Lanes plus a shift, as the bins from `start` on of a scale that is no finer than theirs."""
    found, bins, first = 0, lanes >> _BINS_AT & low_bits(_BINS), _first_lane(lanes) + shift
    while bins:
        new = (first + (lowest_bit(bins) << _scale(lanes)) >> scale) - start
        found |= (0 <= new < _BINS) << new % _BINS
        bins &= bins - 1
    return found


# Finding out whether there are streams


@exported
def poll_node(tree: Tree, poll: Poll, node: int) -> int:
    """Look at some squares within a row. Vote for any line along which they travel both ways."""
    forward = backward = 0
    for descent in range(_DESCENTS if tree.kinds[node] == NODE else 0):
        square = _some_square(tree, node, mix(node + 1, 0x2545F4914F6CDD1D + descent))
        if not square:
            break
        advance_square(tree, square, 0)
        ahead = behind = cells = 0
        for y in range(LEAF_MARGIN, SIDE - LEAF_MARGIN):
            cells |= tree.squares[word_of(y)] & _MIDDLE
        if not cells:
            continue
        for index in range(VELOCITIES):
            dx, dy = poll.velocities[2 * index], poll.velocities[2 * index + 1]
            ahead |= _has_moved(tree, dx, dy) << index
            behind |= _has_moved(tree, -dx, -dy) << index
        if not ahead | behind:
            return 0
        if popcount(ahead) + popcount(behind) == 1:  # a mere sliver of a ship fits many
            forward, backward = forward | ahead, backward | behind
        if forward & backward:
            poll.votes[lowest_bit(forward & backward)] += 1
            break
    return 0


@compiled
def _some_square(tree: Tree, node: int, chance: int) -> int:
    """A node of SQUARE_LEVEL within a larger one, or 0 if it is no larger."""
    depth = 0
    while tree.kinds[node] != LEAF:
        tree.stack[depth], chance = node, mix(chance, 0x4D5A2DA51DE1AA47) + 1
        quadrant = chance & 3
        while not tree.words[node * ROW_WORDS + quadrant]:
            quadrant = (quadrant + (chance >> 2 | 1)) & 3
        node, depth = tree.words[node * ROW_WORDS + quadrant], depth + 1
    depth -= SQUARE_LEVEL - tree.leaf_level
    return tree.stack[depth] if depth > 0 else 0
