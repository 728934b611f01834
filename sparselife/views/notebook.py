"""How worlds and pictures show themselves in a notebook."""

from base64 import b64encode
from html import escape

import attrs

from sparselife.cells.density import DensityMap
from sparselife.cells.document import Document
from sparselife.engines.running import RunningWorld
from sparselife.views.canvas import Canvas, Layout, facts, fit, subject
from sparselife.views.svg import svg

SVG, PNG, GIF = "image/svg+xml", "image/png", "image/gif"

# A notebook stores its outputs, so a busy picture is drawn again with larger dots.
_CANVAS = Canvas(640, 400, largest_cell=14, bold_from=2)
_LONGEST_SVG = 100_000


@attrs.frozen(repr=False)
class Picture:
    """An image or animation that a notebook displays; `bytes(picture)` is its file."""

    _data: bytes
    _media_type: str
    _size: tuple[int, int]

    def __bytes__(self) -> bytes:
        return self._data

    def __repr__(self) -> str:
        width, height = self._size
        return f"<Picture: {self._media_type}, {width} x {height} pixels>"

    def _repr_png_(self) -> bytes | None:
        return self._data if self._media_type == PNG else None

    def _repr_svg_(self) -> str | None:
        return self._data.decode() if self._media_type == SVG else None

    def _repr_html_(self) -> str | None:
        # IPython has no method for GIFs, and an image element plays in every front end.
        return _image(self._data, GIF, "Life animation") if self._media_type == GIF else None


@attrs.frozen
class Portrait:
    """A small picture of a whole world, and its caption."""

    density: DensityMap
    layout: Layout
    caption: str

    def svg(self) -> str:
        return svg(self.density, self.layout, self.caption)

    def html(self) -> str:
        """As an <img> element, because some notebook viewers strip inline SVG."""
        image = _image(svg(self.density, self.layout).encode(), SVG, "Life pattern")
        return (
            f'<div>{image}<div style="margin-top:4px;font-size:12px;opacity:0.8">'
            f"{escape(self.caption)}</div></div>"
        )


def portrait_of(document: Document) -> Portrait:
    return portrait(RunningWorld(document, "sets"))


def portrait(world: RunningWorld) -> Portrait:
    layout = fit(subject(world.bounds(), world.grid), _CANVAS, world.grid)
    while len(svg(density := layout.density_map(world), layout)) > _LONGEST_SVG:
        layout = Layout(layout.box, 2 * layout.cells_per_dot, 2 * layout.pixels_per_dot)
    return Portrait(density, layout, " · ".join(facts(world, layout.cells_per_dot)))


def _image(data: bytes, media_type: str, description: str) -> str:
    return (
        f'<img src="data:{media_type};base64,{b64encode(data).decode()}" alt="{description}" '
        'style="display:block;max-width:100%;height:auto;margin:0;border-radius:4px">'
    )
