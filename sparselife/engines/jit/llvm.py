"""The little of llvmlite that is needed to make machine code and load it."""

import os
import threading
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from sparselife.support.extras import check_version

check_version(llvmlite)

# llvmlite holds a lock of its own during every call, and a fork must not copy that lock held.
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def _processor() -> tuple[str, str]:
    """The processor's name and features, unless Numba's settings name others."""
    name, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
    if name:
        return name, features or ""
    if features is None:
        try:
            features = llvm.get_host_cpu_features().flatten()
        except RuntimeError:
            features = ""
    return llvm.get_host_cpu_name(), features


def has_wide_vectors() -> bool:
    """Whether its registers hold 512 bits."""
    with _lock:
        return "+avx512f" in _processor()[1]


def describe_target() -> str:
    """Everything about this machine that object code depends on."""
    with _lock:
        return repr((llvmlite.__version__, llvm.get_process_triple(), _processor()))


def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())


def target_machine() -> Any:
    name, features = _processor()
    return _target().create_target_machine(name, features, opt=3, codemodel="jitdefault", jit=True)


def assemble(assembly: str) -> bytes:
    """Turn LLVM assembly into object code, as written: no optimiser runs."""
    with _lock, target_machine() as machine, llvm.parse_assembly(assembly) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        code: bytes = machine.emit_object(module)
        return code


class Linked:
    """Object code in memory. Its `addresses` are good for as long as this is referenced."""

    def __init__(self, code: bytes, names: list[str]) -> None:
        # LLVM wants a module and a machine even to link. The module goes again, since compiling
        # it takes longer than linking does, and so any machine will do.
        with _lock, llvm.parse_assembly("") as empty:
            machine = _target().create_target_machine(jit=True)
            self._engine = llvm.create_mcjit_compiler(empty, machine)
            self._engine.remove_module(empty)
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
            self.addresses: dict[str, int] = {
                name: self._engine.get_function_address(name) for name in names
            }
