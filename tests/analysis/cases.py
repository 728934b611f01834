"""Known patterns. Their shapes are those of Stephen Silver's Life Lexicon."""

import json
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
