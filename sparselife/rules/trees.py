"""Decision trees: the form in which any rule says how a neighbourhood becomes a state.

A tree asks the state of one cell after another, takes the branch of each answer, and ends on the
centre's next state. Equal subtrees are stored once, and a cell that never matters is never asked.
So two rules that behave alike have equal trees, however they were written.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain, count
from operator import itemgetter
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
        turned = tuple((a * x + b * y, c * x + d * y) for x, y in self.offsets)
        if set(turned) != set(self.offsets):
            return False
        if turned == self.offsets:
            return True
        nodes, branches, depth = Nodes(), self.branches, len(turned)

        @cache
        def number(node: int, asked: int) -> int:
            row = branches[node : node + self.states]
            if asked + 1 == depth:
                return nodes[tuple(row)]
            numbers = {child: number(child, asked + 1) for child in set(row)}
            return nodes[tuple(map(numbers.__getitem__, row))]

        # Where each cell comes among those that the turned tree has still to ask.
        questions = [
            [cell for cell in turned if cell not in self.offsets[:asked]].index(offset)
            for asked, offset in enumerate(self.offsets)
        ]
        images: dict[int, int] = {}

        def alike(own: int, image: int, asked: int) -> bool:
            # Nodes that behave alike are one node, so each has only one image.
            if asked == depth - 1 or own in images:
                return images.get(own, own) == image
            images[own] = image
            answers = nodes.answers(own, 0), nodes.answers(image, questions[asked])
            return all(alike(*pair, asked + 1) for pair in set(zip(*answers, strict=True)))

        return alike(number(0, 0), number(0, 0), 0)


class Nodes(dict[tuple[int, ...], int]):
    """`nodes[branches]` is the number of a node, new or old. The first numbers are the states.

    `spend` is told the size of each piece of work, and may raise to put an end to it.
    """

    def __init__(self, spend: Callable[[int], None] = lambda branches: None) -> None:
        self._answers: dict[tuple[int, int], tuple[int, ...]] = {}
        self._spend = spend

    def __missing__(self, branches: tuple[int, ...]) -> int:
        self._spend(len(branches))
        number = self[branches] = MAX_STATES + len(self)
        self._answers[number, 0] = branches
        return number

    def answers(self, node: int, question: int) -> tuple[int, ...]:
        """What is left of a node after each answer, if a later question is put first."""
        if (node, question) not in self._answers:
            children = self._answers[node, 0]
            later = {child: self.answers(child, question - 1) for child in set(children)}
            # Many answers leave the same of every child, and need only one node between them.
            columns = list(zip(*later.values(), strict=True))
            spread = itemgetter(*map(_numbered(later, 0, 1).__getitem__, children))
            numbers = {column: self[spread(column)] for column in set(columns)}
            self._spend(len(children) * (len(later) + len(numbers)) // 4)
            self._answers[node, question] = tuple(map(numbers.__getitem__, columns))
        return self._answers[node, question]

    def tree(self, root: int, offsets: Sequence[Cell], states: int) -> Tree:
        """The tree of a node that asks these cells, which are in the order of `ORDER`."""
        nodes = [root]
        asked: list[Cell] = []
        words = array("I")
        branches: list[int] = []
        for offset in offsets:
            rows = [self._answers[node, 0] for node in nodes]
            if asked and all(row.count(row[0]) == states for row in rows):
                places = {node: row[0] for node, row in zip(nodes, rows, strict=True)}
                branches, nodes = list(map(places.__getitem__, branches)), list(places.values())
                continue
            # A level's nodes lie in the order in which the level above first leads to them.
            places = _numbered(nodes, len(words) + len(branches), states)
            words.extend(map(places.__getitem__, branches))
            asked.append(offset)
            branches = list(chain.from_iterable(rows))
            nodes = list(dict.fromkeys(branches))
        words.extend(branches)
        return Tree(states, tuple(asked), words.tobytes())


def grow(
    states: int,
    start: Summary,
    ask: Callable[[Summary, Cell], Sequence[Summary]],
    outcome: Callable[[Summary], int],
) -> Tree:
    """Build a tree from summaries, each of all that matters about the cells asked so far.

    `ask` gives the next summary for each of the `states` of one more cell, and `outcome` takes
    the last.
    """
    summaries, levels, nodes = [start], [], Nodes()
    for offset in ORDER:
        levels.append({summary: ask(summary, offset) for summary in summaries})
        summaries = list(dict.fromkeys(chain.from_iterable(levels[-1].values())))
    numbers = {summary: outcome(summary) for summary in summaries}
    for level in reversed(levels):
        numbers = {key: nodes[tuple(map(numbers.__getitem__, row))] for key, row in level.items()}
    return nodes.tree(numbers[start], ORDER, states)


def _numbered(items: Iterable[Any], first: int, step: int) -> dict[Any, int]:
    return dict(zip(dict.fromkeys(items), count(first, step)))
