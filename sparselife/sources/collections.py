"""Many patterns at once: those of a file, a zip archive or a folder."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import IO, Any

import attrs

from sparselife.cells.document import Document
from sparselife.errors import LimitError, SparseLifeError, SparseLifeWarning
from sparselife.formats.reading import text_of
from sparselife.formats.text import embedded
from sparselife.formats.text.decoding import clean
from sparselife.formats.text.splitting import split
from sparselife.pattern import Pattern, pattern_of
from sparselife.rules.files import lookup
from sparselife.sources import storage
from sparselife.support.folders import File, files_at, files_in
from sparselife.support.limits import MAX_PATTERN_CELLS
from sparselife.support.reading import source_name

# What collections keep beside their patterns: notes, scripts, rule files, pages and pictures.
_OTHER_FILE = re.compile(
    r"[\W_]*(?:read[\W_]?me|licen[cs]e|copying)[\W_]*(?:\.\w+)?|thumbs\.db|desktop\.ini"
    r"|.*\.(?:lua|py|pyc|pl|sh|bat|js|rule|ruel|table|tree|colors|icons|html?|css|md|pdf"
    r"|png|gif|jpe?g|bmp|svg|ico)",
    re.IGNORECASE | re.DOTALL,
)
_SUFFIX = re.compile(r"(?:\.[a-z][a-z0-9]*)?(?:\.gz)?\Z", re.IGNORECASE)


@attrs.frozen
class Item:
    """One pattern of a collection. `read` gives it, or raises an error that says where it is."""

    source: str  # its file, and its line if the file holds several
    read: Callable[[], Document]
    alone: bool = True  # it is all that was asked for

    def pattern(self) -> Pattern:
        document = self.read()
        try:
            return pattern_of(document)
        except LimitError as error:
            raise LimitError(f"{self.source}: {error}") from None


def load_all(path_or_file: str | os.PathLike[str] | IO[bytes] | IO[str]) -> Iterator[Pattern]:
    """Every pattern of a file, a zip archive or a folder, lazily and in order.

    One that cannot be read is warned of by name, and the rest go on. A pattern in a folder or an
    archive that has no name gets its file's.
    """
    if isinstance(path_or_file, str | os.PathLike):
        os.stat(path_or_file)  # a wrong path fails here, and not at the first pattern
        return _patterns(files_at(os.fsdecode(path_or_file)))
    if not hasattr(path_or_file, "read"):
        raise TypeError(f"expected a path or an open file, not {path_or_file!r:.60}")
    return _patterns(files_in(path_or_file, source_name(path_or_file)))


def _patterns(files: Iterable[File]) -> Iterator[Pattern]:
    for item in items(files):
        try:
            pattern = item.pattern()
        except SparseLifeError as error:
            warnings.warn(f"skipped {error}", SparseLifeWarning, stacklevel=2)
        else:
            yield pattern


def items(files: Iterable[File], **options: Any) -> Iterator[Item]:
    """The patterns of some files, not yet parsed. A file that cannot be read is one Item.

    The options are `keep_states` and `rule_places`, as in `formats.parse`.
    """
    for file in files:
        if file.member and file.listed and not may_hold_patterns(file.name):
            continue
        try:
            text = clean(text_of(file.read(), file.shown))
            text, rules = embedded.taken_out(text, file.shown)
            parts = split(text)
        except SparseLifeError as error:
            yield refused(file.shown, error, alone=not file.member)
            continue
        first = list(islice(parts, 2))
        several = len(first) > 1
        for part in chain(first, parts):
            source = f"{file.shown}, line {part.line}" if several else file.shown
            read = partial(_parse, file, part.text, part.line, rules=rules, **options)
            yield Item(source, read, alone=not (several or file.member))


def refused(source: str, error: Exception, *, alone: bool = True) -> Item:
    """An Item that fails with this error."""

    def read() -> Document:
        raise error

    return Item(source, read, alone)


def read_file(file: File, max_cells: int = MAX_PATTERN_CELLS, **options: Any) -> Document:
    """A file as one pattern, as `load` reads it."""
    return _parse(file, file.read(), max_cells=max_cells, **options)


def may_hold_patterns(file_name: str) -> bool:
    return not _OTHER_FILE.fullmatch(file_name)


def stem_of(file_name: str) -> str:
    """The name without a suffix such as `.rle` or `.mc.gz`. That of `25p3h1v0.1` is all of it."""
    return _SUFFIX.sub("", file_name, count=1)


def _fellow_rule(file: File, wanted: str) -> lookup.RuleFile | None:
    found = file.siblings.nearest(file.path, wanted) if file.siblings else None
    return lookup.at_path(found.path, found.read()) if found else None


def _parse(
    file: File,
    data: bytes | str,
    first_line: int = 1,
    max_cells: int = MAX_PATTERN_CELLS,
    keep_states: bool = False,
    rules: Sequence[lookup.RuleFile] = (),
    rule_places: Sequence[lookup.Place] = (),
) -> Document:
    places = [partial(_fellow_rule, file)] if file.member else lookup.beside(file.path)
    document = storage.parse(
        data,
        source=file.shown,
        max_cells=max_cells,
        keep_states=keep_states,
        first_line=first_line,
        rule_places=[*places, *rule_places],
        rule_files=rules,
    )
    if document.labels.name is not None or not file.member:
        return document
    return attrs.evolve(document, labels=attrs.evolve(document.labels, name=stem_of(file.name)))
