"""The facts that LifeWiki's infobox gives of a still life, an oscillator or a spaceship."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import TypedDict

from sparselife.geometry import (
    FLIP_X,
    FLIP_Y,
    ROTATIONS,
    SYMMETRIES,
    Box,
    Symmetry,
    normalized,
    transformed,
)
from sparselife.pattern import Pattern
from sparselife.rule import Rule, grid_of, is_hexagonal, rule_of, symmetries_of, table_of
from sparselife.rules.neighbourhoods import ARRANGEMENTS, turned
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
    rule, grid = pattern.rule, grid_of(pattern.rule)
    shape, bounds = normalized(pattern.cells), pattern.bounds
    assert bounds is not None
    images = {turn: normalized(transformed(shape, turn)) for turn in symmetries_of(rule)}
    envelope, stator, mod = set(pattern.cells), set(pattern.cells), period
    arrangements: set[int] = set()
    for generation, phase in enumerate(islice(pattern.generations(), period)):
        cells = phase.cells
        seen = candidates([*cells, *grid.images(cells)])
        arrangements.update([seen[cell] for cell in seen if cell in grid])
        envelope |= cells
        stator &= cells
        may_be_mod = 0 < generation < mod and period % generation == 0
        if may_be_mod and normalized(cells) in images.values():
            mod = generation

    facts = _rule_range(arrangements, rule)
    if not moves:
        facts["rotor"] = Pattern(envelope - stator, rule)
        facts["stator"] = Pattern(stator, rule)
        facts["volatility"] = (len(envelope) - len(stator)) / len(envelope)
    if not grid.bounded:  # there, a turned copy need not evolve alike
        facts["mod"] = mod
        if not is_hexagonal(rule):
            facts["symmetry"] = _symmetry_name({t for t in images if images[t] == shape}, bounds)
    return facts


def _rule_range(arrangements: set[int], rule: Rule) -> Infobox:
    """The least and greatest isotropic rules that agree with `rule` on these arrangements."""
    table, grid = table_of(rule), grid_of(rule)
    needed = _in_every_orientation(index for index in arrangements if table[index])
    # Birth with no neighbours is never allowed, even on a grid so full that it would not occur.
    barred = _in_every_orientation(index for index in arrangements | {0} if not table[index])
    if needed & barred:
        return {}
    return {
        "min_rule": rule_of(bytes(index in needed for index in range(ARRANGEMENTS)), grid),
        "max_rule": rule_of(bytes(index not in barred for index in range(ARRANGEMENTS)), grid),
    }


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
