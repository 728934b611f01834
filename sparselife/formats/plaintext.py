"""Pictures of `.` and `O`, with `!` comments: https://conwaylife.com/wiki/Plaintext

This reads files as programs write them, of any size. `drawing` reads all other pictures.
"""

import re
from collections.abc import Iterable, Iterator

from sparselife.cells import strips
from sparselife.cells.document import Document
from sparselife.cells.strips import Strip
from sparselife.errors import LimitError
from sparselife.formats.text import rows, skipped
from sparselife.formats.text.labels import LabelReader, label_lines
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Source
from sparselife.formats.text.stated_rules import read_rule
from sparselife.support.limits import MAX_MATRIX_CELLS, brief

_FIRST_ROW = regex(r"^[^!\n]", re.MULTILINE)
_ROWS = regex(r"[.O\n]++")
_AS_DIGITS = str.maketrans(".O", "01")
_AS_PICTURE = str.maketrans("01", ".O")


def start_of_rows(text: str) -> int | None:
    """Where the rows start, if the text is `!` lines and then rows of `.` and `O` alone."""
    first = _FIRST_ROW.search(text)
    if not first or not _ROWS.fullmatch(text, first.start()):
        return None
    # With no `!` line to show the format, a blank line might part two drawings.
    return first.start() if text.startswith("!") or "\n\n" not in text else None


def read(source: Source, start: int) -> Document:
    source.check_population(None, source.text.count("O", start))
    labels = LabelReader(source)
    for _, line in source.lines(0, start):
        labels.add_line(line)
    skipped.check_comment_above(source, start)
    found = strips_of(source, source.lines(start), dead_rows_above(source.text, start))
    return labels.document(found, read_rule(source).rule)


def dead_rows_above(text: str, start: int) -> int:
    """Once a comment has opened the file, a blank line is a dead row, even above the first row."""
    blanks = dead_rows = 0
    for line in map(str.lstrip, reversed(text[:start].split("\n")[:-1])):
        if line.startswith(("!", "#")):
            dead_rows = blanks
        elif line:
            break
        else:
            blanks += 1
    return dead_rows


def strips_of(source: Source, lines: Iterable[tuple[int, str]], top: int = 0) -> list[Strip]:
    """The cells of rows of `.` and `O`, among which a blank line is a dead row."""
    found: list[Strip] = []
    y, previous = top, None
    for offset, line in lines:
        y += 0 if previous is None else source.text.count("\n", previous, offset)
        previous = offset
        if "O" in line:
            found += strips.from_row(0, y, line.translate(_AS_DIGITS))
    return found


def write(document: Document) -> Iterator[str]:
    box = rows.listable_bounds(document.cells)
    if box.width * box.height > MAX_MATRIX_CELLS:
        raise LimitError(
            f"too large for plaintext, which spells out dead cells: {brief(box.width)} x "
            f"{brief(box.height)}, and the limit is {brief(MAX_MATRIX_CELLS)} cells; "
            "save it as .rle or .mc, where empty space is free"
        )
    yield label_lines(document, ("!Name:", "!Author:", "!"))
    # An empty pattern gets one dead cell, since a file with no rows is not a pattern.
    width = box.width or 1
    at_x, at_y = 0, box.y
    for x, y, digits in rows.segments(document.cells):
        if y > at_y:
            yield "." * (width - at_x) + "\n" + ("." * width + "\n") * (y - at_y - 1)
            at_x, at_y = 0, y
        yield "." * (x - box.x - at_x) + digits.translate(_AS_PICTURE)
        at_x = x - box.x + len(digits)
    yield "." * (width - at_x) + "\n"
