"""The Identify button: what the cells are, or else what they become."""

from collections.abc import Iterator, Mapping

from sparselife.analysis.fate import fate_of
from sparselife.analysis.identify import Kind, identity_of
from sparselife.analysis.settle import settle
from sparselife.cells.document import Document, unmarked
from sparselife.editor import limits
from sparselife.editor.jobs import Job, in_thread
from sparselife.editor.messages import Header
from sparselife.editor.selection import cells_in
from sparselife.engines.running import RunningWorld
from sparselife.errors import SparseLifeError
from sparselife.geometry import Box
from sparselife.objects.budget import Budget
from sparselife.objects.walls import trailless
from sparselife.pattern import pattern_of
from sparselife.rule import Rule
from sparselife.rules.grids import UNBOUNDED
from sparselife.sources.catalogue import common_name

_POLL_SECONDS = 0.05


def describe(world: RunningWorld, box: Box | None) -> Job[Header]:
    """A `title`, and as (term, value) pairs the main `facts` and `more`."""
    if box is not None:
        cells = cells_in(world, box, limits.MAX_IDENTIFIED_CELLS)
        pattern = Document(cells, world.rule.with_grid(UNBOUNDED), world.generation)
    else:
        pattern = world.snapshot()
    seconds = limits.IDENTIFY_SECONDS
    allowed = Budget(seconds)
    try:
        outcome = in_thread(lambda: _fullest_answer(pattern, allowed))
    except RuntimeError:  # there are no threads, as in Pyodide
        seconds = limits.IDENTIFY_SECONDS_WITHOUT_THREADS
        answer = _fullest_answer(pattern, Budget(seconds))
    else:
        try:
            while not outcome.done():
                yield _POLL_SECONDS
        finally:
            allowed.cancel()
        answer = outcome.result()
    return answer or _known("unknown", {"Why": f"no answer in {seconds} seconds"})


def _fullest_answer(pattern: Document, allowed: Budget) -> Header | None:
    """None if the time runs out before there is any."""
    answers: list[Header] = []
    try:
        with allowed:
            for answer in _answers(pattern):
                answers.append(answer)
    except SparseLifeError:
        if not (answers or allowed.is_spent()):
            raise
    return answers[-1] if answers else None


def _answers(pattern: Document) -> Iterator[Header]:
    """Each answer is fuller than the one before."""
    identity = identity_of(trailless(pattern), limits.IDENTIFY_GENERATIONS)
    if identity.kind is Kind.UNKNOWN:
        yield from _fates(pattern)
        return
    facts: dict[str, object] = {"Period": identity.period, "Speed": identity.speed}
    yield _known(identity.kind, facts)
    if identity.infobox and identity.infobox.is_costly:
        return
    facts = {"Name": identity.name} | facts | {"apgcode": identity.apgcode}
    yield _known(identity.kind, facts)
    rotor, stator = (getattr(identity.infobox, part, None) for part in ("rotor", "stator"))
    more = {
        "Displacement": identity.displacement if identity.kind is Kind.SPACESHIP else None,
        "Heat": None if identity.heat is None else f"{identity.heat:.4g}",
        "Rotor": None if rotor is None else f"{rotor:,} cells",
        "Stator": None if stator is None else f"{stator:,} cells",
        "Volatility": None if identity.volatility is None else f"{identity.volatility:.2f}",
        "Mod": identity.mod,
        "Symmetry": identity.symmetry,
        "Least rule": identity.min_rule,
        "Greatest rule": identity.max_rule,
    }
    yield _known(identity.kind, facts, more)


def _fates(pattern: Document) -> Iterator[Header]:
    found = fate_of(pattern, limits.FATE_GENERATIONS)
    if found.kind is Kind.UNKNOWN:
        why = f"these cells were not seen to be regular in {limits.FATE_GENERATIONS:,} generations"
        yield _known(found.kind, {"Why": why})
        return
    # Regular growth may have begun before `start`, which is only an upper bound.
    grows = found.growth != 0
    title = f"becomes: {found.kind}" if found.start and not grows else found.kind
    after = f"{found.start:,} generations" if found.start else None
    facts = {
        "Regular within" if grows else "After": after,
        "Period": found.period,
        "Speed": found.speed,
        "Each period": _tally(found.emits or {}, pattern.rule),
        "Growth": f"{found.growth} cells a generation" if found.growth else None,
    }
    yield _known(title, facts)
    if found.kind is Kind.ASH:  # if the rule has no census, the answer above stands
        census = settle(pattern_of(unmarked(pattern)), limit=limits.FATE_GENERATIONS).census
        yield _known(title, facts | {"Leaves": _tally(census, pattern.rule)})


def _tally(counts: Mapping[str, int], rule: Rule) -> str | None:
    lines = [
        f"{count:,} \N{MULTIPLICATION SIGN} {common_name(code, rule) or code}"
        for code, count in counts.items()
    ]
    return "\n".join(lines) or None


def _known(
    title: str, facts: Mapping[str, object], more: Mapping[str, object] | None = None
) -> Header:
    def pairs(values: Mapping[str, object]) -> list[tuple[str, str]]:
        return [(term, str(value)) for term, value in values.items() if value is not None]

    return {"title": str(title), "facts": pairs(facts), "more": pairs(more or {})}
