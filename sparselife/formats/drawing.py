"""A picture in two marks: plaintext, a matrix of 0 and 1, a diagram, or what `show` prints.

`marks` says which mark is live. This module refuses a drawing whose edges or gaps are in doubt.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile

from sparselife.cells import drawn, strips
from sparselife.cells.document import Document, Labels
from sparselife.cells.drawn import Table
from sparselife.cells.planes import Planes
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Line, Role, Source, excerpt
from sparselife.rule import Rule

# Such as `glider, generation 2, 5 cells, B3/S23`, which may be wrapped at any space.
CAPTION = regex(
    r"(?:([^#!\n].{0,39}),\s)?generation\s\S++\s(\S++)\scells?,\s(scale\s\S++\s)?(\S++)$", re.M
)
SIZE = "[0-9]++ ?[x\N{MULTIPLICATION SIGN}] ?[0-9]++"  # a title such as `3x3`
MIXED = r"(?=[OX*#]*+\.)(?=\.*+[OX*#])[.OX*#]{3,}+"  # a word such as `.OO`, which prose never has

_PLAINTEXT = regex(r"[.O\n]*+")
_AS_DIGITS = str.maketrans(".O", "01")


def is_plaintext(block: Block) -> bool:
    return block.format == "typed" and all(
        _PLAINTEXT.fullmatch(x.text) for x in block.having(Role.CELLS)
    )


def own_rule(source: Source, block: Block) -> Line | None:
    caption = _caption(block)
    return caption and Line(Role.HEADER, block.having(Role.HEADER)[-1].offset, caption[4])


def read(
    source: Source, block: Block, table: Table, offsets: Sequence[int], rule: Rule
) -> Document:
    if is_plaintext(block):
        digits = [str(row).translate(_AS_DIGITS) for row in table]
        used = {mark for mark in ".O" if mark in block.having(Role.CELLS)[0].text}
    else:
        with placed(source, offsets):
            digits, used = drawn.as_digits(table)
    source.check_population(None, population := sum(row.count("1") for row in digits))
    if rule.states > 2 and len(live := drawn.live_among(used) - set("▀▄")) > 1:
        message = f"under {rule}, {min(live)!r} and {max(live)!r} could be different states"
        raise source.error(offsets[0], f"{message}; draw with one live mark, or give states as RLE")
    if caption := _caption(block):
        _check_caption(source, block.having(Role.HEADER)[-1].offset, caption, population, rule)
    if block.format == "typed":
        _check_edges(source, block, digits, used)
        digits = _with_blank_lines(source, block, digits, offsets, used)
    found = [strip for y, row in enumerate(digits) for strip in strips.from_row(0, y, row)]
    size = max(map(len, digits)), len(digits)
    return Document(
        Planes.from_strips(found), rule, labels=Labels(caption and caption[1]), size=size
    )


@contextmanager
def placed(source: Source, offsets: Sequence[int]) -> Iterator[None]:
    """Give a fault in a row the place of that row."""
    try:
        yield
    except drawn.RowError as error:
        raise source.error(offsets[error.row], str(error)) from None


def _caption(block: Block) -> re.Match[str] | None:
    return next(filter(None, (CAPTION.match(x.text) for x in block.having(Role.HEADER))), None)


def _check_caption(
    source: Source, offset: int, caption: re.Match[str], population: int, rule: Rule
) -> None:
    if caption[3]:
        message = "the picture is scaled down, so its cells are lost; `run -o -` prints them"
        raise source.error(offset, message)
    if f"{population:,}" != caption[2]:
        raise source.error(offset, f"the picture has {population:,} cells, not as its caption says")
    with source.errors_at(offset):  # it can tell neither states apart nor which way B0 has flashed
        rule.require_table("a captioned picture")


def _is_padded(digits: list[str], used: set[str]) -> bool:
    """Whether rows spell out the dead cells at their ends."""
    is_spelled = used != drawn.live_among(used) and any(row.endswith("0") for row in digits)
    return is_spelled or used >= {"0", "1"}


def _with_blank_lines(
    source: Source, block: Block, digits: list[str], offsets: Sequence[int], used: set[str]
) -> list[str]:
    """A blank line is a dead row in plaintext, and wherever rows stop at their last live cell."""
    is_matrix = "1" in used
    has_comment = any(line.text.startswith("!") for line in block.having(Role.COMMENT))
    if "" in digits and _is_padded(digits, used) and (is_matrix or not has_comment):
        if is_matrix and len(digits) > 3 and all(digits[::2]) and not any(digits[1::2]):
            return digits[::2]  # double-spaced
        raise source.error(
            offsets[digits.index("")],
            "this blank line could be a row of dead cells, or part two patterns; spell the row "
            "out, remove the line, or put a title in its place",
        )
    # Once a comment has opened plaintext, even a blank line above the first row is a dead row.
    above = [line for line in block.lines if line.offset < offsets[0]]
    comments = list(
        takewhile(lambda line: line.role in (Role.COMMENT, Role.HEADER), reversed(above))
    )
    if comments and used <= drawn.PLAINTEXT:
        lines = source.text[comments[-1].offset : offsets[0]].split("\n")[:-1]
        return [""] * sum(not line.strip() for line in lines) + digits
    return digits


def _check_edges(source: Source, block: Block, digits: list[str], used: set[str]) -> None:
    """Refuse a drawing if it is unclear where it starts or ends."""
    cells = block.having(Role.CELLS)[0]
    for line in filter(None, (block.above, block.below)):
        if line.role is Role.PROSE and re.search(r"\bscale\s1:[0-9]|\bscaled down:", line.text):
            raise source.error(line.offset, "the drawing is scaled down, so its cells are lost")
        touches = (
            source.text.count("\n", min(line.end, cells.end), max(line.offset, cells.offset)) < 2
        )
        if _could_be_row(line, digits, used, touches=touches):
            raise source.error(
                line.offset,
                f"{excerpt(line.text)} could be a row of the drawing; a row holds only cells, and "
                "a label needs a '!' line of its own",
            )
    if "#" in used and (hashes := [x for x in block.having(Role.COMMENT) if not x.text.strip("#")]):
        message = "this could be a comment or a row of '#'; remove it, or draw with 'O'"
        raise source.error(hashes[0].offset, message)
    has_title = block.above and not block.above.text.startswith("!")
    widths = set(map(len, digits[1:]))
    is_odd = len(digits) > 2 and len(widths) == 1 and len(digits[0]) not in widths
    if (
        has_title
        and is_odd
        and _is_padded(digits, used)
        and re.match(r"\s*+(\*++|#++)\n", cells.text)
    ):
        message = "this could be a row, or part of the title; remove it, or pad the other rows"
        raise source.error(cells.offset, message)


def _could_be_row(line: Line, digits: list[str], used: set[str], *, touches: bool) -> bool:
    """Whether a line beside a drawing could be one of its rows, with a slip in it or a label."""
    widths = set(map(len, filter(None, digits))) or {1}
    is_ragged = not _is_padded(digits, used)
    live, text = drawn.live_among(used) or {"#"}, re.sub(r"\\x\w\w", "?", line.text[:4_000])
    words = drawn.words_of(text)
    if line.role is Role.COMMENT:
        if touches and re.fullmatch(rf"(?:#\w?+|!\w*+:?)\s*+[^+\s].*\s{MIXED}", text):
            return is_ragged or len(words[-1]) in widths  # a line break may have been lost
        if text[0] != "#" or "#" not in live:
            return False
        if re.match(r"# ?[^\W_]", text):  # `# glider` could be a cell and its label
            return text[1] == " " and (widths == {1} or (touches and is_ragged and len(widths) > 1))
    shortest = 1 if is_ragged else min(widths)
    cells = re.escape("".join(used | live) + drawn.FAINT + drawn.HOLLOW + drawn.PUNCTUATION)
    for stretch in re.findall(rf"(?:(?<!\w)|(?!\w))[{cells}]+(?:(?<!\w)|(?!\w))", text):
        count = sum(map(stretch.count, used | live))
        is_dead_row = count in widths - {1} and (text.startswith(stretch) or stretch[0] == " ")
        is_long = sum(map(stretch.count, drawn.MARKS)) >= shortest
        if is_dead_row or (is_long and live & set(stretch)):
            return True  # a row with a label
    foreign = set(text) - set(drawn.MARKS + drawn.PUNCTUATION)
    if len(foreign) < 2 and len(text) >= shortest and not used.isdisjoint(text):
        return not re.fullmatch(SIZE, text)  # a row with a slip, unless it is a size
    if len(words) > 1:  # such as `NaN,1,0`
        return len(words) in widths and 2 * sum(word in used for word in words) > len(words)
    return widths == {len(text)} and bool(used & set(re.sub(r"\w|(?<=[a-z]{2})\.", "", text)))
