"""Analysis that runs out of time, or is cancelled."""

from itertools import count

import pytest

import sparselife as sl
from sparselife.objects import budget
from sparselife.objects.budget import Budget
from tests.analysis.cases import GLIDER

CHAOS = sl.soup(16, 16, seed=1, rule="B2/S")
SPLIT = GLIDER | GLIDER.rotate(2).translate(-40, 10**9)
CLOCK = sl.Pattern.from_rows([".BA.", "C..C", ".CC."], "Wireworld")


@pytest.fixture
def ticking(monkeypatch):
    """A second passes whenever the clock is read."""
    monkeypatch.setattr(budget, "monotonic", count().__next__)


@pytest.mark.parametrize("ask", [sl.identify, sl.fate, sl.settle])
def test_running_out_of_time_is_a_limit_error(ask, ticking):
    with pytest.raises(sl.LimitError, match="within the timeout of 5 s; allow longer") as caught:
        ask(CHAOS, timeout=5)
    assert caught.type is sl.LimitError
    assert ask(GLIDER) == ask(GLIDER, timeout=10**9)


@pytest.mark.no_cover
@pytest.mark.parametrize(
    ("ask", "pattern"),
    [
        (sl.identify, sl.named("gosper-glider-gun")),
        (sl.identify, sl.named("pulsar")),
        (sl.fate, sl.named("blinker-puffer")),
        (sl.fate, sl.named("b-heptomino")),
        (sl.fate, SPLIT),
        (sl.fate, CLOCK),
        (sl.fate, GLIDER.with_rule("B3/S23:T8,8")),
        (sl.settle, sl.named("queen-bee-shuttle") | sl.named("pi-heptomino").translate(900, 0)),
    ],
)
def test_stopping_at_any_point_gives_no_answer_and_spoils_no_later_one(ask, pattern, ticking):
    timeout, found, errors = 0, None, []
    while found is None:
        try:
            found = ask(pattern, timeout=timeout)
        except sl.LimitError as error:
            errors.append(str(error))
            timeout += 1 + timeout // 4
    assert all("timeout" in error for error in errors)
    assert timeout > 2
    assert found == ask(pattern)
    assert getattr(found, "kind", None) != "unknown"


@pytest.mark.parametrize("ask", [sl.identify, sl.fate, sl.settle])
@pytest.mark.parametrize(
    ("timeout", "error"),
    [("1", TypeError), (-1, ValueError), (float("nan"), ValueError), (0, sl.LimitError)],
)
def test_bad_timeouts(ask, timeout, error):
    with pytest.raises(error, match="timeout"):
        ask(GLIDER, timeout=timeout)


def test_what_is_worked_out_later_is_not_bound_by_the_timeout(ticking):
    found, ash = sl.identify(GLIDER, timeout=1_000), sl.settle(GLIDER, timeout=1_000)
    while budget.monotonic() < 3_000:
        pass
    assert (found.mod, ash.objects) == (2, [GLIDER])


def test_an_outer_budget_stops_a_question_that_has_its_own():
    def ask_too_late():
        with Budget(None) as outer:
            outer.cancel()
            sl.fate(CHAOS, timeout=1_000)

    with pytest.raises(sl.LimitError, match="cancelled"):
        ask_too_late()
