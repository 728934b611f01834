"""Proving that a pattern is a gun.

After one period a gun is itself plus a shot. It is accepted once the shots, each evolving alone,
have accounted for all other cells until the first has turned into spaceships and left, and those
can be shown never to meet the gun or a later shot.

Guns are often drawn without the signals that travel inside them. Such a one recurs all the same,
and is judged once it has filled up.
"""

from sparselife.analysis import encounters
from sparselife.analysis.encounters import Extent
from sparselife.analysis.objects import explain
from sparselife.analysis.orbit import Effort, Placed
from sparselife.engines import create_engine
from sparselife.geometry import Box, Cells, box_between
from sparselife.pieces import INTERACTING, Piece, pieces_of
from sparselife.rule import Rule

_SHIP_EFFORT = Effort(generations=512, cell_steps=100_000)
_SHOT_GROWTH = 8  # a shot that outgrows its gun this many times over is no spaceship
_LATER_SHOTS = 4  # checked for collisions, for each shot that was on its way out at one time
_LEAST_PATIENCE = 2_000  # generations for the first shot to leave
_MOST_LAPS_TO_FILL = 65


def is_gun(cells: Cells, period: int, rule: Rule, limit: int) -> bool | None:
    """Whether the cells recur with this period while ships leave for ever; None if in doubt."""
    laps = max(limit, _LEAST_PATIENCE) // period + 4
    world = create_engine("auto", cells, rule)
    for lap in range(min(laps, _MOST_LAPS_TO_FILL)):
        world.run(period)
        later = world.cells()
        if not cells < later or len(later - cells) > _SHOT_GROWTH * len(cells):
            return False
        worth_trying = lap.bit_count() <= 1  # ever more rarely
        if (
            worth_trying
            and (fires := _fires(cells, later - cells, period, rule, laps)) is not False
        ):
            return fires
        cells = later
    return None


def _fires(gun: Cells, shot: Cells, period: int, rule: Rule, laps: int) -> bool | None:
    """Whether `gun`, which is `gun | shot` after a period, fires that same shot for ever."""
    reach = _reach(gun, period, rule)
    world, first_shot = create_engine("auto", gun | shot, rule), create_engine("auto", shot, rule)
    expected = gun | shot
    for shots in range(2, laps):
        world.run(period)
        first_shot.run(period)
        cells = first_shot.cells()
        if not 0 < len(cells) <= _SHOT_GROWTH * len(gun) or not expected.isdisjoint(cells):
            return False
        expected |= cells
        if world.cells() != expected:
            return False
        if any(cell in reach for cell in cells):
            continue
        ships = explain(pieces_of(cells, INTERACTING), rule, _SHIP_EFFORT)
        if ships is None:
            continue
        if not all(ship.orbit.moves for ship in ships):
            return False
        if all(_has_left(ship, reach) for ship in ships):
            return _never_collide(ships, period, _LATER_SHOTS * shots, rule)
    return None


def _reach(gun: Cells, period: int, rule: Rule) -> Box:
    """A box around all that happens in the first period."""
    world, extents = create_engine("auto", gun, rule), []
    for _ in range(period + 1):
        if box := world.bounds():
            extents.append(_extent(box))
        world.run(1)
    return box_between(*encounters.enclosing(extents))


def _extent(box: Box) -> Extent:
    return box.x, box.y, box.x + box.width - 1, box.y + box.height - 1


def _has_left(ship: Placed, reach: Box) -> bool:
    times = encounters.times_near(_extent(reach), encounters.extent_of(ship), ship.orbit.velocity)
    return times is None or times[1] < 0


def _never_collide(ships: list[Placed], period: int, shots: int, rule: Rule) -> bool:
    """Whether a shot is safe from those that left up to `shots` periods before it."""
    if len({ship.orbit.velocity for ship in ships}) == 1:
        return True  # a single stream, which has been seen to keep its distance
    fleet = [Piece.of(ship.cells_at(age * period)) for age in range(shots) for ship in ships]
    objects = explain(fleet, rule, _SHIP_EFFORT)
    return objects is not None and encounters.first_disturbance(objects) is None
