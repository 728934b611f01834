"""The engines. Each runs any pattern that it accepts to exactly the same cells."""

from typing import cast

from sparselife.cells.data import CellData
from sparselife.engines import registry
from sparselife.engines.auto.selector import EngineSelector, small_run
from sparselife.engines.contract import Engine, Settings
from sparselife.geometry import SomeContents
from sparselife.rule import Rule
from sparselife.support import machine
from sparselife.support.limits import integer

AUTO = "auto"
ENGINE_NAMES = (AUTO, *registry.ENGINES)


def create_engine(
    name: str,
    cells: CellData,
    rule: Rule,
    threads: int | None = None,
    max_memory: int | None = None,
) -> Engine:
    """Check a user's settings, fill in the defaults, and start the engine."""
    if name not in ENGINE_NAMES:
        raise ValueError(f"engine must be one of {', '.join(ENGINE_NAMES)}, not {name!r:.60}")
    settings = settings_for(rule, threads, max_memory)
    if name == AUTO:
        return EngineSelector(cells, settings)
    return registry.engine_class(name, rule)(cells, settings)


def settings_for(rule: Rule, threads: int | None, max_memory: int | None) -> Settings:
    threads = machine.cores() if threads is None else integer(threads, "threads", minimum=1)
    if max_memory is None:
        max_memory = machine.default_max_memory()
    return Settings(rule, threads, integer(max_memory, "max_memory", minimum=1))


def advanced(cells: SomeContents, rule: Rule, generations: int, name: str = AUTO) -> SomeContents:
    """The cells so many generations later. They are States if the rule is a multi-state one."""
    if (
        name == AUTO
        and isinstance(cells, frozenset)
        and (later := small_run(cells, rule, generations)) is not None
    ):
        return later
    engine = create_engine(name, cells, rule)
    engine.run(generations)
    return cast(SomeContents, engine.contents())  # type: ignore[redundant-cast]
