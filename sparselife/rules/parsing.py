"""The whole text of a rule: a rule string, a built-in name or a rule file's name, and a grid."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from sparselife.errors import RuleError
from sparselife.rules import notation
from sparselife.rules.grids import PLANE, TORUS, Grid, parse_grid
from sparselife.rules.transitions import Transitions
from sparselife.support.limits import MAX_RULE_STRING

if TYPE_CHECKING:
    from sparselife.rules.files.lookup import Place


def built_in(text: str) -> tuple[Transitions, Grid]:
    """A rule that needs no file. A grid alone is Life on that grid."""
    spelling, colon, grid = _split(text)
    try:
        transitions = _parse("Life" if colon and not spelling else spelling)
    except RuleError as error:
        raise type(error)(f"unsupported rule {text.strip()[:100]!r}: {error}") from None
    is_sizeless = spelling and grid.upper() in (PLANE, TORUS) and notation.is_ranged(spelling)
    return transitions, parse_grid("" if is_sizeless else grid)  # as Golly reads it


def from_file(text: str, near: Sequence[Place]) -> tuple[Transitions, Grid] | None:
    """The rule of the file that the text names, or None if it means a built-in rule.

    A file near a pattern beats a built-in name, but never a rule string.
    """
    spelling, _, grid = _split(text)
    is_built_in = not spelling or _is_built_in(spelling)
    if is_built_in and not (near and notation.is_name(spelling)):
        return None
    from sparselife.rules.files import lookup

    found = lookup.nearby(spelling, near)
    if found or (not is_built_in and (found := lookup.installed(spelling))):
        return found, parse_grid(grid)
    try:
        built_in(text)
    except notation.UnknownName as error:
        message = str(error)
    else:
        return None
    if file := lookup.file_name(spelling):
        places = ("in or beside the pattern's file, " if near else "") + lookup.where_installed()
        message += f", and no {file} with a table or tree is {places}"
    raise RuleError(message)


def _split(text: str) -> tuple[str, str, str]:
    return "".join(text.split()).partition(":")


@lru_cache(maxsize=256)
def _parse(spelling: str) -> Transitions:
    if len(spelling) > MAX_RULE_STRING:
        raise RuleError(f"it is too long: the limit is {MAX_RULE_STRING:,} characters")
    return notation.parse(spelling)


def _is_built_in(spelling: str) -> bool:
    try:
        _parse(spelling)
    except RuleError:
        return False
    return True
