"""Size limits, and the checks on numbers that users give us."""

import math
import operator
from typing import SupportsIndex, cast

from sparselife.errors import Advice, LimitError

MAX_PATTERN_CELLS = 20_000_000
MAX_LISTED_CELLS = 100_000_000  # in a file that lists its cells, on the way to or from a Universe
MAX_MATRIX_CELLS = 100_000_000  # live or dead, wherever empty space is not free
MAX_PICTURE_PIXELS = 64_000_000
MAX_PICTURE_SIDE = 65_535  # the most that a GIF can state
MAX_FRAMES = 10_000
MAX_ANIMATION_PIXELS = 2_000_000_000  # over all frames
MAX_SAMPLES = 10_000_000  # in one list of populations
MAX_HISTORY_FRAMES = 1_000_000
MAX_HISTORY_CELLS = 2_000_000_000  # live or dead, over all frames
MAX_FILE_BYTES = 1 << 30  # gzipped or inflated
FILE_LIMIT = f"{MAX_FILE_BYTES >> 30} GiB"
MAX_STATES = 256  # of a rule, so that a state is a byte
MAX_RADIUS = 500  # of a Larger than Life rule, as in Golly
MAX_CANDIDATES, MAX_TERMS = 20_000_000, 200_000_000  # in one pure Python step of such a rule
MAX_RULE_STRING = 2_000  # characters
MAX_RULE_BYTES = 16 << 20  # of a rule file
MAX_RULE_LINES = 200_000
MAX_RULE_BRANCHES = 32_000_000  # in all the nodes made on the way to its tree
MAX_RULE_CALLS = 20_000_000  # of a function that gives a rule
MAX_RULE_STEPS = 10_000_000  # of the work on a table, each about a microsecond
MAX_DIGITS = 1_000
MAX_APGCODE_LENGTH = 10_000

_LONGEST_EXACT = 10**24


def brief(number: int) -> str:
    """Spell a number of any size for a message: exactly if it is short, else as 1.23e+45."""
    if abs(number) < _LONGEST_EXACT:
        return f"{number:,}"
    exponent = int(math.log10(abs(number)))
    mantissa, _, carry = f"{number / 10**exponent:.2e}".partition("e")
    return f"{mantissa}e+{exponent + int(carry)}"


def integer(value: object, name: str, *, minimum: int | None = None) -> int:
    """Return an argument as a plain int, or raise an error that names it."""
    try:
        number = int(operator.index(cast(SupportsIndex, value)))
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r:.60}") from None
    if minimum is not None and number < minimum:
        raise ValueError(f"{name} must be at least {minimum}, not {brief(number)}")
    return number


def check_pattern_size(population: int) -> None:
    if population > MAX_PATTERN_CELLS:
        raise LimitError(
            f"too many live cells for a Pattern: {brief(population)}, and the limit is "
            f"{brief(MAX_PATTERN_CELLS)}",
            advice=Advice.UNIVERSE,
        )


def check_matrix_size(width: int, height: int) -> None:
    if max(width, 1) * max(height, 1) > MAX_MATRIX_CELLS:
        raise LimitError(
            f"a {brief(width)} x {brief(height)} rectangle has more than "
            f"{brief(MAX_MATRIX_CELLS)} cells; choose a smaller one"
        )


def check_picture_size(width: int, height: int) -> None:
    if width * height > MAX_PICTURE_PIXELS or max(width, height) > MAX_PICTURE_SIDE:
        raise LimitError(
            f"a picture of {brief(width)} x {brief(height)} pixels is too large: the limits are "
            f"{brief(MAX_PICTURE_PIXELS)} pixels and {brief(MAX_PICTURE_SIDE)} on a side; "
            "choose a smaller box or scale, or leave the scale out"
        )
