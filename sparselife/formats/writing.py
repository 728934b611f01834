"""From a Document to a file or text."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator

import attrs

from sparselife.cells.accelerator import FindAccelerator, no_accelerator
from sparselife.cells.document import Document
from sparselife.errors import FormatError, LimitError
from sparselife.formats import apgcode, life106, macrocell, plaintext, rle
from sparselife.rule import LIFE, Rule
from sparselife.support.atomic import atomic_write
from sparselife.support.limits import FILE_LIMIT, MAX_FILE_BYTES

_BLOCK_BYTES = 1 << 20
_GZIP_HEADER = 16 + zlib.MAX_WBITS  # with no name or time, so equal patterns give equal files


@attrs.frozen
class _Format:
    title: str
    writer: Callable[[Document, FindAccelerator], Iterator[str]]
    holds_rule: bool

    def write(self, document: Document, find_accelerator: FindAccelerator) -> Iterator[str]:
        self.check_rule(document.rule)
        return self.writer(apgcode.without_false_codes(document), find_accelerator)

    def check_rule(self, rule: Rule) -> None:
        if not self.holds_rule and rule != Rule.parse(LIFE):
            raise FormatError(
                f"{self.title} has no place for a rule, so {rule} would be lost; "
                "save as .rle or .mc"
            )


_RLE = _Format("RLE", rle.write, holds_rule=True)
_PLAINTEXT = _Format("plaintext", lambda document, _: plaintext.write(document), holds_rule=False)
_LIFE_106 = _Format("Life 1.06", lambda document, _: life106.write(document), holds_rule=False)
_MACROCELL = _Format("macrocell", macrocell.write, holds_rule=True)
_BY_SUFFIX = {
    "rle": _RLE,
    "cells": _PLAINTEXT,
    "lif": _LIFE_106,
    "life": _LIFE_106,
    "mc": _MACROCELL,
}
_BY_NAME = _BY_SUFFIX | {"plaintext": _PLAINTEXT, "life106": _LIFE_106, "macrocell": _MACROCELL}


def render(
    document: Document, format: str, *, find_accelerator: FindAccelerator = no_accelerator
) -> str:
    """The document as text in the named format."""
    return b"".join(_blocks(_by_name(format).write(document, find_accelerator))).decode()


def write(
    document: Document,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    find_accelerator: FindAccelerator = no_accelerator,
) -> None:
    """Save atomically, by default in the format of the suffix."""
    blocks = _blocks(_by_name(format or format_of(path)).write(document, find_accelerator))
    with atomic_write(path) as file:
        if os.fsdecode(path).lower().endswith(".gz"):
            compressor = zlib.compressobj(wbits=_GZIP_HEADER)
            file.writelines(map(compressor.compress, blocks))
            file.write(compressor.flush())
        else:
            file.writelines(blocks)


def check_format(format: str, rule: Rule) -> None:
    """Raise now what writing would for this format and rule, whatever the cells."""
    _by_name(format).check_rule(rule)


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a path's suffix asks for."""
    name = os.path.basename(os.fsdecode(path)).lower()
    _, dot, suffix = name.removesuffix(".gz").rpartition(".")
    if not dot or suffix not in _BY_SUFFIX:
        suffixes = ", ".join(f".{known}" for known in _BY_SUFFIX)
        raise FormatError(
            f"cannot tell what format to write from the suffix of {os.fsdecode(path)!r}; "
            f"use one of {suffixes}, with or without .gz"
        )
    return suffix


def _by_name(format: str) -> _Format:
    if not isinstance(format, str):
        raise TypeError(f"format must be a string such as 'rle', not {format!r:.60}")
    chosen = _BY_NAME.get(format.lower().replace(".", "").replace(" ", ""))
    if chosen is None:
        raise FormatError(f"cannot write the format {format!r}; use one of {', '.join(_BY_NAME)}")
    return chosen


def _blocks(texts: Iterable[str]) -> Iterator[bytes]:
    """Encode a writer's text in large blocks, refusing more than a reader would take."""
    block, written = bytearray(), 0
    for text in texts:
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
