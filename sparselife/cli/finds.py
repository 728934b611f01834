"""What `sparselife search` points out as it goes: rare objects, and soups that grow."""

import re
from collections import Counter, deque
from contextlib import suppress
from time import monotonic

from sparselife.analysis.fate import Fate, fate
from sparselife.analysis.haul import Search, Tally
from sparselife.analysis.identify import Kind
from sparselife.analysis.search import soup_of
from sparselife.cli.output import say
from sparselife.engines import registry
from sparselife.errors import LimitError
from sparselife.rule import CONWAY
from sparselife.sources.catalogue import common_name

_PERIODIC = re.compile(r"(?:x|ov_)(?P<letter>[pq])(?P<period>[0-9]+)")
_COMMON_IN_LIFE = {
    *("blinker", "toad", "beacon", "pulsar", "glider"),
    *(f"{weight}weight spaceship" for weight in ("light", "middle", "heavy")),
}
_FIRST_RARE_SOUP = 1_000  # under another rule, what turns up before this one is taken as common
_MOST_OF_A_PERIOD = 20  # symmetric soups make new oscillators of the low periods without end

# Fates may take so many seconds, and this share of the search's time besides.
_FATE_SECONDS, _FATE_SHARE = 10, 0.1
_UNKNOWN_WEIGHT = 5  # time that finds no fate counts for more, so explosive rules get little

# Life's two common puffers, by their period, speed and growth.
_SWITCH_ENGINES = {
    (288, "c/12 diagonal", "1/9"): "block-laying switch engine",
    (384, "c/12 diagonal", "59/384"): "glider-producing switch engine",
}


class Finds:
    """Follows a search from the tally with which it starts, and writes its news to stderr."""

    def __init__(self, search: Search, start: Tally) -> None:
        self._search, self._seen = search, start
        self._announced: Counter[str] = Counter()  # oscillators, by period
        self._waiting: deque[str] = deque()
        self._fates: dict[str, str | None] = {}  # in words, or None if unknown
        self._started, self._spent = monotonic(), 0.0

    def announce(self, tally: Tally) -> None:
        """Tell what is new in this tally."""
        before, self._seen = self._seen, tally
        for code in tally.census:
            if code not in before.census:
                self._announce_object(code, tally.samples[code][0])
        self._waiting += tally.unsettled[len(before.unsettled) :]
        while self._waiting and self._has_time():
            soup = self._waiting.popleft()
            if words := self._examine(soup):
                say(f"soup {soup} grew: {words}")

    def fates(self, tally: Tally) -> dict[str, str | None]:
        """Those of as many unsettled soups as there is time for, earlier runs' too."""
        for soup in tally.unsettled:
            if soup not in self._fates and self._has_time():
                self._examine(soup)
        return {soup: self._fates[soup] for soup in tally.unsettled if soup in self._fates}

    def _announce_object(self, code: str, soup: str) -> None:
        if not (periodic := _PERIODIC.match(code)):
            return
        rule, period = self._search.rule, periodic["period"]
        name = common_name(code, rule)
        early = self._search.number_of(soup) < _FIRST_RARE_SOUP
        common = name in _COMMON_IN_LIFE if rule == CONWAY else early
        if common:
            return
        kind = "oscillator" if periodic["letter"] == "p" else "spaceship"
        if kind == "oscillator":
            self._announced[period] += 1
            if self._announced[period] == _MOST_OF_A_PERIOD + 1:
                say(f"further oscillators of period {period} will be listed only at the end")
            if self._announced[period] > _MOST_OF_A_PERIOD:
                return
        title = f"{name}, {code}" if name else code
        say(f"soup {soup} has a rare {kind} of period {period}: {title}")

    def _has_time(self) -> bool:
        return self._spent < _FATE_SECONDS + _FATE_SHARE * (monotonic() - self._started)

    def _examine(self, soup: str) -> str | None:
        # Any compiling is done before the clock starts.
        registry.prepare(registry.HASHLIFE, self._search.rule)
        pattern, started, words = soup_of(self._search, soup), monotonic(), None
        with suppress(LimitError):  # running out of time must not end the search
            found = fate(pattern, timeout=_FATE_SECONDS)
            words = None if found.kind is Kind.UNKNOWN else self._in_words(found)
            self._fates[soup] = words
        self._spent += (monotonic() - started) * (1 if words else _UNKNOWN_WEIGHT)
        return words

    def _in_words(self, found: Fate) -> str:
        words = str(found.kind)
        if found.period and found.period > 1:
            words += f" of period {found.period}"
        if found.speed:
            words += f", {found.speed}"
        if found.growth:
            words += f", gaining {found.growth} cells a generation"
        elif found.growth == 0:
            words += f" from generation {found.start}"
        name = _SWITCH_ENGINES.get((found.period or 0, found.speed or "", str(found.growth)))
        return f"{words} ({name})" if name and self._search.rule == CONWAY else words
