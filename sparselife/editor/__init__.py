"""The editor: a controller that needs no sockets, and in static/ the JavaScript that draws it.

It has three homes, each of which only carries messages: `web` for a server's page, `widget` for a
notebook, and `publishing` for a page that needs no server. Start reading at `controller`, and at
static/editor.js.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from sparselife.pattern import Pattern
from sparselife.support.extras import require
from sparselife.universe import Universe

if TYPE_CHECKING:
    from sparselife.editor.widget import Editor


def edit(world: Pattern | Universe | None = None) -> Editor:
    """The editor as a notebook widget, opened on a copy of `world` or else on an empty one.

    Its `pattern` can be read, set and observed. Needs the [notebook] extra.
    """
    require("notebook", "the editor in a notebook", "anywidget")
    from sparselife.editor.widget import Editor

    return Editor(Pattern() if world is None else world)
