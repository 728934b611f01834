"""Whole new worlds: the cells on another board or under another rule, and a random fill."""

import attrs

from sparselife.cells import data as cell_data
from sparselife.cells import planes
from sparselife.cells.data import CellData, MultiStateData
from sparselife.cells.document import Document, Labels
from sparselife.editor.limits import MAX_LISTED_CELLS, MAX_RANDOM_BOARD_CELLS, MAX_RANDOM_SIDE
from sparselife.errors import LimitError
from sparselife.formats.text.stated_rules import has_markers
from sparselife.geometry import Box, kept, translated
from sparselife.rule import Rule
from sparselife.rules.grids import Grid
from sparselife.sources.soups import random_strips
from sparselife.support.limits import brief


def under_rule(document: Document, rule: Rule) -> Document:
    """As `on_board`. The labels stay only if it is still the pattern that they describe."""
    changed = on_board(document, rule)
    is_whole = cell_data.population(changed.cells) == cell_data.population(document.cells)
    if is_whole and rule.transitions == document.rule.transitions:
        return changed
    return attrs.evolve(changed, labels=Labels())


def on_board(document: Document, rule: Rule) -> Document:
    """The cells under another rule. If they lie off its grid, they are centred and cropped."""
    grid, cells = rule.grid, in_states_of(rule, document)
    bounds = cell_data.bounds(cells)
    if bounds is not None and not grid.holds(bounds):
        _check_listable(cell_data.population(cells), "move onto a board")
        dx, dy = -bounds.x - bounds.width // 2, -bounds.y - bounds.height // 2
        centred = translated(cell_data.as_contents(cells), dx, dy)
        cells = kept(centred, (cell for cell in centred if cell in grid))
    return attrs.evolve(document, cells=cells, rule=rule)


def in_states_of(rule: Rule, document: Document) -> CellData:
    """The cells, without any that are in a state that the rule lacks.

    Under a two-state rule, LifeHistory's marked live cells stay, as they do when a file is read.
    """
    if rule.states >= document.rule.states or not isinstance(document.cells, MultiStateData):
        return document.cells
    _check_listable(cell_data.population(document.cells), "give a rule with fewer states")
    states = cell_data.as_states(document.cells)
    if rule.states > 2:
        return kept(states, (cell for cell, state in states.items() if state < rule.states))
    alive = range(1, document.rule.states, 2) if has_markers(document.rule) else (1,)
    return frozenset(cell for cell, state in states.items() if state in alive)


def left_out(count: int, rule: Rule) -> str:
    """What to say of the cells that `in_states_of` leaves out."""
    return (
        f"{rule} has no state above {rule.states - 1}, so {brief(count)} of the cells are left out."
    )


def random_area(grid: Grid, view: Box) -> Box:
    """The whole board; failing that, as much of the middle of the view as Random fills."""
    if grid.box is not None and grid.width * grid.height <= MAX_RANDOM_BOARD_CELLS:
        return grid.box
    left, top = grid.corner
    x, width = _random_span(view.x, view.width, left, grid.width)
    y, height = _random_span(view.y, view.height, top, grid.height)
    return Box(x, y, width, height)


def random_fill(area: Box, rule: Rule, state: int) -> Document:
    fill, count = random_strips(area), planes.plane_count(state + 1)
    in_state = planes.Planes(tuple(fill if planes.is_in(state, n) else [] for n in range(count)))
    return Document(fill if state == 1 else in_state, rule, labels=Labels("Random soup"))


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
