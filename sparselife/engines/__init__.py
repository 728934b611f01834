"""The engines. Each runs any pattern that it accepts to exactly the same cells."""

from sparselife.body import Body
from sparselife.engines import choice, machine
from sparselife.engines.auto import AutoEngine
from sparselife.engines.base import Engine
from sparselife.limits import integer
from sparselife.rule import Rule

ENGINE_NAMES = ("auto", choice.SETS, choice.TILES, choice.HASHLIFE)


def create_engine(
    name: str, body: Body, rule: Rule, threads: int | None = None, max_memory: int | None = None
) -> Engine:
    if name not in ENGINE_NAMES:
        raise ValueError(f"engine must be one of {', '.join(ENGINE_NAMES)}, not {name!r:.60}")
    threads = machine.cores() if threads is None else integer(threads, "threads", minimum=1)
    if max_memory is None:
        max_memory = machine.default_max_memory()
    job = choice.Job(rule, threads, integer(max_memory, "max_memory", minimum=1))
    return AutoEngine(body, job) if name == "auto" else choice.start(name, body, job)
