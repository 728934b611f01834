"""The patterns of a file, a zip archive or a folder: all of them, or the first."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

import attrs

from sparselife.cells.document import Document
from sparselife.errors import FormatError, SparseLifeError, warn
from sparselife.formats import Options, check_format, read_block, render, scan
from sparselife.formats.apgcode import without_false_codes
from sparselife.formats.text.source import Block, Role, Source
from sparselife.formats.typed import may_be_one
from sparselife.rule import CONWAY
from sparselife.rules.files import RuleFile, lookup
from sparselife.support.folders import File, files_in, files_of
from sparselife.support.reading import Readable

_DEFAULTS = Options()

# What collections keep beside their patterns: notes, scripts, rule files, pages and pictures.
_OTHER_FILE = re.compile(
    r"[\W_]*(?:read[\W_]?me|licen[cs]e|copying)[\W_]*(?:\.\w+)?|thumbs\.db|desktop\.ini"
    r"|.*\.(?:lua|py|pyc|pl|sh|bat|js|rule|ruel|table|tree|colors|icons|html?|css|md|pdf"
    r"|png|gif|jpe?g|bmp|svg|ico)",
    re.IGNORECASE | re.DOTALL,
)
_SUFFIX = re.compile(r"(?:\.[a-z][a-z0-9]*)?(?:\.gz)?\Z", re.IGNORECASE)


@attrs.frozen
class Entry:
    """One pattern of a collection. `read` gives it, or raises an error that says where it is."""

    place: str  # its file, and its line if the file holds several
    read: Callable[[], Document]
    alone: bool = True  # it is all that was asked for
    file: File | None = None
    block: Block | None = None

    @classmethod
    def refused(cls, place: str, error: Exception, *, alone: bool = True) -> "Entry":
        def read() -> Document:
            raise error

        return cls(place, read, alone)


def entries(files: Iterable[File], options: Options = _DEFAULTS) -> Iterator[Entry]:
    """The patterns of some files, not yet read. A file that cannot be scanned is one Entry."""
    for file in files:
        if file.member and file.listed and not may_hold_patterns(file.name):
            continue
        try:
            source, blocks = _scan(file, options)
            first = list(islice(blocks, 2))
            several = len(first) > 1
            for block in chain(first, blocks):
                top = next(line for line in block.lines if line.role is not Role.WRAPPING)
                place = source.place(top.offset if several else None)
                read = partial(_read, file, source, block, options)
                yield Entry(place, read, not (several or file.member), file, block)
        except SparseLifeError as error:
            yield Entry.refused(file.shown, error, alone=not file.member)


def first_of(files: Iterable[File], options: Options = _DEFAULTS) -> Document:
    """The first pattern of a file, or the only one of an archive."""
    files = list(files)
    found = list(islice(entries(files, options), 2))
    if not found:
        raise FormatError(
            "no pattern file is in it", place=files[0].shown if files else "the archive"
        )
    first, second = found[0], found[-1]
    if second is first:
        return first.read()
    if second.file is not first.file:
        raise FormatError(
            "the archive holds several files; load_all reads each", place=second.place
        )
    document = first.read()
    if first.block and second.block and may_be_one(first.block, second.block):
        raise FormatError(
            "this could start a second pattern, or be a part of the first; move "
            "it above the rows or remove it, or read each pattern with load_all",
            place=second.place,
        )
    message = "a second pattern starts here, and only the first is read; load_all reads each"
    warn(f"{second.place}: {message}")
    return document


def read(source: Readable, options: Options = _DEFAULTS) -> Document:
    """The first pattern of a path or an open file."""
    return first_of(files_in(source), options)


def parse(data: bytes | str, options: Options = _DEFAULTS, name: str = "<text>") -> Document:
    """The first pattern in the contents of a file, which messages call `name`."""
    return first_of(files_of(data, name), options)


def lost_in_saving(path: str, format: str, options: Options) -> str | None:
    """What a file holds that would be gone if its first pattern were saved in its place."""
    file = next(files_in(path))
    if file.member:
        return "the rest of the archive"
    source, blocks = _scan(file, options)
    block = next(blocks)
    if next(blocks, None):
        return "all its patterns but the first"
    if block.format in ("mcell", "literal") or block.having(Role.PROSE):
        return "the text around its pattern"
    whole = read_block(source, block, attrs.evolve(options, keep_states=True, rule=None))
    if whole.rule.base and not (options.keep_states and (options.rule or whole.rule).base):
        return "its marks"
    if len(source.rule_files) > bool(whole.rule.transitions.rule_file and not options.rule):
        return "its rule file"
    if without_false_codes(whole).labels != whole.labels:
        return "a comment whose apgcode is not that of its cells"
    box = whole.cells.bounds()
    if block.format == "typed" and whole.size and box and tuple(box) != (0, 0, *whole.size):
        return "the dead cells around its pattern"
    if check_format(format, CONWAY) not in ("rle", "mc"):
        saved = parse(render(attrs.evolve(whole, rule=CONWAY), format), Options(options.max_cells))
        if (saved.labels, saved.generation) != (whole.labels, whole.generation):
            return "its name, author, comments or generation"
        if saved.cells.bounds() != box:
            return "its position"
    return None


def may_hold_patterns(file_name: str) -> bool:
    return not _OTHER_FILE.fullmatch(file_name)


def stem_of(file_name: str) -> str:
    """The name without a suffix such as `.rle` or `.mc.gz`. That of `25p3h1v0.1` is all of it."""
    return _SUFFIX.sub("", file_name, count=1)


def _scan(file: File, options: Options) -> tuple[Source, Iterator[Block]]:
    def fellow(wanted: str) -> RuleFile | None:
        found = file.nearest(wanted)
        return lookup.at_path(found.path, found.read()) if found else None

    places = [*([fellow] if file.member else lookup.beside(file.on_disk)), *options.rule_places]
    return scan(file.read(), file.shown, attrs.evolve(options, rule_places=places))


def _read(file: File, source: Source, block: Block, options: Options) -> Document:
    document = read_block(source, block, options)
    if document.labels.name is not None or not file.member:
        return document
    return attrs.evolve(document, labels=attrs.evolve(document.labels, name=stem_of(file.name)))
