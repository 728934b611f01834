"""A rule: how a cell's neighbourhood decides its next state, and on what grid."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import attrs

from sparselife.errors import RuleError
from sparselife.geometry import (
    HEXAGONAL_SYMMETRIES,
    SYMMETRIES,
    Cell,
    SomeContents,
    Symmetry,
    corner_of,
    transformed,
    translated,
)
from sparselife.rules import notation, parsing
from sparselife.rules.grids import UNBOUNDED, Grid, parse_grid
from sparselife.rules.transitions import Transitions

if TYPE_CHECKING:
    from sparselife.rules.files.lookup import Place
    from sparselife.rules.ranged import Ranged

LIFE = "B3/S23"


@attrs.frozen(repr=False, cache_hash=True, slots=False)  # without slots, for cached_property
class Rule:
    """A rule, with its grid. Make one with `Rule.parse`.

    Rules are equal when they behave alike, however they were spelled. `str(rule)` is the
    canonical spelling. Attributes that the manual does not show are the package's own, and may
    change.
    """

    transitions: Transitions
    grid: Grid

    def __attrs_post_init__(self) -> None:
        if ranged := self.transitions.ranged:
            ranged.check_grid(self.grid)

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
        from sparselife.rules.files.reading import read

        return Rule(read(at_path(os.fsdecode(path))._replace(name="")), UNBOUNDED)

    @staticmethod
    def from_function(
        f: Callable[[int, tuple[int, ...]], int],
        *,
        states: int = 2,
        neighbourhood: str = "Moore",
        name: str | None = None,
    ) -> Rule:
        """The rule under which a cell's next state is `f(state, neighbours)`.

        `neighbours` is a tuple in reading order: 8 states for "Moore", 6 for "hexagonal" and 4 for
        "von Neumann". `f` is called once for each neighbourhood, and is not kept.
        """
        from sparselife.rules.functions import tabulated

        return Rule(tabulated(f, states, neighbourhood, name), UNBOUNDED)

    def __str__(self) -> str:
        return (self.transitions.name or _spell(self.transitions)) + str(self.grid)

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"

    def __reduce__(self) -> tuple[object, tuple[str, ...]]:
        # Pickles hold the spelling, so they outlive any change to the fields.
        if text := self.transitions.rule_file:
            return _of_rule_file, (text, str(self.grid))
        return Rule.parse, (str(self),)

    def with_grid(self, grid: str | Grid) -> Rule:
        """The same rule on another grid, such as "T64,64". For "" it is unbounded."""
        if isinstance(grid, str):
            grid = parse_grid("".join(grid.split()).removeprefix(":"))
        elif not isinstance(grid, Grid):
            raise TypeError(f"a grid must be a string such as 'T64,64', not {grid!r:.60}")
        return Rule(self.transitions, grid)

    @cached_property
    def birth(self) -> frozenset[int] | None:
        """The counts of neighbours that give birth, or None if counts do not describe the rule."""
        return counts[0] if (counts := notation.counts_of(self.transitions)) else None

    @cached_property
    def survival(self) -> frozenset[int] | None:
        """Likewise, those with which a live cell survives."""
        return counts[1] if (counts := notation.counts_of(self.transitions)) else None

    @cached_property
    def base(self) -> Rule | None:
        """The two-state rule under a History, Super or Investigator rule, on the same grid."""
        marked = self.transitions.marked
        return Rule(marked.base, self.grid) if marked else None

    def shared_with(self, other: Rule) -> Rule | None:
        """The rule under which patterns of the two combine. A marked rule takes in its base."""
        if self is other or other in (self, self.base):
            return self
        return other if self == other.base else None

    # States and tables

    @cached_property
    def states(self) -> int:
        """How many states a cell can be in, counting the dead one."""
        return self.transitions.states

    @cached_property
    def has_table(self) -> bool:
        """Whether one table is the whole rule: it has two states and a steady background."""
        return self.transitions.table is not None

    @cached_property
    def table(self) -> bytes:
        """For each 3x3 arrangement, numbered as in `rules.neighbourhoods`, 1 if its centre lives.

        RuleError unless `has_table`, so that code which knows only two states misreads no rule.
        """
        return self.require_table("this")

    def require_table(self, feature: str) -> bytes:
        """As `table`, naming what needs it."""
        if table := self.transitions.table:
            return table
        self.require_3x3(feature)
        if self.states > 2:
            raise RuleError(
                f"{feature} needs a two-state rule, and {self} has {self.states} states"
            )
        raise RuleError(f"{feature} needs a steady background, and that of {self} flashes")

    def require_3x3(self, feature: str) -> None:
        if self.ranged:
            raise RuleError(
                f"{feature} needs a rule of the 3x3 neighbourhood, and {self} is Larger than Life"
            )

    @property
    def has_apgcodes(self) -> bool:
        """They take in two states or those of Generations, but neither a flash nor a parity."""
        return bool(self.transitions.tables or self.ranged) and not (
            self.flashes or self.is_triangular
        )

    def require_apgcodes(self, feature: str) -> None:
        if self.is_triangular:
            raise RuleError(f"{feature} needs a square or hexagonal grid, and {self} is triangular")
        if self.flashes:
            raise RuleError(f"{feature} needs a steady background, and that of {self} flashes")
        if not self.has_apgcodes:
            raise RuleError(
                f"{feature} needs a two-state rule or Generations, and {self} has {self.states} "
                "states of another kind"
            )

    # The background, which a B0 rule brings to life

    @cached_property
    def background_period(self) -> int:
        """2 if the background flashes, and otherwise 1. Every period is a multiple of it."""
        return len(self.transitions.backgrounds)

    @cached_property
    def flashes(self) -> bool:
        """Whether the background is alive in every other generation."""
        return self.background_period > 1

    def background_at(self, generation: int) -> int:
        """The state of empty space in that generation."""
        return self.transitions.backgrounds[generation % self.background_period]

    def after(self, generations: int) -> Rule:
        """The rule for an engine that starts so much later. It differs only if the rule flashes."""
        odd = self.flashes and generations % 2
        return Rule(self.transitions.following, self.grid) if odd else self

    # Shape

    @cached_property
    def ranged(self) -> Ranged | None:
        """What stands in place of a table or tree under Larger than Life."""
        return self.transitions.ranged

    @property
    def radius(self) -> int:
        """How far a cell sees, and so the most cells that anything moves in a generation."""
        return self.ranged.radius if self.ranged else 1

    @property
    def reach(self) -> int:
        """Cells that are further apart than this have no neighbour in common."""
        return 2 * self.radius

    @property
    def is_triangular(self) -> bool:
        """Whether cells are of two kinds, so that a move by an odd dx + dy changes a pattern."""
        return bool(self.ranged and self.ranged.triangular)

    def allows(self, shift: Cell, symmetry: Symmetry = SYMMETRIES[0]) -> bool:
        """Whether cells evolve alike after one of the rule's symmetries and then this shift."""
        if self.ranged and self.ranged.triangular:
            return sum(shift) % 2 in self.ranged.parities(symmetry)
        return True

    def cornered(self, cells: SomeContents, symmetry: Symmetry) -> tuple[SomeContents, Cell]:
        """The cells turned and then moved to (0, 0), or if need be to (1, 0); and that move."""
        image = transformed(cells, symmetry)
        x, y = corner_of(image)
        shift = (-x, -y) if self.allows((-x, -y), symmetry) else (1 - x, -y)
        return translated(image, *shift), shift

    @property
    def neighbourhood(self) -> tuple[Cell, ...]:
        """The offsets of a cell itself, and of each neighbour that can make a difference to it."""
        return self.transitions.neighbourhood

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The turns and reflections that change nothing about how a pattern evolves."""
        return _symmetries(self.transitions)

    @property
    def is_hexagonal(self) -> bool:
        """Whether the rule has a symmetry that the square lacks."""
        return not set(self.symmetries) <= set(SYMMETRIES)


def rule_of(table: bytes, grid: Grid) -> Rule:
    """The two-state rule of a table without B0."""
    return Rule(Transitions(2, (table,)), grid)


@lru_cache(maxsize=64)
def _symmetries(transitions: Transitions) -> tuple[Symmetry, ...]:
    """Those of the square that the rule has, or those of the hexagon if that only adds to them.

    Never some of each: a rule such as B/S012345678 has both, and together they make shears without
    end, of which none would be canonical.
    """
    square, hexagonal = (
        tuple(filter(transitions.has_symmetry, symmetries))
        for symmetries in (SYMMETRIES, HEXAGONAL_SYMMETRIES)
    )
    return hexagonal if set(hexagonal) > set(square) else square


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
    from sparselife.rules.files import RuleFile
    from sparselife.rules.files.reading import read

    return Rule(read(RuleFile("", "<pickle>", text)), UNBOUNDED).with_grid(grid)


CONWAY = Rule.parse(LIFE)
