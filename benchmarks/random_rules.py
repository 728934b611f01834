"""Compare rule files with bgolly: random tables and trees, and our built-in rules with Golly's.

    python -m benchmarks.random_rules [FILLS] [SEED]

bgolly starts from the files that we save, so this also shows that it opens them.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import sparselife as sl
from benchmarks.tools import golly_folder

_SQUARE = ("none", "permute", "rotate4", "rotate4reflect", "reflect_horizontal")
NEIGHBOURHOODS = {
    "vonNeumann": (4, _SQUARE),
    "Moore": (8, (*_SQUARE, "rotate8", "rotate8reflect")),
    "hexagonal": (6, ("none", "permute", "rotate2", "rotate3", "rotate6", "rotate6reflect")),
    "oneDimensional": (2, ("none", "permute", "reflect")),
}
GRIDS = ("", ":P14,11", ":T14,11", ":T14+3,11", ":K14*,11", ":C14,11", ":S12")
BUILT_IN = ("WireWorld", "LifeHistory", "BriansBrain", "StarWars", "Caterpillars", "Life")
GENERATIONS = (1, 7)


def random_table(rng: random.Random, neighbourhood: str, symmetry: str) -> str:
    """Some variables allow anything, and some are bound. The first line keeps space empty."""
    states, neighbours = rng.randint(2, 5), NEIGHBOURHOODS[neighbourhood][0]
    lines = ["@TABLE", f"n_states:{states}", f"neighborhood:{neighbourhood}"]
    lines.append(f"symmetries:{symmetry}")
    names = rng.sample("abcdXYZ", 4)
    for name in names:
        members = rng.sample(range(states), rng.randint(1, states))
        lines.append(f"var {name}={{{','.join(map(str, members))}}}")
    anything = ",".join(map(str, range(states)))
    lines += [f"var any{place}={{{anything}}}" for place in range(neighbours + 1)]
    lines.append(",".join("0" * (neighbours + 2)))
    for _ in range(rng.randint(3, 12)):
        entries = [f"any{place}" for place in range(neighbours + 1)]
        for place in rng.sample(range(neighbours + 1), rng.randint(1, min(neighbours + 1, 4))):
            entries[place] = rng.choice([str(rng.randrange(states)), rng.choice(names)])
        outcome = rng.choice([str(rng.randrange(states)), rng.choice(entries)])
        lines.append(",".join([*entries, outcome]))
    return "\n".join(lines)


def random_tree(rng: random.Random, neighbours: int) -> str:
    """The first node of each depth is where empty space leads."""
    states = rng.randint(2, 6)
    nodes: list[list[int]] = []
    below = range(states)
    for depth in range(1, neighbours + 2):
        first = len(nodes)
        for _ in range(1 if depth > neighbours else rng.randint(2, 5)):
            nodes.append([depth, *rng.choices(below, k=states)])
        nodes[first][1] = below[0]
        below = range(first, len(nodes))
    head = ["@TREE", f"num_states={states}", f"num_neighbors={neighbours}"]
    return "\n".join([*head, f"num_nodes={len(nodes)}", *(" ".join(map(str, n)) for n in nodes)])


def agrees(path: Path, grid: str, rng: random.Random) -> bool:
    """Whether a random fill runs alike in both programs, under the rule of this file."""
    symbols = ".ABCDE"[: sl.Rule.load(path).states]
    rows = "$".join("".join(rng.choices(symbols, k=10)) for _ in range(10))
    start, theirs = path.with_name("start.rle"), path.with_name("theirs.mc")
    start.write_text(f"#CXRLE Pos=-5,-5\nx = 10, y = 10, rule = {path.stem}{grid}\n{rows}!\n")
    pattern = sl.load(start)
    if pattern.rule.states > 2:  # or else we would save it under a rule string
        start = path.with_name(rng.choice(["saved.rle", "saved.mc"]))
        sl.save(pattern, start)
    for generations in GENERATIONS:
        theirs.unlink(missing_ok=True)
        command = ["bgolly", "-a", "RuleLoader", "-s", f"{path.parent}/", "-m", str(generations)]
        subprocess.run([*command, "-o", theirs, start], capture_output=True, check=True, timeout=60)
        expected = sl.load(theirs).states
        for engine in ("sets", "tiles") if grid else ("sets", "tiles", "pyhashlife", "hashlife"):
            if pattern.advance(generations, engine=engine).states != expected:
                return False
    return True


def comparisons(fills: int = 1, seed: int = 0) -> Iterator[tuple[str, bool]]:
    """What each comparison is of, and whether the two programs agree."""
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "Random.rule"
        for grid in GRIDS * fills:
            bodies = {
                f"{neighbourhood} table, {symmetry}": random_table(rng, neighbourhood, symmetry)
                for neighbourhood, (_, symmetries) in NEIGHBOURHOODS.items()
                for symmetry in symmetries
            }
            bodies |= {f"tree of {count} neighbours": random_tree(rng, count) for count in (4, 8)}
            for kind, body in bodies.items():
                path.write_text(f"@RULE Random\n{body}\n")
                yield f"{kind} {grid}".strip(), agrees(path, grid, rng)
    for name in BUILT_IN:
        theirs = sl.Rule.load(golly_folder() / "Rules" / f"{name}.rule")
        yield f"built-in {name}", sl.Rule.parse(name) == theirs


def check_rule_files(fills: int = 1, seed: int = 0) -> int:
    """Print each mismatch and the totals, and return the number of mismatches."""
    results = list(comparisons(fills, seed))
    mismatches = [what for what, agreed in results if not agreed]
    for what in mismatches:
        print(f"MISMATCH {what}")
    print(f"rule files: {len(results) - len(mismatches)} of {len(results)} agree with Golly")
    return len(mismatches)


if __name__ == "__main__":
    sys.exit(bool(check_rule_files(*map(int, sys.argv[1:]))))
