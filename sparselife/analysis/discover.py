"""Finding still lifes, oscillators and spaceships to order, with a SAT solver.

Every generation of one period has its own variables, and the last leads back to the first. Each
solution is ruled out once it is seen, and the solver is asked again until there is none.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice, pairwise, product, takewhile
from math import dist, gcd
from typing import NamedTuple

from sparselife.analysis.identify import identity_of
from sparselife.analysis.infobox import symmetry_name
from sparselife.analysis.sat import TRUE, Generation, Solver
from sparselife.cells.components import INTERACTING, components_of
from sparselife.cells.document import Document, Labels
from sparselife.cells.recurrence import displacement as shift_between
from sparselife.errors import LimitError, RuleError, SparseLifeError
from sparselife.geometry import (
    SYMMETRIES,
    Box,
    BoxLike,
    Cell,
    Cells,
    Contents,
    Symmetry,
    images_of,
    normalized,
    require_box,
    require_cell,
    require_cells,
)
from sparselife.objects import budget
from sparselife.objects.budget import Budget
from sparselife.objects.orbits import Orbit
from sparselife.objects.periods import prime_factors
from sparselife.objects.runs import phases_of, require_unbounded
from sparselife.objects.separation import codes_in
from sparselife.pattern import Pattern, pattern_of
from sparselife.rule import LIFE, Rule
from sparselife.sources.symmetries import ASYMMETRIC, LAYOUTS
from sparselife.step import candidates
from sparselife.support.extras import require
from sparselife.support.limits import brief, integer

_WORK_IN_A_TURN = 20  # calls of the solver
# Boxes of these sides get so many turns first, if they have at most this share of the whole area.
_SIDES, _TURNS_IN_A_SMALL_BOX, _SMALL_SHARE = (6, 8, 11, 16, 22, 32), 12, 0.6
_SYMMETRY_NAMES = [name for name, layout in LAYOUTS.items() if not layout.row_length]


class Order(NamedTuple):
    """What is wanted: the arguments of `discover`, checked."""

    box: Box
    period: int
    displacement: Cell
    rule: Rule
    symmetry: str
    on: Cells
    off: Cells
    max_population: int | None

    @property
    def is_free(self) -> bool:
        """Whether an object may be moved and turned, since no cell is given."""
        return not (self.on or self.off)

    @property
    def middle(self) -> Cell:
        """Of the box, in half cells."""
        return 2 * self.box.x + self.box.width - 1, 2 * self.box.y + self.box.height - 1


class _Turn(NamedTuple):
    """A rotation or reflection about a centre, which is given in half cells."""

    symmetry: Symmetry
    centre: Cell

    def image(self, cell: Cell) -> Cell:
        x, y = self.centre
        [(u, v)] = images_of([(2 * cell[0] - x, 2 * cell[1] - y)], self.symmetry)
        return (x + u) // 2, (y + v) // 2

    @property
    def fits_the_grid(self) -> bool:
        return not self.symmetry[1] or sum(self.centre) % 2 == 0


class _Case(NamedTuple):
    """A part of a search."""

    assumed: list[int]
    group: Sequence[_Turn] = ()  # the symmetries that a find must have
    closing: Sequence[list[int]] = ()  # clauses that lose no new object once the case is done


def discover(
    box: BoxLike,
    *,
    period: int = 1,
    displacement: Cell = (0, 0),
    rule: Rule | str = LIFE,
    symmetry: str = ASYMMETRIC,
    on: Iterable[Cell] = (),
    off: Iterable[Cell] = (),
    max_population: int | None = None,
    timeout: float | None = None,
) -> Iterator[Pattern]:
    """Lazily, each single object of exactly this period and displacement, once for each apgcode.

    Its generations 0 to `period - 1` lie in the box, and it has at least this `symmetry`. In
    generation 0 the cells `on` are alive, those `off` are dead, and at most `max_population` live.
    Coming to an end proves that there are no more. After `timeout` seconds of searching,
    LimitError. Needs the `[sat]` extra.
    """
    order = checked_order(box, period, displacement, rule, symmetry, on, off, max_population)
    return Discoveries(order, timeout)


def checked_order(
    box: BoxLike,
    period: int,
    displacement: Cell,
    rule: Rule | str,
    symmetry: str,
    on: Iterable[Cell],
    off: Iterable[Cell],
    max_population: int | None,
) -> Order:
    box, period, rule = require_box(box), integer(period, "period", minimum=1), Rule.parse(rule)
    rule, on, off = rule.base or rule, require_cells(on), require_cells(off)
    require_unbounded(rule, "a search for objects")
    if rule.ranged or not rule.flashes:
        rule.require_table("a search for objects")
    if period % rule.background_period:
        raise RuleError(f"the background of {rule} flashes, so every period is even")
    if box.width * box.height * period > budget.SAT_CELLS:
        raise LimitError(
            f"{brief(box.width)} x {brief(box.height)} cells over {brief(period)} generations are "
            f"too many to search: the limit is {brief(budget.SAT_CELLS)} in all"
        )
    if outside := [cell for cell in on if cell not in box]:
        raise ValueError(f"the cell {min(outside)} is to be on, but lies outside {box}")
    if on & off:
        raise ValueError(f"the cell {min(on & off)} is to be both on and off")
    name = next((n for n in _SYMMETRY_NAMES if n.lower() == str(symmetry).strip().lower()), None)
    if name is None:
        raise ValueError(
            f"unknown symmetry {symmetry!r:.60}; choose from {', '.join(_SYMMETRY_NAMES)}"
        )
    if not any(group <= set(rule.symmetries) for group in _groups(name)):
        raise RuleError(f"the rule {rule} lacks the symmetry {name}")
    if max_population is not None:
        max_population = integer(max_population, "max_population", minimum=0)
    return Order(box, period, require_cell(displacement), rule, name, on, off, max_population)


class Discoveries(Iterator[Pattern]):
    """Unlike a generator, this does not seem to have come to its end after an exception."""

    def __init__(self, order: Order, timeout: float | None) -> None:
        self._allowed = Budget(timeout, "the search was not finished", "there may be more to find")
        require("sat", "discover", "pysat")
        self._finds, self._was_cut_off = _search(order), False

    def __next__(self) -> Pattern:
        if self._was_cut_off:
            raise LimitError(
                "this search was cut off, and there may be more to find; start another"
            )
        self._was_cut_off = True
        with self._allowed.resumed():
            found = next(self._finds, None)
        self._was_cut_off = False
        if found is None:
            raise StopIteration
        return found


def _search(order: Order) -> Iterator[Pattern]:
    """A small object is found far sooner in a small box, so a large one is not tried first."""
    known = set[str]()
    x, y, width, height = order.box
    boxes = [Box(x, y, min(side, width), min(side, height)) for side in _SIDES if order.is_free]
    for box in (box for box in boxes if box.width * box.height <= _SMALL_SHARE * width * height):
        yield from _search_box(order._replace(box=box), known, _TURNS_IN_A_SMALL_BOX)
    yield from _search_box(order, known, None)


def _search_box(order: Order, known: set[str], most_turns: int | None) -> Iterator[Pattern]:
    """The cases take turns, since a hard one would otherwise hold up what another could find."""
    solver = Solver()
    generations = _periodic(solver, order)
    divide = _by_first_cell if order.is_free and order.symmetry == ASYMMETRIC else _by_centre
    cases = deque(divide(solver, order, generations))
    for _ in takewhile(lambda _: cases, islice(count(), most_turns)):
        assumed, group, closing = cases[0]
        for _ in range(_WORK_IN_A_TURN):
            if (solved := solver.work(assumed)) is False:
                cases.popleft()
                for clause in closing:
                    solver.add(clause)
                break
            for part in _rule_out(solver, generations) if solved else ():
                if (code := _code_if_wanted(part, group, order)) and code not in known:
                    known.add(code)
                    yield _checked(part, order)
        else:
            cases.rotate(-1)


def _periodic(solver: Solver, order: Order) -> list[Generation]:
    """The variables of each generation of a pattern that has exactly the period."""
    (left, top, width, height), period, (dx, dy) = order.box, order.period, order.displacement
    cells = list(product(range(left, left + width), range(top, top + height)))
    generations = [solver.generation(cells) for _ in range(period)]
    first, tables = generations[0], order.rule.transitions.tables

    def moved(factor: int) -> Generation:
        return {(x + dx // factor, y + dy // factor): first[x, y] for x, y in cells}

    for time, after in enumerate([*generations[1:], moved(1)]):
        solver.require_step(generations[time], after, tables[time % len(tables)])
    solver.add(list(first.values()))
    for factor in prime_factors(gcd(period // len(tables), dx, dy)):
        sooner, repeat = generations[period // factor], moved(factor)
        differences = {cell: solver.variable() for cell in sorted({*sooner, *repeat})}
        for cell, differs in differences.items():
            a, b = sooner.get(cell, -TRUE), repeat.get(cell, -TRUE)
            solver.add([-differs, a, b])
            solver.add([-differs, -a, -b])
        solver.add(list(differences.values()))
    for cell in sorted(order.on | order.off & first.keys()):
        solver.add([first[cell] if cell in order.on else -first[cell]])
    if order.max_population is not None and order.max_population < len(cells):
        solver.require_at_most(order.max_population, first.values())
    return generations


# Symmetry


def _symmetries_of(order: Order) -> list[Symmetry]:
    """Those of the square that change neither the rule nor the displacement. The first is none."""
    shift = [order.displacement]
    return [s for s in SYMMETRIES if s in order.rule.symmetries and images_of(shift, s) == shift]


def _groups(name: str) -> set[frozenset[Symmetry]]:
    """A named group of symmetries, in each way that it can be turned."""
    group = LAYOUTS[name].group
    transposed = {(d, c, b, a) for a, b, c, d in group}
    mirrored = {(a, -b, -c, d) for a, b, c, d in group}
    return set(map(frozenset, (group, transposed, mirrored)))


def _by_centre(solver: Solver, order: Order, generations: Sequence[Generation]) -> list[_Case]:
    """A case for each way to have the symmetry. Unless cells are given, it may be centred."""
    (x, y), (_, _, width, height) = order.middle, order.box
    across, down = (
        (range(1 - width, width), range(1 - height, height))
        if order.on or order.off
        else [(0, 1)] * 2
    )
    placed = {}
    for dx, dy in sorted(product(across, down), key=lambda offset: abs(offset[0]) + abs(offset[1])):
        parities = Box(0, 0, 1 + (x + dx) % 2, 1 + (y + dy) % 2)
        for group in sorted(map(sorted, _groups(order.symmetry))):
            turns = [_Turn(symmetry, (x + dx, y + dy)) for symmetry in group]
            if (
                set(group) <= set(_symmetries_of(order))
                and all(turn.fits_the_grid for turn in turns)
                and symmetry_name(set(group), parities) == order.symmetry
            ):
                # A mirror is the same about any point on its line.
                placed[tuple((turn.symmetry, turn.image((0, 0))) for turn in turns)] = turns
    return [_Case([_symmetric(solver, generations, turns)], turns) for turns in placed.values()]


def _symmetric(solver: Solver, generations: Sequence[Generation], turns: Sequence[_Turn]) -> int:
    """A variable that, if it is assumed, makes every generation its own image."""
    assumed = solver.variable()
    for turn, cells in product(turns, generations):
        budget.check()
        for cell, variable in cells.items():
            solver.add([-assumed, -variable, cells.get(turn.image(cell), -TRUE)])
    return assumed


def _by_first_cell(
    solver: Solver, order: Order, generations: Sequence[Generation]
) -> Iterator[_Case]:
    """A case for each cell, from the outside in: that it lives or, in an oscillator, that it dies.

    Any object that has such a cell is a turned copy of one that has it at each of that cell's
    images in the box. So when a case is done, all of those cells are known to stay dead, or still.
    """
    first, (x, y), is_square = generations[0], order.middle, order.box.width == order.box.height
    turns = [_Turn(s, (x, y)) for s in _symmetries_of(order) if is_square or not s[1]]
    phases = generations[:: order.rule.background_period]
    oscillates = len(phases) > 1 and order.displacement == (0, 0) and order.max_population is None
    steps = list(pairwise([*phases, first])) if oscillates else [(first, {})]
    images = {frozenset(turn.image(cell) for turn in turns) for cell in first}
    for alike in sorted(
        map(sorted, images), key=lambda cells: (-dist((x / 2, y / 2), cells[0]), cells)
    ):
        closing = [[-now[cell], later.get(cell, -TRUE)] for cell in alike for now, later in steps]
        yield _Case([-literal for literal in closing[0]], closing=closing)


# Solutions


def _rule_out(solver: Solver, generations: Sequence[Generation]) -> list[Cells]:
    """Split a solution into parts that are too far apart to interact, and give their generation 0.

    None of them may come again with so much space around it, whatever lies further off. That rules
    out every pattern that is just this one with other objects about it.
    """
    parts, phases = [], solver.alive(generations)
    for component in components_of(frozenset().union(*phases), INTERACTING):
        region = frozenset(component.cells)
        parts.append(phases[0] & region)
        clause = [-generations[0][cell] for cell in parts[-1]]
        for variables, phase in zip(generations, phases, strict=True):
            around = candidates(candidates(phase & region)).keys() - phase
            clause += [variables[cell] for cell in around if cell in variables]
        solver.add(clause)
    return parts


def _code_if_wanted(cells: Cells, group: Sequence[_Turn], order: Order) -> str | None:
    if order.on <= cells and all(cells.issuperset(map(turn.image, cells)) for turn in group):
        return _code_of(normalized(cells), order.rule, order.period, order.displacement)
    return None


@lru_cache(maxsize=4096)
def _code_of(shape: Contents, rule: Rule, period: int, shift: Cell) -> str | None:
    """The apgcode, if this is a single object of exactly that period and displacement."""
    phases = list(phases_of(Document(shape, rule), period + 1))
    stride = rule.background_period
    returns = [shift_between(shape, later) for later in phases[stride::stride]]
    if any(returns[:-1]) or returns[-1] != shift:
        return None
    codes = codes_in(Orbit(phases[:-1], shift, rule))
    return codes[0] if len(codes) == 1 else None


def _checked(cells: Cells, order: Order) -> Pattern:
    found = Document(cells, order.rule)
    identity = identity_of(found, order.period)
    if (identity.period, identity.displacement) != (order.period, order.displacement):
        raise SparseLifeError("the SAT solver's answer is not what was asked; please report this")
    return pattern_of(Document(cells, order.rule, 0, Labels(name=identity.apgcode)))
