"""Decision trees: the form in which any rule says how a neighbourhood becomes a state.

A tree asks the state of one cell after another, takes the branch of each answer, and ends on the
centre's next state. Equal subtrees are stored once, and a cell that never matters is never asked.
So two rules that behave alike have equal trees, however they were written.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain, count
from typing import Any, TypeVar

import attrs

from sparselife.geometry import Cell, Symmetry

MAX_STATES = 256
# The centre comes first, since it usually decides the most. The rest are in Golly's order.
ORDER = ((0, 0), (-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1))

Summary = TypeVar("Summary", bound=Hashable)


@attrs.frozen(cache_hash=True)
class Tree:
    """A node is `states` words of `branches`, known by the index of its first. The root is 0."""

    states: int
    offsets: tuple[Cell, ...]  # the cells that it asks, in order
    data: bytes = attrs.field(repr=False)

    @property
    def branches(self) -> Sequence[int]:
        return memoryview(self.data).cast("I")

    def outcome(self, answers: Iterable[int]) -> int:
        """The next state, given the state of each cell of `offsets`."""
        node, branches = 0, self.branches
        for state in answers:
            node = branches[node + state]
        return node

    def has_symmetry(self, symmetry: Symmetry) -> bool:
        a, b, c, d = symmetry
        turned = [(a * x + b * y, c * x + d * y) for x, y in self.offsets]
        if set(turned) != set(self.offsets):
            return False
        nodes, branches, depth = Nodes(), self.branches, len(turned)

        @cache
        def number(node: int, asked: int) -> int:
            if asked == depth:
                return node
            return nodes[tuple(number(n, asked + 1) for n in branches[node : node + self.states])]

        @cache
        def alike(own: int, image: int, asked: int) -> bool:
            if asked == depth:
                return own == image
            unasked = [cell for cell in turned if cell not in self.offsets[:asked]]
            images = nodes.answers(image, unasked.index(self.offsets[asked]))
            pairs = zip(nodes.answers(own, 0), images, strict=True)
            return all(alike(*pair, asked + 1) for pair in pairs)

        return alike(number(0, 0), number(0, 0), 0)


class Nodes(dict[tuple[int, ...], int]):
    """`nodes[branches]` is the number of a node, new or old. The first numbers are the states."""

    def __init__(self) -> None:
        self._answers: dict[tuple[int, int], tuple[int, ...]] = {}

    def __missing__(self, branches: tuple[int, ...]) -> int:
        number = self[branches] = MAX_STATES + len(self)
        self._answers[number, 0] = branches
        return number

    def answers(self, node: int, question: int) -> tuple[int, ...]:
        """What is left of a node after each answer, if a later question is put first."""
        if (node, question) not in self._answers:
            later = [self.answers(child, question - 1) for child in self._answers[node, 0]]
            self._answers[node, question] = tuple(map(self.__getitem__, zip(*later, strict=True)))
        return self._answers[node, question]


def grow(
    states: int,
    start: Summary,
    ask: Callable[[Summary, Cell], Sequence[Summary]],
    outcome: Callable[[Summary], int],
) -> Tree:
    """Build a tree from summaries, each of all that matters about the cells asked so far.

    `ask` gives the next summary for each state of one more cell, and `outcome` takes the last.
    """
    summaries, levels = [start], []
    for offset in ORDER:
        levels.append({summary: ask(summary, offset) for summary in summaries})
        summaries = list(dict.fromkeys(chain.from_iterable(levels[-1].values())))
    # From the bottom up, merge the summaries that lead to the same outcomes.
    numbers = {summary: outcome(summary) for summary in summaries}
    merged: list[tuple[Cell, list[tuple[int, ...]]]] = []
    for offset, level in zip(reversed(ORDER), reversed(levels), strict=True):
        rows = {summary: tuple(map(numbers.__getitem__, row)) for summary, row in level.items()}
        distinct = _numbered(rows.values(), 0, 1)
        if offset == ORDER[0] or any(len(set(row)) > 1 for row in distinct):
            merged.insert(0, (offset, list(distinct)))
            numbers = {summary: distinct[row] for summary, row in rows.items()}
        else:
            numbers = {summary: row[0] for summary, row in rows.items()}
    offsets, nodes = zip(*merged, strict=True)
    return Tree(states, offsets, _laid_out(states, nodes))


def _laid_out(states: int, levels: Sequence[list[tuple[int, ...]]]) -> bytes:
    """Each level's nodes in the order in which the level above first leads to them."""
    words, nodes = array("I"), [0]
    for level in levels[:-1]:
        branches = [branch for node in nodes for branch in level[node]]
        places = _numbered(branches, len(words) + len(branches), states)
        words.extend(map(places.__getitem__, branches))
        nodes = list(places)
    words.extend(state for node in nodes for state in levels[-1][node])
    return words.tobytes()


def _numbered(items: Iterable[Any], first: int, step: int) -> dict[Any, int]:
    return dict(zip(dict.fromkeys(items), count(first, step)))
