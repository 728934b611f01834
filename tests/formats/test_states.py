"""Files under rules that have more than two states, or a background that is alive."""

import io
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife import formats
from sparselife.cells.data import CellSet
from sparselife.cells.document import Document
from sparselife.cells.planes import Planes
from sparselife.cells.quadtree import Quadtree
from sparselife.engines import registry
from sparselife.formats import Options
from sparselife.formats.text import runs
from sparselife.geometry import States
from sparselife.sources.collections import parse
from tests.formats.test_reading import RESAVINGS
from tests.formats.test_writing import SAVED, anywhere, blobs, everything

pytestmark = pytest.mark.filterwarnings("error")

GOLLY_RULES = Path("/usr/share/golly/Rules")
FLASHING = "B013568/S01"
SAMPLE = sl.Pattern.from_states(
    {(0, 0): 1, (1, 0): 24, (2, 0): 25, (3, 0): 25, (1, 2): 255}, "345/2/256"
)
SAMPLES = {
    "rle": "x = 4, y = 3, rule = 345/2/256\nAX2pA2$\n.yO!\n",
    "mcell": "#MCell 4.20\n#GAME Generations\n#RULE 345/2/256\n#L AX2aA2$\n#L .jO\n",
    "macrocell": (
        "[M2]\n#R 345/2/256\n1 0 0 1 24\n1 0 0 25 25\n2 0 0 1 2\n1 0 0 0 255\n2 4 0 0 0\n"
        "3 0 3 0 5\n"
    ),
}
STORED = {
    "star-wars": sl.Pattern.from_states({(-2, 5): 3, (-1, 5): 2, (0, 6): 1}, "345/2/4:T30,20"),
    "many-states": SAMPLE,
    "history": sl.Pattern.from_states({(x, -x): x for x in range(1, 7)}, "LifeHistory"),
    "flashing": sl.Pattern([(0, 0), (1, 0), (0, 2)], FLASHING, generation=7),
}


@st.composite
def patterns(draw):
    rule = sl.Rule.parse(draw(st.sampled_from(["/2/3", "WireWorld", "LifeHistory", "2/13/256"])))
    cells = draw(blobs) | draw(st.frozensets(st.tuples(anywhere, anywhere), max_size=4))
    states = {cell: draw(st.integers(1, rule.states - 1)) for cell in sorted(cells)}
    return sl.Pattern.from_states(states, rule)


def solid_tree(level):
    branches = "".join(f"{k}" + f" {k - 1}" * 4 + "\n" for k in range(2, level + 1))
    return "[M2]\n#R /2/3\n1 1 2 2 1\n" + branches


@pytest.mark.parametrize("resaving", RESAVINGS)
@pytest.mark.parametrize("format", SAMPLES)
def test_resaved_file_gives_the_same_states(format, resaving):
    assert sl.loads(RESAVINGS[resaving](SAMPLES[format])) == SAMPLE


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("x = 0, y = 0, rule = /2/3\noBb.2A!", [1, 2, 0, 0, 1, 1]),
        ("x = 0, y = 0, rule = /2/3\nb2o!", [0, 1, 1]),
        ("x = 0, y = 0, rule = /2/20\nBO!", [2, 15]),
        ("x = 0, y = 0, rule = /2/256\nxzy.xAy\nA!", [1, 1, 1, 0, 217, 241]),
        ("x = 0, y = 0, rule = /2/30 pA.B!", [25, 0, 2]),
        ("#R Brian's Brain\n  2B. \n  A!", [2, 2, 0, 1]),
        ("#Life 1.06\n#R /2/3\n1 0", [0, 1]),
        ("[M2]\n#R /2/3\n$$$....*.*$", [1, 0, 1]),
        ("[M2]\n#R /2/3\n1 0 2 0 0", [2]),
        ("[M2]\n#R /2/3\n$$$$$$$.*$\n1 0 0 0 0\n2 2 0 0 0\n3 3 0 0 0\n4 4 1 0 0", [0, 1]),
        ("#MCell\n#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0\n#L BA2C", [2, 1, 3, 3]),
        ("#MCell\n#GAME Rules table\n#RULE 1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1\n#L A.A", [1, 0, 1]),
    ],
)
def test_spellings_of_states(text, states):
    pattern = sl.loads(text)
    assert pattern == sl.Pattern.from_states(
        {(x, 0): state for x, state in enumerate(states) if state}, pattern.rule
    )


HISTORICAL_LIFE = (
    "#MCell\n#GAME Rules table\n"
    "#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("x = 5, y = 1, rule = LifeHistory\nABCDE!", "Life"),
        ("x = 5, y = 1, rule = B36/S23-History:T20,20\n#P 0 0\nABCDE!", "B36/S23:T20,20"),
        ("#MCell\n#GOLLY LifeHistory\n#L ABCDE", "Life"),
        (HISTORICAL_LIFE + "\n#L ABCDE", "Life"),
        (HISTORICAL_LIFE + ",\n#RULE 0,3\n#L ABEHC", "Life"),
    ],
)
def test_history_keeps_its_states_unless_told(text, rule, tmp_path):
    plain, kept = sl.loads(text, keep_states=False), sl.loads(text)
    assert (plain.rule, len(plain)) == (sl.Rule.parse(rule), 3)
    assert [kept.states[cell] for cell in sorted(kept)] == [1, 2, 3, 4, 5]
    assert plain.cells == {cell for cell, state in kept.states.items() if state % 2}
    assert kept.rule.states == 7
    (path := tmp_path / "history").write_text(text)
    assert sl.load(path) == kept
    assert sl.Universe.load(path, engine="sets").pattern() == kept
    assert list(sl.load_all(path)) == [kept]
    assert sl.Universe.load(path, keep_states=False).pattern() == plain == kept.live()


WIRES = {
    "C2B$3C!": [[3, 2, 2], [3, 3, 3]],
    "BA3C!": [[2, 1, 3, 3, 3]],
    "2C$B\nA!": [[3, 3], [2, 1]],
    "BA$2\nC!": [[2, 1], [3, 3]],
    "2CBA" * 5 + "\n$C!": [[3, 3, 2, 1] * 5, [3] + [0] * 19],
}


@pytest.mark.parametrize("wrapping", ["Diode\n{}\nBye", "A diode:\n```\n{}\n```"])
@pytest.mark.parametrize("cells", WIRES)
def test_states_with_no_header_amid_prose(cells, wrapping):
    assert sl.loads(wrapping.format(f"#R WireWorld\n{cells}")).to_rows() == WIRES[cells]
    assert sl.loads("#R WireWorld\n" + wrapping.format(cells)).to_rows() == WIRES[cells]
    with pytest.raises(sl.FormatError, match=r"the file gives no rule|not RLE"):
        sl.loads(wrapping.format(cells))


def test_states_after_a_label():
    assert sl.loads("#R WireWorld\nDiode: C2B$3C!").to_rows() == WIRES["C2B$3C!"]


@pytest.mark.parametrize("cells", WIRES)
def test_states_with_no_header_beside_another_pattern(cells):
    text = f"3o!\n#R WireWorld\n{cells}"
    assert [each.to_rows() for each in sl.load_all(io.StringIO(text))] == [[[1] * 3], WIRES[cells]]
    with pytest.warns(sl.SparseLifeWarning, match="line 2: a second pattern"):
        sl.loads(text)


def test_a_rule_file_that_the_pattern_does_not_name_is_refused():
    with pytest.raises(sl.RuleError, match="holds the rule 'Mine', but the pattern states none"):
        sl.loads("x = 3, y = 1\n3o!\n@RULE Mine\n@TABLE")


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("x = 0, y = 0, rule = /2/3\nAB$\nC!", sl.FormatError, "line 3: .*state 3.* only 3 states"),
        ("x = 0, y = 0, rule = /2/256\npA\nyP!", sl.FormatError, "line 3: a cell has state 256"),
        ("x = 0, y = 0, rule = /2/30\npApApApA$\n0B!", sl.FormatError, "line 3: .*count of 0"),
        ("x = 0, y = 0, rule = /2/30\nA\np2A!", sl.FormatError, "line 3: unexpected character 'p'"),
        ("[M2]\n#R /2/3\n1 1 2 0 0\n1 3 0 0 0", sl.FormatError, "line 4: a cell has state 3"),
        ("#MCell\n#RULE /2/3\n#L AB\n#L aA", sl.FormatError, "line 4: a cell has state 25"),
        (".A$2.B$\n3C!", sl.FormatError, "line 1: a cell has state 2, .* gives no rule"),
        ("BA3C!", sl.FormatError, "gives no rule"),
        ("010\n011\n232", sl.FormatError, "line 3: unexpected character '2'"),
        ("tH#...\n..###.\n..#.#.", sl.FormatError, "line 1: .*could be a row"),
        ("#R WireWorld\n.oO*\nOOOO", sl.FormatError, "line 2: .*could be different states"),
        ("#MCell\n#GAME Generations\n#L AB", sl.RuleError, "line 2: .*needs a #RULE line"),
        ("x = 1, y = 1, rule = WireWorldHistory\nA!", sl.RuleError, "only to a two-state rule"),
        ("x = 1, y = 1, rule = B4/S5L\nA!", sl.RuleError, "B4/S5L.*not supported"),
        ("#MCell\n#GAME 1D binary\n#RULE R1,W6E\n#L A", sl.RuleError, "line 2: .*1D binary"),
        ("#R WireWorld\nxs4_33", sl.RuleError, "line 2: an apgcode needs a two-state rule"),
        ("xq1_03_3", sl.FormatError, "name its Generations rule"),
        ("#R /2/3\nxq1_3_3", sl.FormatError, "layers that are not those of /2/3"),
        ("#R /2/3\nxq1_11_66_22", sl.FormatError, "layers that are not those of /2/3"),
        (f"OO\ngeneration 1, 2 cells, {FLASHING}", sl.RuleError, "line 2: .*steady background"),
        ("#P 2 0\nx = 1, y = 1, rule = /2/3:T4,4\nB!", sl.RuleError, "outside"),
        ("x = 0, y = 0, rule = /2/3\n1000000000000B!", sl.LimitError, "too many live cells"),
        ("#MCell\n#RULE /2/30\n#L 1000000000000aA", sl.LimitError, "too many live cells"),
        (solid_tree(200), sl.LimitError, "too many live cells.*Universe"),
    ],
)
def test_refusal(text, kind, cause):
    with pytest.raises(kind, match=cause):
        sl.loads(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 2, y = 2, rule = /2/3\nAB$BA\n.B$A!", "line 3: a second pattern"),
        ("x = 2, y = 3, rule = /2/30\nAB$2pA", "cut short"),
        ("[M2]\n#R /2/3\n1 1 0 0 0\n1 0 2 0 0\n", "cut short"),
    ],
)
def test_damage_is_reported(text, cause):
    with pytest.raises(sl.FormatError, match=cause):
        sl.loads(text)


def test_mcell_is_centred_on_its_board_as_in_golly():
    pattern = sl.loads("#MCell\n#GAME Generations\n#RULE /2/3\n#BOARD 11x9\n#WRAP 1\n#L 3AB$B")
    assert (str(pattern.rule), pattern.bounds) == ("/2/3:T11,9", sl.Box(-1, 0, 4, 2))


@pytest.mark.parametrize("format", ["rle", "mc"])
@given(patterns())
def test_states_survive(format, pattern):
    assert sl.loads(sl.dumps(pattern, format)) == pattern


@pytest.mark.parametrize("format", ["rle", "mc"])
@given(blobs, st.sampled_from([FLASHING, "AntiLife", "W110"]), st.integers(0, 10**20))
def test_background_survives(format, cells, rule, generation):
    pattern = sl.Pattern(cells, rule, generation=generation)
    assert everything(sl.loads(sl.dumps(pattern, format))) == everything(pattern)


@pytest.mark.parametrize("format", ["rle", "mc"])
@given(patterns())
def test_every_form_of_cells_is_written_alike(format, pattern):
    states, ones = States(pattern.states), States(dict.fromkeys(pattern.cells, 1))
    for expected, cells in [(states, CellSet(states)), (ones, CellSet(pattern.cells))]:
        for form in (cells, Planes.of(cells), Quadtree.of(cells)):
            text = formats.render(Document(form, pattern.rule), format)
            assert sl.loads(text).states == expected


def test_rle_joins_long_runs_and_wraps_between_them():
    states = {(x, 0): 30 for x in range(-600, 600)} | {(x, 1): x % 59 + 1 for x in range(3000)}
    pattern = sl.Pattern.from_states(states, "/2/60")
    lines = sl.dumps(pattern).splitlines()
    assert lines[2].startswith("1200pF$600.ABC")
    assert all(len(line) <= 70 and line[-1] not in "pq0123456789" for line in lines[2:])
    assert sl.loads("\n".join(lines)) == pattern


@pytest.mark.parametrize("length", [1, 2, 8, 9, 10, 11, 19, 255, 256, 257])
def test_rle_counts_runs_of_any_length(length):
    row = [255] * length + [0] * length + [24] * length + [48] * length
    count = str(length) if length > 1 else ""
    text = sl.dumps(sl.Pattern.from_rows([row], "/2/256"))
    assert text.endswith(f"\n{count}yO{count}.{count}X{count}pX!\n")


def test_compiled_code_reads_the_same_states(monkeypatch):
    text = "x = 0, y = 0, rule = /2/60\n" + "2A.3qB120.B$" * 4000 + "!"
    monkeypatch.setattr(registry, "SHORTEST_ACCELERATED_JOB", 0)
    compiled = parse(text)
    monkeypatch.setattr(registry, "SHORTEST_ACCELERATED_JOB", float("inf"))
    plain = parse(text)
    assert plain.cells.as_states() == compiled.cells.as_states()
    assert plain.cells.as_states()[3, 3999] == 50


def test_cells_in_state_1_do_not_count_as_empty_space(monkeypatch):
    monkeypatch.setattr(runs, "_FREE_SLOW_RUNS", 0)
    assert len(sl.loads("x = 0, y = 0, rule = /2/3\n" + "10A$" * 50 + "B!")) == 501


@pytest.mark.parametrize("format", ["rle", "mcell"])
def test_cell_limit_is_exact(format):
    assert parse(SAMPLES[format], Options(5)).cells.population() == 5
    with pytest.raises(sl.LimitError, match="too many live cells"):
        parse(SAMPLES[format], Options(4))


def test_vast_tree_is_not_listed():
    document = parse(solid_tree(2000), Options(10**8))
    with pytest.raises(sl.LimitError, match=r"\.mc"):
        formats.render(document, "rle")
    assert formats.render(document, "mc") == solid_tree(2000).replace("]", "] (sparselife)")


def test_vast_two_state_tree_is_written_with_states():
    leaves = "[M2]\n*$\n" + "".join(f"{k}" + f" {k - 3}" * 4 + "\n" for k in range(4, 41))
    document = Document(parse(leaves, Options(10**8)).cells, sl.Rule.parse("/2/3"))
    text = formats.render(document, "mc")
    assert "*" not in text
    assert parse(text, Options(10**8)).cells.population() == 4**37


@pytest.mark.parametrize("format", ["cells", "lif"])
@pytest.mark.parametrize("rule", ["/2/3", "LifeHistory", FLASHING, "AntiLife"])
def test_format_that_would_lose_states_or_the_background_refuses(format, rule):
    with pytest.raises(sl.FormatError, match="would be lost"):
        sl.dumps(sl.Pattern([(0, 0)], rule), format)


@pytest.mark.parametrize("rule", ["/2/3", FLASHING])
def test_a_code_is_not_saved_under_a_rule_that_has_none(rule):
    assert "apgcode" not in sl.dumps(sl.named("block").with_rule(rule))


@pytest.mark.parametrize("suffix", ["rle", "mc"])
@pytest.mark.parametrize("name", STORED)
def test_stored_files_still_open(name, suffix):
    path = SAVED / f"{name}.{suffix}"
    assert everything(sl.load(path)) == everything(STORED[name])
    assert sl.dumps(STORED[name], suffix).replace("#Builtin LifeHistory\n", "") == path.read_text()


@pytest.mark.skipif(not (shutil.which("bgolly") and GOLLY_RULES.is_dir()), reason="needs Golly")
@pytest.mark.parametrize("suffix", ["rle", "mc"])
@pytest.mark.parametrize(
    ("algorithm", "pattern"),
    [
        ("Generations", SAMPLE),
        ("Generations", STORED["star-wars"]),
        ("Generations", sl.Pattern([(0, 0), (-1, 0)], "/2/3", generation=5)),
        ("Generations", sl.Pattern([], "/2/3")),
        ("RuleLoader", STORED["history"]),
        ("RuleLoader", sl.Pattern.from_states({(0, 0): 1, (1, 0): 3, (2, 0): 3}, "WireWorld")),
    ],
)
def test_golly_runs_what_we_save(algorithm, pattern, suffix, tmp_path):
    ours, theirs = tmp_path / f"ours.{suffix}", tmp_path / "theirs.mc"
    sl.save(pattern, ours)
    command = ["bgolly", "-a", algorithm, "-s", f"{GOLLY_RULES}/", "-o", theirs]
    command += ["-m", str(pattern.generation + 1), ours]
    subprocess.run(command, check=True, capture_output=True, timeout=60)
    later = pattern.advance(1, engine="sets")
    assert everything(sl.load(theirs)) == everything(later)
