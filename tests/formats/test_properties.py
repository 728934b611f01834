"""Random patterns, typed, wrapped, saved and cut short: never other cells, and seldom refused."""

import io
import json
from collections import Counter

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife.cells.density import density_map_of
from sparselife.views import glyphs
from tests.formats.test_typed import MARKS, drawn
from tests.formats.test_writing import everything, texts

pytestmark = pytest.mark.filterwarnings("error")

WRAPPINGS = st.sampled_from(
    [
        "{}",
        "My pattern\n{}",
        "# note\n{}",
        "!Name: It\n{}",
        "Like so:\n\n{}\n",
        "Title\n=====\n{}",
        "```\n{}```",
        "Run it:\n```sh\nsparselife run it\n```\nwith\n```text\n{}```\nThat is all.",
        "Look! [code]{}[/code] Nice, no?",
        "<pre>{}</pre>",
    ]
)
SHAPES = st.frozensets(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=3).map(
    lambda cells: sl.Pattern(cells).normalize()
)


def is_read(text, pattern):
    """Whether the text was read. If it was, it must have given the pattern's shape."""
    try:
        found = sl.loads(text)
    except (sl.FormatError, sl.SparseLifeWarning):
        return False
    assert found.normalize() == pattern.normalize(), text
    return True


def share_read(cases, examples):
    outcomes = Counter()

    @settings(max_examples=examples)
    @given(cases)
    def check(case):
        outcomes[is_read(*case)] += 1

    check()
    return outcomes[True] / outcomes.total()


@st.composite
def drawings(draw, marks=MARKS, labels=False):
    pattern = draw(SHAPES)
    rows = ["".join(map(str, [*row, 0])) for row in pattern.to_rows()]
    between = draw(st.sampled_from(["", "", " ", ",", ";", "\t", " | "]))
    assume(between != " " or marks is MARKS)  # or spaces would be both separators and cells
    row = draw(st.sampled_from(["{}", "{}", "\t{}", "|{}|", "[{}],", '"{}",', "> {}"]))
    lines = drawn(*draw(st.sampled_from(marks)), between, row, rows).splitlines()
    if labels:
        y = draw(st.integers(0, len(lines) - 1))
        lines[y] = draw(st.sampled_from(["{}  here", "top: {}"])).format(lines[y])
    return draw(WRAPPINGS).format("\n".join(lines) + "\n"), pattern


@st.composite
def files(draw):
    pattern = draw(SHAPES)
    forms = [sl.dumps(pattern, format) for format in ("rle", "cells", "lif", "mc")]
    rows = [[*row, 0, 0] for row in pattern.to_rows()]
    forms += [json.dumps(rows), json.dumps(rows, indent=1), f"board = {rows}"]
    forms += ["x,y\n" + "\n".join(f"{x},{y}" for x, y in pattern), forms[0].split("B3/S23\n")[1]]
    return draw(WRAPPINGS).format(draw(st.sampled_from(forms)).rstrip() + "\n"), pattern


def test_drawings_in_any_marks_and_wrapping_are_read():
    assert share_read(drawings(), 600) > 0.9


def test_files_in_any_wrapping_are_read():
    assert share_read(files(), 300) == 1


@settings(max_examples=400)
@given(drawings([" *", " #", " O", " █"]) | drawings(labels=True))
def test_gaps_and_labels_never_give_other_cells(case):
    is_read(*case)


@given(SHAPES, st.sampled_from(["PLAIN", "PLAIN_SQUARES", "SQUARES", "HALF_BLOCKS", "BRAILLE"]))
def test_a_terminal_picture_is_read_right_or_refused(pattern, style):
    lines = getattr(glyphs, style).lines(density_map_of(pattern.cells, pattern.bounds, 1))
    assume(style != "HALF_BLOCKS" or set("▀▄") & set("".join(lines)))  # or a `█` is one cell
    assert is_read("\n".join(map(str.rstrip, lines)), pattern) or style != "PLAIN"


@given(SHAPES, st.sampled_from(["rle", "json"]))
def test_a_file_cut_short_is_refused_wherever_that_can_be_told(pattern, format):
    text = sl.dumps(pattern).rstrip() if format == "rle" else json.dumps(pattern.to_rows())
    start = text.index("x = ") + 9 if format == "rle" else 3
    for end in range(start, len(text)):
        # Once RLE has reached its last row, a live cell is where a file with no `!` would end.
        if not (end > text.rfind("$") and text[end - 1] == "o"):
            with pytest.raises(sl.SparseLifeError):
                sl.loads(text[:end])


FAMILIES = ["B36/S23", "B2-a/S12", "B2/S34H", "B1/S1V", "MAPQAAAAA", "W110", "AntiLife"]
FAMILIES += ["B013568/S01", "345/2/4", "/2/256", "WireWorld", "LifeHistory", "B2/S34HSuper"]
FAMILIES += ["LifeInvestigator", "LifeSuper:T40,30", "B3/S23:K30*,30"]
REMARKS = st.sampled_from(["[[ PASTE 2o! 3 3 ]]", "Rule: B2/S", "Builtin WireWorld", "@RULE x"])


@pytest.mark.parametrize("format", ["rle", "mc"])
@pytest.mark.parametrize("rule", FAMILIES)
@settings(max_examples=20)
@given(data=st.data(), comments=st.lists(texts | REMARKS, max_size=3), name=st.none() | texts)
def test_what_is_saved_loads_equal_under_every_family(format, rule, data, comments, name):
    places = st.tuples(st.integers(-9, 9), st.integers(-9, 9))
    states = data.draw(st.dictionaries(places, st.integers(1, sl.Rule.parse(rule).states - 1)))
    pattern = sl.Pattern.from_states(states, rule).with_labels(name=name, comments=comments).step()
    text = sl.dumps(pattern, format)
    assert everything(sl.loads(text)) == everything(pattern)
    assert list(sl.load_all(io.StringIO(text * 2))) == [pattern] * 2


@given(st.lists(REMARKS | st.sampled_from(["like .O.", "B2/S", "the rule is B2/S"]), max_size=3))
def test_no_saved_comment_changes_plaintext(comments):
    pattern = sl.named("glider").with_labels(comments=comments)
    assert everything(sl.loads(sl.dumps(pattern, "cells"))) == everything(pattern)
