"""From a file or text to a Document."""

import gzip
import os
import zlib
from typing import IO, Any

import attrs

from sparselife.cells import data as cell_data
from sparselife.cells.accelerator import FindAccelerator, no_accelerator
from sparselife.cells.document import Document
from sparselife.errors import FormatError, LimitError, RuleError
from sparselife.formats.text import skipped
from sparselife.formats.text.compression import decompress
from sparselife.formats.text.decoding import clean, decode, unwrap
from sparselife.formats.text.detection import read_any
from sparselife.formats.text.source import Source
from sparselife.rule import grid_of
from sparselife.support.limits import FILE_LIMIT, MAX_FILE_BYTES

Readable = str | os.PathLike[str] | IO[bytes] | IO[str]
_BLOCK_BYTES = 1 << 20


def read(
    source: Readable,
    *,
    max_cells: int,
    keep_states: bool = False,
    find_accelerator: FindAccelerator = no_accelerator,
) -> Document:
    """Read a path or an open file. `max_cells` limits every format but macrocell.

    Without `keep_states`, a rule such as LifeHistory is read as the two-state rule under it.
    """
    name = source_name(source)
    return parse(
        contents(source, name),
        source=name,
        max_cells=max_cells,
        keep_states=keep_states,
        find_accelerator=find_accelerator,
    )


def parse(
    data: bytes | str,
    *,
    source: str = "<text>",
    max_cells: int,
    keep_states: bool = False,
    max_inflated: int = MAX_FILE_BYTES,
    find_accelerator: FindAccelerator = no_accelerator,
    first_line: int = 1,
) -> Document:
    """Read the contents of a file; messages call it `source`, and count lines from `first_line`."""
    check_size(len(data), source)
    whole = Source(
        source,
        clean(text_of(data, source, max_inflated)),
        max_cells,
        find_accelerator,
        first_line,
        keep_states,
    )
    del data  # which may be large
    block, rest = unwrap(whole.text)
    text = attrs.evolve(whole, text=block)
    document = read_any(text)
    skipped.check_lines(whole, len(whole.text) - len(rest), len(whole.text))
    skipped.check_scripts(whole)
    if not text.stated_rules:
        skipped.check_no_rule_is_named(whole)
        document = attrs.evolve(document, rule_is_assumed=True)
    if grid_of(document.rule).bounded:
        try:
            grid_of(document.rule).check_holds(cell_data.bounds(document.cells))
        except RuleError as error:
            raise text.error(None, str(error), RuleError) from None
    return document


def source_name(source: Readable) -> str:
    """What messages call a path or an open file: always one line."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    name = os.fsdecode(path) if path and isinstance(path, str | os.PathLike) else "<file>"
    return name if name.isprintable() else repr(name)


def text_of(data: bytes | str, name: str, max_inflated: int = MAX_FILE_BYTES) -> str:
    """The contents of a file, inflated and decoded."""
    return data if isinstance(data, str) else decode(decompress(data, name, max_inflated), name)


def contents(file: Readable, name: str) -> bytes | str:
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
            check_size(size, name)
            blocks.append(block)
    except UnicodeError as error:
        message = f"{name}: cannot be read as text ({error}); open it in binary mode"
        raise FormatError(message) from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:  # from a file of gzip.open()
        raise FormatError(f"{name}: the compressed data is damaged: {error}") from None
    return "".join(blocks) if blocks and isinstance(blocks[0], str) else b"".join(blocks)


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(
            f"{name}: too large: the limit for a file is {FILE_LIMIT}; "
            "the same pattern as macrocell (.mc) may be far smaller"
        )
