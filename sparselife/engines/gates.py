"""A generation by logic gates, on cells that are the bits of an int or of a NumPy array.

The cells lie row after row, `stride` apart. Shifting them lays each cell's neighbour on top of it,
and gates on those shifted copies then apply the rule to every cell together.
"""

import re
from collections.abc import Callable
from functools import lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple, cast

from sparselife.rule import CONWAY
from sparselife.rules.neighbourhoods import NEIGHBOURHOOD

Step = Callable[[Any, int], Any]  # cells in rows of some stride, one generation on

QUICK, CAREFUL = 0, 1_500  # efforts at a small circuit: about 1 ms, and 25 ms


class Spelling(NamedTuple):
    """How to bring each cell the one to its west, itself and the one to its east; and likewise
    from the north to the south."""

    across: tuple[str, str, str]
    down: tuple[str, str, str]


# An int is only ever shifted left, so its cells come out one down and one across.
OF_INTS = Spelling(("{} << 2", "{} << 1", "{}"), ("{} << two_rows", "{} << stride", "{}"))
# An array comes out without its first and last `stride + 1` items.
OF_ARRAYS = Spelling(
    ("{}[:-2]", "{}[1:-1]", "{}[2:]"), ("{}[:-two_rows]", "{}[stride:-stride]", "{}[two_rows:]")
)


def _conway(east: int, stride: int) -> int:
    """What `_written_out` makes for any other rule."""
    centre, west = east << 1, east << 2
    # In binary, how many are alive of the two cells beside each cell, and of all three in its row.
    beside_1, beside_2 = east ^ west, east & west
    below_1, below_2 = beside_1 ^ centre, beside_2 | beside_1 & centre
    above_1, above_2 = below_1 << (two_rows := stride + stride), below_2 << two_rows
    centre, beside_1, beside_2 = centre << stride, beside_1 << stride, beside_2 << stride
    odd = above_1 ^ below_1
    ones, carry = odd ^ beside_1, above_1 & below_1 | odd & beside_1
    # Two or three neighbours means exactly one of the four twos.
    one_two = (above_2 ^ below_2 ^ beside_2 ^ carry) & ((above_2 | below_2) ^ (beside_2 | carry))
    return one_two & (ones | centre)


@lru_cache(maxsize=256)
def stepper(table: bytes, effort: int = CAREFUL, spelling: Spelling = OF_INTS) -> Step:
    if table == CONWAY.table and spelling is OF_INTS:
        return _conway
    names: dict[str, Any] = {"__name__": __name__}
    exec(_written_out(table, effort, spelling), names)  # twice as fast as a loop over the gates
    return cast(Step, names["generation"])


def _written_out(table: bytes, effort: int, spelling: Spelling) -> str:
    from sparselife.rules.circuits import AND, AND_NOT, INPUTS, OR, XOR, synthesise

    gates = {AND: "{0} & {1}", OR: "{0} | {1}", XOR: "{0} ^ {1}", AND_NOT: "{0} ^ {0} & {1}"}
    circuit, values = synthesise(table, effort), dict[str, str]()

    def named(expression: str) -> str:
        return values.setdefault(expression, f"s{len(values)}")

    def in_place(name: str, row: int | None) -> str:
        return name if row is None else named(spelling.down[row].format(name))

    # A gate on one row's cells is worked out before they are moved, and so once for all three rows.
    needed, signals = circuit.needed(), dict[int, tuple[str, int | None]]()
    for signal in sorted(needed):
        if signal < INPUTS:
            dx, dy, _ = NEIGHBOURHOOD[signal]
            signals[signal] = named(spelling.across[dx + 1].format("cells")), dy + 1
            continue
        gate, *operands = circuit.gates[signal - INPUTS]
        (left, row), (right, other_row) = map(signals.__getitem__, operands)
        if row != other_row:
            left, right, row = in_place(left, row), in_place(right, other_row), None
        signals[signal] = named(gates[gate].format(left, right)), row
    output = in_place(*signals[circuit.output])
    # Each value is dropped after its last use, which keeps the rest in the processor's cache.
    lines, wanted = [f"return {output}"], {output}
    for expression, name in reversed(values.items()):
        if finished := set(re.findall(r"s[0-9]+", expression)) - wanted:
            lines.append(f"del {', '.join(finished)}")
        lines.append(f"{name} = {expression}")
        wanted |= finished
    return "\n ".join(["def generation(cells, stride):", "two_rows = 2 * stride", *lines[::-1]])


def aged(by_table: Any, planes: list[Any]) -> list[Any]:
    """Under Generations, the next cells in each state from 1 up, given what its table says."""
    alive = by_table ^ by_table & reduce(or_, planes[1:])
    return [alive, planes[0] ^ planes[0] & alive, *planes[1:-1]]
