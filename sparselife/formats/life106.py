"""Life 1.06 and 1.03, one `x y` a line: https://conwaylife.com/wiki/Life_1.06"""

import re
from collections.abc import Iterator

from sparselife.cells import strips
from sparselife.cells.document import Document
from sparselife.cells.planes import Planes
from sparselife.errors import LimitError
from sparselife.formats.text import rows
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Role, Source, excerpt
from sparselife.geometry import Cell
from sparselife.rule import Rule
from sparselife.support.limits import FILE_LIMIT, MAX_FILE_BYTES

NOT_A_PAIR = "expected two integers, x and y, not {}"
_PAIR = regex(r"[(\[]? *+([+-]?[0-9]++)(?:\s*+[,;]\s*+|\s++)([+-]?[0-9]++) *+[)\]]?,?")
# XLife's tags that include or define cells, and cells on the first line.
_MORE_CELLS = regex(r"#[IBU]\s|(?i:#Life) *+\S++\s++(?:-?[0-9]++\s++-?[0-9]|[.*#])")


def read(source: Source, block: Block, rule: Rule) -> Document:
    check_headers(source, block)
    for offset, line in block.stripped(Role.HEADER):
        if line.startswith("#P"):
            raise source.error(offset, f"{excerpt(line)} belongs in Life 1.05, above rows of cells")
    if sum(line.text.count("\n") + 1 for line in block.having(Role.CELLS)) > source.max_cells:
        source.check_population(None, sum(1 for _ in block.stripped(Role.CELLS)))
    cells = (read_pair(source, offset, line) for offset, line in block.stripped(Role.CELLS))
    return Document(Planes.from_strips(strips.from_cells(cells)), rule)


def check_headers(source: Source, block: Block) -> None:
    for offset, line in block.stripped(Role.HEADER):
        if _MORE_CELLS.match(line):
            message = f"{excerpt(line)} adds cells that cannot be read; list them with the others"
            raise source.error(offset, message)
        if re.match(r"(?i)#Life(?! *+1[.,]0[2356])", line):
            raise source.error(offset, f"unsupported format version {excerpt(line)}")


def read_pair(source: Source, offset: int, text: str) -> Cell:
    pair = _PAIR.fullmatch(text)
    if not pair:
        raise source.error(offset, NOT_A_PAIR.format(excerpt(text)))
    return source.integer(offset, pair[1]), source.integer(offset, pair[2])


def write(document: Document) -> Iterator[str]:
    box = rows.listable_bounds(document.cells)
    xs, ys = (box.x, box.x + box.width - 1), (box.y, box.y + box.height - 1)
    rows.check_numbers(*xs, *ys)
    longest_line = max(len(f"{x} {y}\n") for x in xs for y in ys)
    if document.cells.population() * longest_line > MAX_FILE_BYTES:
        raise LimitError(f"as Life 1.06 this could exceed {FILE_LIMIT}; {rows.USE_MACROCELL}")
    yield "#Life 1.06\n"
    for left, y, states in rows.segments(document.cells):
        yield "".join([f"{x} {y}\n" for x, state in enumerate(states, left) if state])
