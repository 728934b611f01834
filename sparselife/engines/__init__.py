"""The engines. Each runs any pattern that it accepts to exactly the same cells."""

from sparselife.cells.document import Document
from sparselife.engines import registry
from sparselife.engines.auto import EngineSelector, small_run
from sparselife.engines.contract import Engine, Settings
from sparselife.rule import Rule
from sparselife.support import machine
from sparselife.support.limits import integer

__all__ = ["AUTO", "ENGINE_NAMES", "create_engine", "settings_for", "small_run"]

AUTO = "auto"
ENGINE_NAMES = (AUTO, *registry.ENGINES)


def create_engine(
    start: Document,
    name: str = AUTO,
    threads: int | None = None,
    max_memory: int | None = None,
) -> Engine:
    """Check a user's settings, fill in the defaults, and start an engine, which counts from 0."""
    if name not in ENGINE_NAMES:
        raise ValueError(f"engine must be one of {', '.join(ENGINE_NAMES)}, not {name!r:.60}")
    cells, rule = start.cells, start.rule.after(start.generation)
    settings = settings_for(rule, threads, max_memory)
    if name == AUTO:
        return EngineSelector(cells, settings)
    return registry.engine_class(name, rule)(cells, settings)


def settings_for(rule: Rule, threads: int | None, max_memory: int | None) -> Settings:
    threads = machine.cores() if threads is None else integer(threads, "threads", minimum=1)
    if max_memory is None:
        max_memory = machine.default_max_memory()
    return Settings(rule, threads, integer(max_memory, "max_memory", minimum=1))
