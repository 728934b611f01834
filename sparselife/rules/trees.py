"""Decision trees: the form in which any rule says how a neighbourhood becomes a state.

A tree asks the state of one cell after another, takes the branch of each answer, and ends on the
centre's next state. Equal subtrees are stored once, and a cell that never matters is never asked.
So two rules that behave alike have equal trees, however they were written.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, count
from operator import itemgetter
from struct import Struct
from typing import Any, TypeVar

import attrs

from sparselife.geometry import Cell, Symmetry, images_of
from sparselife.support.limits import MAX_STATES

_MOST_EXAMPLES = 2_000
# The centre comes first, since it usually decides the most. The rest are in Golly's order.
ORDER = ((0, 0), (-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1))

Summary = TypeVar("Summary", bound=Hashable)


@attrs.frozen(cache_hash=True)
class Tree:
    """A node is `states` words of `branches`, known by the index of its first. The root is 0."""

    states: int
    offsets: tuple[Cell, ...]  # the cells that it asks, in order
    data: bytes = attrs.field(repr=False)
    known_symmetries: frozenset[Symmetry] = attrs.field(default=frozenset(), eq=False, repr=False)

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
        turned = tuple(images_of(self.offsets, symmetry))
        if set(turned) != set(self.offsets):
            return False
        if turned == self.offsets or symmetry in self.known_symmetries:
            return True
        # A few examples show up nearly every asymmetry, and far sooner than the proof would.
        turn = itemgetter(*map(self.offsets.index, turned))
        examples = self._examples()
        if any(self.outcome(turn(answers)) != self.outcome(answers) for answers in examples):
            return False
        return self._equals_turned(turned)

    def _examples(self) -> Iterator[list[int]]:
        """Walks in which each distinct child is as likely, so that they reach the rare cases."""
        from random import Random

        branches, random = self.branches, Random(0)
        for _ in range(min(_MOST_EXAMPLES, len(branches) // self.states // 4)):
            node, answers = 0, []
            for _ in self.offsets:
                row = list(branches[node : node + self.states])
                node = random.choice(sorted(set(row)))
                answers.append(row.index(node))
            yield answers

    def _equals_turned(self, turned: Sequence[Cell]) -> bool:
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
        asked, rows = [offsets[0]], [self._answers[root, 0]]
        words = array("I")
        # What each child in `rows` leads to, once the cells that never matter are passed over.
        leads = {child: child for child in dict.fromkeys(rows[0])}
        for offset in offsets[1:]:
            below = [self._answers[node, 0] for node in leads.values()]
            if all(row.count(row[0]) == states for row in below):
                leads = {child: row[0] for child, row in zip(leads, below, strict=True)}
                continue
            # A level's nodes lie in the order in which the level above first leads to them.
            _lay_out(rows, _numbered(leads, len(words) + len(rows) * states, states), words)
            asked.append(offset)
            rows = below
            leads = {child: child for child in dict.fromkeys(chain.from_iterable(rows))}
        _lay_out(rows, leads, words)
        return Tree(states, tuple(asked), words.tobytes())


def _lay_out(rows: list[tuple[int, ...]], words_of: dict[int, int], words: "array[int]") -> None:
    pack = Struct(f"{len(rows[0])}I").pack
    for row in rows:
        words.frombytes(pack(*itemgetter(*row)(words_of)))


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
