"""JvN29, Nobili32 and Hutton32."""

import hashlib
import pickle

import numpy as np
import pytest

import sparselife as sl

RIGHT, PULSE, SPECIAL, CONFLUENT = 9, 13, 17, 25


@pytest.mark.parametrize(
    ("name", "states", "digest"),
    [
        ("JvN29", 29, "174e404bb21c0aa0"),
        ("Nobili32", 32, "dd7bf575b562803a"),
        ("Hutton32", 32, "73a0a759e3a7ca5f"),
    ],
)
def test_a_million_neighbourhoods_give_what_bgolly_gave(name, states, digest):
    noise = hashlib.shake_128(name.encode()).digest(1000 * 1000)
    board = np.frombuffer(noise, np.uint8).reshape(1000, 1000) % states
    rule = sl.Rule.parse(name.lower())
    assert (str(rule), rule.states) == (name, states)
    assert pickle.loads(pickle.dumps(rule)) == rule
    following = sl.evolve(board, rule=rule)[1:-1, 1:-1]
    assert hashlib.sha256(following.tobytes()).hexdigest()[:16] == digest


@pytest.mark.parametrize("engine", ["sets", "pyhashlife", "tiles", "hashlife"])
@pytest.mark.parametrize(
    ("bits", "written"), [("10000", RIGHT), ("1011", SPECIAL), ("1111", CONFLUENT)]
)
def test_pulses_spell_a_new_cell(engine, bits, written):
    line = [PULSE if bit == "1" else RIGHT for bit in reversed(bits)]
    later = sl.Pattern.from_rows([line], "JvN29").advance(len(bits), engine=engine)
    assert later.to_rows() == [[RIGHT] * len(bits) + [written]]
