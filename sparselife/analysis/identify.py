"""What a pattern is: still life, oscillator, spaceship or gun."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from typing import Any

import attrs

from sparselife.analysis.infobox import Facts, facts_of
from sparselife.cells.document import Document, live
from sparselife.formats.apgcode import class_of
from sparselife.geometry import Cell, Contents, normalized, transformed, without
from sparselife.objects.budget import Budget
from sparselife.objects.codes import apgcode_of
from sparselife.objects.periods import speed_of
from sparselife.objects.repeats import find_repeat
from sparselife.objects.runs import Run, phases_of
from sparselife.objects.walls import flies_clear, is_undisturbed, trailless
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.rule import Rule
from sparselife.sources import catalogue
from sparselife.support.limits import integer

_PERIODS_TO_CLEAR = 3  # by then a catalogued gun has shown all that it does


class Kind(StrEnum):
    """The kinds of pattern that `identify` and `fate` tell apart. Each equals its own text."""

    EMPTY = "empty"
    STILL_LIFE = "still life"
    OSCILLATOR = "oscillator"
    SPACESHIP = "spaceship"
    GUN = "gun"
    UNKNOWN = "unknown"
    # Only `fate` gives these.
    ASH = "ash"
    PUFFER = "puffer"
    RAKE = "rake"
    LINEAR_GROWTH = "linear growth"
    QUADRATIC_GROWTH = "quadratic growth"


@attrs.frozen(these={name: attrs.field() for name in Facts._fields}, init=False, slots=False)
class Infobox:
    """The facts of a periodic pattern, worked out when one is first read.

    Its fields give them as numbers and text, for tables and JSON. Pickles name this class.
    """

    def __init__(self, pattern: Pattern, period: int, moves: bool) -> None:
        vars(self)["_subject"] = pattern, period, moves

    def __reduce__(self) -> tuple[type[Infobox], Any]:
        return Infobox, self._subject

    @cached_property
    def facts(self) -> Facts:
        pattern, period, moves = self._subject
        return facts_of(document_of(pattern), period, moves)

    def __getattr__(self, name: str) -> Any:
        if name not in Facts._fields:
            raise AttributeError(name)
        fact = getattr(self.facts, name)
        if isinstance(fact, Document):
            return len(fact.contents)
        return str(fact) if isinstance(fact, Rule) else fact


@attrs.frozen
class Identity:
    """What `identify` found. A field that does not apply is None.

    `displacement` is the signed (dx, dy) of one period, `speed` reads like "c/4 diagonal", and
    `heat` is the mean number of cells that change state in a generation. The properties come from
    `infobox`, which works them out when one is first read, and is no part of equality or repr.
    """

    kind: Kind
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    heat: float | None = None
    infobox: Infobox | None = attrs.field(default=None, eq=False, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if pattern := state.pop("_pattern", None):  # as 0.2.0 stored the infobox
            state["infobox"] = Infobox(pattern, state["period"], state["kind"] is Kind.SPACESHIP)
        Identity.__init__(self, **state)

    @property
    def _facts(self) -> Facts:
        return self.infobox.facts if self.infobox else Facts()

    @property
    def rotor(self) -> Pattern | None:
        """The cells whose state changes, given in state 1."""
        return None if self._facts.rotor is None else pattern_of(self._facts.rotor)

    @property
    def stator(self) -> Pattern | None:
        """The cells that keep one state other than 0 in every phase."""
        return None if self._facts.stator is None else pattern_of(self._facts.stator)

    @property
    def volatility(self) -> float | None:
        """The rotor's share of the cells of rotor and stator."""
        return self._facts.volatility

    @property
    def mod(self) -> int | None:
        """The generations until it first recurs, perhaps turned or mirrored."""
        return self._facts.mod

    @property
    def symmetry(self) -> str | None:
        """Catagolue's name for the symmetry of each phase, such as `D8_1`."""
        return self._facts.symmetry

    @property
    def min_rule(self) -> Rule | None:
        """The least isotropic rule in which it evolves the same."""
        return self._facts.min_rule

    @property
    def max_rule(self) -> Rule | None:
        """The greatest isotropic rule in which it evolves the same."""
        return self._facts.max_rule


def identify(pattern: Pattern, *, limit: int = 10_000, timeout: float | None = None) -> Identity:
    """Say what a pattern is as it stands, looking at periods up to `limit`.

    A pattern that only turns into something later is `unknown`. On a bounded grid, the period is
    that of the whole board. Marks make no difference, and walls are in force. After `timeout`
    seconds without an answer, LimitError.
    """
    start, limit = trailless(document_of(pattern)), integer(limit, "limit", minimum=0)
    with Budget(timeout, "the pattern was not identified"):
        return identity_of(start, limit)


def identity_of(start: Document, limit: int) -> Identity:
    """Of a `trailless` pattern. Live cells that no wall disturbs are what they would be alone."""
    found = _identity(start, limit)
    if not start.rule.base:
        return found
    if found.period is None:  # a spaceship leaves the walls behind, so the whole never repeats
        alone = _identity(live(start), limit)
        if alone.kind is Kind.SPACESHIP and alone.period and alone.displacement:
            return alone if flies_clear(start, alone.period, alone.displacement) else found
        return found
    if not is_undisturbed(start, found.period):
        return found
    if found.kind is Kind.GUN:
        return attrs.evolve(found, name=_gun_name(live(start), found.period))
    return _identity(live(start), limit)


def periodic_kind(period: int, shift: Cell) -> Kind:
    return Kind.SPACESHIP if shift != (0, 0) else Kind.OSCILLATOR if period > 1 else Kind.STILL_LIFE


def _identity(start: Document, limit: int) -> Identity:
    cells, rule = start.contents, start.rule
    repeat = find_repeat(start, limit)
    if repeat is None:
        return Identity(Kind.UNKNOWN if cells else Kind.EMPTY)
    period, shift, fires = repeat
    if fires:
        return Identity(Kind.GUN, period, shift, name=_gun_name(start, period))
    kind, speed, moves = periodic_kind(period, shift), speed_of(period, shift), shift != (0, 0)
    changes, apgcode = 0, None

    def phases() -> Iterator[Contents]:
        """Counting the changes on the way, since all of them may not fit in memory."""
        nonlocal changes
        for phase, following in pairwise(phases_of(start, period + 1)):
            changes += _changes(phase, following)
            yield phase

    if rule.grid.bounded or not rule.has_table:
        deque(phases(), maxlen=0)
    else:
        apgcode = apgcode_of(class_of(period, len(cells), moves), phases(), rule)
    name = catalogue.common_name(apgcode, rule) if apgcode else None
    infobox = Infobox(pattern_of(start), period, moves)
    return Identity(kind, period, shift, speed, apgcode, name, changes / period, infobox)


def _changes(phase: Contents, following: Contents) -> int:
    """A count whose sum over a period is that of the cells which change state."""
    gone = without(phase, following)
    # As many cells leave state 0 as come to it, so those that come count twice.
    return 2 * len(gone) - sum(cell in following for cell in gone)


def _gun_name(start: Document, period: int) -> str | None:
    """The catalogue's gun of which this is some generation, in some orientation."""
    cells, rule = start.contents, start.rule
    for gun in catalogue.guns():
        repeat = find_repeat(document_of(gun), period)
        if repeat is None or repeat.period != period:
            continue
        if not catalogue.evolves_alike(gun, rule, _PERIODS_TO_CLEAR * period):
            continue
        shapes = {normalized(transformed(cells, turn)) for turn in rule.symmetries}
        run = Run(Document(gun.cells, rule))
        while (population := run.population()) <= len(cells) + len(gun):
            if population == len(cells) and normalized(run.contents()) in shapes:
                return gun.name
            run.advance(1)
    return None
