"""The arrays and counters that Python shares with the compiled readers and writers."""

from sparselife.engines.fast.batches import SLICE
from sparselife.engines.jit.struct import BYTE, Bytes, Longs, Struct, zeros

BLOCK = 1 << 16  # characters read in one call

MOST_TEXT = 256  # characters that one strip or node can add to a file

# A coordinate is checked after each block, which cannot overflow an int64 if no run is longer.
LONGEST_RUN = 1 << 40
RADIX_BITS = 11


class Text(Struct):
    characters: Bytes
    length: int
    column: int
    line_length: int


class RunTotals(Struct):
    """What is known of some runs before any memory is spent on their cells."""

    count: int  # the digits so far of an unfinished run
    population: int
    extent: int  # the sum of all counts, which no coordinate can pass
    unusual: int
    slow_runs_per_cell: int
    # Runs that are slow to read in Python, less those that the live cells so far allow. It may be
    # an overcount, which only means that Python decides.
    slow_runs: int
    most_slow_runs: int


class RunReader(Struct):
    strips: Longs  # those of one block
    used: int
    count: int
    x: int
    y: int
    # The bounds so far, both edges included.
    left: int
    right: int
    top: int
    bottom: int


class RunWriter(Struct):
    strips: Longs  # in reading order
    left: int
    # Cells that are not yet in a run, as a strip: the next strip may lie among them.
    held_x: int
    held_y: int
    held: int
    # A run of live cells that is not yet written, as it may go on, and the cell just after it.
    live: int
    x: int
    y: int


class Sorting(Struct):
    """One pass of a radix sort, by some bits of a strip's x or y, counted from `least`."""

    strips: Longs
    sorted: Longs
    places: Longs  # for each value of those bits: how many strips have it, then where they go
    coordinate: int
    least: int
    shift: int


class Nodes(Struct):
    rows: Longs  # as `Quadtree.words` gives them
    count: int
    has_parent: Bytes
    max_level: int


def text_of(block: str) -> Text:
    characters = bytearray(block, "ascii", "replace")
    return Text(characters=characters, length=len(characters))


def blank_text(items: int) -> Text:
    """Room for what one slice of this many strips or nodes becomes."""
    return Text(characters=zeros(min(items, SLICE) * MOST_TEXT, BYTE))


def take_text(text: Text) -> str:
    written, text.length = bytes(text.characters[: text.length]).decode(), 0
    return written
