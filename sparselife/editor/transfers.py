"""Patterns to and from the browser. They are only ever bytes: no name reaches the disk."""

import re
import threading
import warnings
from pathlib import PurePath

import attrs

from sparselife import formats
from sparselife.cells.document import Document
from sparselife.editor.limits import (
    MAX_INFLATED_UPLOAD_BYTES,
    MAX_LISTED_CELLS,
    MAX_UPLOAD_BYTES,
    MIB,
)
from sparselife.errors import LimitError, SparseLifeWarning
from sparselife.geometry import Contents, normalized
from sparselife.rule import CONWAY, Rule
from sparselife.rules.grids import UNBOUNDED
from sparselife.sources import collections
from sparselife.support.limits import brief

_LONGEST_NAME = 60
_MOST_WARNINGS = 3

# One file is read at a time: parsing takes much memory, and warnings are caught process-wide.
_one_at_a_time = threading.Lock()


def read(data: bytes, name: str, rule: Rule = CONWAY) -> tuple[Document, list[str]]:
    """The pattern in a file, and what the reader warned of. `rule` is for one that has none."""
    name = name[:_LONGEST_NAME]
    if len(data) > MAX_UPLOAD_BYTES:
        raise LimitError(f"{name} is over the editor's limit of {MAX_UPLOAD_BYTES // MIB} MiB")
    with _one_at_a_time, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SparseLifeWarning)
        options = formats.Options(
            MAX_LISTED_CELLS, assumed_rule=rule, max_inflated=MAX_INFLATED_UPLOAD_BYTES
        )
        document = collections.parse(data, options, name)
    ours = [str(each.message) for each in caught if each.category is SparseLifeWarning]
    return document, ours[:_MOST_WARNINGS]


def named_after(document: Document, file_name: str) -> Document:
    """Most files do not name their pattern, and then the file's own name serves."""
    stem = collections.stem_of(PurePath(file_name).name)[:_LONGEST_NAME]
    name = document.labels.name or "".join(filter(str.isprintable, stem)) or None
    return attrs.evolve(document, labels=attrs.evolve(document.labels, name=name))


def write(document: Document) -> tuple[str, bytes]:
    """A file's name and content: RLE, or macrocell if the editor could not read that RLE back."""
    if document.cells.population() <= MAX_LISTED_CELLS:
        name, content = write_as(document, "rle")
        if len(content) <= MAX_UPLOAD_BYTES:
            return name, content
    return write_as(document, "mc")


def write_as(document: Document, suffix: str) -> tuple[str, bytes]:
    words = re.findall(r"\w+", (document.labels.name or "").lower()) or ["pattern"]
    stem = "-".join(words)[:_LONGEST_NAME]
    if document.generation:
        stem += "-" + brief(document.generation).replace(",", "")
    return f"{stem}.{suffix}", formats.render(document, suffix).encode()


def clipping(cells: Contents, rule: Rule, generation: int) -> str:
    """Cells as RLE with no place and no board, as other programs and forums take them.

    Where the background flashes, an odd generation is kept as generation 1.
    """
    odd = generation % rule.background_period
    text = formats.render(Document(normalized(cells), rule.with_grid(UNBOUNDED), odd), "rle")
    return text if odd else text[text.index("x = ") :]
