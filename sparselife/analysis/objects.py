"""Explaining a generation as a collection of objects that each repeat alone."""

from collections.abc import Iterable, Sequence

from sparselife.analysis.encounters import Extent, companions, extent_of
from sparselife.analysis.orbit import QUICK, Effort, Placed, orbit_of, place
from sparselife.pieces import Piece
from sparselife.rule import Rule

_REACHES = (3, 5, 8, 12, 16, 24)


def explain(pieces: Sequence[Piece], rule: Rule, effort: Effort) -> list[Placed] | None:
    """Group pieces into objects, or return None if some piece belongs to none.

    A piece that does not repeat alone, such as a queen bee without its blocks, is tried with ever
    more of its surroundings. Objects that stay close to each other are made one, so only objects
    with different velocities can still interact.
    """
    objects, strays = [], []
    for piece in pieces:
        if orbit := orbit_of(piece.shape, rule, QUICK):
            objects.append(Placed(orbit, piece.x, piece.y))
        else:
            strays.append(piece)
    strays.sort(key=lambda piece: (len(piece.shape), piece.y, piece.x, sorted(piece.shape)))
    while True:
        while strays:
            if not _adopt(strays.pop(), objects, strays, rule, effort):
                return None
        pairs = list(companions(objects))
        if not pairs:
            return objects
        groups = _linked_groups(pairs)
        strays = [_joined(_piece(objects[index]) for index in group) for group in groups]
        grouped = set().union(*groups)
        objects = [placed for index, placed in enumerate(objects) if index not in grouped]


def _adopt(
    stray: Piece, objects: list[Placed], strays: list[Piece], rule: Rule, effort: Effort
) -> bool:
    """Grow a stray, out of the two lists, until it is an object. False if it never is."""
    found = place(stray, rule, effort)
    for reach in _REACHES:
        if found:
            break
        box = _box(stray)
        near_objects = [placed for placed in objects if _within(box, extent_of(placed), reach)]
        near_strays = [piece for piece in strays if _within(box, _box(piece), reach)]
        if near_objects or near_strays:
            objects[:] = [placed for placed in objects if placed not in near_objects]
            strays[:] = [piece for piece in strays if piece not in near_strays]
            stray = _joined([stray, *near_strays, *map(_piece, near_objects)])
            found = place(stray, rule, effort)
    if found:
        objects.append(found)
    return found is not None


def explain_as_one(pieces: Sequence[Piece], rule: Rule, effort: Effort) -> list[Placed] | None:
    """Treat all but the spaceships outside it as one object, as a wide glider loop needs."""
    placements = [(piece, place(piece, rule, QUICK)) for piece in pieces]
    core = [piece for piece, placed in placements if not (placed and placed.orbit.moves)]
    if not core:
        return None
    box = _box(_joined(core))
    inside = [piece for piece in pieces if _within(box, _box(piece), 0)]
    outside = [piece for piece in pieces if not _within(box, _box(piece), 0)]
    whole = _joined(inside)
    return explain([whole, *outside], rule, effort) if place(whole, rule, effort) else None


def _linked_groups(pairs: Iterable[tuple[int, int]]) -> list[set[int]]:
    groups: dict[int, set[int]] = {}
    for a, b in pairs:
        small, large = sorted((groups.setdefault(a, {a}), groups.setdefault(b, {b})), key=len)
        if small is not large:
            large |= small
            groups.update(dict.fromkeys(small, large))
    return list({id(group): group for group in groups.values()}.values())


def _within(a: Extent, b: Extent, reach: int) -> bool:
    return all(a[axis] - reach <= b[axis + 2] and b[axis] <= a[axis + 2] + reach for axis in (0, 1))


def _box(piece: Piece) -> Extent:
    shape, x, y = piece
    return x, y, x + max(shape)[0], y + max(row for _, row in shape)


def _piece(placed: Placed) -> Piece:
    return Piece(placed.orbit.phases[0], placed.x, placed.y)


def _joined(pieces: Iterable[Piece]) -> Piece:
    return Piece.of(cell for piece in pieces for cell in piece.cells)
