"""Patterns from and to files and text."""

from __future__ import annotations

from os import PathLike
from typing import IO

from sparselife import formats
from sparselife.body import as_cells
from sparselife.errors import LimitError
from sparselife.formats.document import Document
from sparselife.formats.reading import source_name
from sparselife.limits import MAX_PATTERN_CELLS
from sparselife.pattern import Pattern, blank_like
from sparselife.universe import Universe


def load(path_or_file: str | PathLike[str] | IO[bytes] | IO[str]) -> Pattern:
    """Read a pattern file, given as a path or an open file.

    RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell and apgcode are recognised by their
    content, gzipped or not. For a file too big for a Pattern, use `Universe.load`.
    """
    document = formats.read(path_or_file, max_cells=MAX_PATTERN_CELLS)
    try:
        return to_pattern(document)
    except LimitError as error:
        raise LimitError(f"{source_name(path_or_file)}: {error}") from None


def loads(text: str | bytes) -> Pattern:
    """Read a pattern from text or bytes, in any format that `load` reads."""
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise TypeError(f"loads takes text or bytes, not {text!r:.60}; load() reads a file")
    data = text if isinstance(text, str) else bytes(text)
    return to_pattern(formats.parse(data, max_cells=MAX_PATTERN_CELLS))


def save(pattern: Pattern | Universe, path: str | PathLike[str]) -> None:
    """Write a Pattern or a Universe atomically, in the format of the path's suffix.

    The suffixes are `.rle`, `.cells`, `.lif` or `.life` (Life 1.06) and `.mc`, each also with
    `.gz`. RLE and macrocell keep everything; the others take only unbounded B3/S23.
    """
    formats.write(to_document(pattern), path)


def dumps(pattern: Pattern | Universe, format: str = "rle") -> str:
    """The text that `save` would write: `format` is "rle", "cells", "life106" or "mc"."""
    return formats.render(to_document(pattern), format)


def to_pattern(document: Document) -> Pattern:
    return blank_like(document)._with(as_cells(document.body))


def to_document(pattern: Pattern | Universe) -> Document:
    if isinstance(pattern, Universe):
        return pattern._document()
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern or a Universe, not {pattern!r:.60}")
    labels = (pattern.name, pattern.author, pattern.comments)
    return Document(pattern.cells, pattern.rule, pattern.generation, *labels)
