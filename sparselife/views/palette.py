"""The colours of every picture. Each carries its own background, so it suits any page."""

import attrs

from sparselife.cells.density import FULL, DensityMap
from sparselife.rule import Rule
from sparselife.rules.transitions import Colour

THEMES = DARK, LIGHT = "dark", "light"

CAPTION: Colour = (119, 124, 134)  # lies on the page itself, which may be white or black
_BACKGROUND: Colour = (15, 23, 42)
_LIVE: Colour = (134, 255, 200)
_LIVE_ON_LIGHT: Colour = (10, 79, 69)
_PAPER: Colour = (255, 255, 255)
_PALEST_INK = 440  # the sum of red, green and blue; a paler colour is darkened for paper
_GRID_CONTRAST = (12, 14, 18)

# The first is bright enough that one cell in a billion shows.
_SPARSE_TO_FULL = ((74, 134, 255), (45, 212, 230), _LIVE)
_SPARSE_TO_FULL_ON_PAPER = ((60, 120, 230), (20, 110, 140), _LIVE_ON_LIGHT)
# For states 2 and up. The stops are so far apart that each of 254 states gets its own colour.
_FADING = ((40, 140, 255), (170, 80, 225), (130, 45, 85))

# Densities are rounded to a few tones: 0 is empty, and 1 to TONES run from nearly empty to full.
TONES = 13


@attrs.frozen
class Palette:
    """A colour for each state, or for each tone of density. The first is the background."""

    colours: tuple[Colour, ...]

    @property
    def grid_line(self) -> Colour:
        sign = -1 if _is_light(self.colours[0]) else 1
        red, green, blue = (
            min(max(level + sign * step, 0), 255)
            for level, step in zip(self.colours[0], _GRID_CONTRAST, strict=True)
        )
        return red, green, blue


def palette_of(rule: Rule, theme: str = DARK) -> Palette:
    """The colours that the rule gives its states, and defaults for those that it gives none."""
    own = rule.transitions.colours
    background = own.get(0, _BACKGROUND)
    needs_paper = theme == LIGHT and not _is_light(background)
    ground = _PAPER if needs_paper else background
    defaults = (live_on(ground), *_gradient(_FADING, rule.states - 2))
    colours = [own.get(state, colour) for state, colour in enumerate(defaults, 1)]
    return Palette((ground, *(map(_as_ink, colours) if needs_paper else colours)))


def _as_ink(colour: Colour) -> Colour:
    red, green, blue = (level * _PALEST_INK // max(sum(colour), _PALEST_INK) for level in colour)
    return red, green, blue


def indexed(density: DensityMap, theme: str) -> tuple[bytes, Palette]:
    """Each pixel as a place in a palette, and that palette."""
    if density.states_of is None:
        return density.pixels.translate(_TONE_OF_DENSITY), _SHADES[theme]
    return density.pixels, palette_of(density.states_of, theme)


def live_on(background: Colour) -> Colour:
    return _LIVE_ON_LIGHT if _is_light(background) else _LIVE


def tone_table(tones: int) -> bytes:
    """For `bytes.translate`: each density's tone. Only 0 gets tone 0, and only FULL the last."""
    return bytes([0, *(1 + density * (tones - 1) // FULL for density in range(1, FULL + 1))])


def css(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def _is_light(colour: Colour) -> bool:
    return sum(colour) > 3 * 128


def _gradient(stops: tuple[Colour, Colour, Colour], count: int) -> list[Colour]:
    """Evenly spaced colours, from the first stop to the last."""
    colours = []
    for index in range(count):
        along = 2 * (index / max(count - 1, 1))
        start, end, along = (*stops[:2], along) if along < 1 else (*stops[1:], along - 1)
        red, green, blue = (round(a + (b - a) * along) for a, b in zip(start, end, strict=True))
        colours.append((red, green, blue))
    return colours


_TONE_OF_DENSITY = tone_table(TONES)
_SHADES = {
    DARK: Palette((_BACKGROUND, *_gradient(_SPARSE_TO_FULL, TONES))),
    LIGHT: Palette((_PAPER, *_gradient(_SPARSE_TO_FULL_ON_PAPER, TONES))),
}
