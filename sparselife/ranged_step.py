"""The step of `step.py` for Larger than Life, where a cell sees further than its eight neighbours.

The candidates are still the live cells and all that can see one. Each gets a count, by the method
that `rules.ranged` explains, so the cost follows the number of candidates and hardly the size of
each one's neighbourhood.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate, pairwise, product

from sparselife.errors import Advice, LimitError
from sparselife.geometry import Cell, SomeContents, States
from sparselife.rule import Rule
from sparselife.rules.ranged import Term
from sparselife.support.limits import MAX_CANDIDATES, MAX_TERMS, brief


def step_ranged(cells: SomeContents, rule: Rule, generation: int) -> SomeContents:
    if not cells:
        return cells
    _check_size(cells, rule)
    if not isinstance(cells, States):
        return frozenset(_alive_next(dict.fromkeys(cells, 1), rule, generation))
    older = {cell: state + 1 for cell, state in cells.items() if state + 1 < rule.states}
    return States(older | dict.fromkeys(_alive_next(cells, rule, generation), 1))


def _alive_next(states: Mapping[Cell, int], rule: Rule, generation: int) -> Iterator[Cell]:
    ranged, grid = rule.ranged, rule.grid
    assert ranged
    birth, survival = ranged.counts(*map(rule.background_at, (generation, generation + 1)))
    seen = {cell: states[source] for cell, source in grid.copies(states, rule.radius)} | {**states}
    # Each cell gets a number, in reading order. A row is long enough for all its candidates.
    left = min(seen)[0] - rule.radius
    width = max(seen)[0] + rule.radius + 1 - left
    numbered = {y * width + x - left: state for (x, y), state in seen.items()}
    weights = {
        n: weight for n, state in numbered.items() if (weight := ranged.state_weights[state])
    }
    directions, shapes = ranged.differences
    for parity, terms in enumerate(shapes, sum(grid.corner)):
        counts = _counts(weights, terms, directions, width)
        alive = [n for n, count in counts.items() if bisect(birth, count) % 2 and n not in numbered]
        alive += [
            n for n, s in numbered.items() if s == 1 and bisect(survival, counts.get(n, 0)) % 2
        ]
        cells = [(left + n % width, n // width) for n in alive]
        if ranged.triangular:
            cells = [cell for cell in cells if sum(cell) % 2 == parity % 2]
        yield from filter(grid.__contains__, cells) if grid.bounded else cells


def _counts(
    weights: Mapping[int, int], terms: Iterable[Term], directions: Iterable[Cell], width: int
) -> Mapping[int, int]:
    counts: dict[int, int] = defaultdict(int)
    for dx, dy, factor in terms:
        offset = dy * width + dx
        for number, weight in weights.items():
            counts[number - offset] += factor * weight
    for dx, dy in directions:
        counts = _running_sums(counts, dy * width + dx)
    return counts


def _running_sums(changes: Mapping[int, int], stride: int) -> dict[int, int]:
    """Along each line of cells `stride` apart. Every line's sum comes back to 0 at its end."""
    numbers = sorted([number for number, change in changes.items() if change])
    numbers.sort(key=stride.__rmod__)
    totals = accumulate(map(changes.__getitem__, numbers))
    return {
        number: total
        for (start, stop), total in zip(pairwise(numbers), totals, strict=False)
        if total
        for number in range(start, stop, stride)
    }


def most_candidates(cells: Collection[Cell], radius: int) -> int:
    """No fewer than there are. They lie in the squares of this side that touch one with a cell."""
    squares = {(x // radius, y // radius) for x, y in cells}
    around = list(product((-1, 0, 1), repeat=2))
    return radius**2 * len({(x + dx, y + dy) for x, y in squares for dx, dy in around})


def _check_size(cells: Collection[Cell], rule: Rule) -> None:
    assert rule.ranged
    terms = len(cells) * sum(map(len, rule.ranged.differences.terms))
    may_be_many = len(cells) * (3 * rule.radius) ** 2 > MAX_CANDIDATES
    if terms > MAX_TERMS:
        excess = f"{brief(terms)} additions, and the limit is {brief(MAX_TERMS)}"
    elif may_be_many and (candidates := most_candidates(cells, rule.radius)) > MAX_CANDIDATES:
        excess = f"up to {brief(candidates)} candidates, and the limit is {brief(MAX_CANDIDATES)}"
    else:
        return
    raise LimitError(
        f"in pure Python one generation of this pattern would take {excess}", advice=Advice.TILES
    )
