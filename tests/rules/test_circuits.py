"""A rule's circuit gives its table, on every arrangement of a 3x3 neighbourhood."""

import random

import pytest

import sparselife as sl
from sparselife.rules.circuits import AND, AND_NOT, OR, XOR, synthesise

OPERATIONS = {
    AND: lambda left, right: left and right,
    OR: lambda left, right: left or right,
    XOR: lambda left, right: left != right,
    AND_NOT: lambda left, right: left and not right,
}
RULES = ["Life", "HighLife", "Seeds", "Day & Night", "Replicator", "Anneal", "tlife"]
RULES += ["Just Friends", "B2/S34H", "B13/S012V", "B/S", "B/S012345678", "B12345678/S012345678"]


def evaluate(circuit, arrangement):
    signals = [digit == "1" for digit in f"{arrangement:09b}"]
    for operation, left, right in circuit.gates:
        signals.append(OPERATIONS[operation](signals[left], signals[right]))
    return signals[circuit.output]


def table_from(circuit):
    return bytes(evaluate(circuit, arrangement) for arrangement in range(512))


@pytest.mark.parametrize("rule", RULES)
def test_named_rule(rule):
    table = sl.Rule.parse(rule).table
    assert table_from(synthesise(table)) == table


@pytest.mark.no_cover
@pytest.mark.parametrize("share_alive", [0.01, 0.2, 0.5, 0.8, 0.99])
@pytest.mark.parametrize("seed", range(2))
def test_random_table(seed, share_alive):
    rng = random.Random(seed)
    table = bytes([0, *(rng.random() < share_alive for _ in range(511))])  # no rule has B0
    assert table_from(synthesise(table)) == table
