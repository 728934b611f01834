"""From bytes to text: gzip, encodings, and the kinds of file that are not text at all."""

import codecs
import gzip
import io
import re
import zlib
from contextlib import suppress

from sparselife.errors import FormatError, LimitError
from sparselife.limits import MAX_INFLATED_BYTES

BLOCK_BYTES = 1 << 20
SIZE_LIMIT = f"{MAX_INFLATED_BYTES >> 30} GiB"

# Past this size, gzip data must be in proportion to what it holds. Patterns pack about 5 to 1.
_TRUSTED_BYTES = 64 << 20
_MAX_RATIO = 100
_MAX_GZIP_LAYERS = 3
_GZIP_MAGIC = b"\x1f\x8b"
_SAMPLE_BYTES = 4096

_NOT_TEXT = {
    rb"PK(\x03\x04|\x05\x06)": "a zip archive, not a pattern; unpack it and open a file inside",
    rb"(?s).{257}ustar *\0": "a tar archive, not a pattern; unpack it and open a file inside",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive, not a pattern; unpack it first",
    rb"BZh[1-9]1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd": (
        "compressed with bzip2, xz or zstd, and only gzip is read; unpack it first"
    ),
    rb"\x89PNG": "a PNG image, not a pattern file",
    rb"GIF8[79]a": "a GIF image, not a pattern file",
    rb"\xff\xd8\xff": "a JPEG image, not a pattern file",
    rb"%PDF-": "a PDF document, not a pattern file",
    rb"\xd0\xcf\x11\xe0": "a Word or Excel document, not a pattern file; save it as plain text",
}
# The mark of little-endian UTF-32 begins with that of UTF-16, so it is tried first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def decode(data: bytes, name: str) -> str:
    allowance = inflation_allowance(len(data))
    for _ in range(_MAX_GZIP_LAYERS):
        if data.startswith(_GZIP_MAGIC):
            data = _inflate(data, name, allowance)
    for magic, kind in _NOT_TEXT.items():
        if re.match(magic, data):
            raise FormatError(f"{name}: this is {kind}")
    if encoding := _wide_encoding(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            raise FormatError(f"{name}: this is binary data or damaged {encoding} text") from None
    data = data.removeprefix(codecs.BOM_UTF8)
    # What Windows calls Latin-1 has quotes and dashes in place of control codes.
    for encoding in ("utf-8", "cp1252"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    return data.decode("latin-1")


def inflation_allowance(packed_bytes: int) -> int:
    """The most that gzip data of this size may inflate to."""
    return min(MAX_INFLATED_BYTES, max(_TRUSTED_BYTES, _MAX_RATIO * packed_bytes))


def _inflate(data: bytes, name: str, allowance: int) -> bytes:
    """Measure first, keeping nothing, so that a bomb costs no memory."""
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            while file.read(BLOCK_BYTES):
                if file.tell() > allowance:
                    raise LimitError(
                        f"{name}: too large: the gzip data inflates to more than "
                        f"{allowance >> 20:,} MiB, the limit for a file of its size; if it really "
                        f"is a pattern, and under {SIZE_LIMIT}, unpack it first"
                    )
            size = file.tell()
            file.seek(0)
            return file.read(size)
    except EOFError:
        raise FormatError(f"{name}: the gzip data is cut short") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise FormatError(f"{name}: the gzip data is damaged: {error}") from None


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero byte that goes with each ASCII character.
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) // 4 and min(even, odd) <= max(even, odd) // 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
