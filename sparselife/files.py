"""Patterns from and to files and text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from os import PathLike
from typing import IO

from sparselife import formats
from sparselife.errors import SparseLifeError, warn
from sparselife.pattern import Pattern, pattern_of
from sparselife.sources import collections, resolver
from sparselife.support.folders import File, files_at, files_in
from sparselife.universe import Universe, snapshot_of


def load(
    path_or_file: str | PathLike[str] | IO[bytes] | IO[str], *, keep_states: bool = True
) -> Pattern:
    """Read a pattern file, given as a path or an open file.

    RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, apgcode and older formats are recognised
    by their content, gzipped, zipped or not, and so are drawings, matrices and lists of
    coordinates. For a file too big for a Pattern, use `Universe.load`.

    With `keep_states=False` the result is the `live()` of what was read, without marks or walls.
    """
    return pattern_of(collections.read(path_or_file, formats.Options(keep_states=keep_states)))


def loads(text: str | bytes, *, keep_states: bool = True) -> Pattern:
    """Read a pattern from text or bytes, in any format and in the way that `load` reads."""
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise TypeError(f"loads takes text or bytes, not {text!r:.60}; load() reads a file")
    data = text if isinstance(text, str) else bytes(text)
    return pattern_of(collections.parse(data, formats.Options(keep_states=keep_states)))


def load_all(path_or_file: str | PathLike[str] | IO[bytes] | IO[str]) -> Iterator[Pattern]:
    """Every pattern of a file, a zip archive or a folder, lazily and in order.

    One that cannot be read is warned of by name, and the rest go on. A pattern in a folder or an
    archive that has no name gets its file's.
    """
    if isinstance(path_or_file, str | PathLike):
        return _patterns(files_at(os.fsdecode(path_or_file)))
    return _patterns(files_in(path_or_file))


def _patterns(files: Iterable[File]) -> Iterator[Pattern]:
    for entry in collections.entries(files):
        try:
            pattern = pattern_of(entry.read())
        except SparseLifeError as error:
            warn(f"skipped {error}")
        else:
            yield pattern


def named(name: str) -> Pattern:
    """A pattern from the catalogue, such as `named("Gosper glider gun")`.

    Case and punctuation are ignored, and common aliases work. `names()` lists the catalogue.
    The names that a census gives to other common objects work too.
    Any other name is sought among the files of the folders and zip archives in SPARSELIFE_PATH.
    """
    return pattern_of(collections.first_of([resolver.file_named(name)]))


def save(pattern: Pattern | Universe, path: str | PathLike[str]) -> None:
    """Write a Pattern or a Universe atomically, in the format of the path's suffix.

    The suffixes are `.rle`, `.cells`, `.lif` or `.life` (Life 1.06) and `.mc`, each also with
    `.gz`. RLE and macrocell keep everything; the others take only unbounded B3/S23.
    """
    formats.write(snapshot_of(pattern), path)


def dumps(pattern: Pattern | Universe, format: str = "rle") -> str:
    """The text that `save` would write: `format` is "rle", "cells", "life106" or "mc"."""
    return formats.render(snapshot_of(pattern), format)
