"""A generation by walking the rule's decision tree, cell by cell, over a byte for each."""

import ctypes
from functools import reduce

from llvmlite import ir

from sparselife.cells.strips import weight
from sparselife.engines.fast.kernel.function import (
    BYTE,
    LONG,
    VECTOR,
    WORD,
    Function,
    Square,
    Value,
)
from sparselife.engines.fast.kernel.layout import LEAF4_SIDE, ROWS, SIDE, VECTOR_LANES, VECTORS
from sparselife.rules.trees import Tree

_ROW = ir.VectorType(BYTE, SIDE)
_FLAGS = ir.VectorType(ir.IntType(1), SIDE)
_WORD_OF_ROW = ir.Constant(_ROW, [ROWS.index(row) for row in range(SIDE)])
_INNER_COLUMNS = (1 << SIDE - 1) - 2


def _row_of(byte: int) -> Value:
    return ir.Constant(_ROW, [byte] * SIDE)


class ByTree:
    """The code holds the tree's address, so this must live as long as the code does."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._address = ctypes.cast(ctypes.c_char_p(tree.data), ctypes.c_void_p).value

    def _outcome_at(self, f: Function, cell: Value, stride: int) -> Value:
        code, node = f.code, LONG(0)
        branches = code.inttoptr(LONG(self._address), WORD.as_pointer())
        for dx, dy in self._tree.offsets:
            state = code.load(f.byte(cell, dy * stride + dx))
            # The state's part of the address is added first, as it need not wait for the node.
            column = code.gep(branches, [code.zext(state, LONG)])
            node = code.zext(code.load(code.gep(column, [node])), LONG)
        return code.trunc(node, BYTE)

    def step(self, f: Function, square: Square, generation: Value) -> Square:
        """Spread the planes into bytes, walk the tree for each candidate, and gather them again."""
        code, planes = f.code, len(square) // VECTORS
        words, now, later = f.scratch(4 * SIDE * planes), f.scratch(SIDE**2), f.scratch(SIDE**2)
        for vector, cells in enumerate(square):
            f.store(cells, words, vector * VECTOR_LANES)

        def word(row: Value, plane: int) -> Value:
            place = code.zext(code.extract_element(_WORD_OF_ROW, row), LONG)
            return code.add(place, LONG(plane * SIDE))

        with f.repeat(LONG(SIDE), []) as row:
            flags = [code.bitcast(f.load(WORD, words, word(row, n)), _FLAGS) for n in range(planes)]
            parts = [code.select(on, _row_of(weight(n)), _row_of(0)) for n, on in enumerate(flags)]
            f.store(reduce(code.add, parts), f.item(now, row, SIDE // 4))
            f.store(_row_of(0), f.item(later, row, SIDE // 4))
        with f.repeat(LONG(SIDE - 2), []) as above:
            rows = [code.add(above, LONG(dy)) for dy in range(3)]
            near = reduce(code.or_, [f.load(WORD, words, word(row, 0)) for row in rows])
            near = reduce(code.or_, [near, code.shl(near, WORD(1)), code.lshr(near, WORD(1))])
            candidates = [code.zext(code.and_(near, WORD(_INNER_COLUMNS)), LONG)]
            count = code.ctpop(candidates[0])
            any_candidate = code.icmp_unsigned("!=", count, LONG(0))
            with code.if_then(any_candidate), f.repeat(count, candidates):
                column = code.cttz(candidates[0], ir.IntType(1)(1))
                place = code.add(code.mul(rows[1], LONG(SIDE)), column)
                state = self._outcome_at(f, code.add(now, place), SIDE)
                code.store(state, f.byte(code.add(later, place)))
                candidates[0] = code.and_(candidates[0], code.sub(candidates[0], LONG(1)))
        with f.repeat(LONG(SIDE), []) as row:
            states = f.load(_ROW, f.item(later, row, SIDE // 4))
            occupied = code.icmp_unsigned("!=", states, _row_of(0))
            digits = code.sub(states, code.zext(occupied, _ROW))
            for plane in range(planes):
                bits = code.and_(digits, _row_of(weight(plane))) if plane else states
                flags = code.icmp_unsigned("!=", bits, _row_of(0))
                f.store(code.bitcast(flags, WORD), words, word(row, plane))
        return [f.load(VECTOR, words, n * VECTOR_LANES) for n in range(len(square))]

    def step_leaves(self, f: Function) -> None:
        """Four leaves of 4x4 bytes, advanced one generation or two."""
        *quadrants, centre, generations, _ = f.args
        code, side = f.code, 2 * LEAF4_SIDE
        first, second = f.scratch(side**2), f.scratch(side**2)
        for quadrant, leaf in enumerate(quadrants):
            for y in range(LEAF4_SIDE):
                row = quadrant // 2 * LEAF4_SIDE + y
                f.store(f.load(WORD, leaf, y), first, 2 * row + quadrant % 2)

        def advance(source: Value, margin: int, target: Value, stride: int) -> None:
            """All but a margin of the square, a row at a time."""
            with f.repeat(LONG(side - 2 * margin), []) as y:
                row, into = f.item(source, y, side // 4), f.item(target, y, stride // 4)
                for x in range(side - 2 * margin):
                    cell = code.add(row, LONG(margin * side + margin + x))
                    code.store(self._outcome_at(f, cell, side), f.byte(into, x))

        twice = code.icmp_signed(">", generations, LONG(1))
        with code.if_then(twice, likely=True):
            advance(first, 1, code.add(second, LONG(side + 1)), side)
        advance(code.select(twice, second, first), 2, centre, LEAF4_SIDE)
        code.ret_void()
