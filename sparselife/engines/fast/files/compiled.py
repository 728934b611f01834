"""Reading and spelling runs and macrocell lines, and sorting strips."""

from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE
from sparselife.cells.quadtree import NODE_WORDS
from sparselife.engines.fast.batches import STRIP_BITS, STRIP_WORDS
from sparselife.engines.fast.compiled import put_strip, strip_at
from sparselife.engines.fast.files.arrays import (
    LONGEST_RUN,
    RADIX_BITS,
    Nodes,
    RunReader,
    RunTotals,
    RunWriter,
    Sorting,
    Text,
)
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import bit_length, lowest_bit

_ZERO, _NINE, _NEWLINE, _ROW_END = b"09\n$"
_DEAD, _LIVE, _END = b"bo!"


@exported
def total_runs(totals: RunTotals, text: Text) -> int:
    """Add a block to the totals, and return how many runs of live cells it has.

    The characters of a soup cannot be predicted, so this multiplies where it might branch.
    """
    count, population, extent = totals.count, totals.population, totals.extent
    slow_runs, most_slow_runs = totals.slow_runs, totals.most_slow_runs
    per_cell = totals.slow_runs_per_cell
    unusual = live_runs = 0
    for at in range(text.length):
        character = text.characters[at]
        is_digit = (character >= _ZERO) & (character <= _NINE)
        is_live = character == _LIVE
        length = max(count, 1) * (1 - is_digit)
        live_runs += is_live
        population += length * is_live
        extent += length
        slow_runs += (length > 9) + 2 * (character == _ROW_END) - per_cell * length * is_live
        most_slow_runs = max(most_slow_runs, slow_runs)
        count = (10 * count + character - _ZERO) * is_digit
        unusual |= is_digit & (count == 0) | (count > LONGEST_RUN)
    totals.count, totals.population, totals.extent = count, population, extent
    totals.slow_runs, totals.most_slow_runs, totals.unusual = slow_runs, most_slow_runs, unusual
    return live_runs


@exported
def expand_runs(reader: RunReader, text: Text) -> int:
    """Turn a block that `total_runs` has passed into strips, and return how many."""
    reader.used = 0
    count, x = reader.count, reader.x
    start, bits = x, 0  # the strip being filled
    for at in range(text.length):
        character = text.characters[at]
        is_digit = (character >= _ZERO) & (character <= _NINE)
        length = max(count, 1) * (1 - is_digit)
        count = (10 * count + character - _ZERO) * is_digit
        if character == _ROW_END:
            _add_strip(reader, start, bits)
            reader.y += length
            x = start = bits = 0
        elif x + length - start < STRIP_BITS:
            bits |= ((1 << length) - 1) * (character == _LIVE) << x - start
            x += length
        else:
            x += length
            if character == _LIVE:
                while x - start >= STRIP_BITS:  # the run fills the rest of this strip
                    _add_strip(reader, start, bits | (1 << STRIP_BITS) - (1 << x - length - start))
                    start, bits = start + STRIP_BITS, 0
                    length = x - start
                bits = (1 << length) - 1
            else:
                _add_strip(reader, start, bits)
                start, bits = x, 0
    _add_strip(reader, start, bits)
    reader.count, reader.x = count, x
    return reader.used


@compiled
def _add_strip(reader: RunReader, x: int, bits: int) -> None:
    if bits:
        put_strip(reader.strips, reader.used, x, reader.y, bits)
        reader.used += 1
        reader.left = min(reader.left, x + lowest_bit(bits))
        reader.right = max(reader.right, x + bit_length(bits) - 1)
        reader.top, reader.bottom = min(reader.top, reader.y), reader.y


@compiled
def _digit(sorting: Sorting, strip: int) -> int:
    value: int = sorting.strips[strip * STRIP_WORDS + sorting.coordinate] - sorting.least
    return value >> sorting.shift & (1 << RADIX_BITS) - 1


@exported
def count_digits(sorting: Sorting, first: int, last: int) -> int:
    for strip in range(first, last):
        sorting.places[_digit(sorting, strip)] += 1
    return 0


@exported
def place_strips(sorting: Sorting, first: int, last: int) -> int:
    for strip in range(first, last):
        digit = _digit(sorting, strip)
        x, y, bits = strip_at(sorting.strips, strip)
        put_strip(sorting.sorted, sorting.places[digit], x, y, bits)
        sorting.places[digit] += 1
    return 0


@exported
def spell_strips(writer: RunWriter, text: Text, first: int, last: int) -> int:
    for strip in range(first, last):
        x, y, bits = strip_at(writer.strips, strip)
        same_row = writer.held != 0 and y == writer.held_y
        passed = min(x - writer.held_x, STRIP_BITS) if same_row else STRIP_BITS
        _spell_bits(writer, text, writer.held & (1 << passed) - 1)
        writer.held = writer.held >> passed | bits
        writer.held_x, writer.held_y = x, y
    return 0


@exported
def end_runs(writer: RunWriter, text: Text) -> int:
    _spell_bits(writer, text, writer.held)
    _put_run(text, writer.live, _LIVE)
    _put_run(text, 1, _END)
    _put(text, _NEWLINE)
    return 0


@compiled
def _spell_bits(writer: RunWriter, text: Text, bits: int) -> None:
    x, y = writer.held_x, writer.held_y
    while bits:
        x += lowest_bit(bits)
        bits >>= lowest_bit(bits)
        if x != writer.x or y != writer.y:
            _put_run(text, writer.live, _LIVE)
            _put_run(text, y - writer.y, _ROW_END)
            _put_run(text, x - (writer.x if y == writer.y else writer.left), _DEAD)
            writer.live = 0
        length = lowest_bit(~bits)
        x, bits = x + length, bits >> length
        writer.live, writer.x, writer.y = writer.live + length, x, y


@compiled
def _put_run(text: Text, count: int, tag: int) -> None:
    if count:
        digits = _width_of(count) * (count > 1)
        if text.column + digits >= text.line_length:
            _put(text, _NEWLINE)
            text.column = 0
        text.column += digits + 1
        _put_number(text, count, digits)
        _put(text, tag)


@compiled
def _put(text: Text, character: int) -> None:
    text.characters[text.length] = character
    text.length += 1


@compiled
def _width_of(number: int) -> int:
    digits = 1
    while number > 9:
        number, digits = number // 10, digits + 1
    return digits


@compiled
def _put_number(text: Text, number: int, digits: int) -> None:
    """Write a number in its `_width_of` digits. With none, the next character overwrites it."""
    start, at = text.length, text.length + digits
    text.length = at
    while number > 9:
        at -= 1
        text.characters[at] = _ZERO + number % 10
        number //= 10
    text.characters[start] = _ZERO + number


# Macrocell

_DOT, _STAR, _SPACE = b".* "
_ROW = (1 << LEAF_SIDE) - 1

_MOST_DIGITS = 12


@exported
def parse_nodes(nodes: Nodes, text: Text) -> int:
    """Add a node for each line, and return whether all were plain. The last line has its end."""
    at = 0
    while at < text.length:
        row = nodes.count * NODE_WORDS
        if _ZERO <= text.characters[at] <= _NINE:
            at = _parse_branch(nodes, text, at, row)
        else:
            at = _parse_leaf(nodes, text, at, row)
        if not at:
            return 0
        nodes.count += 1
    return 1


@compiled
def _parse_leaf(nodes: Nodes, text: Text, at: int, row: int) -> int:
    """Return where the next line starts, or 0 if this is not a leaf with a live cell."""
    x = y = bits = 0
    while text.characters[at] != _NEWLINE:
        character = text.characters[at]
        is_cell, is_end = (character == _DOT) | (character == _STAR), character == _ROW_END
        if not (y < LEAF_SIDE) & (is_end | is_cell & (x < LEAF_SIDE)):
            return 0
        bits |= (character == _STAR) * (1 << y * LEAF_SIDE + x % LEAF_SIDE)
        x, y, at = (x + 1) * is_cell, y + is_end, at + 1
    nodes.rows[row], nodes.rows[row + 1] = LEAF_LEVEL, bits
    return at + 1 if bits else 0


@compiled
def _parse_branch(nodes: Nodes, text: Text, at: int, row: int) -> int:
    """Return where the next line starts, or 0 if this is not a sound node with a live cell."""
    occupied = 0
    for word in range(NODE_WORDS):
        start, number = at, 0
        while _ZERO <= text.characters[at] <= _NINE and at - start < _MOST_DIGITS:
            number, at = 10 * number + text.characters[at] - _ZERO, at + 1
        if at == start or text.characters[at] != (_SPACE if word < NODE_WORDS - 1 else _NEWLINE):
            return 0
        if word and number:
            if number >= nodes.count or nodes.rows[number * NODE_WORDS] != nodes.rows[row] - 1:
                return 0
            nodes.has_parent[number] = occupied = 1
        nodes.rows[row + word], at = number, at + 1
    return at if occupied and nodes.rows[row] <= nodes.max_level else 0


@exported
def spell_nodes(nodes: Nodes, text: Text, first: int, last: int) -> int:
    for node in range(first, last):
        row = node * NODE_WORDS
        if nodes.rows[row] == LEAF_LEVEL:
            bits = nodes.rows[row + 1]
            for y in range((bit_length(bits) + LEAF_SIDE - 1) // LEAF_SIDE):
                cells = bits >> y * LEAF_SIDE & _ROW
                for x in range(bit_length(cells)):
                    _put(text, _DOT + (_STAR - _DOT) * (cells >> x & 1))
                _put(text, _ROW_END)
        else:
            for word in range(row, row + NODE_WORDS):
                if word > row:
                    _put(text, _SPACE)
                _put_number(text, nodes.rows[word], _width_of(nodes.rows[word]))
        _put(text, _NEWLINE)
    return 0
