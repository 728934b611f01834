"""Compiled code reads and writes exactly what Python does, and leaves every fault to Python."""

import gzip
import subprocess
import sys
import warnings
from pathlib import Path

import attrs
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import sparselife as sl
from sparselife import formats
from sparselife.cells.document import Document
from sparselife.cells.planes import Planes
from sparselife.engines import registry
from sparselife.engines.fast import batches, files
from sparselife.formats import Options
from sparselife.formats.text import runs
from sparselife.pattern import document_of
from sparselife.sources.collections import parse
from sparselife.universe import world_of

HERE = Path(__file__).parent
MAX_CELLS = 20_000
many = settings(max_examples=4 * settings().max_examples)


@pytest.fixture(scope="module", autouse=True)
def small_jobs_in_small_pieces():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "SHORTEST_ACCELERATED_JOB", 0)
        patch.setattr(files, "BLOCK", 13)
        patch.setattr(batches, "SLICE", 3)
        yield


def in_python(function, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "SHORTEST_ACCELERATED_JOB", float("inf"))
        return function(*arguments)


def outcome(text, max_cells=MAX_CELLS):
    """All that a user could see of reading a text and writing it again."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            document = parse(text, Options(max_cells))
        except sl.SparseLifeError as error:
            return type(error), str(error)
    cells = document.cells
    facts = [str(each.message) for each in caught], cells.population(), cells.bounds()
    if cells.population() > max_cells:
        return facts, formats.render(document, "mc")
    written = formats.render(document, "rle"), formats.render(document, "mc")
    return facts, attrs.evolve(document, cells=document.contents), written


def is_packed(text):
    """Whether compiled code read it, which shows in the room that its cells take."""
    compiled, plain = parse(text).cells, in_python(parse, text).cells
    return compiled.memory() != plain.memory()


def check_reading(text, max_cells=MAX_CELLS):
    assert outcome(text, max_cells) == in_python(outcome, text, max_cells)


counts = st.one_of(st.just(""), st.integers(1, 9), st.integers(28, 70), st.integers(99, 300))
any_runs = st.lists(st.tuples(counts, st.sampled_from("bbooo$")), max_size=60).map(
    lambda pairs: "".join(f"{count}{tag}" for count, tag in pairs)
)
FAR = [0, 0, 0, -5, 1000, 2**39, 2**41, 2**57, -(2**58), 2**60, -(2**63), 10**30]


@st.composite
def patterns(draw):
    cells = set()
    for _ in range(draw(st.integers(0, 3))):
        x, y = (draw(st.sampled_from(FAR)) + draw(st.integers(-20, 20)) for _ in "xy")
        cells |= sl.loads(f"x = 0, y = 0\n{draw(any_runs)}!").translate(x, y).cells
    return sl.Pattern(cells, name=draw(st.sampled_from([None, "caf\xe9 #1!"])))


rle_texts = st.builds(
    "{}x = 9, y = {}, rule = {}\n{}{}".format,
    st.sampled_from(["", "#N name\n", "#CXRLE Pos=-7,3 Gen=5\n", f"#CXRLE Pos={10**30},1\n"]),
    st.sampled_from([1, 400]),
    st.sampled_from(["B3/S23", "B3/S23:T900,900", "LifeHistory"]),
    any_runs,
    st.sampled_from(["!", "!\n2o$2o!", "", "12"]),
)
texts = rle_texts | st.builds(
    lambda pattern, format: formats.render(document_of(pattern), format),
    patterns(),
    st.sampled_from(["rle", "mc", "mc"]),
)
PIECES = [*"0123456789bo$!.*A# \t\n\r\0\xe9\u0663", "", "", "00", "9" * 13, "9" * 25, "\n#C x\n"]


@st.composite
def mutated_texts(draw):
    text = draw(texts)
    for _ in range(draw(st.integers(1, 3))):
        at = len(text) - draw(st.integers(0, len(text)))
        removed = draw(st.sampled_from([0, 1, 1, 2, 30]))
        text = text[:at] + draw(st.sampled_from(PIECES)) + text[at + removed :]
    return text


@pytest.mark.no_cover
@many
@given(texts)
@example("x = 1, y = 1\n" + "31b2o40b" * 20 + "!")  # every run is split between two strips
@example("x = 1, y = 1\n" + f"{2**40}bo" * 3 + f"{2**64 + 1}bo!")
def test_sound_files(text):
    check_reading(text)


@many
@given(mutated_texts())
def test_damaged_files(text):
    check_reading(text)


@pytest.mark.parametrize(
    "lines",
    [
        "*$\n4 1 0 0 2",
        "*$\n5 1 0 0 0",
        "*$\n.*$\n4 1 0 0 0",
        "*$\n4 0 0 0 0\n4 1 0 0 0\n5 2 3 0 0",
        "$\n*$\n4 1 2 0 0",
        "*$\n4 1 0 0",
        "*$\n4 1 0 0 0 0",
        "*$\n04 01 0 0 0",
        "*$\n4  1 0 0 0",
        f"*$\n4 {2**64 + 1} 0 0 0",
        "1 1 0 0 1\n2 1 0 0 0\n3 2 0 0 0\n4 3 0 0 0",
        "*$\n3 1 0 0 0",
        "........*$",
        "$$$$$$$.......*",
        "$$$$$$$*$",
        "$$$$$$$*$$",
        "$$$$$$$$*",
        "*" * 1000,
        "*$\n" + "\n".join(f"{n + 3} {n} 0 0 0" for n in range(1, 3400)),
    ],
    ids=lambda lines: lines[:24],
)
def test_odd_trees(lines):
    check_reading(f"[M2]\n{lines}\n")


def test_every_sample_file():
    paths = [path for name in ("cases", "saved") for path in (HERE / name).rglob("*.*")]
    assert len(paths) > 5
    for path in paths:
        check_reading(path.read_bytes())


@given(any_runs, st.integers(0, 300), st.integers(0, 6))
def test_limits_are_the_same(text, max_cells, free_slow_runs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runs, "_FREE_SLOW_RUNS", free_slow_runs)
        check_reading(f"x = 1, y = 1\n{text}!", max_cells)
        check_reading(f"x = 1, y = 1\n{text.replace('o', 'b')}o!", max_cells)


@pytest.mark.parametrize("format", ["rle", "mc"])
def test_plain_files_are_accelerated_however_they_come(format):
    soup = sl.soup(70, 50, seed="plain")
    text = sl.dumps(soup, format)
    for variant in (text, text.replace("\n", "\r\n"), gzip.compress(text.encode())):
        assert is_packed(variant)
        assert sl.loads(variant) == soup


@pytest.mark.no_cover
@many
@given(patterns(), st.sampled_from(["sets", "tiles", "hashlife"]))
def test_writing_from_every_engine(pattern, engine):
    try:
        document = world_of(sl.Universe(pattern, engine=engine)).snapshot()
    except sl.LimitError:  # too far out for tiles
        document = document_of(pattern)
    for format in ("rle", "mc"):
        written = formats.render(document, format)
        assert written == in_python(formats.render, document, format)
        assert parse(written, Options(10**6)).contents == pattern.cells


def test_strips_that_lie_among_each_other():
    document = Document(
        Planes.from_strips([(3, 0, 0b10101 << 20), (0, 0, 1 | 1 << 24), (24, 0, 0b100)]),
        sl.Rule.parse("Life"),
    )
    assert formats.render(document, "rle").endswith("\no22b5o!\n")


@given(patterns(), st.sampled_from(["rle", "mc"]), st.sampled_from(["auto", "hashlife"]))
def test_packed_cells_go_into_engines(tmp_path_factory, pattern, format, engine):
    path = tmp_path_factory.getbasetemp() / f"packed.{format}"
    sl.save(pattern, path)
    assert sl.Universe.load(path, engine=engine).pattern() == pattern


def test_python_does_it_all_when_the_engines_are_not_ready(monkeypatch):
    monkeypatch.setattr(registry, "prepare", lambda name, rule: False)
    soup = sl.soup(70, 50, seed="plain")
    assert not is_packed(sl.dumps(soup))
    assert sl.loads(sl.dumps(soup, "mc")) == soup


@pytest.mark.parametrize(("side", "imported"), [(100, []), (1200, ["llvmlite"])])
def test_only_a_big_file_is_worth_loading_compiled_code(tmp_path, side, imported):
    path = tmp_path / "rows.rle"
    path.write_text(f"x = {side}, y = {side}\n" + ("o3b2o" * (side // 6) + "$\n") * side + "!")
    code = (
        "import sys, sparselife as sl; sl.load(sys.argv[1]); "
        "print([name for name in ('llvmlite', 'numpy') if name in sys.modules])"
    )
    command = [sys.executable, "-c", code, path]
    assert subprocess.check_output(command, text=True, timeout=120).strip() == str(imported)
