"""Run-length encoded patterns: https://conwaylife.com/wiki/Run_Length_Encoded"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice

from sparselife.cells.data import CellData
from sparselife.cells.document import Document
from sparselife.cells.states import PREFIXES
from sparselife.engines import registry
from sparselife.formats.text import embedded, letters, rows, runs
from sparselife.formats.text.labels import label_lines
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import CUT_SHORT, Block, Line, Role, Source, excerpt
from sparselife.geometry import Box, Cell
from sparselife.rule import Rule
from sparselife.support.limits import MAX_RULE_STRING

# Some programs add settings of their own, such as `fps = 10`, to the header.
_OTHER_FIELD = r", *+(?!rule)[a-z]++ *+= *+-?[0-9]++"
# Where a paste has lost the line break, cells follow the rule.
_CELLS = r"(?-i:[0-9bA-Xp-y]*+[o.$!][0-9bo.$A-Xp-z]*+(?:!|\s|$))"
_LONGEST_RULE = 2 * MAX_RULE_STRING  # so that one which is too long is refused as that
HEADER = regex(
    r"x\s*+=\s*+(-?[0-9]++)[\s,;]*+y\s*+=\s*+(-?[0-9]++)"
    rf"(?:{_OTHER_FIELD})*(?:[\s,;]*+rule\s*+[=:][ \t]*+"
    rf"(?P<rule>.{{0,{_LONGEST_RULE}}}?)(?:{_OTHER_FIELD})*"
    rf"[ \t,;]*(?=$|\s#|\s(?={_CELLS}).*[$!])|[ \t]*+[,;]?)",
    re.IGNORECASE | re.MULTILINE,
)
_LINE_LENGTH = 70
_WRAPPED_LINE = regex(rf".{{0,{_LINE_LENGTH - 1}}}[bo$!.A-X]|[0-9]+[p-y]?[bo$.A-X]")
_TWO_STATES = str.maketrans(".A", "bo")
_spell_remembered = lru_cache(maxsize=1024)(letters.spell)
_ITEMS_PER_BATCH = 1_000
_SECONDS_PER_CELL_WRITTEN = 400e-9

_CORNER_TAG = regex(r"#[PR]\s*+([+-]?[0-9]++)[\s,]++([+-]?[0-9]++)")
_EXTENDED_FIELD = regex(r"\b(pos|gen)\s*+=\s*+([^\s,]*+(?:,\s*+\S*+)?)", re.IGNORECASE)
_STRAY = regex(r"[^0-9bo$.xyzA-X](?<![p-w](?=[A-X]))")
# A line of cells that ends in a live run, and a next one that starts with a run.
_LINE_BREAK = regex(r"[oA-X][ \t]*+\n(?:\s*+#.*+)*\s*+(?=[0-9]*+([bo.A-Xp-y]))")
_NO_HEADER = "expected an RLE header such as 'x = 3, y = 3', not {}"
_CONTEXT = 20  # characters quoted before a stray one


def own_rule(source: Source, block: Block) -> Line | None:
    offset, header = _header(source, block)
    return Line(Role.HEADER, offset, header["rule"]) if header and header["rule"] else None


def read(source: Source, block: Block, rule: Rule) -> Document:
    offset, header = _header(source, block)
    width, height = (source.integer(offset, n) for n in header.group(1, 2)) if header else (0, 0)
    corner, generation = _position(source, block)
    text, locate = runs.joined(block.having(Role.CELLS) or [Line(Role.CELLS, offset, "")])
    cells = _expand(source, locate, text.rstrip("0123456789!"), rule)
    _check_whole(source, block, text, height)
    if (box := cells.bounds()) and (box.x + box.width > width or box.y + box.height > height):
        _check_one_pattern(source, block, height)
    # Golly fits a pattern to its grid only at a header, and only if it has the rule by then.
    if corner is None and header and rule.grid.bounded:
        has_rule = header["rule"] or block.having(Role.HEADER)[-1].offset == offset
        across, down = rule.grid.width or width, rule.grid.height or height
        fits = 0 < width <= across and 0 < height <= down
        if has_rule:
            corner = (-(width // 2), -(height // 2)) if fits else rule.grid.corner
    if corner is None:
        return Document(cells, rule, generation, size=(width, height))
    return Document(cells.translated(*corner), rule, generation)


def _header(source: Source, block: Block) -> tuple[int, re.Match[str] | None]:
    for _, offset, text in block.having(Role.HEADER):
        if not text.startswith("#"):
            if not (header := HEADER.match(text)):
                raise source.error(offset, _NO_HEADER.format(excerpt(text)))
            return offset, header
    above = block.above
    if above and above.role is Role.PROSE and re.search(r"(?i)\b[xy]\s*+=", above.text):
        raise source.error(above.offset, _NO_HEADER.format(excerpt(above.text)))
    if above and re.search(r"\s[0-9bo$]*[bo]\$[0-9bo$]*+$", above.text[-200:]):
        message = "this line may end in the first cells; move them to a line of their own"
        raise source.error(above.offset, message)
    return block.having(Role.CELLS)[0].offset, None


def _position(source: Source, block: Block) -> tuple[Cell | None, int]:
    """The corner, if a `#` line gives one, and the generation."""
    corners: dict[str, Cell] = {}
    generation = 0
    for offset, line in block.stripped(Role.HEADER):
        fields = _EXTENDED_FIELD.findall(line, 0, 9_999) if line[:6].upper() == "#CXRLE" else []
        if corner := _CORNER_TAG.fullmatch(line):
            fields = [("corner", ",".join(corner.groups()))]
        if len({key.lower() for key, _ in fields}) < len(fields):
            raise source.error(offset, "the #CXRLE line repeats Pos= or Gen=")
        for key, value in ((key.lower(), value) for key, value in fields):
            if key != "gen" and (pair := re.fullmatch(r"([+-]?[0-9]+),\s*([+-]?[0-9]+),?", value)):
                corners[key] = source.integer(offset, pair[1]), source.integer(offset, pair[2])
            elif key == "gen" and re.fullmatch(r"[0-9]+|[0-9]{1,3}(,[0-9]{3})+", value):
                generation = source.integer(offset, value.replace(",", ""))
            else:
                expected = "Pos=x,y" if key == "pos" else "Gen= a whole number from 0 up"
                raise source.error(offset, f"expected {expected}, not {excerpt(value)}")
    return corners.get("pos") or corners.get("corner"), generation


def _expand(source: Source, locate: runs.Locate, text: str, rule: Rule) -> CellData:
    if rule.states == 2:
        if text.isascii() and not text.encode().translate(None, b"0123456789bo$"):
            return runs.expand(source, locate, text)
        if "O" in text and not text.strip("0123456789BO$"):
            # Typed in capitals, since two states need no more letters than A.
            return runs.expand(source, locate, text.lower())
    if stray := _STRAY.search(text):
        offset = locate(stray.start())
        start = max(source.text.rfind("\n", 0, offset) + 1, offset - _CONTEXT)
        line = source.text[start : start + 99].partition("\n")[0].strip()
        message = f"unexpected character {stray[0]!r} among the RLE cells, in {excerpt(line)}"
        raise source.error(offset, message)
    return letters.expand(source, locate, text, rule, PREFIXES)


def _check_whole(source: Source, block: Block, text: str, height: int) -> None:
    """Some programs write no `!`, so its absence alone does not show that a file is cut short."""
    lines = list(islice(block.stripped(Role.CELLS), 2))
    is_drawn = len(lines) > 1 and (
        height > 1 if height else lines[0][1].strip(".oABCDEFGHIJKLMNOPQRSTUVWX") == ""
    )
    if "." in text and "$" not in text and is_drawn:
        message = "these rows would be read as one; end each with '$', or remove the header"
        raise source.error(lines[0][0], message)
    if not text.endswith("!") and (
        not text or text[-1] in "0123456789b." or runs.rows_begun(text) < height
    ):
        end = block.having(Role.CELLS, Role.HEADER)[-1]
        message = f"{CUT_SHORT}: its cells stop early, with no closing '!'"
        raise source.error(end.offset + len(end.text.rstrip()), message)


def _check_one_pattern(source: Source, block: Block, height: int) -> None:
    """Refuse a pattern that seems to lack its `!`, and to run into one that has no header.

    The cells then outgrow the header from the end of its last row. With no size to go by, two live
    runs meet at a line break, though any program would have joined them, or else a blank line or
    a comment falls in the middle of a row.
    """
    cells = block.having(Role.CELLS)
    row, start = 1, cells[0].offset
    for joint in _LINE_BREAK.finditer(source.text, start, cells[-1].end):
        above = re.sub(r"#.*|\[\[.*|\s", "", source.text[start : joint.end()])
        row, start = row + runs.rows_begun(above) - 1, joint.end()
        is_gap = joint[0].count("\n") > 1
        if (row == height) if height else (row > 1 and (joint[1] == "o" or is_gap)):
            raise source.error(
                start,
                "a second pattern may start here; end the first with '!', or else join this line "
                "to the one above",
            )


def write(document: Document) -> Iterator[str]:
    box = rows.listable_bounds(document.cells)
    rows.check_numbers(box.x, box.y, box.width, box.height, document.generation)
    # Golly heeds this line only above all others.
    if box.width or document.generation or document.labels.comments:
        generation = f" Gen={document.generation}" if document.generation else ""
        yield f"#CXRLE Pos={box.x},{box.y}{generation}\n"
    yield embedded.built_in_line(document.rule) + label_lines(document)
    yield f"x = {box.width}, y = {box.height}, rule = {document.rule}\n"
    cells, lines = document.cells, None
    two_states, seconds = document.rule.states == 2, cells.population() * _SECONDS_PER_CELL_WRITTEN
    if two_states and (accelerator := registry.accelerator("files", seconds)):
        lines = accelerator.write_runs(cells, box, _LINE_LENGTH)
    yield from lines or _lines(_items(cells, box, _TWO_STATES if two_states else {}))
    yield embedded.after_runs(document.rule)


def _lines(items: Iterator[str]) -> Iterator[str]:
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == _ITEMS_PER_BATCH:
            *lines, unfinished = _WRAPPED_LINE.findall("".join(batch))
            yield "".join(f"{line}\n" for line in lines)
            batch = [unfinished]
    yield "\n".join(_WRAPPED_LINE.findall("".join(batch) + "!")) + "\n"


def _items(cells: CellData, box: Box, tags: Mapping[int, int]) -> Iterator[str]:
    """The RLE of each row segment, with the row ends and dead cells that lead up to it."""
    at_x, at_y = box.x, box.y
    for x, y, states in rows.segments(cells):
        gap = _run(y - at_y, "$") + _run(x - (at_x if y == at_y else box.x), ".")
        spell = _spell_remembered if len(states) < _LINE_LENGTH else letters.spell
        yield (gap + spell(states)).translate(tags)
        at_x, at_y = x + len(states), y


def _run(count: int, tag: str) -> str:
    return f"{count}{tag}" if count > 1 else tag * count
