"""Tables and trees, against interpreters that follow the format's description word for word."""

import random
from itertools import permutations, product

import pytest

import sparselife as sl
from benchmarks.random_rules import NEIGHBOURHOODS, random_table, random_tree
from sparselife.geometry import HEXAGONAL_SYMMETRIES, SYMMETRIES
from sparselife.rules.files import reading, section

C, N, NE, E, SE = (0, 0), (0, -1), (1, -1), (1, 0), (1, 1)
S, SW, W, NW = (0, 1), (-1, 1), (-1, 0), (-1, -1)
CELLS = (C, N, NE, E, SE, S, SW, W, NW)
RINGS = {
    "vonNeumann": (N, E, S, W),
    "Moore": CELLS[1:],
    "hexagonal": (N, E, SE, S, W, NW),
    "oneDimensional": (W, E),
}
HEAD = "@RULE Test\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"
TABLE = HEAD + "var a={1,2}\n0,a,0,0,0,a\n1,2,0,0,0,2\n"
TREE_HEAD = "@RULE Test\n@TREE\nnum_states=3\nnum_neighbors=4\nnum_nodes=5\n"
TREE = TREE_HEAD + "1 0 2 1\n2 0 0 0\n3 1 1 1\n4 2 2 2\n5 3 3 3\n"


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "Test.rule"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return sl.Rule.load(path)

    return load


def next_state(rule, around):
    tree = rule.transitions.tree
    return tree.outcome(around[cell] for cell in tree.offsets)


def neighbourhoods(rng, states, count):
    return [dict(zip(CELLS, rng.choices(range(states), k=9), strict=True)) for _ in range(count)]


def readings(ring, symmetry):
    if symmetry == "permute":
        return set(permutations(ring))
    turns = int(symmetry[6]) if symmetry.startswith("rotate") else 1
    turned = [ring[n:] + ring[:n] for n in range(0, len(ring), len(ring) // turns)]
    mirrored = [r[::-1] if len(r) == 2 else (r[0], *r[:0:-1]) for r in turned]
    return turned + mirrored if "reflect" in symmetry else turned


def first_match(text, neighbourhood, symmetry, around):
    variables = {}
    rings = readings(tuple(around[cell] for cell in RINGS[neighbourhood]), symmetry)
    for line in text.splitlines()[4:]:
        if line.startswith("var"):
            name, _, members = line[4:].partition("=")
            variables[name] = [int(state) for state in members.strip("{}").split(",")]
            continue
        entries = line.split(",")
        bound = sorted({e for e in entries if e in variables and entries.count(e) > 1})[::-1]
        for values in product(*(variables[name] for name in bound)):
            fixed = variables | {name: [value] for name, value in zip(bound, values, strict=True)}
            centre, *allowed, outcome = (fixed.get(e) or [int(e)] for e in entries)
            if around[C] in centre and any(all(map(list.__contains__, allowed, r)) for r in rings):
                return outcome[0]
    return around[C]


@pytest.mark.parametrize(
    ("neighbourhood", "symmetry"),
    [(name, symmetry) for name, (_, known) in NEIGHBOURHOODS.items() for symmetry in known],
)
def test_the_first_line_to_match_counts(load, neighbourhood, symmetry):
    rng = random.Random(neighbourhood + symmetry)
    slow = (neighbourhood, symmetry) == ("Moore", "permute")
    for _ in range(3):
        text = random_table(rng, neighbourhood, symmetry)
        rule = load(f"@RULE Test\n{text}")
        for around in neighbourhoods(rng, rule.states, 6 if slow else 40):
            assert next_state(rule, around) == first_match(text, neighbourhood, symmetry, around)


@pytest.mark.parametrize("order", [(N, W, E, S, C), (NW, NE, SW, SE, N, W, E, S, C)])
def test_a_tree_is_walked_in_gollys_order(load, order):
    rng = random.Random(len(order))
    for _ in range(4):
        text = random_tree(rng, len(order) - 1)
        nodes = [[int(word) for word in line.split()[1:]] for line in text.splitlines()[4:]]
        rule = load(f"@RULE Test\n{text}")
        for around in neighbourhoods(rng, rule.states, 50):
            node = -1
            for cell in order:
                node = nodes[node][around[cell]]
            assert next_state(rule, around) == node


def test_a_table_of_a_built_in_rule_equals_it(load):
    head = "@RULE Brain\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\n"
    lines = "0,1,1" + ",{0,2}" * 6 + ",1\n1" + ",{0,1,2}" * 8 + ",2\n2" + ",{0,1,2}" * 8 + ",0"
    rule = load(head + lines)
    assert (rule, str(rule)) == (sl.Rule.parse("/2/3"), "Brain")


def test_a_two_state_rule_gets_its_rule_string(load):
    assert str(load(HEAD.replace(":3", ":2") + "010001\n100000")) == "B1/S1234V"


def test_permute_takes_eight_different_conditions(load):
    head = "@RULE Test\n@TABLE\nn_states:9\nneighborhood:Moore\nsymmetries:permute\n"
    rule = load(head + "0123456781\n0876543212")
    assert next_state(rule, dict(zip(CELLS, (0, 3, 1, 8, 2, 7, 4, 6, 5), strict=True))) == 1
    assert next_state(rule, dict(zip(CELLS, (0, 3, 1, 8, 2, 7, 4, 6, 6), strict=True))) == 0


@pytest.mark.parametrize(
    ("neighbourhood", "symmetry", "line", "count"),
    [
        ("vonNeumann", "none", "012001", 1),
        ("vonNeumann", "none", "010001", 2),
        ("vonNeumann", "none", "011111", 8),
        ("vonNeumann", "rotate4", "012001", 4),
        ("Moore", "rotate4", "0100000002", 8),
        ("Moore", "permute", "0120000001", 8),
        ("hexagonal", "rotate6", "01200001", 6),
        ("hexagonal", "rotate6", "01000002", 12),
    ],
)
def test_symmetries_are_those_of_behaviour(load, neighbourhood, symmetry, line, count):
    rule = load(HEAD.replace("vonNeumann", neighbourhood).replace("rotate4", symmetry) + line)
    assert len(rule.symmetries) == count
    for a, b, c, d in (*SYMMETRIES, *HEXAGONAL_SYMMETRIES):
        if (a, b, c, d) in rule.symmetries:
            around = dict(zip((C, *RINGS[neighbourhood]), map(int, line), strict=False))
            turned = {(a * x + b * y, c * x + d * y): state for (x, y), state in around.items()}
            assert next_state(rule, turned) == int(line[-1])


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace("\n", "\r").encode("utf-16"),
        ("From a forum\n" + TABLE.replace("@TABLE", "Renée\n@TABLE  # here")).encode("cp1252"),
        TABLE.replace(":", " : ").replace(",", " , ").replace("vonNeumann", "VONNEUMANN"),
        TABLE.replace("0,a,0,0,0,a", "0 a 0 0 0 a  grows").replace("1,2,0,0,0,2", "120002"),
        TABLE.replace("var a={1,2}", "var a={0}\nvar b{1}\nvar c = 2\nvar a={b,c}"),
        TABLE.replace("@TABLE", "@TREE is slower\n@TABLE") + "@TREE\nx\n@TABLE\ny",
        TABLE.replace("n_states:3\n", "").replace("var", "n_states:3\nvar") + "n_states:3",
    ],
)
def test_ways_to_write_the_same_table(load, text):
    assert load(text) == load(TABLE) != load(HEAD)


def test_what_golly_ignores_is_warned_of(load):
    with pytest.warns(sl.SparseLifeWarning, match="line 8: .* has 7; as in Golly"):
        assert load(TABLE.replace("0,0,0,2", "0,0,0,2,1")) == load(TABLE)
    with pytest.warns(sl.SparseLifeWarning, match="line 9: .*last symmetries"):
        assert load(TABLE + "symmetries:none") == load(TABLE.replace("rotate4", "none"))


def test_colours(load):
    lines = "@COLORS\n0 0 255  255 0 0 blue to red\n0 9 9 300 grey\n# 1 1 1 1\n7 1 1 1\nred\n"
    colours = load(HEAD.replace(":3", ":4") + lines).transitions.colours
    assert colours == {0: (9, 9, 255), 1: (0, 0, 255), 2: (128, 0, 128), 3: (255, 0, 0)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: a rule file starts with @RULE"),
        ("@RULE Test\n@COLORS", "line 1: .* no @TABLE or @TREE"),
        (TABLE.replace("Test", "../x"), "line 1: a rule's name"),
        (TABLE.replace("Test", "a\x1b[2J"), r"line 1: a rule's name .*\\x1b"),
        (TABLE.replace("Test", "B3_S23"), "line 1: .* rule string of another rule"),
        (TABLE.replace(":3", ":257"), "line 3: n_states must be from 2 to 256"),
        (TABLE.replace("vonNeumann", "Margolus"), "line 4: .*one of vonNeumann.*'Margolus'"),
        (TABLE.replace("rotate4", "rotate8"), "line 5: vonNeumann symmetries must be"),
        (TABLE.replace("symmetries:rotate4", ""), "line 6: .* must state 'symmetries:'"),
        ("@RULE Test\n@TABLE", "line 2: .* must state 'n_states:' and"),
        (TABLE.replace("{1,2}", "{1,"), "line 6: expected states"),
        (TABLE.replace("{1,2}", "{1,3}"), "line 6: a state must be from 0 to 2, not '3'"),
        (TABLE + "0,b,0,0,0,1", "line 9: 'b' is no state"),
        (TABLE + "0,1,0", "line 9: a vonNeumann line has 6 entries"),
        (TABLE + "0,1,0,0,0,a", "line 9: the next state is 'a'"),
        (TABLE + "n_states:4", "line 9: n_states cannot change"),
        (TABLE + "000002", "line 2: .* empty space into state 2"),
        (TREE.replace("ors=4", "ors=6"), "line 4: num_neighbors must be 4 or 8"),
        (TREE.replace("num_nodes=5", ""), "line 6: .* must state 'num_nodes='"),
        (TREE.replace("1 0 2 1", "1 0 2"), "line 6: .* 3 branches, not 2"),
        (TREE.replace("1 0 2 1", "1 0 2 3"), "line 6: '3' is no state"),
        (TREE.replace("3 1 1 1", "3 1 0 1"), "line 8: '0' is no earlier node of depth 2"),
        (TREE.replace("5 3 3 3", ""), "line 2: num_nodes is 5, but the tree has 4"),
        (TREE.replace("5 3 3 3", "4 2 2 2"), "line 2: the last node is the root"),
    ],
)
def test_damage_is_named_with_its_line(load, text, message):
    with pytest.raises(sl.RuleError, match=f"Test.rule, {message}"):
        load(text)


@pytest.mark.parametrize(
    ("module", "limit", "text", "message"),
    [
        (reading, "MAX_RULE_BYTES", TABLE, "MiB"),
        (reading, "MAX_RULE_LINES", TABLE, "5 lines"),
        (section, "MAX_RULE_STEPS", TABLE, "line 7: .*5 steps"),
        (section, "MAX_RULE_BRANCHES", TREE, "line 7: .*5 branches"),
    ],
)
def test_limits(load, monkeypatch, module, limit, text, message):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(sl.LimitError, match=message):
        load(text)


def test_bound_variables_without_end_are_refused_before_any_work(load):
    every = ",".join(map(str, range(256)))
    variables = "".join(f"var {name}={{{every}}}\n" for name in "abc")
    with pytest.raises(sl.LimitError, match="line 9"):
        load(HEAD.replace(":3", ":256") + variables + "a,a,b,b,c,c")
