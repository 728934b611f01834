"""The canonical apgcode of an object, under the symmetries that its rule has."""

import re
from collections.abc import Iterable

from sparselife.analysis.objects.encodings import shortest_encoding
from sparselife.analysis.objects.orbits import Effort, Orbit, orbit_of
from sparselife.errors import RuleError
from sparselife.formats import apgcode
from sparselife.geometry import Contents, normalized
from sparselife.rule import Rule
from sparselife.support.limits import MAX_APGCODE_LENGTH

_CODE = re.compile(r"x(?:s[0-9]+|[pq](?P<period>[0-9]{1,9}))_(?P<cells>(?:y[0-9a-z]|[0-9a-xz])+)")
_MOST_CELL_STEPS = 4_000_000  # more than a census spends on one object


def require_unbounded(rule: Rule, task: str) -> None:
    if rule.grid.bounded:
        raise RuleError(f"{task} needs an unbounded grid, and {rule} has a bounded one")


def apgcode_of(kind: str, phases: Iterable[Contents], rule: Rule) -> str | None:
    encoding = shortest_encoding(map(frozenset, phases), rule)
    code = f"x{kind}_{encoding}"
    return code if encoding and len(code) <= MAX_APGCODE_LENGTH else None


def census_code(orbit: Orbit) -> str:
    """The apgcode or, for an object too big to have one, Catagolue's `ov_` and its class."""
    kind = apgcode.class_of(orbit.period, len(orbit.phases[0]), orbit.moves)
    return apgcode_of(kind, orbit.phases, orbit.rule) or f"ov_{kind}"


def canonical(code: str, rule: Rule) -> str:
    """The census code of the object that `code` shows, however turned; itself if it shows none."""
    parts = _CODE.fullmatch(code)
    if not parts or not (cells := apgcode.decode(parts["cells"])):
        return code
    effort = Effort(int(parts["period"] or 1), _MOST_CELL_STEPS)
    orbit = orbit_of(normalized(cells), rule, effort)
    return code if orbit is None else census_code(orbit)
