"""The engines, by name."""

from sparselife.body import Body
from sparselife.engines.base import Engine
from sparselife.engines.sets import SetsEngine
from sparselife.rule import Rule

ENGINE_NAMES = ("auto", "sets", "tiles", "hashlife")


def create_engine(
    name: str, body: Body, rule: Rule, threads: int | None = None, max_memory: int | None = None
) -> Engine:
    return SetsEngine(body, rule, max_memory or 1 << 33)
