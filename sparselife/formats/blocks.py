"""A text as blocks, one for each pattern, in which every line has a role.

Wrappings such as `[code]` cut the text into stretches, and `scanner` finds the patterns of each.
The comments and prose between two patterns are then shared out between them.
"""

import re
from collections.abc import Iterator

from sparselife.errors import LimitError
from sparselife.formats.scanner import Scanner, with_tags
from sparselife.formats.text import labels
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Line, Role, Source, through_last

MAX_PROSE_LINES = 100_000  # between two patterns

_WRAPPING = regex(
    r"\[/?(?i:code)(?:=\w*+)?\]|</?(?:pre|code)>|C(?i:ode: ?select all)"
    r"|\{\{[A-Za-z:]++\||\}\}|```++(?: ?[\w+-]++ *+$)?|~~~++\w*+ *+$|`",
    re.MULTILINE,
)
_CLOSED_BY = {"[": "[/", "<": "</", "{": "}}", "`": "`", "~": "~", "C": "\0"}


def blocks_of(source: Source) -> Iterator[Block]:
    """Every pattern of a text, lazily and in order."""
    previous: Block | None = None
    loose: list[Line] = []
    prose = 0
    for piece in _pieces(source):
        if isinstance(piece, Line):
            loose.append(piece)
            prose += piece.role is Role.PROSE
            if prose > MAX_PROSE_LINES or len(loose) - prose > labels.MAX_LINES:
                limits = f"{MAX_PROSE_LINES:,} of prose and {labels.MAX_LINES:,} of comments"
                message = f"too many lines without a pattern: the limits are {limits}"
                raise source.error(piece.offset, message, LimitError)
            continue
        cut = _cut(previous, loose, piece) if previous else 0
        piece.lines[:0] = with_tags(piece.format, loose[cut:])
        if previous:
            if previous.format == piece.format == "apgcode" and not piece.having(Role.HEADER):
                piece.lines += previous.having(Role.HEADER)  # a rule holds for a whole list
            yield _closed(source, previous, loose[:cut])
        previous, loose, prose = piece, [], 0
    if previous:
        yield _closed(source, previous, loose)


def _cut(first: Block, between: list[Line], second: Block) -> int:
    """How many of the lines between two patterns go with the first. Comments head the second."""
    if first.format != "rle":
        announced = {first.format, second.format} <= {"macrocell", "mcell", "life105", "life106"}
        return len(between) if announced else 0
    for index, (role, _, text) in enumerate(between):
        if role is Role.WRAPPING or (role is Role.COMMENT and "[[" not in text):
            return index
    return len(between)


def _closed(source: Source, block: Block, after: list[Line]) -> Block:
    """The block with the lines that follow it. After RLE, those are notes up to any wrapping."""
    if block.format != "rle":
        block.lines += with_tags(block.format, after)
        return block
    ends = (n for n, line in enumerate(after) if line.role is Role.WRAPPING and not line.text)
    count = next(ends, len(after))
    if count:
        start, end = after[0].offset, after[count - 1].end
        for note in re.compile(r"^.*|.+", re.MULTILINE).finditer(source.text, start, end):
            text = note[0].strip() if note[0].lstrip().startswith(("#", "!")) else note[0].rstrip()
            block.lines.append(Line(Role.COMMENT, note.start(), text))
    block.lines += after[count:]
    return block


def _pieces(source: Source) -> Iterator[Line | Block]:
    """The patterns, and the lines between them. A wrapping that closes is given without text."""
    text, start, closing = source.text, 0, ""
    for tag in _WRAPPING.finditer(text, 0, through_last(text, "]>}`~:")):
        before = text[max(text.rfind("\n", start, tag.start()) + 1, start) : tag.start()].lstrip()
        closes = tag[0].startswith(closing) if closing else False
        if not closes:
            # A comment may speak of a tag, and prose of `code`. A fence starts its line.
            if before.startswith(("#", "!")) or tag[0] == "}}" or (before and tag[0][0] in "`~"):
                continue
            closes = "/" in tag[0]
        yield from Scanner(source, start, tag.start(), is_wrapped=closes)
        yield Line(Role.WRAPPING, tag.start(), "" if closes else tag[0])
        start, closing = tag.end(), "" if closes else _CLOSED_BY[tag[0][0]]
    yield from Scanner(source, start, len(text), is_wrapped=bool(closing))
