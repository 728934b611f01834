"""Machine instructions that Python has no spelling for. Only compiled code can call these."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sparselife.engines.jit.dialect import INT, SpanType, element_pointer

FLAGS_AT_ONCE = 64
BYTES_AT_ONCE = 32

_BYTE, _WORD = ir.IntType(8), ir.IntType(32)


def _on_ints(emit: Callable[..., Any]) -> Callable[..., int]:
    """Make an intrinsic of `emit(builder, *values)`, which takes and gives int64s."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *cgutils.unpack_tuple(builder, args[0]))

    def declare(_: Any, *args: Any) -> Any:
        return types.int64(types.StarArgTuple([types.int64] * len(args))), lower

    function: Callable[..., int] = intrinsic(declare)
    return function


def _on_element(extent: int = 1) -> Callable[[Callable[..., Any]], Callable[..., int]]:
    """Make an intrinsic `(array, index, *ints)` of `emit(builder, pointer, *values)`."""

    def decorate(emit: Callable[..., Any]) -> Callable[..., int]:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            index, *values = cgutils.unpack_tuple(builder, args[1])
            pointer = element_pointer(context, builder, signature.args[0], args[0], index, extent)
            return emit(builder, pointer, *values)

        def declare(_: Any, span: SpanType, *args: Any) -> Any:
            return types.int64(span, types.StarArgTuple([types.int64] * len(args))), lower

        function: Callable[..., int] = intrinsic(declare)
        return function

    return decorate


@_on_ints
def popcount(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_on_ints
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.false_bit)


@_on_ints
def bit_length(builder: Any, bits: Any) -> Any:
    return builder.sub(INT(64), builder.ctlz(bits, cgutils.false_bit))


@_on_ints
def mix(builder: Any, left: Any, right: Any) -> Any:
    """The two halves of a 128-bit product, folded together: a quick hash of two words."""
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    high = builder.trunc(builder.lshr(product, wide(64)), INT)
    return builder.xor(high, builder.trunc(product, INT))


@_on_ints
def call(builder: Any, address: Any, *args: Any) -> Any:
    """Call the C function at an address, discarding its result."""
    signature = ir.FunctionType(ir.VoidType(), [INT] * len(args))
    builder.call(builder.inttoptr(address, signature.as_pointer()), args)
    return INT(0)


@_on_element()
def address_of(builder: Any, pointer: Any) -> Any:
    return builder.ptrtoint(pointer, INT)


@_on_element()
def prefetch(builder: Any, pointer: Any) -> Any:
    signature = ir.FunctionType(ir.VoidType(), [_BYTE.as_pointer(), _WORD, _WORD, _WORD])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    for_reading, keep_close, data = _WORD(0), _WORD(3), _WORD(1)
    builder.call(
        function, [builder.bitcast(pointer, _BYTE.as_pointer()), for_reading, keep_close, data]
    )
    return INT(0)


@_on_element(FLAGS_AT_ONCE)
def take_flags(builder: Any, pointer: Any) -> Any:
    """Clear 64 bytes, and return a bit for each that had its top bit set."""
    flags = ir.VectorType(_BYTE, FLAGS_AT_ONCE)
    vector, zeros = builder.bitcast(pointer, flags.as_pointer()), ir.Constant(flags, None)
    bits = builder.bitcast(builder.icmp_signed("<", builder.load(vector, align=1), zeros), INT)
    with builder.if_then(builder.icmp_signed("!=", bits, INT(0))):
        builder.store(zeros, vector, align=1)
    return bits


@_on_element(BYTES_AT_ONCE)
def add_to_bytes(builder: Any, pointer: Any, bits: Any, amount: Any) -> Any:
    """Add an amount to each of 32 bytes whose bit is set."""
    row = ir.VectorType(_BYTE, BYTES_AT_ONCE)
    flags = builder.bitcast(builder.trunc(bits, _WORD), ir.VectorType(ir.IntType(1), BYTES_AT_ONCE))
    vector, zeros = builder.bitcast(pointer, row.as_pointer()), ir.Constant(row, None)
    first = builder.insert_element(zeros, builder.trunc(amount, _BYTE), _WORD(0))
    lanes = ir.Constant(ir.VectorType(_WORD, BYTES_AT_ONCE), None)
    amounts = builder.select(flags, builder.shuffle_vector(first, zeros, lanes), zeros)
    builder.store(builder.add(builder.load(vector, align=1), amounts), vector, align=1)
    return INT(0)


@_on_element()
def atomic_add(builder: Any, pointer: Any, amount: Any) -> Any:
    """Return the value from before the addition."""
    return builder.atomic_rmw("add", pointer, amount, "acq_rel")


@_on_element()
def atomic_load(builder: Any, pointer: Any) -> Any:
    item = pointer.type.pointee
    return builder.zext(builder.load_atomic(pointer, "acquire", align=item.width // 8), INT)


@_on_element()
def atomic_store(builder: Any, pointer: Any, value: Any) -> Any:
    item = pointer.type.pointee
    builder.store_atomic(builder.trunc(value, item), pointer, "release", align=item.width // 8)
    return INT(0)


@_on_element()
def compare_and_swap(builder: Any, pointer: Any, expected: Any, value: Any) -> Any:
    """Store the value only in place of the expected one, and return what was there."""
    expected, value = (builder.trunc(word, pointer.type.pointee) for word in (expected, value))
    outcome = builder.cmpxchg(pointer, expected, value, "acq_rel", "acquire")
    return builder.zext(builder.extract_value(outcome, 0), INT)
