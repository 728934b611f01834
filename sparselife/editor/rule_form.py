"""A Rule to and from the editor's four fields, and numbers as they are typed into any field."""

import re

from sparselife.editor.messages import Message, Refusal
from sparselife.errors import RuleError
from sparselife.geometry import Box
from sparselife.rule import LIFE, Rule
from sparselife.rules.grids import MAX_SIDE, PLANE, TORUS, UNBOUNDED, Grid
from sparselife.support.numerals import parse_count

_KINDS = {"walled": PLANE, "torus": TORUS}
_LEAST_SIDE, _MARGIN = 20, 10  # of a board whose size was not typed


def read_count(form: Message, field: str) -> int:
    """As `parse_count`, and with spaces between the thousands, as the counters show them."""
    text = re.sub(r"(?<=[0-9])\s(?=[0-9]{3}(?![0-9]))", ",", form.field(field, str))
    try:
        return parse_count(text)
    except ValueError as error:
        raise Refusal(str(error), field) from None


def read_rule(form: Message, present: Rule) -> Rule:
    """A rule that names no grid stays on the board that the other fields show."""
    text = form.field("rule", str)
    try:
        rule = _parse(text, present)
    except RuleError as error:
        fault = str(error) if text.strip() else "type a rule, such as B3/S23 or HighLife"
        raise Refusal(fault, "rule") from None
    on_board = ":" not in text and fill(present)["shape"] in _KINDS
    return rule.with_grid(present.grid) if on_board else rule


def _parse(text: str, present: Rule) -> Rule:
    """The present rule may have come with a pattern, and then its name is known nowhere else."""
    name, colon, grid = text.partition(":")
    own = present.transitions.name
    if not own or name.strip().lower() != own.lower():
        return Rule.parse(text)
    return present.with_grid(Rule.parse(LIFE + colon + grid).grid)


def read_grid(form: Message, bounds: Box | None) -> Grid:
    """A side that is left empty is made long enough for the pattern."""
    width = _read_side(form, "width", bounds.width if bounds else 0)
    height = _read_side(form, "height", bounds.height if bounds else 0)
    kind = _KINDS.get(form.field("shape", str))
    return UNBOUNDED if kind is None else Grid(kind, width, height)


def fill(rule: Rule) -> dict[str, str]:
    grid = rule.grid
    form = {"rule": str(rule), "shape": "other" if grid.bounded else "unbounded"}
    for shape, kind in _KINDS.items():
        if grid.box is not None and grid == Grid(kind, grid.width, grid.height):
            form = {"rule": str(rule.with_grid(UNBOUNDED)), "shape": shape}
    return form | {"width": str(grid.width or ""), "height": str(grid.height or "")}


def _read_side(form: Message, field: str, needed: int) -> int:
    if not form.field(field, str).strip():
        return min(max(_LEAST_SIDE, -(-needed // _MARGIN) * _MARGIN + _MARGIN), MAX_SIDE)
    side = read_count(form, field)
    if not 1 <= side <= MAX_SIDE:
        raise Refusal(f"{field} must be from 1 to {MAX_SIDE:,}", field)
    return side
