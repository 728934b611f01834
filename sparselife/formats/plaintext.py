"""Pictures of `.` and `O`, with `!` comments: https://conwaylife.com/wiki/Plaintext

They are read by `typed`, like any other drawing.
"""

from collections.abc import Iterator

from sparselife.cells.document import Document
from sparselife.errors import LimitError
from sparselife.formats.text import rows
from sparselife.formats.text.labels import label_lines
from sparselife.support.limits import MAX_MATRIX_CELLS, brief

_AS_PICTURE = bytes.maketrans(b"\0\1", b".O")


def write(document: Document) -> Iterator[str]:
    box = rows.listable_bounds(document.cells)
    if box.width * box.height > MAX_MATRIX_CELLS:
        raise LimitError(
            f"too large for plaintext, which spells out dead cells: {brief(box.width)} x "
            f"{brief(box.height)}, and the limit is {brief(MAX_MATRIX_CELLS)} cells; "
            "save it as .rle or .mc, where empty space is free"
        )
    yield label_lines(document, ("!Name:", "!Author:", "!"))
    # An empty pattern gets one dead cell, since a file with no rows is not a pattern.
    width = box.width or 1
    at_x, at_y = 0, box.y
    for x, y, states in rows.segments(document.cells):
        if y > at_y:
            yield "." * (width - at_x) + "\n" + ("." * width + "\n") * (y - at_y - 1)
            at_x, at_y = 0, y
        yield "." * (x - box.x - at_x) + states.translate(_AS_PICTURE).decode()
        at_x = x - box.x + len(states)
    yield "." * (width - at_x) + "\n"
