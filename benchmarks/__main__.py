"""Print the tables of docs/performance.md: `python -m benchmarks [SECTION ...]`.

A wrong answer stops the run. Missed targets are listed at the end, and make the exit code 1.
"""

import compileall
import sys
from pathlib import Path

import sparselife as sl
from benchmarks import (
    analysis,
    boards,
    costs,
    defaults,
    discovery,
    drawing,
    engines,
    giants,
    page,
    ranged,
    rules,
    states,
    tools,
)

SECTIONS = {
    section.__name__: section
    for section in (
        defaults.defaults,
        engines.tiles,
        engines.hashlife,
        engines.auto,
        giants.giants,
        boards.boards,
        rules.rules,
        states.states,
        ranged.ranged,
        costs.startup,
        costs.scaling,
        costs.memory,
        analysis.search,
        analysis.settled,
        analysis.large_oscillators,
        discovery.discovery,
        drawing.drawing,
        page.page,
    )
}

names = sys.argv[1:] or SECTIONS
if not SECTIONS.keys() >= set(names):
    sys.exit(f"the sections are: {' '.join(SECTIONS)}")
compileall.compile_dir(Path(sl.__file__).parent, quiet=1)  # as pip does on installing
for engine in ("tiles", "hashlife"):
    sl.Universe(sl.named("glider"), engine=engine).advance(2)
for name in names:
    SECTIONS[name]()
for miss in tools.misses:
    print("MISSED", miss)
sys.exit(bool(tools.misses))
