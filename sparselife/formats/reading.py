"""From a file or text to a Document."""

from collections.abc import Sequence

import attrs

from sparselife.cells import data as cell_data
from sparselife.cells.accelerator import FindAccelerator, no_accelerator
from sparselife.cells.document import Document
from sparselife.errors import RuleError
from sparselife.formats.text import embedded, skipped
from sparselife.formats.text.compression import decompress
from sparselife.formats.text.decoding import clean, decode, unwrap
from sparselife.formats.text.detection import read_any
from sparselife.formats.text.source import Source
from sparselife.rules.files.lookup import Place, RuleFile, beside
from sparselife.support.limits import MAX_FILE_BYTES
from sparselife.support.reading import Readable, check_size, contents, source_name


def read(
    source: Readable,
    *,
    max_cells: int,
    keep_states: bool = False,
    find_accelerator: FindAccelerator = no_accelerator,
    rule_places: Sequence[Place] = (),
) -> Document:
    """Read a path or an open file. `max_cells` limits every format but macrocell.

    Without `keep_states`, a rule such as LifeHistory is read as the two-state rule under it.
    """
    name = source_name(source)
    path = getattr(source, "name", None) if hasattr(source, "read") else source
    return parse(
        contents(source, name),
        source=name,
        max_cells=max_cells,
        keep_states=keep_states,
        find_accelerator=find_accelerator,
        rule_places=[*beside(path), *rule_places],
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
    rule_places: Sequence[Place] = (),
    rule_files: Sequence[RuleFile] = (),
) -> Document:
    """Read the contents of a file; messages call it `source`, and count lines from `first_line`.

    `rule_files` are any that were taken out of the file before it was split into patterns.
    """
    check_size(len(data), source)
    data, rules = embedded.taken_out(clean(text_of(data, source, max_inflated)), source, first_line)
    rules += rule_files
    places = [embedded.place(rules, first_line), *rule_places]
    whole = Source(source, data, max_cells, find_accelerator, first_line, keep_states, places)
    block, rest = unwrap(whole.text)
    text = attrs.evolve(whole, text=block)
    document = read_any(text)
    skipped.check_lines(whole, len(whole.text) - len(rest), len(whole.text))
    skipped.check_scripts(whole)
    if not text.stated_rules:
        skipped.check_no_rule_is_named(whole, rules)
        document = attrs.evolve(document, rule_is_assumed=True)
    if document.rule.grid.bounded:
        try:
            document.rule.grid.check_holds(cell_data.bounds(document.cells))
        except RuleError as error:
            raise text.error(None, str(error), RuleError) from None
    return document


def text_of(data: bytes | str, name: str, max_inflated: int = MAX_FILE_BYTES) -> str:
    """The contents of a file, inflated and decoded."""
    return data if isinstance(data, str) else decode(decompress(data, name, max_inflated), name)
