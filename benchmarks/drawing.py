"""Drawing costs what the picture costs: the gun's bounds, early and a million times later."""

import time
from fractions import Fraction
from io import BytesIO

from PIL import Image

import sparselife as sl
from benchmarks.tools import against, print_table, spell

PIXELS = 1000
EARLY, LATE = 10**6, 10**12
TARGET_RATIO = 5
REPEATS = 7


def seconds_to_draw(generation: int) -> float:
    """The best of several first drawings, each of a new Universe so that nothing is cached."""
    timings = []
    for _ in range(REPEATS):
        universe = sl.Universe(sl.named("gosper-glider-gun"), engine="hashlife")
        universe.advance(generation)
        started = time.perf_counter()
        bounds = universe.bounds
        cells_per_pixel = -(-max(bounds.width, bounds.height) // PIXELS)
        box = sl.Box(bounds.x, bounds.y, PIXELS * cells_per_pixel, PIXELS * cells_per_pixel)
        picture = sl.draw(universe, box=box, scale=Fraction(1, cells_per_pixel))
        timings.append(time.perf_counter() - started)
        check_shows_the_stream(bytes(picture))
    return min(timings)


def check_shows_the_stream(png: bytes) -> None:
    image = Image.open(BytesIO(png))
    *lit, _background = sorted(count for count, _ in image.getcolors())
    if image.size != (PIXELS, PIXELS) or not 0.9 * PIXELS < sum(lit) < 4 * PIXELS:
        raise SystemExit(f"not a picture of the stream: {image.size}, {sum(lit)} pixels lit")


def drawing():
    early, late = seconds_to_draw(EARLY), seconds_to_draw(LATE)
    ratio = against(late / early, most=TARGET_RATIO, what="drawing")
    print_table(
        f"Drawing the gun's whole bounds at {PIXELS}x{PIXELS}",
        ("Generation 10^6", "Generation 10^12", "Ratio"),
        [(spell(early), spell(late), ratio)],
    )
