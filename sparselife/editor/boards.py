"""Whole new worlds: the cells on another board or under another rule, and a random fill."""

import attrs

from sparselife.cells import strips
from sparselife.cells.data import CellData, CellSet
from sparselife.cells.document import Document, Labels
from sparselife.cells.planes import Planes
from sparselife.editor.limits import MAX_LISTED_CELLS, MAX_RANDOM_BOARD_CELLS, MAX_RANDOM_SIDE
from sparselife.errors import LimitError
from sparselife.geometry import Box, States, kept, translated
from sparselife.rule import Rule
from sparselife.rules.grids import Grid
from sparselife.sources.soups import random_strips
from sparselife.support.limits import brief


def on_board(document: Document, rule: Rule) -> Document:
    """The cells under another rule. If they lie off its grid, they are centred and cropped."""
    grid, cells = rule.grid, in_states_of(rule, document)
    bounds = cells.bounds()
    if bounds is not None and not grid.holds(bounds):
        _check_listable(cells.population(), "move onto a board")
        dx, dy = -bounds.x - bounds.width // 2, -bounds.y - bounds.height // 2
        centred = translated(cells.contents(rule), dx, dy)
        cells = CellSet(kept(centred, (cell for cell in centred if cell in grid)))
    return attrs.evolve(document, cells=cells, rule=rule)


def in_states_of(rule: Rule, document: Document) -> CellData:
    """The cells in the states of another rule, without any that it has no state for."""
    changes = _changes_of_state(document.rule, rule)
    if not changes or document.rule.states == 2:
        return document.cells
    if rule.states == 2:
        return document.cells.in_states({1, *(s for s in changes if changes[s])})
    _check_listable(document.cells.population(), "give a rule with other states")
    states = document.cells.as_states().items()
    return CellSet(States({at: new for at, old in states if (new := changes.get(old, old))}))


def _changes_of_state(old: Rule, new: Rule) -> dict[int, int]:
    """The states that cannot stay as they are. Of a marked rule, live cells stay alive."""
    source, target = old.transitions.marked, new.transitions.marked
    if not source:
        return dict.fromkeys(range(new.states, old.states), 0)
    # History and Super agree on the states that both have, but to other rules they mean nothing.
    agree = target and target.family.special == source.family.special
    first = new.states if agree else 2
    changes = {state: int(state in source.family.alive) for state in range(first, old.states)}
    return changes | {source.family.wall: target.family.wall} if target and not agree else changes


def left_out(rule: Rule, document: Document) -> list[str]:
    """A note for the user if `in_states_of` drops any cells."""
    lost = {state for state, new in _changes_of_state(document.rule, rule).items() if new < 2}
    if not (count := lost and document.cells.in_states(lost).population()):
        return []
    if document.rule.base:
        return [
            f"{rule} lacks states of {document.rule}, so {brief(count)} of the marks and walls "
            "are left out. The live cells stay."
        ]
    return [
        f"{rule} has no state above {rule.states - 1}, so {brief(count)} of the cells are left out."
    ]


def random_area(grid: Grid, view: Box) -> Box:
    """The whole board; failing that, as much of the middle of the view as Random fills."""
    if grid.box is not None and grid.width * grid.height <= MAX_RANDOM_BOARD_CELLS:
        return grid.box
    left, top = grid.corner
    x, width = _random_span(view.x, view.width, left, grid.width)
    y, height = _random_span(view.y, view.height, top, grid.height)
    return Box(x, y, width, height)


def random_fill(area: Box, rule: Rule, state: int) -> Document:
    fill, count = random_strips(area), strips.plane_count(state + 1)
    cells = Planes.from_strips(*(fill if strips.is_in(state, n) else [] for n in range(count)))
    return Document(cells, rule, labels=Labels("Random soup"))


def _random_span(start: int, length: int, board_start: int, board_length: int) -> tuple[int, int]:
    filled = min(length, MAX_RANDOM_SIDE, board_length or length)
    start += (length - filled) // 2
    if board_length:
        start = max(board_start, min(start, board_start + board_length - filled))
    return start, filled


def _check_listable(population: int, change: str) -> None:
    if population > MAX_LISTED_CELLS:
        raise LimitError(
            f"this world is too big to {change}: it has {brief(population)} live cells, "
            f"and the limit is {brief(MAX_LISTED_CELLS)}; Reset or Clear it first"
        )
