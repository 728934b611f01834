"""What the formats may ask of compiled code, which they cannot import.

The readers and writers in Python define each format. An accelerator does only the plain case, with
the same result to the byte, and returns None for anything else. So it never has an error or a
warning to give: those all come from Python, which starts again.
"""

from collections.abc import Callable, Iterator
from typing import Protocol

from sparselife.cells.data import CellData
from sparselife.cells.planes import Planes
from sparselife.cells.quadtree import Quadtree
from sparselife.geometry import Box


class Accelerator(Protocol):
    def read_runs(
        self, runs: str, max_cells: int, free_slow_runs: int, slow_runs_per_cell: int
    ) -> Planes | None:
        """The cells of `b`, `o` and `$` runs, if they are clearly within these limits."""

    def write_runs(self, cells: CellData, box: Box, line_length: int) -> Iterator[str] | None:
        """The lines of RLE, through the closing `!`, for cells whose bounds are `box`."""

    def read_nodes(self, text: str, max_level: int) -> Quadtree | None:
        """The tree of a macrocell file's lines of nodes."""

    def write_nodes(self, tree: Quadtree) -> Iterator[str]:
        """A line of macrocell for each node."""

    def build_tree(self, cells: CellData) -> Quadtree | None:
        """As `Quadtree.of`, for two-state cells."""


# From the seconds that Python would take over a job, to an accelerator if one would save time.
FindAccelerator = Callable[[float], Accelerator | None]


def no_accelerator(seconds: float) -> None:
    return None
