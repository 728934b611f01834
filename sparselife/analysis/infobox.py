"""The facts that LifeWiki's infobox gives of a still life, an oscillator or a spaceship."""

from collections.abc import Iterable
from typing import NamedTuple

from sparselife.cells.document import Document, live
from sparselife.geometry import (
    FLIP_X,
    FLIP_Y,
    ROTATIONS,
    SYMMETRIES,
    Box,
    Contents,
    Symmetry,
    bounds_of,
    items_of,
    normalized,
    transformed,
)
from sparselife.objects.runs import phases_of
from sparselife.rule import Rule
from sparselife.rules.neighbourhoods import ARRANGEMENTS, turned
from sparselife.rules.transitions import Transitions
from sparselife.step import candidates


class Facts(NamedTuple):
    """As the properties of an Identity."""

    rotor: Document | None = None
    stator: Document | None = None
    volatility: float | None = None
    mod: int | None = None
    symmetry: str | None = None
    min_rule: Rule | None = None
    max_rule: Rule | None = None


def facts_of(start: Document, period: int, moves: bool) -> Facts:
    """The facts of a pattern that comes back after `period` generations, and no sooner."""
    rule, grid = start.rule, start.rule.grid
    first, table, stride = start.contents, rule.has_table, rule.background_period
    shape, bounds = normalized(first), bounds_of(first)
    assert bounds is not None
    images = {turn: normalized(transformed(shape, turn)) for turn in rule.symmetries}
    envelope, steady, mod = set(first), set(items_of(first)), period
    arrangements: set[int] = set()
    for generation, cells in enumerate(phases_of(start, period)):
        if table:
            seen = candidates([*cells, *grid.images(cells)])
            arrangements.update([seen[cell] for cell in seen if cell in grid])
        envelope.update(cells)
        steady &= items_of(cells)
        may_be_mod = 0 < generation < mod and period % generation == generation % stride == 0
        if may_be_mod and normalized(cells) in images.values():
            mod = generation

    def part(cells: Contents) -> Document:
        return live(Document(cells, rule, start.generation % stride))

    facts = _rule_range(arrangements, rule) if table else Facts()
    if not moves:
        still = type(first)(steady)
        rotor, stator = part(frozenset(envelope.difference(still))), part(still)
        volatility = len(rotor.contents) / (len(rotor.contents) + len(stator.contents))
        facts = facts._replace(rotor=rotor, stator=stator, volatility=volatility)
    if grid.bounded:  # there, a turned copy need not evolve alike
        return facts
    group = {turn for turn in images if images[turn] == shape}
    symmetry = None if rule.is_hexagonal else _symmetry_name(group, bounds)
    return facts._replace(mod=mod, symmetry=symmetry)


def _rule_range(arrangements: set[int], rule: Rule) -> Facts:
    """The least and greatest isotropic rules that agree with `rule` on these arrangements."""
    table, backgrounds = rule.table, rule.transitions.backgrounds
    needed = _in_every_orientation(index for index in arrangements if table[index])
    # Birth with no neighbours is never allowed, even on a grid so full that it would not occur.
    # On a live background the table exchanges life and death, so B0 is its last entry, and stays.
    fixed = {0} if backgrounds == (0,) else {0, ARRANGEMENTS - 1}
    barred = _in_every_orientation(index for index in arrangements | fixed if not table[index])
    if needed & barred:
        return Facts()
    least = bytes(index in needed for index in range(ARRANGEMENTS))
    greatest = bytes(index not in barred for index in range(ARRANGEMENTS))
    ends = (least, greatest) if backgrounds == (0,) else (greatest, least)
    low, high = (Rule(Transitions(2, (end,), backgrounds), rule.grid) for end in ends)
    return Facts(min_rule=low, max_rule=high)


def _in_every_orientation(arrangements: Iterable[int]) -> set[int]:
    return {turned(index, symmetry) for index in arrangements for symmetry in SYMMETRIES}


def _symmetry_name(group: set[Symmetry], bounds: Box) -> str:
    """Catagolue's name: the group, the slant of its mirrors, and where its centre lies.

    The last digit counts the cells that touch the centre, or that a mirror's line runs between.
    """
    across, down = 2 - bounds.width % 2, 2 - bounds.height % 2
    order, centre = len(group), across * down
    if order == 1:
        return "C1"
    if group <= set(ROTATIONS):
        return f"C{order}_{centre}"
    if order == 2:
        return f"D2_+{across}" if FLIP_X in group else f"D2_+{down}" if FLIP_Y in group else "D2_x"
    if order == 4:
        return f"D4_{'+' if FLIP_X in group else 'x'}{centre}"
    return f"D8_{centre}"
