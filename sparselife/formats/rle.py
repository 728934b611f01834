"""Run-length encoded patterns: https://conwaylife.com/wiki/Run_Length_Encoded"""

import re
from collections.abc import Iterator
from functools import lru_cache

import attrs

from sparselife.cells import data as cell_data
from sparselife.cells.accelerator import FindAccelerator
from sparselife.cells.data import CellData
from sparselife.cells.document import Document
from sparselife.cells.planes import Planes
from sparselife.cells.states import PREFIXES
from sparselife.cells.strips import Strips
from sparselife.formats.text import embedded, letters, rows, runs, skipped
from sparselife.formats.text.labels import LabelReader, label_lines
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import NO_ROWS, Source, excerpt
from sparselife.formats.text.stated_rules import StatedRule, read_rule, rule_in_tag
from sparselife.geometry import Box, Cell
from sparselife.rules.grids import Grid

# Some programs add settings of their own, such as `fps = 10`, to the header.
_OTHER_FIELD = r", *+(?!rule)[a-z]++ *+= *+-?[0-9]++"
HEADER = regex(
    r"[ \t]*+x\s*+=\s*+(?P<width>-?[0-9]++)[\s,;]*+y\s*+=\s*+(?P<height>-?[0-9]++)"
    rf"(?:{_OTHER_FIELD})*"
    r"(?:[\s,;]*+rule\s*+[=:][ \t]*+(?P<rule>.*)|[ \t]*+[,;]?)",
    re.IGNORECASE,
)
_LINE_LENGTH = 70
_WRAPPED_LINE = regex(rf".{{0,{_LINE_LENGTH - 1}}}[bo$!.A-X]|[0-9]+[p-y]?[bo$.A-X]")
_ITEMS_PER_BATCH = 1_000
_SECONDS_PER_CELL_WRITTEN = 400e-9

# A word of cells after the rule, where a paste has lost the line break between them.
_CELLS_AFTER_RULE = regex(r"\s(?=[0-9bA-Xp-y]*+[o.$!][0-9bo.$A-Xp-z]*+(?:!|\s|$))")
_RULE_LINE = regex(r"rule\s*+=\s*+(.+)", re.IGNORECASE)
_LINE_OF_CELLS = regex(r"(?=.*[bo])[0-9bo]*+\$[0-9bo$]*+!?")
_NOT_CELLS = r"^[^\S\n]*+#.*|\n|[^\S\n]+"
_CORNER_TAG = regex(r"#[PR]\s*+([+-]?[0-9]++)[\s,]++([+-]?[0-9]++)")
_EXTENDED_FIELD = regex(r"\b(pos|gen)\s*+=\s*+([^\s,]*+(?:,\s*+\S*+)?)", re.IGNORECASE)
_STRAY = regex(r"[^0-9bo$.xyzA-X](?<![p-w](?=[A-X]))")
_WHITE_SPACE = dict.fromkeys(map(ord, " \t\n\v\f\x85\u2028\u2029"))
# A line of cells that ends in a live run, and a next one that starts with a run.
_LINE_BREAK = regex(r"[oA-X][ \t]*+\n(?:\s*+#.*+)*\s*+(?=[0-9]*+([bo.A-Xp-y]))")
_DRAWN_LINES = regex(r"^[ \t]*+[.oA-X]++[ \t]*+\n\s*+[.oA-X]", re.MULTILINE)
_LOST_END = (
    "a second pattern may start here, and is read as part of the first; "
    "if so, end the first with '!'"
)
_CONTEXT = 20  # characters quoted before a stray one


@attrs.define
class _Tags:
    """What the `#` lines say."""

    source: Source
    labels: LabelReader
    rule: tuple[int, str] = (0, "")
    corner: Cell | None = None
    extended_corner: Cell | None = None
    generation: int = 0

    def add_line(self, offset: int, line: str) -> None:
        if line[:6].upper() == "#CXRLE":
            for number, field in enumerate(_EXTENDED_FIELD.finditer(line)):
                if number > 1:
                    raise self.source.error(offset, "the #CXRLE line repeats Pos= or Gen=")
                self._add_extended(offset, field[1].lower(), field[2])
        elif corner := _CORNER_TAG.fullmatch(line):
            self.corner = self._cell(offset, corner)
        elif rule := rule_in_tag(line):
            self.rule = offset, rule
        else:
            self.labels.add_line(line)

    def _add_extended(self, offset: int, key: str, value: str) -> None:
        if key == "pos" and (corner := re.fullmatch(r"([+-]?[0-9]+),\s*([+-]?[0-9]+),?", value)):
            self.extended_corner = self._cell(offset, corner)
        elif key == "gen" and re.fullmatch(r"[0-9]+|[0-9]{1,3}(,[0-9]{3})+", value):
            self.generation = self.source.integer(offset, value.replace(",", ""))
        else:
            expected = "Pos=x,y" if key == "pos" else "Gen= a whole number from 0 up"
            raise self.source.error(offset, f"expected {expected}, not {excerpt(value)}")

    def _cell(self, offset: int, pair: re.Match[str]) -> Cell:
        return self.source.integer(offset, pair[1]), self.source.integer(offset, pair[2])


def read(source: Source, start: int) -> Document:
    """Read from the header at `start`, or from the first cells if there is no header."""
    tags = _Tags(source, LabelReader(source))
    for offset, line in source.lines(0, start):
        if line.startswith("#"):
            tags.add_line(offset, line)
        elif stray_rule := _RULE_LINE.fullmatch(line):
            tags.rule = offset, stray_rule[1]
        elif _LINE_OF_CELLS.fullmatch(line):
            raise source.error(offset, "there are cells above the header; is this two patterns?")
    corner = tags.extended_corner or tags.corner
    width, height, rule_text, cells_start = _read_header(source, start)
    text, end = _read_runs(source, cells_start, tags)
    rule_at, rule_text = (start, rule_text) if rule_text else tags.rule
    stated = read_rule(source, rule_at, rule_text)

    counted = text.rstrip("0123456789")
    locate = runs.locator(source, cells_start, _NOT_CELLS)
    cells = _expand(source, locate, counted, stated)
    if "." in text and "$" not in text and _is_several_rows(source, cells_start, end, height):
        source.warn("the cells are read as one row; end each row with '$', or remove the header")
    elif end is None and (counted != text or runs.rows_begun(counted) < height):
        source.warn("the pattern may be cut short: it stops early, with no closing '!'")
    elif not text and width and height:
        source.warn(NO_ROWS)
    elif (joint := _lost_end(source, cells_start, end, cells, width, height)) is not None:
        source.warn(_LOST_END, joint)
    if start == cells_start:
        skipped.check_comment_above(source, start)
    if end is not None:
        skipped.check_lines(source, end, len(source.text))
    if corner is None:
        # Golly fits a pattern to its grid only at a header, and only if it has the rule by then.
        fitted = rule_at <= start < cells_start
        corner = _default_corner(stated.rule.grid, width, height) if fitted else (0, 0)
    return tags.labels.document(letters.translated(cells, *corner), stated.rule, tags.generation)


def _read_header(source: Source, start: int) -> tuple[int, int, str, int]:
    """The width, height and rule that the header states, and where the cells start."""
    header = HEADER.match(source.text, start)
    if not header:
        return 0, 0, "", start
    width, height = (source.integer(start, header[side]) for side in ("width", "height"))
    rule, end = header["rule"] or "", header.end()
    if ("$" in rule or "!" in rule) and (cells := _CELLS_AFTER_RULE.search(rule)):
        rule, end = rule[: cells.start()], header.start("rule") + cells.start()
    rule = re.split(rf"{_OTHER_FIELD}|\s#", rule, maxsplit=1)[0]
    return width, height, rule.rstrip(" \t,;"), end


def _read_runs(source: Source, start: int, tags: _Tags) -> tuple[str, int | None]:
    """The runs, without white space and comment lines, and where a `!` ended them."""
    text = source.text
    parts: list[str] = []
    end = text.find("!", start)
    while (mark := text.find("#", start, len(text) if end < 0 else end)) >= 0:
        line_start = text.rfind("\n", 0, mark) + 1
        if text[line_start:mark].strip():  # kept, to be reported like any other stray character
            return "".join([*parts, text[start : mark + 1]]).translate(_WHITE_SPACE), None
        parts.append(text[start:line_start])
        offset, line = next(source.lines(mark))
        tags.add_line(offset, line)
        start = offset + len(line)
        if 0 <= end < start:  # that `!` was in the comment
            end = text.find("!", start)
    parts.append(text[start : None if end < 0 else end])
    return "".join(parts).translate(_WHITE_SPACE), None if end < 0 else end + 1


def _is_several_rows(source: Source, start: int, end: int | None, height: int) -> bool:
    """By the header. If that gives no size, by lines that have no counts, as a drawing's do."""
    return height > 1 if height else bool(_DRAWN_LINES.search(source.text[start:end]))


def _lost_end(
    source: Source, start: int, end: int | None, cells: CellData, width: int, height: int
) -> int | None:
    """Where a pattern that lacks its `!` seems to run into one that has no header.

    That is where the header's last row ends, if the cells outgrow the header. With no size to go
    by, it is where two live runs meet at a line break, since any program would have joined them,
    or where a blank line or a comment falls in the middle of a row.
    """
    box = cell_data.bounds(cells)
    if not box or (box.x + box.width <= width and box.y + box.height <= height):
        return None
    row = 1
    for joint in _LINE_BREAK.finditer(source.text, start, end or len(source.text)):
        above = re.sub(_NOT_CELLS, "", source.text[start : joint.end()], flags=re.MULTILINE)
        row, start = row + runs.rows_begun(above) - 1, joint.end()
        is_gap = joint[0].count("\n") > 1
        if (row == height) if height else (row > 1 and (joint[1] == "o" or is_gap)):
            return start
    return None


def _expand(source: Source, locate: runs.Locate, text: str, stated: StatedRule) -> Strips | Planes:
    if stated.rule.states == 2:
        if text.isascii() and not text.encode().translate(None, b"0123456789bo$"):
            return runs.expand(source, locate, text)
        if stated.states == 2 and "O" in text and not text.strip("0123456789BO$"):
            # Typed in capitals, since two states need no more letters than A.
            return runs.expand(source, locate, text.lower())
    if stray := _STRAY.search(text):
        offset = locate(stray.start())
        raise source.error(offset, _stray_message(source, offset, stray[0]))
    return letters.expand(source, locate, text, stated, PREFIXES)


def _stray_message(source: Source, offset: int, character: str) -> str:
    line_start = source.text.rfind("\n", 0, offset) + 1
    if HEADER.match(source.text, line_start) and source.text.rfind("$", 0, line_start) >= 0:
        return "a second pattern starts before the first has ended with '!'"
    line = next(source.lines(max(line_start, offset - _CONTEXT)), (0, ""))[1]
    return f"unexpected character {character!r} among the RLE cells, in {excerpt(line)}"


def _default_corner(grid: Grid, width: int, height: int) -> Cell:
    """As in Golly, a box that fits a bounded grid is centred on it."""
    fits = 0 < width <= (grid.width or width) and 0 < height <= (grid.height or height)
    return (-(width // 2), -(height // 2)) if grid.bounded and fits else grid.corner


def write(document: Document, find_accelerator: FindAccelerator) -> Iterator[str]:
    box = rows.listable_bounds(document.cells)
    rows.check_numbers(box.x, box.y, box.width, box.height, document.generation)
    # Golly heeds this line only above all others.
    if box.width or document.generation:
        generation = f" Gen={document.generation}" if document.generation else ""
        yield f"#CXRLE Pos={box.x},{box.y}{generation}\n"
    yield label_lines(document)
    yield f"x = {box.width}, y = {box.height}, rule = {document.rule}\n"
    if document.rule.states > 2:
        yield from _lines(_state_items(document.cells, box))
        yield embedded.after_runs(document.rule)
        return
    accelerator = find_accelerator(cell_data.population(document.cells) * _SECONDS_PER_CELL_WRITTEN)
    lines = accelerator.write_runs(document.cells, box, _LINE_LENGTH) if accelerator else None
    yield from lines or _lines(_items(document, box))


def _lines(items: Iterator[str]) -> Iterator[str]:
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == _ITEMS_PER_BATCH:
            *lines, unfinished = _WRAPPED_LINE.findall("".join(batch))
            yield "".join(f"{line}\n" for line in lines)
            batch = [unfinished]
    yield "\n".join(_WRAPPED_LINE.findall("".join(batch) + "!")) + "\n"


def _items(document: Document, box: Box) -> Iterator[str]:
    """The RLE of each row segment, with the row ends and dead cells that lead up to it."""
    at_x, at_y = box.x, box.y
    for x, y, digits in rows.segments(document.cells):
        lead = _run(y - at_y, "$") + _run(x - (at_x if y == at_y else box.x), "b")
        alike = digits.replace("01", "0 1").replace("10", "1 0").split()
        yield lead + "".join(map(_run_of, alike))
        at_x, at_y = x + len(digits), y


def _state_items(cells: CellData, box: Box) -> Iterator[str]:
    """As `_items`, with letters for the states."""
    at_x, at_y = box.x, box.y
    for x, y, states in rows.state_segments(cells):
        lead = _run(y - at_y, "$") + _run(x - (at_x if y == at_y else box.x), ".")
        yield lead + letters.spell(states)
        at_x, at_y = x + len(states), y


def _run(count: int, tag: str) -> str:
    return f"{count}{tag}" if count > 1 else tag * count


@lru_cache(maxsize=1024)
def _run_of(digits: str) -> str:
    return _run(len(digits), "bo"[int(digits[0])])
