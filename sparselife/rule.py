"""A rule: how a cell's 3x3 neighbourhood decides its next state, and on what grid."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import attrs

from sparselife.errors import RuleError
from sparselife.geometry import HEXAGONAL_SYMMETRIES, SYMMETRIES, Cell, Symmetry
from sparselife.rules import notation, parsing
from sparselife.rules.grids import UNBOUNDED, Grid, parse_grid
from sparselife.rules.transitions import Transitions

if TYPE_CHECKING:
    from sparselife.rules.files.lookup import Place

LIFE = "B3/S23"


@attrs.frozen(repr=False, cache_hash=True)
class Rule:
    """A rule on a 3x3 neighbourhood, with its grid. Make one with `Rule.parse`.

    Rules are equal when they behave alike, however they were spelled. `str(rule)` is the
    canonical spelling.
    """

    _transitions: Transitions
    _grid: Grid

    @staticmethod
    def parse(text: str | Rule) -> Rule:
        """Read a rule such as `B3/S23`, `23/3`, `HighLife`, `/2/3` or `B3/S23:T20,20`.

        Any other name, such as `Codd`, is that of a rule file on SPARSELIFE_PATH or in Golly.
        """
        if isinstance(text, Rule):
            return text
        if not isinstance(text, str):
            raise TypeError(f"a rule must be a string such as 'B3/S23', not {text!r:.60}")
        try:
            return built_in_rule(text)  # cached, since every new Pattern comes this way
        except RuleError:
            pass
        return find_rule(text)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Rule:
        """Read one of Golly's `.rule` files, which gives a rule as a table or a tree."""
        from sparselife.rules.files.lookup import at_path

        return Rule(at_path(os.fsdecode(path))._replace(name="").transitions(), UNBOUNDED)

    @property
    def states(self) -> int:
        """How many states a cell can be in, counting the dead one."""
        return self._transitions.states

    def __str__(self) -> str:
        return (self._transitions.name or _spell(self._transitions)) + str(self._grid)

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"

    def __reduce__(self) -> tuple[object, tuple[str, ...]]:
        # Pickles hold the spelling, so they outlive any change to the fields.
        if text := self._transitions.rule_file:
            return _of_rule_file, (text, str(self._grid))
        return Rule.parse, (str(self),)


# The rest of the package reads a Rule through these, so that its fields need not be public.


def table_of(rule: Rule) -> bytes:
    """For each 3x3 arrangement, numbered as in `rules.neighbourhoods`, 1 if its centre lives on.

    RuleError if one table is not the whole rule, so that no other rule is taken for such a one.
    """
    return rule._transitions.table or require_table(rule, "this")


def require_table(rule: Rule, feature: str) -> bytes:
    """As `table_of`, naming what needs the table."""
    if table := rule._transitions.table:
        return table
    if rule.states > 2:
        raise RuleError(f"{feature} needs a two-state rule, and {rule} has {rule.states} states")
    raise RuleError(f"{feature} needs a steady background, and that of {rule} flashes")


def transitions_of(rule: Rule) -> Transitions:
    return rule._transitions


def flashes(rule: Rule) -> bool:
    """Whether the background is alive in every other generation, as under some B0 rules."""
    return len(rule._transitions.tables) > 1


def rule_after(rule: Rule, generations: int) -> Rule:
    """The rule for a run that starts so much later. It differs only if the background flashes."""
    odd = len(rule._transitions.tables) > 1 and generations % 2
    return Rule(rule._transitions.following, rule._grid) if odd else rule


def background_period(rule: Rule) -> int:
    """2 if the background flashes, and otherwise 1. Every period is a multiple of it."""
    return len(rule._transitions.backgrounds)


def background_at(rule: Rule, generation: int) -> int:
    backgrounds = rule._transitions.backgrounds
    return backgrounds[generation % len(backgrounds)]


def grid_of(rule: Rule) -> Grid:
    return rule._grid


def rule_of(table: bytes, grid: Grid) -> Rule:
    """The two-state rule of a table without B0."""
    return Rule(Transitions(2, (table,)), grid)


def on_grid(rule: Rule, grid: Grid) -> Rule:
    return Rule(rule._transitions, grid)


@lru_cache(maxsize=64)
def symmetries_of(rule: Rule) -> tuple[Symmetry, ...]:
    """Those of the square that the rule has, or those of the hexagon if that only adds to them.

    Never some of each: a rule such as B/S012345678 has both, and together they make shears without
    end, of which none would be canonical.
    """
    square, hexagonal = (
        tuple(filter(rule._transitions.has_symmetry, symmetries))
        for symmetries in (SYMMETRIES, HEXAGONAL_SYMMETRIES)
    )
    return hexagonal if set(hexagonal) > set(square) else square


@lru_cache(maxsize=64)
def neighbourhood_of(rule: Rule) -> tuple[Cell, ...]:
    """The offsets of a cell itself, and of each neighbour that can make a difference to it."""
    return rule._transitions.neighbourhood


def is_hexagonal(rule: Rule) -> bool:
    """Whether the rule has a symmetry that the square lacks."""
    return not set(symmetries_of(rule)) <= set(SYMMETRIES)


_spell = lru_cache(maxsize=256)(notation.spell)


@lru_cache(maxsize=256)
def built_in_rule(text: str) -> Rule:
    """The rule of a rule string or a built-in name. No file is looked for."""
    return Rule(*parsing.built_in(text))


def find_rule(text: str, near: Sequence[Place] = ()) -> Rule:
    """As `Rule.parse`, looking first in the places near a pattern."""
    found = parsing.from_file(text, near)
    return Rule(*found) if found else built_in_rule(text)


def _of_rule_file(text: str, grid: str) -> Rule:
    """Pickles call this, so its name and arguments must stay."""
    from sparselife.rules.files.lookup import RuleFile

    return Rule(RuleFile("", "<pickle>", text).transitions(), parse_grid(grid.removeprefix(":")))


CONWAY = Rule.parse(LIFE)
