"""A picture in two marks, alone or amid prose: plaintext, a matrix of 0 and 1, a diagram.

`layout` tells rows from other lines, `diagrams` picks those that belong together, and `marks` reads
them. This module accounts for the other lines, any of which might have been meant as a row.
"""

import re
from itertools import pairwise

from sparselife.cells import marks, strips
from sparselife.cells.document import Document
from sparselife.formats.plaintext import dead_rows_above
from sparselife.formats.text import diagrams, skipped
from sparselife.formats.text.labels import LabelReader
from sparselife.formats.text.layout import PAIR, Kind, Line
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Source, excerpt
from sparselife.formats.text.stated_rules import read_rule, rule_in_tag

_SCALED = regex(r"\bscale\s1:[0-9]|\bscaled down:")  # the captions of our own pictures
_PLAINTEXT_MARKS = set(".Oo*")
_JOINED = "the rows around this {} are read as one pattern; if they are two, split the file"
_ROW_OF_ONE = (
    "{} is read as a comment, but could be a row of one cell with a label; "
    "start a comment with '#C', and remove a label"
)


def read(source: Source, lines: list[Line]) -> Document | None:
    """The first drawing among these lines, or None if there is none."""
    lines = diagrams.with_kinds_settled(lines)
    amid_prose = any(line.kind is Kind.PROSE for line in lines)
    drawings = diagrams.drawings(source.text, lines, amid_prose=amid_prose)
    rows, second = next(drawings, None), next(drawings, None)
    if rows is None:
        return None
    digits = _digits(source, rows)
    source.check_population(None, sum(row.count("1") for row in digits))
    used = diagrams.marks_in(rows)
    start, end = rows[0].offset, rows[-1].offset
    others = [line for line in lines if not start <= line.offset <= end]
    others = [line for line in others if not _is_size(line, digits)]
    if "+" not in used:  # or else `+-+` could be a row
        others = [line for line in others if line.kind is not Kind.RULER]
    _check_edges(source, rows, digits, used, others)
    _check_gaps(source, rows, digits, used)
    if second:
        source.warn(skipped.SECOND_IS_UNREAD, second[0].offset)
        lines, others = ([x for x in part if x.offset <= end] for part in (lines, others))
    skipped.check_comment_above(source, start)
    if not _check_other_lines(source, used, others) and others and not second:
        skipped.check_drawings(source, 0, len(source.text), read=range(start, end + 1))

    labels, rule = LabelReader(source), read_rule(source).rule
    for offset, text, _ in (line for line in lines if line.kind is Kind.COMMENT):
        if spelled := rule_in_tag(text.lstrip()):
            rule = read_rule(source, offset, spelled).rule
        else:
            labels.add_line(text.lstrip())
    if rule.states > 2 and len(live := marks.live_among(used) - set("▀▄")) > 1:
        message = f"under {rule}, {min(live)!r} and {max(live)!r} could be different states"
        raise source.error(start, f"{message}; draw with one live mark, or give the states as RLE")
    top = dead_rows_above(source.text, start) if used <= _PLAINTEXT_MARKS else 0
    found = [strip for y, row in enumerate(digits, top) for strip in strips.from_row(0, y, row)]
    return labels.document(found, rule)


def _between(source: Source, above: Line, below: Line) -> list[str]:
    """The lines between two rows, stripped. In a list of lists, blank ones mean nothing."""
    if below.offset - above.offset == len(above.text) + 1:
        return []
    lines = [line.strip() for line in source.text[above.offset : below.offset].split("\n")[1:-1]]
    return list(filter(None, lines)) if source.text[below.offset] in "[({" else lines


def _digits(source: Source, rows: list[Line]) -> list[str]:
    """The rows as 0 and 1. A blank line is a dead row, except among numbers."""
    spaced = rows[:1]
    blanks_count = not any("1" in row.text for row in rows)
    for above, row in pairwise(rows):
        if blanks_count and (blanks := _between(source, above, row).count("")):
            spaced += [row._replace(text="")] * blanks
        spaced.append(row)
    try:
        return diagrams.as_digits(spaced)
    except marks.RowError as error:
        raise source.error(spaced[error.row].offset, str(error)) from None


def _is_size(line: Line, digits: list[str]) -> bool:
    size = PAIR.fullmatch(line.text.strip())
    return size is not None and set(size.groups()) == {str(len(digits[0])), str(len(digits))}


def _check_gaps(source: Source, rows: list[Line], digits: list[str], used: set[str]) -> None:
    """A comment or a blank line among the rows may be where a second pattern starts."""
    # In plaintext, and wherever rows stop at their last live cell, a dead row is left blank.
    blanks_are_odd = diagrams.is_padded(digits) and not re.match(r"\s*+!", source.text)
    for above, row in pairwise(rows):
        for line in _between(source, above, row):
            is_comment = line.startswith(("!", "#"))
            if is_comment or (blanks_are_odd and not line):
                offset = source.text.index("\n", above.offset) + 1
                if line.startswith("#") and "#" in used:
                    message = "this comment lies among rows of '#', which could be comments too"
                    raise source.error(offset, f"{message}; remove it, or draw with 'O'")
                source.warn(_JOINED.format("comment" if is_comment else "blank line"), offset)
                return


def _check_edges(
    source: Source, rows: list[Line], digits: list[str], used: set[str], others: list[Line]
) -> None:
    """Refuse a drawing, or warn, if it is unclear where it starts or ends."""
    above = [line for line in others if line.offset < rows[0].offset][-1:]
    below = [line for line in others if line.offset > rows[0].offset][:1]
    for line in above + below:
        if diagrams.could_be_row(line, used, digits):
            offset, text, _ = line
            stray = next((mark for mark in text if not marks.is_row(mark + ".")), text.strip()[0])
            raise source.error(
                offset,
                f"unexpected character {stray!r} in {excerpt(text.strip())}, which could be a row "
                "of the drawing; a row holds only cells, and a label needs a '!' line of its own",
            )
    if "#" in used and not diagrams.is_padded(digits) and len(set(map(len, digits))) > 1:
        touching = [x for x in above if not _between(source, x, rows[0])]
        touching += [x for x in below if not _between(source, rows[-1], x)]
        if line_of_one := next((x for x in touching if x.text.lstrip().startswith("# ")), None):
            source.warn(_ROW_OF_ONE.format(excerpt(line_of_one.text.strip())), line_of_one.offset)
    has_title = above and not above[0].text.lstrip().startswith("!")
    if has_title and diagrams.is_padded(digits) and set(rows[0].text.strip()) in ({"*"}, {"#"}):
        widths = set(map(len, digits[1:]))
        if len(digits) > 2 and len(widths) == 1 and len(digits[0]) not in widths:
            message = "this could be a row, or part of the title; remove it, or pad the other rows"
            raise source.error(rows[0].offset, message)


def _check_other_lines(source: Source, used: set[str], others: list[Line]) -> bool:
    """Warn of the first line away from the drawing that could be cells, if there is one."""
    for offset, text, kind in others:
        if kind is Kind.PROSE and _SCALED.search(text):
            raise source.error(offset, "the drawing is scaled down, so its cells are lost")
    for offset, text, _ in (line for line in others if line.kind is not Kind.COMMENT):
        if marks.is_row(text) and marks.live_among(used) & set(marks.bare(text)):
            skipped.warn_of_cells(source, offset, text)
            return True
        if skipped.check_lines(source, offset, offset + len(text)):
            return True
    return False
