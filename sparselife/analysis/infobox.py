"""The facts that LifeWiki's infobox gives of a still life, an oscillator or a spaceship."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import TypedDict

from sparselife.cells.document import Document
from sparselife.geometry import (
    FLIP_X,
    FLIP_Y,
    ROTATIONS,
    SYMMETRIES,
    Box,
    Contents,
    Symmetry,
    items_of,
    normalized,
    transformed,
)
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.rule import (
    Rule,
)
from sparselife.rules.neighbourhoods import ARRANGEMENTS, turned
from sparselife.rules.transitions import Transitions
from sparselife.step import candidates


class Infobox(TypedDict, total=False):
    """A fact that does not apply is None or left out."""

    rotor: Pattern | None
    stator: Pattern | None
    volatility: float | None
    mod: int | None
    symmetry: str | None
    min_rule: Rule | None
    max_rule: Rule | None


def infobox_of(pattern: Pattern, period: int, moves: bool) -> Infobox:
    """The facts of a pattern that comes back after `period` generations, and no sooner."""
    rule, grid = pattern.rule, pattern.rule.grid
    first, table, stride = document_of(pattern).contents, rule.has_table, rule.background_period
    shape, bounds = normalized(first), pattern.bounds
    assert bounds is not None
    images = {turn: normalized(transformed(shape, turn)) for turn in rule.symmetries}
    envelope, steady, mod = set(first), set(items_of(first)), period
    arrangements: set[int] = set()
    for generation, phase in enumerate(islice(pattern.generations(), period)):
        cells = document_of(phase).contents
        if table:
            seen = candidates([*cells, *grid.images(cells)])
            arrangements.update([seen[cell] for cell in seen if cell in grid])
        envelope.update(cells)
        steady &= items_of(cells)
        may_be_mod = 0 < generation < mod and period % generation == generation % stride == 0
        if may_be_mod and normalized(cells) in images.values():
            mod = generation

    def part(cells: Contents) -> Pattern:
        return pattern_of(Document(cells, rule, pattern.generation % stride)).live()

    facts = _rule_range(arrangements, rule) if table else Infobox()
    if not moves:
        stator = type(first)(steady)
        changing, still = part(frozenset(envelope.difference(stator))), part(stator)
        facts["rotor"], facts["stator"] = changing, still
        facts["volatility"] = len(changing) / (len(changing) + len(still))
    if not grid.bounded:  # there, a turned copy need not evolve alike
        facts["mod"] = mod
        if not rule.is_hexagonal:
            facts["symmetry"] = _symmetry_name({t for t in images if images[t] == shape}, bounds)
    return facts


def _rule_range(arrangements: set[int], rule: Rule) -> Infobox:
    """The least and greatest isotropic rules that agree with `rule` on these arrangements."""
    table, backgrounds = rule.table, rule.transitions.backgrounds
    needed = _in_every_orientation(index for index in arrangements if table[index])
    # Birth with no neighbours is never allowed, even on a grid so full that it would not occur.
    # On a live background the table exchanges life and death, so B0 is its last entry, and stays.
    fixed = {0} if backgrounds == (0,) else {0, ARRANGEMENTS - 1}
    barred = _in_every_orientation(index for index in arrangements | fixed if not table[index])
    if needed & barred:
        return {}
    least = bytes(index in needed for index in range(ARRANGEMENTS))
    greatest = bytes(index not in barred for index in range(ARRANGEMENTS))
    ends = (least, greatest) if backgrounds == (0,) else (greatest, least)
    low, high = (Rule(Transitions(2, (end,), backgrounds), rule.grid) for end in ends)
    return {"min_rule": low, "max_rule": high}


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
