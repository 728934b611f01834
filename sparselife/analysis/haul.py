"""The result of a soup search, and the tallies of which it is the sum."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import attrs

from sparselife.objects.ash import commonest_first
from sparselife.rule import Rule

SAMPLES_KEPT = LONGEST_KEPT = 10


class Search(NamedTuple):
    """What decides a search's soups, and what becomes of them."""

    seed: str
    rule: Rule
    symmetry: str

    def __str__(self) -> str:
        return f"seed {self.seed[:60]!r}, rule {self.rule} and symmetry {self.symmetry}"

    def number_of(self, soup: str) -> int:
        return int(soup[len(self.seed) :])


@attrs.frozen(repr=False)
class Haul:
    """What a search found in `soups` soups.

    `census` counts objects by apgcode, commonest first. `samples` gives, for each apgcode, the
    seeds of the first ten soups that hold it, and `unsettled` the seeds of the soups that grew or
    did not settle. `soup(16, 16, seed=seed, rule=rule, symmetry=symmetry)` rebuilds any of them.

    `longest` has the ten longest-lived soups that settled, as (seed, lifespan), and is no part of
    equality. It is None if the search went on from a checkpoint that holds no lifespans.
    """

    soups: int
    census: dict[str, int] = attrs.field(hash=False)
    samples: dict[str, list[str]] = attrs.field(hash=False)
    unsettled: list[str] = attrs.field(hash=False)
    longest: list[tuple[str, int]] | None = attrs.field(default=None, eq=False)

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_longest" in state:  # as 0.2.0 stored it, with the number of soups that it left out
            longest, left_out = state.pop("_longest")
            state["longest"] = None if left_out else longest
        Haul.__init__(self, **state)

    def __repr__(self) -> str:
        return (
            f"<Haul: {self.soups:,} soups, {sum(self.census.values()):,} objects of "
            f"{len(self.census):,} kinds, {len(self.unsettled):,} unsettled>"
        )


def longest_of(lifespans: Iterable[tuple[str, int]]) -> tuple[tuple[str, int], ...]:
    """The ten greatest of some (seed, lifespan). Of equal ones, the first given comes first."""
    return tuple(sorted(lifespans, key=lambda soup: -soup[1])[:LONGEST_KEPT])


@attrs.frozen
class Tally:
    """What some consecutive soups held. A haul is the sum of tallies.

    It is never changed, only replaced, so no interruption can find it half updated.
    """

    soups: int = 0
    census: Mapping[str, int] = attrs.Factory(dict)
    samples: Mapping[str, tuple[str, ...]] = attrs.Factory(dict)
    unsettled: tuple[str, ...] = ()
    longest: tuple[tuple[str, int], ...] = ()  # as `longest_of` gives them
    longest_from: int = 0  # so many soups at the start have unknown lifespans

    @classmethod
    def of_soups(cls, soups: Iterable[tuple[str, Sequence[str] | None]]) -> Tally:
        """Each is a seed and the apgcodes of its objects, or None if it did not settle."""
        listed = list(soups)
        census = Counter(chain.from_iterable(codes for _, codes in listed if codes))
        samples: dict[str, tuple[str, ...]] = dict.fromkeys(census, ())
        wanted = set(census)  # those that have too few samples
        for seed, codes in listed:
            for code in wanted.intersection(codes or ()):
                samples[code] += (seed,)
                if len(samples[code]) == SAMPLES_KEPT:
                    wanted.remove(code)
        unsettled = tuple(seed for seed, codes in listed if codes is None)
        return cls(len(listed), census, samples, unsettled)

    def __add__(self, later: Tally) -> Tally:
        census, samples = dict(self.census), dict(self.samples)
        for code, count in later.census.items():
            census[code] = census.get(code, 0) + count
            samples[code] = (samples.get(code, ()) + later.samples[code])[:SAMPLES_KEPT]
        soups, unsettled = self.soups + later.soups, self.unsettled + later.unsettled
        longest = longest_of(self.longest + later.longest)
        return Tally(soups, census, samples, unsettled, longest, self.longest_from)

    @property
    def lifespan_to_beat(self) -> int:
        """A later soup can be among the longest only if it lives longer than this."""
        return self.longest[-1][1] if len(self.longest) == LONGEST_KEPT else -1

    def haul(self) -> Haul:
        census = commonest_first(Counter(self.census))
        samples = {code: list(self.samples[code]) for code in census}
        longest = None if self.longest_from else list(self.longest)
        return Haul(self.soups, census, samples, list(self.unsettled), longest)
