"""Universe: a running world, held in an engine's own form."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
from typing import IO, TYPE_CHECKING, Any, cast

import attrs

from sparselife import formats
from sparselife.cells import matrices
from sparselife.cells.document import Document, Labels
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.tree_edits import AND, MINUS, OR, XOR
from sparselife.engines import algebra
from sparselife.engines.running import RunningWorld
from sparselife.geometry import (
    FLIP_X,
    FLIP_Y,
    ROTATIONS,
    TRANSPOSE,
    Box,
    BoxLike,
    Cell,
    Symmetry,
    require_box,
)
from sparselife.pattern import Pattern, after_version, document_of, pattern_of
from sparselife.rule import Rule
from sparselife.sources import collections
from sparselife.support.limits import MAX_LISTED_CELLS, brief, integer
from sparselife.views.notebook import portrait

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import DTypeLike, NDArray

_PICKLE_VERSION = 1


class Universe:
    """A mutable world, for patterns too big or runs too long for a set of tuples.

    `engine` is "auto", "sets", "pyhashlife", "tiles" or "hashlife", and never changes a result.
    `threads` defaults to every core, and `max_memory`, in bytes, to half the machine's memory.
    It moves, turns, combines and compares as a Pattern does, without listing its cells.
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

    def __getstate__(self) -> tuple[object, ...]:
        now = self._world.snapshot()
        nodes = list(algebra.tree_of(now.cells, now.rule).nodes())
        labels = attrs.astuple(now.labels, recurse=False)
        return _PICKLE_VERSION, nodes, now.rule, now.generation, labels, self._world.settings

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        nodes, rule, generation, labels, settings = after_version(
            state, _PICKLE_VERSION, "Universe"
        )
        document = Document(Quadtree(nodes), rule, generation, Labels(*labels))
        self._world = RunningWorld(document, *settings)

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

    def pattern(self, box: BoxLike | None = None) -> Pattern:
        """The live cells, or those inside `box`, in place and at this generation."""
        return pattern_of(self._world.window(None if box is None else require_box(box)))

    def to_array(self, box: BoxLike | None = None) -> NDArray[uint8]:
        """As `Pattern.to_array`. Cells outside the box are never listed, however many they are."""
        return self._world.to_array(None if box is None else require_box(box))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return matrices.for_numpy(self, dtype, copy)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the world atomically, in the format of the suffix. `.mc` takes any size."""
        formats.write(self._world.snapshot(), path)

    # As for a Pattern. Each gives a new Universe with these settings, and lists no cell.

    def _with(self, document: Document) -> Universe:
        if document.rule.grid.bounded:
            document.rule.grid.check_holds(document.cells.bounds())
        return self._around(RunningWorld(document, *self._world.settings))

    @property
    def _max_memory(self) -> int | None:
        return self._world.settings[-1]

    def _moved(self, shift: Cell, symmetry: Symmetry = ROTATIONS[0]) -> Universe:
        return self._with(algebra.moved(self._world.snapshot(), shift, symmetry, self._max_memory))

    def translate(self, dx: int, dy: int) -> Universe:
        """Move every cell `dx` to the right and `dy` down."""
        return self._moved((integer(dx, "dx"), integer(dy, "dy")))

    def rotate(self, quarter_turns: int = 1) -> Universe:
        """Turn clockwise on screen about the origin: one turn takes (x, y) to (-y, x)."""
        return self._moved((0, 0), ROTATIONS[integer(quarter_turns, "quarter_turns") % 4])

    def flip_x(self) -> Universe:
        """Negate x."""
        return self._moved((0, 0), FLIP_X)

    def flip_y(self) -> Universe:
        """Negate y."""
        return self._moved((0, 0), FLIP_Y)

    def transpose(self) -> Universe:
        """Swap x and y."""
        return self._moved((0, 0), TRANSPOSE)

    def normalize(self) -> Universe:
        """Move the top-left corner of the bounds to (0, 0)."""
        now = self._world.snapshot()
        x, y, _, _ = now.cells.bounds() or Box(0, 0, 0, 0)
        return self._with(algebra.moved(now, (-x, -y), max_memory=self._max_memory))

    def crop(self, box: BoxLike) -> Universe:
        """Keep the cells inside a Box, where they are."""
        box = require_box(box)
        return self._with(algebra.cropped(self._world.snapshot(), box, self._max_memory))

    def _combine(self, left: object, right: object, operation: int) -> Universe:
        if not (isinstance(left, Pattern | Universe) and isinstance(right, Pattern | Universe)):
            return cast(Universe, NotImplemented)
        both = snapshot_of(left), snapshot_of(right)
        return self._with(algebra.combined(*both, operation, self._max_memory))

    def __or__(self, other: Pattern | Universe) -> Universe:
        return self._combine(self, other, OR)

    def __and__(self, other: Pattern | Universe) -> Universe:
        return self._combine(self, other, AND)

    def __sub__(self, other: Pattern | Universe) -> Universe:
        return self._combine(self, other, MINUS)

    def __xor__(self, other: Pattern | Universe) -> Universe:
        return self._combine(self, other, XOR)

    def __ror__(self, other: Pattern) -> Universe:
        return self._combine(other, self, OR)

    def __rand__(self, other: Pattern) -> Universe:
        return self._combine(other, self, AND)

    def __rsub__(self, other: Pattern) -> Universe:
        return self._combine(other, self, MINUS)

    def __rxor__(self, other: Pattern) -> Universe:
        return self._combine(other, self, XOR)

    def __le__(self, other: Pattern | Universe) -> bool:
        if not isinstance(other, Pattern | Universe):
            return NotImplemented
        return algebra.includes(snapshot_of(other), snapshot_of(self), self._max_memory)

    def __ge__(self, other: Pattern | Universe) -> bool:
        if not isinstance(other, Pattern | Universe):
            return NotImplemented
        return algebra.includes(snapshot_of(self), snapshot_of(other), self._max_memory)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern | Universe):
            return NotImplemented
        if self.rule != other.rule or (
            self.rule.flashes and (self.generation - other.generation) % 2
        ):
            return False
        return self.population == other.population and self <= other

    __hash__ = None  # type: ignore[assignment]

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


def snapshot_of(world: Pattern | Universe) -> Document:
    """The cells of either as they are now. TypeError if a user gave something else."""
    if isinstance(world, Universe):
        return world_of(world).snapshot()
    if isinstance(world, Pattern):
        return document_of(world)
    raise TypeError(
        f"expected a Pattern or a Universe, not {world!r:.60}; load() reads a file, "
        "and named() the catalogue"
    )


def universe_of(document: Document) -> Universe:
    return Universe._around(RunningWorld(document))
