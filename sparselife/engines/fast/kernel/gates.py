"""A generation by logic gates, for the rules that have a table: Life-like, B0 and Generations."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from sparselife.engines.fast.kernel.function import LONG, VECTOR, Function, Square, Value
from sparselife.engines.fast.kernel.layout import LANES, ROWS, SIDE, VECTOR_LANES, VECTORS
from sparselife.engines.jit import llvm
from sparselife.rules.circuits import AND_NOT, OR, XOR, Circuit, synthesise
from sparselife.rules.neighbourhoods import NEIGHBOURHOOD
from sparselife.rules.transitions import Transitions


class ByGates:
    def __init__(self, transitions: Transitions) -> None:
        self._circuits = [synthesise(table) for table in transitions.tables]
        self._states = transitions.states

    def step(self, f: Function, square: Square, generation: Value) -> Square:
        if self._states > 2:
            return self._step_and_age(f, square)
        if len(self._circuits) == 1:
            return _Gates(f, self._circuits[0], square).result()
        code, ends = f.code, []
        even = code.icmp_unsigned("==", code.and_(generation, LONG(1)), LONG(0))
        with code.if_else(even) as branches:
            for branch, circuit in zip(branches, self._circuits, strict=True):
                with branch:
                    ends.append((_Gates(f, circuit, square).result(), code.block))
        following = [code.phi(VECTOR) for _ in square]
        for vectors, block in ends:
            for phi, vector in zip(following, vectors, strict=True):
                phi.add_incoming(vector, block)
        return following

    def _step_and_age(self, f: Function, square: Square) -> Square:
        """The planes after the first count how long a cell has been dying."""
        code, most = f.code, self._states - 2

        def without(cells: Value, others: Value) -> Value:
            return code.and_(cells, code.not_(others))

        ages = [square[VECTORS + vector :: VECTORS] for vector in range(VECTORS)]
        dying = [reduce(code.or_, age) for age in ages]
        by_table = _Gates(f, self._circuits[0], list(map(without, square, dying))).result()
        following = list(square)
        for vector, age in enumerate(ages):
            alive = without(by_table[vector], dying[vector])
            oldest = reduce(code.and_, [bit for n, bit in enumerate(age) if most >> n & 1])
            ageing = carry = without(square[vector], code.or_(alive, oldest))
            following[vector] = code.or_(alive, ageing)
            for plane, bit in enumerate(age, 1):
                following[plane * VECTORS + vector] = code.xor(code.and_(bit, ageing), carry)
                carry = code.and_(carry, bit)
        return following


class _Gates:
    """Lays the circuit over a square's vectors, computing what several need only once."""

    def __init__(self, function: Function, circuit: Circuit, vectors: Sequence[Value]) -> None:
        self._function, self._circuit, self._vectors = function, circuit, vectors
        if not llvm.has_wide_vectors():  # LLVM would split them too, but run short of registers
            halves = range(LANES), range(LANES, VECTOR_LANES)
            self._vectors = [function.shuffle(v, v, half) for half in halves for v in vectors]
        self._values: dict[tuple[int, int], Value] = {}
        # A term is a signal moved onto row 0 where possible: a column, or a gate of two
        # (term, row) pairs. Signals that differ only in their row share a term.
        self._terms: list[Any] = [-1, 0, 1]
        self._signals = [(dx + 1, dy) for dx, dy, _ in NEIGHBOURHOOD]
        for operation, a, b in circuit.gates:
            (left, left_row), (right, right_row) = self._signals[a], self._signals[b]
            row = left_row if left_row == right_row else 0
            term = (operation, (left, left_row - row), (right, right_row - row))
            if term not in self._terms:
                self._terms.append(term)
            self._signals.append((self._terms.index(term), row))

    def result(self) -> list[Value]:
        term, row = self._signals[self._circuit.output]
        rows = [self._value(term, vector + row) for vector in range(len(self._vectors))]
        if len(rows) == VECTORS:
            return rows
        pairs = zip(rows[:VECTORS], rows[VECTORS:], strict=True)
        return [
            self._function.shuffle(first, second, range(VECTOR_LANES)) for first, second in pairs
        ]

    def _value(self, term: int, vector: int) -> Value:
        if (term, vector) not in self._values:
            self._values[term, vector] = self._compute(term, vector)
        return self._values[term, vector]

    def _compute(self, term: int, vector: int) -> Value:
        code, count = self._function.code, len(self._vectors)
        if not 0 <= vector < count:
            other, rows = self._value(term, vector % count), ROWS[: SIDE // count]
            lanes = [rows.index((row + vector - vector % count) % SIDE) for row in rows]
            return self._function.shuffle(other, other, lanes)
        if isinstance(dx := self._terms[term], int):
            cells = self._vectors[vector]
            return (code.shl if dx < 0 else code.lshr)(cells, cells.type(1)) if dx else cells
        operation, *operands = self._terms[term]
        left, right = (self._value(operand, vector + row) for operand, row in operands)
        if operation == AND_NOT:
            right = code.not_(right)
        return {OR: code.or_, XOR: code.xor}.get(operation, code.and_)(left, right)
