import io
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.cli import main
from sparselife.objects.codes import encode

GLIDER, BLOCK = sl.named("glider"), sl.named("block")


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ([], "0"),
        ([(5, 5), (6, 5), (5, 6), (6, 6)], "33"),
        ([(0, 0), (2, 0), (5, 0), (9, 0), (14, 4)], "101w1x1y0g"),
        ([(0, 0), (40, 0), (81, 0)], "1yz1yz01"),
        ([(1, 0), (0, 10)], "01zz1"),
        ([(0, 0), (10**30, 0)], None),
        ([(0, 0), (0, 10**30)], None),
        ([(x, 0) for x in range(10_001)], None),
    ],
)
def test_encode(cells, code):
    assert encode(cells) == code


@given(st.frozensets(st.tuples(st.integers(-99, 99), st.integers(-20, 20))))
def test_round_trip(cells):
    assert sl.loads(f"xs{len(cells)}_{encode(cells)}") == sl.Pattern(cells).normalize()


def saved_comments(pattern, format="rle"):
    return sl.loads(sl.dumps(pattern, format)).comments


@pytest.mark.parametrize("name", sl.names())
def test_a_catalogue_code_is_saved_in_any_phase_and_orientation(name):
    pattern = sl.named(name)
    assert saved_comments(pattern) == pattern.comments
    assert saved_comments(pattern.step().rotate().translate(10**20, -3)) == pattern.comments


@pytest.mark.parametrize("format", ["rle", "mc", "cells"])
@pytest.mark.parametrize(
    "changed",
    [
        GLIDER | GLIDER.translate(10, 0),
        GLIDER | GLIDER.flip_x().translate(20, 0),
        GLIDER.crop(sl.Box(0, 0, 2, 2)),
        GLIDER - GLIDER,
        (GLIDER | BLOCK.translate(5, 5)).advance(100),
        pickle.loads(pickle.dumps(BLOCK)) | BLOCK.translate(3, 0),
    ],
)
def test_changed_cells_are_saved_without_their_old_code(changed, format):
    description, _ = changed.comments
    assert saved_comments(changed, format) == (description,)
    assert saved_comments(sl.Universe(changed), format) == (description,)


@pytest.mark.parametrize(
    ("rule", "kept"),
    [("HighLife", True), ("Seeds", False), ("B/S012345678", False), ("B3/S23:P30,30", True)],
)
def test_a_code_is_saved_only_under_a_rule_that_it_is_true_of(rule, kept):
    assert ("apgcode: xq4_153" in saved_comments(GLIDER.with_rule(rule))) == kept


def test_a_code_may_be_turned_only_as_the_rule_may():
    # A diagonal pair is still under this rule, and its mirror image, xs2_21, dies.
    pair = sl.Pattern([(0, 0), (1, 1)], "B/S1H", comments=["apgcode: xs2_12", "apgcode: xs2_21"])
    assert saved_comments(pair) == ("apgcode: xs2_12",)


def test_only_codes_that_are_shown_to_be_false_are_dropped():
    kept = ["apgcode: xq4_153", " APGCODE:XQ4_153", "apgcode: none", "Unlike xs4_33", "apgcode:"]
    kept += ["apgcode: ov_q4", "apgcode: yl144_1_16_af"]
    untrue = ["xp4_153", "xq8_153", "xq2_153", "xs5_153", "xq4_6frc"]
    comments = [f"apgcode: {code}" for code in untrue] + kept
    assert saved_comments(sl.Pattern(GLIDER, comments=comments)) == tuple(kept)


@pytest.mark.parametrize("name", ["diehard", "gosper gun"])
def test_a_vast_period_is_not_waited_for(name):
    assert saved_comments(sl.Pattern(sl.named(name), comments="apgcode: xp999999999_7")) == ()


def test_a_vast_pattern_is_not_listed_to_check_its_code():
    nodes = "".join(f"{level}{f' {level - 3}' * 4}\n" for level in range(4, 64))
    universe = sl.Universe.load(io.StringIO(f"[M2]\n#C apgcode: xs4_33\n$.**$.**$\n{nodes}"))
    assert "apgcode" not in sl.dumps(universe, "mc")


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("run glider -g 7 -o out.rle", True),
        ("convert glider out.rle --rule Seeds", False),
        ("run old.rle -g 4 -o out.rle", False),
        ("convert old.rle out.rle", False),
    ],
)
def test_commands_save_only_a_true_code(command, kept, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.rle").write_text("#C apgcode: xq4_153\nbo9bo$2bo9bo$3o7b3o!")
    assert main(command.split()) == 0
    assert ("apgcode" in (tmp_path / "out.rle").read_text()) == kept
