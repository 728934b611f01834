"""Patterns from and to files and text."""

from __future__ import annotations

from os import PathLike
from typing import IO

from sparselife.cells.document import Document
from sparselife.errors import LimitError
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.sources import storage
from sparselife.support.limits import MAX_PATTERN_CELLS
from sparselife.support.reading import source_name
from sparselife.universe import Universe, world_of


def load(
    path_or_file: str | PathLike[str] | IO[bytes] | IO[str], *, keep_states: bool = False
) -> Pattern:
    """Read a pattern file, given as a path or an open file.

    RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, apgcode and older formats are recognised
    by their content, gzipped or not, and so are drawings, matrices and lists of coordinates. For a
    file too big for a Pattern, use `Universe.load`.

    LifeHistory and its like are read as two-state, with the odd states live. `keep_states` keeps
    their marks and walls. Other multi-state rules always keep their states.
    """
    document = storage.read(path_or_file, max_cells=MAX_PATTERN_CELLS, keep_states=keep_states)
    try:
        return pattern_of(document)
    except LimitError as error:
        raise LimitError(f"{source_name(path_or_file)}: {error}") from None


def loads(text: str | bytes, *, keep_states: bool = False) -> Pattern:
    """Read a pattern from text or bytes, in any format and in the way that `load` reads."""
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise TypeError(f"loads takes text or bytes, not {text!r:.60}; load() reads a file")
    data = text if isinstance(text, str) else bytes(text)
    return pattern_of(storage.parse(data, max_cells=MAX_PATTERN_CELLS, keep_states=keep_states))


def save(pattern: Pattern | Universe, path: str | PathLike[str]) -> None:
    """Write a Pattern or a Universe atomically, in the format of the path's suffix.

    The suffixes are `.rle`, `.cells`, `.lif` or `.life` (Life 1.06) and `.mc`, each also with
    `.gz`. RLE and macrocell keep everything; the others take only unbounded B3/S23.
    """
    storage.write(snapshot_of(pattern), path)


def dumps(pattern: Pattern | Universe, format: str = "rle") -> str:
    """The text that `save` would write: `format` is "rle", "cells", "life106" or "mc"."""
    return storage.render(snapshot_of(pattern), format)


def snapshot_of(pattern: Pattern | Universe) -> Document:
    if isinstance(pattern, Universe):
        return world_of(pattern).snapshot()
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern or a Universe, not {pattern!r:.60}")
    return document_of(pattern)
