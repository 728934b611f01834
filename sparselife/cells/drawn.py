"""The rows of a drawing, such as `.O.` or `[0, 1, 0]`, and which of its marks means a live cell.

A drawing has two marks, and the heavier one is live. If it has only a solid mark, its gaps are
the dead cells.
"""

import csv
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from sparselife.cells.matrices import Matrix, as_list, is_array, read_rows
from sparselife.cells.states import LETTERS
from sparselife.errors import FormatError
from sparselife.geometry import Cell

FAINT = ".·∙⋅-_\N{EN DASH}"
HOLLOW = "0○◯◦□▢▫◻◽☐░⬜⚪"
SOLID = "Oo*#Xx\N{MULTIPLICATION SIGN}@+%1█▀▄▓▒■▪◼◾☒⬛●•⚫◆★🟥🟦🟧🟨🟩"
MARKS = FAINT + HOLLOW + SOLID
BARS = "|│┃║"
PLAINTEXT = frozenset(".Oo*")  # in this format, three marks are all live

DELIMITERS = BARS + ";,\t"
PUNCTUATION = DELIMITERS + " [](){}\"'"

_BOX = re.compile(r"\[([^][])\] ?")  # such as `[X]`
_BRACKETED = re.compile(r"""\s*+(?:[\[({]++(.*?)[\])}]++|"([^"]*+)"+|'([^']*+)'+)[,;\s]*+""")
_FRAMED = re.compile(rf"\s*+(?:[{BARS}](.*)[{BARS}])?\s*+")
_SPELLED_OUT = re.compile(r"(?i)(true)|false|([01])(?:[.,]0*+)?(?:e\+?0++)?")  # or `1.0e+00`
_UNEVEN = re.compile(rf"^ ++[{SOLID}]|[^\s,;|]  ++[^\s,;|]")  # indented, or with a wide gap
_AS_TYPED = str.maketrans({"…": "...", "\ufe0f": None, "'": '"'})
_HALVES = str.maketrans("█▀▄ ", "1100"), str.maketrans("█▀▄ ", "1010")
# The states that one character can show: as a digit, or as in RLE.
_DIGITS, _LETTERS = "0123456789", "." + LETTERS

# The fields of each row. Where nothing parts the cells, a row is a string, and so has one in each
# character.
Table = list[Sequence[str]]


class RowError(ValueError):
    """A fault in a drawing. The caller knows what to call the row."""

    def __init__(self, row: int, message: str) -> None:
        super().__init__(message)
        self.row = row


def live_among(used: set[str]) -> set[str]:
    """Which of a drawing's marks are live: the solid ones, or else hollow ones beside faint."""
    return used & set(SOLID) or (set() if used.isdisjoint(FAINT) else used & set(HOLLOW))


def words_of(line: str) -> list[str]:
    return re.findall(r'[^\s,;|"]++', line)


def table_of(lines: Sequence[str]) -> Table:
    """Rows without their brackets, quotes or frame, cut into fields. There is one for each line."""
    rows = [_bare(line).translate(_AS_TYPED) for line in lines]
    if is_framed := any(rows) and all(map(_FRAMED.fullmatch, rows)):
        rows = [row.strip()[1:-1] for row in rows]
    used = set().union(*rows)
    if used & set("▀▄"):
        return [*rows]
    if "█" in used:
        rows = _narrowed([row.rstrip() for row in rows])
    gaps_are_dead = used <= set(SOLID + DELIMITERS + ' "')
    # Tabs part the cells of a spreadsheet, where the first may be empty. Otherwise they indent.
    if not (gaps_are_dead and (is_framed or any(re.search(r"\S\t", row) for row in rows))):
        rows = textwrap.dedent("\n".join(map(str.rstrip, rows))).split("\n")
    inside = set().union(*(rows if gaps_are_dead else map(str.strip, rows)))
    delimiter = next((mark for mark in DELIMITERS if mark in inside), None)
    if delimiter is None and gaps_are_dead and "1" not in used:
        _check_gaps([row.rstrip() for row in rows])
        return [*rows]
    if delimiter is None and inside.isdisjoint(" eE"):  # `True` and `1e0` are one cell each
        table: Table = [row.strip() for row in rows]
    else:
        trimmed = (
            row if gaps_are_dead and delimiter else row.strip().rstrip(DELIMITERS) for row in rows
        )
        table = [_fields(y, row, delimiter or " ") for y, row in enumerate(trimmed)]
    if len({len(row) for row in table if row}) > 1:
        _check_spacing(rows, table)
    return table


def as_digits(table: Table) -> tuple[list[str], set[str]]:
    """The rows of a drawing in `0` and `1`, which may differ in length, and the marks it uses."""
    rows = [row if isinstance(row, str) else _joined(y, row) for y, row in enumerate(table)]
    used = set().union(*rows)
    if strays := used - set(MARKS + " "):
        raise _unexpected(rows, strays, "draw with two marks, such as '.' and 'O'")
    if used & set("▀▄"):
        if strays := used - set("█▀▄ "):
            raise _unexpected(rows, strays, "half blocks go only with full blocks and spaces")
        return [row.rstrip().translate(half) for row in rows for half in _HALVES], used - {" "}
    width = len(next(filter(None, rows), ""))
    odd = next((y for y, row in enumerate(rows) if row and len(row) != width), None)
    if odd is not None and used == {"0", "1"}:
        raise RowError(
            odd, f"ragged rows: this one has {len(rows[odd])} values, and the first {width}"
        )
    meanings = _meanings(rows)
    return [row.translate(meanings) for row in rows], used - {" "}


def _bare(line: str) -> str:
    if line.count("[") > 1 and not _BOX.sub("", line).strip():
        return f"|{'|'.join(_BOX.findall(line))}|"
    while inner := _BRACKETED.fullmatch(line):
        line = "".join(inner.groups(""))
    return line


def _fields(y: int, row: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise RowError(y, f"the row cannot be cut into cells: {error}") from None


def _narrowed(rows: list[str]) -> list[str]:
    """A `█` is one cell, unless every mark is doubled, as terminals do to make a cell square."""
    if not all(re.fullmatch(r"(?:██|[^█]{2})*[^█]?", row) for row in rows):
        return rows
    # Small drawings, and those of 2 x 2 blocks, have their marks in pairs by chance.
    filled = [row for row in rows if "█" in row]
    is_large = len(filled) > 2 and max(map(len, filled)) > 4 and filled[::2] != filled[1::2]
    is_dotted = any(re.search(r"[^█ ] ", row) for row in rows)  # a dead cell is `· `
    if is_dotted or (is_large and all(len(row) % 2 == 0 for row in rows)):
        return [row[::2] for row in rows]
    raise RowError(
        0, "'██' here could be one cell or two; draw each live cell as 'O' and each dead one as '.'"
    )


def _joined(y: int, fields: Sequence[str]) -> str:
    """One character for each field. A space is an empty one."""
    marks = {}
    for field in dict.fromkeys(fields):
        mark = field.strip() or " "
        if len(mark) > 1 and (word := _SPELLED_OUT.fullmatch(mark)):
            mark = word[2] or "01"[bool(word[1])]
        if mark == "...":
            raise RowError(y, "'...' may stand for cells that were left out; give them all")
        if len(mark) > 1:
            raise RowError(
                y,
                f"expected one cell between separators, not {mark[:20]!r}; give one drawing, "
                "with a row on each line and no labels",
            )
        marks[field] = mark
    return "".join(map(marks.__getitem__, fields))


def _check_gaps(rows: list[str]) -> None:
    """Spaces are dead cells, unless they could as well be separators or indentation."""
    first, *others = [row for row in rows if row] or [""]
    if any(" " in row.strip() for row in rows) and not any(row[1::2].strip() for row in rows):
        raise RowError(0, "the spaces could be dead cells or separators; write dead cells as '.'")
    if others and not first.startswith(" ") and all(row.startswith("    ") for row in others):
        raise RowError(1, "rows are indented unevenly; write dead cells as '.'")


def _check_spacing(rows: list[str], table: Table) -> None:
    """A row may stop early, unless it has a gap where cells may be missing."""
    if any(map(str.isdigit, set().union(*rows) - {"1"})):  # numbers are counted, not lined up
        return
    filled = [y for y, row in enumerate(table) if row]
    margin = min(len(rows[y]) - len(rows[y].lstrip(" ")) for y in filled[1:])
    for y in filled:
        if all(map(str.strip, table[y])) and _UNEVEN.search(rows[y][margin:]):
            raise RowError(y, "rows are spaced or indented unevenly; write dead cells as '.'")


def _meanings(rows: list[str]) -> dict[int, str]:
    used = set().union(*rows) - {" "}
    live = live_among(used)
    if len(live) > 1 and live == used:
        raise RowError(
            0,
            f"there are two kinds of cell mark, {min(live)!r} and {max(live)!r}, and no dead "
            "cells, so either could be the live one; write dead cells as '.'",
        )
    if len(used) == 1 and used <= set(HOLLOW) - {"0"}:
        raise RowError(0, f"{min(used)!r} alone could be live or dead; write live cells as 'O'")
    if not used <= PLAINTEXT:
        pair = {min(kind, key="".join(rows).index) for kind in (live, used - live) if kind}
        if strays := used - pair:
            raise _unexpected(rows, strays, "draw with one mark for live cells and one for dead")
    return {ord(mark): "01"[mark in live] for mark in used | {" "}}


def _unexpected(rows: list[str], strays: set[str], advice: str) -> RowError:
    y, mark = next((y, mark) for y, row in enumerate(rows) for mark in row if mark in strays)
    return RowError(y, f"unexpected character {mark!r} in the row {rows[y][:40]!r}; {advice}")


# Rows given to `Pattern.from_rows`


def read_rows_or_drawing(rows: Any, corner: Cell, states: int) -> Matrix:
    """Like `read_rows`, but the rows may be strings, or the lines of one string."""
    if isinstance(rows, str):
        rows = textwrap.dedent(rows.replace("\r\n", "\n")).strip("\n").split("\n")
    if is_array(rows) and rows.__array__().ndim == 2:
        return read_rows(rows, corner, states)
    listed = as_list(rows, "a matrix must be a sequence of rows")
    if not all(isinstance(row, str) for row in listed):
        return read_rows(listed, corner, states)
    if states > 2 and (alphabet := _alphabet_of(listed, states)):
        return read_rows(_spelled_states(listed, alphabet), corner, states)
    try:
        digits, _ = as_digits(table_of([row.rstrip("\r\n") for row in listed]))
    except RowError as error:
        raise FormatError(f"row {error.row}: {error}") from None
    left, top = corner
    cells = frozenset(
        (x, y)
        for y, row in enumerate(digits, top)
        for x, digit in enumerate(row, left)
        if digit == "1"
    )
    return Matrix(cells, max(map(len, digits), default=0), len(digits))


def _alphabet_of(rows: list[str], states: int) -> str | None:
    """How the rows spell their states, or None if they are a drawing in two marks."""
    used = set().union(*rows)
    if used & set(_DIGITS[2:]):
        return _DIGITS
    letters = used & set(_LETTERS[1:])
    if letters - set(SOLID):
        return _LETTERS
    if letters and (state := _LETTERS.index(min(letters))) < states:
        raise FormatError(
            f"{min(letters)!r} could be a cell in state 1 or, as in RLE, in state {state}; "
            "write state 1 as 'A', or give the rows as lists of numbers"
        )
    return None


def _spelled_states(rows: list[str], alphabet: str) -> list[list[int]]:
    """A row may stop early, unless all is in digits, where that is more likely a slip."""
    rows = [row.rstrip() for row in rows]
    for y, row in enumerate(rows):
        if stray := re.search(f"[^.{alphabet}]", row):
            raise FormatError(
                f"row {y}: unexpected character {stray[0]!r} in the row {row[:40]!r}; write each "
                "cell as one digit, or else each as one of '.ABC' and so on, with nothing between"
            )
    width = 0 if "".join(rows).isdigit() else max(map(len, rows))
    return [[max(alphabet.find(mark), 0) for mark in row.ljust(width, ".")] for row in rows]
