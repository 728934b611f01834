"""Rows or coordinates in JSON or in a Python literal, or as NumPy prints them."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import attrs

from sparselife.cells import drawn
from sparselife.cells.document import Document
from sparselife.errors import RuleError
from sparselife.formats import coordinates, drawing, typed
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import CUT_SHORT, Block, Line, Role, Source, excerpt
from sparselife.rule import Rule

# One cell, or one row.
_FLAT = r"""(?:[(\[]-?[0-9]++[, ][-0-9, ]*+[)\]]|\{["'][xy]["']:[^{}\n]*+\})"""
# A list of lists or strings, an object, or flat ones in succession, after any `glider = np.array(`.
_START = regex(
    r"""(?:[^\n\[({"']{0,200}[:=] *+)?(?:[\w.]++\()?(?P<literal>"""
    r"""[\[({]\s*+(?:[\[({]\s*+)+(?:[-0-9"']|(?i:true|false))|\[\s*+["'][^"'\n]{2}|\{\s*+["']"""
    r"|\[(?:\s*+[01]\b[ ,]++[01][ ,0-9]*+;|\s*\n\s*+[01],\s*\n)"
    rf"|{_FLAT}[ ,;]*+{_FLAT}|\(-?[0-9]++, *+-?[0-9]++\)[\s,;]*+\()"
)
_BRACKET = regex(r""""(?:[^"\\\n]|\\.)*"?|'[^'\n]*+'|(?P<open>[\[({])|(?P<close>[\])}])""")
_ONE_FLAT, _NEXT_FLAT = regex(_FLAT), regex(rf"[\s,;]*+{_FLAT}")
_END_OF_LINE = regex(r"[ ,;.)]*+(?:dtype=[\w.]++\))?[ \t]*+(?:$|(?=#))|(?P<words>.*)", re.MULTILINE)
_MISSING_COMMA = regex(r"(?<=[\w.\]])(?:\s++|\s*+;\s*+|(?<=\]))(?=[-\w\[.])")
_AS_LISTS = str.maketrans("(){}", "[][]")
_OTHER_RULE_FIELDS = {"birth", "born", "survive", "survival"}
_DAMAGED = "damaged"


def starts(line: str) -> bool:
    return _START.match(line) is not None


def at(text: str, start: int, end: int) -> tuple[int, Any] | None:
    """The end and the value of a literal that starts on this line. Amid words it has no value."""
    if not (opening := _START.match(text, start, end)):
        return None
    start, depth = opening.start("literal"), 0
    is_flat = _ONE_FLAT.match(text, start, end)
    for bracket in _BRACKET.finditer(text, start, end):
        depth += bool(bracket["open"]) - bool(bracket["close"])
        if not depth and not (is_flat and _NEXT_FLAT.match(text, bracket.end(), end)):
            rest, literal = (
                next(_END_OF_LINE.finditer(text, bracket.end(), end)),
                text[start : bracket.end()],
            )
            if is_flat:
                literal = "[" + re.sub(r"(?<=[)\]}])[\s,;]*+(?=.)", ",", literal) + "]"
            return rest.end(), None if rest["words"] else _value(literal)
    return end, CUT_SHORT


def _value(text: str) -> Any:
    """What Python and NumPy print without quotes is first made JSON, which is read far sooner."""
    if not re.search("[\"'#:]", text):
        if ";" in text and text.count("[") == 1:  # as in `[0 1; 1 1]`
            text = f"[{text.replace(';', '],[')}]"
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
            case [list(), *_] if len(items) == 1:  # a stack of one board
                yield from _lists(items[0])
            case {"x": _, "y": _} | list() | tuple():
                yield items
            case dict():
                yield from _lists(dict(enumerate(items)))
            case str() if all(typed.is_row(str(row).strip() or ".") for row in items[:2]):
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
    fields = dict(_fields(block.value))
    for key, item in fields.items():
        if "rule" in key and isinstance(item, str):
            return Line(Role.HEADER, offset, item)
        if key in _OTHER_RULE_FIELDS or (key == "b" and "s" in fields) or ("rule" in key and item):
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
        table: drawn.Table = [[str(row["x"]), str(row["y"])] for row in rows]
        block = attrs.evolve(block, lines=[Line(Role.CELLS, offset, "x, y")])
    elif all(isinstance(row, list | tuple) for row in rows):
        table = [list(map(str, row)) for row in rows]
    elif all(isinstance(row, str) for row in rows):
        with drawing.placed(source, offsets):
            table = drawn.table_of(rows)
    else:
        raise source.error(offset, "expected one list of rows or of cells, with nothing else in it")
    reader = coordinates.read if coordinates.are_in(block, table) else drawing.read
    return reader(source, block, table, offsets, rule)
