"""The rows of a drawing, such as `.O.` or `[0, 1, 0]`, and which of its marks means a live cell.

A drawing has two marks, and the heavier one is live. If it has only a solid mark, its gaps are
the dead cells.
"""

import re
from collections.abc import Sequence

FAINT = ".·∙⋅-_\N{EN DASH}"
HOLLOW = "0○◯◦□▢▫◻◽☐░⬜⚪"
SOLID = "Oo*#Xx\N{MULTIPLICATION SIGN}@+%1█▀▄▓▒■▪◼◾☒⬛●•⚫◆★🟥🟦🟧🟨🟩"
MARKS = FAINT + HOLLOW + SOLID
BARS = "|│┃║"
PLAINTEXT = frozenset(".Oo*")  # in this format, three marks are all live

_DELIMITERS = BARS + ";,\t"
_ROW = re.compile(f"[{re.escape(MARKS + _DELIMITERS)} ]++")
_OPENING = re.compile(r"[\[({\s]*[\[({]")
_CLOSING = re.compile(r"[\])}]")
_BOXES = re.compile(r"\s*+(?:\[[^][]\] ?){2,}\s*+")  # such as `[ ][X]`
_QUOTED = re.compile(r"""\s*+(?:"([^"]*+)"|'([^']*+)')[,;\s]*+""")
_FRAMED = re.compile(rf"\s*+(?:[{BARS}](.*)[{BARS}])?")
_SPELLED_OUT = re.compile(r"(?i)\b(?:(true)|false)\b|\b([01])(?:\.0*+)?e\+?0++\b")  # or `1.0e+00`
_UNEVEN = re.compile(rf"^ ++[{SOLID}]|[^\s,;|]  ++[^\s,;|]")  # indented, or with a wide gap
DECIMAL = re.compile(r"[01][.,]0*+")
_AS_TYPED = str.maketrans({"…": "...", "\ufe0f": None, '"': None, "'": None})
_HALVES = str.maketrans("█▀▄ ", "1100"), str.maketrans("█▀▄ ", "1010")


class RowError(ValueError):
    """A fault in a drawing. The caller knows what to call the row."""

    def __init__(self, row: int, message: str) -> None:
        super().__init__(message)
        self.row = row


def bare(line: str) -> str:
    """A row without its brackets or quotes, and with `true` and `false` as digits."""
    if not line.strip(".O*"):
        return line
    if _BOXES.fullmatch(line):
        return "|" + "".join(f"{box[1]}|" for box in re.findall(r"\[.\]", line))
    opening = _OPENING.match(line)
    closing = _CLOSING.search(line, len(line.rstrip("])},; \t\r\n")))
    line = line[opening.end() if opening else 0 : closing.start() if closing else None].rstrip()
    if quoted := _QUOTED.fullmatch(line):
        line = "".join(quoted.groups(""))
    return _SPELLED_OUT.sub(lambda word: word[2] or "01"[bool(word[1])], line.translate(_AS_TYPED))


def is_row(line: str) -> bool:
    return _ROW.fullmatch(bare(line)) is not None


def live_among(used: set[str]) -> set[str]:
    """Which of a drawing's marks are live: the solid ones, or else hollow ones beside faint."""
    return used & set(SOLID) or (set() if used.isdisjoint(FAINT) else used & set(HOLLOW))


def as_digits(lines: Sequence[str]) -> list[str]:
    """The rows of a drawing, spelled in `0` and `1`. They may differ in length."""
    rows = [bare(line).rstrip() for line in lines]
    if all(map(_FRAMED.fullmatch, rows)):
        rows = [row.strip()[1:-1] for row in rows]
    rows = [row.rstrip(" " + _DELIMITERS) for row in rows]
    used = set().union(*rows)
    if strays := used - set(MARKS + _DELIMITERS + " "):
        raise _unexpected(rows, strays, "draw with two marks, such as '.' and 'O'")
    if used & set("▀▄"):
        if strays := used - set("█▀▄ "):
            raise _unexpected(rows, strays, "half blocks go only with full blocks and spaces")
        return [row.translate(half) for row in rows for half in _HALVES]
    if "█" in used:
        rows = _narrowed(rows)
    rows = _without_separators(rows, used)
    table = _meanings(rows)
    return [row.translate(table) for row in rows]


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


def _without_separators(rows: list[str], used: set[str]) -> list[str]:
    """One character a cell. A space that is left is a dead cell."""
    gaps_are_dead = used.isdisjoint(FAINT + HOLLOW)
    trimmed = rows if gaps_are_dead else [row.strip() for row in rows]
    inside = used if gaps_are_dead else set().union(*trimmed)
    delimiter = next((mark for mark in _DELIMITERS if mark in inside), None)
    if delimiter is None and gaps_are_dead and "1" not in used:
        _check_gaps(rows)
        return rows
    if delimiter or " " in inside:
        cells = [_joined(y, row.split(delimiter)) for y, row in enumerate(trimmed)]
    else:
        cells = trimmed
    _check_columns(rows, cells)
    return cells


def _joined(y: int, fields: list[str]) -> str:
    cells = [field.strip() or " " for field in fields]
    for field in cells:
        if field == "...":
            raise RowError(y, "'...' may stand for cells that were left out; give them all")
        if len(field) > 1 and not DECIMAL.fullmatch(field):
            raise RowError(
                y,
                f"expected one cell between separators, not {field[:20]!r}; "
                "give one drawing, with a row on each line",
            )
    return "".join(field[0] for field in cells)


def _check_gaps(rows: list[str]) -> None:
    """Spaces are dead cells, unless they could as well be separators or indentation."""
    first, *others = [row for row in rows if row] or [""]
    if any(" " in row.strip() for row in rows) and not any(row[1::2].strip() for row in rows):
        raise RowError(0, "the spaces could be dead cells or separators; write dead cells as '.'")
    if others and not first.startswith(" ") and all(row.startswith("    ") for row in others):
        raise RowError(1, "rows are indented unevenly; write dead cells as '.'")


def _check_columns(rows: list[str], cells: list[str]) -> None:
    """A row may stop early, unless it is of numbers or has a gap where cells may be missing."""
    filled = [y for y, row in enumerate(cells) if row]
    odd = next((y for y in filled if len(cells[y]) != len(cells[filled[0]])), None)
    if odd is None:
        return
    if set().union(*cells) == {"0", "1"}:
        lengths = f"{len(cells[odd])} values, and the first has {len(cells[filled[0]])}"
        raise RowError(odd, f"ragged rows: this one has {lengths}")
    margin = min(len(rows[y]) - len(rows[y].lstrip(" ")) for y in filled[1:])
    for y in filled:
        if " " not in cells[y] and _UNEVEN.search(rows[y][margin:]):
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
