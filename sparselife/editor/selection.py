"""Editing cells in place: strokes, pastes, and what is done to a selected rectangle."""

from collections.abc import Iterable

import attrs

from sparselife import geometry
from sparselife.cells.density import FULL
from sparselife.editor.limits import MAX_SELECTED_CELLS
from sparselife.editor.messages import Refusal
from sparselife.editor.timeline import Timeline
from sparselife.engines.contract import toggled
from sparselife.engines.running import RunningWorld
from sparselife.errors import LimitError
from sparselife.geometry import Box, Cell, Contents, States, Symmetry
from sparselife.multistate import contents_under
from sparselife.support.limits import brief

TURNS: dict[str, Symmetry] = {
    "none": geometry.ROTATIONS[0],
    "right": geometry.ROTATIONS[1],
    "left": geometry.ROTATIONS[3],
    "x": geometry.FLIP_X,
    "y": geometry.FLIP_Y,
}
_SAMPLES = 256  # pixels along the longer side of the picture from which cells are counted


@attrs.frozen
class _Carried:
    """The cells last moved or pasted, so that moving them on does not sweep others along."""

    version: tuple[int, int]
    box: Box
    cells: Contents
    edit: Contents  # toggling it takes them away, and brings back what they covered


class Selections:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._carried: _Carried | None = None

    def paint(self, cells: Iterable[Cell], state: int) -> None:
        """Put the cells that lie on the board in a state: 0 is dead."""
        world = self._timeline.world
        stroke = frozenset(cell for cell in cells if cell in world.grid)
        wanted = stroke if state else frozenset()
        painted = wanted if world.rule.states == 2 else States(dict.fromkeys(wanted, state))
        self._timeline.toggle(toggled(_under(world, stroke), painted))

    def delete(self, box: Box) -> None:
        self._timeline.toggle(cells_in(self._timeline.world, box))

    def paste(self, cells: Contents, box: Box) -> int:
        """Add cells that lie in a box, and return how many fell off the board."""
        world = self._timeline.world
        on_board = geometry.kept(cells, (cell for cell in cells if cell in world.grid))
        self._put(on_board, box, lifted=contents_under(world.rule, frozenset()))
        return len(cells) - len(on_board)

    def move(self, box: Box, turn: Symmetry, dx: int, dy: int) -> Box:
        """Turn a box's cells about its middle, move them, and return where the box is then."""
        world, carried = self._timeline.world, self._carried
        if carried and (carried.version, carried.box) == (self._timeline.version, box):
            cells, lifted = carried.cells, carried.edit
        else:
            cells = lifted = cells_in(world, box)
        placed, target = turned(cells, box, turn)
        placed = geometry.translated(placed, dx, dy)
        if (bounds := geometry.bounds_of(placed)) and not world.grid.holds(bounds):
            raise Refusal("that would put cells off the board")
        target = geometry.moved(target, dx, dy)
        self._put(placed, target, lifted)
        return target

    def _put(self, cells: Contents, box: Box, lifted: Contents) -> None:
        """Toggle `lifted` and lay the cells over what is then there, as one edit."""
        covered = toggled(_under(self._timeline.world, cells), _among(lifted, cells))
        edit = toggled(covered, cells)
        self._timeline.toggle(toggled(lifted, edit))
        self._carried = _Carried(self._timeline.version, box, cells, edit)


def turned(cells: Contents, box: Box, turn: Symmetry) -> tuple[Contents, Box]:
    """Turn cells with their box. Rounding towards 0 brings four quarter turns back to the start."""
    corners = [(box.x, box.y), (box.x + box.width - 1, box.y + box.height - 1)]
    image = geometry.bounds_of(geometry.transformed(frozenset(corners), turn))
    assert image is not None
    slack = box.width - image.width
    shift = slack // 2 if slack > 0 else -(-slack // 2)
    dx, dy = box.x + shift - image.x, box.y - shift - image.y
    cells = geometry.translated(geometry.transformed(cells, turn), dx, dy)
    return cells, geometry.moved(image, dx, dy)


def cells_in(world: RunningWorld, box: Box, most: int = MAX_SELECTED_CELLS) -> Contents:
    """The live cells of a box, unless there are too many. A vast world is never listed to see."""
    if min(world.population(), box.width * box.height) > most:
        side = 1 << (max(box.width, box.height) // _SAMPLES).bit_length()
        squares = sum(density**2 for density in world.density_map(box, side).pixels)
        if squares * side**2 > most * FULL**2:
            raise LimitError(f"that area has too many live cells: the limit is {brief(most)}")
    return world.window(box).contents


def _under(world: RunningWorld, places: Contents) -> Contents:
    """The world's live cells that are in these places."""
    if (bounds := geometry.bounds_of(places)) is None:
        return contents_under(world.rule, frozenset())
    return _among(cells_in(world, bounds, 4 * MAX_SELECTED_CELLS), places)


def _among(cells: Contents, places: Contents) -> Contents:
    if isinstance(cells, States):
        return geometry.kept(cells, cells.keys() & places)
    return cells.intersection(places)
