"""What an engine owes."""

from abc import ABC, abstractmethod

from sparselife.body import Body
from sparselife.geometry import Box, Cells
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

    def run(self, generations: int) -> None:
        target = self.generation + generations
        while self.generation < target:
            self.work(target)
