"""Catagolue's codes for objects, such as `xq4_153`: https://conwaylife.com/wiki/Apgcode

After the underscore come bands five rows tall, separated by `z`, with a character for each column.
Under Generations, each further underscore starts another layer of cells, as in lifelib.
"""

import re
from collections import Counter
from functools import partial

import attrs

from sparselife.cells.document import Document, live
from sparselife.cells.recurrence import phases_until_return
from sparselife.errors import LimitError
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Role, Source, excerpt
from sparselife.geometry import Cell, Cells, Contents, States, normalized, transformed
from sparselife.multistate import step_any
from sparselife.rule import Rule
from sparselife.rules.grids import UNBOUNDED
from sparselife.support.limits import MAX_APGCODE_LENGTH

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
BAND_HEIGHT = 5
SHORT_GAPS = ("", "0", "w", "x")  # by how many empty columns each stands for
_LAYER = r"(?:y[0-9a-z]|[0-9a-xz])++"
_CODE = regex(rf"x([spq])([0-9]{{1,18}})_({_LAYER}(?:_{_LAYER})*)")
_COMMENT = regex(rf"\s*+apgcode:\s*+{_CODE.pattern}\s*+", re.IGNORECASE)
_MAX_CELLS_STEPPED = 250_000  # over all phases, so that checking a code never holds up a save


def read(source: Source, block: Block, rule: Rule) -> Document:
    _, offset, text = block.having(Role.CELLS)[0]
    text = text.lower()
    if block.having(Role.HEADER):
        with source.errors_at(offset):
            rule.require_apgcodes("an apgcode")
    if not text.startswith("x"):
        raise source.error(offset, f"the apgcode {excerpt(text)} is of a kind that holds no cells")
    if len(text) > MAX_APGCODE_LENGTH:
        message = f"an apgcode is too long: the limit is {MAX_APGCODE_LENGTH:,} characters; use RLE"
        raise source.error(offset, message, LimitError)
    code = _CODE.fullmatch(text)
    if not code:
        raise source.error(offset, f"malformed apgcode {excerpt(text)}")
    cells = _of_layers(code[3], rule)
    if cells is None:
        fault = (
            f"has layers that are not those of {rule}"
            if rule.states > 2
            else "has layers of dying cells; name its Generations rule, as in '#R /2/3' above it"
        )
        raise source.error(offset, f"the apgcode {excerpt(text)} {fault}")
    source.check_population(offset, len(cells))
    if code[1] == "s" and source.integer(offset, code[2]) != len(cells):
        message = f"the apgcode {excerpt(text)} holds {len(cells)} cells, not the number it states"
        raise source.error(offset, message)
    if code[1] != "s" and not cells:
        raise source.error(offset, f"the apgcode {excerpt(text)} holds no cells")
    return Document(cells, rule, size=(0, 0))


def decode(columns: str) -> Cells:
    """The cells of the part of a well-formed code that follows the underscore."""
    cells = set()
    x = y = 0
    for symbol in re.findall(r"y?.", columns):
        if symbol == "z":
            x, y = 0, y + BAND_HEIGHT
        elif symbol in SHORT_GAPS:
            x += SHORT_GAPS.index(symbol)
        elif symbol.startswith("y"):
            x += len(SHORT_GAPS) + DIGITS.index(symbol[1])
        else:
            column = DIGITS.index(symbol)
            cells |= {(x, y + row) for row in range(BAND_HEIGHT) if column >> row & 1}
            x += 1
    return frozenset(cells)


def layers_of(cells: States, states: int) -> list[list[Cell]]:
    """The live cells, the dying ones, and each binary digit of how long those have left."""
    numbers = {cell: _in_layers(state, states) for cell, state in cells.items()}
    layers = range(max(numbers.values()).bit_length())
    return [[cell for cell, number in numbers.items() if number >> layer & 1] for layer in layers]


def _in_layers(state: int, states: int) -> int:
    return 1 if state == 1 else 2 | (states - 1 - state) << 2


def _of_layers(text: str, rule: Rule) -> Contents | None:
    """None if some cell's layers make no state of the rule."""
    numbers = Counter[Cell]()
    for layer, columns in enumerate(text.split("_")):
        numbers.update(dict.fromkeys(decode(columns), 1 << layer))
    states = {_in_layers(state, rule.states): state for state in range(1, rule.states)}
    if not states.keys() >= set(numbers.values()):
        return None
    cells = States({cell: states[number] for cell, number in numbers.items()})
    return cells if rule.states > 2 else frozenset(cells)


def class_of(period: int, population: int, moves: bool) -> str:
    """What stands between the x and the underscore."""
    return f"q{period}" if moves else f"p{period}" if period > 1 else f"s{population}"


def without_false_codes(document: Document) -> Document:
    """Drop each `apgcode: ...` comment that is shown not to be true of the cells and the rule.

    Comments outlive every change to a pattern, so a code may describe cells that are long gone.
    """
    comments = document.labels.comments
    codes = {text: code for text in comments if (code := _COMMENT.fullmatch(text.lower()))}
    kept = [text for text in comments if text not in codes or _may_be(live(document), codes[text])]
    return attrs.evolve(document, labels=attrs.evolve(document.labels, comments=tuple(kept)))


def _may_be(document: Document, code: re.Match[str]) -> bool:
    """Whether the cells are some phase of the code's object, or it has too many phases to tell."""
    rule = document.rule.with_grid(UNBOUNDED)
    if not (rule.has_apgcodes and (cells := _of_layers(code[3], rule))):
        return False
    period = 1 if code[1] == "s" else int(code[2])
    found = phases_until_return(
        cells, partial(step_any, rule=rule, generation=0), period, _MAX_CELLS_STEPPED
    )
    if found is None:
        return period * len(cells) > _MAX_CELLS_STEPPED // 2
    phases, displacement = found
    population = document.cells.population()
    alike = [phase for phase in phases if len(phase) == population]
    if not alike or class_of(len(phases), len(cells), displacement != (0, 0)) != code[1] + code[2]:
        return False
    shape = normalized(document.contents)
    return any(normalized(transformed(x, turn)) == shape for x in alike for turn in rule.symmetries)
