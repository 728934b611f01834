"""Conway's Game of Life on an unbounded grid. Only the names in `__all__` are public."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from sparselife.errors import (
    FormatError,
    LimitError,
    MissingExtraError,
    RuleError,
    SparseLifeError,
    SparseLifeWarning,
)
from sparselife.geometry import Box
from sparselife.pattern import Pattern
from sparselife.rule import Rule

__version__ = "0.3.0"

__all__ = [
    "Ash",
    "Box",
    "Fate",
    "FormatError",
    "Haul",
    "Identity",
    "Kind",
    "LimitError",
    "MissingExtraError",
    "Pattern",
    "Rule",
    "RuleError",
    "SparseLifeError",
    "SparseLifeWarning",
    "Universe",
    "animate",
    "collisions",
    "discover",
    "draw",
    "dumps",
    "edit",
    "evolve",
    "fate",
    "find",
    "history",
    "identify",
    "load",
    "load_all",
    "loads",
    "named",
    "names",
    "next_generation",
    "populations",
    "predecessor",
    "publish",
    "replace",
    "save",
    "settle",
    "soup",
    "soup_search",
]

# Imported on first use, which keeps `import sparselife` about as quick as `import attrs`.
_LAZY_NAMES = {
    "universe": ("Universe",),
    "files": ("load", "loads", "load_all", "named", "save", "dumps"),
    "sources.catalogue": ("names",),
    "sources.soups": ("soup",),
    "analysis.next_generation": ("next_generation", "evolve"),
    "analysis.identify": ("identify", "Identity", "Kind"),
    "analysis.settle": ("settle", "Ash"),
    "analysis.fate": ("fate", "Fate"),
    "analysis.find": ("find", "replace"),
    "analysis.predecessor": ("predecessor",),
    "analysis.discover": ("discover",),
    "analysis.collisions": ("collisions",),
    "analysis.search": ("soup_search",),
    "analysis.haul": ("Haul",),
    "viewing": ("draw", "animate", "populations", "history"),
    "editor": ("edit",),
    "editor.publishing": ("publish",),
}

if TYPE_CHECKING:
    from sparselife.analysis.collisions import collisions
    from sparselife.analysis.discover import discover
    from sparselife.analysis.fate import Fate, fate
    from sparselife.analysis.find import find, replace
    from sparselife.analysis.haul import Haul
    from sparselife.analysis.identify import Identity, Kind, identify
    from sparselife.analysis.next_generation import evolve, next_generation
    from sparselife.analysis.predecessor import predecessor
    from sparselife.analysis.search import soup_search
    from sparselife.analysis.settle import Ash, settle
    from sparselife.editor import edit
    from sparselife.editor.publishing import publish
    from sparselife.files import dumps, load, load_all, loads, named, save
    from sparselife.sources.catalogue import names
    from sparselife.sources.soups import soup
    from sparselife.universe import Universe
    from sparselife.viewing import animate, draw, history, populations
else:

    def __getattr__(name: str) -> object:
        for module, exported in _LAZY_NAMES.items():
            if name in exported:
                globals()[name] = getattr(_import_module(f"sparselife.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'sparselife' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
