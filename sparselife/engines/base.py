"""What an engine owes."""

from abc import ABC, abstractmethod

from sparselife.body import Body
from sparselife.geometry import Box, Cells
from sparselife.pieces import INTERACTING, Piece, pieces_of
from sparselife.shades import Shades


class Engine(ABC):
    """A world in some engine's own form, made from a Body and a Rule.

    Whenever a method returns or raises, even on Ctrl-C, the cells are those of `generation`.
    """

    @property
    @abstractmethod
    def generation(self) -> int:
        """How many generations have run since the cells were loaded."""

    @abstractmethod
    def work(self, target: int) -> None:
        """Work towards generation `target` for a moment; the caller repeats this until there."""

    @abstractmethod
    def population(self) -> int: ...

    @abstractmethod
    def bounds(self) -> Box | None: ...

    @abstractmethod
    def cells(self, box: Box | None = None) -> Cells:
        """The live cells, or those in a box. LimitError if a Pattern could not hold them."""

    @abstractmethod
    def export(self) -> Body:
        """All the cells, in the plain form that comes cheapest."""

    @abstractmethod
    def shades(self, box: Box, cells_per_pixel: int) -> Shades: ...

    # The rest follow from those, though an engine may know a quicker way.

    def pieces(self) -> list[Piece]:
        """The groups of cells that are close enough to interact."""
        return pieces_of(self.cells(), INTERACTING)

    def sample_populations(self, stride: int, count: int, steady: int, most: int) -> list[int]:
        """Run `stride` generations and note the population, up to `count` times.

        Stops once `steady` samples in a row are equal, or one is more than `most`.
        """
        samples: list[int] = []
        while len(samples) < count:
            self.run(stride)
            samples.append(self.population())
            if samples[-1] > most or samples[-steady:] == [samples[-1]] * steady:
                break
        return samples

    def run(self, generations: int) -> None:
        target = self.generation + generations
        while self.generation < target:
            self.work(target)
