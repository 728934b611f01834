"""The catalogue's look-up, and a proof by simulation of what each file says about its pattern."""

import re
from itertools import islice, pairwise, product
from pathlib import Path

import pytest

import sparselife as sl
from sparselife.sources import catalogue

FOLDER = Path(__file__).parents[2] / "patterns"
STEMS = sorted(path.stem for path in FOLDER.iterdir())
MOTION = r"((?:\d+ (?:left|right|up|down)(?: and )?)+)"
DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

# The opening of a description, and the function that proves it from the numbers in it.
PROOFS = {}


def proves(claim):
    def register(proof):
        PROOFS[claim] = proof
        return proof

    return register


def prove(pattern, line):
    """Check a description. It needs a proof, and may hold no number that the proof skips."""
    for claim, proof in PROOFS.items():
        if match := re.match(claim, line):
            assert not re.search(r"\d", line[match.end() :]), "a number has no proof"
            proof(pattern, *(int(text) if text.isdigit() else text for text in match.groups("")))
            for phrase, holds in REMARKS.items():
                assert phrase not in line or holds(pattern), phrase
            return
    raise AssertionError(f"no proof for: {line}")


def vector(motion):
    steps = [(int(n), DIRECTIONS[word]) for n, word in re.findall(r"(\d+) (\w+)", motion)]
    return sum(n * dx for n, (dx, _) in steps), sum(n * dy for n, (_, dy) in steps)


def history(pattern, generations):
    return list(islice(pattern.generations(), generations + 1))


def assert_first_recurs(pattern, period, dx, dy):
    _, *between, last = history(pattern, period)
    assert last == pattern.translate(dx, dy)
    assert pattern.normalize() not in [phase.normalize() for phase in between]


AT = r"\((-?\d+), (-?\d+)\)"
TURNS = rf"that turns a glider from {AT} by (90|180) degrees, with repeat time (\d+)"


@proves(rf"Still life of (\d+) cells {TURNS}")
def stable_reflector(pattern, cells, *claim):
    still_life(pattern, cells)
    reflector(pattern, 1, *claim)


@proves(rf"Oscillator of period (\d+) {TURNS}")
def periodic_reflector(pattern, period, *claim):
    oscillator(pattern, period)
    reflector(pattern, period, *claim)


def reflector(pattern, period, x, y, degrees, repeat_time):
    glider = sl.named("glider").translate(int(x), int(y))

    def turns_both(gap):
        after = (pattern | glider | glider.rewind(gap)).advance(840)  # a multiple of each period
        out = (after - pattern).components()
        if not (pattern <= after and len(out) == 2 and all(map(is_glider, out))):
            return False
        headings = [(1, -1), (-1, 1)] if degrees == 90 else [(-1, -1)]
        return all(g.advance(4) in [g.translate(*way) for way in headings] for g in out)

    assert turns_both(repeat_time)
    assert repeat_time == period or not turns_both(repeat_time - period)


@proves(
    rf"Still life of (\d+) cells that takes a (\w+) from {AT} and makes a Herschel at {AT} "
    r"in (\d+) generations"
)
def conduit(pattern, cells, signal, x, y, out_x, out_y, generations):
    still_life(pattern, cells)
    after = (pattern | sl.named(signal).translate(int(x), int(y))).advance(generations)
    places = [h.translate(int(out_x), int(out_y)) for h in sl.named("Herschel").orientations()]
    made = [herschel for herschel in places if herschel in after.components()]
    assert made
    recovered = (after - made[0]).advance(200)
    assert pattern <= recovered
    assert all(map(is_glider, (recovered - pattern).components()))


@proves(rf"Engine of (\d+) cells that is back {MOTION} after (\d+) generations")
def engine(pattern, cells, motion, period):
    dx, dy = vector(motion)
    assert len(pattern) == cells
    for laps in (1, 2, 3):
        assert (
            pattern.translate(laps * dx, laps * dy) in pattern.advance(laps * period).components()
        )


@proves(r"Shuttle of (\d+) cells that has turned round after (\d+) generations, leaving a (\w+)")
def shuttle(pattern, cells, generations, debris):
    parts = {part.normalize() for part in pattern.advance(generations).components()}
    assert len(pattern) == cells
    assert parts == {pattern.flip_x().normalize(), sl.named(debris)}


@proves(r"Still life of (\d+) cells")
def still_life(pattern, cells):
    assert len(pattern) == cells
    assert pattern.step() == pattern


@proves(r"Oscillator of period (\d+)")
def oscillator(pattern, period):
    assert period > 1
    assert_first_recurs(pattern, period, 0, 0)


@proves(rf"Spaceship of period (\d+) that moves {MOTION}")
def spaceship(pattern, period, motion):
    assert_first_recurs(pattern, period, *vector(motion))


@proves(r"Gun of period (\d+) that fires a glider")
def gun(pattern, period):
    _, *between, last = history(pattern, period)
    assert not any(pattern.cells <= phase.cells for phase in between)
    assert pattern.cells <= last.cells
    assert is_glider(last - pattern)
    tenth = pattern.advance(10 * period)
    assert pattern.cells <= tenth.cells
    assert len(tenth) == len(pattern) + 10 * 5


def is_glider(pattern):
    return len(pattern) == 5 and pattern.advance(4) in [
        pattern.translate(dx, dy) for dx, dy in product((-1, 1), repeat=2)
    ]


@proves(rf"Puffer whose front moves {MOTION} every (\d+) generations(?:, leaving a (\w+))?")
def puffer(pattern, motion, period, output):
    dx, dy = vector(motion)

    def front(phase):
        depth = {(x, y): (x * dx + y * dy) / max(abs(dx), abs(dy)) for x, y in phase}
        edge = max(depth.values())
        return sl.Pattern(cell for cell in phase if depth[cell] > edge - 5)

    snapshots = [pattern.advance(200)]
    while len(snapshots) < 4:
        snapshots.append(snapshots[-1].advance(period))
    assert len(pattern.advance(2000)) > 2 * len(snapshots[0]), "it leaves a trail"
    for before, after in pairwise(snapshots):
        assert front(after) == front(before).translate(dx, dy)
        if output:
            assert len(sl.find(after, sl.named(output))) == 1 + len(
                sl.find(before, sl.named(output))
            )


@proves(r"Methuselah of (\d+) cells that settles at generation (\d+) with (\d+) cells")
def methuselah(pattern, cells, lifespan, final_population):
    ash = sl.settle(pattern)
    assert (len(pattern), ash.lifespan, ash.population) == (cells, lifespan, final_population)


@proves(r"Methuselah of (\d+) cells that vanishes at generation (\d+)")
def diehard(pattern, cells, generation):
    assert len(pattern) == cells
    assert [len(phase) for phase in history(pattern, generation)].index(0) == generation


@proves(r"Seed of (\d+) cells that gains (\d+) cells every (\d+) generations from generation (\d+)")
def linear_growth(pattern, cells, gain, period, start):
    populations = [len(phase) for phase in history(pattern.advance(start - 1), 2 * period)]
    gains = [late - early for early, late in zip(populations, populations[period:], strict=False)]
    assert len(pattern) == cells
    assert gains[0] != gain
    assert set(gains[1:]) == {gain}
    assert len(pattern.advance(start + 20 * period)) == populations[1] + 20 * gain


@proves(r"Spacefiller of (\d+) cells that covers the plane with stripes, growing quadratically")
def spacefiller(pattern, cells):
    snapshots = [pattern.advance(generation) for generation in (40, 80, 120, 160)]
    gains = [len(late) - len(early) for early, late in pairwise(snapshots)]
    assert len(pattern) == cells
    assert gains[2] - gains[1] == gains[1] - gains[0] > 0
    rows = snapshots[-1].to_rows(sl.Box(-40, 0, 20, 20))
    stripes = [[y % 2] * 20 for y in range(21)]
    assert any(
        lines in (stripes[:-1], stripes[1:])
        for lines in (rows, [list(column) for column in zip(*rows, strict=True)])
    )


@proves(r"Breeder of (\d+) cells whose population grows quadratically")
def breeder(pattern, cells):
    _, early, _, late = sl.populations(pattern, 3 * 2**24, step=2**24)
    assert len(pattern) == cells
    assert late / early == pytest.approx(3**2, rel=0.01)


@proves(r"Replicator that is (\d+) copies of itself after (\d+) generations")
def replicator(pattern, copies, generations):
    left = pattern.advance(generations)
    for _ in range(copies):
        (x, y), (x0, y0) = min(left), min(pattern)
        copy = pattern.translate(x - x0, y - y0)
        assert copy.cells <= left.cells
        left -= copy
    assert not left


def eats_a_glider(eater):
    for turns, lane in product(range(4), range(-8, 9)):
        target = eater.rotate(turns).normalize()
        if (target | sl.named("glider").translate(lane - 6, -6)).advance(60) == target:
            return True
    return False


def mirrored(pattern):
    images = [pattern.flip_x().rotate(turns).normalize() for turns in range(4)]
    return pattern.normalize() in images


def fourfold(pattern):
    return pattern.rotate().normalize() == pattern.normalize()


# Remarks without numbers that can be checked too.
REMARKS = {
    "can eat a glider": eats_a_glider,
    "all blocks": lambda pattern: set(sl.fate(pattern).emits) == {"xs4_33"},
    "mirrored": mirrored,
    "pinwheel": fourfold,
    "points of the compass": fourfold,
    "all the symmetry": lambda pattern: mirrored(pattern) and fourfold(pattern),
    "no symmetry": lambda pattern: (
        not mirrored(pattern) and pattern.rotate(2).normalize() != pattern
    ),
    "HighLife": lambda pattern: pattern.rule == sl.Rule.parse("B36/S23"),
    "Seeds": lambda pattern: pattern.rule == sl.Rule.parse("B2/S"),
}


@pytest.mark.no_cover
@pytest.mark.parametrize("stem", STEMS)
def test_each_pattern_does_what_its_line_says(stem):
    pattern = sl.load(FOLDER / f"{stem}.rle")
    prove(pattern, pattern.comments[0])


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("block", "A pretty thing."),
        ("block", "Still life of 5 cells."),
        ("block", "Still life of 4 cells: one of 2."),
        ("block", "Still life of 4 cells: it can eat a glider, and has no symmetry."),
        ("snark", sl.named("snark").comments[0].replace("43", "42")),
        ("snark", sl.named("snark").comments[0].replace("43", "44")),
        ("snark", sl.named("snark").comments[0].replace("90", "180")),
        ("fx77", sl.named("fx77").comments[0].replace("77", "78")),
        ("blinker", "Oscillator of period 4."),
        ("glider", "Spaceship of period 4 that moves 1 left and 1 down."),
        ("gosper gun", "Gun of period 60 that fires a glider."),
        ("lwss", "Puffer whose front moves 2 left every 4 generations."),
        ("diehard", "Methuselah of 7 cells that vanishes at generation 131."),
    ],
)
def test_a_false_or_unproved_line_fails(name, line):
    with pytest.raises(AssertionError):
        prove(sl.named(name), line)


@pytest.mark.parametrize("entry", catalogue.entries(), ids=lambda entry: entry.stem)
def test_an_entry_agrees_with_its_file_and_its_apgcode_is_right(entry):
    pattern = sl.load(entry.path)
    assert (entry.title, entry.author, entry.rule) == (pattern.name, pattern.author, pattern.rule)
    assert sl.named(entry.stem) == sl.named(entry.title) == pattern
    if entry.description.startswith(("Still life", "Oscillator", "Spaceship")):
        assert pattern.comments == (entry.description, f"apgcode: {entry.apgcode}")
        assert sl.identify(pattern).apgcode == entry.apgcode
        assert catalogue.common_name(entry.apgcode, pattern.rule) == pattern.name
    else:
        assert pattern.comments == (entry.description,)


def test_names_are_the_sorted_stems():
    assert sl.names() == STEMS
    assert len(STEMS) >= 50
    sl.names().clear()
    assert sl.names() == STEMS


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Gosper Glider Gun", "gosper-glider-gun"),
        ("gosper_gun", "gosper-glider-gun"),
        (" R pentomino\n", "r-pentomino"),
        ("rpentomino", "r-pentomino"),
        ("L.W.S.S.", "lwss"),
        ("light-weight spaceship", "lwss"),
        ("Kok\N{RIGHT SINGLE QUOTATION MARK}s galaxy", "koks-galaxy"),
        ("die hard", "diehard"),
    ],
)
def test_names_ignore_case_and_punctuation(name, stem):
    assert sl.named(name) == sl.load(FOLDER / f"{stem}.rle")


def test_every_alias_leads_to_its_own_file():
    for stem, aliases in catalogue.ALIASES.items():
        assert {catalogue.file_named(alias).name for alias in aliases} == {f"{stem}.rle"}


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("glidr", "glider"),
        ("acron", "acorn"),
        ("gosper", "gosper-glider-gun"),
        ("lwws", "lwss"),
        ("pi", "pi-heptomino"),
        ("R", "r-pentomino"),
    ],
)
def test_a_near_miss_gets_a_suggestion(name, meant):
    with pytest.raises(sl.SparseLifeError, match=f"named '{name}'; did you mean '{meant}'"):
        sl.named(name)


@pytest.mark.parametrize("name", ["", "--", "zzzzqq", "../pyproject", "x" * 10**6], ids=len)
def test_a_far_miss_points_to_the_list(name):
    with pytest.raises(sl.SparseLifeError, match="sparselife list") as caught:
        sl.named(name)
    assert len(str(caught.value)) < 200


def test_a_name_must_be_text():
    with pytest.raises(TypeError, match="must be text"):
        sl.named(7)


def test_common_names_depend_on_the_rule_but_not_the_grid():
    assert catalogue.common_name("xs4_33", sl.Rule.parse("B3/S23:T20,20")) == "block"
    assert catalogue.common_name("xp2_12", sl.Rule.parse("B2/S")) == "duoplet"
    assert catalogue.common_name("xp2_12", sl.Rule.parse("B3/S23")) is None


def test_guns():
    assert [gun.name for gun in catalogue.guns()] == [
        "Gosper glider gun",
        "period-46 glider gun",
        "Simkin glider gun",
    ]
