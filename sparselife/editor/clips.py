"""Patterns that are not in the world: a floating paste, and the catalogue's, with their pictures.

The browser holds a floating paste as RLE, and sends it back to have it turned or placed.
"""

import re
from base64 import b64encode
from functools import cache

from sparselife.cells.density import density_map_of, pixel_size, states_of_cells
from sparselife.cells.document import Document
from sparselife.editor import boards, transfers
from sparselife.editor.frames import View
from sparselife.editor.limits import MAX_SELECTED_CELLS, THUMBNAIL_SIDE
from sparselife.editor.messages import Header, Message, Refusal, spell_box
from sparselife.editor.selection import TURNS, turned
from sparselife.engines.running import RunningWorld
from sparselife.errors import LimitError
from sparselife.geometry import Box, Contents, States, Symmetry, bounds_of, normalized
from sparselife.rule import Rule
from sparselife.sources import catalogue, resolver
from sparselife.sources.collections import first_of
from sparselife.support.limits import brief

PASTED = "the pasted text"

_FLOATING_SIDE = 1024  # pixels, at most


def read_turn(command: Message) -> Symmetry:
    if (name := command.field("turn", str)) not in TURNS:
        raise Refusal("malformed message: no such turn")
    return TURNS[name]


def cells_of(document: Document, rule: Rule) -> tuple[Contents, Box, list[str]]:
    """The cells that a rule allows, moved to the origin; their bounds; a note of any others."""
    if (population := document.cells.population()) > MAX_SELECTED_CELLS:
        raise LimitError(
            f"too many live cells to paste into a world: {brief(population)}, and the limit is "
            f"{brief(MAX_SELECTED_CELLS)}; Load opens them as a world of their own"
        )
    cells = normalized(boards.in_states_of(rule, document).contents(rule))
    notes = boards.left_out(rule, document)
    if (bounds := bounds_of(cells)) is None:
        raise Refusal(notes[0] if notes else f"{PASTED} holds no live cells")
    return cells, bounds, notes


def floating(command: Message, world: RunningWorld) -> Message:
    """A pasted or named pattern, turned. Its `box` is counted from where its corner was."""
    if "name" in command.header:
        document, notes = from_catalogue(command.field("name", str)), list[str]()
    else:
        document, notes = transfers.read(command.payload, PASTED, world.rule)
    has_rule = not document.rule_is_assumed
    generation = document.generation if has_rule else world.generation
    if has_rule and not document.rule.with_grid(world.grid).shared_with(world.rule):
        notes.append(f"It was made for {document.rule}, and the rule here stays as it is.")
    elif (generation - world.generation) % world.rule.background_period:
        notes.append("It was made for the other background, so Step once before placing it.")
    cells, box, losses = cells_of(document, world.rule)
    cells, box = turned(cells, box, read_turn(command))
    return Message(
        {
            "text": transfers.clipping(cells, world.rule, generation),
            "box": spell_box(box),
            "picture": _picture(cells, box, _FLOATING_SIDE),
            "note": " ".join(notes + losses),
        }
    )


def from_catalogue(name: str) -> Document:
    if name not in catalogue.names():
        raise Refusal(f"the catalogue has no {name[:60]!r}")
    return first_of([resolver.file_named(name)])


def listing() -> Message:
    entries = [
        {"name": each.stem, "title": each.title, "author": each.author, "about": each.description}
        | {"terms": _search_terms(each)}
        for each in sorted(catalogue.entries(), key=lambda entry: entry.title.casefold())
    ]
    return Message({"entries": entries})


@cache
def _search_terms(entry: catalogue.Entry) -> str:
    """Other words by which people know a pattern, such as `fishhook`, `p30` and `c/7`."""
    from sparselife.objects.periods import speed_of

    terms = [*catalogue.ALIASES.get(entry.stem, ()), entry.apgcode or ""]
    if found := re.search(r"(?:period|every) (\d+)", entry.description):
        period = int(found[1])
        moves = re.search(r"moves (\d+) \w+(?: and (\d+))?", entry.description)
        dx, dy = map(int, moves.groups("0")) if moves else (0, 0)
        terms += f"p{period}", speed_of(period, (dx, dy)) or ""
    return " ".join(terms)


def thumbnails(command: Message) -> Message:
    return Message({"pictures": [_thumbnail(str(name)) for name in command.field("names", list)]})


@cache
def _thumbnail(name: str) -> Header:
    document = from_catalogue(name)
    cells, box, _ = cells_of(document, document.rule)
    return _picture(frozenset(cells), box, THUMBNAIL_SIDE)


def _picture(cells: Contents, box: Box, side: int) -> Header:
    shift = View.of_all(box, side).shift
    width, height = pixel_size(box, 1 << shift)
    if isinstance(cells, States):
        dots = states_of_cells(cells, box, 1 << shift)
    else:
        dots = density_map_of(cells, box, 1 << shift).pixels
    picture = {"width": width, "height": height, "shift": shift, "dots": b64encode(dots).decode()}
    return picture | {"inStates": isinstance(cells, States)}
