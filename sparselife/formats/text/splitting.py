"""Cutting a text of many patterns into one text each. No line is dropped.

A pattern starts at a sure sign, such as an RLE header, and ends as its format says. Between those,
`diagrams` finds the drawings. The comments between two patterns head the second. Whatever else lies
between them stays with one of the two, whose reader accounts for it.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from sparselife.formats.shown import CAPTION
from sparselife.formats.text import diagrams, signs
from sparselife.formats.text.decoding import WEB_PAGE, clean
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import next_line
from sparselife.formats.text.stated_rules import rule_in_tag

_FLAGS = re.MULTILINE
_BLANK = r"[^\S\n]*+"
_CLOSING_TAG = r"(?:\[/code\]|</pre>|</code>)"
_OPENING_TAG = r"(?:\[code\]|<pre>|<code>)"
_FENCE = rf"(?:(?:```|~~~)\w*+|{_OPENING_TAG}|{_CLOSING_TAG}){_BLANK}$"
_INDENT = rf"{_BLANK}{_OPENING_TAG}?"
_LINE_END = rf"{_BLANK}{_CLOSING_TAG}?$"

_ONE_ROW = rf"(?=[0-9b]*+o)[0-9bo]++(?=!{_BLANK}(?:$|[#!x]))"  # `3o!`
_FIRST_OF_LINES = rf"(?=[0-9b$]*+o)(?=[0-9bo]*+\$|[0-9bo]{{20}})[0-9bo$]++(?={_LINE_END})"
_STARTS = {
    "opener": signs.OPENER,
    "header": signs.HEADER,
    "code": signs.CODE,
    "runs": f"{signs.RUNS}|{_ONE_ROW}|{_FIRST_OF_LINES}|{signs.STATE_RUNS}",
    "matrix": r"\[[\[(] *+-?[0-9]",
    "caption": CAPTION,
}
_START = f"{_INDENT}(?:{'|'.join(f'(?P<{kind}>{sign})' for kind, sign in _STARTS.items())})"
# `cat` joins a file that lacks a last line break to the next, so a line may start where one ends.
_START_HERE, _START_OF_LINE = regex(_START, _FLAGS), regex("^" + _START, _FLAGS)

_AFTER_RLE = regex(rf"{_INDENT}(?:{signs.OPENER}|{signs.HEADER})", _FLAGS)
_AFTER_OPENED = regex(rf"{_INDENT}(?:{signs.ANY}|!)", _FLAGS)
_MATRIX_END = regex(rf"[\])]\]{_LINE_END}", _FLAGS)
# No drawing runs past a tag or fence, or past a comment that `cat` has joined to its last row.
_BOUNDARY = regex(
    rf"(?P<closing>^{_BLANK}{_FENCE}|{_CLOSING_TAG}$)|^{_BLANK}{_OPENING_TAG}"
    r"|(?<=[.O*])(?=! ?\w|#[NC] )",
    _FLAGS,
)
_JSON_OBJECTS = regex(r'[\s\[]*+\{\s*+"')  # a cut could part the cells from their rule

_NOT_AMONG_CELLS = regex(r"[!#=\[_]")
_BLANK_LINES = regex(r"\s*\n")
# A comment or a blank line. MCell's #L holds cells.
_COMMENT = regex(rf"{_INDENT}(?:$|!|(?!{signs.OPENER})#(?!L |[#.]++$))")
_CONTENT = regex(rf"^(?!{_COMMENT.pattern}|{_BLANK}{_FENCE})", _FLAGS)
_TAG = rf"{_INDENT}(?:#[A-Za-z]\b|#CXRLE|!.|(?i:rule) *+=|\.++$)"
_TAG_HERE, _TAG_LINE = regex(_TAG, _FLAGS), regex("^" + _TAG, _FLAGS)
# A LifeViewer script right below the cells is theirs.
_SCRIPT = regex(rf"{_BLANK}\n?{_INDENT}#C *+\[\[[^\]]{{0,100000}}+\]\].*+")


class Part(NamedTuple):
    """The text of one pattern, and the line of the whole text on which it starts."""

    text: str
    line: int


class _Span(NamedTuple):
    """Where a pattern's cells lie."""

    kind: str | None  # a key of `_STARTS`, "drawing", or None for a bad line in a list of codes
    start: int
    end: int


def split(text: str) -> Iterator[Part]:
    """The patterns of a text, in order. There is always one part, if only to be refused."""
    text = clean(text.replace("\x1a", ""))  # each joined DOS file may end in its own Ctrl-Z
    line, rule_line = 1, ""
    for part, kind in _parts(text):
        # A code cannot state its rule, so one that is stated above a list holds for all of it.
        is_listed = kind in ("code", None)
        stated = [row for row in part.split("\n") if rule_in_tag(row)] if is_listed else []
        yield Part(part + rule_line if kind == "code" and not stated else part, line)
        if stated or not is_listed:
            rule_line = f"\n{stated[-1]}" if stated else ""
        line += part.count("\n")


def _parts(text: str) -> Iterator[tuple[str, str | None]]:
    """The text of each pattern, with its kind."""
    start, last = 0, None
    for span in () if WEB_PAGE.match(text) else _spans(text):
        if last and (last.kind, span.kind) != ("drawing", "caption"):
            cut = _cut(text, last, span)
            if blank := _BLANK_LINES.match(text, cut, span.start):
                cut = blank.end()
            yield text[start:cut], last.kind
            start = cut
        last = span
    yield text[start:], last and last.kind


def _spans(text: str) -> Iterator[_Span]:
    at, kind = 0, None
    while True:
        sign = _START_HERE.match(text, at) or _START_OF_LINE.search(text, at)
        gap_end = sign.start() if sign else len(text)
        drawings = [] if _JSON_OBJECTS.match(text) else list(_drawings(text, at, gap_end))
        yield from drawings
        if kind == "code" and not drawings:  # in a list of codes, every line is meant as one
            for line in _CONTENT.finditer(text, at, gap_end):
                yield _Span(None, line.start(), next_line(text, line.start()))
        if not sign:
            return
        kind, at = sign.lastgroup, _end(text, sign)
        yield _Span(kind, sign.start(), at)


def _drawings(text: str, start: int, end: int) -> Iterator[_Span]:
    if (table := text.find("@RULE", start, end)) >= 0:  # its rows of digits are not cells
        end = table
    for boundary in chain(_BOUNDARY.finditer(text, start, end), [None]):
        stop, after = boundary.span() if boundary else (end, end)
        for top, bottom in diagrams.spans(text[start:stop]):
            # A tag or fence right below the rows closes them, so it goes with them.
            is_closed = boundary and boundary["closing"] and start + bottom == stop
            yield _Span("drawing", start + top, after if is_closed else start + bottom)
        start = after


def _end(text: str, sign: re.Match[str]) -> int:
    """Where the pattern that starts with this sign has no more cells."""
    after = sign.end()
    match sign.lastgroup:
        case "opener":
            return _end_of_opened(text, after)
        case "header" | "runs":
            return _end_of_rle(text, after)
        case "matrix":
            closing = _MATRIX_END.search(text, after)
            return closing.end() if closing else len(text)
        case _:
            return next_line(text, after)


def _end_of_rle(text: str, after: int) -> int:
    for start, end in _lines_with_signs(text, after):
        if start > after and _AFTER_RLE.match(text, start):  # the `!` is missing
            return _above_comments(text, after, start)
        line = text[start:end]
        if "!" in line and not line.lstrip().startswith("#"):
            return start + line.index("!") + 1
    return len(text)


def _end_of_opened(text: str, after: int) -> int:
    """A format that announces itself has no end mark, so it goes on until another starts."""
    body = next_line(text, after)
    cells = _CONTENT.search(text, body)
    for start, _ in _lines_with_signs(text, body):
        if not _AFTER_OPENED.match(text, start):
            continue
        if not cells or start < cells.start():  # still among the comments on top
            continue
        following = _START_HERE.match(text, start)
        if start == cells.start() and following and following["header"]:
            return _end_of_rle(text, following.end())  # some old RLE files have a #Life line
        return _above_comments(text, body, start)
    return len(text)


def _lines_with_signs(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Each line that could end a pattern or start one. Skipping the rest saves time."""
    while sign := _NOT_AMONG_CELLS.search(text, start):
        end = next_line(text, sign.start())
        yield text.rfind("\n", start, sign.start()) + 1 or start, end
        start = end


def _cut(text: str, first: _Span, second: _Span) -> int:
    """Where to cut between the end of one pattern and the start of the next."""
    end, start = first.end, second.start
    if first.kind == second.kind == "opener":
        return start
    if first.kind not in ("header", "runs"):
        return end
    while script := _SCRIPT.match(text, end, start):
        end = script.end()
    # Free text may follow the `!` of RLE, but the next pattern's tags are not part of that.
    tag = _TAG_HERE.match(text, end, start) or _TAG_LINE.search(text, end, start)
    return min(tag.start() if tag else start, _above_comments(text, end, start))


def _above_comments(text: str, limit: int, at: int) -> int:
    """The start of the comments that end at the line `at`, looking no further up than `limit`."""
    top = at
    while at > limit and text[at - 1] == "\n":
        line_end, at = at - 1, text.rfind("\n", 0, at - 1) + 1
        if at < limit or not _COMMENT.match(text, at, line_end):
            break
        top = at if text[at:line_end].strip() else top
    return top
