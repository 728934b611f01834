"""Life 1.05 and 1.02, pictures placed by `#P x y`: https://conwaylife.com/wiki/Life_1.05

David Bell's dblife has the same rows, under a line of moves such as `5k10h@!`.
"""

import re
from collections.abc import Iterable

from sparselife.cells.document import Document
from sparselife.cells.planes import Planes
from sparselife.cells.strips import Strip, blocks, from_row, population
from sparselife.formats import life106
from sparselife.formats.text import runs
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import CUT_SHORT, Block, Role, Source, excerpt
from sparselife.rule import Rule

_COUNTED_ROW = regex(r"[0-9.*O]++(?<![0-9])")
_STRAY = regex(r"[^.O*o]")
_AS_RUNS = str.maketrans(".*O", "boo")
_AS_DIGITS = str.maketrans(".O*o", "0111")


def read(source: Source, block: Block, rule: Rule) -> Document:
    first = next(block.stripped(Role.CELLS), None)
    has_blocks = any(x.text.startswith("#P") for x in block.having(Role.HEADER, Role.CELLS))
    if first and not has_blocks and not re.match(r"[0-9]*+[.*Oo]", first[1]):
        return life106.read(source, block, rule)  # coordinates, under the wrong version
    life106.check_headers(source, block)
    rows, x, y, line = [], 0, 0, "#P"
    for offset, line in block.stripped(Role.HEADER, Role.CELLS):
        if line.startswith("#P") and line[2:]:  # as in Golly, a bare #P goes on below the last
            x, y = life106.read_pair(source, offset, line[2:].strip())
        elif not line.startswith("#"):
            rows.append((offset, line, x, y))
            y += 1
    used = set().union(*(row[1] for row in rows))
    cells = _cells(source, block, [] if line.startswith("#P") else rows)
    if "." not in used and len(used & set("O*o")) > 1:
        message = "there are two kinds of cell mark and no dead cells; write dead cells as '.'"
        raise source.error(block.lines[0].offset, message)
    return Document(cells, rule, size=None if has_blocks else (0, 0))


def read_dblife(source: Source, block: Block, rule: Rule) -> Document:
    """As in Golly, the line of moves is not used. As in plaintext, a blank line is a dead row."""
    rows = [(at, line, 0, source.line_at(at)) for at, line in block.stripped(Role.CELLS)]
    return Document(_cells(source, block, rows).translated(0, -rows[0][3]), rule, size=(0, 0))


def _cells(source: Source, block: Block, rows: list[tuple[int, str, int, int]]) -> Planes:
    """From the offset, text, x and y of each row. They may overlap."""
    if not rows:
        raise source.error(block.lines[-1].offset, f"{CUT_SHORT}: there are no cells below this")
    found, cell_count = list[Strip](), 0
    for row in rows:
        found += (strips := list(_read_row(source, *row)))
        source.check_population(row[0], cell_count := cell_count + population(strips))
    return Planes.from_strips((x, y, bits) for (y, x), bits in blocks(found).items())


def _read_row(source: Source, offset: int, line: str, x: int, y: int) -> Iterable[Strip]:
    """Some programs shorten rows with counts, as in `3.2*`."""
    stray = _STRAY.search(line)
    if not stray:
        return from_row(x, y, line.translate(_AS_DIGITS))
    if _COUNTED_ROW.fullmatch(line):
        row = runs.expand(source, lambda _: offset, line.translate(_AS_RUNS))
        return row.translated(x, y).planes()[0]
    raise source.error(
        offset,
        f"unexpected character {stray[0]!r} in the row {excerpt(line)}; "
        "a dead cell is '.' and a live one 'O' or '*'",
    )
