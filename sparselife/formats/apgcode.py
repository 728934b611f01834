"""Catagolue's codes for objects, such as `xq4_153`: https://conwaylife.com/wiki/Apgcode

After the underscore come bands five rows tall, separated by `z`, with a character for each column.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import partial

import attrs

from sparselife.cells import data as cell_data
from sparselife.cells.document import Document
from sparselife.cells.recurrence import phases_until_return
from sparselife.errors import LimitError
from sparselife.formats.text import signs
from sparselife.formats.text.labels import LabelReader
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Source, excerpt
from sparselife.formats.text.stated_rules import read_rule, read_two_state_rule, rule_in_tag
from sparselife.geometry import Cell, Cells, corner_of, transformed
from sparselife.step import step
from sparselife.support.limits import MAX_APGCODE_LENGTH

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
BAND_HEIGHT = 5
_SHORT_GAPS = ("", "0", "w", "x")  # by how many empty columns each stands for
LONGEST_GAP = len(_SHORT_GAPS) + len(DIGITS) - 1
_CODE = regex(r"x([spq])([0-9]+)_((?:y[0-9a-z]|[0-9a-xz])+)")
_COMMENT = regex(rf"\s*+apgcode:\s*+({signs.CODE}\w*+)\s*+", re.IGNORECASE)
_PERIOD = regex(r"x[pq]([0-9]{1,9})_")
_MAX_CELLS_STEPPED = 250_000  # over all phases, so that checking a code never holds up a save


def read(source: Source, start: int) -> Document:
    labels, rule = LabelReader(source), read_rule(source).rule
    cells = None
    for offset, line in source.lines(start):
        if spelled := rule_in_tag(line):
            rule = read_two_state_rule(source, offset, spelled, "an apgcode")
        elif line.startswith("#"):
            labels.add_line(line)
        elif cells is None:
            cells = _read_code(source, offset, line.lower())
        else:
            raise source.error(offset, f"expected one apgcode alone, but {excerpt(line)} follows")
    return labels.document(cells or frozenset(), rule)


def _read_code(source: Source, offset: int, text: str) -> Cells:
    if not text.startswith("x"):
        raise source.error(offset, f"the apgcode {excerpt(text)} is of a kind that holds no cells")
    if len(text) > MAX_APGCODE_LENGTH:
        message = f"an apgcode is too long: the limit is {MAX_APGCODE_LENGTH:,} characters; use RLE"
        raise source.error(offset, message, LimitError)
    code = _CODE.fullmatch(text)
    if not code:
        raise source.error(offset, f"malformed apgcode {excerpt(text)}")
    cells = decode(code[3])
    source.check_population(offset, len(cells))
    if code[1] == "s" and source.integer(offset, code[2]) != len(cells):
        message = f"the apgcode {excerpt(text)} holds {len(cells)} cells, not the number it states"
        raise source.error(offset, message)
    if code[1] != "s" and not cells:
        source.warn(f"the apgcode {excerpt(text)} holds no cells", offset)
    return cells


def decode(columns: str) -> Cells:
    """The cells of the part of a well-formed code that follows the underscore."""
    cells = set()
    x = y = 0
    for symbol in re.findall(r"y?.", columns):
        if symbol == "z":
            x, y = 0, y + BAND_HEIGHT
        elif symbol in _SHORT_GAPS:
            x += _SHORT_GAPS.index(symbol)
        elif symbol.startswith("y"):
            x += len(_SHORT_GAPS) + DIGITS.index(symbol[1])
        else:
            column = DIGITS.index(symbol)
            cells |= {(x, y + row) for row in range(BAND_HEIGHT) if column >> row & 1}
            x += 1
    return frozenset(cells)


def encode(cells: Collection[Cell]) -> str | None:
    """What follows the underscore, for this one orientation; None if it would be too long."""
    if len(cells) > MAX_APGCODE_LENGTH * BAND_HEIGHT:
        return None
    left, top = corner_of(cells)
    columns: dict[tuple[int, int], int] = defaultdict(int)
    for x, y in cells:
        band, row = divmod(y - top, BAND_HEIGHT)
        columns[band, x - left] |= 1 << row
    code = ""
    at_band = at_x = 0
    for (band, x), column in sorted(columns.items()):
        new_bands = band - at_band
        long_gaps, gap = divmod(x if new_bands else x - at_x, LONGEST_GAP)
        if len(code) + new_bands + long_gaps > MAX_APGCODE_LENGTH:
            return None
        code += "z" * new_bands + "yz" * long_gaps + spelled_gap(gap) + DIGITS[column]
        at_band, at_x = band, x + 1
    return (code or "0") if len(code) <= MAX_APGCODE_LENGTH else None


def spelled_gap(width: int) -> str:
    extra = width - len(_SHORT_GAPS)
    return _SHORT_GAPS[width] if extra < 0 else "y" + DIGITS[extra]


def class_of(period: int, population: int, moves: bool) -> str:
    """What stands between the x and the underscore."""
    return f"q{period}" if moves else f"p{period}" if period > 1 else f"s{population}"


def without_unverified_codes(document: Document) -> Document:
    """Drop each `apgcode: ...` comment that is not shown to be true of the cells and the rule.

    Comments outlive every change to a pattern, so a code may describe cells that are long gone.
    """
    stated = {
        text: match[1].lower()
        for text in document.labels.comments
        if (match := _COMMENT.fullmatch(text))
    }
    if not stated:
        return document
    periods = [int(match[1]) for code in stated.values() if (match := _PERIOD.match(code))]
    true = _true_codes(document, max([1, *periods]))
    kept = [text for text in document.labels.comments if text not in stated or stated[text] in true]
    return attrs.evolve(document, labels=attrs.evolve(document.labels, comments=tuple(kept)))


def _true_codes(document: Document, longest_period: int) -> set[str]:
    """The code of every phase in every orientation; none unless the cells soon recur."""
    rule = document.rule
    spare = _MAX_CELLS_STEPPED - cell_data.population(document.cells)
    # Codes are for the unbounded plane, under a rule that is one table.
    if rule.grid.bounded or not rule.has_table or spare < 0:
        return set()
    cells = cell_data.as_cells(document.cells)
    found = phases_until_return(cells, partial(step, rule=rule), longest_period, spare + 1)
    if found is None:
        return set()
    phases, displacement = found
    kind = class_of(len(phases), len(cells), displacement != (0, 0))
    return {
        f"x{kind}_{columns}"
        for symmetry in rule.symmetries
        for phase in phases
        if (columns := encode(transformed(phase, symmetry)))
    }
