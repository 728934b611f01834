"""Reading the whole of a file, within a limit, and naming it in messages."""

import gzip
import os
import zlib
from typing import IO, Any

from sparselife.errors import FormatError, LimitError
from sparselife.support.limits import FILE_LIMIT, MAX_FILE_BYTES

Readable = str | os.PathLike[str] | IO[bytes] | IO[str]
_BLOCK_BYTES = 1 << 20


def source_name(source: Readable) -> str:
    """What messages call a path or an open file: always one line."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    name = os.fsdecode(path) if path and isinstance(path, str | os.PathLike) else "<file>"
    return name if name.isprintable() else repr(name)


def contents(file: Readable, name: str, most: int | None = None) -> bytes | str:
    """All that a path or an open file holds, or LimitError as soon as that proves too much."""
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened:
            check_size(os.fstat(opened.fileno()).st_size, name)
            return contents(opened, name)
    if not hasattr(file, "read"):
        raise TypeError(f"expected a path or an open file, not {file!r:.60}")
    blocks: list[Any] = []
    size = 0
    try:
        while block := file.read(_BLOCK_BYTES):
            size += len(block)
            check_size(size, name, most)
            blocks.append(block)
    except UnicodeError as error:
        message = f"cannot be read as text ({error}); open it in binary mode"
        raise FormatError(message, place=name) from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise FormatError(f"the gzip data is damaged or cut short: {error}", place=name) from None
    return "".join(blocks) if blocks and isinstance(blocks[0], str) else b"".join(blocks)


def check_size(size: int, name: str, most: int | None = None) -> None:
    if size > (most or MAX_FILE_BYTES):
        limit = f"{most >> 20} MiB" if most else FILE_LIMIT
        raise LimitError(
            f"too large: the limit for a file is {limit}; "
            "the same pattern as macrocell (.mc) may be far smaller",
            place=name,
        )
