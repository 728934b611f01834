"""Which format a text is in, judged by its content. What fits none is refused, never guessed.

A header decides, on whatever line it is. Without one, the cells must show what they are: runs, an
apgcode, pairs of numbers or a drawing.
"""

import re
from collections.abc import Callable
from itertools import islice

import attrs

from sparselife.cells.document import Document
from sparselife.formats import (
    apgcode,
    coordinates,
    dblife,
    drawing,
    life105,
    life106,
    macrocell,
    mcell,
    plaintext,
    rle,
    shown,
)
from sparselife.formats.text import layout, signs, skipped, tables
from sparselife.formats.text.decoding import BINARY_DATA
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import NO_CELLS, Source, excerpt, through_last
from sparselife.formats.text.stated_rules import read_rule

# A format's `read`. The int is the offset of the line where the pattern starts.
Reader = Callable[[Source, int], Document]

_FLAGS = re.MULTILINE | re.IGNORECASE
# Texts that are refused by their first line, even if a pattern follows.
_OTHER_TEXTS = {
    r"<\?xml|<svg": "an XML or SVG document, not a pattern file",
    r"<(?:!doctype|!--|html|head|body|title|meta|script|div|h1|p>|br)": (
        "an HTML page, not a pattern file; perhaps a download failed"
    ),
    r"\{\\rtf": "a rich text (RTF) document, not a pattern file; save it as plain text",
    r"version \S+git-lfs": "a Git LFS pointer, not the pattern itself; run `git lfs pull`",
    r"@RULE\b": "a Golly rule table, not a pattern file",
}
# These could also be the title above a pattern, so they only explain why none was found.
_LIKELY_TEXTS = {
    r"(?s:.{0,4096}?)[\0-\x08]": BINARY_DATA,
    r'\{\s*+["}]|\[\s*+[\[{"]': "JSON, not a pattern file: it holds no list of rows or of pairs",
    r"https?://\S++\Z": "a web address, not a pattern file; download the file first",
    r"(?:#R .*+\n)?(?-i:(?=[A-X\s]*+\.)[.A-X\s]++|(?:\s*+[.0-9]{3,}+ *+$){2,}+\s*+)\Z": (
        "not a pattern file; if it is a drawing of states, give it to Pattern.from_rows() with "
        "its rule, or write it as RLE"
    ),
    rf"(?s:.{{0,4096}}?){signs.ROW}": (
        "not a pattern file; if it is a drawing, remove the labels and numbers beside its rows"
    ),
    r"(?=.*[0-9][ ,;\t]++-?[0-9])[-+0-9.,;|\s\[\]()]++\Z": (
        "not a pattern file: its numbers are neither rows of 0 and 1 nor a list of x and y; "
        "put each row or pair on a line of its own"
    ),
}
# The line with which each format, other than RLE, announces itself.
_OPENERS: dict[str, Reader] = {
    r"\[M2\]": macrocell.read,
    r"#MCell\b": mcell.read,
    life106.OPENER + "[36]": life106.read,
    life106.OPENER + "[25]": life105.read,
}
_OPENER = regex(r"^[ \t]*+(?:" + "|".join(f"({line})" for line in _OPENERS) + ")", _FLAGS)
_UNKNOWN_VERSION = regex(r"^[ \t]*+(\[M[0-9]\]|#Life *+[0-9][0-9.]*+ *+$)", _FLAGS)
_X_LINE = regex(r"^[ \t]*+x", _FLAGS)
# `x = ` starts a header, unless it gives a list or is a legend such as `x = alive`.
_BROKEN_HEADER = regex(r"[xy][ \t]*+=(?! *+(?:\[|np\.|a?live|dead))", _FLAGS)
_CONTENT = regex(r"^[ \t]*+([^#\s].*)", _FLAGS)
_BLOCK_TAG = regex(r"^[ \t]*+#P(?![A-Za-z])", re.MULTILINE)
_COMMENT_AMONG_RUNS = r"(?<![^\n \t])#.*+"
_RUNS = regex(rf"(?:[0-9bo.A$\s]++|{_COMMENT_AMONG_RUNS})+(?:!|\Z)")
# The first word has a letter, and a count or a `$`. Only a line break may part it from the next.
_STATE_RUNS = regex(
    r"(?=[0-9.$p-y]*+[A-X])(?=[.A-Xp-y]*+[0-9$])(?:[0-9.$A-Xp-y]++(?:[ \t]*+\n\s*+)?)+(?<!\s)!"
)
_STATE_RUNS_LINE = regex(rf"^[ \t]*+(?:{signs.STATE_RUNS})", re.MULTILINE)
_HEADER_IN_LINE = regex(r"(?<![A-Za-z_])x *+= *+[0-9]", re.IGNORECASE)
_RUNS_ON_THE_LINE = regex(r".{0,200}? [0-9bo]++\$[0-9bo$]")
_RUN_CHARACTERS = regex(r"[0-9bo$\s]++(!)?")
# Amid prose, runs start a line, or else their first word must have a `$` to be told from prose.
_FIRST_RUN = regex(r"^[ \t]*+[\"']?(?=[0-9bo$])|(?<=[ :|])(?=[0-9bo]++\$)", re.MULTILINE)
_APGCODE_LINE = regex(rf"^[ \t]*+{signs.CODE}", _FLAGS)
_RULE_FIELD = regex(r"""^(?![ \t]*+[#!]).*?(["'])rule\1\s*+:\s*+\1(?P<rule>.+?)\1""", _FLAGS)
_MAX_HEADERS_TRIED = 100
_MAX_PROSE = 1 << 16  # characters above a pattern that has no header on a line of its own


def read_any(source: Source) -> Document:
    first = next(source.lines(), None)
    if first is None:
        raise source.error(None, "not a pattern file: it is empty")
    start, line = first
    _refuse_as(source, start, _OTHER_TEXTS)
    found = _by_header(source) or _by_joined_header(source) or _by_cells(source, start)
    if found := found or _amid_prose(source):
        return _read_from(source, *found)
    lines = tables.without_margins(layout.lines_of(source))
    if typed := coordinates.read(source, lines) or drawing.read(source, lines):
        return _with_rule_field(source, typed)
    if found := _states_amid_prose(source):
        return _read_from(source, *found)
    if all(text[0] in "#!" for _, text in source.lines()):
        raise source.error(None, NO_CELLS)
    _refuse_as(source, start, _LIKELY_TEXTS)
    raise source.error(
        start,
        "not a pattern file: it is not RLE or another known format, a drawing in marks such as "
        f"'.' and 'O', or a list of coordinates; it starts {excerpt(line)}",
    )


def _read_from(source: Source, reader: Reader, start: int) -> Document:
    document = reader(source, start)
    skipped.check_lines(source, 0, start)
    return document


def _with_rule_field(source: Source, document: Document) -> Document:
    """JSON, or a Python dict, states its rule as `"rule": "B36/S23"`."""
    field = None if source.stated_rules else _RULE_FIELD.search(source.text)
    if not field:
        return document
    return attrs.evolve(document, rule=read_rule(source, field.start(), field["rule"]).rule)


def _refuse_as(source: Source, start: int, kinds: dict[str, str]) -> None:
    for pattern, kind in kinds.items():
        if re.compile(pattern, _FLAGS).match(source.text, start):
            raise source.error(None, f"this is {kind}")


def _by_header(source: Source) -> tuple[Reader, int] | None:
    """Formats that announce themselves may do so on any line; the first to do so wins."""
    lines = _X_LINE.finditer(source.text, 0, through_last(source.text, "xX"))
    header = next(filter(None, (rle.HEADER.match(source.text, x.start()) for x in lines)), None)
    opener = _OPENER.search(source.text, 0, header.start() if header else len(source.text))
    # Some old RLE files carry a #Life line among their comments.
    if header and not (opener and _CONTENT.search(source.text, opener.start(), header.start())):
        return rle.read, header.start()
    if opener and opener.lastindex:
        return list(_OPENERS.values())[opener.lastindex - 1], opener.start()
    if version := _UNKNOWN_VERSION.search(source.text):
        raise source.error(version.start(), f"unsupported format version {excerpt(version[1])}")
    return None


def _by_joined_header(source: Source) -> tuple[Reader, int] | None:
    """An RLE header that shares its line with markup or a comment, if runs follow it."""
    text = source.text
    for x in islice(_HEADER_IN_LINE.finditer(text, 0, _MAX_PROSE), _MAX_HEADERS_TRIED):
        header = rle.HEADER.match(text, x.start())
        before = text[text.rfind("\n", 0, x.start()) + 1 : x.start()].lstrip()
        if header is None or before.startswith("!"):
            continue
        # A comment may well end in a position, such as `x = 3, y = 5`.
        in_comment = before.startswith("#")
        runs = _RUNS.match(text, header.end())
        follow = runs and _are_runs(runs[0]) and (header["rule"] or not in_comment)
        if follow or _RUNS_ON_THE_LINE.match(text, x.start()):
            return rle.read, x.start()
    return None


def _by_cells(source: Source, start: int) -> tuple[Reader, int] | None:
    """Formats that show in their cells, mostly in the first line that is not a comment."""
    if shown.is_shown(source.text):
        return shown.read, start
    content = _CONTENT.search(source.text, source.text.rfind("\n", 0, start) + 1)
    if not content:
        return None
    offset, line = content.start(1), content[1]
    if _APGCODE_LINE.match(line):
        return apgcode.read, start
    runs = _RUNS.match(source.text, offset)
    if runs and _are_runs(runs[0]):
        return rle.read, content.start()
    if _BLOCK_TAG.search(source.text, 0, offset):
        return life105.read, start
    if (rows := plaintext.start_of_rows(source.text)) is not None:
        return plaintext.read, rows
    if (comments := dblife.start_in(source.text)) is not None:
        return dblife.read, comments
    if _BROKEN_HEADER.match(line):
        message = f"expected an RLE header such as 'x = 3, y = 3', not {excerpt(line)}"
        raise source.error(offset, message)
    if re.match(r"[0-9bo]*+[bo]\$|[0-9bo]++\$[0-9bo$]", line, re.IGNORECASE):
        return rle.read, content.start()  # which will name the fault
    if _STATE_RUNS.match(source.text, offset):
        return rle.read, content.start()
    return None


def _are_runs(text: str) -> bool:
    """Words such as `bob` and numbers such as `3.14` use the same characters as RLE."""
    cells = re.sub(r"#.*", "", text)
    if "$" in cells or "!" in cells:
        return "o" in cells or "A" in cells
    return "o" in cells and re.search(r"[0-9][bo]", cells) is not None


def _amid_prose(source: Source) -> tuple[Reader, int] | None:
    """Runs that end in `!`, or an apgcode, below some lines that are not cells."""
    text = source.text
    code = _APGCODE_LINE.search(text, 0, _MAX_PROSE)
    found = (apgcode.read, code.start()) if code else None
    for runs in _RUN_CHARACTERS.finditer(text) if "$" in text else ():
        if runs.start() > (code.start() if code else _MAX_PROSE):
            break
        if runs[1] and "$" in runs[0] and "o" in runs[0]:
            first = _FIRST_RUN.search(text, max(runs.start() - 1, 0), runs.end())
            line_start = text.rfind("\n", 0, first.end()) + 1 if first else 0
            if first and not re.match(r"[ \t]*+[#!]", text[line_start : first.end()]):
                found = rle.read, first.end()
                break
    return None if found is None or layout.is_code(text[: found[1]]) else found


def _states_amid_prose(source: Source) -> tuple[Reader, int] | None:
    """Runs in capitals. They are tried last, since a title such as `3D!` looks the same."""
    line = _STATE_RUNS_LINE.search(source.text, 0, _MAX_PROSE)
    if not line or layout.is_code(source.text[: line.start()]):
        return None
    return rle.read, line.end() - len(re.split(r"[:`\s]", line[0])[-1])
