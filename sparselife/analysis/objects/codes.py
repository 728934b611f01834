"""The apgcode of an object: the shortest encoding of any of its phases, in any orientation.

There may be thousands. But the length of one depends only on which columns of each band hold a
cell, which a few operations on rows of bits will show. Only the shortest are then written out.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest

from sparselife.analysis import budget
from sparselife.analysis.objects.orbits import Orbit
from sparselife.formats.apgcode import BAND_HEIGHT, LONGEST_GAP, class_of, encode, spelled_gap
from sparselife.geometry import Cell, Contents, Symmetry, images_of
from sparselife.rule import Rule
from sparselife.support.limits import MAX_APGCODE_LENGTH

_MOST_AREA_PER_CELL = 1_000  # cells that lie more thinly are encoded sooner than measured
_WIDEST_REMEMBERED = 500  # columns


def census_code(orbit: Orbit) -> str:
    """The apgcode or, for an object too big to have one, Catagolue's `ov_` and its class."""
    kind = class_of(orbit.period, len(orbit.phases[0]), orbit.moves)
    return apgcode_of(kind, orbit.phases, orbit.rule) or f"ov_{kind}"


def apgcode_of(kind: str, phases: Iterable[Contents], rule: Rule) -> str | None:
    """Of equally short ones, the first in ASCII order. None if all are too long."""
    prefix = f"x{kind}_"
    shortest, tied = MAX_APGCODE_LENGTH - len(prefix), dict[Hashable, tuple[Contents, Symmetry]]()
    for cells in phases:
        budget.check()
        for length, symmetry, image in _lengths(cells, rule):
            if length < shortest:
                shortest, tied = length, {}
            if length == shortest:
                tied[image] = cells, symmetry
    return min((f"{prefix}{encode(images_of(*each))}" for each in tied.values()), default=None)


def _lengths(cells: Contents, rule: Rule) -> Iterator[tuple[int, Symmetry, Hashable]]:
    """The length in each orientation, with a key that is equal only for equal images.

    Some that are too long are left out.
    """
    if len(cells) > MAX_APGCODE_LENGTH * BAND_HEIGHT:
        return
    places = {(1, 0): [x for x, _ in cells], (0, 1): [y for _, y in cells]}
    frames, spans = _mirror_images(rule), {}
    for a, b in {axis for frame in frames for axis in frame}:
        if (a, b) not in places:  # the third axis of a hexagonal grid
            places[a, b] = [a * x + b * y for x, y in cells]
        least = min(places[a, b])
        spans[a, b] = least, max(places[a, b]) - least + 1
    for (across, down), images in frames.items():
        (left, width), (top, height) = spans[across], spans[down]
        if width * height > _MOST_AREA_PER_CELL * len(cells):
            for symmetry, _, _ in images:
                if encoding := encode(images_of(cells, symmetry)):
                    yield len(encoding), symmetry, encoding
            continue
        rows = [0] * height
        for x, y in zip(places[across], places[down], strict=True):
            rows[y - top] |= 1 << x - left
        orders = tuple(rows), tuple(rows[::-1])
        lengths = _lengths_of_rows(orders[0], width), _lengths_of_rows(orders[1], width)
        for symmetry, from_right, from_bottom in images:
            yield lengths[from_bottom][from_right], symmetry, (orders[from_bottom], from_right)


@lru_cache(maxsize=64)
def _mirror_images(rule: Rule) -> dict[tuple[Cell, Cell], list[tuple[Symmetry, bool, bool]]]:
    """Group the symmetries by the axes that become x and y, noting which of those each reverses."""
    groups = defaultdict(list)
    for a, b, c, d in rule.symmetries:
        across, down = max((a, b), (-a, -b)), max((c, d), (-c, -d))
        groups[across, down].append(((a, b, c, d), across != (a, b), down != (c, d)))
    return groups


def _lengths_of_rows(rows: tuple[int, ...], width: int) -> tuple[int, int]:
    """With the columns read from the left, and from the right."""
    measure = _remembered_lengths if width <= _WIDEST_REMEMBERED else _lengths_of_band
    from_left = from_right = (len(rows) - 1) // BAND_HEIGHT  # a z between each two bands
    for a, b, c, d, e in zip_longest(*[iter(rows)] * BAND_HEIGHT, fillvalue=0):
        if columns := a | b | c | d | e:
            forwards, backwards = measure(columns, width)
            from_left, from_right = from_left + forwards, from_right + backwards
    return from_left, from_right


def _lengths_of_band(columns: int, width: int) -> tuple[int, int]:
    before, after = (columns & -columns).bit_length() - 1, width - columns.bit_length()
    # A longest gap takes two characters. What is left of a gap takes one, or two if it is over 3.
    digits = f"{columns >> before:b}".replace("0" * LONGEST_GAP, "11")
    inner = digits.count("1") + digits.count("10") + digits.count("10000")
    return inner + len(spelled_gap(before)), inner + len(spelled_gap(after))


_remembered_lengths = lru_cache(maxsize=4096)(_lengths_of_band)
