"""Where each pattern starts and ends. docs/formats.md gives this grammar in words.

No cell is read here: whatever lies among a pattern's cells is left for its format's reader to read
or to refuse.
"""

import re
from collections.abc import Iterator

from sparselife.formats import coordinates, drawing, literals, rle, typed
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Line, Role, Source
from sparselife.formats.text.stated_rules import RULE_TAG

# What a line can start with. The first that fits decides, and a line that fits none is prose.
_STARTS = {
    "macrocell": r"(?i:\[M[0-9]\])",
    "mcell": r"(?i:#MCell\b)",
    "life106": r"(?i:#Life *+1[.,]0[36])",
    "life105": r"(?i:#Life *+(?:1[.,]0[25]|[0-9][0-9.]*+[ \t]*+$))",
    "dblife": r"(?:[0-9hjkl]*+@!|[0-9]*+[hjkl][0-9hjkl]*+@)[ \t]*+$",
    # Even a damaged header starts RLE, so that it is refused and not passed over.
    "rle": r"(?i:[xy]\s*+=\s*+[^=\n]{0,1100}?[\s,;0-9][\s,;]*+(?:[xy]|rule)\s*+=)",
    "apgcode": r"(?i:x[spq][0-9]++_|yl[0-9]++_|ov_[spq][0-9]|zz_[a-z]|pathological$)",
    "script": (  # LifeViewer's
        r"\[\[(?:\s++(?!(?i:true|false))[A-Za-z]|(?!TRUE|FALSE)[A-Z]{3})[^\]]{0,100000}+\]\]"
    ),
    "comment": r"!|#(?!N/A\b|[A-Z/0]{3,}+[!?][,;\t])",  # not a spreadsheet's `#DIV/0!`
}
_START = regex("|".join(f"(?P<{kind}>{start})" for kind, start in _STARTS.items()), re.MULTILINE)
# The `#` lines that are a format's header, where others are comments. Any may state a rule.
_TAGS = {
    "rle": r"(?i:#CXRLE)|#[PR]\s*+[+-]?[0-9]++[\s,]++[+-]?[0-9]++$",
    "macrocell": r"#G(?![A-Za-z])|#FRAMES",
    "mcell": r"#(?![DCNdcn]\b)",
    "life105": r"#P(?![A-Za-z])|#[AR]$|#[IBU]\s++\S++[-0-9\s]*+$",
    "life106": r"#P\s++-?[0-9]|#[AR]$|#[IBU]\s++\S++[-0-9\s]*+$",
    "typed": r"#[AR]$|#[IBU]\s++\S++[-0-9\s]*+$",
}

# Cells on `#` lines, or with one every few rows. There may be millions, so they come in bulk too.
_TAGGED_CELLS = {
    "mcell": regex(r"(?:\s*+#[Ll].*+){1,999}"),
    "life105": regex(r"(?:#P[-0-9 ]*+\n[.*][.*\n]*+){1,999}(?<=\n)"),
}

# RLE that has no header: two states, or else letters for more, or else with a slip in it.
_RUNS = regex(
    r"(?=[0-9 ]*+[bo$])[0-9bo$\s]++"
    r"|(?=[0-9.$p-y]*+[A-X])(?=[.A-Xp-y\n]*+[0-9$]|[.A]++!)(?:[0-9.$A-Xp-y]++(?:[ \t]*+\n\s*+)?)+"
)
_ROW_OF_RUNS = regex(r"[0-9bo]*[bo]\$|[0-9.]*+[A.][0-9.A]*+\$[0-9.A$]")
_RUNS_IN_PROSE = regex(r"""(?<![^\s:|`"'(])(?=[\w.]*+\$)(?=[0-9b.$p-y]*+[oA-X])[\w.$]++(?=!|$)""")
_HEADER_IN_LINE = regex(r"(?<![A-Za-z_])x *+= *+[0-9]", re.IGNORECASE)
_ROWS = regex(r"[.O*\n]++|[0-9][-0-9,\t \n]*+")  # as programs write them, so they come in bulk
_COUNTED_ROW = regex(r"(?m)^[ \t]*+(?=.*[O*])[.O*]*+[1-9][0-9.O*]*+(?<![0-9])[ \t]*+$")  # `10.2O`
_NEXT_FILE = regex(r"[.O*]++(?=! ?\w|#[NC] )")  # `cat` joins a last row to the next comment
_OTHER_CELLS = regex(r"(?m)[.O*]++[ \t]*+$|[xy]\s*+=|[0-9bo$]++!")  # under `!Name:` or `#CXRLE`
_MARGIN = regex(r"(?m)(?:^\t++\n)*[^\n]*+\Z")
_EMPTY_FIELDS = regex(r"[ \t]*+(?:\n\t++$)*", re.MULTILINE)
_NEAR = 100  # lines above some rows that are asked what the rows are
_CLOSING_QUOTE = regex(r"""["'`,;.)]++$""", re.MULTILINE)
_WORD = regex(r"[^\W\d]\W?[^\W\d]")
_CONTENT = regex(r"\S")
# A line of a program. One such as `glider = [` or `print(board)` comes along with many a paste.
_CODE = regex(
    r"(?:import|def|class|return|function|package|using|var|const|fn)\b|from \S++ import|/\*|\*/"
    r"|[\w.]++\(.*\)[:;]?$|[A-Za-z_][\w.]++ *+=|.*(?:\);|[)=] *+\{)$"
)


def with_tags(format: str, lines: list[Line]) -> list[Line]:
    """The same lines, with the role of a header for each comment that is one in this format."""
    if not any(line.role is Role.COMMENT for line in lines):
        return lines
    tag = re.compile(f"{RULE_TAG}|#Builtin |{_TAGS.get(format, '(?!)')}").match
    return [
        line._replace(role=Role.HEADER) if line.role is Role.COMMENT and tag(line.text) else line
        for line in lines
    ]


class Scanner:
    """Goes once through a stretch of text, and gives its patterns and the lines between them."""

    def __init__(self, source: Source, start: int, end: int, *, is_wrapped: bool) -> None:
        self.is_wrapped, self.is_all = is_wrapped, (start, end) == (0, len(source.text))
        self.text, self.at, self.end = source.text, start, end
        self.loose: list[Line] = []  # since the last pattern
        self.has_prose = self.has_place = False  # among those: prose, and a `#P` line
        self.comments_end = 0  # of the last run of them that was looked past
        self.last: Block | None = None
        self.code_lines = 0  # those that look like a program's
        self.runs_tried = self.rows_tried = 0  # what lies before these was found to be neither

    def __iter__(self) -> Iterator[Line | Block]:
        while (start := self._content(self.at)) < self.end:
            piece = self._piece(start)
            if isinstance(piece, Line):
                if self.last and not self.loose:
                    self.last.below = piece
                self.loose.append(piece)
                self.has_prose |= piece.role is Role.PROSE
                self.has_place |= piece.text[:2] == "#P" and not piece.text[2:3].isalpha()
                self.at = piece.end
            else:
                piece.above = self.loose[-1] if self.loose else None
                self.last, self.loose, self.has_prose, self.has_place = piece, [], False, False
                self.at = max(self.at, piece.lines[-1].end)
            yield piece

    def _piece(self, start: int) -> Line | Block:
        """The pattern that starts here, or else the comment or the line of prose."""
        sign = _START.match(self.text, start, self.end)
        line = self._line(Role.COMMENT if sign else Role.PROSE, start)
        match kind := sign and sign.lastgroup:
            case "rle":
                return self._rle(start)
            case "apgcode":
                return Block("apgcode", [line._replace(role=Role.CELLS)])
            case "script" if sign:
                return Line(Role.COMMENT, start, sign[0])
            case "comment":
                rows = line.text[0] == "#" and typed.is_row(line.text) and self._rows(line)
                return rows or self._before_header(line) or line
            case str():
                return self._announced(kind, line._replace(role=Role.HEADER))
        if found := self._before_header(line):
            return found
        if self.code_lines > 1:
            return line  # what looks like cells in a program may be anything
        if found_cells := self._runs(line) or self._literal(line) or self._rows(line):
            return found_cells
        self.code_lines += bool(_CODE.match(line.text))
        return self._other(line)

    # Patterns that announce themselves

    def _announced(self, format: str, opener: Line) -> Block | Line:
        """These formats have no end mark, so one goes on until the next pattern starts."""
        lines = self._body(format, opener.end)
        following = _START.match(self.text, self._content(self.at), self.end)
        has_cells = any(line.role is Role.CELLS for line in lines)
        if format.startswith("life") and not has_cells and following and following["rle"]:
            return opener._replace(role=Role.COMMENT)  # some old RLE files have a #Life line
        return Block(format, [opener, *lines])

    def _rle(self, start: int) -> Block:
        header = rle.HEADER.match(self.text, start, self.end)
        line = Line(Role.HEADER, start, header[0]) if header else self._line(Role.HEADER, start)
        return Block("rle", [line, *self._body("rle", line.end)])

    def _body(self, format: str, at: int) -> list[Line]:
        """The cells from here on, with the comments among them. Any below them are left."""
        lines: list[Line] = []
        while True:
            # Only a line with one of these characters can be anything but more cells.
            stop = self._find("!#=[_", at)
            if stop < self.end:
                stop = self._content(self.text.rfind("\n", at, stop) + 1 or at)
            if self._content(at) < stop:
                lines.append(Line(Role.CELLS, at, self.text[at:stop]))
            if stop == self.end or not (line := self._among_cells(format, stop)):
                break
            lines.append(line)
            at = line.end
            if format == "rle" and line.role is Role.CELLS and line.text.endswith("!"):
                quote = _CLOSING_QUOTE.match(self.text, at, self.end)
                stop = quote.end() if quote else at
                break
        self.at = stop
        if any(line.role is Role.CELLS for line in lines):
            while lines[-1].role is not Role.CELLS:
                self.at = lines.pop().offset
        return with_tags(format, lines)

    def _among_cells(self, format: str, start: int) -> Line | None:
        """This line of a pattern, or None if it is the start of the next."""
        line, sign = self._line(Role.CELLS, start), _START.match(self.text, start, self.end)
        if sign and sign["script"]:
            return Line(Role.COMMENT, start, sign[0])
        bulk = _TAGGED_CELLS.get(format)
        if bulk and (run := bulk.match(self.text, start, self.end)):
            return Line(Role.CELLS, start, run[0])
        if sign and sign["comment"] and (format != "rle" or sign["comment"] == "#"):
            heads_next = format != "rle" and line.text.startswith(("!", "#CXRLE"))
            if heads_next and _OTHER_CELLS.match(self.text, self._after_comments(start), self.end):
                return None
            return line._replace(role=Role.COMMENT)
        if format != "rle":
            return None if sign or _RUNS_IN_PROSE.match(line.text) else line
        if sign and not sign["comment"]:
            return None
        return line._replace(text="".join(line.text.partition("!")[:2]))

    # RLE amid other text

    def _before_header(self, line: Line) -> Line | None:
        """The start of a line on which an RLE header follows, as where a line break was lost."""
        found = line.text[0] != "!" and _HEADER_IN_LINE.search(line.text, 1, 2_000)
        header = found and rle.HEADER.match(self.text, line.offset + found.start(), self.end)
        if not header or not (end := self._end_of_runs(self._content(header.end()))):
            return None
        if line.role is Role.COMMENT:  # which may well end in a position, or quote a pattern
            is_all = not self.last and self._content(end) == self.end and header.end() < line.end
            if not (is_all or (header["rule"] and header.end() >= line.end)):
                return None
        return line._replace(text=self.text[line.offset : header.start()].rstrip())

    def _runs(self, line: Line) -> Block | None:
        if self._end_of_runs(line.offset) or _ROW_OF_RUNS.match(line.text):
            return Block("rle", self._body("rle", line.offset))
        return None

    def _end_of_runs(self, start: int) -> int | None:
        """Words such as `bob` and `3D!` use the same characters as RLE, so look at all of it."""
        if start < self.runs_tried or not (runs := _RUNS.match(self.text, start, self.end)):
            return None
        body, end = runs[0], runs.end()
        has_bang = self.text.startswith("!", end, self.end) and ("$" in body or body[-1] != "\n")
        is_last = self._content(end + has_bang) == self.end
        if body.islower() and "o" in body:
            counted = "$" in body or re.search("[1-9][bo]", body)
            if has_bang or (counted and (is_last or _START.match(self.text, end))):
                return end + has_bang
        elif any(map(str.isupper, body)):
            has_rule = any(re.match(RULE_TAG, line.text) for line in self.loose[-9:])
            if ("$" in body and (has_bang or is_last)) or (has_bang and (is_last or has_rule)):
                return end + has_bang
        self.runs_tried = self.text.rfind("\n", start, end)
        return None

    def _other(self, line: Line) -> Line | Block:
        """Prose, up to any runs that it introduces. Right below an apgcode, a word is another."""
        for runs in _RUNS_IN_PROSE.finditer(line.text, 1):
            if self._end_of_runs(line.offset + runs.start()):
                return line._replace(text=line.text[: runs.start()].rstrip())
        if self.last and self.last.format == "apgcode" and line.text.isalnum():
            return Block("apgcode", [line._replace(role=Role.CELLS)])
        return line

    # Typed cells

    def _literal(self, line: Line) -> Block | Line | None:
        found = literals.at(self.text, line.offset, self.end)
        if found is None:
            return None
        text, value = self.text[line.offset : found[0]], found[1]
        if not literals.may_hold_cells(value):
            return Line(Role.PROSE, line.offset, text)
        return Block("literal", [Line(Role.CELLS, line.offset, text)], value=value)

    def _rows(self, line: Line) -> Block | None:
        """A drawing, a matrix or a list of coordinates, with any caption."""
        if line.offset < self.rows_tried:
            return None
        is_plaintext = bool(self.loose) and self.loose[-1].text.startswith("!")
        end = self._end_of_rows(line.offset)
        if is_plaintext and line.role is Role.PROSE and not _WORD.search(line.text):
            end = max(end, line.end)  # a damaged row
        caption = drawing.CAPTION.match(self.text, self._content(end), self.end)
        if end == line.offset and not caption:
            return None
        # Indentation counts, and so does a spreadsheet's empty row, which is only tabs.
        margin = _MARGIN.finditer(self.text, max(self.at, line.offset - 9_999), line.offset)
        start = next(margin).start()
        lines = [Line(Role.CELLS, start, self.text[start:end])]
        if caption:
            return Block("typed", [*lines, Line(Role.HEADER, caption.start(), caption[0])])
        if coordinates.is_pair(lines[0].text):
            while more := self._more_pairs(lines[-1].end):
                lines += more
            end = lines[-1].end
        elif self.has_place:
            return Block("life105", self._body("life105", start))
        elif is_plaintext and _COUNTED_ROW.search(lines[0].text):
            return Block("dblife", lines)
        alone = not (self.last or self.has_prose) and self._after_comments(end) == self.end
        is_plaintext |= not self.has_prose and bool(typed.NAME.match(self.text, self._content(end)))
        if is_plaintext or typed.stands_out(
            lines[0],
            self.loose[-_NEAR:],
            is_alone=alone and self.is_wrapped,
            is_all=alone and self.is_all,
        ):
            return Block("typed", with_tags("typed", lines))
        self.rows_tried = end
        return None

    def _end_of_rows(self, start: int) -> int:
        """Where the rows that start here end. Blank lines do not end them."""
        end = start
        has_hashes = has_others = False  # `###` is a comment beside rows in another live mark
        while (at := self._content(end)) < self.end:
            bulk = _ROWS.match(self.text, at, self.end)
            stop = self.text.rfind("\n", at, bulk.end()) if bulk else -1
            if stop < 0 and (joined := _NEXT_FILE.match(self.text, at, self.end)):
                return joined.end()
            rows = self.text[at:stop].rstrip() if stop > 0 else self._line(Role.CELLS, at).text
            if stop < 0 and (not typed.is_row(rows) or literals.starts(rows)):
                break
            is_other = typed.OTHER_THAN_HASH.search(rows) is not None
            is_hashes = rows[0] == "#" and not is_other and "." not in rows
            if is_hashes and has_others:
                break
            if is_other and has_hashes and self.text[start] == "#":
                self.rows_tried = end
                return start
            has_hashes, has_others = has_hashes or is_hashes, has_others or is_other
            end = at + len(rows)
        tabs = end > start and _EMPTY_FIELDS.match(self.text, end, self.end)
        return tabs.end() if tabs else end

    def _more_pairs(self, at: int) -> list[Line]:
        """A comment does not end a list of coordinates."""
        comments, start = self._past_comments(at)
        cells = Line(Role.CELLS, start, self.text[start : self._end_of_rows(start)])
        is_named = any(typed.NAME.match(line.text) for line in comments)
        goes_on = comments and not is_named and coordinates.is_pair(cells.text)
        return [*comments, cells] if goes_on else []

    # Moving through the text

    def _past_comments(self, at: int) -> tuple[list[Line], int]:
        comments: list[Line] = []
        while sign := _START.match(self.text, at := self._content(at), self.end):
            if not sign["comment"]:
                break
            comments.append(self._line(Role.COMMENT, at))
            at = comments[-1].end
        return comments, at

    def _after_comments(self, at: int) -> int:
        if at > self.comments_end:
            self.comments_end = self._past_comments(at)[1]
        return self.comments_end

    def _content(self, at: int) -> int:
        """The next character that is not white space, or the end."""
        found = _CONTENT.search(self.text, at, self.end)
        return found.start() if found else self.end

    def _line(self, role: Role, start: int) -> Line:
        end = self.text.find("\n", start, self.end)
        return Line(role, start, self.text[start : self.end if end < 0 else end].rstrip())

    def _find(self, characters: str, at: int) -> int:
        """The first of these characters, or the end. This passes megabytes of cells in no time."""
        window = 256
        while at < self.end:
            stop = min(at + window, self.end)
            if found := [x for mark in characters if (x := self.text.find(mark, at, stop)) >= 0]:
                return min(found)
            at, window = stop, 2 * window
        return self.end
