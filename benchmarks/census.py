"""The compiled census beside the one in Python, soup by soup: `python -m benchmarks.census`."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby

import sparselife as sl
from benchmarks.tools import print_table
from sparselife.analysis.search import SOUP_CELLS, checked_search, settle_in_python
from sparselife.engines.census import Outcome, soup_endings
from sparselife.objects.endings import codes_of
from sparselife.sources.soups import digest_of
from sparselife.sources.symmetries import LAYOUTS, cells_by_bit, layout_of

SEED, BATCH, DIFFERENT = "census", 100, "different"
SEARCHES = [
    *(("B3/S23", symmetry, 100_000 if symmetry == "C1" else 5_000) for symmetry in LAYOUTS),
    *((rule, "C1", 1_000) for rule in ("B36/S23", "B3678/S34678", "B36/S125", "B2/S34H")),
    *((rule, "D4_+1", 500) for rule in ("B38/S23", "B3/S2-i34q", "B3/S12")),
    *((rule, "C1", 100) for rule in ("B2/S", "B37/S23", "B34/S34", "B3/S012345678")),  # explosive
]


def compare(rule, symmetry, first):
    search = checked_search(SEED, rule, symmetry)
    sl.Universe(sl.Pattern(rule=rule), engine="tiles")  # waits for the compiler, if need be
    seeds, layout = [f"{SEED}{n}" for n in range(first, first + BATCH)], layout_of(symmetry, SEED)
    endings = soup_endings([*map(digest_of, seeds)], cells_by_bit(layout), search.rule, SOUP_CELLS)
    verdicts = Counter()
    for seed, ending in zip(seeds, endings, strict=True):
        verdict = ending.outcome
        if verdict is not Outcome.UNPROVED:
            codes = sorted(code for shape in ending.shapes for code in codes_of(shape, search.rule))
            ash = settle_in_python(search, seed)
            if (codes if verdict is Outcome.PROVED else None) != (ash and sorted(ash.codes())):
                print(f"DIFFERENT: {seed} under {rule} in {symmetry}", file=sys.stderr)
                verdict = DIFFERENT
        verdicts[verdict] += 1
    return (rule, symmetry), verdicts


def main():
    batches = [(*search, first) for *search, count in SEARCHES for first in range(0, count, BATCH)]
    rows = []
    with ProcessPoolExecutor() as pool:
        results = pool.map(compare, *zip(*batches, strict=True))
        for search, group in groupby(results, key=lambda result: result[0]):
            total = sum((verdicts for _, verdicts in group), Counter())
            rows.append((*search, *(total[verdict] for verdict in (*Outcome, DIFFERENT))))
    heading = ("Rule", "Symmetry", "Same objects", "Grew in both", "Left to Python", "Different")
    print_table("The compiled census beside the one in Python", heading, rows)
    sys.exit(any(row[-1] for row in rows))


if __name__ == "__main__":
    main()
