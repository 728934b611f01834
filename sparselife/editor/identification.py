"""Identify a pattern in a child process, which runs this module.

`identify` cannot be interrupted, and a big pattern can keep it busy for minutes. A process can be
ended: by Stop, by the next edit, or when its time is up.
"""

import json
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress

from sparselife.cells.document import Document, has_special_cells, live
from sparselife.editor.limits import (
    FATE_GENERATIONS,
    IDENTIFY_GENERATIONS,
    IDENTIFY_SECONDS,
    MAX_IDENTIFIED_CELLS,
)
from sparselife.editor.messages import Header
from sparselife.editor.selection import cells_in
from sparselife.editor.timeline import Job
from sparselife.engines.running import RunningWorld
from sparselife.errors import LimitError, SparseLifeError
from sparselife.geometry import Box
from sparselife.pattern import Pattern, pattern_of
from sparselife.rule import Rule
from sparselife.rules.grids import UNBOUNDED
from sparselife.support.limits import brief

_POLL_SECONDS = 0.05
_OUT_OF_TIME = 3  # the child's exit code


def describe(world: RunningWorld, box: Box | None) -> Job[Header]:
    """A `title`, and as (term, value) pairs the main `facts` and `more`."""
    if box is not None:
        cells = cells_in(world, box, MAX_IDENTIFIED_CELLS)
        pattern = pattern_of(Document(cells, world.rule.with_grid(UNBOUNDED), world.generation))
    else:
        pattern = _whole(world)
    status, output = yield from _ask_child(pickle.dumps(pattern))
    answers: list[Header] = [json.loads(line) for line in output.split(b"\n")[:-1]]
    if answers:
        return next((each for each in reversed(answers) if "error" not in each), answers[0])
    if status == _OUT_OF_TIME:
        return _unknown(f"no answer in {IDENTIFY_SECONDS} seconds")
    raise SparseLifeError(f"identifying failed with exit code {status}")


def _whole(world: RunningWorld) -> Pattern:
    """A long trail does not count towards the limit, unless there are walls as well."""
    document = None
    if world.rule.base and not has_special_cells(snapshot := world.snapshot()):
        document = live(snapshot)
    population = document.cells.population() if document else world.population()
    if population > MAX_IDENTIFIED_CELLS:
        raise LimitError(
            f"this world is too big to identify here: it has {brief(population)} live "
            f"cells, and the limit is {brief(MAX_IDENTIFIED_CELLS)}; select a part of it"
        )
    return pattern_of(document or world.window(None))


def _ask_child(question: bytes) -> Job[tuple[int, bytes]]:
    # In a file, no answer is too long to be written before anything reads it.
    with (
        tempfile.TemporaryFile() as answers,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=answers,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent; the child goes when its input ends
        ) as child,
    ):
        assert child.stdin is not None
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(question)
                child.stdin.flush()
            while child.poll() is None:
                yield _POLL_SECONDS
            answers.seek(0)
            return child.returncode, answers.read()
        finally:
            child.kill()
            with suppress(BrokenPipeError):  # closing tries again to send what it never read
                child.stdin.close()


def _unknown(reason: str) -> Header:
    return _known("unknown", {"Why": reason})


def _answers(pattern: Pattern) -> Iterator[Header]:
    """Each answer is fuller than the one before, which serves if time runs out."""
    from sparselife.analysis.identify import Kind, identify

    identity = identify(pattern, limit=IDENTIFY_GENERATIONS)
    if identity.kind is Kind.UNKNOWN:
        yield from _fates(pattern)
        return
    facts = {
        "Name": identity.name,
        "Period": identity.period,
        "Speed": identity.speed,
        "apgcode": identity.apgcode,
    }
    yield _known(identity.kind, facts)
    rotor, stator = identity.rotor, identity.stator
    more = {
        "Displacement": identity.displacement if identity.kind is Kind.SPACESHIP else None,
        "Heat": None if identity.heat is None else f"{identity.heat:.4g}",
        "Rotor": None if rotor is None else f"{len(rotor):,} cells",
        "Stator": None if stator is None else f"{len(stator):,} cells",
        "Volatility": None if identity.volatility is None else f"{identity.volatility:.2f}",
        "Mod": identity.mod,
        "Symmetry": identity.symmetry,
        "Least rule": identity.min_rule,
        "Greatest rule": identity.max_rule,
    }
    yield _known(identity.kind, facts, more)


def _fates(pattern: Pattern) -> Iterator[Header]:
    from sparselife.analysis.fate import fate
    from sparselife.analysis.identify import Kind
    from sparselife.analysis.settle import settle

    found = fate(pattern, limit=FATE_GENERATIONS)
    if found.kind is Kind.UNKNOWN:
        yield _unknown(
            f"these cells were not seen to be regular in {FATE_GENERATIONS:,} generations"
        )
        return
    # What grows may have been doing so before `start`, which only bounds it.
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
    if found.kind is Kind.ASH:
        with suppress(LimitError):
            census = settle(pattern, limit=FATE_GENERATIONS).census
            yield _known(title, facts | {"Leaves": _tally(census, pattern.rule)})


def _tally(counts: Mapping[str, int], rule: Rule) -> str | None:
    from sparselife.sources.catalogue import common_name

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


def _leave_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _main() -> None:
    pattern = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    alarm = threading.Timer(IDENTIFY_SECONDS, os._exit, [_OUT_OF_TIME])
    alarm.daemon = True
    alarm.start()
    try:
        for answer in _answers(pattern):
            print(json.dumps(answer), flush=True)
    except SparseLifeError as error:
        print(json.dumps({"error": str(error)}))


if __name__ == "__main__":
    _main()
