"""Text that a reader passes over. Whatever in it could be cells or a rule brings a warning."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from sparselife.errors import RuleError
from sparselife.formats.text import diagrams, signs
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Source, excerpt, through_last
from sparselife.rule import LIFE, built_in_rule
from sparselife.rules.files.lookup import RuleFile

# What looks like cells: a word such as `2o$bo` or `.OO`, or a line such as `OO` or `3 4`.
_RUNS_OF_ROWS = r"[0-9bo.A]*+\$[0-9bo.A$]++"
_COUNTED_RUNS = r"[0-9]++[bo][0-9bo$]*+"
_RUNS = rf"(?<![\w$.])(?=[0-9b.$]*+[oA])(?:{_RUNS_OF_ROWS}|{_COUNTED_RUNS})(?![\w$])"
_NUMBERS = r"[-+(\[ ]*+[0-9]++(?:[ ,;\t]++-?[0-9]++)++[\]), ]*+"
_LINE_OF_CELLS = rf"^[ \t]*+(?:[Oo█▀▄░■□]{{2,}}+!?|{_NUMBERS})[ \t]*+$"
# Comment lines are matched only to step over them.
_SUSPECT = regex(
    rf"^[ \t]*+(?:(?P<pattern>{signs.ANY})|(?P<comment>!|#(?![#.]*+\.))).*"
    rf"|{_RUNS}|(?<![\w$.]){signs.STATE_ROWS}|{signs.ROW}|{_LINE_OF_CELLS}",
    re.MULTILINE,
)
_CODE_TAG = regex(r"\[/?code\]")
_SEARCHED_FOR_DRAWINGS = 1 << 16  # characters
# The tag and first word. A comment of cells alone was made one on purpose.
_WORDS_OF_COMMENT = regex(r"(?:#\w?+|!Name:|!Author:|!(?!Name:|Author:|\+))\s*+\S++")
_CELLS_AT_END = regex(rf"(?:(?=\S*\$){_RUNS}|{signs.ROW}|(?<!\S)O{{3,}}+)\Z")

_SCRIPT = regex(r"\[\[\s((?:(?!\[\[|\]\]).){0,100000})", re.DOTALL)
_ADDS_CELLS = regex(r'"[^"]*+"|(?<!\S)(PASTE|RANDOMIZE)(?!\S)', re.IGNORECASE)
_RULE_MENTION = regex(
    r"^!\+.*"  # a label that we saved: see `would_be_warned_of`
    r"|\brule(?:string)?[\"']?[ \t]*+[:=][ \t\"']*+(?P<stated>[^\s\"][^\n\"]{0,200})"
    r"|(?P<field>\"(?:birth|survive|survival)\":)"  # a rule in parts, in JSON
    r"|\brule[ \t]++(?P<digits>[0-8]*+/[0-8]++)"
    r"|\b(?P<spelled>B[0-8][-\w]{0,99}+/S[-\w/]*+|S[0-8]*+/B[0-8]++|b[0-8]++s[0-8]++\b"
    r"|\w{1,20}Life\b)",
    re.IGNORECASE | re.MULTILINE,
)

SECOND_IS_UNREAD = "a second pattern starts here, and only the first is read; load_all reads each"


def check_lines(source: Source, start: int, end: int) -> bool:
    """Warn of the first line in this part of the text that looks like cells, if there is one."""
    for found in _SUSPECT.finditer(source.text[start:end]):
        offset = start + found.start()
        if start and found["pattern"]:
            source.warn(SECOND_IS_UNREAD, offset)
            return True
        if not found["comment"] and not re.match(r"[#!]", found["pattern"] or ""):
            warn_of_cells(source, offset, found[0])
            return True
    return check_drawings(source, start, end)


def check_drawings(source: Source, start: int, end: int, read: range = range(0)) -> bool:
    """Warn of the first drawing in this part of the text, but for one that reaches into `read`."""
    text = source.text[start : min(end, start + _SEARCHED_FOR_DRAWINGS)]
    text = _CODE_TAG.sub(lambda tag: " " * len(tag[0]), text)
    for top, bottom in chain(diagrams.spans(text), diagrams.labelled_spans(text)):
        if start + bottom <= read.start or start + top >= read.stop:
            warn_of_cells(source, start + top, text[top:bottom].partition("\n")[0])
            return True
    return False


def check_comment_above(source: Source, start: int) -> None:
    """A lost line break leaves the first cells at the end of the comment above them."""
    end = source.text.rfind("\n", 0, start)
    offset = source.text.rfind("\n", 0, max(end, 0)) + 1
    if cells := _cells_at_end(source.text[offset : max(end, 0)].strip()):
        warn_of_cells(source, offset, cells[0])


def _cells_at_end(comment: str) -> re.Match[str] | None:
    words = _WORDS_OF_COMMENT.match(comment)
    return words and _CELLS_AT_END.search(comment, max(words.end(), len(comment) - 200))


def would_be_warned_of(label: str) -> bool:
    """Whether a plaintext `!` line needs saving in two parts, if it is to be read back quietly."""
    return bool(_cells_at_end(label) or _mention_of_another_rule(label))


def warn_of_cells(source: Source, offset: int, text: str) -> None:
    message = "looks like cells, but is not read; move it into the pattern, or remove it"
    source.warn(f"{excerpt(text.strip())} {message}", offset)


def check_scripts(source: Source) -> None:
    for script in _SCRIPT.finditer(source.text, 0, through_last(source.text, "]")):
        if command := next(filter(None, _ADDS_CELLS.findall(script[1])), None):
            message = f"a LifeViewer script adds cells with {command}, and they are not read"
            source.warn(message, script.start())
            return


def check_no_rule_is_named(source: Source, rule_files: Sequence[RuleFile]) -> None:
    """For a text that states no rule where its format has one, and so is read as Life."""
    if found := _mention_of_another_rule(source.text):
        source.warn(
            f"{excerpt(found[0])} is only a comment here, so the pattern is read as {LIFE}; "
            "to set the rule, put a line such as '#R B36/S23' above the cells",
            found.start(),
        )
    elif rule_files:
        source.warn(
            f"the file holds the rule {excerpt(rule_files[0].name)}, but the pattern names none "
            f"and is read as {LIFE}; to use it, put '#R' and its name above the cells"
        )


def _mention_of_another_rule(text: str) -> re.Match[str] | None:
    mentions = _RULE_MENTION.finditer(text, 0, through_last(text, "eEsS"))
    return next((x for x in mentions if x.lastgroup and _is_another_rule(x[x.lastgroup])), None)


def _is_another_rule(text: str) -> bool:
    for spelling in (text, text.split()[0].rstrip(".,;)'")):
        with suppress(RuleError):
            return built_in_rule(re.sub("(?i)history$", "", spelling)) != built_in_rule(LIFE)
    return not re.fullmatch(r"(?i)\w*life|(?:conway|life|standard|normal).*", text)
