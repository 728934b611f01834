"""Life 1.06 and 1.03, one `x y` a line: https://conwaylife.com/wiki/Life_1.06"""

import re
from collections.abc import Iterator

from sparselife.cells import data as cell_data
from sparselife.cells import strips
from sparselife.cells.data import CellData
from sparselife.cells.document import Document
from sparselife.errors import LimitError
from sparselife.formats.text import rows
from sparselife.formats.text.labels import LabelReader
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import SECOND_PATTERN, Source, excerpt
from sparselife.formats.text.stated_rules import read_rule, rule_in_tag
from sparselife.geometry import Cell
from sparselife.support.limits import FILE_LIMIT, MAX_FILE_BYTES

OPENER = r"#Life *+1[.,]0"
NOT_A_PAIR = "expected two integers, x and y, not {}"
_PAIR = regex(r"([+-]?[0-9]++)(?:\s*+,\s*+|\s++)([+-]?[0-9]++)")
# XLife's tags that include, define or move cells or set a rule, and cells on the first line.
_UNREAD_TAG = regex(
    r"#[IBU]\s++\S++[-0-9\s]*+$|#P\s++-?[0-9]"
    rf"|{OPENER}.\s++(?:-?[0-9]++\s++-?[0-9]|[.*#])"
)
_CELL_LINE = regex(r"^[ \t]*+[-+0-9]", re.MULTILINE)


class Preamble:
    """The `#` lines that Life 1.05 and 1.06 share."""

    def __init__(self, source: Source, start: int) -> None:
        self._source = source
        self._labels = LabelReader(source)
        self._rule = read_rule(source).rule
        self._opener: int | None = None
        for offset, line in source.lines(0, start):
            if line.startswith("#"):
                self.add_line(offset, line)

    def add_line(self, offset: int, line: str) -> None:
        if _UNREAD_TAG.match(line):
            self._source.warn(f"{excerpt(line)} may add or move cells, but is not read", offset)
        if re.match(OPENER, line, re.IGNORECASE):
            if self._opener is not None:
                raise self._source.error(offset, SECOND_PATTERN)
            self._opener = offset
        elif rule := rule_in_tag(line):
            self._rule = read_rule(self._source, offset, rule).rule
        elif line not in ("#A", "#R"):
            self._labels.add_line(line)

    def document(self, cells: CellData) -> Document:
        return self._labels.document(cells, self._rule)


def read(source: Source, start: int) -> Document:
    if source.text.count("\n") > source.max_cells:
        source.check_population(None, sum(1 for _ in _CELL_LINE.finditer(source.text, start)))
    preamble = Preamble(source, start)

    def cells() -> Iterator[Cell]:
        for offset, line in source.lines(start):
            if line.startswith("#"):
                preamble.add_line(offset, line)
            else:
                yield read_pair(source, offset, line)

    return preamble.document(strips.from_cells(cells()))


def read_pair(source: Source, offset: int, text: str) -> Cell:
    pair = _PAIR.fullmatch(text)
    if not pair:
        raise source.error(offset, NOT_A_PAIR.format(excerpt(text)))
    return source.integer(offset, pair[1]), source.integer(offset, pair[2])


def write(document: Document) -> Iterator[str]:
    box = rows.listable_bounds(document.cells)
    xs, ys = (box.x, box.x + box.width - 1), (box.y, box.y + box.height - 1)
    rows.check_numbers(*xs, *ys)
    longest_line = max(len(f"{x} {y}\n") for x in xs for y in ys)
    if cell_data.population(document.cells) * longest_line > MAX_FILE_BYTES:
        raise LimitError(f"as Life 1.06 this could exceed {FILE_LIMIT}; {rows.USE_MACROCELL}")
    yield "#Life 1.06\n"
    for left, y, digits in rows.segments(document.cells):
        yield "".join([f"{x} {y}\n" for x, digit in enumerate(digits, left) if digit == "1"])
