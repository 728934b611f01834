"""The canonical apgcode of an object, under the symmetries that its rule has."""

from collections.abc import Iterable
from functools import lru_cache

from sparselife.analysis.orbit import Orbit
from sparselife.errors import RuleError
from sparselife.formats import apgcode
from sparselife.geometry import SYMMETRIES, Cells, Symmetry, transformed
from sparselife.limits import MAX_APGCODE_LENGTH
from sparselife.neighbourhood import ARRANGEMENTS, turned
from sparselife.rule import Rule


def require_unbounded(rule: Rule, task: str) -> None:
    if rule._grid.bounded:
        raise RuleError(f"{task} needs an unbounded grid, and {rule} has a bounded one")


@lru_cache(maxsize=64)
def symmetries_of(rule: Rule) -> tuple[Symmetry, ...]:
    table = rule._table
    return tuple(
        symmetry
        for symmetry in SYMMETRIES
        if all(table[index] == table[turned(index, symmetry)] for index in range(ARRANGEMENTS))
    )


def shortest_encoding(phases: Iterable[Cells], rule: Rule) -> str | None:
    """Over all phases and orientations: the shortest, and of those the first in ASCII order."""
    encodings = (
        apgcode.encode(transformed(phase, symmetry))
        for phase in phases
        for symmetry in symmetries_of(rule)
    )
    return min(filter(None, encodings), key=lambda text: (len(text), text), default=None)


def class_of(period: int, population: int, moves: bool) -> str:
    """What stands between the x and the underscore."""
    return f"q{period}" if moves else f"p{period}" if period > 1 else f"s{population}"


def apgcode_of(kind: str, phases: Iterable[Cells], rule: Rule) -> str | None:
    encoding = shortest_encoding(phases, rule)
    code = f"x{kind}_{encoding}"
    return code if encoding and len(code) <= MAX_APGCODE_LENGTH else None


def census_code(orbit: Orbit) -> str:
    """The apgcode or, for an object too big to have one, Catagolue's `ov_` and its class."""
    kind = class_of(orbit.period, len(orbit.phases[0]), orbit.moves)
    return apgcode_of(kind, orbit.phases, orbit.rule) or f"ov_{kind}"
