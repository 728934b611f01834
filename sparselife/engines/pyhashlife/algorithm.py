"""Bill Gosper's HashLife: a quadtree in which each square is stored once and remembers its future.

A node of level k is a square of side 2**k, made of four nodes of level k - 1. A hash table gives
every distinct square one number, so equal squares, anywhere and at any time, are the same node.
Node 0 is the empty square of every size. At the bottom, a leaf is a small square in one int.

Nothing travels faster than a cell a generation, so a square alone decides its middle half for the
next 2**(k-2) generations. That middle, that much later, is the node's result. To find it, cut the
square into nine overlapping squares of half its side. Their results tile a 3x3 block, half way
through the time. Regroup that block into four squares, and their results are the four quarters of
the answer:

    . . . .                                              . . . .
    . . . .   nine results    a b c    four results      . A B .
    . . . .   ----------->    d e f    ----------->      . C D .
    . . . .                   g h i    A from a b d e    . . . .

Each result is computed once and memoised. A regular pattern has few distinct squares, so it can
leap ahead by a billion generations in the time that a chaotic one takes for a thousand.

To advance by less than a node's full time, the first half stands still: it takes the middles of the
nine squares as they are.
"""

from collections import defaultdict

from sparselife.engines.pyhashlife import Evolve, Leaves

Four = tuple[int, int, int, int]  # the north-west, north-east, south-west and south-east quarters

_DEEPEST = 100  # levels of recursion at a time, since a tree may be deeper than Python's stack


class Table(dict[Four | int, int]):
    """`table[nw, ne, sw, se]` or `table[bits]` is the number of a square, new or old.

    Nothing in it is ever changed or removed, so it is valid whenever an exception comes.
    """

    def __init__(self, leaves: Leaves) -> None:
        super().__init__({(0, 0, 0, 0): 0, 0: 0})
        self.leaves = leaves
        self.base_level = leaves.level + 1  # four leaves, advanced directly; also the least root
        self.quarters: dict[int, Four] = {0: (0, 0, 0, 0)}
        self.bits: dict[int, int] = {0: 0}
        self.results: dict[int, int] = {0: 0}
        self.early_results: dict[tuple[Evolve, int], dict[int, int]] = defaultdict(lambda: {0: 0})

    def __missing__(self, square: Four | int) -> int:
        number = len(self)
        if isinstance(square, int):
            self.bits[number] = square
        else:
            self.quarters[number] = square
        self[square] = number
        return number

    def padded(self, node: int) -> int:
        """The node one level up that has this one as its middle."""
        nw, ne, sw, se = self.quarters[node]
        return self[self[0, 0, 0, nw], self[0, 0, ne, 0], self[0, sw, 0, 0], self[se, 0, 0, 0]]

    def nine_squares(self, node: int) -> tuple[Four, ...]:
        """The overlapping half-size squares of a node, made from its sixteen grandchildren."""
        nw, ne, sw, se = self.quarters[node]
        # fmt: off
        (a, b, e, f), (c, d, g, h) = self.quarters[nw], self.quarters[ne]
        (i, j, m, n), (k, l, o, p) = self.quarters[sw], self.quarters[se]  # noqa: E741
        return ((a, b, e, f), (b, c, f, g), (c, d, g, h),
                (e, f, i, j), (f, g, j, k), (g, h, k, l),
                (i, j, m, n), (j, k, n, o), (k, l, o, p))
        # fmt: on

    def square(self, nw: int, ne: int, sw: int, se: int) -> int:
        """The bits of four leaves together."""
        return self.leaves.square(self.bits[nw], self.bits[ne], self.bits[sw], self.bits[se])

    def middle(self, nw: int, ne: int, sw: int, se: int, level: int) -> int:
        """The middle half of a square of this level, as it stands."""
        if level == self.base_level:
            return self[self.leaves.middle(self.square(nw, ne, sw, se))]
        quarters = self.quarters
        return self[quarters[nw][3], quarters[ne][2], quarters[sw][1], quarters[se][0]]


class _Pause(Exception):
    """Unwinds the recursion. Its arguments, if any, are a node and level to be done first."""


class Jump:
    """An advance by `time` generations: a power of two, or any number up to `middle_time`."""

    def __init__(self, table: Table, evolve: Evolve, time: int) -> None:
        middle_time = table.leaves.middle_time
        self._table, self._evolve, self._base_time = table, evolve, min(time, middle_time)
        # Nodes up to this level go their full time, and so share results with all other jumps.
        self._full_time_level = time.bit_length() + 1 if time >= middle_time else 0
        self._early_results = table.early_results[evolve, time]
        self._budget = self._floor = 0

    def result(self, node: int, level: int) -> int:
        table, result = self._table, self.result
        memo = table.results if level <= self._full_time_level else self._early_results
        if (known := memo.get(node)) is not None:
            return known
        if level < self._floor:
            raise _Pause(node, level)
        if level == table.base_level:
            square = table.square(*table.quarters[node])
            found = table[self._evolve(square, self._base_time)]
        else:
            nine, level = table.nine_squares(node), level - 1
            if memo is table.results:
                a, b, c, d, e, f, g, h, i = [result(table[four], level) for four in nine]
            else:
                a, b, c, d, e, f, g, h, i = [table.middle(*four, level) for four in nine]
            north = result(table[a, b, d, e], level), result(table[b, c, e, f], level)
            south = result(table[d, e, g, h], level), result(table[e, f, h, i], level)
            found = table[north + south]
        memo[node] = found
        self._budget -= 1
        if self._budget < 0:
            raise _Pause
        return found

    def attempt(self, node: int, level: int, budget: int) -> int | None:
        """A node's result, or None once `budget` new ones have been found on the way.

        Those are memoised, so the next attempt gets back to the same point almost at once.
        """
        self._budget, pending = budget, [(node, level)]
        while pending:
            self._floor = pending[-1][1] - _DEEPEST
            try:
                found = self.result(*pending[-1])
                pending.pop()
            except _Pause as pause:
                if not pause.args:
                    return None
                pending.append(pause.args)
        return found
