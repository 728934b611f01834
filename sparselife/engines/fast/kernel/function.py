"""Writing a function in LLVM's vector code, which LLVM lowers to whatever the processor has."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir

from sparselife.engines.fast.kernel.layout import LANES, VECTOR_LANES

Value = Any
Square = list[Value]  # the even rows and the odd rows, for each bit plane

LONG, WORD, HALF, BYTE = (ir.IntType(bits) for bits in (64, 32, 16, 8))
BAND, VECTOR = ir.VectorType(WORD, LANES), ir.VectorType(WORD, VECTOR_LANES)
_ALIGN = 4


def splat(word: int) -> Value:
    return ir.Constant(VECTOR, [word] * VECTOR_LANES)


class Function:
    """A function under construction. Its arguments are all int64s: addresses and counts."""

    def __init__(self, module: Any, name: str, arity: int) -> None:
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), [LONG] * arity), name)
        function.attributes.add("nounwind")
        self.args = function.args
        self.code = ir.IRBuilder(function.append_basic_block())

    def _pointer(self, kind: Any, address: Value, word: Value | int) -> Value:
        first = self.code.inttoptr(address, WORD.as_pointer())
        index = LONG(word) if isinstance(word, int) else word
        return self.code.bitcast(self.code.gep(first, [index]), kind.as_pointer())

    def load(self, kind: Any, address: Value, word: Value | int = 0) -> Value:
        return self.code.load(self._pointer(kind, address, word), align=_ALIGN)

    def store(self, value: Value, address: Value, word: Value | int = 0) -> None:
        self.code.store(value, self._pointer(value.type, address, word), align=_ALIGN)

    def byte(self, address: Value, offset: int = 0) -> Value:
        """A pointer to the byte that lies so many bytes after an address."""
        first = self.code.inttoptr(address, BYTE.as_pointer())
        return self.code.gep(first, [LONG(offset)])

    def scratch(self, size: int) -> Value:
        """The address of so many bytes on the stack."""
        with self.code.goto_entry_block():
            space = self.code.alloca(ir.ArrayType(WORD, size // 4))
            return self.code.ptrtoint(space, LONG)

    def item(self, address: Value, index: Value, words: int) -> Value:
        """The address of an item in an array whose items are `words` long."""
        index = self.code.zext(index, LONG)
        return self.code.add(address, self.code.mul(index, LONG(4 * words)))

    def shuffle(self, first: Value, second: Value, lanes: Sequence[int]) -> Value:
        mask = ir.Constant(ir.VectorType(WORD, len(lanes)), list(lanes))
        return self.code.shuffle_vector(first, second, mask)

    def broadcast(self, word: Value, lanes: int = LANES) -> Value:
        single = self.code.insert_element(ir.Constant(BAND, ir.Undefined), word, WORD(0))
        return self.shuffle(single, single, [0] * lanes)

    def lane_bits(self, flags: Value) -> Value:
        return self.code.zext(self.code.bitcast(flags, ir.IntType(LANES)), WORD)

    @contextmanager
    def repeat(self, count: Value, carried: list[Value]) -> Iterator[Value]:
        """Loop `count` times, at least once. The body replaces the items of `carried`."""
        code, before = self.code, self.code.block
        body = code.append_basic_block()
        code.branch(body)
        code.position_at_end(body)
        initial = [LONG(0), *carried]
        phis = [code.phi(value.type) for value in initial]
        carried[:] = phis[1:]
        yield phis[0]
        done = code.add(phis[0], LONG(1))
        for phi, first, later in zip(phis, initial, [done, *carried], strict=True):
            phi.add_incoming(first, before)
            phi.add_incoming(later, code.block)
        after = code.append_basic_block()
        code.cbranch(code.icmp_signed("<", done, count), body, after)
        code.position_at_end(after)
