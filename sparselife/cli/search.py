"""`sparselife search`: census many random soups."""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from sparselife.cli.arguments import SOUP_PREFIX, count, open_rule, positive_count
from sparselife.cli.output import in_columns, printable, progress_bar
from sparselife.rule import CONWAY, LIFE, Rule

if TYPE_CHECKING:
    from sparselife.analysis.haul import Search, Tally

HELP = "census many random 16x16 soups"

_DEFAULT_COUNT = 1_000
_UNSETTLED_SHOWN = 10
_MOST_WORKERS_PER_CORE = 8  # more would add nothing, and could use up the memory


def configure(parser: argparse.ArgumentParser) -> None:
    how_many = parser.add_mutually_exclusive_group()
    how_many.add_argument(
        "soups", metavar="COUNT", nargs="?", type=count, help="how many soups (default: 1000)"
    )
    how_many.add_argument("-n", "--count", metavar="COUNT", type=count, help="the same")
    parser.add_argument(
        "--seed", help="the start of every soup's seed (default: that of FILE, else a random one)"
    )
    parser.add_argument("--rule", metavar="R", help="default: that of FILE, else B3/S23")
    parser.add_argument(
        "--symmetry",
        metavar="S",
        help="such as C2_1, D8_4 or 8x32 (default: that of FILE, else C1)",
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="keep the haul in this JSON file, and resume from it"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers", metavar="N", type=positive_count, help="processes (default: one for each core)"
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def execute(args: argparse.Namespace) -> None:
    from sparselife.analysis.checkpoint import as_json, read_checkpoint
    from sparselife.analysis.haul import Tally
    from sparselife.analysis.search import checked_search, run_search
    from sparselife.cli.finds import Finds
    from sparselife.sources.symmetries import ASYMMETRIC

    stored = read_checkpoint(args.output) if args.output else None
    new = (os.urandom(4).hex() + "-", LIFE, ASYMMETRIC)
    (seed, rule, symmetry), before = stored or (new, Tally())
    search = checked_search(
        seed if args.seed is None else args.seed,
        rule if args.rule is None else open_rule(args.rule),
        symmetry if args.symmetry is None else args.symmetry,
    )
    default = max(_DEFAULT_COUNT, before.soups)
    soups = next(n for n in (args.soups, args.count, default) if n is not None)
    finds = Finds(search, before)
    try:
        with _executor(args, search.rule) as executor, progress_bar(soups, "soups") as progress:

            def watch(tally: Tally) -> None:
                finds.announce(tally)
                progress(tally.soups)

            tally = run_search(search, soups, executor, args.output, watch)
        if args.json:
            print(as_json(tally, search))
        else:
            print(_report(tally, search, finds.fates(tally)))
    except KeyboardInterrupt:
        if not (stored := args.output and read_checkpoint(args.output)):
            raise
        raise KeyboardInterrupt(
            f"interrupted after {stored[1].soups} soups, saved to {args.output}; "
            "the same command resumes"
        ) from None


def _executor(args: argparse.Namespace, rule: Rule) -> AbstractContextManager[Executor | None]:
    from sparselife.cli import workers
    from sparselife.engines import registry
    from sparselife.support import machine

    if args.scheduler is not None:
        return workers.dask_cluster(args.scheduler)
    processes = min(args.workers or machine.cores(), _MOST_WORKERS_PER_CORE * machine.cores())
    if processes == 1:
        return nullcontext()
    registry.prepare(registry.TILES, rule)  # once here, and not in every worker
    return workers.local_processes(processes)


def _report(tally: Tally, search: Search, fates: dict[str, str | None]) -> str:
    from sparselife.sources.catalogue import common_name
    from sparselife.sources.symmetries import ASYMMETRIC

    haul, (seed, rule, symmetry) = tally.haul(), search
    total = sum(haul.census.values())
    title = f"{haul.soups} soups, {total} objects, seed {printable(seed)}, rule {rule}"
    options = [] if rule == CONWAY else ["--rule", str(rule)]
    if symmetry != ASYMMETRIC:
        title += f", symmetry {symmetry}"
        options += ["--symmetry", symmetry]

    def command(name: str, soup: str) -> str:
        return f"sparselife {name} {printable(shlex.join([SOUP_PREFIX + soup, *options]))}"

    parts = [title]
    if haul.census:
        rows = [
            (str(n), f"{n / total:.2%}", haul.samples[code][0], common_name(code, rule) or "", code)
            for code, n in haul.census.items()
        ]
        parts.append(in_columns(("count", "share", "soup", "name", "apgcode"), rows, numbers=2))
    if haul.longest is None:
        parts.append(
            "The longest-lived soups are not known: the checkpoint holds no lifespans for its "
            f"first {tally.longest_from:,} soups. To find them, search again without it."
        )
    elif haul.longest:
        longest = [(str(lifespan), printable(soup)) for soup, lifespan in haul.longest]
        parts.append(in_columns(("lifespan", "longest-lived soup"), longest, numbers=1))
    if haul.unsettled:
        rest = ", which -o and --json list" if len(haul.unsettled) > _UNSETTLED_SHOWN else ""
        parts.append(f"Grew or did not settle: {_some_of(haul.unsettled)}{rest}")
        parts += _fates(haul.unsettled, fates, command)
    if haul.census:
        rarest = haul.samples[next(reversed(haul.census))][0]
        parts.append(f"To watch the rarest object form: {command('play', rarest)}")
    return "\n\n".join(parts)


def _fates(
    unsettled: list[str], fates: dict[str, str | None], command: Callable[[str, str], str]
) -> Iterator[str]:
    if known := [(soup, words) for soup, words in fates.items() if words]:
        yield in_columns(("soup", "fate"), known, numbers=0)
    if unknown := [soup for soup, words in fates.items() if not words]:
        yield f"Fate unknown: {_some_of(unknown)}"
    if skipped := [soup for soup in unsettled if soup not in fates]:
        yield (
            f"To save time, the fates of {len(skipped)} were not worked out. "
            f"For the first: {command('identify', skipped[0])}"
        )


def _some_of(soups: list[str]) -> str:
    seeds, more = " ".join(map(printable, soups[:_UNSETTLED_SHOWN])), len(soups) - _UNSETTLED_SHOWN
    return f"{seeds} and {more} more" if more > 0 else seeds
