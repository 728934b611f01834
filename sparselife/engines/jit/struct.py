"""State that Python and compiled code share.

Its arrays are flat memoryviews, because importing NumPy takes longer than most runs do.
"""

import contextlib
import ctypes
import mmap
import os
import struct
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, Final, Self

BYTE: Final = "B"
WORD: Final = "I"
LONG: Final = "q"
FLOAT: Final = "d"
ITEM_BYTES = {BYTE: 1, WORD: 4, LONG: 8, FLOAT: 8}

Bytes = Annotated[memoryview, BYTE]
Words = Annotated[memoryview, WORD]
Longs = Annotated[memoryview, LONG]
Floats = Annotated["memoryview[float]", FLOAT]

_CACHE_LINE = 64
_SMALL = 1 << 18
_HUGE_PAGE = 1 << 21
_VAST = 1 << 27


def zeros(count: int, item: Any) -> "memoryview[Any]":
    """An array of BYTEs, WORDs, LONGs or FLOATs that starts on a cache line.

    A large one comes straight from the system: it takes memory only as it is written, and gives
    all of it back when dropped.
    """
    size = count * ITEM_BYTES[item]
    if size < _SMALL:
        padded = memoryview(bytearray(size + _CACHE_LINE))
        start = -_address(padded) % _CACHE_LINE
        return padded[start : start + size].cast(item)
    try:
        pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE) if os.name == "posix" else mmap.mmap(-1, size)
    except OSError as error:
        raise MemoryError(f"could not allocate {size:,} bytes") from error
    if size >= _HUGE_PAGE:
        with contextlib.suppress(AttributeError, OSError):
            # Linux joins neighbouring mappings that are alike, and cannot fork if one outgrows the
            # machine's memory. An ordinary last page keeps the vast ones apart.
            advised = size - mmap.PAGESIZE if size >= _VAST else size
            pages.madvise(mmap.MADV_HUGEPAGE, 0, advised)
    return memoryview(pages).cast(item)


def longs(values: Iterable[int], count: int) -> Longs:
    """An array of `count` ints, or OverflowError if one does not fit."""
    try:
        return memoryview(bytearray(struct.pack(f"{count}{LONG}", *values))).cast(LONG)
    except struct.error as error:
        raise OverflowError(error) from None


def viewed_as(array: "memoryview[Any]", item: Any) -> "memoryview[Any]":
    """The same memory, as a flat array of other items."""
    return array.cast(BYTE).cast(item)


def _address(array: memoryview) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(array)) if array else 0


class Struct:
    """A C struct of 64-bit words, declared by annotations; all fields start as 0 or empty.

    Every field has two words. An array keeps its address and length there. It may be given as any
    writable, flat buffer of the right items, and is read back as a memoryview.
    """

    # Each field's first word and, for an array, the type of its items.
    layout: ClassVar[dict[str, tuple[int, str | None]]]

    def __init_subclass__(cls) -> None:
        cls.layout = {}
        for index, (name, element) in enumerate(_declared_fields(cls)):
            cls.layout[name] = (2 * index, element)
            setattr(
                cls,
                name,
                _array_field(name, 2 * index, element) if element else _int_field(2 * index),
            )

    def __init__(self, **fields: Any) -> None:
        self._words = (ctypes.c_int64 * (2 * len(self.layout)))()
        self._arrays: dict[str, memoryview] = {}
        self._as_parameter_ = ctypes.addressof(self._words)
        for name, value in fields.items():
            setattr(self, name, value)

    def copy(self, **fields: Any) -> Self:
        """With these fields changed. The other arrays are shared."""
        changed = type(self)()
        changed._arrays.update(self._arrays)
        ctypes.memmove(changed._words, self._words, ctypes.sizeof(self._words))
        for name, value in fields.items():
            setattr(changed, name, value)
        return changed

    def update(self, **fields: Any) -> None:
        """Set several fields at once: if an exception interrupts this, none of them is set."""
        self.__dict__ = self.copy(**fields).__dict__


def _declared_fields(cls: type) -> Iterator[tuple[str, str | None]]:
    for name, annotation in cls.__annotations__.items():
        yield name, None if annotation is int else annotation.__metadata__[0]


def _int_field(word: int) -> property:
    def get(self: Struct) -> int:
        value: int = self._words[word]
        return value

    def put(self: Struct, value: int) -> None:
        self._words[word] = value

    return property(get, put)


def _array_field(name: str, word: int, element: str) -> property:
    def get(self: Struct) -> memoryview:
        return self._arrays[name]

    def put(self: Struct, buffer: Any) -> None:
        array = memoryview(buffer)
        assert (array.format, array.ndim) == (element, 1)
        address = _address(array)
        self._arrays[name] = array
        self._words[word] = address
        self._words[word + 1] = len(array)

    return property(get, put)
