"""What every engine must do."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

from sparselife.cells import matrices
from sparselife.cells.data import CellData, CellSet
from sparselife.cells.density import DensityMap, density_map_of
from sparselife.errors import Advice, LimitError
from sparselife.geometry import Box, Cells, Contents, States
from sparselife.rule import Rule


class Settings(NamedTuple):
    rule: Rule  # as `Rule.after` gives it for the engine's generation 0
    threads: int  # the most that an engine may use
    max_memory: int  # bytes


class Engine(ABC):
    """Cells in some engine's own form, and the means to advance them.

    However a method ends, even by an exception from a signal handler, the cells are those of
    `generation`. The way to ensure that is to replace both in one assignment.
    """

    max_memory: int  # read it whenever memory is needed, since `auto` changes it during a run

    @abstractmethod
    def __init__(self, cells: CellData, settings: Settings) -> None:
        """Take the cells as generation 0, or raise LimitError if they cannot be held."""

    @property
    @abstractmethod
    def generation(self) -> int: ...

    @abstractmethod
    def work(self, target: int) -> None:
        """Work for a moment towards generation `target`, never past it. The caller repeats this."""

    @abstractmethod
    def population(self) -> int: ...

    @abstractmethod
    def bounds(self) -> Box | None: ...

    @abstractmethod
    def contents(self, box: Box | None = None) -> Contents:
        """All the cells, or those in a box: as States if the rule has more than two.

        LimitError if a Pattern could not hold them.
        """

    # The rest are built on those. An engine that holds vast patterns should override them.

    def cells(self, box: Box | None = None) -> Cells:
        """As `contents`, without their states."""
        return frozenset(self.contents(box))

    def export(self) -> CellData:
        """All the cells, in the form that comes cheapest."""
        return CellSet(self.contents())

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        return density_map_of(self.contents(box), box, cells_per_pixel)

    def unpack(self, box: Box, matrix: memoryview) -> None:
        """Write the cells' states into a matrix of zeros: the rows of a box, end to end."""
        matrices.unpack(self.contents(box), box, matrix)

    @property
    def memory(self) -> int:
        """The bytes in use, which another engine cannot have while it takes over."""
        return 0

    @classmethod
    def take_over(cls, other: "Engine", settings: Settings) -> Self:
        """Start on another engine's cells, as generation 0."""
        return cls(other.export(), settings)

    def toggled(self, cells: Contents, settings: Settings) -> Self:
        """An engine at generation 0 in which these cells, all on the grid, have changed state.

        Under a multi-state rule they are States, and each is XORed into its cell's state.
        It takes the place of this one, and may be this one. After a LimitError nothing has changed.
        """
        return type(self)(CellSet(toggled(self.contents(), cells)), settings)

    def run(self, generations: int) -> None:
        target = self.generation + generations
        while self.generation < target:
            self.work(target)


def toggled(cells: Contents, changes: Contents) -> Contents:
    if not isinstance(changes, States):
        return frozenset(cells) ^ changes
    assert isinstance(cells, States)
    changed = {**cells, **{cell: cells.get(cell, 0) ^ bits for cell, bits in changes.items()}}
    return States({cell: state for cell, state in changed.items() if state})


def out_of_memory(engine: str, max_memory: int, enough: int | None = None) -> LimitError:
    cause = f"the pattern does not fit in max_memory ({max_memory:,} bytes) on the {engine} engine"
    if enough is None:
        return LimitError(cause, advice=Advice.MEMORY)
    return LimitError(
        f"{cause}; at its present size it needs about {enough:,} bytes, and more if it grows"
    )
