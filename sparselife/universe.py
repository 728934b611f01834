"""Universe: a running world, held in an engine's own form."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
from typing import IO, TYPE_CHECKING

from sparselife import formats
from sparselife.engines.running import RunningWorld
from sparselife.geometry import Box, require_box
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.rule import Rule
from sparselife.sources import collections
from sparselife.support.limits import MAX_LISTED_CELLS, brief
from sparselife.views.notebook import portrait

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray


class Universe:
    """A mutable world, for patterns too big or runs too long for a set of tuples.

    `engine` is "auto", "sets", "pyhashlife", "tiles" or "hashlife", and never changes a result.
    `threads` defaults to every core, and `max_memory`, in bytes, to half the machine's memory.
    """

    def __init__(
        self,
        pattern: Pattern,
        *,
        engine: str = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> None:
        if not isinstance(pattern, Pattern):
            raise TypeError(
                f"Universe takes a Pattern, not {pattern!r:.60}; Universe.load() reads a file"
            )
        self._world = RunningWorld(document_of(pattern), engine, threads, max_memory)

    @classmethod
    def load(
        cls,
        path: str | PathLike[str] | IO[bytes] | IO[str],
        *,
        engine: str = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
        keep_states: bool = True,
    ) -> Universe:
        """Read a pattern file straight into an engine, never making a set of its cells.

        `keep_states` is as for `load`.
        """
        options = formats.Options(MAX_LISTED_CELLS, keep_states)
        document = collections.read(path, options)
        return cls._around(RunningWorld(document, engine, threads, max_memory))

    @classmethod
    def _around(cls, world: RunningWorld) -> Universe:
        universe = cls.__new__(cls)
        universe._world = world
        return universe

    def __copy__(self) -> Universe:
        return self._around(self._world.copy())

    def __deepcopy__(self, memo: object) -> Universe:
        return self.__copy__()

    def __reduce__(self) -> str:
        raise TypeError("a Universe cannot be pickled; save() it, or pickle its pattern()")

    @property
    def generation(self) -> int:
        """The generation that the cells are at."""
        return self._world.generation

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._world.population()

    @property
    def bounds(self) -> Box | None:
        """The smallest Box around the live cells, or None if there are none."""
        return self._world.bounds()

    @property
    def rule(self) -> Rule:
        """The rule, with its grid."""
        return self._world.rule

    def advance(self, n: int, *, progress: Callable[[int], object] | None = None) -> None:
        """Run `n` generations.

        `progress` is called many times a second with the last generation completed. Any
        exception, Ctrl-C included, leaves the Universe valid, at `generation`. Calls from several
        threads take turns, and each runs its own `n` generations.
        """
        self._world.advance(n, progress)

    def pattern(self, box: Box | None = None) -> Pattern:
        """The live cells, or those inside `box`, in place and at this generation."""
        return pattern_of(self._world.window(None if box is None else require_box(box)))

    def to_array(self, box: Box | None = None) -> NDArray[uint8]:
        """As `Pattern.to_array`. Cells outside the box are never listed, however many they are."""
        return self._world.to_array(None if box is None else require_box(box))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the world atomically, in the format of the suffix. `.mc` takes any size."""
        formats.write(self._world.snapshot(), path)

    def __repr__(self) -> str:
        return (
            f"<Universe: {brief(self.population)} cells, {self.rule}, "
            f"generation {brief(self.generation)}>"
        )

    def _repr_html_(self) -> str:
        return portrait(self._world).html()

    def _repr_svg_(self) -> str:
        return portrait(self._world).svg()


def world_of(universe: Universe) -> RunningWorld:
    """What a Universe holds, for the rest of the package to work on."""
    return universe._world
