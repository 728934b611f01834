"""How many cores and how much memory there are."""

import contextlib
import os
import struct
import sys
from functools import cache

_ASSUMED_MEMORY = 8 << 30  # where the system does not say
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def default_max_memory() -> int:
    try:
        memory = _physical_memory()
    except (AttributeError, ValueError, OSError):
        memory = _ASSUMED_MEMORY
    for path in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError), open(path, "rb") as limit:
            memory = min(memory, int(limit.read()))
    return min([memory, *_process_limits()]) // 2


def _process_limits() -> list[int]:
    """Those of `ulimit -v` and `ulimit -d`. A run that reached one would leave no room to save."""
    if sys.platform == "win32" or sys.platform == "emscripten":
        return []
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [limit for limit in limits if limit != resource.RLIM_INFINITY]


def _physical_memory() -> int:
    if sys.platform != "win32":
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    import ctypes

    layout = struct.Struct("I4xQ48x")  # of MEMORYSTATUSEX: its own size, and the physical total
    status = ctypes.create_string_buffer(layout.pack(layout.size, 0), layout.size)
    if not ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
        raise OSError("GlobalMemoryStatusEx failed")
    return int(layout.unpack(status.raw)[1])
