"""The facts that LifeWiki's infobox gives of a still life, an oscillator or a spaceship."""

from collections.abc import Iterable
from itertools import pairwise, product
from typing import NamedTuple

from sparselife.cells.data import CellData
from sparselife.cells.document import Document, live
from sparselife.cells.leaves import LEAF_SIDE
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.tree_edits import AND, MINUS, OR
from sparselife.engines import algebra
from sparselife.formats.apgcode import class_of
from sparselife.geometry import FLIP_X, FLIP_Y, ROTATIONS, SYMMETRIES, Box, Symmetry
from sparselife.objects.codes import MOST_CELLS, apgcode_of
from sparselife.objects.runs import Run, generations_of
from sparselife.rule import Rule
from sparselife.rules.neighbourhoods import ARRANGEMENTS, turned
from sparselife.rules.transitions import Transitions
from sparselife.step import candidates

_IN_LEAF = [(x, y) for y in range(LEAF_SIDE) for x in range(LEAF_SIDE)]
_WITHIN_LEAF = Box(1, 1, LEAF_SIDE - 2, LEAF_SIDE - 2)


class Facts(NamedTuple):
    """As the properties of an Identity."""

    rotor: Document | None = None
    stator: Document | None = None
    volatility: float | None = None
    mod: int | None = None
    symmetry: str | None = None
    min_rule: Rule | None = None
    max_rule: Rule | None = None


def heat_of(start: Document, period: int) -> float:
    changes = 0
    for phase, following in pairwise(generations_of(start, period + 1)):
        # As many cells leave state 0 as come to it, so those that come count twice.
        gone = algebra.without(phase, following)
        changes += 2 * gone.cells.population()
        if start.rule.states > 2:
            changes -= algebra.combined(gone, following, AND).cells.population()
    return changes / period


def code_of(start: Document, period: int, moves: bool) -> str | None:
    if start.rule.grid.bounded or not start.rule.has_apgcodes:
        return None
    run, kind = Run(start), class_of(period, start.cells.population(), moves)
    phases = (run.contents() for n in range(period) if run.go_to(n).population() <= MOST_CELLS)
    return apgcode_of(kind, phases, start.rule)


def facts_of(start: Document, period: int, moves: bool) -> Facts:
    """The facts of a pattern that comes back after `period` generations, and no sooner."""
    rule, grid, stride = start.rule, start.rule.grid, start.rule.background_period
    # On a bounded grid, a turned copy need not evolve alike.
    turns = () if grid.bounded else rule.symmetries
    images = {turn: algebra.moved(start, symmetry=turn) for turn in turns}

    def is_image(phase: Document, turn: Symmetry) -> bool:
        shift = algebra.displacement(images[turn], phase)
        return shift is not None and rule.allows(shift, turn)

    envelope, steady, mod, arrangements = start, start, period, _Arrangements()
    for generation, phase in enumerate(generations_of(start, period)):
        if rule.has_table:
            arrangements.add(phase)
        if not moves:
            envelope = algebra.combined(envelope, start.with_cells(phase.cells), OR)
            steady = algebra.without(steady, algebra.without(steady, phase))
        may_be_mod = 0 < generation < mod and period % generation == generation % stride == 0
        if may_be_mod and any(is_image(phase, turn) for turn in turns):
            mod = generation

    def part(cells: CellData) -> Document:
        return live(Document(cells, rule, start.generation % stride))

    facts = _rule_range(arrangements.seen, rule) if rule.has_table else Facts()
    if not moves:
        changing = algebra.combined(envelope, steady, MINUS).cells.in_states(range(rule.states))
        rotor, stator = part(changing), part(steady.cells)
        size = rotor.cells.population()
        volatility = size / (size + stator.cells.population())
        facts = facts._replace(rotor=rotor, stator=stator, volatility=volatility)
    if grid.bounded or not (bounds := start.cells.bounds()):
        return facts
    group = {turn for turn in turns if is_image(start, turn)}
    symmetry = None if rule.is_hexagonal or rule.is_triangular else symmetry_name(group, bounds)
    return facts._replace(mod=mod, symmetry=symmetry)


class _Arrangements:
    """Gathers the 3x3 arrangements that occur."""

    def __init__(self) -> None:
        self.seen: set[int] = set()
        self._leaves: set[int] = set()

    def add(self, phase: Document) -> None:
        grid = phase.rule.grid
        if grid.bounded or not isinstance(phase.cells, Quadtree):
            cells = phase.cells.as_set()
            found = candidates([*cells, *grid.images(cells)])
            self.seen.update([found[cell] for cell in found if cell in grid])
            return
        # After one of these shifts, each arrangement lies within a leaf.
        for shift in product((0, LEAF_SIDE // 2), repeat=2):
            tree = algebra.tree_of(algebra.moved(phase, (shift[0], shift[1])).cells, phase.rule)
            for leaf in set(tree.leaves()) - self._leaves:
                self._leaves.add(leaf)
                found = candidates([cell for at, cell in enumerate(_IN_LEAF) if leaf >> at & 1])
                self.seen.update([found[cell] for cell in found if cell in _WITHIN_LEAF])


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


def symmetry_name(group: set[Symmetry], bounds: Box) -> str:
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
