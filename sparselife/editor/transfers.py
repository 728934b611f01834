"""Patterns to and from the browser. They are only ever bytes: no name reaches the disk."""

import re
import threading
import warnings
from contextlib import suppress
from pathlib import PurePath

import attrs

from sparselife.cells import data as cell_data
from sparselife.cells.document import Document
from sparselife.editor.limits import (
    MAX_INFLATED_UPLOAD_BYTES,
    MAX_LISTED_CELLS,
    MAX_UPLOAD_BYTES,
    MIB,
)
from sparselife.engines.running import RunningWorld
from sparselife.errors import LimitError, RuleError, SparseLifeWarning
from sparselife.formats.text.stated_rules import has_markers
from sparselife.geometry import Contents, normalized
from sparselife.rule import Rule
from sparselife.rules.grids import UNBOUNDED
from sparselife.sources import storage
from sparselife.sources.collections import stem_of
from sparselife.support.limits import Advice, brief, without_advice

_LONGEST_NAME = 60
_MOST_WARNINGS = 3
_EDITOR_ADVICE = {Advice.KEEP_STATES: "to keep them, choose the rule LifeHistory first"}

# Parsing takes many times a file's size in memory, and warnings are caught process-wide.
_one_at_a_time = threading.Lock()


def read(
    data: bytes, name: str, max_cells: int = MAX_LISTED_CELLS, *, keep_states: bool = False
) -> tuple[Document, list[str]]:
    """The pattern in a file, and what the reader warned of. `name` is for messages."""
    name = name[:_LONGEST_NAME]
    if len(data) > MAX_UPLOAD_BYTES:
        raise LimitError(f"{name} is over the editor's limit of {MAX_UPLOAD_BYTES // MIB} MiB")
    with _one_at_a_time, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SparseLifeWarning)
        document = storage.parse(
            data,
            source=name,
            max_cells=max_cells,
            keep_states=keep_states,
            max_inflated=MAX_INFLATED_UPLOAD_BYTES,
        )
    ours = [str(each.message) for each in caught if each.category is SparseLifeWarning]
    return document, ours[:_MOST_WARNINGS]


def read_into(world: RunningWorld, data: bytes, name: str) -> tuple[Document, list[str]]:
    """As `read`. LifeHistory keeps its states only for a world that is under such a rule."""
    if has_markers(world.rule):
        with suppress(RuleError):  # such as LifeSuper, which can still be read as Life
            return read(data, name, keep_states=True)
    document, notes = read(data, name)
    return document, [without_advice(note, _EDITOR_ADVICE) for note in notes]


def named_after(document: Document, file_name: str) -> Document:
    """Most files do not name their pattern, and then the file's own name serves."""
    stem = stem_of(PurePath(file_name).name)[:_LONGEST_NAME]
    name = document.labels.name or "".join(filter(str.isprintable, stem)) or None
    return attrs.evolve(document, labels=attrs.evolve(document.labels, name=name))


def write(document: Document) -> tuple[str, bytes]:
    """A file's name and content: RLE, or macrocell if the editor could not read that RLE back."""
    if cell_data.population(document.cells) <= MAX_LISTED_CELLS:
        name, content = write_as(document, "rle")
        if len(content) <= MAX_UPLOAD_BYTES:
            return name, content
    return write_as(document, "mc")


def write_as(document: Document, suffix: str) -> tuple[str, bytes]:
    words = re.findall(r"\w+", (document.labels.name or "").lower()) or ["pattern"]
    stem = "-".join(words)[:_LONGEST_NAME]
    if document.generation:
        stem += "-" + brief(document.generation).replace(",", "")
    return f"{stem}.{suffix}", storage.render(document, suffix).encode()


def clipping(cells: Contents, rule: Rule, generation: int) -> str:
    """Cells as RLE with no place and no board, as other programs and forums take them.

    Where the background flashes, an odd generation is kept as generation 1.
    """
    odd = generation % rule.background_period
    text = storage.render(Document(normalized(cells), rule.with_grid(UNBOUNDED), odd), "rle")
    return text if odd else text[text.index("x = ") :]
