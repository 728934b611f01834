"""States as a user meets them: checked on the way in, read-only on the way out, and as letters."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

import attrs

from sparselife.errors import RuleError
from sparselife.geometry import Cell, Cells, Contents, States, require_cell
from sparselife.rule import Rule
from sparselife.support.limits import brief, integer

# RLE spells states 1 to 24 with a letter, and each prefix adds 24 more than the one before.
LETTERS, PREFIXES = "ABCDEFGHIJKLMNOPQRSTUVWX", "pqrstuvwxy"
SYMBOLS = (".", *(prefix + letter for prefix in ("", *PREFIXES) for letter in LETTERS))


def require_states(value: object) -> States:
    """From a user's mapping, without the cells that it puts in state 0."""
    if not isinstance(value, Mapping):
        raise TypeError(f"states must map (x, y) cells to their states, not {value!r:.60}")
    checked = {require_cell(cell): integer(n, "a state", minimum=0) for cell, n in value.items()}
    return States({cell: state for cell, state in checked.items() if state})


def check_states(states: States, rule: Rule) -> None:
    if max(states.values(), default=0) >= rule.states:
        cell = max(states, key=states.__getitem__)
        raise RuleError(
            f"the cell at ({', '.join(map(brief, cell))}) is in state {brief(states[cell])}, "
            f"but the states of {rule} are 0 to {rule.states - 1}"
        )


def read_only(cells: Contents) -> Mapping[Cell, int]:
    """A view of each cell's state. Nothing is copied, so it may be asked for in a loop."""
    return MappingProxyType(cells if isinstance(cells, States) else _AllInStateOne(cells))


@attrs.frozen(eq=False, repr=False)
class _AllInStateOne(Mapping[Cell, int]):
    """A set of cells as a mapping. It has every method that MappingProxyType forwards."""

    _cells: Cells

    def __getitem__(self, cell: Cell) -> int:
        if cell not in self._cells:
            raise KeyError(cell)
        return 1

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._cells)

    def __reversed__(self) -> Iterator[Cell]:
        return reversed(self.copy())

    def __len__(self) -> int:
        return len(self._cells)

    def copy(self) -> dict[Cell, int]:
        return dict.fromkeys(self, 1)

    def __or__(self, other: Mapping[Cell, int]) -> dict[Cell, int]:
        return {**self, **other}

    def __ror__(self, other: Mapping[Cell, int]) -> dict[Cell, int]:
        return {**other, **self}

    def __repr__(self) -> str:
        return repr(self.copy())
