"""How much analysis may spend on a question: the limits at which it gives up, and a deadline.

The limits are fixed, so an answer never depends on the machine. docs/limits.md sums them up.
The deadline is that of the `with Budget(...)` block around the work, and every long loop calls
`check`. So it need not be passed down, and is no part of any cache's key.
"""

import math
from collections.abc import Callable
from contextvars import ContextVar
from numbers import Real
from time import monotonic
from typing import NamedTuple, Self

from sparselife.errors import LimitError


class Effort(NamedTuple):
    """When to stop waiting for a shape to come back."""

    generations: int
    cell_steps: int  # the populations of those generations, added up
    doubtful: bool = False  # most shapes will not come back, so first try to prove that quickly


QUICK = Effort(12, 400)
MODEST_CELL_STEPS = 4_000  # enough for the oscillators that soups often leave
EMITTED = Effort(512, 100_000)  # for one object in the output of a gun, puffer or rake
FLOTILLA = Effort(512, 250_000)  # for all of that output as one object
PATIENT = Effort(2_000, 256_000)  # for `rewind`, and for `settle` at its limit
THOROUGH = Effort(2_048, 2_048_000)  # for `settle`, once the population has begun to repeat
# With states or a flashing background, an object is stepped as a set, which costs far more. So it
# is under Larger than Life, where these limits are multiplied by the range.
LARGEST_WITH_STATES, CELL_STEPS_WITH_STATES = 500, 20_000

# A pattern is taken to be exploding once it has ten times its cells, and so many more.
ROOM_TO_REPEAT, ROOM_TO_SETTLE, ROOM_ON_A_BOARD = 5_000, 10_000, 70_000
# For `settle`, a wide pattern gets more room, and so does a high limit, up to these.
ROOM_FOR_WIDTH, ROOM_FOR_TIME = 250_000, 1_000_000
# Chaos, unlike regular growth, keeps making new kinds of 8x8 square.
NEW_SQUARES, NEW_SQUARES_WITH_STATES = 8_000, 1_500

# A pattern with more than LARGE cells is compared as a tree. What can only be done to a list of its
# cells, such as proving that it is a gun or ash, is not tried on more than MOST_LISTED.
LARGE, MOST_LISTED = 100_000, 2_000_000
UNASKED_CELL_STEPS = 10_000_000  # population times period, up to which a large one's heat is shown
LARGE_PERIOD = 1_024  # `fate` first looks whether a large pattern repeats within this

GUN_WAIT = 2_000  # generations for a gun's first shot to become ships that meet nothing
GUN_FILLING = 65  # periods for a gun that was drawn without its inner signals to fill up
CIRCUIT_CELLS = 4_000_000  # in all the generations of a circuit that `fate` looks at
LARGEST_ASH_WITH_STATES = 5_000  # cells in the pattern given to `fate`
LARGEST_SOURCE = 200_000  # cells in a generation whose output `fate` takes apart
FIND_PERIOD = 1_000  # `find` looks for every phase of a target that repeats within this
GROUPINGS = 2_000  # ways to split one group of parts, before a census takes the best so far
REWIND_ON_A_BOARD = 100_000  # generations by which a board's parts go back separately
SOUP_GENERATIONS, SOUP_CELLS = 100_000, 10_000  # beyond either, a soup counts as unsettled
COLLISIONS = 2_000_000  # relative places and phases of two objects, in all orientations
SAT_CELLS = 256 * 256  # in the box of a search, times its period; each takes hundreds of clauses


def most_cells(population: int, room: int) -> int:
    return 10 * population + room


class Budget:
    """A `with` block that ends in LimitError after `timeout` seconds, or once it is cancelled.

    A block inside another obeys both. `failure` and `advice` are for the error's message.
    `watch` is called at every `check`.
    """

    def __init__(
        self,
        timeout: float | None,
        failure: str = "no answer was found",
        advice: str = "allow longer",
        watch: Callable[[], object] = lambda: None,
    ) -> None:
        if not isinstance(timeout, Real | None):
            raise TypeError(f"timeout must be a number of seconds, not {timeout!r:.60}")
        seconds = math.inf if timeout is None else float(timeout)
        if not seconds >= 0:  # which NaN is not
            raise ValueError(f"timeout must be at least 0 seconds, not {seconds:g}")
        self.watch, self._paused_at = watch, monotonic()
        self._deadline = self._paused_at + seconds
        self._message = f"{failure} within the timeout of {seconds:g} s; {advice}"

    def is_spent(self) -> bool:
        return monotonic() >= self._deadline

    def cancel(self) -> None:
        """Stop the work soon. Any thread may call this."""
        self._message, self._deadline = "the analysis was cancelled", -math.inf

    def resumed(self) -> Self:
        """For work that is done in several blocks: the time between them is not counted."""
        self._deadline += monotonic() - self._paused_at
        return self

    def __enter__(self) -> Self:
        if self.is_spent():
            raise LimitError(self._message)
        self._token = _in_force.set((*_in_force.get(), self))
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        _in_force.reset(self._token)
        self._paused_at = monotonic()
        if isinstance(error, _Spent) and error.args[0] is self:
            raise LimitError(self._message) from None


class _Spent(Exception):
    """Unwinds to a Budget's block. It is no LimitError, which analysis may take for `unknown`."""


_in_force: ContextVar[tuple[Budget, ...]] = ContextVar("budgets", default=())


def check() -> None:
    """Give up the work if its time has run out."""
    for budget in _in_force.get():
        budget.watch()
        if budget.is_spent():
            raise _Spent(budget)
