"""Vectors of 64 of an array's elements, whose arithmetic wraps round. Only for compiled code."""

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from sparselife.engines.jit.dialect import INT, SpanType, access_of, compiled, element_pointer

LANES = 64

_FLAGS, _ORDER = (ir.VectorType(ir.IntType(bits), LANES) for bits in (1, 32))


class _VectorType(types.Type):
    def __init__(self, span: SpanType) -> None:
        self.vector = ir.VectorType(ir.IntType(span.element.bitwidth), LANES)
        super().__init__(f"Vector[{span.element}]")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: _VectorType) -> None:
        super().__init__(manager, numba_type, numba_type.vector)


_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def _pointer(context: Any, builder: Any, span: SpanType, args: Any) -> Any:
    first = element_pointer(context, builder, span, args[0], args[1], LANES)
    return builder.bitcast(first, _VectorType(span).vector.as_pointer())


def _everywhere(builder: Any, vector: ir.VectorType, value: Any) -> Any:
    zeros = ir.Constant(vector, None)
    first = builder.insert_element(zeros, builder.trunc(value, vector.element), INT(0))
    return builder.shuffle_vector(first, zeros, ir.Constant(_ORDER, None))


@_intrinsic
def load(_: Any, span: SpanType, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return access_of("element", builder.load(_pointer(context, builder, span, args), align=1))

    return _VectorType(span)(span, types.int64), lower


@_intrinsic
def store(_: Any, span: SpanType, index: Any, vector: _VectorType) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        access_of(
            "element", builder.store(args[2], _pointer(context, builder, span, args), align=1)
        )

    return types.void(span, types.int64, vector), lower


@_intrinsic
def spread(_: Any, like: SpanType, bits: Any, value: Any) -> Any:
    """A vector of an array's type, with the value wherever a bit is set and 0 elsewhere."""
    result = _VectorType(like)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.bitcast(args[1], _FLAGS)
        values = _everywhere(builder, result.vector, args[2])
        return builder.select(flags, values, ir.Constant(result.vector, None))

    return result(like, types.int64, types.int64), lower


@_intrinsic
def add(_: Any, total: _VectorType, vector: _VectorType, times: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        factors = _everywhere(builder, total.vector, args[2])
        return builder.add(args[0], builder.mul(args[1], factors))

    return total(total, vector, types.int64), lower


@_intrinsic
def running_sums(_: Any, previous: _VectorType, vector: _VectorType, step: Any) -> Any:
    """Of the elements that are 1 or 2 apart, going on from those of the previous vector."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def taken(source: Any, lanes: Iterable[int]) -> Any:
            """A negative lane gives 0."""
            order = ir.Constant(_ORDER, [n if n >= 0 else LANES for n in lanes])
            return builder.shuffle_vector(source, ir.Constant(vector.vector, None), order)

        options = []
        for apart in (1, 2):
            sums = args[1]
            # Blocks double in size. Each lane of a second half adds the first half's last sum.
            for half in (n for n in (1, 2, 4, 8, 16, 32) if n >= apart):
                lasts = [
                    n // half * half - apart + n % apart if n & half else -1 for n in range(LANES)
                ]
                sums = builder.add(sums, taken(sums, lasts))
            carried = taken(args[0], [LANES - apart + lane % apart for lane in range(LANES)])
            options.append(builder.add(sums, carried))
        return builder.select(builder.icmp_signed("==", args[2], INT(1)), *options)

    return vector(vector, vector, types.int64), lower


@_intrinsic
def above(_: Any, vector: _VectorType, value: Any) -> Any:
    """A bit for each element that is greater than the value."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.icmp_unsigned(">", args[0], _everywhere(builder, vector.vector, args[1]))
        # Empty assembly hides where the bits came from. LLVM would otherwise turn later logic on
        # them back into logic on vectors of flags, which most processors do one flag at a time.
        bits = builder.bitcast(flags, INT)
        return builder.asm(ir.FunctionType(INT, [INT]), "", "=r,0", [bits], side_effect=False)

    return types.int64(vector, types.int64), lower


@compiled
def add_where(array: memoryview, first: int, bits: int, amount: int) -> None:
    """Add an amount to each of 64 elements whose bit is set."""
    store(array, first, add(load(array, first), spread(array, bits, amount), 1))
