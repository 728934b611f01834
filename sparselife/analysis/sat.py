"""A SAT solver that knows how one generation leads to the next.

Each cell that may be alive is a variable. Each cell that sees one of those gets clauses, which
forbid the arrangements around it that would give it the wrong state. A literal is a variable's
number, negated for "is false", and a clause is a list of literals of which one must hold.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from sparselife.geometry import Cell, Cells
from sparselife.objects import budget
from sparselife.rules.grids import UNBOUNDED, Grid
from sparselife.rules.neighbourhoods import ARRANGEMENTS, NEIGHBOURHOOD
from sparselife.step import candidates

Generation = Mapping[Cell, int]  # the variable of each cell that may be alive

TRUE = 1  # the variable of a cell that must be
_CONFLICTS_AT_A_TIME = 500


class Solver:
    def __init__(self) -> None:
        from pysat.solvers import Glucose4  # of PySAT's solvers, the quickest on these problems

        self._glucose, self._last = Glucose4(), TRUE
        self.add = self._glucose.add_clause
        self.add([TRUE])

    def variable(self) -> int:
        self._last += 1
        self.add([self._last, -self._last])  # so that it is in every solution, even if never used
        return self._last

    def generation(self, cells: Iterable[Cell]) -> Generation:
        return {cell: self.variable() for cell in sorted(cells)}

    def require_step(
        self, before: Generation, after: Generation, table: bytes, grid: Grid = UNBOUNDED
    ) -> None:
        # Where edges join, a cell is also seen from just beyond the opposite edge.
        seen_at = {ghost: before[grid.wrapped(ghost)] for ghost in grid.images(before)} | {**before}
        for x, y in sorted({*after, *filter(grid.__contains__, candidates(seen_at))}):
            budget.check()
            around = [
                (bit, variable)
                for dx, dy, bit in NEIGHBOURHOOD
                if (variable := seen_at.get((x + dx, y + dy)))
            ]
            free, result = sum(bit for bit, _ in around), after.get((x, y), -TRUE)
            for lives, outcome in ((True, result), (False, -result)):
                for fixed, alive in (
                    _prime_implicants(table, free, lives) if outcome != TRUE else ()
                ):
                    unless = [-each if bit & alive else each for bit, each in around if bit & fixed]
                    self.add([*unless, outcome])

    def require_at_most(self, most: int, variables: Iterable[int]) -> None:
        from pysat.card import CardEnc, EncType

        encoded = CardEnc.atmost(list(variables), most, self._last, encoding=EncType.kmtotalizer)
        self._glucose.append_formula(encoded.clauses)
        self._last = max(self._last, encoded.nv)

    def work(self, assumed: Sequence[int] = ()) -> bool | None:
        """Whether there is a solution in which these literals hold, or None if more work is needed.

        Python sees the clock and Ctrl-C only between calls, so each does little. Without
        `expect_interrupt`, PySAT would take over Ctrl-C and jump out of the solver's midst.
        """
        budget.check()
        self._glucose.conf_budget(_CONFLICTS_AT_A_TIME)
        solved: bool | None = self._glucose.solve_limited(
            assumptions=assumed, expect_interrupt=True
        )
        return solved

    def alive(self, generations: Iterable[Generation]) -> list[Cells]:
        """The live cells of each, in the solution that was just found."""
        literals = self._glucose.get_model()
        return [
            frozenset(c for c, n in each.items() if literals[n - 1] > 0) for each in generations
        ]


@lru_cache(maxsize=256)
def _prime_implicants(table: bytes, free: int, lives: bool) -> list[tuple[int, int]]:
    """Each least set of conditions on the `free` cells that makes the centre live, or die.

    The other cells are dead. A set is given as the cells that it fixes, and those of them that it
    makes alive. Two sets that differ only in one cell's state merge into one without that cell,
    until none do (Quine and McCluskey's method).
    """
    implicants = {
        (free, alive)
        for alive in range(ARRANGEMENTS)
        if not alive & ~free and table[alive] == lives
    }
    primes = []
    while implicants:
        shorter = set()
        for fixed, alive in implicants:
            merged = [
                (fixed & ~bit, alive & ~bit)
                for _, _, bit in NEIGHBOURHOOD
                if bit & fixed and (fixed, alive ^ bit) in implicants
            ]
            shorter.update(merged)
            if not merged:
                primes.append((fixed, alive))
        implicants = shorter
    return sorted(primes)
