"""Compare sparselife with bgolly on Golly's own pattern files, and on random rules and grids.

    python -m benchmarks.conformance [--only files|grids|tables|fates|soups] [--fills N] [--seed N]

Both programs write macrocell, and the files are compared by a small reader here that shares
nothing with the library's. Under Larger than Life or a flashing B0 rule bgolly can write only RLE,
which is read at the corner that bgolly reports. After a run of B0 on a bounded grid it reports
none, and the cells are compared wherever they lie.
The fates of Golly's guns, puffers, rakes and breeders are compared with bgolly's populations, and
the soups of each symmetry with python-lifelib's. Any mismatch makes the exit status 1.
"""

import argparse
import base64
import random
import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import sparselife as sl
from benchmarks.fates import check_fates
from benchmarks.random_rules import check_rule_files
from benchmarks.tools import golly_folder, have_lifelib
from sparselife.sources.symmetries import LAYOUTS

FILE_GENERATIONS = 64
ALGORITHMS = ("HashLife", "QuickLife", "Generations", "RuleLoader", "JvN", "Larger than Life")
WITHOUT_MACROCELL = ("QuickLife", "Larger than Life")
FILL_GENERATIONS = (1, 2, 21)
ENGINES = ("auto", "sets", "pyhashlife", "tiles", "hashlife")
SKIPPED_SUFFIXES = (".zip", ".lua", ".py")
MISMATCH = "MISMATCH"
SEED_PREFIXES = ("", "k_", "l_", "\u00e9 ")  # "l_" has a C2_2 of its own

GRIDS = {
    "unbounded": "",
    "plane": ":P{w},{h}",
    "strip across": ":P0,{h}",
    "strip down": ":P{w},0",
    "torus": ":T{w},{h}",
    "tube across": ":T0,{h}",
    "tube down": ":T{w},0",
    "torus, x shifted": ":T{w}{shift:+},{h}",
    "torus, y shifted": ":T{w},{h}{shift:+}",
    "Klein bottle, x twisted": ":K{w}*,{h}",
    "Klein bottle, y twisted": ":K{w},{h}*",
    "Klein bottle, x shifted": ":K{w}*{shift:+},{h}",
    "Klein bottle, y shifted": ":K{w},{h}*{shift:+}",
    "cross-surface": ":C{w},{h}",
    "sphere": ":S{w}",
}
MAP_BYTES = {"MAP": 64, "hexagonal MAP": 16, "von Neumann MAP": 4}
RULE_KINDS = ("totalistic", "Hensel", "hexagonal", "von Neumann", *MAP_BYTES)
FAMILIES = ("two-state", "B0", "Generations")
SIDES = (1, 2, 3, 4, 5, 8, 13, 16, 27, 28, 33, 60)
HENSEL_LETTERS = ("", "ce", "ceaikn", "ceaiknjqry", "ceaiknjqrytwz")


class Squares:
    """Numbers each distinct square of cells, so that equal patterns get equal numbers."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[int, ...], int] = {}
        self.parts: list[tuple[int, ...]] = [(0, 0, 0, 0), *[()] * 255]  # first, the states

    def join(self, *quadrants: int) -> int:
        if any(quadrants) and quadrants not in self.numbers:
            self.numbers[quadrants] = len(self.parts)
            self.parts.append(quadrants)
        return self.numbers.get(quadrants, 0)

    def leaf(self, line: str) -> int:
        rows = (line.split("$") + [""] * 8)[:8]
        grid = [[int(cell == "*") for cell in row.ljust(8)] for row in rows]
        while len(grid) > 1:
            grid = [
                [self.join(*top[x : x + 2], *low[x : x + 2]) for x in range(0, len(top), 2)]
                for top, low in zip(grid[::2], grid[1::2], strict=True)
            ]
        return grid[0][0]

    def read(self, path: Path, states: int) -> int:
        """The number of the smallest centred square that holds a macrocell file's cells."""
        nodes, level = [0], 0
        for line in path.read_text(errors="replace").splitlines():
            if line.startswith((".", "*", "$")):
                level = 3
                nodes.append(self.leaf(line))
            elif line[:1].isdigit():
                level, *parts = map(int, line.split())
                nodes.append(self.join(*(n % states if level == 1 else nodes[n] for n in parts)))
        root = nodes[-1]
        for _ in range(level - 1):
            quadrants = [self.parts[part] for part in self.parts[root]]
            inner = [quadrant[3 - index] for index, quadrant in enumerate(quadrants)]
            if sum(map(sum, quadrants)) != sum(inner):
                break
            root = self.join(*inner)
        return root


class Judge:
    """Runs bgolly in a scratch folder and compares its results with ours."""

    def __init__(self, scratch: Path, rules: Path) -> None:
        self.scratch, self.rules = scratch, rules
        self.theirs = scratch / "theirs.mc"

    def run_bgolly(self, path: Path, generations: int, algorithm: str) -> bool:
        """Whether bgolly could run the file."""
        self.theirs.unlink(missing_ok=True)
        self.placed = True
        options = ["-q", "-q", "-a", algorithm, "-s", f"{self.rules}/", "-M", "2000"]
        steps = ["-m", str(generations)]
        if generations == FILE_GENERATIONS:
            steps += ["-i", str(generations)]
        output = self.theirs.with_suffix(".rle") if algorithm in WITHOUT_MACROCELL else self.theirs
        output.unlink(missing_ok=True)
        command = ["bgolly", *options, *steps, "-o", str(output), str(path)]
        subprocess.run(command, capture_output=True, check=False)
        if output != self.theirs and output.exists():
            self._place(output, path, generations, algorithm)
        return self.theirs.exists()

    def _place(self, output: Path, path: Path, generations: int, algorithm: str) -> None:
        """bgolly's RLE has no position, so ask for that apart, and save the two as macrocell."""
        script = self.scratch / "script"
        script.write_text(
            f"load {path}\n" + f"step {generations}\n" * bool(generations) + "edges\nquit\n"
        )
        command = ["bgolly", "-a", algorithm, "--exec", str(script)]
        said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        x, y = (int(n.replace(",", "")) for n in re.findall(r"box (\S+) (\S+)", said)[0])
        text = output.read_text()
        cells = sl.loads(re.sub(r", rule.*", ", rule = /2/256" * ("A" in text), text))
        # Under QuickLife, a script's steps ignore a grid's edges.
        self.placed = not (generations and ":" in text and algorithm == "QuickLife")
        sl.save(cells.translate(x, y) if self.placed else cells, self.theirs)

    def algorithm_for(self, path: Path) -> str | None:
        """The first that runs the file. Its cells as loaded are then bgolly's last run."""
        return next((name for name in ALGORITHMS if self.run_bgolly(path, 0, name)), None)

    def agrees(self, universe: sl.Universe) -> bool:
        """Whether this has the states of bgolly's last run, in the same place."""
        ours, squares = self.scratch / "ours.mc", Squares()
        sl.save(universe if self.placed else sl.Pattern(universe.pattern()).normalize(), ours)
        # LifeHistory, read as two states, keeps the odd ones.
        states = 2 if universe.rule.states == 2 else 256
        return self.theirs.exists() and squares.read(ours, 256) == squares.read(self.theirs, states)


def check_file(judge: Judge, path: Path) -> str:
    if path.suffix in SKIPPED_SUFFIXES:
        return "skipped: archives and scripts"
    algorithm = judge.algorithm_for(path)
    try:
        with warnings.catch_warnings(record=True, action="always") as warned:
            universe = sl.Universe.load(path)
    except sl.SparseLifeError as error:
        return f"{MISMATCH}: {error}"
    with warnings.catch_warnings(action="ignore"):
        by_default = sl.Universe.load(path)
    if not (algorithm and judge.agrees(universe) and judge.agrees(by_default)):
        return f"{MISMATCH} as loaded"
    if warned and "second pattern" not in str(warned[0].message):  # Golly too reads the first
        return f"{MISMATCH}: {warned[0].message}"
    judge.run_bgolly(path, universe.generation + FILE_GENERATIONS, algorithm)
    universe.advance(FILE_GENERATIONS)
    if not judge.agrees(universe):
        return f"{MISMATCH} after {FILE_GENERATIONS} generations"
    for saved in (judge.scratch / "saved.rle", judge.scratch / "saved.mc"):
        # An RLE file of a vast pattern would be too long, and some algorithms read no macrocell.
        if (
            universe.population < 100_000
            if saved.suffix == ".rle"
            else algorithm not in WITHOUT_MACROCELL
        ):
            universe.save(saved)
            if not (judge.algorithm_for(saved) and judge.agrees(universe)):
                return f"{MISMATCH} when bgolly opens our {saved.suffix}"
    return f"equal to {algorithm} as loaded, after {FILE_GENERATIONS} generations, and as saved"


def random_rule(kind: str, states: int, b0: bool, rng: random.Random) -> str:
    if kind in MAP_BYTES:
        table = bytearray(rng.randbytes(MAP_BYTES[kind]))
        table[0] = table[0] & 0x7F | b0 << 7
        spelling = "MAP" + base64.b64encode(table).decode().rstrip("=")
        return spelling if states == 2 else f"{spelling}/{states}"
    suffix, neighbours = {"hexagonal": ("H", 6), "von Neumann": ("V", 4)}.get(kind, ("", 8))

    def term(count: int) -> str:
        letters = HENSEL_LETTERS[min(count, 8 - count)] if kind == "Hensel" else ""
        chosen = "".join(letter for letter in letters if rng.random() < 0.5)
        return f"{count}{rng.choice(('', '-'))}{chosen}" if chosen else str(count)

    def side(fewest: int) -> str:
        counts = range(fewest, neighbours + 1)
        return "".join(map(term, rng.choices(counts, k=rng.randrange(len(counts)))))  # may repeat

    if states > 2:
        return f"{side(0)}/{side(1)}/{states}{suffix}"
    return f"B{'0' * b0}{side(1)}/S{side(0)}{suffix}"


def random_fill(grid: str, kind: str, family: str, rng: random.Random) -> str:
    """RLE that fills a grid, written by hand so that both programs get the same text."""
    width, height = rng.choice(SIDES), rng.choice(SIDES)
    height = width if grid == "sphere" else height
    suffix = GRIDS[grid].format(w=width, h=height, shift=rng.randint(-5, 5))
    states = rng.choice((3, 4, 5, 6, 9, 25, 256)) if family == "Generations" else 2
    marks = (
        "bo" if states == 2 else [".", ".", "A", "A", *"BCDEFGHIJKLMNOPQRSTUVWX"[: states - 2][-2:]]
    )
    rows = ["".join(rng.choices(marks, k=width)) for _ in range(height)]
    rule = random_rule(kind, states, family == "B0", rng) + suffix
    return f"x = {width}, y = {height}, rule = {rule}\n" + "$\n".join(rows) + "!\n"


def check_fill(judge: Judge, text: str) -> Iterator[str]:
    """One outcome for each engine."""
    path = judge.scratch / "fill.rle"
    path.write_text(text)
    universes, failed = {}, set()
    for engine in ENGINES:
        try:
            universes[engine] = sl.Universe.load(path, engine=engine)
        except sl.RuleError:
            yield f"{engine} declines the grid" if engine.endswith("hashlife") else MISMATCH
    algorithm = judge.algorithm_for(path)
    for generation in (0, *FILL_GENERATIONS):
        judge.run_bgolly(path, generation, algorithm)
        for engine, universe in universes.items():
            universe.advance(generation - universe.generation)
            if not judge.agrees(universe):
                failed.add(engine)
    for engine in universes:
        yield f"{MISMATCH} on {engine}" if engine in failed else f"equal on {engine}"


def file_outcomes(judge: Judge, patterns: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(path for path in patterns.rglob("*") if path.is_file()):
        yield str(path.relative_to(patterns)), check_file(judge, path)


def grid_outcomes(judge: Judge, fills: int, seed: int) -> Iterator[tuple[str, str]]:
    rng = random.Random(seed)
    for grid in GRIDS:
        for kind, family in product(RULE_KINDS * fills, FAMILIES):
            text = random_fill(grid, kind, family, rng)
            for outcome in check_fill(judge, text):
                yield text.replace("\n", " "), f"{outcome}, {family}"


def soup_outcomes(soups: int, seed: int) -> Iterator[tuple[str, str]]:
    """What `soup` gives must be lifelib's soup, however turned."""
    import lifelib

    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)
    for symmetry in LAYOUTS:
        for number in range(soups):
            text = f"{SEED_PREFIXES[number % len(SEED_PREFIXES)]}{seed}-{number}"
            theirs = sl.Pattern(tree.hashsoup("b3s23", symmetry, text).coords().tolist())
            ours = sl.soup(16, 16, seed=text, symmetry=symmetry)
            same = theirs.normalize() in ours.orientations()
            yield f"{symmetry} {text}", f"equal in {symmetry}" if same else MISMATCH


def report(title: str, outcomes: Iterator[tuple[str, str]]) -> bool:
    """Print each mismatch and then the counts; return whether all was well."""
    print(title, flush=True)
    counts: Counter[str] = Counter()
    for subject, outcome in outcomes:
        if outcome.startswith(MISMATCH):
            print(f"{outcome}: {subject}", flush=True)
        counts[MISMATCH if outcome.startswith(MISMATCH) else outcome] += 1
    for outcome, count in sorted(counts.items()):
        print(f"{count:6}  {outcome}")
    return bool(counts) and MISMATCH not in counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=("files", "grids", "tables", "fates", "soups"))
    parser.add_argument("--fills", type=int, default=1, help="for each grid and kind of rule")
    parser.add_argument("--soups", type=int, default=500, help="for each symmetry")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    passed = True
    if args.only == "soups" or (args.only is None and have_lifelib()):
        passed &= report("Soups beside python-lifelib's", soup_outcomes(args.soups, args.seed))
    elif args.only is None:
        print("The soups were not compared: python-lifelib is not installed.")
    if args.only == "soups":
        sys.exit(0 if passed else 1)
    golly = golly_folder()
    with tempfile.TemporaryDirectory() as scratch:
        judge = Judge(Path(scratch), golly / "Rules")
        if args.only in (None, "files"):
            passed &= report("Golly's pattern files", file_outcomes(judge, golly / "Patterns"))
        if args.only in (None, "grids"):
            fills = len(GRIDS) * len(RULE_KINDS) * len(FAMILIES) * args.fills
            title = f"{fills} random fills under random rules"
            passed &= report(title, grid_outcomes(judge, args.fills, args.seed))
    if args.only in (None, "tables"):
        passed &= not check_rule_files(args.fills, args.seed)
    if args.only in (None, "fates"):
        passed &= check_fates(golly / "Patterns" / "Life")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
