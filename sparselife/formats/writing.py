"""From a Document to a file or text."""

import os
import zlib
from collections.abc import Callable, Iterator

from sparselife.cells.document import Document
from sparselife.errors import FormatError, LimitError
from sparselife.formats import apgcode, life106, macrocell, plaintext, rle
from sparselife.rule import CONWAY, Rule
from sparselife.support.atomic import atomic_write
from sparselife.support.limits import FILE_LIMIT, MAX_FILE_BYTES

_BLOCK_BYTES = 1 << 20
_GZIP_HEADER = 16 + zlib.MAX_WBITS  # with no name or time, so equal patterns give equal files

_WRITERS: dict[str, Callable[[Document], Iterator[str]]] = {
    "rle": rle.write,
    "cells": plaintext.write,
    "lif": life106.write,
    "mc": macrocell.write,
}
_WITHOUT_RULE = {"cells": "plaintext", "lif": "Life 1.06"}  # the formats, and what errors call them
_SUFFIXES = (*_WRITERS, "life")
_OTHER_NAMES = {"life": "lif", "plaintext": "cells", "life106": "lif", "macrocell": "mc"}


def render(document: Document, format: str) -> str:
    """The document as text in the named format."""
    return b"".join(_blocks(document, check_format(format, document.rule))).decode()


def write(document: Document, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Save atomically, by default in the format of the suffix."""
    blocks = _blocks(document, check_format(format or format_of(path), document.rule))
    with atomic_write(path) as file:
        if os.fsdecode(path).lower().endswith(".gz"):
            compressor = zlib.compressobj(wbits=_GZIP_HEADER)
            file.writelines(map(compressor.compress, blocks))
            file.write(compressor.flush())
        else:
            file.writelines(blocks)


def check_format(format: str, rule: Rule) -> str:
    """The usual suffix of a format, or the reason why no pattern of this rule can be saved so."""
    if not isinstance(format, str):
        raise TypeError(f"format must be a string such as 'rle', not {format!r:.60}")
    name = format.lower().replace(".", "").replace(" ", "")
    if (suffix := _OTHER_NAMES.get(name, name)) not in _WRITERS:
        known = ", ".join([*_WRITERS, *_OTHER_NAMES])
        raise FormatError(f"cannot write the format {format!r}; use one of {known}")
    if suffix in _WITHOUT_RULE and rule != CONWAY:
        raise FormatError(
            f"{_WITHOUT_RULE[suffix]} has no place for a rule, so {rule} would be lost; "
            "save as .rle or .mc"
        )
    return suffix


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a path's suffix asks for."""
    name = os.path.basename(os.fsdecode(path)).lower()
    _, dot, suffix = name.removesuffix(".gz").rpartition(".")
    if not dot or suffix not in _SUFFIXES:
        suffixes = ", ".join(f".{known}" for known in _SUFFIXES)
        raise FormatError(
            f"cannot tell what format to write from the suffix of {os.fsdecode(path)!r}; "
            f"use one of {suffixes}, with or without .gz"
        )
    return suffix


def _blocks(document: Document, format: str) -> Iterator[bytes]:
    """Encode a writer's text in large blocks, refusing more than a reader would take."""
    block, written = bytearray(), 0
    for text in _WRITERS[format](apgcode.without_false_codes(document)):
        block += text.encode()
        if written + len(block) > MAX_FILE_BYTES:
            raise LimitError(
                f"the file would exceed {FILE_LIMIT}, the most that can be read back; "
                "macrocell (.mc) is the most compact format"
            )
        if len(block) >= _BLOCK_BYTES:
            yield bytes(block)
            written += len(block)
            block.clear()
    yield bytes(block)
