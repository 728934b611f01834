"""Finding the copies of one pattern in another, and replacing them."""

from collections.abc import Iterator
from itertools import islice, product
from operator import attrgetter
from typing import Any, NamedTuple

from sparselife.cells.data import CellSet
from sparselife.cells.document import Document, Labels, unmarked
from sparselife.errors import RuleError
from sparselife.geometry import (
    Cell,
    Contents,
    States,
    Symmetry,
    corner_of,
    kept,
    transformed,
    translated,
    without,
)
from sparselife.multistate import contents_under
from sparselife.objects import budget
from sparselife.objects.matching import Matcher
from sparselife.objects.repeats import find_repeat
from sparselife.objects.runs import phases_of, require_unbounded
from sparselife.objects.walls import trailless
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.rule import Rule
from sparselife.rules.marked import INVESTIGATOR
from sparselife.support.limits import brief, check_pattern_size, integer
from sparselife.universe import Universe, snapshot_of


class _Copy(NamedTuple):
    """The target advanced by `phase`, then turned, then moved by `shift`, is these cells."""

    cells: Contents
    phase: int
    symmetry: Symmetry
    shift: Cell
    order: tuple[int, int, int] = (0, 0, 0)  # the y and x of its corner, and a rank among its forms


def find(
    pattern: Pattern | Universe, target: Pattern | Universe, *, margin: int | None = None
) -> list[Pattern]:
    """Every copy of `target` with no other live cell within `margin`, by the (y, x) of its corner.

    A copy may be in any orientation that the rule allows and, if the target repeats within 1,000
    generations, in any phase. Each is returned where it lies. The margin is by default 1, or the
    range of a Larger than Life rule. With 0, it is enough that the copy's cells are alive. States
    must match, and so must a background that flashes. Marks make no difference, and a wall counts
    as a cell.
    """
    whole, part = snapshot_of(pattern), snapshot_of(target)
    rule = _shared_rule("find()", whole, target=part)
    margin = rule.radius if margin is None else integer(margin, "margin", minimum=0)
    copies = _copies(whole, part, rule, margin)
    found = [copy.cells for copy in sorted(copies, key=attrgetter("order"))]
    labels = Labels(name=part.labels.name)
    return [
        pattern_of(unmarked(Document(cells, rule, whole.generation, labels))) for cells in found
    ]


def replace(pattern: Pattern, old: Pattern, new: Pattern) -> Pattern:
    """Swap each copy of `old` that `find` gives for `new`, turned alike and in the same phase.

    `new` lies relative to each copy as it does to `old`. A copy that can be read in several ways
    is read as the earliest phase, and as unturned if it can be. The pattern keeps its marks.
    """
    rule = _shared_rule(
        "replace()", document_of(pattern), old=document_of(old), new=document_of(new)
    )
    if new and new.background != old.background:
        raise RuleError(
            f"the background of {rule} flashes, so `old` and `new` must both be even generations, "
            "or both odd"
        )
    copies = list(_copies(document_of(pattern), document_of(old), rule, rule.radius))
    count = 1 + max((copy.phase for copy in copies), default=0)
    phases = list(phases_of(document_of(new), count))
    whole = contents_under(rule, document_of(pattern).contents)
    rest = kept(whole, pattern.cells.difference(*(copy.cells for copy in copies)))
    cells: Any = dict(rest) if isinstance(rest, States) else set(rest)
    if marked := rule.transitions.marked:
        gone = CellSet(without(whole, rest)).items()
        cells |= {cell: mark for cell, state in gone if (mark := marked.family.erased(state))}
    for copy in copies:
        added = translated(transformed(phases[copy.phase], copy.symmetry), *copy.shift)
        if marked:
            states = CellSet(added).items()
            added = States({at: marked.family.laid(s, cells.get(at, 0)) for at, s in states})
        cells.update(added)
        check_pattern_size(len(cells))
    labels = Labels(pattern.name, pattern.author, pattern.comments)
    return pattern_of(Document(type(rest)(cells), rule, pattern.generation, labels))


def _shared_rule(caller: str, pattern: Document, **others: Document) -> Rule:
    rule = pattern.rule
    require_unbounded(rule, caller)
    for role, other in others.items():
        if not (shared := rule.shared_with(other.rule)):
            raise RuleError(
                f"the pattern's rule is {rule} and that of `{role}` is {other.rule}; "
                "change one with with_rule()"
            )
        rule = shared
    return rule


def _copies(pattern: Document, target: Document, rule: Rule, margin: int) -> Iterator[_Copy]:
    pattern, target = unmarked(pattern), trailless(target)
    if not target.cells.population():
        raise ValueError("the pattern to look for has no live cells")
    if (size := target.cells.population()) > budget.most_cells(
        pattern.cells.population(), budget.LARGE
    ):
        raise ValueError(
            f"the pattern to look for has {brief(size)} cells, far more than the one to look in; "
            "that comes first"
        )
    matcher = Matcher(pattern, margin)
    forms = sorted(_forms(target, pattern.generation), key=lambda form: sorted(form.cells))
    for rank, (form, phase, symmetry, (left, top), _) in enumerate(forms):
        wanted = _with_walls_of(rule, contents_under(pattern.rule, form))
        x, y = corner_of(form)
        for dx, dy in filter(rule.allows, matcher.places_of(wanted)):
            cells = translated(wanted, dx, dy)
            yield _Copy(cells, phase, symmetry, (left + dx, top + dy), (y + dy, x + dx, rank))


def _with_walls_of(rule: Rule, cells: Contents) -> Contents:
    """Cells of a `trailless` pattern, with any walls back in the rule's own state for them."""
    if not ((marked := rule.transitions.marked) and isinstance(cells, States)):
        return cells
    wall = marked.family.wall
    return States({cell: wall if s == INVESTIGATOR.wall else s for cell, s in cells.items()})


def _forms(target: Document, generation: int) -> list[_Copy]:
    """Each distinct phase and orientation on this generation's background, cornered at (0, 0)."""
    repeat, stride = find_repeat(target, budget.FIND_PERIOD), target.rule.background_period
    phases = enumerate(phases_of(target, repeat.period if repeat else 1))
    matching = islice(phases, (generation - target.generation) % stride, None, stride)
    forms: dict[Contents, _Copy] = {}
    for (phase, cells), symmetry in product(matching, target.rule.symmetries):
        shape, shift = target.rule.cornered(cells, symmetry)
        forms.setdefault(shape, _Copy(shape, phase, symmetry, shift))
    return list(forms.values())
