"""Transitions: a rule without its grid, in the one form that every family of rules shares."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

import attrs

from sparselife.geometry import Cell, Symmetry
from sparselife.rules.neighbourhoods import ARRANGEMENTS, BIT_AT, CENTRE, NEIGHBOURHOOD, turned

if TYPE_CHECKING:
    from sparselife.rules.marked import Marked
    from sparselife.rules.ranged import Ranged
    from sparselife.rules.trees import Tree

Colour = tuple[int, int, int]


@attrs.frozen(slots=False, cache_hash=True)  # for cached_property
class Transitions:
    """How a neighbourhood becomes a state. Two that behave alike are equal.

    Most rules ask only which neighbours are in state 1. For those, a table has a byte for each 3x3
    arrangement of such cells: 1 if the centre is in state 1 next. A cell that fails to survive
    passes through any further states, one a generation. Other 3x3 rules have only a tree.

    Under a B0 rule the background is alive, always or in every other generation. State 1 then
    stands for a cell that differs from the background, so that empty space stays empty.
    """

    states: int
    tables: tuple[bytes, ...] = attrs.field(repr=False)  # for generation 0, and 1 if it differs
    backgrounds: tuple[int, ...] = (0,)  # likewise
    only_tree: Tree | None = None
    marked: Marked | None = None  # History and its like, whose tree is grown on first use
    ranged: Ranged | None = None  # Larger than Life, which has neither a table nor a tree

    # What a named rule is called, how it is shown, and its source text.
    name: str | None = attrs.field(default=None, eq=False)
    colours: Mapping[int, Colour] = attrs.field(factory=dict, eq=False, repr=False)
    state_names: Mapping[int, str] = attrs.field(factory=dict, eq=False, repr=False)
    rule_file: str | None = attrs.field(default=None, eq=False, repr=False)  # its text

    @classmethod
    def of_table(cls, table: bytes, states: int = 2) -> Transitions:
        """From a table as a rule string gives it, in which B0 is still a birth."""
        if not table[0]:
            return cls(states, (table,))
        opposite = bytes(1 - alive for alive in table)
        # A table read backwards is that of the neighbourhood with life and death exchanged.
        if table[-1]:
            return cls(states, (opposite[::-1],), (1,))
        return cls(states, (opposite, table[::-1]), (0, 1))

    @classmethod
    def of_tree(cls, tree: Tree) -> Transitions:
        """From a tree that leaves empty space empty. Tables are quicker, so find one if it can."""
        table = bytearray()
        for cells in product((0, 1), repeat=len(NEIGHBOURHOOD)):
            state_at = dict(zip(BIT_AT, cells, strict=True))
            table.append(tree.outcome(map(state_at.__getitem__, tree.offsets)) == 1)
        by_table = cls(tree.states, (bytes(table),))
        return by_table if by_table.tree == tree else cls(tree.states, (), only_tree=tree)

    @property
    def stated_table(self) -> bytes:
        """The table that `of_table` was given."""
        if self.backgrounds == (0,):
            return self.tables[0]
        if self.backgrounds == (1,):
            return bytes(1 - alive for alive in reversed(self.tables[0]))
        return self.tables[self.backgrounds.index(1)][::-1]

    @cached_property
    def table(self) -> bytes | None:
        """The table, if that alone is the whole rule."""
        return self.tables[0] if self.states == 2 and len(self.tables) == 1 else None

    @cached_property
    def tree(self) -> Tree:
        """Any rule of the 3x3 neighbourhood, for generation 0."""
        from sparselife.rules.marked import tree_of
        from sparselife.rules.trees import grow

        if self.marked:
            return tree_of(self.marked)

        def ask(seen: int, offset: Cell) -> list[int]:
            """A negative summary stands for a dying cell, and is its next state's complement."""
            if seen < 0:
                return [seen] * self.states
            dying = [~((state + 1) % self.states) for state in range(2, self.states)]
            return [seen, seen | BIT_AT[offset], *([seen] * len(dying) if any(offset) else dying)]

        def outcome(seen: int) -> int:
            if seen < 0:
                return ~seen
            return self.tables[0][seen] or (2 % self.states if seen & CENTRE else 0)

        return self.only_tree or grow(self.states, 0, ask, outcome)

    @cached_property
    def following(self) -> Transitions:
        """The same rule, with its generations counted from one later."""
        return attrs.evolve(self, tables=self.tables[::-1], backgrounds=self.backgrounds[::-1])

    @cached_property
    def to_dead_cells(self) -> Transitions:
        """For a B0 rule: one whose generation 0 takes the live cells, and gives the dead ones."""
        if self.ranged:
            return attrs.evolve(self, backgrounds=(0, 1))
        return Transitions(2, (bytes(1 - alive for alive in self.stated_table),))

    @cached_property
    def neighbourhood(self) -> tuple[Cell, ...]:
        """The offsets of a cell itself, and of each neighbour that can make a difference to it."""
        if self.ranged:
            return (0, 0), *self.ranged.offsets()
        if not self.tables:
            return self.tree.offsets
        table = self.tables[0]
        return tuple(
            (dx, dy)
            for dx, dy, bit in NEIGHBOURHOOD
            if bit == CENTRE or any(table[n] != table[n ^ bit] for n in range(ARRANGEMENTS))
        )

    def has_symmetry(self, symmetry: Symmetry) -> bool:
        if self.marked:
            beside = self.marked.neighbours
            return turned(beside, symmetry) == beside and self.marked.base.has_symmetry(symmetry)
        if self.ranged:
            return bool(self.ranged.parities(symmetry))
        if self.only_tree:
            return self.only_tree.has_symmetry(symmetry)
        table = self.tables[0]
        return all(table[n] == table[turned(n, symmetry)] for n in range(ARRANGEMENTS))
