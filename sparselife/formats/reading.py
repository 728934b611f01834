"""From the contents of a file to its blocks, and from a block to a Document."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import attrs

from sparselife.cells.document import Document, live, placed_under
from sparselife.formats import (
    apgcode,
    drawing,
    life105,
    life106,
    literals,
    macrocell,
    mcell,
    rle,
    typed,
)
from sparselife.formats.blocks import blocks_of
from sparselife.formats.text import embedded, labels, scripts
from sparselife.formats.text.decoding import text_of
from sparselife.formats.text.source import Block, Source, excerpt
from sparselife.formats.text.stated_rules import stated_rule
from sparselife.rule import CONWAY, Rule
from sparselife.rules.files.lookup import Place
from sparselife.rules.grids import UNBOUNDED
from sparselife.support.limits import MAX_PATTERN_CELLS, check_pattern_size

_READERS: dict[str, Callable[[Source, Block, Rule], Document]] = {
    "rle": rle.read,
    "macrocell": macrocell.read,
    "mcell": mcell.read,
    "life105": life105.read,
    "life106": life106.read,
    "dblife": life105.read_dblife,
    "apgcode": apgcode.read,
    "typed": typed.read,
    "literal": literals.read,
}
# The formats that have a place of their own for the rule. It beats a `#R` line.
_OWN_RULES = {
    "rle": rle.own_rule,
    "mcell": mcell.own_rule,
    "typed": drawing.own_rule,
    "literal": literals.own_rule,
}


@attrs.frozen
class Options:
    """How to read a pattern."""

    max_cells: int | None = None  # in any format but macrocell; None is what a Pattern can hold
    keep_states: bool = True  # or else marks are dropped, as by `Pattern.live`
    rule: Rule | None = None  # in place of the pattern's own
    assumed_rule: Rule = CONWAY  # for a pattern that states none
    rule_places: Sequence[Place] = ()  # where to look for a rule file
    max_inflated: int | None = None  # bytes, if fewer than any file may have


def scan(data: bytes | str, name: str, options: Options) -> tuple[Source, Iterator[Block]]:
    """The text of a file and its blocks, or the likeliest reason why it has none."""
    text, rule_files = embedded.taken_out(text_of(data, name, options.max_inflated), name)
    rule = (options.rule or options.assumed_rule).with_grid(UNBOUNDED)
    most = MAX_PATTERN_CELLS if options.max_cells is None else options.max_cells
    source = Source(name, text, most, rule, rule_files, options.rule_places)
    blocks = blocks_of(source)
    if first := next(blocks, None):
        return source, chain([first], blocks)
    if not (text := text.lstrip()):
        raise source.error(None, "not a pattern file: it is empty")
    if text.startswith("@RULE"):
        raise source.error(None, "this is a Golly rule table, not a pattern file")
    if not re.search(r"(?m)^[ \t]*+[^#!\s]", text):
        raise source.error(None, "not a pattern file: it holds comments, but no cells")
    start = excerpt(text[:99].partition("\n")[0])
    raise source.error(
        len(source.text) - len(text),
        "not a pattern file: it is not RLE or another known format, a drawing in two marks such as "
        f"'.' and 'O', or a list of coordinates, whether as text, CSV or JSON; it starts {start}",
    )


def read_block(source: Source, block: Block, options: Options) -> Document:
    own_rule = _OWN_RULES.get(block.format)
    stated = stated_rule(source, block, own_rule(source, block) if own_rule else None)
    scripts.check(source, block)
    found = labels.labels_of(block)
    document = _READERS[block.format](source, block, stated or source.assumed_rule)
    if found.name is None:
        found = attrs.evolve(found, name=document.labels.name)
    document = attrs.evolve(document, labels=found, rule_is_assumed=stated is None)
    with source.errors_at(block.lines[0].offset or None):
        if options.max_cells is None:
            check_pattern_size(document.cells.population())
        document = placed_under(document.rule, document)
        if not options.keep_states:
            document = live(document)
        return placed_under(options.rule, document) if options.rule else document
