"""Compiling the exported functions of some modules into one object file, with Numba."""

import json
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, get_type_hints

import llvmlite.binding as llvm
from numba import cfunc, types

from sparselife.engines.jit import cache, dialect
from sparselife.engines.jit.llvm import target_machine

# Numba reports an exception by first taking the GIL. Our code raises none, but LLVM cannot always
# tell; making that call a dead end removes everything after it that would need Numba's runtime.
_NO_EXCEPTIONS = """
declare void @llvm.trap()
define void @numba_gil_ensure(ptr %state) noreturn {
    call void @llvm.trap()
    unreachable
}
"""


def compile_library(modules: tuple[str, ...]) -> bytes:
    """A line of JSON that gives each function's number of arguments, and then the object code."""
    for name in modules:
        import_module(name)
    _check_fingerprinted()
    entries = [entry for entry in dialect.entry_points if entry.__module__.startswith(modules)]
    machine = target_machine()
    module = llvm.parse_assembly(_NO_EXCEPTIONS)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for function in entries:
        module.link_in(_compile_function(function))
    module.get_function("numba_gil_ensure").linkage = "internal"
    arities = {entry.__name__: entry.__code__.co_argcount for entry in entries}
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    _check_self_contained(module)
    code: bytes = machine.emit_object(module)
    return json.dumps(arities).encode() + b"\n" + code


def _compile_function(function: Callable[..., int]) -> Any:
    hints = get_type_hints(function)
    del hints["return"]
    arguments = [
        types.int64 if hint is int else dialect.StructType(hint) for hint in hints.values()
    ]
    callback = cfunc(types.int64(*arguments), error_model="numpy")(function)
    module = llvm.parse_assembly(callback.inspect_llvm())
    # Hiding all but the entry point lets LLVM drop what ties the code to Numba's runtime.
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == callback.native_name:
            symbol.name = function.__name__
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    # Numba could inline too, but it would do so again for each caller of each caller.
    for symbol in module.functions:
        if symbol.linkage.name == "internal" and b"noinline" not in b"".join(symbol.attributes):
            symbol.add_function_attribute("alwaysinline")
    return module


def _check_self_contained(module: Any) -> None:
    needed = [
        symbol.name
        for symbol in (*module.functions, *module.global_variables)
        if symbol.is_declaration and not symbol.name.startswith("llvm.")
    ]
    if needed:
        raise RuntimeError(f"compiled code must stand alone, but it uses {needed}")


def _check_fingerprinted() -> None:
    """Compiled code bakes in constants from whatever it imports, so the cache must know of all."""
    for name in sys.modules:
        if name.startswith("sparselife.") and name.split(".")[1] in cache.NOT_COMPILED:
            raise RuntimeError(f"compiled code must not import {name}")
