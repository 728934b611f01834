"""Vast times, sizes and distances, and what happens when memory runs out."""

import copy
import re
from io import StringIO

import pytest

import sparselife as sl
from sparselife.engines import registry
from tests.engines.strategies import ENGINES, assert_shows

GLIDER = sl.loads("bo$2bo$3o!")  # flies south-east
GUN = sl.named("gosper-glider-gun")


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife", "auto"])
@pytest.mark.parametrize("distance", [10**100, 10**400 + 1])
def test_a_glider_flies_exactly_as_far_as_it_should(engine, distance):
    assert GLIDER.advance(4 * distance, engine=engine) == GLIDER.translate(distance, distance)


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife", "auto"])
@pytest.mark.parametrize("periods", [10**14, pytest.param(10**99 + 7, marks=pytest.mark.no_cover)])
def test_a_vast_world_answers_saves_and_carries_on(engine, periods, tmp_path):
    universe = sl.Universe(GUN, engine=engine)
    universe.advance(30 * periods)
    assert universe.population == 36 + 5 * periods
    near, window = GUN.advance(600), sl.Box(-5, -5, 80, 60)
    assert universe.pattern(window) == near.crop(window)
    assert universe.bounds.width - near.bounds.width == (30 * periods - 600) // 4 + periods % 2
    with pytest.raises(sl.LimitError, match=r"\.mc"):
        universe.pattern()
    with pytest.raises(sl.LimitError):
        universe.pattern(universe.bounds)
    universe.save(tmp_path / "far.mc.gz")
    loaded = sl.Universe.load(tmp_path / "far.mc.gz", engine=engine)
    assert loaded.bounds == universe.bounds
    loaded.advance(30)
    assert (loaded.generation, loaded.population) == (30 * periods + 30, 41 + 5 * periods)
    with pytest.raises(sl.LimitError):
        sl.Universe.load(tmp_path / "far.mc.gz", engine="tiles")


def test_a_soup_settles_and_runs_on_to_a_trillion():
    soup = sl.soup(200, 200, seed=5)
    assert soup.advance(10**12) == soup.advance(20_001, engine="tiles").advance(
        10**12 - 20_001, engine="hashlife"
    )


@pytest.mark.parametrize("rule", ["B3/S23:T20,20", "B3/S23:T300,300", "B3/S23:K20*,20"])
def test_a_board_that_repeats_skips_ahead(rule):
    glider = GLIDER.with_rule(rule)
    assert glider.advance(2400 * 10**20 + 7) == glider.advance(7, engine="sets")


def test_tiles_skip_ahead_once_all_is_asleep():
    blinker = sl.named("blinker")
    assert blinker.advance(10**40 + 1, engine="tiles") == blinker.step()


def test_a_lone_glider_gives_its_tiles_back():
    universe = sl.Universe(GLIDER, engine="tiles", max_memory=50_000)
    universe.advance(10**7)
    assert universe.pattern() == GLIDER.translate(2_500_000, 2_500_000)


@pytest.mark.parametrize("far", [2**60, -(2**60) - 9, 2**63, 2**64, 10**30])
def test_tiles_refuse_coordinates_they_cannot_hold(far):
    for pattern in (GLIDER.translate(far, 0), GLIDER.translate(0, far)):
        with pytest.raises(sl.LimitError, match="coordinates"):
            sl.Universe(pattern, engine="tiles")


def test_an_engine_that_cannot_run_a_grid_says_so():
    with pytest.raises(sl.RuleError, match="hashlife engine cannot run"):
        sl.Universe(GLIDER.with_rule("B3/S23:T20,20"), engine="hashlife")


@pytest.mark.parametrize("engine", ENGINES)
def test_running_out_of_memory_leaves_a_valid_world(engine):
    explosive, reported = sl.soup(8, 8, seed=1, rule="B2/S"), []
    universe = sl.Universe(explosive, engine=engine, max_memory=200_000)
    with pytest.raises(sl.LimitError, match="max_memory"):
        universe.advance(10**6, progress=reported.append)
    assert universe.generation == reported[-1] > 0
    assert_shows(universe, explosive.advance(universe.generation, engine="tiles"))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_pattern_that_cannot_fit_is_refused_at_the_start(engine):
    with pytest.raises(sl.LimitError, match="max_memory"):
        sl.Universe(sl.soup(400, 400, seed=1), engine=engine, max_memory=20_000)


@pytest.mark.parametrize("fast", [False, True])
def test_auto_blames_max_memory_for_a_vast_world_that_does_not_fit(fast, monkeypatch, tmp_path):
    universe = sl.Universe(sl.named("gosper-glider-gun"))
    universe.advance(10**21)
    universe.save(tmp_path / "vast.mc")
    monkeypatch.setattr(registry, "fast_installed", lambda: fast)
    with pytest.raises(sl.LimitError, match=r"max_memory .* on the (py)?hashlife engine"):
        sl.Universe.load(tmp_path / "vast.mc", max_memory=5_000)


def test_pure_python_auto_runs_scattered_cells_that_fit_only_on_sets(monkeypatch):
    scattered = sl.Pattern(
        (x + n**5 % 999_983, y + n**7 % 999_979)
        for n in range(20, 130)
        for x, y in sl.named("glider").cells
    )
    monkeypatch.setattr(registry, "fast_installed", lambda: False)
    universe = sl.Universe(scattered, max_memory=2**20)
    universe.advance(100)
    assert_shows(universe, scattered.advance(100, engine="sets"))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_copy_goes_its_own_way(engine):
    original = sl.Universe(GUN, engine=engine)
    original.advance(7)
    twin = copy.copy(original)
    twin.advance(5)
    assert_shows(original, GUN.advance(7))
    assert_shows(twin, GUN.advance(12))


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"engine": "quick"}, ValueError),
        ({"threads": 0}, ValueError),
        ({"max_memory": -1}, ValueError),
        ({"max_memory": "2G"}, TypeError),
    ],
)
def test_bad_settings_are_named(settings, error):
    with pytest.raises(error, match=next(iter(settings))):
        sl.Universe(GLIDER, **settings)


@pytest.mark.no_cover
def test_a_run_in_instalments_ends_where_one_leap_does():
    breeder = sl.named("Riley's breeder")
    gradual, sudden = sl.Universe(breeder), sl.Universe(breeder, engine="hashlife")
    for _ in range(50):
        gradual.advance(500)
    sudden.advance(25_000)
    assert_shows(gradual, sudden.pattern())


@pytest.mark.parametrize("engine", ["pyhashlife", "hashlife"])
def test_hashlife_says_how_much_memory_would_let_it_go_on(engine):
    explosive = sl.soup(8, 8, seed=1, rule="B2/S")
    universe = sl.Universe(explosive, engine=engine, max_memory=200_000)
    with pytest.raises(sl.LimitError, match="needs about") as caught:
        universe.advance(10**6)
    enough = int(re.search(r"about ([\d,]+) bytes", str(caught.value))[1].replace(",", ""))
    roomy = sl.Universe(universe.pattern(), engine=engine, max_memory=enough)
    roomy.advance(universe.generation // 2)
    assert_shows(roomy, explosive.advance(roomy.generation, engine="tiles"))


@pytest.mark.parametrize("far", [2**59 - 40, -(2**61) - 40, 2**64 - 40, 10**30, -(10**400)])
def test_hashlife_loads_far_cells_within_its_memory(far):
    soup = sl.soup(80, 80, seed=1)
    pattern = soup.translate(far, -far) | soup.translate(-far - 80, 7) | GLIDER
    text = StringIO(sl.dumps(pattern))
    assert sl.Universe(pattern, engine="hashlife", max_memory=2_000_000).pattern() == pattern
    assert sl.Universe.load(text, engine="hashlife", max_memory=2_000_000).pattern() == pattern
