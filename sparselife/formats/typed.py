"""Cells as people type them: rows of a drawing, of a matrix or of a list of coordinates.

This module tells rows from prose for the scanner, and takes away what a table has besides its
cells. `drawing` or `coordinates` reads what is left.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sparselife.cells import drawn
from sparselife.cells.document import Document
from sparselife.cells.drawn import Table
from sparselife.formats import coordinates, drawing, life106
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Line, Role, Source, excerpt
from sparselife.rule import Rule

NAME = regex(r"! ?Name:", re.IGNORECASE)
OTHER_THAN_HASH = regex(f"[1-9{re.escape(drawn.SOLID.replace('#', ''))}]")

_IN_A_ROW = rf"[{re.escape(drawn.MARKS + drawn.PUNCTUATION)}0-9…\ufe0f=~:─-╿]"
_COMMENT = rf"#\s++(?:[^#\s,;|]{{2}}|.*{OTHER_THAN_HASH.pattern})|#.*[2-9]"  # `# ---`, `# 1`
_ROW = regex(
    rf"(?!{_COMMENT}|{drawing.SIZE}$|[-01]*+[2-9][-0-9]*+\"?\.$|[][(){{}}\"']++[,;]?$)"
    rf"(?:{_IN_A_ROW}++|(?i:true|false|e\+?[0-9]))+"
    # A row with a label is still a row, so that it is refused and not passed over as prose.
    rf"|[^#\s]\S*+\s++{drawing.MIXED}|{drawing.MIXED}\s++\S++"
)
_RULER = regex(r"(?=.*[-=_~─━═])[-+=_~:|\s─-╿]{3,}+")
_WIDEST_SOLID_BOX = 12  # amid prose, a wider one is a banner
_SAMPLE = 4_000  # characters of some rows that show what they are

_Rows = list[tuple[int, str]]  # the offset and text of each


def is_row(line: str) -> bool:
    return _ROW.fullmatch(line) is not None


def stands_out(cells: Line, above: Sequence[Line], *, is_alone: bool, is_all: bool) -> bool:
    """Whether rows are more than what prose and comments have too: `...`, `***` or a number.

    Less will do if they are alone inside a wrapping, and still less if they are all the text.
    """
    text = re.sub("(?i:true)", "1", cells.text[:_SAMPLE]).replace("…", "...")
    lines = [line for line in text.split("\n") if "+" in text or not _RULER.fullmatch(line)]
    rows = [line.strip(drawn.PUNCTUATION) or line.strip()[:1] for line in lines]
    filled = list(filter(None, rows))
    used, width = set().union(*filled), max(map(len, filled), default=0)
    if not used or (used == {"#"} and above and len(filled) == 1):
        return False
    if is_all or (is_alone and drawn.live_among(used) and used.isdisjoint("23456789")):
        is_number = len(filled) == 1 and re.fullmatch(r"[-+0-9.]*[0-9]\.?", filled[0])
        return used <= drawn.PLAINTEXT or not (is_number or len(text.strip()) < 3)
    if any(coordinates.axes_in(x.text) for x in above[-2:]) and any(map(str.isdigit, used)):
        return True
    if all(re.search("[2-9]", row) for row in filled):  # numbers, then, but not a matrix
        return len(filled) > 2 and coordinates.is_pair(filled[1])
    is_banner = len(used) == 1 and "O" not in used and width > _WIDEST_SOLID_BOX
    if is_banner or not (drawn.live_among(used) or len(cells.text) > _SAMPLE):
        return False
    if any(map(all, pairwise(rows))) and max(len(line.strip()) for line in lines) > 1:
        return True
    if len("".join(filled)) < 3 or not used.isdisjoint("01 "):
        return False
    is_in_lexicon = any(re.match(r":[^:]++:", line.text) for line in above)
    is_introduced = is_in_lexicon or any(line.text.endswith(":") for line in above[-1:])
    return used == {"O"} or "." in used or (is_introduced and text[0].isspace())


def may_be_one(first: Block, second: Block) -> bool:
    """Whether a drawing may go on into the next pattern, for all that parts them."""
    if first.format != "typed" or first.lines[-1].role is not Role.CELLS:
        return False
    if second.format != "typed":
        return (
            len(first.lines) == 1 and second.lines[0].role is not Role.COMMENT and not first.below
        )
    between = second.lines[: second.lines.index(second.having(Role.CELLS)[0])]
    return all(x.role is Role.COMMENT and not NAME.match(x.text) for x in between)


def read(source: Source, block: Block, rule: Rule) -> Document:
    life106.check_headers(source, block)
    rows = list(_rows(block))
    if drawing.is_plaintext(block):  # the usual case, and it may be large
        table: Table = [text for _, text in rows]
    else:
        rows = _without_rulers(rows)
        table = _without_margins(source, rows)
    offsets = [offset for offset, _ in rows[len(rows) - len(table) :]]
    is_framed_matrix = len(table) < len(rows) and not _has_other_digits(table)
    if coordinates.are_in(block, table) and not is_framed_matrix:
        return coordinates.read(source, block, table, offsets, rule)
    return drawing.read(source, block, table, offsets, rule)


def _rows(block: Block) -> Iterator[tuple[int, str]]:
    """Each row, blank or not. Semicolons part rows of several numbers, as in `0 1; 1 1`."""
    for _, offset, text in block.having(Role.CELLS):
        if not re.search(r"\S\t", text):  # only in a spreadsheet is a line of tabs a row
            top = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
            offset, text = offset + top, text[top:].rstrip()
        for line in text.split("\n"):
            parts = line.rstrip("; ").split(";") if ";" in line else []
            are_rows = len(parts) > 1 and all(re.search(r"[0-9][ ,]++-?[0-9]", x) for x in parts)
            if are_rows and not re.match(r"\s*+[0-9]++,[0-9]++;[0-9]", line):  # decimal commas
                yield from ((offset, part.strip()) for part in parts)
            else:
                yield offset, line
            offset += len(line) + 1


def _without_rulers(rows: _Rows) -> _Rows:
    """Without the lines that underline or frame the rows, or divide the rows of a table."""
    texts = {text for _, text in rows}
    rulers = set(filter(_RULER.fullmatch, texts))
    used = set().union(*texts - rulers)
    if not rulers or "+" in used or used.isdisjoint(drawn.SOLID + drawn.HOLLOW):
        return rows  # `+-+` may be a row
    if not (bars := used & set(drawn.BARS)):
        rulers = {text for text in rulers if not set(text) <= used}
        inner = [y for y, (_, text) in enumerate(rows) if text.strip() and text not in rulers]
        return rows[inner[0] : inner[-1] + 1]
    # Between bars, `|-|-|` is a row of dead cells, and so is `|--|` if no other row has more bars.
    width = max(text.count(min(bars)) for text in texts - rulers)
    rulers = {x for x in rulers if x.count(min(bars)) != width or (width > 2 and "--" in x)}
    has_blank_heading = len(rows) > 1 and rows[1][1] in rulers and not rows[0][1].strip("| ")
    return [row for row in rows[has_blank_heading:] if row[1] not in rulers]


def _without_margins(source: Source, rows: _Rows) -> Table:
    """The fields, without a first line that gives the size, or the numbers of rows and columns.

    Among digits, the numbers of rows need a heading that is blank above them, as pandas prints it.
    """

    def cut(top: int) -> Table:
        with drawing.placed(source, [offset for offset, _ in rows[top:]]):
            return drawn.table_of([text for _, text in rows[top:]])

    filled = [y for y, (_, text) in enumerate(rows[:9]) if text.strip(" ,;")] or [0]
    offset, first = rows[filled[0]]
    names, size = drawn.words_of(first), list[str]()
    for y, below in pairwise(filled[:3]):  # a size is one or two numbers, on one line or two
        size += drawn.words_of(rows[y][1])
        if len(size) > 2 or not all(map(str.isdecimal, size)) or set(size) <= {"0", "1"}:
            break
        if str(len(rows) - below) in size or not re.search("[0-9]", rows[below][1]):
            table = cut(below)
            sides = {str(max(map(len, table))), str(len(table))}
            fits = set(size) == sides or (len(size) == 1 and size[0] in sides)
            is_row = len(size) == 1 and isinstance(table[0], str) and len(size[0]) == len(table[0])
            if fits and not (is_row or _has_other_digits(table)):
                return table
            if not re.search("[0-9]", rows[below][1]):
                raise source.error(offset, f"{excerpt(first)} is not the drawing's size; remove it")
    numbers = names[0] if len(names) == 1 else names
    if _counts(numbers) and numbers != "1" and filled[1:]:
        table = cut(filled[1])
        inner = _without_row_numbers(table)
        if inner and _starts_blank(first) and len(numbers) == max(map(len, inner)):
            return inner
        is_spelled = len(table[0][0]) > 3 and table[0][0].isalpha()  # `True` is no column's number
        if len(numbers) == len(table[0]) > 2 - is_spelled:
            return table
    table = cut(0)
    if len(table) > 1 and (inner := _without_row_numbers(table)):
        heading = source.text[source.text.rfind("\n", 0, max(offset - 1, 0)) + 1 : offset]
        used = set().union(*map("".join, inner))
        if not any(map(str.isdigit, used)) and len(inner) > 2 and not used <= set(drawn.SOLID):
            return inner
        names = drawn.words_of(heading)
        is_named = len(names) == len(inner[0]) and (len(names) > 1 or heading[:1] != " ")
        if _starts_blank(heading) and is_named:
            return inner
    return table


def _has_other_digits(table: Table) -> bool:
    return any(re.search("[2-9]", "".join(row)) for row in table)


def _starts_blank(heading: str) -> bool:
    return heading.startswith((*" \t,;|", '""'))


def _counts(numbers: Sequence[str]) -> bool:
    """Whether these count up from 0 or 1. Where there is room for one digit only, 0 follows 9."""
    return (numbers[0] if numbers else "") in ("0", "1") and all(
        number in (str(n), str(n % 10)) for n, number in enumerate(numbers, int(numbers[0]))
    )


def _without_row_numbers(table: Table) -> Table | None:
    if any(isinstance(row, str) or not row for row in table):
        return None
    if not _counts([row[0].strip() for row in table]):
        return None
    is_unparted = all(len(row) == 2 for row in table)  # as in `1 .O.`
    return [row[1].strip() if is_unparted else row[1:] for row in table]
