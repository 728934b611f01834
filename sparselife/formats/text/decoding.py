"""From a file's bytes to the text that its author meant, whatever it has been through since."""

import gzip
import io
import json
from typing import IO, cast

from sparselife.errors import FormatError
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import through_last
from sparselife.support.reading import check_size, contents

_GZIP = b"\x1f\x8b"
# These can hold a pattern's text as it is, which must not pass for the whole file.
_OTHER_FILES = {
    r"<\?xml|<svg": "an XML or SVG document, not a pattern file",
    r"<(?:!doctype|!--|html|head|body|title|meta|script|div|table|h1|p>|br)": (
        "an HTML page, not a pattern file; perhaps a download failed"
    ),
    r"\{\\rtf|%PDF-": "an RTF or PDF document, not a pattern file; save it as plain text",
    r"version \S+git-lfs": "a Git LFS pointer, not the pattern itself; run `git lfs pull`",
    r"https?://\S++\s*+\Z": "a web address, not a pattern file; download the file first",
}
_OTHER_FILE = regex(r"(?i)\s*+(?:" + "|".join(f"({start})" for start in _OTHER_FILES) + ")")
_BINARY = (
    "binary data, such as an image or a tar archive, not a pattern file; unpack it (only gzip and "
    "zip are read), or save the pattern as plain text"
)

_INVISIBLE = regex("[\xad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_ODD_SPACE = regex("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_MISREAD_BYTE_ORDER_MARK = "\xef\xbb\xbf"
_MAIL_QUOTE = regex(r"(?m)^(\[code\])?[ \t]*+>(?:[ >]*>)?")


def text_of(data: bytes | str, name: str, max_bytes: int | None) -> str:
    """A byte that is not text becomes an escape such as `\\xe9`, so none is lost."""
    check_size(len(data), name)
    if isinstance(data, bytes) and data.startswith(_GZIP):
        with gzip.open(io.BytesIO(data)) as file:
            data = contents(cast("IO[bytes]", file), f"{name}, inflated", max_bytes)
    if isinstance(data, bytes):
        data = data.decode(json.detect_encoding(data), "backslashreplace")
    text = _clean(data)
    if "\0" in text:
        raise FormatError(f"this is {_BINARY}", place=name)
    if (other := _OTHER_FILE.match(text)) and other.lastindex:
        raise FormatError(f"this is {list(_OTHER_FILES.values())[other.lastindex - 1]}", place=name)
    return text


def _clean(text: str) -> str:
    """Undo what editors and e-mail do to a pattern. Every line keeps its number."""
    if not text.isascii():
        text = text.removeprefix(_MISREAD_BYTE_ORDER_MARK)
        # A character at a time, since `sub` would keep a list of millions of pieces.
        for odd, plain in ((_INVISIBLE, ""), (_ODD_SPACE, " ")):
            at = 0
            while found := odd.search(text, at):
                text, at = text.replace(found[0], plain), found.start()
    # Not splitlines(): a form feed or U+2028 inside a comment does not end the comment.
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.rstrip("\0").replace("\x1a", "")  # old systems end a file in either
    if _MAIL_QUOTE.search(text, 0, through_last(text, ">")):
        text = _MAIL_QUOTE.sub(r"\1", text)
    return text
