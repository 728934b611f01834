"""A list of live cells, each an x and a y, that has no `#Life` line: XLife, CSV, JSON, Python."""

import re
from collections.abc import Sequence
from decimal import Decimal

from sparselife.cells import drawn, strips
from sparselife.cells.document import Document
from sparselife.cells.drawn import Table
from sparselife.cells.planes import Planes
from sparselife.formats.drawing import SIZE
from sparselife.formats.life106 import NOT_A_PAIR
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Role, Source, excerpt
from sparselife.geometry import Cell
from sparselife.rule import Rule
from sparselife.step import neighbours

_NUMBER = r"[+-]?[0-9]++(?:\.[0-9]{0,30}+)?(?:[eE]\+?[0-9]{1,2}+)?"
_PAIR = regex(rf'[\s|(\["]*+{_NUMBER}[ \t,;|"]++{_NUMBER}[ \t,;|)\]"]*+$', re.MULTILINE)
_X, _Y = r"(?:x|col(?:umn)?s?)", r"(?:y|rows?)"
# The names of the columns, or XLife's tag for a list.
_AXES = regex(rf"\b(?:{_X}\W++{_Y}|({_Y})\W++{_X})\b|^#[AR]$", re.IGNORECASE | re.MULTILINE)
# It starts with a number, ends in two, or is a word and a number.
_LIKE_A_PAIR = regex(r"^\W*+\d|\d[\s,;]++-?\d++\W*+$|^[^\s,;]*+[,;] *+-?\d++$")
_SAY_SO = "if they are the x and y of live cells, put a line 'x,y' or '#Life 1.06' above them"


def is_pair(text: str) -> bool:
    """Whether the first line is two numbers."""
    return _PAIR.match(text) is not None


def axes_in(heading: str) -> str | None:
    """The order of the columns, `xy` or `yx`, if the heading gives it."""
    found = _AXES.search(heading)
    return found and ("yx" if found[1] else "xy")


def are_in(block: Block, table: Table) -> bool:
    """Whether the rows are mostly two numbers, or else numbers under a heading that says so."""
    rows = [row for row in table[:100] if row]
    if block.above and re.match(rf'(?i)[\s|"]*+{_X}[\s,;|"]++{_Y}\b', block.above.text):
        return any(re.search("[0-9]", "".join(row)) for row in rows)
    pairs = [row for row in rows if not isinstance(row, str) and is_pair(" ".join(row))]
    return 2 * sum(len(row) == 2 for row in pairs) > len(rows)


def read(
    source: Source, block: Block, table: Table, offsets: Sequence[int], rule: Rule
) -> Document:
    above = [line.text[-200:] for line in block.lines if line.offset < offsets[0]]
    if block.format == "literal":  # its heading may be on the same line, a key, or pandas' list
        above.append(block.having(Role.CELLS)[0].text.replace('"columns":', ""))
    axes = next(filter(None, map(axes_in, reversed(above))), None)
    rows = [(offset, row) for offset, row in zip(offsets, table, strict=True) if any(row)]
    if rows[0][1] in (count := str(len(rows) - 1), [count]):
        del rows[0]  # the number of cells
    source.check_population(None, len(rows))
    cells = [_cell(source, offset, row) for offset, row in rows]
    if block.format == "typed":
        _check_edges(source, block, has_heading=bool(axes))
    if not axes:
        _check_plausible(source, rows, cells, rule)
    may_have_size = not axes or re.search(r"(?i)size|width|dimension", " ".join(above[-9:])[:999])
    if may_have_size and _may_be_size(cells[0], cells[1:], block):
        message = "ambiguous: this could be the board's size or a live cell; remove the size, or"
        raise source.error(rows[0][0], f"{message} {_SAY_SO}")
    found = strips.from_cells([(x, y) for y, x in cells] if axes == "yx" else cells)
    return Document(Planes.from_strips(found), rule)


def _cell(source: Source, offset: int, row: Sequence[str]) -> Cell:
    if len(row) == 2 and not isinstance(row, str):
        x, y = row
        if x.isdecimal() and y.isdecimal():
            return source.integer(offset, x), source.integer(offset, y)
        numbers = [Decimal(field) for field in row if re.fullmatch(_NUMBER, field.strip())]
        if len(numbers) == 2 and all(number == number.to_integral_value() for number in numbers):
            x, y = (f"{number:.0f}" for number in numbers)
            return source.integer(offset, x), source.integer(offset, y)
    shown = row if isinstance(row, str) else ", ".join(row)
    raise source.error(offset, NOT_A_PAIR.format(excerpt(shown)))


def _check_edges(source: Source, block: Block, *, has_heading: bool) -> None:
    """Refuse a line beside the list that may be a damaged pair, or name other things than cells."""
    for line in (block.above, block.below):
        if line is None or line.role is not Role.PROSE:
            continue
        if _LIKE_A_PAIR.search(line.text) and not re.fullmatch(SIZE, line.text):
            raise source.error(line.offset, NOT_A_PAIR.format(excerpt(line.text)))
        names_columns = len(drawn.words_of(line.text)) == 2 and not line.text.endswith(":")
        if line is block.above and names_columns and not has_heading:
            message = f"not a pattern file: it is a table of {excerpt(line.text)}; {_SAY_SO}"
            raise source.error(line.offset, message)


def _check_plausible(
    source: Source, rows: list[tuple[int, Sequence[str]]], cells: list[Cell], rule: Rule
) -> None:
    """With no heading, the numbers themselves must show that they are cells."""
    for offset, (_, y) in rows:
        if y[:3] in ("000", "001", "010", "011"):
            message = "ambiguous: this could be a numbered row of a matrix; remove the numbers, or"
            raise source.error(offset, f"{message} {_SAY_SO}")
    if all(0 <= number < rule.states for cell in cells for number in cell):
        raise source.error(
            rows[0][0],
            "ambiguous: two columns of states, in JSON, CSV or any other form, could be a matrix "
            f"or coordinates; {_SAY_SO}, and if they are a matrix, add a third column of 0s",
        )
    distinct = set(cells)
    touching = sum(_touches(cell, distinct) for cell in distinct)
    if len(distinct) < len(cells) or 2 * touching <= len(cells) or len(cells) < 3:
        message = "not a pattern file: as cells, these numbers would repeat or hardly touch"
        raise source.error(rows[0][0], f"{message}; {_SAY_SO}")


def _may_be_size(first: Cell, cells: list[Cell], block: Block) -> bool:
    """A board's size is past every cell on it, or level with the last if they count from 1."""
    right, bottom = map(max, zip(*cells or [first], strict=True))
    spare = max(min(width - right, height - bottom) for width, height in (first, first[::-1]))
    if spare < 0 or not cells:
        return False
    # A set's cells come in any order, so in a literal the first may well be a corner.
    return (spare > 0 and block.format == "typed") or not _touches(first, set(cells))


def _touches(cell: Cell, cells: set[Cell]) -> bool:
    return not cells.isdisjoint(neighbours(cell))
