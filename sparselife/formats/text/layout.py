"""What each line is, in a text that has no header: a row, a ruler, a comment or prose.

A row is a line of cell marks or a pair of numbers. In a list of lists, each inner list is a row,
wherever the line breaks fall.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice, pairwise
from typing import NamedTuple

from sparselife.cells import marks
from sparselife.errors import LimitError
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import SECOND_PATTERN, Source, excerpt

MAX_LINES = 2_000_000
_MAX_PROSE_LINES = 1_000

_EXPONENTIAL = r"[0-9](?:\.[0-9]{1,30}+)?[eE]\+?[0-9]{1,2}+"  # NumPy's `7.000e+00`
_INTEGER = rf'"?([+-]?(?:{_EXPONENTIAL}|[0-9]++))(?:\.0*+)?"?'
_X, _Y = (rf"""(?:["']?{name}["']?\s*+[:=]\s*+)?{_INTEGER}""" for name in "xy")  # `7` or `"x": 7`
PAIR = regex(rf"\|?\s*+{_X}(?:\s*+[,;|]\s*+|\s++){_Y}[\s,;|]*+")
PLAIN_PAIR = r"-?[0-9]++[ ,\t] *+-?[0-9]++"  # as programs write them

_PLAIN_ROW = regex(rf"[.O*]++|{PLAIN_PAIR}")
_LINE = regex(r"^[^\S\n]*+\S.*", re.MULTILINE)
_COMMENT = regex(r"!|#(?!N/A\b|[A-Z/0]{3,}+[!?][,;\t])")  # not a spreadsheet's `#DIV/0!`
_RULER = regex(r"(?=.*[-=_~─━═])[-+=_~:|\s─-╿]{3,}+")

_NAME_OF_LIST = regex(r'\w++ *+= *+(?=\[)|\{[^[]*": *+(?=\[")')  # `glider = ` or `{"rows": `
_BETWEEN_STRINGS = regex(r"""(?<=[^"',\s]{2}["']), *+(?=["'][^"',]{2})""")
_SEVERAL_NUMBERS = regex(r"[0-9][ ,]++-?[0-9]")
_DECIMAL_COMMAS = regex(r"\s*+[0-9]++,[0-9]++;[0-9]")  # a spreadsheet's `1,0;0,0`

_INNERMOST_LIST = regex(r"[\[({]([^\[\](){}]*+)[\])}]")
_BETWEEN_LISTS = regex(r"[\s,;]*+")
# A list has its lines to itself, but for a name, a call such as `np.array(`, and brackets.
_BEFORE_LIST = regex(r"(?![ \t]*+[!#])(?:.*[:=])?[ \t]*+(?:[\w.]++\()?[\[({ \t]*+")
_AFTER_LIST = regex(r"[\s\])},;.]*(?:dtype=[\w.]++\))?[ \t]*+$", re.MULTILINE)
_NEXT_JSON_FIELD = regex(r'\s*+\]\s*+,\s*+"')

_LINES_OF_CODE = (
    r"(?:import|def|class|return|function|package|using|var|const|fn)\b|from \S++ import",
    r"#include|#!/|/\*|\*/",
    r"[\w.]++\(.*\)[:;]?$",  # a call
    r"[A-Za-z_][\w.]++ *+=|[^=\n]*+=.*;$",  # an assignment
    r".*(?:\);|[)=] *+\{)$",  # the end of a statement, or the start of a block
    r"</?(?:html|body|div|span|table|t[dr]|p|a|h[1-6]|ul|li)\b",
)
_CODE = regex(rf"^[ \t]*+(?:{'|'.join(_LINES_OF_CODE)})", re.MULTILINE)


class Kind(Enum):
    ROW = auto()
    RULER = auto()  # such as `+---+`, which may yet prove to be a row
    COMMENT = auto()
    PROSE = auto()


class Line(NamedTuple):
    offset: int
    text: str  # with its indentation
    kind: Kind


def lines_of(source: Source) -> list[Line]:
    """Each line that is not blank, or none if the text is a program or a long document."""
    text = source.text
    rows, start, end = _list_of_lists(source) or ([], 0, 0)
    lines: list[Line] = []
    prose: list[str] = []
    for part in (classified(text, 0, start), rows, classified(text, end, len(text))):
        for line in part:
            if rows and part is not rows and line.kind in (Kind.ROW, Kind.RULER):
                line = line._replace(kind=Kind.PROSE)
            lines.append(line)
            if len(lines) > MAX_LINES:
                message = f"too many lines for a text with no header: the limit is {MAX_LINES:,}"
                raise source.error(None, f"{message}; use RLE, plaintext or Life 1.06", LimitError)
            if line.kind is Kind.PROSE:
                prose.append(line.text)
                if len(prose) > _MAX_PROSE_LINES:
                    return []
    return [] if is_code("\n".join(prose)) else lines


def is_code(text: str) -> bool:
    """One line such as `glider = [` or `print(board)` comes along with many a paste."""
    return next(pairwise(_CODE.finditer(text)), None) is not None


def is_row(text: str) -> bool:
    return marks.is_row(text) or PAIR.fullmatch(text) is not None


def classified(text: str, start: int, end: int) -> Iterator[Line]:
    """The lines of this part of a text, each judged by itself."""
    for found in _LINE.finditer(text, start, end):
        offset, indented = found.start(), found[0].rstrip()
        line = indented.lstrip()
        if _PLAIN_ROW.fullmatch(line):  # as most rows are, and this is quick
            yield Line(offset, indented, Kind.ROW)
        elif _RULER.fullmatch(line):
            yield Line(offset, indented, Kind.RULER)
        elif rows := _rows_in(indented):
            yield from (Line(offset, row, Kind.ROW) for row in rows)
        else:
            yield Line(offset, indented, Kind.COMMENT if _COMMENT.match(line) else Kind.PROSE)


def _rows_in(line: str) -> list[str]:
    """The rows on a line: none, one, or several as in `0 1; 1 1` and `[".O", "OO"]`."""
    if name := _NAME_OF_LIST.match(line.lstrip()):
        line = line.lstrip()[name.end() :]
    if ";" in line and not _DECIMAL_COMMAS.match(line):
        parts = [part.strip("[] ") for part in line.rstrip(";").split(";")]
        if len(parts) > 1 and all(_SEVERAL_NUMBERS.search(x) and is_row(x) for x in parts):
            return parts
    if not (marks.is_row(line) if name else is_row(line)):
        return []
    return _BETWEEN_STRINGS.split(line) if "[" in line else [line]


def _list_of_lists(source: Source) -> tuple[list[Line], int, int] | None:
    """The rows of the first one that has its lines to itself, and where it starts and ends."""
    text, found = source.text, None
    for lists in _adjacent_lists(text):
        start, end = lists[0].start(), lists[-1].end()
        rows = [Line(x.start(), re.sub(r"\n\s*+", " ", x[1]), Kind.ROW) for x in lists]
        if not any(re.search("[ ,]", row.text) and is_row(row.text) for row in rows):
            continue
        if len(lists) == 1 and not text.endswith("[[", 0, start + 1):
            continue
        if found:
            raise source.error(start, SECOND_PATTERN)
        line_start = text.rfind("\n", 0, start) + 1
        if not _BEFORE_LIST.fullmatch(text, line_start, start):
            return None
        for inner, row in zip(lists, rows, strict=True):
            if not is_row(row.text):
                message = f"not a pattern file: {excerpt(inner[0])} is not 0s and 1s, nor x and y"
                raise source.error(row.offset, message)
        after = _AFTER_LIST.match(text, end)
        if not after and not _NEXT_JSON_FIELD.match(text, end):
            message = "not a pattern file: expected one list of rows, with nothing else inside it"
            raise source.error(end, message)
        found = rows, line_start, after.end() if after else end
    return found


def _adjacent_lists(text: str) -> Iterator[list[re.Match[str]]]:
    """The innermost pairs of brackets, grouped where only commas and spaces part them."""
    group: list[re.Match[str]] = []
    for inner in islice(_INNERMOST_LIST.finditer(text), MAX_LINES + 1):
        if group and not _BETWEEN_LISTS.fullmatch(text, group[-1].end(), inner.start()):
            yield group
            group = []
        group.append(inner)
    if group:
        yield group
