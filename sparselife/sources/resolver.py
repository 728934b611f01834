"""Opening a pattern: from a path, a name or the pattern's own text to the files that hold it.

`named`, the commands and the editor all come this way.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import attrs

from sparselife.cells.document import Document
from sparselife.errors import FormatError, SparseLifeError
from sparselife.formats import Options, scan
from sparselife.sources import catalogue, collections
from sparselife.sources.collections import Entry, may_hold_patterns, stem_of
from sparselife.support import search_path
from sparselife.support.folders import File, files_at, files_in, files_of

STANDARD_INPUT = "-"

_BEST_SUFFIXES = (".rle", ".mc")  # these keep the rule, which a `.cells` twin cannot


def first(text: str, how: Options) -> Document:
    """The pattern that a command's argument stands for."""
    return collections.first_of(files_for(text, folders=False), how)


def entries(text: str, how: Options) -> Iterator[Entry]:
    """Every pattern of a command's argument. Any failure is left for an Entry to raise."""
    try:
        found = collections.entries(files_for(text, folders=True), how)
        empty = FormatError("it holds no pattern files", place=text)
        first = next(found, None) or Entry.refused(text, empty)
        yield attrs.evolve(first, place=text) if first.alone and "\n" not in text else first
        yield from found
    except (SparseLifeError, OSError) as error:
        yield Entry.refused(text, error)


def files_for(text: str, *, folders: bool) -> Iterable[File]:
    """The first of these that fits: standard input, a path, a pattern's own text, and a name."""
    if text == STANDARD_INPUT:
        if sys.stdin is None:
            raise FormatError("standard input is closed")
        return files_in(getattr(sys.stdin, "buffer", sys.stdin))
    # Names ignore punctuation, but a missing ./glider must not turn into the catalogue's.
    has_slash, has_suffix = re.search(r"[/\\]", text), re.search(r"\.[^\W\d]\w*$", text)
    if os.path.isdir(text):  # it yields to the catalogue, but not to SPARSELIFE_PATH
        if not (has_slash or has_suffix) and (file := catalogue.file_named(text)):
            return [file]
        return files_at(text) if folders else files_in(text)
    if os.path.exists(text):
        return files_in(text)
    if _is_pattern_text(text):
        return files_of(text, "the argument")
    if has_slash or has_suffix:
        file = None if has_slash else search_path.find(lambda name: 0 if name == text else None)
        return [file] if file else files_in(text)
    try:
        return [file_named(text)]
    except SparseLifeError as error:
        raise SparseLifeError(f"no such file, and {error}") from None


def file_named(name: str) -> File:
    """From the catalogue or else SPARSELIFE_PATH, or an error that suggests what may be meant."""
    if not isinstance(name, str):
        raise TypeError(f"a pattern's name must be text, not {name!r:.60}")
    if file := catalogue.file_named(name) or search_path.find(partial(_rank, name)):
        return file
    if not search_path.locations():
        raise catalogue.unknown(name)
    stems = map(stem_of, filter(may_hold_patterns, search_path.file_names()))
    raise catalogue.unknown(name, f" or on {search_path.VARIABLE}", stems)


def _is_pattern_text(text: str) -> bool:
    """Whether a text holds cells, and so is no name. A name such as `1-2-3` is no drawing."""
    with suppress(FormatError):
        if next(scan(text, "", Options())[1]).format != "typed" or not text.strip(".O*"):
            return True
    return "\n" in text.strip("\n")


def _rank(name: str, file_name: str) -> int | None:
    """How well a file fits a name, lowest first: by exact spelling, and then by the format."""
    key, stem = catalogue.key_of(name), stem_of(file_name)
    if not key or key not in map(catalogue.key_of, (stem, file_name)):
        return None
    if not may_hold_patterns(file_name):
        return None
    if file_name == name != stem:
        return 0
    suffix = os.path.splitext(file_name.lower().removesuffix(".gz"))[1]
    return 2 * (stem != name) + (suffix not in _BEST_SUFFIXES)
