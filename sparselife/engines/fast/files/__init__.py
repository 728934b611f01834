"""Compiled reading and writing of big RLE and macrocell files.

The readers and writers in `formats/` define each format. These do only the plain case, with the
same result to the byte, and return None for anything else. So every error comes from Python.

Text goes to and from arrays of strips and nodes, with no Python object for any of them. Compiled
code sees a block of text, or a slice of an array, at a time. `arrays` lays out the memory that is
shared with it, and `compiled` holds the inner loops.
"""

from array import array
from collections.abc import Iterator
from itertools import accumulate

from sparselife.cells.data import CellData
from sparselife.cells.planes import Planes
from sparselife.cells.quadtree import NODE_WORDS, Quadtree
from sparselife.engines import registry
from sparselife.engines.contract import Settings
from sparselife.engines.fast.batches import (
    FARTHEST_LEVEL,
    STRIP_BITS,
    STRIP_WORDS,
    X,
    Y,
    joined,
    slices,
)
from sparselife.engines.fast.files import arrays
from sparselife.engines.fast.files.arrays import BLOCK, blank_text, take_text, text_of
from sparselife.engines.fast.trees import is_near, words_of
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import LONG, zeros
from sparselife.errors import LimitError
from sparselife.geometry import Box, box_between
from sparselife.rule import CONWAY
from sparselife.support import machine

_FARTHEST = 1 << FARTHEST_LEVEL


def read_runs(
    runs: str, max_cells: int, free_slow_runs: int, slow_runs_per_cell: int
) -> Planes | None:
    """The cells of `b`, `o` and `$` runs, if they are clearly within these limits."""
    native, starts = library.loaded["tiles"], range(0, len(runs), BLOCK)
    totals, most_strips = arrays.RunTotals(slow_runs_per_cell=slow_runs_per_cell), 0
    for start in starts:
        before = totals.population
        live_runs = native.total_runs(totals, text_of(runs[start : start + BLOCK]))
        if totals.unusual or totals.extent >= _FARTHEST or totals.population > max_cells:
            return None
        # Each end of a run may be in a strip of its own.
        most_strips = max(most_strips, 2 * live_runs + (totals.population - before) // STRIP_BITS)
    if not totals.population or totals.most_slow_runs > free_slow_runs:
        return None
    strips, words = zeros(most_strips * STRIP_WORDS, LONG), array(LONG)
    reader = arrays.RunReader(strips=strips, left=_FARTHEST, top=_FARTHEST)
    for start in starts:
        used = native.expand_runs(reader, text_of(runs[start : start + BLOCK]))
        words.frombytes(strips[: used * STRIP_WORDS].tobytes())
    box = box_between(reader.left, reader.top, reader.right, reader.bottom)
    return Planes.from_words([words], totals.population, box)


def write_runs(cells: CellData, box: Box, line_length: int) -> Iterator[str] | None:
    """The lines of RLE, through the closing `!`, for cells whose bounds are `box`."""
    if not box.width or not is_near(box):
        return None
    words = _words_of_tree(cells) if isinstance(cells, Quadtree) else words_of(cells)
    if words is None:
        return None
    return _lines(_in_reading_order(memoryview(words), box), box, line_length)


def _words_of_tree(tree: Quadtree) -> "array[int] | None":
    if not registry.prepare(registry.HASHLIFE, CONWAY):
        return None
    from sparselife.engines.fast.hashlife.engine import HashLifeEngine

    try:
        engine = HashLifeEngine(tree, Settings(CONWAY, 1, machine.default_max_memory()))
    except LimitError:
        return None
    return joined(engine.batches())


def _in_reading_order(strips: memoryview, box: Box) -> memoryview:
    native, count = library.loaded["tiles"], len(strips) // STRIP_WORDS
    spare = zeros(len(strips), LONG)
    # A strip may begin with dead cells, and so to the left of the box.
    sides = ((X, box.x - STRIP_BITS, box.width + STRIP_BITS), (Y, box.y, box.height))
    for coordinate, least, length in sides:
        for shift in range(0, length.bit_length(), arrays.RADIX_BITS):
            sorting = arrays.Sorting(
                strips=strips, sorted=spare, places=zeros(1 << arrays.RADIX_BITS, LONG)
            )
            sorting.coordinate, sorting.least, sorting.shift = coordinate, least, shift
            for first, last in slices(count):
                native.count_digits(sorting, first, last)
            sorting.places = memoryview(array(LONG, accumulate(sorting.places, initial=0)))
            for first, last in slices(count):
                native.place_strips(sorting, first, last)
            strips, spare = spare, strips
    return strips


def _lines(strips: memoryview, box: Box, line_length: int) -> Iterator[str]:
    native, count = library.loaded["tiles"], len(strips) // STRIP_WORDS
    writer, text = arrays.RunWriter(strips=strips, left=box.x, x=box.x, y=box.y), blank_text(count)
    text.line_length = line_length
    for first, last in slices(count):
        native.spell_strips(writer, text, first, last)
        yield take_text(text)
    native.end_runs(writer, text)
    yield take_text(text)


_NODE_BYTES = 8 * NODE_WORDS


def read_nodes(text: str, max_level: int) -> Quadtree | None:
    words, has_parent = array(LONG, bytes(_NODE_BYTES)), bytearray(b"\1")
    start = 0
    while start < len(text):
        end = text.find("\n", start + BLOCK) + 1 or len(text)
        if end - start > BLOCK + arrays.MOST_TEXT:
            return None
        block, start = text[start:end].removesuffix("\n") + "\n", end
        count, lines = len(has_parent), block.count("\n")
        words.frombytes(bytes(lines * _NODE_BYTES))
        has_parent += bytes(lines)
        nodes = arrays.Nodes(rows=words, has_parent=has_parent)
        nodes.count, nodes.max_level = count, max_level
        if not library.loaded["tiles"].parse_nodes(nodes, text_of(block)):
            return None
        del nodes  # the arrays cannot grow while it has a view of them
    # Every node but the root must be used.
    return Quadtree(words) if has_parent.count(0) == 1 else None


def write_nodes(tree: Quadtree) -> Iterator[str]:
    source, text = arrays.Nodes(rows=tree.words()), blank_text(tree.node_count)
    for first, last in slices(tree.node_count):
        library.loaded["tiles"].spell_nodes(source, text, first + 1, last + 1)
        yield take_text(text)
