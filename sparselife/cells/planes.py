"""Planes: cells as strips, in one bit plane for two states and in several for more."""

from __future__ import annotations

from array import array
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import attrs

from sparselife.cells import strips
from sparselife.cells.data import BYTES_PER_TUPLE, CellData
from sparselife.cells.strips import Strip
from sparselife.geometry import Box, Cell, moved

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray


@attrs.frozen
class Planes(CellData):
    """Make one with `of` or one of the `from_` methods."""

    _planes: tuple[list[Strip] | array[int], ...]
    _population: int
    _box: Box | None
    origin: Cell = (0, 0)  # the stored strips and box count from here, so moving them is free

    @classmethod
    def from_strips(cls, *planes: Iterable[Strip]) -> Planes:
        listed = tuple(map(list, planes))
        return cls(listed, strips.population(listed[0]), strips.bounds(listed[0]))

    @classmethod
    def from_words(cls, planes: Iterable[array[int]], population: int, box: Box | None) -> Planes:
        """From compiled code, which gives x, y and bits in turn for strips up to 32 cells wide."""
        return cls(tuple(planes), population, box)

    @classmethod
    def from_arrays(cls, arrays: Sequence[tuple[int, int, NDArray[uint8]]], states: int) -> Planes:
        """From matrices of so many states, each with the x and y of its corner."""
        import numpy as np

        def strips_of(plane: int) -> Iterator[Strip]:
            is_in = np.array([strips.is_in(state, plane) for state in range(states)])
            for left, top, matrix in arrays:
                cells = is_in[matrix] if plane else matrix
                for x in range(0, matrix.shape[1], strips.STRIP_WIDTH):
                    rows = np.packbits(cells[:, x : x + strips.STRIP_WIDTH], 1, bitorder="little")
                    for y, row in enumerate(rows, top):
                        if bits := int.from_bytes(row.data, "little"):
                            yield left + x, y, bits

        return cls.from_strips(*map(strips_of, range(strips.plane_count(states))))

    @classmethod
    def of(cls, cells: CellData) -> Planes:
        return cells if isinstance(cells, Planes) else cls.from_strips(*cells.planes())

    def with_plane(self, cells: Planes) -> Planes:
        """With one more plane, which holds these cells. Neither may have been translated."""
        plane = cells.words(0) or list(cells.planes()[0])
        return Planes((*self._planes, plane), self._population, self._box)

    def words(self, plane: int) -> array[int] | None:
        """A plane's array, counted from `origin`, if compiled code made it."""
        stored = self._planes[plane]
        return stored if isinstance(stored, array) else None

    def population(self) -> int:
        return self._population

    def bounds(self) -> Box | None:
        return self._box and moved(self._box, *self.origin)

    def memory(self) -> int:
        return sum(
            plane.itemsize * len(plane)
            if isinstance(plane, array)
            else sum(BYTES_PER_TUPLE + bits.bit_length() // 8 for _, _, bits in plane)
            for plane in self._planes
        )

    def translated(self, dx: int, dy: int) -> Planes:
        x, y = self.origin
        return Planes(self._planes, self._population, self._box, (x + dx, y + dy))

    def in_states(self, wanted: Container[int]) -> Planes:
        if len(self._planes) == 1:
            return self if 1 in wanted else Planes.from_strips([])
        planes = [strips.blocks(plane) for plane in self.planes()]
        return Planes.from_strips(
            (x, y, bits)
            for y, x in planes[0]
            if (bits := strips.in_states([plane.get((y, x), 0) for plane in planes], wanted))
        )

    def planes(self) -> list[Iterable[Strip]]:
        return list(map(self._strips, self._planes))

    def _strips(self, plane: list[Strip] | array[int]) -> Iterator[Strip]:
        left, top = self.origin
        stored = zip(*[iter(plane)] * 3, strict=True) if isinstance(plane, array) else iter(plane)
        return ((left + x, top + y, bits) for x, y, bits in stored) if left or top else stored
