"""Known patterns. Their shapes are those of Stephen Silver's Life Lexicon."""

import json
import random
from pathlib import Path

import sparselife as sl

FOLDER = Path(__file__).parent
FAR = 10**30
GLIDER = sl.named("glider")  # heads right and down
# Only the cell to the left matters, so everything moves right and no symmetry but one flip is left.
DRIFT = "MAPAAAAAP////8AAAAA/////wAAAAD/////AAAAAP////8AAAAA/////wAAAAD/////AAAAAP////8AAAAA/////w"


def cases(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def from_rle(body, rule="B3/S23"):
    return sl.loads(f"x = 0, y = 0, rule = {rule}\n{body}")


def specimen(name):
    return next(from_rle(case["rle"]) for case in cases("specimens") if case["name"] == name)


def orientations(pattern):
    return [side.rotate(turns) for side in (pattern, pattern.flip_x()) for turns in range(4)]


def aimed(gun, period, laps):
    """Move a gun of one stream so that its ships are at (0, 0) `laps` periods on. Both are even."""
    shot = sl.Pattern(gun.advance(11 * period).cells - gun.advance(10 * period).cells)
    box, (dx, dy) = shot.bounds, sl.identify(shot).displacement
    repeats = (laps - 10) * period // 4  # of the ship, whose period is 4
    return gun.translate(-box.x - repeats * dx, -box.y - repeats * dy)


def crossing(seed, laps):
    """A glider gun and an MWSS gun whose streams cross some `laps` periods from each."""
    chance = random.Random(seed)
    gliders = aimed(sl.named("period-46-glider-gun").advance(chance.randrange(46)), 46, 2 * laps)
    ships = aimed(specimen("MWSS gun").rotate(seed), 46, 2 * laps)
    return gliders, ships.translate(chance.randrange(23), chance.randrange(23))


def tiled(leaf, level, rule="B3/S23"):
    """A macrocell file of a square of side 2**level, with a leaf in every 16x16 of it."""
    lines = ["[M2]", f"#R {rule}", leaf, "4 1 0 0 0"]
    lines += [f"{k} {k - 3} {k - 3} {k - 3} {k - 3}" for k in range(5, level + 1)]
    return "\n".join(lines) + "\n"
