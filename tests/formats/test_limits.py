"""Whatever comes in, the result is a Pattern or our own error, and memory is not spent on it."""

import gzip
import tracemalloc
import warnings
from contextlib import contextmanager, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife import formats
from sparselife.formats import Options
from sparselife.formats.text import runs
from sparselife.sources.collections import parse
from tests.formats.test_cases import CASES, FOLDER
from tests.formats.test_reading import GLIDERS, HEADER

SAMPLES = [(FOLDER / case["file"]).read_bytes() for case in CASES]
SAMPLES += [text.encode() for text in GLIDERS.values()]
FRAGMENTS = [
    b"\n",
    b"#",
    b"!",
    b"$",
    b"0",
    b"99",
    b"-",
    b" ",
    b"#P ",
    b"#R ",
    b"[code]",
    b"pA",
    b":",
]
LITTLE_MEMORY = 20 << 20


def solid_tree(level):
    branches = "".join(f"{k}" + f" {k - 3}" * 4 + "\n" for k in range(4, level + 1))
    return "[M2]\n" + "********$" * 8 + "\n" + branches


def loads_or_refuses(data):
    with warnings.catch_warnings(action="ignore"), suppress(sl.SparseLifeError):
        assert isinstance(sl.loads(data), sl.Pattern)


@pytest.mark.no_cover
@settings(max_examples=300)
@given(st.binary() | st.text() | st.text("#!$bo.*OA019xy=, \n[]M2PR"))
def test_any_input(data):
    loads_or_refuses(data)


@pytest.mark.no_cover
@settings(max_examples=1000)
@given(st.sampled_from(SAMPLES), st.data())
def test_damaged_files(sample, data):
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(sample)))
        end = start + data.draw(st.integers(0, 3))
        patch = data.draw(st.binary(max_size=2) | st.sampled_from(FRAGMENTS))
        sample = sample[:start] + patch + sample[end:]
    loads_or_refuses(sample)


def test_files_cut_short_anywhere():
    for sample in SAMPLES:
        for end in range(len(sample)):
            loads_or_refuses(sample[:end])


OVERSIZED = {
    "trillion run": (lambda: HEADER + "1000000000000o!", "too many live cells.*macrocell"),
    "many small runs": (lambda: HEADER + "99o$" * 250_000, "too many live cells.*Universe"),
    "MCell run": (lambda: "#MCell\n#L 1000000000000A", "too many live cells"),
    "Life 1.05 run": (lambda: "#Life 1.05\n#P\n1000000000000*", "too many live cells"),
    "vast tree": (lambda: solid_tree(200), "too many live cells.*Universe"),
    "deep tree": (lambda: "[M2]\n999999999999 0 0 0 0", "too deep"),
    "million-digit count": (lambda: HEADER + "9" * 10**6 + "b!", "1,000 digits"),
    "count over lines": (lambda: HEADER + "9999\n" * 300 + "b!", "1,000 digits"),
    "long header": (lambda: f"x = {'9' * 1001}, y = 1\no!", "1,000 digits"),
    "long generation": (lambda: f"[M2]\n#G {'9' * 5000}", "1,000 digits"),
    "long coordinate": (lambda: f"#Life 1.06\n0 -{'9' * 1001}", "1,000 digits"),
    "long apgcode": (lambda: "xp2_" + "v" * 10**5, "10,000 characters"),
    "runs of nothing": (lambda: HEADER + "b$" * 1_100_000, "runs of empty space"),
}


@contextmanager
def refused_in_little_memory(cause):
    tracemalloc.start()
    try:
        with pytest.raises(sl.LimitError, match=cause):
            yield
        assert tracemalloc.get_traced_memory()[1] < LITTLE_MEMORY
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", OVERSIZED)
def test_oversized_input_is_refused_in_little_memory(name):
    make, cause = OVERSIZED[name]
    data = make()
    with refused_in_little_memory(cause):
        sl.loads(data)


def test_a_gzip_bomb_is_inflated_only_up_to_the_limit():
    bomb = gzip.compress(b"b" * (1 << 20)) * 2000
    with refused_in_little_memory("inflated: too large: the limit for a file is 8 MiB"):
        parse(bomb, Options(max_inflated=8 << 20))


@pytest.mark.parametrize("name", sorted(set(GLIDERS) - {"macrocell"}))
def test_cell_limit_is_exact(name):
    assert parse(GLIDERS[name], Options(5)).rule == sl.Rule.parse("Life")
    with pytest.raises(sl.LimitError, match="too many live cells"):
        parse(GLIDERS[name], Options(4))


def test_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.rle").open("wb") as file:
        file.truncate(2 << 30)
    with pytest.raises(sl.LimitError, match="1 GiB"):
        sl.load(tmp_path / "huge.rle")


@pytest.mark.parametrize("format", ["rle", "cells", "life106"])
def test_vast_tree_is_not_listed(format):
    document = parse(solid_tree(40), Options(10**8))
    with pytest.raises(sl.LimitError, match=r"\.mc"):
        formats.render(document, format)
    assert parse(formats.render(document, "mc"), Options(10**8)).cells.population() == 4**40


def test_plaintext_refuses_vast_empty_space():
    with pytest.raises(sl.LimitError, match=r"\.rle or \.mc"):
        sl.dumps(sl.Pattern([(0, 0), (10**6, 10**6)]), "cells")


@pytest.mark.parametrize("format", ["rle", "life106", "mc"])
def test_writers_keep_to_the_digits_that_readers_take(format):
    largest = sl.Pattern([(10**1000 - 1, 1 - 10**1000)])
    assert sl.loads(sl.dumps(largest, format)) == largest
    with pytest.raises(sl.LimitError, match="digits"):
        sl.dumps(sl.Pattern([(10**5000, 0)]), format)


@pytest.mark.parametrize("format", ["rle", "mc"])
def test_writers_refuse_an_endless_generation(format):
    with pytest.raises(sl.LimitError, match="digits"):
        sl.dumps(sl.Pattern(generation=10**1000), format)


def test_inflated_limit_is_exact():
    text = GLIDERS["rle"].encode() + b" " * 1000
    document = parse(gzip.compress(text), Options(5, max_inflated=len(text)))
    assert document.cells.population() == 5
    with pytest.raises(sl.LimitError, match="inflated: too large"):
        parse(gzip.compress(text), Options(5, max_inflated=len(text) - 1))


@pytest.mark.no_cover
@pytest.mark.parametrize("far_cell", [(0, 1_100_000), (1_000, 1_000)])
def test_a_save_opens_however_well_it_compresses(far_cell, tmp_path):
    sparse = sl.Pattern([(0, 0), far_cell])
    sl.save(sparse, tmp_path / "sparse.cells.gz")
    assert sl.load(tmp_path / "sparse.cells.gz") == sparse


def test_regular_pattern_is_no_bomb(monkeypatch):
    monkeypatch.setattr(runs, "_FREE_SLOW_RUNS", 0)
    rows = (("o100b" * 14 + "\n") * 100 + "$") * 10
    document = parse(gzip.compress((HEADER + rows + "!").encode()), Options(10**7))
    assert document.cells.population() == 14 * 100 * 10
