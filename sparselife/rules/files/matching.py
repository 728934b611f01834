"""From the lines of a table, of which the first to match counts, to a decision tree.

All that matters about the cells asked so far is which lines can still match, and the next state if
none does. The lines are the bits of an int, so that one AND puts an answer to all of them.

Under `permute`, a line's conditions may be met in any order. It then has a bit for each selection
of its conditions that may be left to meet, and meeting one shifts that bit down. That takes at
most 256 bits, where the orders would take 40,320 lines.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from operator import itemgetter
from typing import TypeVar

from sparselife.geometry import Cell
from sparselife.rules.files.section import Section
from sparselife.rules.trees import ORDER, Nodes, Tree

Choice = frozenset[int]  # the states that a line allows one cell
Line = tuple[Choice, tuple[Choice, ...], int]  # the centre, the neighbours, and the next state
# For each choice and shift, the bits that live on, so shifted, if a cell's state is of that choice.
_Moves = dict[tuple[Choice, int], int]
_BITS_PER_STEP = 2048

Item = TypeVar("Item")


def tree_of_lines(
    lines: Sequence[Line], states: int, asked: Sequence[Cell], section: Section, *, permute: bool
) -> Tree:
    """Each line gives the neighbours in the order of `asked`. With no match, a cell stays."""
    section.spend_steps(sum(len(line[0]) for line in lines) // 4)
    lines_by_centre: list[list[Line]] = [[] for _ in range(states)]
    for line in lines:
        for centre in line[0]:
            lines_by_centre[centre].append(line)
    centres: dict[tuple[Line, ...], list[int]] = defaultdict(list)
    for centre, own in enumerate(lines_by_centre):
        centres[tuple(own)].append(centre)
    nodes, root = Nodes(section.spend_branches), [0] * states
    for shared, alike in centres.items():
        matcher = _Matcher(states, len(asked), nodes, section)
        matcher.add(shared, permute=permute)
        for centre in alike:
            root[centre] = matcher.node(0, matcher.start, centre)
    return nodes.tree(nodes[tuple(root)], [ORDER[0], *asked], states)


class _Matcher:
    """The lines for one state of the centre. Earlier lines have lower bits."""

    def __init__(self, states: int, depth: int, nodes: Nodes, section: Section) -> None:
        self.states, self.depth, self.nodes, self.section = states, depth, nodes, section
        self.start = 0
        self.outcomes = bytearray()  # the next state for each bit
        self.giving: dict[int, int] = defaultdict(int)  # the bits for each next state
        self.certain = [0] * (depth + 1)  # after so many answers, the bits that match any others
        self.questions: list[_Question] = []
        self.known: dict[tuple[int, int, int], int] = {}

    def add(self, lines: Sequence[Line], *, permute: bool) -> None:
        if permute:
            self._add_in_any_order(lines)
        else:
            self._add_in_order(lines)

    def _add_in_order(self, lines: Sequence[Line]) -> None:
        self.section.spend_steps(len(lines) * self.depth * (4 + len(lines) // _BITS_PER_STEP) // 16)
        self.outcomes.extend(line[2] for line in lines)
        self.giving.update(_bits_of_each(self.outcomes))
        self.start = self.certain[-1] = (1 << len(lines)) - 1
        anything = frozenset(range(self.states))
        for asked in reversed(range(self.depth)):
            bits = _bits_of_each(line[1][asked] for line in lines)
            self.certain[asked] = self.certain[asked + 1] & bits[anything]
            moves = {(choice, 0): mask for choice, mask in bits.items()}
            self.questions.insert(0, _Question(moves, self.states, self.section))

    def _add_in_any_order(self, lines: Sequence[Line]) -> None:
        moves: _Moves = defaultdict(int)
        certain, seen = 0, set()
        for _, around, outcome in lines:
            counts = Counter(around)
            self.section.spend_steps(len(around))
            if (conditions := frozenset(counts.items())) in seen:
                continue
            seen.add(conditions)
            first = len(self.outcomes)
            self.section.spend_steps(len(counts) * (1 + first // _BITS_PER_STEP))
            width, meetings = _selections(tuple(counts.values()))
            certain |= 1 << first
            for choice, (shift, bits) in zip(counts, meetings, strict=True):
                moves[choice, shift] |= bits << first
                if len(choice) == self.states:
                    certain |= sum(1 << left * shift for left in range(counts[choice] + 1)) << first
            self.start |= 1 << first + width - 1
            self.giving[outcome] |= (1 << width) - 1 << first
            self.outcomes.extend([outcome] * width)
        self.certain = [certain] * (self.depth + 1)
        self.questions = [_Question(moves, self.states, self.section)] * self.depth

    def node(self, asked: int, live: int, otherwise: int) -> int:
        """The node that follows so many answers, which these bits have survived."""
        if certain := live & self.certain[asked]:
            first = certain & -certain
            live, otherwise = live & first - 1, self.outcomes[first.bit_length() - 1]
        # The last lines make no difference if they give what would be given anyway.
        differing = live ^ live & self.giving[otherwise]
        if not differing:
            return self.constant(asked, otherwise)
        live &= (1 << differing.bit_length()) - 1
        number = self.known.get((asked, live, otherwise))
        if number is None:
            question, row = self.questions[asked], []
            self.section.spend_steps(question.cost * (1 + live.bit_length() // _BITS_PER_STEP))
            unmatched = self.constant(asked + 1, otherwise)
            for moves in question.answers:
                left = 0
                for shift, bits in moves:
                    left |= (live & bits) >> shift
                row.append(self.node(asked + 1, left, otherwise) if left else unmatched)
            number = self.known[asked, live, otherwise] = self.nodes[question.spread(row)]
        return number

    def constant(self, asked: int, outcome: int) -> int:
        """The node that leads to this next state, whatever the answers still to come."""
        if asked == self.depth:
            return outcome
        if (key := (asked, 0, outcome)) not in self.known:
            self.known[key] = self.nodes[(self.constant(asked + 1, outcome),) * self.states]
        return self.known[key]


class _Question:
    """What each answer does to the bits. States that no line tells apart are one answer."""

    def __init__(self, moves: _Moves, states: int, section: Section) -> None:
        by_shift: dict[int, list[int]] = defaultdict(lambda: [0] * states, {0: [0] * states})
        for (choice, shift), bits in moves.items():
            section.spend_steps(len(choice) * (1 + bits.bit_length() // _BITS_PER_STEP) // 8)
            masks = by_shift[shift]
            for state in choice:
                masks[state] |= bits
        numbers: dict[tuple[int, ...], int] = {}
        columns = zip(*by_shift.values(), strict=True)
        self.spread = itemgetter(*(numbers.setdefault(column, len(numbers)) for column in columns))
        self.answers = [
            [(shift, bits) for shift, bits in zip(by_shift, column, strict=True) if bits]
            for column in numbers
        ]
        self.cost = 2 + states // 32 + (len(numbers) + sum(map(len, self.answers))) // 4


def _bits_of_each(items: Iterable[Item]) -> dict[Item, int]:
    """For each distinct item, a bit for every place that it has."""
    bits: dict[Item, int] = defaultdict(int)
    for place, item in enumerate(items):
        bits[item] |= 1 << place
    return bits


@cache
def _selections(counts: tuple[int, ...]) -> tuple[int, list[tuple[int, int]]]:
    """Number the selections from conditions that each occur so many times, from none up to all.

    Give how many there are and, for each condition, by how much meeting it lowers the number, and
    the bits of the selections that have it.
    """
    selections = list(product(*(range(count + 1) for count in counts)))
    meetings, shift = [], len(selections)
    for place, count in enumerate(counts):
        shift //= count + 1
        meetings.append((shift, sum(1 << n for n, left in enumerate(selections) if left[place])))
    return len(selections), meetings
