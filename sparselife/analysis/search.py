"""Searching random soups, in this process or on any executor.

Batches are added to the tally strictly in order, so at every moment it is the exact result for
the first so many soups. That makes it independent of workers and batching, and safe to resume.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor, Future
from contextlib import closing, nullcontext, suppress
from functools import cache, partial
from itertools import chain
from time import monotonic

import attrs

from sparselife import __version__
from sparselife.analysis.checkpoint import claim_checkpoint, load_checkpoint, save_checkpoint
from sparselife.analysis.haul import LONGEST_KEPT, Haul, Search, Tally, longest_of
from sparselife.engines.census import Ending, Outcome, soup_endings
from sparselife.errors import LimitError, SparseLifeError
from sparselife.objects.ash import Settled, run_until_settled, settled_at
from sparselife.objects.budget import SOUP_CELLS, SOUP_GENERATIONS
from sparselife.objects.endings import codes_of, proof_of
from sparselife.objects.runs import Run
from sparselife.objects.separation import require_countable
from sparselife.pattern import Pattern, document_of
from sparselife.rule import LIFE, Rule
from sparselife.rules.transitions import Transitions
from sparselife.sources.soups import digest_of, seed_text, soup
from sparselife.sources.symmetries import (
    ASYMMETRIC,
    SOUP_SIDE,
    cells_by_bit,
    checked_symmetry,
    layout_of,
)
from sparselife.support import machine
from sparselife.support.limits import integer

_BATCH_SECONDS = 0.2
_FIRST_BATCH, _BATCH_GROWTH, _LARGEST_BATCH = 4, 16, 2_000
_BATCHES_PER_WORKER = 4
_CHECKPOINT_SECONDS = 1.0


def soup_search(
    count: int,
    *,
    seed: str | int,
    rule: Rule | str = LIFE,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Callable[[int], object] | None = None,
    symmetry: str = ASYMMETRIC,
) -> Haul:
    """Census `count` 16x16 soups, whose seeds are `seed` followed by 0, 1, 2 and so on.

    `symmetry` is one of Catagolue's, as for `soup`. The result depends only on `count`, `seed`,
    `rule` and `symmetry`. `executor` spreads the work, and is left running. `checkpoint` names a
    JSON file that is kept up to date, and resumed if it exists. Only one search at a time may use
    it. `progress` is called with the number of soups done.
    """

    def watch(tally: Tally) -> None:
        if progress is not None:
            progress(tally.soups)

    count, search = integer(count, "count", minimum=0), checked_search(seed, rule, symmetry)
    return run_search(search, count, executor, checkpoint, watch).haul()


def checked_search(seed: str | int, rule: Rule | str, symmetry: str) -> Search:
    seed, rule = seed_text(seed), Rule.parse(rule)
    rule = rule.base or rule  # a soup has no walls
    require_countable(rule, "a soup search")
    if rule.states > 2:  # a checkpoint holds the rule's text, which must not name a file
        rule = Rule(Transitions(rule.states, rule.transitions.tables), rule.grid)
    return Search(seed, rule, checked_symmetry(symmetry, rule))


def soup_of(search: Search, seed: str) -> Pattern:
    return soup(SOUP_SIDE, SOUP_SIDE, seed=seed, rule=search.rule, symmetry=search.symmetry)


def run_search(
    search: Search,
    count: int,
    executor: Executor | None,
    checkpoint: str | os.PathLike[str] | None,
    watch: Callable[[Tally], object],
) -> Tally:
    """`watch` is shown the whole tally after each batch."""
    with nullcontext() if checkpoint is None else claim_checkpoint(checkpoint):
        tally = Tally() if checkpoint is None else load_checkpoint(checkpoint, search)
        if tally.soups > count:
            raise LimitError(
                f"{checkpoint} already holds {tally.soups:,} soups, more than the {count:,} asked "
                "for; ask for at least as many, or choose another file"
            )

        def save() -> float:
            if checkpoint is not None:
                save_checkpoint(checkpoint, tally, search)
            return monotonic() + _CHECKPOINT_SECONDS

        next_save = save()  # so that an unwritable file is found before the work, not after
        batches = _batches(search, tally.soups, count, executor, lambda: tally.lifespan_to_beat)
        try:
            with closing(batches):
                for batch in batches:
                    tally += batch  # one assignment, so no exception can find it half done
                    if monotonic() >= next_save:
                        with suppress(PermissionError):  # on Windows, a reader may have it open
                            next_save = save()
                    watch(tally)
        finally:
            save()
        return tally


def search_batch(search: Search, first: int, last: int, to_beat: int) -> tuple[Tally, float]:
    """The tally of some soups, and the seconds it took.

    Ten earlier soups lived at least `to_beat` generations, so only longer lifespans are needed.
    """
    started, rule = monotonic(), search.rule
    seeds = [f"{search.seed}{number}" for number in range(first, last)]
    layout = cells_by_bit(layout_of(search.symmetry, search.seed))
    endings = soup_endings(list(map(digest_of, seeds)), layout, rule, SOUP_CELLS)
    named = cache(partial(codes_of, rule=rule))  # this spares hashing the rule for every object
    codes: dict[str, Sequence[str] | None] = dict.fromkeys(seeds)
    ends: dict[str, Ending | Settled] = {}
    for seed, ending in zip(seeds, endings, strict=True):
        if ending.outcome is Outcome.PROVED:
            codes[seed] = tuple(chain.from_iterable(map(named, ending.shapes)))
            ends[seed] = ending
        elif ending.outcome is Outcome.UNPROVED and (ash := settle_in_python(search, seed)):
            codes[seed], ends[seed] = ash.codes(), ash
    tally = attrs.evolve(Tally.of_soups(codes.items()), longest=_longest(search, ends, to_beat))
    return tally, monotonic() - started


def _sent_batch(
    version: str, unique: bytes, search: Search, first: int, last: int, to_beat: int
) -> tuple[Tally, float]:
    """What an executor runs, perhaps on another machine.

    `unique` makes the call unlike any other. An executor such as Dask's merges equal calls, so one
    search would otherwise be handed a batch that another had cancelled.
    """
    if version != __version__:
        raise SparseLifeError(
            f"a worker has sparselife {__version__}, and the search has {version}; "
            "install the same version on every machine"
        )
    return search_batch(search, first, last, to_beat)


def settle_in_python(search: Search, seed: str) -> Settled | None:
    """The census that defines the result. The compiled one only gets there sooner."""
    run = Run.on_tiles(document_of(soup_of(search, seed)), threads=1)
    return run_until_settled(run, SOUP_GENERATIONS, SOUP_CELLS)


def _longest(
    search: Search, ends: dict[str, Ending | Settled], to_beat: int
) -> tuple[tuple[str, int], ...]:
    """A soup has settled by the generation that proves it, so few exact lifespans are needed."""
    lifespans: dict[str, int] = {}
    for seed, end in sorted(ends.items(), key=lambda soup: -soup[1].generation):
        rivals = sum(lifespan > end.generation for lifespan in lifespans.values())
        if end.generation <= to_beat or rivals >= LONGEST_KEPT:
            break
        start = document_of(soup_of(search, seed))
        settled, snapshots = proof_of(end, start) if isinstance(end, Ending) else (end, [start])
        lifespans[seed] = settled_at(settled, snapshots)
    return longest_of((seed, lifespans[seed]) for seed in ends if seed in lifespans)


def _batches(
    search: Search, first: int, count: int, executor: Executor | None, to_beat: Callable[[], int]
) -> Generator[Tally, None, None]:
    in_flight: deque[Future[tuple[Tally, float]]] = deque()
    size = _FIRST_BATCH
    try:
        while first < count or in_flight:
            if executor is None:
                tally, seconds = search_batch(search, first, min(first + size, count), to_beat())
                first += tally.soups
            else:
                most = _BATCHES_PER_WORKER * _workers(executor)
                while first < count and len(in_flight) < most:
                    # Towards the end batches shrink, so that the workers finish together.
                    last = min(first + min(size, _FIRST_BATCH + (count - first) // most), count)
                    batch = (__version__, os.urandom(16), search, first, last, to_beat())
                    in_flight.append(executor.submit(_sent_batch, *batch))
                    first = last
                tally, seconds = in_flight[0].result()
                in_flight.popleft()
            fitting = int(tally.soups * _BATCH_SECONDS / max(seconds, 1e-6))
            size = max(1, min(fitting, _BATCH_GROWTH * size, _LARGEST_BATCH))
            yield tally
    finally:
        for future in in_flight:
            future.cancel()


def _workers(executor: Executor) -> int:
    """Executors have no public way to say how wide they are, so ask the well-known ones."""
    if threads := getattr(getattr(executor, "_client", None), "nthreads", None):
        return max(sum(threads().values()), 1)  # Dask's, whose workers come and go
    return getattr(executor, "_max_workers", None) or machine.cores()
