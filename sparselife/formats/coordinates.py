"""A list of live cells, each an x and a y, that has no `#Life` line: XLife, CSV, JSON, Python."""

import re
from decimal import Decimal

from sparselife.cells import strips
from sparselife.cells.document import Document
from sparselife.formats.life106 import NOT_A_PAIR, Preamble
from sparselife.formats.text import skipped, tables
from sparselife.formats.text.layout import PAIR, Kind, Line
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Source, excerpt
from sparselife.geometry import Cell

_X, _Y = r"(?:x|col(?:umn)?)", r"(?:y|row)"
# The names of the columns, or XLife's tag for a list.
_HEADING = regex(rf"\b(?:{_X}\W++{_Y}|({_Y})\W++{_X})\b|^#[AR]$", re.IGNORECASE)
_COLUMNS = regex(rf'[\s|]*+"?{_X}"? *+[,;|\t] *+"?{_Y}\b', re.IGNORECASE)
# It starts with a number, ends in two, or is a word and a number.
_LIKE_A_PAIR = regex(r"^\W*+\d|\d[\s,;]++-?\d++\W*+$|^[^\s,;]*+[\s,;]++-?\d++$")
_LEADING_ZERO = regex(r"[\s,;|]0[01]{2}")
_SAY_SO = "if they are the x and y of live cells, put a line 'x,y' or '#Life 1.06' above them"


def read(source: Source, lines: list[Line]) -> Document | None:
    """The cells that these lines list, or None if their rows are not mostly pairs of numbers."""
    rows = [line for line in lines if line.kind is Kind.ROW and line.text.strip("# \t,;")]
    pairs = [row for row in rows if PAIR.fullmatch(row.text.strip())]
    if 2 * len(pairs) <= len(rows):
        if columns := next((line for line in lines if _COLUMNS.match(line.text)), None):
            message = "under this heading each line must hold two integers, x and y, and no more"
            raise source.error(columns.offset, message)
        return None
    above = [line for line in lines if line.offset < pairs[0].offset]
    # A list in brackets may have its heading before it on the same line.
    before = source.text[source.text.rfind("\n", 0, pairs[0].offset) + 1 : pairs[0].offset]
    texts = [line.text.strip() for line in above] + [before, pairs[0].text]
    heading = next(filter(None, map(_HEADING.search, reversed(texts))), None)
    if heading is None and len(pairs) < 2:
        return None
    if heading is None and above and source.text[pairs[0].offset] not in "[({":
        _check_not_a_table(source, above[-1])
    title_end = max((line.offset for line in above if _HEADING.search(line.text)), default=-1)
    _check_other_lines(source, [line for line in lines if line.offset > title_end], pairs)
    skipped.check_lines(source, 0, max(title_end, 0))
    source.check_population(None, len(pairs))
    cells = [_cell(source, line) for line in pairs]
    if heading is None and not pairs[0].text.lstrip("\"'").startswith("x"):
        _check_plausible(source, pairs, cells)
    elif heading and heading[1]:
        cells = [(x, y) for y, x in cells]
    preamble = Preamble(source, 0)
    for line in lines:
        if line.kind is Kind.COMMENT:
            preamble.add_line(line.offset, line.text.lstrip())
    return preamble.document(strips.from_cells(cells))


def _cell(source: Source, line: Line) -> Cell:
    numbers = PAIR.findall(line.text.strip())[0]
    if any("e" in number.lower() for number in numbers):
        if any(Decimal(number) != Decimal(number).to_integral_value() for number in numbers):
            raise source.error(line.offset, NOT_A_PAIR.format(excerpt(line.text.strip())))
        numbers = [f"{Decimal(number):.0f}" for number in numbers]
    return source.integer(line.offset, numbers[0]), source.integer(line.offset, numbers[1])


def _check_other_lines(source: Source, lines: list[Line], pairs: list[Line]) -> None:
    """Around the list there may be words and its length, but inside it only comments."""
    listed, start, end = set(pairs), pairs[0].offset, pairs[-1].offset
    for line in lines:
        text = line.text.strip()
        is_comment = text[0] in "!#" and line.kind is not Kind.PROSE
        if line in listed or is_comment or not text.strip(",;") or text == str(len(pairs)):
            continue
        if start < line.offset < end or _LIKE_A_PAIR.search(text):
            raise source.error(line.offset, NOT_A_PAIR.format(excerpt(text)))
        if line.kind is Kind.ROW:
            skipped.warn_of_cells(source, line.offset, text)
            return
    if len(lines) > len(pairs):
        skipped.check_drawings(source, 0, len(source.text), read=range(start, end + 1))


def _check_not_a_table(source: Source, above: Line) -> None:
    columns = above.text.strip()
    if above.kind is Kind.PROSE and len(tables.fields(columns)) == 2 and columns[-1] != ":":
        message = f"not a pattern file: it is a table of {excerpt(columns)}; {_SAY_SO}"
        raise source.error(above.offset, message)


def _check_plausible(source: Source, pairs: list[Line], cells: list[Cell]) -> None:
    """With no heading, the numbers themselves must show that they are cells."""
    offset = pairs[0].offset
    if padded := next((x for x in pairs if _LEADING_ZERO.search(x.text.lstrip())), None):
        message = f"ambiguous: {excerpt(padded.text.strip())} could be a numbered row of a matrix"
        raise source.error(padded.offset, f"{message}; remove the rows' numbers, or {_SAY_SO}")
    if all(x in (0, 1) and y in (0, 1) for x, y in cells):
        raise source.error(
            offset,
            "ambiguous: two columns of 0 and 1, in JSON, CSV or any other form, could be a matrix "
            f"or coordinates; {_SAY_SO}, and if they are a matrix, add a third column of 0s",
        )
    distinct = set(cells)
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    touching = sum(any((x + dx, y + dy) in distinct for dx, dy in around) for x, y in distinct)
    if len(distinct) < len(cells) or 2 * touching <= len(cells) or len(cells) < 3:
        message = "not a pattern file: as cells, these numbers would repeat or hardly touch"
        raise source.error(offset, f"{message}; {_SAY_SO}")
