"""The apgcode of an object: the shortest encoding of any of its phases, in any orientation.

There may be thousands. But the length of one depends only on which columns of each band hold a
cell, which a few operations on rows of bits will show. Only the shortest are then written out.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache, partial
from itertools import compress, zip_longest

from sparselife.formats.apgcode import BAND_HEIGHT, DIGITS, SHORT_GAPS, class_of, layers_of
from sparselife.geometry import (
    Cell,
    Contents,
    States,
    Symmetry,
    corner_of,
    images_of,
    normalized,
    transformed,
)
from sparselife.objects import budget
from sparselife.objects.orbits import Orbit
from sparselife.rule import Rule
from sparselife.support.limits import MAX_APGCODE_LENGTH

Band = tuple[int, ...]  # its rows from the top, each with a bit for each column from the left

MOST_CELLS = MAX_APGCODE_LENGTH * BAND_HEIGHT  # with more, any code would be too long
_LONGEST_GAP = len(SHORT_GAPS) + len(DIGITS) - 1  # that one symbol stands for
_MOST_AREA_PER_CELL = 1_000  # cells that lie more thinly are encoded sooner than measured
_WIDEST_REMEMBERED = 500  # columns


def census_code(orbit: Orbit) -> str:
    """The apgcode or, for an object too big to have one, Catagolue's `ov_` and its class."""
    kind = class_of(orbit.period, len(orbit.phases[0]), orbit.moves)
    phases = orbit.phases[:: orbit.rule.background_period]  # those on one background
    return apgcode_of(kind, phases, orbit.rule) or f"ov_{kind}"


def apgcode_of(kind: str, phases: Iterable[Contents], rule: Rule) -> str | None:
    """Of equally short ones, the first in ASCII order. None if all are too long."""
    prefix = f"x{kind}_"
    shortest, tied = MAX_APGCODE_LENGTH - len(prefix), list[partial[str]]()
    for cells in phases:
        budget.check()
        for length, spell in _encodings(cells, rule):
            if length < shortest:
                shortest, tied = length, []
            if length == shortest:
                tied.append(spell)
    return min((prefix + spell() for spell in tied), default=None)


def _encodings(cells: Contents, rule: Rule) -> Iterator[tuple[int, partial[str]]]:
    """The length of each orientation's, and how to get it. Some that are too long are left out."""
    if len(cells) > MOST_CELLS:
        return
    if isinstance(cells, States) and max(cells.values()) > 1:
        for symmetry in rule.symmetries:
            layers = layers_of(normalized(transformed(cells, symmetry)), rule.states)
            if all(codes := [encode(layer, (0, 0)) for layer in layers]):
                yield len(encoding := "_".join(map(str, codes))), partial(str, encoding)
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
                if code := encode(images_of(cells, symmetry)):
                    yield len(code), partial(str, code)
            continue
        rows = [0] * height
        for x, y in zip(places[across], places[down], strict=True):
            rows[y - top] |= 1 << x - left
        bands = _bands(rows), _bands(rows[::-1])
        lengths = _lengths(bands[0], width), _lengths(bands[1], width)
        for _, from_right, from_bottom in images:
            spell = partial(_spelled, bands[from_bottom], width, from_right)
            yield lengths[from_bottom][from_right], spell


@lru_cache(maxsize=64)
def _mirror_images(rule: Rule) -> dict[tuple[Cell, Cell], list[tuple[Symmetry, bool, bool]]]:
    """Group the symmetries by the axes that become x and y, noting which of those each reverses."""
    groups = defaultdict(list)
    for a, b, c, d in rule.symmetries:
        across, down = max((a, b), (-a, -b)), max((c, d), (-c, -d))
        groups[across, down].append(((a, b, c, d), across != (a, b), down != (c, d)))
    return groups


def _bands(rows: list[int]) -> list[Band]:
    return list(zip_longest(*[iter(rows)] * BAND_HEIGHT, fillvalue=0))


def _lengths(bands: list[Band], width: int) -> tuple[int, int]:
    """With the columns read from the left, and from the right."""
    measure = _remembered_lengths if width <= _WIDEST_REMEMBERED else _lengths_of_band
    from_left = from_right = len(bands) - 1  # a z between each two bands
    for a, b, c, d, e in bands:
        if columns := a | b | c | d | e:
            forwards, backwards = measure(columns, width)
            from_left, from_right = from_left + forwards, from_right + backwards
    return from_left, from_right


def _lengths_of_band(columns: int, width: int) -> tuple[int, int]:
    before, after = (columns & -columns).bit_length() - 1, width - columns.bit_length()
    # A longest gap takes two characters. What is left of a gap takes one, or two if it is over 3.
    digits = f"{columns >> before:b}".replace("0" * _LONGEST_GAP, "11")
    inner = digits.count("1") + digits.count("10") + digits.count("10000")
    return inner + len(_spelled_gap(before)), inner + len(_spelled_gap(after))


def encode(cells: Collection[Cell], corner: Cell | None = None) -> str | None:
    """What follows the underscore, for this one orientation; None if it would be too long."""
    if len(cells) > MOST_CELLS:
        return None
    left, top = corner or corner_of(cells)
    bands: dict[int, dict[int, int]] = defaultdict(dict)
    for x, y in cells:
        columns = bands[(y - top) // BAND_HEIGHT]
        columns[x - left] = columns.get(x - left, 0) | 1 << (y - top) % BAND_HEIGHT
    code, at_band = "", 0
    for band, columns in sorted(bands.items()):
        if len(code) + band - at_band + max(columns) // _LONGEST_GAP > MAX_APGCODE_LENGTH:
            return None
        code += "z" * (band - at_band) + _spelled_columns(sorted(columns.items()))
        at_band = band
    return (code or "0") if len(code) <= MAX_APGCODE_LENGTH else None


def _spelled_columns(columns: Iterable[tuple[int, int]]) -> str:
    """From the x and the bits of each column that has a cell, from left to right."""
    code, at_x = "", 0
    for x, column in columns:
        code += _spelled_gap(x - at_x) + DIGITS[column]
        at_x = x + 1
    return code


@lru_cache(maxsize=1024)
def _spelled_gap(width: int) -> str:
    longest, rest = divmod(width, _LONGEST_GAP)
    extra = rest - len(SHORT_GAPS)
    return "yz" * longest + (SHORT_GAPS[rest] if extra < 0 else "y" + DIGITS[extra])


def _spelled(bands: list[Band], width: int, from_right: bool) -> str:
    spell = _remembered_band if width <= _WIDEST_REMEMBERED else _spelled_band
    return "z".join([spell(band, width, from_right) for band in bands])


def _spelled_band(band: Band, width: int, from_right: bool) -> str:
    # Read as hexadecimal, binary digits with a 0 between each two give each column a byte.
    bits = sum(int("0".join(f"{row:b}"), 16) << y for y, row in enumerate(band))
    columns = bits.to_bytes(width, "big" if from_right else "little")
    return _spelled_columns(compress(enumerate(columns), columns))


_remembered_lengths = lru_cache(maxsize=4096)(_lengths_of_band)
_remembered_band = lru_cache(maxsize=4096)(_spelled_band)
