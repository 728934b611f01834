"""Random rules of Larger than Life, and a stepper that shares nothing with the library."""

from itertools import product
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

SHAPES = {
    "M": lambda r, x, y: True,
    "N": lambda r, x, y: abs(x) + abs(y) <= r,
    "C": lambda r, x, y: (x * x + y * y) ** 0.5 < r + 0.5,
    "2": lambda r, x, y: x * x + y * y <= r * r,
    "B": lambda r, x, y: (x + y) % 2 == 1,
    "D": lambda r, x, y: (x + y) % 2 == 0,
    "+": lambda r, x, y: 0 in (x, y),
    "X": lambda r, x, y: x in (y, -y),
    "*": lambda r, x, y: x in (0, y, -y) or y == 0,
    "#": lambda r, x, y: 1 in (abs(x), abs(y)),
    "H": lambda r, x, y: abs(x - y) <= r,
    "A": lambda r, x, y: x in (0, y) or y == 0,
    "3": lambda r, x, y: (x == 0 > y) or (y == 0 > x) or x == y > 0,
    "L": lambda r, x, y: abs(x) <= (2 * r + 1 + y if y < 0 else 2 * r - y),
    "G": lambda r, x, y: (r + 1 - abs(x)) * (r + 1 - abs(y)),
}


class Described(NamedTuple):
    text: str
    weights: dict
    state_weights: list
    triangular: bool
    birth: set
    survival: set
    width: int
    height: int
    wraps: bool


@st.composite
def described(draw, finite=False, sides=(0, 3, 17)):
    letter = draw(st.sampled_from([*SHAPES, "@", "W", "M", "N"]))
    r = draw(st.integers(1, 3) if letter in "@WGL" else st.sampled_from([2, 3, 5, 9, 12]))
    states, random = (
        draw(st.sampled_from([2, 2, 3, 5, 256])),
        draw(st.randoms(use_true_random=True)),
    )
    radius = 2 * r if letter == "L" else r
    offsets = [(x, y) for y, x in product(range(-r, r + 1), range(-radius, radius + 1))]
    state_weights, shape = [0, 1] + [0] * (states - 2), letter
    if letter == "@":
        weights = {offset: random.randrange(2) for offset in offsets if any(offset)}
        shape += f"{int(''.join(map(str, weights.values())), 2):0{r * (r + 1)}x}"
    elif letter == "W":
        weights = {offset: random.randint(-3, 20) for offset in offsets}
        shape += "".join(
            f"{weight if weight >= 0 else 128 - weight:02x}" for weight in weights.values()
        )
        if draw(st.booleans()):
            state_weights = [0] + [random.randint(1, 3) for _ in range(states - 1)]
            shape += "," + "".join(map(str, state_weights))
    else:
        weights = {(x, y): int(SHAPES[letter](r, x, y)) for x, y in offsets}
        weights[0, 0] *= letter == "G"
    shape += "L" * (letter in "@W" and draw(st.booleans()))
    most = sum(max(weight, 0) for weight in weights.values())

    def runs(least):
        starts = [random.randint(least, max(least, most * 2 // 3)) for _ in range(3)]
        return [
            range(n, min(n + 1 + random.randint(0, most // 5), most + 1))
            for n in starts
            if n <= most
        ]

    birth = runs(1) + [range(1)] * (states == 2 and draw(st.booleans()))
    survival = runs(0) + [range(most, most + 1)] * draw(st.booleans())
    kind = draw(st.sampled_from("TP" if finite else ["T", "P", ""]))
    width, height = (2 * radius + draw(st.sampled_from(sides)) for _ in range(2))
    lists = (",".join(f"{run[0]}-{run[-1]}" for run in each) for each in (survival, birth))
    infinite = () if finite else draw(st.sampled_from([(), (), (0,), (1,)]))
    grid = (
        f":{kind}{0 if 0 in infinite else width},{0 if 1 in infinite else height}" if kind else ""
    )
    text = "R{},C{},S{},B{},N{}{}".format(r, states, *lists, shape, grid)
    birth, survival = (set().union(*each) for each in (birth, survival))
    return Described(
        text, weights, state_weights, shape[-1] == "L", birth, survival, width, height, kind == "T"
    )


@st.composite
def soups(draw, rule):
    random = np.random.default_rng(draw(st.integers(0, 999)))
    states, density = len(rule.state_weights), draw(st.sampled_from([0.02, 0.3, 0.6]))
    choices = [1, 1, 1, min(2, states - 1), states - 1]
    size = rule.height, rule.width
    return (random.choice(choices, size) * (random.random(size) < density)).astype(np.uint8)


def by_definition(board, rule):
    """One generation of a board of real states."""
    margin = max(max(map(abs, offset)) for offset in rule.weights)
    seen = np.pad(np.array(rule.state_weights)[board], margin, "wrap" if rule.wraps else "constant")

    def counts(flip):
        return sum(
            weight * seen[margin + flip * y :, margin + x :][: rule.height, : rule.width]
            for (x, y), weight in rule.weights.items()
        )

    is_odd = np.indices(board.shape).sum(0) % 2 == 1
    count = np.where(is_odd & rule.triangular, counts(-1), counts(1))
    born = (board == 0) & np.isin(count, list(rule.birth))
    stays = (board == 1) & np.isin(count, list(rule.survival))
    older = np.where(board > 0, (board.astype(int) + 1) % len(rule.state_weights), 0)
    return np.where(born | stays, 1, older)
