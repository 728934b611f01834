"""Name, author and comments: collecting them from a file, and spelling them safely in one.

Text that a line cannot hold as it is, such as a line break, is written as a JSON string. A line
too long for Golly's buffer ends in a backslash and goes on after `#+`. A plaintext label that
would be taken for a field, a rule or cells is broken in that way before its first character.
"""

import json
import re
from collections.abc import Iterator

from sparselife.cells.document import Document, Labels
from sparselife.errors import LimitError
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Role
from sparselife.formats.text.stated_rules import may_state_rule

MAX_LINES = 1_000_000
_FOLD_LENGTH = 2_000
_CONTINUATION = "+"
_UNSAFE = regex(
    "[\0-\x08\n-\x1f\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u205f-\u2069\u3000\ufeff\ud800-\udfff]"
)
_TAGGED = regex(r"#([NOCcD])(?:[ \t](.*))?")
_FIELD = regex(r"! ?(?:(N)ame|Author):", re.IGNORECASE)

# A plaintext comment that could be read as a field, a script or the first row.
_MORE_THAN_A_COMMENT = regex(r"(?i)^! (?:Name:|Author:)|\[\[|\s[.OX*#]{3,}+$")


def labels_of(block: Block) -> Labels:
    """The first name and author are the pattern's. Any later ones are comments."""
    entries: list[tuple[str, list[str]]] = []  # a label may go on over several lines
    fields = set()
    for _, _, line in block.having(Role.COMMENT):
        parts, field = entries[-1][1] if entries else [""], _FIELD.match(line)
        if not line.startswith(("#", "!")):  # a note after the cells
            entries.append(("C", [line]))
        elif line[1:2] == _CONTINUATION and parts[-1].endswith("\\"):
            parts[-1:] = parts[-1][:-1], line[2:]
        elif tagged := _TAGGED.fullmatch(line):
            entries.append((tagged[1], [tagged[2] or ""]))
        elif field and field.end() < len(line) and (tag := "N" if field[1] else "O") not in fields:
            fields.add(tag)
            entries.append((tag, [line[field.end() :]]))
        else:
            entries.append(("C", [line[1:].removeprefix(" ")]))
    named: dict[str, str] = {}
    comments = []
    for tag, parts in entries:
        text = "".join(parts)
        if tag not in "NO" or tag in named:
            comments.append(_unescaped(text))
        elif text.strip():
            named[tag] = _unescaped(text.strip())
    return Labels(named.get("N"), named.get("O"), tuple(comments))


def label_lines(document: Document, prefixes: tuple[str, str, str] = ("#N", "#O", "#C")) -> str:
    """The lines for the name, the author and the comments, under these three prefixes."""
    name, author, comment = prefixes
    fields = ((name, document.labels.name), (author, document.labels.author))
    labels = [(prefix, _escaped(text)) for prefix, text in fields if text is not None]
    labels += [(comment, _escaped_comment(text)) for text in document.labels.comments]
    folded: list[str] = []
    for prefix, text in labels:
        line = f"{prefix} {text}".rstrip(" ")
        if prefix[0] == "!" and (_MORE_THAN_A_COMMENT.search(line) or may_state_rule(line)):
            folded.append(f"{prefix} \\\n")
            line = prefix[0] + _CONTINUATION + text
        folded += _folded(line)
    if len(folded) > MAX_LINES:
        raise LimitError(f"too many comment lines: the limit is {MAX_LINES:,}; remove some")
    return "".join(folded)


def _folded(line: str) -> Iterator[str]:
    for start in range(0, len(line), _FOLD_LENGTH):
        end = start + _FOLD_LENGTH
        opening = line[0] + _CONTINUATION if start else ""
        yield opening + line[start:end] + ("\\\n" if end < len(line) else "\n")


def _escaped(text: str) -> str:
    return json.dumps(text) if _needs_quotes(text) else text


def _escaped_comment(text: str) -> str:
    """Unlike a name, a comment can be empty or indented as it is."""
    words = text.lstrip(" \t")
    return text if not text or not _needs_quotes(words) else json.dumps(text)


def _unescaped(text: str) -> str:
    """Quotes are removed only where we would have added them, so ordinary quotations stay."""
    inner = _inside_quotes(text)
    return inner if inner is not None and _needs_quotes(inner) else text


def _needs_quotes(text: str | None) -> bool:
    while text is not None:
        if not text or text != text.strip() or _UNSAFE.search(text):
            return True
        text = _inside_quotes(text)
    return False


def _inside_quotes(text: str) -> str | None:
    if not text.startswith('"'):
        return None
    try:
        inner: str = json.loads(text)
    except ValueError:
        return None
    return inner if json.dumps(inner) == text else None
