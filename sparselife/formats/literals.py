"""Rows or coordinates in JSON or in a Python literal, or as NumPy prints them."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import attrs

from sparselife.cells import marks
from sparselife.cells.document import Document
from sparselife.errors import RuleError
from sparselife.formats import coordinates, drawing, typed
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import CUT_SHORT, Block, Line, Role, Source, excerpt
from sparselife.rule import Rule

# A list of lists or strings, an object, or tuples in a row, after any `glider = np.array(`.
_START = regex(
    r"""(?:[^\n\[({"']{0,200}[:=] *+)?(?:[\w.]++\()?(?P<literal>"""
    r"""[\[({]\s*+(?:[\[({]\s*+)+(?:[-0-9"']|(?i:true|false))|\[\s*+["'][^"'\n]{2}|\{\s*+["']"""
    r"""|\[(?:\s*+[01]\b[ ,]++[01][ ,0-9]*+;|\s*\n\s*+[01],\s*\n)"""
    r"""|\(-?[0-9]++, *+-?[0-9]++\)[ ,;]*+\()"""
)
_BRACKET = regex(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*+'|(?P<open>[\[({])|(?P<close>[\])}])""")
_NEXT_TUPLE = regex(r"[ ,;]*+\(")
_END_OF_LINE = regex(r"[ ,;.)]*+(?:dtype=[\w.]++\))?[ \t]*+$", re.MULTILINE)
_MISSING_COMMA = regex(r"(?<=[\w.\]])(?:\s++|\s*+;\s*+|(?<=\]))(?=[-\w\[.])")
_AS_LISTS = str.maketrans("(){}", "[][]")
_OTHER_RULE_FIELDS = {"birth", "born", "survive", "survival"}
_DAMAGED = "damaged"


def starts(line: str) -> bool:
    return _START.match(line) is not None


def at(text: str, start: int, end: int) -> tuple[int, Any] | None:
    """The end and the value of a literal that has the lines from here on to itself."""
    if not (opening := _START.match(text, start, end)):
        return None
    start, depth = opening.start("literal"), 0
    for bracket in _BRACKET.finditer(text, start, end):
        depth += bool(bracket["open"]) - bool(bracket["close"])
        if not depth and not _NEXT_TUPLE.match(text, bracket.end(), end):
            rest = _END_OF_LINE.match(text, bracket.end(), end)
            return rest and (rest.end(), _value(text[start : bracket.end()]))
    return end, CUT_SHORT


def _value(text: str) -> Any:
    """What Python and NumPy print without quotes is first made JSON, which is read far sooner."""
    if '"' not in text and "'" not in text and "#" not in text:
        if ";" in text and text.count("[") == 1:  # as in `[0 1; 1 1]`
            text = f"[{text.replace(';', '],[')}]"
        elif re.match(r"\(-?[0-9]", text):
            text = f"[{text}]"
        text = _MISSING_COMMA.sub(",", text.translate(_AS_LISTS).lower())
        text = re.sub(r",\s*+(?=\])|(?<=[0-9])\.(?![0-9])", "", text).replace("...", '"..."')
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return ast.literal_eval(text)
    return _DAMAGED


def may_hold_cells(value: Any) -> bool:
    return isinstance(value, str) or any(_lists(value))


def _lists(value: Any, *, is_inner: bool = False) -> Iterator[list[Any]]:
    """Each list that starts with a row or a cell. A lone list of numbers is one row."""
    if isinstance(value, dict):
        for item in value.values():
            yield from _lists(item, is_inner=True)
    elif isinstance(value, list | tuple | set) and (items := list(value)):
        match items[0]:
            case {"x": _, "y": _} | list() | tuple():
                yield items
            case dict():
                yield from _lists(dict(enumerate(items)))
            case str(row) if typed.is_row(row.strip() or "."):
                yield items
            case int() if not is_inner:
                yield [items]


def _fields(value: Any) -> Iterator[tuple[str, Any]]:
    """The keys and values of an object, and of those inside it."""
    items = value.items() if isinstance(value, dict) else ()
    for key, item in items:
        yield str(key).lower(), item
        yield from _fields(item)
    if isinstance(value, list) and len(value) == 1:
        yield from _fields(value[0])


def own_rule(source: Source, block: Block) -> Line | None:
    offset = block.having(Role.CELLS)[0].offset
    for key, item in _fields(block.value):
        if "rule" in key and isinstance(item, str):
            return Line(Role.HEADER, offset, item)
        if key in _OTHER_RULE_FIELDS or ("rule" in key and item):
            message = f'the rule is given in {excerpt(key)}; write it as in "rule": "B36/S23"'
            raise source.error(offset, message, RuleError)
    return None


def read(source: Source, block: Block, rule: Rule) -> Document:
    _, offset, text = block.having(Role.CELLS)[0]
    if block.value == CUT_SHORT:
        raise source.error(offset, f"{CUT_SHORT}: this bracket is never closed")
    if block.value == _DAMAGED:
        raise source.error(offset, f"{excerpt(text)} is neither JSON nor a Python literal")
    rows, *others = _lists(block.value)
    if others:
        raise source.error(offset, "expected one list of rows or of cells, and there are several")
    offsets = [offset] * len(rows)
    if all(isinstance(row, dict) and row.keys() == {"x", "y"} for row in rows):
        table: marks.Table = [[str(row["x"]), str(row["y"])] for row in rows]
        block = attrs.evolve(block, lines=[Line(Role.CELLS, offset, "x, y")])
    elif all(isinstance(row, list | tuple) for row in rows):
        table = [list(map(str, row)) for row in rows]
    elif all(isinstance(row, str) for row in rows):
        with drawing.placed(source, offsets):
            table = marks.table_of(rows)
    else:
        raise source.error(offset, "expected one list of rows or of cells, with nothing else in it")
    reader = coordinates.read if coordinates.are_in(block, table) else drawing.read
    return reader(source, block, table, offsets, rule)
