"""What a pattern is: still life, oscillator, spaceship or gun."""

from __future__ import annotations

from enum import StrEnum
from functools import cached_property
from typing import Any

import attrs

from sparselife.analysis.infobox import Facts, code_of, facts_of, heat_of
from sparselife.cells.document import Document, live
from sparselife.cells.quadtree import Quadtree
from sparselife.engines.algebra import displacement, moved
from sparselife.geometry import Cell
from sparselife.objects import budget
from sparselife.objects.budget import Budget
from sparselife.objects.periods import speed_of
from sparselife.objects.repeats import find_repeat
from sparselife.objects.runs import Run, for_analysis
from sparselife.objects.walls import flies_clear, is_undisturbed, trailless
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.rule import Rule
from sparselife.sources import catalogue
from sparselife.support.limits import integer
from sparselife.universe import Universe, snapshot_of, universe_of

_ON_DEMAND = frozenset({"apgcode", "name", "heat"})  # fields of an Identity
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

    def __init__(self, subject: Document | Pattern | Universe, period: int, moves: bool) -> None:
        start = subject if isinstance(subject, Document) else for_analysis(snapshot_of(subject))
        vars(self)["_subject"] = start, period, moves

    def __reduce__(self) -> tuple[type[Infobox], Any]:
        start, *motion = self._subject
        stored = universe_of(start) if isinstance(start.cells, Quadtree) else pattern_of(start)
        return Infobox, (stored, *motion)

    @property
    def is_costly(self) -> bool:
        """Whether the facts, and the heat and apgcode too, should wait to be asked for by name."""
        start, period, _ = self._subject
        population: int = start.cells.population()
        return population > budget.LARGE and population * period > budget.UNASKED_CELL_STEPS

    @cached_property
    def facts(self) -> Facts:
        return facts_of(*self._subject)

    def work_out(self, identity: Identity, field: str) -> object:
        start, period, moves = self._subject
        if field == "name":
            return identity.apgcode and catalogue.common_name(identity.apgcode, start.rule)
        return heat_of(start, period) if field == "heat" else code_of(start, period, moves)

    def __getattr__(self, name: str) -> Any:
        if name not in Facts._fields:
            raise AttributeError(name)
        fact = getattr(self.facts, name)
        if isinstance(fact, Document):
            return fact.cells.population()
        return str(fact) if isinstance(fact, Rule) else fact


@attrs.frozen(slots=False, repr=False)
class Identity:
    """What `identify` found. A field that does not apply is None.

    `displacement` is the signed (dx, dy) of one period, `speed` reads like "c/4 diagonal", and
    `heat` is the mean number of cells that change state in a generation. The properties come from
    `infobox`, which is no part of equality or repr. They, the heat, the apgcode and the name are
    worked out when they are first read.
    """

    kind: Kind
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    heat: float | None = None
    infobox: Infobox | None = attrs.field(default=None, eq=False, repr=False)

    def __getattr__(self, field: str) -> Any:
        if field not in _ON_DEMAND or not self.infobox:
            raise AttributeError(f"'Identity' object has no attribute {field!r}")
        return vars(self).setdefault(field, self.infobox.work_out(self, field))

    def __getstate__(self) -> dict[str, Any]:
        return fields_at_hand(self) | {"infobox": self.infobox}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if pattern := state.pop("_pattern", None):  # as 0.2.0 stored the infobox
            state["infobox"] = Infobox(pattern, state["period"], state["kind"] is Kind.SPACESHIP)
        vars(self).update({"infobox": None} | state)

    def __repr__(self) -> str:
        fields = fields_at_hand(self)
        listed = ", ".join(f"{name}={value!r}" for name, value in fields.items())
        return f"Identity({listed}{'' if fields.keys() >= _ON_DEMAND else ', ...'})"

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


def fields_at_hand(identity: Identity) -> dict[str, Any]:
    """All but the infobox, less any that has yet to be worked out and would take long."""
    costly = identity.infobox and identity.infobox.is_costly
    names = (field.name for field in attrs.fields(Identity) if field.name != "infobox")
    return {name: getattr(identity, name) for name in names if name in vars(identity) or not costly}


def identify(
    pattern: Pattern | Universe, *, limit: int = 10_000, timeout: float | None = None
) -> Identity:
    """Say what a pattern is as it stands, looking at periods up to `limit`.

    A pattern that only turns into something later is `unknown`. On a bounded grid, the period is
    that of the whole board. Marks make no difference, and walls are in force. After `timeout`
    seconds without an answer, LimitError.
    """
    start, limit = snapshot_of(pattern), integer(limit, "limit", minimum=0)
    with Budget(timeout, "the pattern was not identified"):
        return identity_of(trailless(start), limit)


def identity_of(start: Document, limit: int) -> Identity:
    """Of a `trailless` pattern. Live cells that no wall disturbs are what they would be alone."""
    start = for_analysis(start)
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
    repeat = find_repeat(start, limit)
    if repeat is None:
        return Identity(Kind.UNKNOWN if start.cells.population() else Kind.EMPTY)
    period, shift, fires = repeat
    if fires:
        return Identity(Kind.GUN, period, shift, name=_gun_name(start, period))
    infobox = Infobox(start, period, shift != (0, 0))
    found = Identity(
        periodic_kind(period, shift), period, shift, speed_of(period, shift), infobox=infobox
    )
    for field in _ON_DEMAND:
        del vars(found)[field]
    return found


def _gun_name(start: Document, period: int) -> str | None:
    """The catalogue's gun of which this is some generation, in some orientation."""
    size, rule = start.cells.population(), start.rule
    for gun in catalogue.guns():
        repeat = find_repeat(document_of(gun), period)
        if repeat is None or repeat.period != period:
            continue
        if not catalogue.evolves_alike(gun, rule, _PERIODS_TO_CLEAR * period):
            continue
        run = Run(Document(gun.cells, rule))
        while (population := run.population()) <= size + len(gun):
            images = (moved(start, symmetry=turn) for turn in rule.symmetries)
            if population == size and any(displacement(image, run.now()) for image in images):
                return gun.name
            # No catalogued gun gains as much as its own size in a period.
            run.advance(max(((size - population) // len(gun) - 2) * period, 1))
    return None
