"""Patterns that are not in the world: a floating paste, and the catalogue's, with their pictures.

The browser holds a floating paste as RLE, and sends it back to have it turned or placed.
"""

from base64 import b64encode
from functools import cache

from sparselife.cells import data as cell_data
from sparselife.cells.density import density_map_of
from sparselife.cells.document import Document
from sparselife.editor import transfers
from sparselife.editor.limits import MAX_SELECTED_CELLS
from sparselife.editor.messages import Header, Message, Refusal, spell_box
from sparselife.editor.selection import TURNS, turned
from sparselife.errors import LimitError
from sparselife.geometry import Box, Cells, Symmetry, bounds_of, normalized
from sparselife.pattern import document_of
from sparselife.rule import Rule, table_of
from sparselife.sources import catalogue
from sparselife.support.limits import brief

PASTED = "the pasted text"

_FLOATING_SIDE, _THUMBNAIL_SIDE = 1024, 56  # pixels, at most


def read_turn(command: Message) -> Symmetry:
    if (name := command.field("turn", str)) not in TURNS:
        raise Refusal("malformed message: no such turn")
    return TURNS[name]


def cells_of(document: Document) -> tuple[Cells, Box]:
    """The cells moved to the origin, and their bounds."""
    if (population := cell_data.population(document.cells)) > MAX_SELECTED_CELLS:
        raise LimitError(
            f"too many live cells to paste into a world: {brief(population)}, and the limit is "
            f"{brief(MAX_SELECTED_CELLS)}; Load opens them as a world of their own"
        )
    cells = normalized(cell_data.as_cells(document.cells))
    if (bounds := bounds_of(cells)) is None:
        raise Refusal(f"{PASTED} holds no live cells")
    return cells, bounds


def floating(command: Message, rule: Rule) -> Message:
    """A pasted or named pattern, turned. Its `box` is counted from where its corner was."""
    if "name" in command.header:
        document, notes = from_catalogue(command.field("name", str)), list[str]()
    else:
        document, notes = transfers.read(command.payload, PASTED)
    if not document.rule_is_assumed and table_of(document.rule) != table_of(rule):
        notes.append(f"It was made for {document.rule}, and the rule here stays as it is.")
    cells, box = turned(*cells_of(document), read_turn(command))
    return Message(
        {
            "text": transfers.clipping(cells, rule),
            "box": spell_box(box),
            "picture": _picture(cells, box, _FLOATING_SIDE),
            "note": " ".join(notes),
        }
    )


def from_catalogue(name: str) -> Document:
    if name not in catalogue.names():
        raise Refusal(f"the catalogue has no {name[:60]!r}")
    return document_of(catalogue.named(name))


def listing() -> Message:
    entries = [
        {"name": each.stem, "title": each.title, "author": each.author, "about": each.description}
        for each in sorted(catalogue.entries(), key=lambda entry: entry.title.casefold())
    ]
    return Message({"entries": entries})


def thumbnails(command: Message) -> Message:
    return Message({"pictures": [_thumbnail(str(name)) for name in command.field("names", list)]})


@cache
def _thumbnail(name: str) -> Header:
    return _picture(*cells_of(from_catalogue(name)), _THUMBNAIL_SIDE)


def _picture(cells: Cells, box: Box, side: int) -> Header:
    shift = ((max(box.width, box.height) - 1) // side).bit_length()
    density = density_map_of(cells, box, 1 << shift)
    dots = b64encode(density.pixels).decode()
    return {"width": density.width, "height": density.height, "shift": shift, "dots": dots}
