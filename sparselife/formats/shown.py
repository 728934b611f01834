"""What `sparselife show` prints to a pipe: rows of `.` and `O` above a caption with the rule."""

import re

from sparselife.cells import strips
from sparselife.cells.document import Document, Labels
from sparselife.formats import plaintext
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Source
from sparselife.formats.text.stated_rules import read_two_state_rule

# Such as `glider, generation 2, 5 cells, B3/S23`, which may be wrapped at any space.
CAPTION = r"(?:([^#!\n].{0,39}),\s)?generation\s\S++\s(\S++)\scells?,\s(scale\s\S++\s)?(\S++)$"
_PICTURE = regex(rf"\s*+(?:[.O]++\n)*{CAPTION}", re.MULTILINE)
_LONGEST = 1 << 20  # characters; far more than a screen holds


def is_shown(text: str) -> bool:
    return len(text) < _LONGEST and _PICTURE.fullmatch(text) is not None


def read(source: Source, start: int) -> Document:
    picture = next(_PICTURE.finditer(source.text))
    name, population, scale, spelled = picture.groups()
    if scale:
        message = "the picture is scaled down, so its cells are lost; `run -o -` prints them"
        raise source.error(picture.start(3), message)
    rule = read_two_state_rule(source, picture.start(4), spelled, "a captioned picture")
    rows = (line for line in source.lines(start) if not line[1].strip(".O"))
    found = plaintext.strips_of(source, rows)
    if f"{strips.population(found):,}" != population:
        message = f"the picture has {strips.population(found):,} cells, not as its caption says"
        raise source.error(picture.start(2), message)
    source.check_population(None, strips.population(found))
    # A bounded grid is drawn whole, so its corner is the picture's.
    return Document(strips.translated(found, *rule.grid.corner), rule, 0, Labels(name))
