import pytest

import sparselife as sl


@pytest.mark.parametrize(("n", "step"), [(0, 1), (12, 1), (12, 4), (14, 4), (3, 10)])
def test_populations_run_from_now_up_to_n(n, step):
    pattern = sl.named("r-pentomino")
    expected = [pattern.advance(generation).population for generation in range(0, n + 1, step)]
    assert sl.populations(pattern, n, step=step) == expected


def test_views_leave_a_universe_as_it_was():
    universe = sl.Universe(sl.named("gosper-glider-gun"))
    universe.advance(7)
    before = universe.pattern()
    assert sl.populations(universe, 20)[0] == before.population
    sl.draw(universe)
    sl.animate(universe)
    assert (universe.generation, universe.pattern()) == (7, before)


@pytest.mark.parametrize(
    ("n", "step", "error"),
    [(-1, 1, ValueError), (5, 0, ValueError), (1.5, 1, TypeError), (10**400, 1, sl.LimitError)],
)
def test_refusals(n, step, error):
    with pytest.raises(error):
        sl.populations(sl.Pattern(), n, step=step)
