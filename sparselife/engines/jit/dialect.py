"""Teaches Numba about `Struct`s. Only the compiler process imports this.

In compiled code every integer is an int64, whatever array it came from, and arrays are bare
spans: no reference counts, no negative indices. With NUMBA_BOUNDSCHECK=1 an index out of range
stops the process.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_jitable,
    register_model,
    type_callable,
)

from sparselife.engines.jit.struct import BYTE, FLOAT, LONG, WORD, Struct

Function = TypeVar("Function", bound=Callable[..., Any])

INT = ir.IntType(64)
_ELEMENTS = {BYTE: types.uint8, WORD: types.uint32, LONG: types.int64, FLOAT: types.float64}
entry_points: list[Callable[..., int]] = []


def compiled(function: Function) -> Function:
    """Mark a function that compiled code calls. It is always inlined."""
    return cast(Function, register_jitable(error_model="numpy")(function))


def exported(function: Function) -> Function:
    """Mark a function that Python calls. It takes Structs and ints, and returns an int."""
    entry_points.append(function)
    return compiled(function)


class SpanType(types.Type):
    def __init__(self, element: str) -> None:
        self.element = _ELEMENTS[element]
        self.loaded = types.float64 if element == FLOAT else types.int64
        super().__init__(f"Span[{self.element}]")


class StructType(types.Type):
    def __init__(self, struct: type[Struct]) -> None:
        self.layout = struct.layout
        super().__init__(f"{struct.__module__}.{struct.__name__}")

    def field_type(self, name: str) -> Any:
        element = self.layout[name][1]
        return SpanType(element) if element else types.int64


@register_model(SpanType)
@register_model(StructType)
class _WordPointer(models.PrimitiveModel):
    """A struct is a pointer to its words, and a span a pointer to its own two."""

    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, INT.as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        return struct.field_type(name)


def access_of(place: str, access: Any) -> Any:
    """Tell LLVM that a load or store is of a "field" or an "element", which never overlap."""
    node = access.module.add_metadata
    kind = node([place, node(["sparselife"]), INT(0)])
    access.set_metadata("tbaa", node([kind, kind, INT(0)]))
    return access


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct: StructType, words: Any, name: str) -> Any:
    word, element = struct.layout[name]
    field = builder.gep(words, [INT(word)])
    return field if element else access_of("field", builder.load(field))


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    word, element = signature.args[0].layout[name]
    assert element is None, "only Python may replace an array"
    value = context.cast(builder, args[1], signature.args[1], types.int64)
    access_of("field", builder.store(value, builder.gep(args[0], [INT(word)])))


def element_pointer(
    context: Any, builder: Any, span_type: SpanType, span: Any, index: Any, extent: int = 1
) -> Any:
    """Emit the address of `extent` elements from `index` on."""
    if config.BOUNDSCHECK:
        length = builder.load(builder.gep(span, [INT(1)]))
        beyond = builder.icmp_signed(">", builder.add(index, INT(extent)), length)
        with builder.if_then(builder.or_(beyond, builder.icmp_signed("<", index, INT(0)))):
            trap = ir.FunctionType(ir.VoidType(), [])
            builder.call(cgutils.get_or_insert_function(builder.module, trap, "llvm.trap"), [])
    address = builder.load(span)
    # Arrays are replaced only between calls, so LLVM may keep their addresses in registers.
    address.set_metadata("invariant.load", builder.module.add_metadata([]))
    first = builder.inttoptr(address, context.get_data_type(span_type.element).as_pointer())
    return builder.gep(first, [index], inbounds=True)


@type_callable(operator.getitem)
def _type_get_item(_: Any) -> Any:
    return lambda span, index: span.loaded if isinstance(span, SpanType) else None


@type_callable(operator.setitem)
def _type_set_item(_: Any) -> Any:
    return lambda span, index, value: types.void if isinstance(span, SpanType) else None


@lower_builtin(operator.getitem, SpanType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    span = signature.args[0]
    value = access_of("element", builder.load(element_pointer(context, builder, span, *args)))
    return context.cast(builder, value, span.element, span.loaded)


@lower_builtin(operator.setitem, SpanType, types.Integer, types.Number)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    span = signature.args[0]
    value = context.cast(builder, args[2], signature.args[2], span.element)
    access_of("element", builder.store(value, element_pointer(context, builder, span, *args[:2])))
    return context.get_dummy_value()
