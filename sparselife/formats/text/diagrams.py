"""Which of a text's rows belong together, and whether they are a drawing or mere ornament."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby, pairwise, takewhile

from sparselife.cells import marks
from sparselife.formats.text import layout, signs, tables
from sparselife.formats.text.layout import PAIR, PLAIN_PAIR, Kind, Line
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import next_line

_LIVE = frozenset(marks.SOLID)
_PUNCTUATION = " \t,;[](){}\"'" + marks.BARS
_OUTSIDE_WORD = r"(?:(?<!\w)|(?!\w))"
_ROW_OF_HASHES = regex(r"#++\.[#.]*+|#++[Oo0Xx]++#.*")
_LABELLED_HASHES = regex(r"\s*+#(?! ?[^\W_]| ?$)")  # unlike `# note` and `#C note`
_COMMENT_OF_MARKS = regex(r"#$|# ++[^#\s,;|]{2}")  # `#` alone, or `# -----`
_TWO_BITS = regex(r"\W*+[01]\W++[01]\W*+")
_NUMBER = regex(r"[-+0-9.]++")
_NAME = regex(rf"\s*+{signs.NAME}")
_WORD = r"[^\W\d_OoXx]{2}"  # two letters that are not marks
_TITLE = regex(rf"\s*+(?:!|#N \S|(?!#\w).*{_WORD})")
_HEADWORD = regex(r"\s*+:[^:]++: ")  # of an entry in the Life Lexicon
# Marks and separators, after a label such as `3`, `c)` or `row 3:`, or before a number.
_CELLS = f"[{re.escape(marks.MARKS + _PUNCTUATION)}]"
_LABEL = r"[ \t|]*+(?:(?:[0-9]{1,9}+|[A-Za-z])[.)]?(?=[ \t,;|])|\w[\w =]{0,11}+:)"
_LABELLED_ROW = regex(rf"{_LABEL}({_CELLS}++)|(?!# ?[0-9])({_CELLS}+)[ \t][0-9]{{1,9}}+")
_FEWEST_LABELLED_CELLS = 5  # `Width: 10` above `Height: 11` has four
_MANY_PAIRS = regex(
    rf"^(?:{PLAIN_PAIR}\n){{20}}((?:{PLAIN_PAIR}\n){{1,2000}})(?={PLAIN_PAIR}$)", re.MULTILINE
)
_ROWS_COMPARED = 20  # with a line, to tell whether it is a title
_WIDEST_SOLID_BOX = 12  # amid prose, a wider one is a banner


def with_kinds_settled(lines: list[Line]) -> list[Line]:
    """`###` is a comment unless `#` is the drawing's live mark, and `3 4` is not a row."""
    rows = {text.lstrip() for _, text, kind in lines if kind is Kind.ROW}
    live = _LIVE & set().union(*(row for row in rows if row[0] != "#" and marks.is_row(row)))
    hashes_are_live = "#" in live or not live

    def kind_of(row: str) -> Kind:
        if row[0] == "#":
            in_pair = hashes_are_live and _LIVE.intersection(row) == {"#"}
            return Kind.ROW if in_pair or _ROW_OF_HASHES.fullmatch(row) else Kind.COMMENT
        return Kind.PROSE if PAIR.fullmatch(row) and not _TWO_BITS.fullmatch(row) else Kind.ROW

    changed = {row: kind for row in rows if (kind := kind_of(row)) is not Kind.ROW}
    if not changed:
        return lines
    return [line._replace(kind=changed.get(line.text.lstrip(), line.kind)) for line in lines]


def drawings(text: str, lines: list[Line], *, amid_prose: bool) -> Iterator[list[Line]]:
    """The rows of each drawing. A line of prose ends one, and so does `!Name:`."""
    for is_break, group in groupby(lines, _is_break):
        if is_break:
            continue
        rows = _unframed([line for line in group if line.kind is not Kind.COMMENT], amid_prose)
        if rows and (
            _stands_out(text, rows, lines) if amid_prose else _is_more_than_noise(rows, lines)
        ):
            yield rows


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each drawing starts and ends, in a text that may hold many."""
    if text.count("\n") > layout.MAX_LINES:
        yield 0, len(text)
        return
    groups = chain(_titled(_abridged_lines(text)), [[]])
    for lines, following in pairwise(groups):
        # Beside a `!` comment any row is plaintext, and so is whatever lies below a name.
        is_plaintext = any(line.text.lstrip()[0] == "!" for line in lines + following[:1])
        is_named = any(_NAME.match(line.text) for line in lines)
        settled = with_kinds_settled(tables.without_margins(lines))
        rows = next(drawings(text, settled, amid_prose=not is_plaintext), [])
        body = [line for line in lines if line.kind is not Kind.COMMENT]
        if body and (is_named or not _could_be_other(rows)):
            top = _top(body, rows) if rows else body[0]
            yield top.offset, next_line(text, body[-1].offset)


def labelled_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where lines in succession would be a drawing but for their labels, and so pass for prose."""
    lines = re.finditer(r"(?m)^.*", text)
    rows = (_LABELLED_ROW.fullmatch(text, *line.span()) for line in lines)
    for _, run in groupby(rows, bool):
        group = list(filter(None, run))
        cells = [mark for row in group for mark in row[1] or row[2] if mark in marks.MARKS]
        if len(group) > 1 and len(cells) >= _FEWEST_LABELLED_CELLS and _LIVE.intersection(cells):
            yield group[0].start(), group[-1].end()


def _abridged_lines(text: str) -> Iterator[Line]:
    """Without most of any long list of coordinates, in the midst of which no drawing starts."""
    at = 0
    for pairs in _MANY_PAIRS.finditer(text):
        yield from layout.classified(text, at, pairs.start(1))
        at = pairs.end(1)
    yield from layout.classified(text, at, len(text))


def _top(body: list[Line], rows: list[Line]) -> Line:
    """The first line below the title, such as the first row, a size or a damaged row."""
    above = [line for line in body if line.offset < rows[0].offset]
    return [rows[0], *takewhile(lambda line: not _is_title(line, rows), reversed(above))][-1]


def _could_be_other(rows: list[Line]) -> bool:
    """Whether these are no rows, or as likely coordinates or comments."""
    texts = textwrap.dedent("\n".join(row.text for row in rows)).splitlines()
    are_comments = all(x[:1] == "#" for x in texts) and any(map(_COMMENT_OF_MARKS.match, texts))
    return are_comments or all(map(PAIR.fullmatch, texts))


def _titled(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The lines in groups. A new one starts at `!Name:`, or at a title below some rows."""
    group: list[Line] = []
    rows: list[Line] = []
    for line in lines:
        is_name = _NAME.match(line.text) and group and group[-1].kind is not Kind.COMMENT
        if is_name or (rows and _is_title(line, rows)):
            yield group
            group, rows = [], []
        group.append(line)
        if line.kind is Kind.ROW:
            rows.append(line)
    yield group


def _is_title(line: Line, rows: list[Line]) -> bool:
    if line.kind is Kind.ROW or not _TITLE.match(line.text):
        return False
    rows, digits = rows[-_ROWS_COMPARED:], []
    with suppress(marks.RowError):
        digits = as_digits(rows)
    return not could_be_row(line, marks_in(rows), digits)


def as_digits(rows: list[Line]) -> list[str]:
    return marks.as_digits(textwrap.dedent("\n".join(row.text for row in rows)).split("\n"))


def marks_in(rows: list[Line]) -> set[str]:
    return set().union(*{marks.bare(row.text) for row in rows}) & set(marks.MARKS)


def is_padded(digits: list[str]) -> bool:
    """Whether rows spell out the dead cells at their ends."""
    return any(row.endswith("0") for row in digits)


def could_be_row(line: Line, used: set[str], digits: list[str]) -> bool:
    """Whether a line beside a drawing could be one of its rows, with a slip in it or a label."""
    is_ragged = not is_padded(digits) and "1" not in used
    shortest = 1 if is_ragged else min(map(len, filter(None, digits)), default=1)
    if not marks.live_among(used):  # the only live row may have passed for a comment
        used = used | {"#"}
    if line.kind is not Kind.PROSE:
        # Beside a single column, even `# glider` could be a cell and its label.
        is_column = max(map(len, digits), default=0) == 1 and line.text.lstrip()[:2] == "# "
        if "#" not in used or not (is_column or _LABELLED_HASHES.match(line.text)):
            return False
    text, live = marks.bare(line.text).strip(), marks.live_among(used)
    if live == used:  # the dead mark may be in this line alone
        used = used | set(marks.FAINT + marks.HOLLOW)
    fields = re.split(r"\s*+[,;|]\s*+|\s++", text.strip(_PUNCTUATION))
    foreign = set(text) - used - set(_PUNCTUATION)
    cells = f"[{re.escape(''.join(used) + _PUNCTUATION)}]+"
    stretches = re.findall(_OUTSIDE_WORD + cells + _OUTSIDE_WORD, text)

    all_numbers = len(fields) > 1 and all(field.lstrip("-").isdecimal() for field in fields)
    mostly_cells = len(fields) == shortest > 1 and 2 * sum(x in used for x in fields) > shortest
    one_slip = len(foreign) <= 1 and len(text) >= shortest and (text.isalnum() or used & set(text))
    labelled = any(sum(map(x.count, used)) >= shortest and live & set(x) for x in stretches)
    # Such as `232` below `010`, or `tH#.` below `..#.`.
    other_states = {len(text)} == set(map(len, digits)) and (
        text.isdecimal() if "1" in used else _has_marks_and_no_word(text, used)
    )
    return bool(all_numbers or mostly_cells or one_slip or labelled or other_states)


def _has_marks_and_no_word(text: str, used: set[str]) -> bool:
    has_mark = any(mark in text for mark in used if not mark.isalpha())
    return has_mark and not re.search(r"\s|[a-z]{2}", text)


def _is_break(line: Line) -> bool:
    return line.kind is Kind.PROSE or (line.kind is Kind.COMMENT and bool(_NAME.match(line.text)))


def _unframed(lines: list[Line], amid_prose: bool) -> list[Line]:
    """Without the rulers that underline or frame the rows, or divide the rows of a table."""
    used = set().union(*{line.text for line in lines if line.kind is Kind.ROW})
    bars = used & set(marks.BARS)
    # `+-+` may be a row, and so may `---` beside `000`, unless it could underline a title.
    if not used or "+" in used or not (bars or amid_prose or used & _LIVE):
        return lines
    inner = [
        index
        for index, (_, text, kind) in enumerate(lines)
        if kind is Kind.ROW or (not bars and used.issuperset(text))
    ]
    lines = lines[inner[0] : inner[-1] + 1]
    if not bars:
        return lines
    return [x for x in lines if x.kind is Kind.ROW or bars <= set(x.text) <= used | set("-_")]


def _is_more_than_noise(rows: list[Line], lines: list[Line]) -> bool:
    """Whether rows with no prose around are a drawing, and not `101`, `---` or a comment's edge."""
    cells = {marks.bare(row.text).strip() for row in rows}
    used = set().union(*cells)
    if used <= marks.PLAINTEXT:
        return True
    if used.isdisjoint(marks.SOLID + marks.HOLLOW + "."):
        return False
    if len(rows) > 1:
        return True
    is_comment = used == {"#"} and sum(line.text[0] == "#" for line in lines) > 1
    return len(min(cells)) > 2 and not is_comment and not _NUMBER.fullmatch(min(cells))


def _stands_out(text: str, rows: list[Line], lines: list[Line]) -> bool:
    """Whether rows amid prose are more than what prose has too: `...`, `***` or a number."""
    cells = [marks.bare(row.text).strip() for row in rows]
    used, width = set().union(*cells), max(map(len, cells))
    is_banner = len(used) == 1 and "O" not in used and width > _WIDEST_SOLID_BOX
    if is_banner or not marks.live_among(used):
        return False
    touching = (text.count("\n\n", a.offset, b.offset) == 0 for a, b in pairwise(rows))
    if width > 1 and any(touching):
        return True
    if sum(map(len, cells)) < 3 or not used.isdisjoint("01 "):
        return False
    if used == {"O"} or "." in used:
        return True
    above = [line.text for line in lines if line.offset < rows[0].offset] or [""]
    is_introduced = above[-1].endswith(":") or any(map(_HEADWORD.match, above))
    return is_introduced and rows[0].text[0].isspace()
