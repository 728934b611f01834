"""What a printed table has besides its cells: numbered rows and columns, and Markdown's divider."""

import re

from sparselife.cells import marks
from sparselife.formats.text.layout import Kind, Line, is_row
from sparselife.formats.text.regex import regex

_DIVIDER = regex(r"[\s|:]*+--++[ :]*+(?:\|[ :]*+-++[ :]*+)+\|?")
_ROW_NUMBER = regex(r'[\s|"]*+([0-9]{1,9}+)"?(?: *+([,;|:\t])|(?= ))')
_SHOWS_DEAD_CELLS = frozenset(marks.FAINT + marks.HOLLOW + ",;|\t")


def fields(line: str) -> list[str]:
    """The entries of a line that are not empty. Spaces part them only if nothing else does."""
    parts = re.split(r"[,;|\t]" if re.search(r"[,;|\t]", line) else " ", line)
    return [field for part in parts if (field := part.strip(' "'))]


def without_margins(lines: list[Line]) -> list[Line]:
    """The lines of a text, with only the cells of any table and the names of its columns."""
    lines = _without_row_numbers(_without_dividers(lines))
    filled = (index for index, x in enumerate(lines) if x.kind is Kind.ROW and fields(x.text))
    first = next(filled, 0)
    if first and _numbers_the_columns(lines[first - 1].text, lines[first].text):
        del lines[first - 1]
    return lines


def _without_dividers(lines: list[Line]) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if line.kind is not Kind.RULER or not _DIVIDER.fullmatch(line.text):
            kept.append(line)
        elif kept and not fields(kept[-1].text):  # Markdown needs a heading, if only a blank one
            kept.pop()
    return kept


def _without_row_numbers(lines: list[Line]) -> list[Line]:
    kept: list[Line] = []
    while len(kept) < len(lines):
        top = len(kept)
        numbers = _count_from(lines, top)
        group = lines[top : top + max(len(numbers), 1)]
        if len(numbers) > 1:
            texts = (" " * number.end() + number.string[number.end() :] for number in numbers)
            rows = [Line(x.offset, text, Kind.ROW) for x, text in zip(group, texts, strict=True)]
            if _is_table(kept[-1].text if kept else "", rows, numbers):
                group = rows
        kept += group
    return kept


def _count_from(lines: list[Line], top: int) -> list[re.Match[str]]:
    """The numbers that start the lines from this one on, as long as they count up from 0 or 1."""
    numbers: list[re.Match[str]] = []
    for index in range(top, len(lines)):
        number = _ROW_NUMBER.match(lines[index].text)
        expected = (int(numbers[-1][1]) + 1,) if numbers else (0, 1)
        if not number or int(number[1]) not in expected:
            break
        numbers.append(number)
    return numbers


def _is_table(heading: str, rows: list[Line], numbers: list[re.Match[str]]) -> bool:
    """Beside numbers, a count could be cells too, unless the heading is blank above it."""
    separators, last_number = {number[2] for number in numbers}, int(numbers[-1][1])
    if len(separators) > 1 or not all(is_row(row.text) for row in rows):
        return False
    used = set().union(*(marks.bare(row.text).strip() for row in rows))
    if not any(map(str.isdigit, used)):
        return last_number > 1 and not used.isdisjoint(_SHOWS_DEAD_CELLS)
    if _numbers_the_columns(heading, rows[0].text):
        return True
    names_columns = len(fields(heading)) == len(fields(rows[0].text)) > 1
    return (
        last_number > 1 and names_columns and heading[0] in ' \t,;|"' and not marks.is_row(heading)
    )


def _numbers_the_columns(heading: str, row: str) -> bool:
    """Whether it counts the row's cells from 0 or 1, as `0 1 2` or `123` does."""
    numbers, cells = fields(heading), fields(row)
    if len(numbers) == len(cells) == 1:
        numbers, cells = list(numbers[0]), list(cells[0])
    counts = ([str(first + x) for x in range(len(cells))] for first in (0, 1))
    # Where there is room for one digit only, 0 follows 9.
    return len(cells) > 2 and any(numbers in (count, [n[-1] for n in count]) for count in counts)
