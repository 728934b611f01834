import ctypes
import struct
import sys
from types import SimpleNamespace

import pytest

from sparselife.support.machine import default_max_memory

MIB = 1 << 20


def test_the_default_max_memory_on_windows_is_half_of_what_the_system_reports(monkeypatch):
    def global_memory_status(status):
        if struct.unpack_from("I", status) != (64,):
            return 0
        struct.pack_into("7Q", status, 8, 600 * MIB, *[MIB] * 6)
        return 1

    windll = SimpleNamespace(kernel32=SimpleNamespace(GlobalMemoryStatusEx=global_memory_status))
    with monkeypatch.context() as patch:
        patch.setattr(ctypes, "windll", windll, raising=False)
        patch.setattr(sys, "platform", "win32")
        memory = default_max_memory.__wrapped__()  # past the cache
    assert memory == 300 * MIB


@pytest.mark.parametrize("name", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_the_default_max_memory_is_half_of_a_ulimit(name, monkeypatch):
    resource = pytest.importorskip("resource")
    none, limits = resource.RLIM_INFINITY, {getattr(resource, name): 200 * MIB}
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (limits.get(kind, none), none))
    assert default_max_memory.__wrapped__() == 100 * MIB
