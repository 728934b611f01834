"""Turns a rule's table into a small circuit of AND, OR, XOR and AND-NOT gates.

A gate works on hundreds of cells at once, so the number of gates is the cost of a generation.

A signal is known by its truth table: a 512-bit int with a bit for each 3x3 arrangement. The
circuit starts as the nine cells and an adder that counts the neighbours. The rule is then built
by splitting it on one signal after another and reusing any signal that already fits. The order of
the splits matters, so a seeded search tries many and keeps the smallest circuit.
"""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sparselife.rules.neighbourhoods import ARRANGEMENTS, NEIGHBOURHOOD

INPUTS = len(NEIGHBOURHOOD)
AND, OR, XOR, AND_NOT = "and", "or", "xor", "and not"

_ALWAYS = (1 << ARRANGEMENTS) - 1
_SEARCH_EFFORT = 8_000  # gates built, over all attempts

# A literal is a signal's number, or ~number for its negation.
Literal = int


class Gate(NamedTuple):
    operation: str
    left: int
    right: int


class Circuit(NamedTuple):
    """Signals 0 to 8 are the cells of NEIGHBOURHOOD; gate i is signal 9 + i."""

    gates: Sequence[Gate]
    output: int

    def needed(self) -> set[int]:
        """The signals that the output depends on."""
        used = {self.output}
        for signal in range(self.output, INPUTS - 1, -1):
            if signal in used:
                used.update(self.gates[signal - INPUTS][1:])
        return used

    def cost(self) -> int:
        return sum(signal >= INPUTS for signal in self.needed())


def _truth_table(bits: Iterator[object]) -> int:
    return sum(1 << index for index, bit in enumerate(bits) if bit)


_CELLS = [_truth_table(index & bit for index in range(ARRANGEMENTS)) for _, _, bit in NEIGHBOURHOOD]


def synthesise(table: bytes, most_effort: int = _SEARCH_EFFORT) -> Circuit:
    """Try random orders for a third of the effort, and then small changes to the best one.

    With no effort at all it takes a millisecond, and goes by the count of neighbours.
    """
    alive = _truth_table(iter(table))
    rng = random.Random(0)
    if not most_effort:
        builder = _Builder(rng)
        return builder.finish(alive, builder.counting_order(), 1.0)
    best: tuple[int, Circuit, list[int], float] | None = None
    effort = 0
    while effort < most_effort:
        builder = _Builder(rng)
        if best is None or effort < most_effort // 3:
            order, xor_share = builder.random_order(), rng.choice((0.0, 0.5, 1.0))
        else:
            order, xor_share = list(best[2]), best[3]
            order.insert(rng.randrange(len(order)), order.pop(rng.randrange(len(order))))
        circuit = builder.finish(alive, order, xor_share)
        effort += len(circuit.gates)
        if best is None or circuit.cost() <= best[0]:
            best = (circuit.cost(), circuit, order, xor_share)
    assert best is not None
    return best[1]


class _Builder:
    """Every signal is 0 when all nine cells are dead, so no gate needs a NOT of its own."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._truths = list(_CELLS)
        self._gates: list[Gate] = []
        self._xor_share = 0.0  # how often a split joins its halves by XOR, not by AND and OR
        nw, n, ne, w, centre, e, sw, s, se = range(INPUTS)
        # The rows above and below are summed alike, so the kernel computes each sum only once.
        above, below = self._add(nw, ne, n), self._add(sw, se, s)
        ones, carry = self._add(above[0], below[0], self._xor(w, e))
        twos, fours = self._add(above[1], below[1], self._and(w, e))
        both = self._and(carry, twos)
        # The centre and the neighbour count, with the last carry left apart or added in.
        self._count_bits = (
            [centre, ones, carry, twos, fours],
            [centre, ones, self._xor(carry, twos), self._xor(fours, both), self._and(fours, both)],
        )

    def counting_order(self) -> list[int]:
        return [*self._count_bits[1][::-1], *range(INPUTS)]

    def random_order(self) -> list[int]:
        cells = self._rng.sample(range(INPUTS), INPUTS)
        count_bits = self._rng.choice(self._count_bits)
        first = self._rng.sample(count_bits, len(count_bits))
        return first + cells if self._rng.random() < 0.6 else cells

    def finish(self, alive: int, order: list[int], xor_share: float) -> Circuit:
        self._xor_share = xor_share
        output = self._build(alive, _ALWAYS ^ alive, order) if alive else self._xor(0, 0)
        return Circuit(self._gates, output)

    def _build(self, on: int, off: int, order: list[int]) -> Literal:
        """A literal that is 1 throughout `on` and 0 throughout `off`. Neither is empty."""
        care = on | off
        fitting = {truth & care: signal for signal, truth in enumerate(self._truths)}
        fitting |= {care ^ truth: ~signal for truth, signal in fitting.items()}
        if on in fitting:
            return fitting[on]
        for truth, literal in fitting.items():
            if truth ^ on in fitting:
                return self._xor(literal, fitting[truth ^ on])
        # A literal that covers all of one side and rules out much of the other costs one gate.
        left_on, cover_on = _tightest_cover(fitting, on, off)
        left_off, cover_off = _tightest_cover(fitting, off, on)
        if min(left_on, left_off) < self._rng.uniform(0.5, 0.9):
            if left_on <= left_off:
                return self._and(fitting[cover_on], self._build(on, off & cover_on, order))
            return ~self._and(fitting[cover_off], self._build(off, on & cover_off, order))
        return self._split(on, off, order)

    def _split(self, on: int, off: int, order: list[int]) -> Literal:
        """Shannon expansion: build the cases in which one signal is 0 and 1, and join them."""
        care = on | off
        pivot = next(signal for signal in order if self._truths[signal] & care not in (0, care))
        if self._rng.random() < 0.5:
            pivot = ~pivot
        inside, outside = self._truth(pivot), self._truth(~pivot)
        for side, region in ((pivot, inside), (~pivot, outside)):
            if not on & ~region:
                return self._and(side, self._build(on, off & region, order))
            if not off & ~region:
                return ~self._and(side, self._build(off, on & region, order))
        first = self._build(on & outside, off & outside, order)
        wrong = (self._truth(first) ^ on) & care
        if not wrong:
            return first
        if wrong == care & inside:
            return self._xor(first, pivot)
        if self._rng.random() < self._xor_share:
            repair = self._build(wrong, care & inside & ~wrong, order)
            return self._xor(first, self._and(pivot, repair))
        second = self._build(on & inside, off & inside, order)
        if not self._truth(first) & off:
            return self._or(first, self._and(pivot, second))
        if not self._truth(~first) & on:
            return self._and(first, self._or(~pivot, second))
        return self._or(self._and(~pivot, first), self._and(pivot, second))

    def _truth(self, literal: Literal) -> int:
        return self._truths[literal] if literal >= 0 else _ALWAYS ^ self._truths[~literal]

    def _add(self, a: Literal, b: Literal, c: Literal) -> tuple[Literal, Literal]:
        odd = self._xor(a, b)
        return self._xor(odd, c), self._or(self._and(a, b), self._and(odd, c))

    def _xor(self, a: Literal, b: Literal) -> Literal:
        return self._gate(XOR, a, b, self._truth(a) ^ self._truth(b))

    def _or(self, a: Literal, b: Literal) -> Literal:
        return ~self._and(~a, ~b)

    def _and(self, a: Literal, b: Literal) -> Literal:
        b, a = sorted((a, b))
        operation = OR if a < 0 else AND_NOT if b < 0 else AND
        return self._gate(operation, a, b, self._truth(a) & self._truth(b))

    def _gate(self, operation: str, a: Literal, b: Literal, truth: int) -> Literal:
        negated = truth & 1
        stored = _ALWAYS ^ truth if negated else truth
        if stored not in self._truths:
            self._gates.append(Gate(operation, max(a, ~a), max(b, ~b)))
            self._truths.append(stored)
        signal = self._truths.index(stored)
        return ~signal if negated else signal


def _tightest_cover(literals: dict[int, Literal], wanted: int, other: int) -> tuple[float, int]:
    """Of the truths that include `wanted`, the one with the least share of `other`."""
    covers = [((truth & other).bit_count(), truth) for truth in literals if not wanted & ~truth]
    count, truth = min(covers, default=(other.bit_count(), 0))
    return count / other.bit_count(), truth
