"""Small files with one quirk each. In cases.json, `oracle` says where the answer comes from:
`golly` if Golly 3.3 gives the same, `spec` if it follows docs/formats.md.
"""

import json
import warnings
from pathlib import Path

import pytest

import sparselife as sl

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text())
REFUSALS = {
    "HTML page, not a pattern": (sl.FormatError, "HTML page"),
    "not a pattern file": (sl.FormatError, "not a pattern file"),
    "too many live cells": (sl.LimitError, "too many live cells"),
    "cells outside the bounded grid": (sl.RuleError, "outside the bounded grid :T4,4"),
}


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["file"])


def shape(pattern):
    return sorted([x - pattern.bounds.x, y - pattern.bounds.y] for x, y in pattern)


def test_every_file_has_a_case():
    files = {path.name for path in FOLDER.iterdir()} - {"cases.json", ".gitattributes"}
    assert files == {case["file"] for case in CASES}
    assert len(files) == 44


@each([case for case in CASES if "error" not in case])
def test_file_is_read(case):
    with warnings.catch_warnings(action="error"):
        pattern = sl.load(FOLDER / case["file"], keep_states=case.get("keep_states", True))
    assert shape(pattern) == case["cells"]
    assert [pattern.states[cell] for cell in sorted(pattern)] == case.get(
        "states", [1] * len(pattern)
    )
    assert str(pattern.rule) == case["rule"]
    assert pattern.generation == case.get("generation", 0)
    if "top_left" in case:
        assert [pattern.bounds.x, pattern.bounds.y] == case["top_left"]
    if after := case.get("after"):
        later = pattern.advance(after["steps"], engine="sets")
        assert shape(later) == after["cells"]
        moved = [later.bounds.x - pattern.bounds.x, later.bounds.y - pattern.bounds.y]
        assert moved == after["moved"]


@each([case for case in CASES if "error" in case])
@pytest.mark.parametrize("load", [sl.load, sl.Universe.load])
def test_file_is_refused(case, load):
    kind, cause = REFUSALS[case["error"]]
    with pytest.raises(kind, match=cause) as refusal:
        load(FOLDER / case["file"])
    assert case["file"] in str(refusal.value)
