"""PNG and animated GIF, through Pillow."""

from collections.abc import Iterable
from io import BytesIO

from PIL import GifImagePlugin, Image, ImageChops

from sparselife.cells.density import DensityMap
from sparselife.views.canvas import Layout
from sparselife.views.palette import Palette, indexed

_MOST_COLOURS = 256
_WHERE_ZERO = [255] + [0] * 255
_FOREVER = 0
_KEEP_FRAME = 1
_GIF_TRAILER = b";"


def png(density: DensityMap, layout: Layout, theme: str) -> bytes:
    (image, palette), file = _indices(density, layout, theme), BytesIO()
    image.putpalette(_colour_table(palette))
    image.save(file, "PNG")
    return file.getvalue()


def gif(frames: Iterable[DensityMap], layout: Layout, milliseconds: int, theme: str) -> bytes:
    """An endless loop of the frames, each stored as its difference from the one before.

    `Image.save` would hold every frame in memory, and merge equal ones so that frames and
    generations no longer matched.
    """
    images = (_indices(density, layout, theme) for density in frames)
    previous, palette = next(images)
    blank = Image.new("P", layout.size)
    blank.putpalette(_colour_table(palette))
    chunks, _ = GifImagePlugin.getheader(blank, info={"loop": _FOREVER})
    options = {"duration": milliseconds, "disposal": _KEEP_FRAME}
    chunks += GifImagePlugin.getdata(previous, (0, 0), **options)
    if (spare := len(palette.colours) + 1) < _MOST_COLOURS:
        options["transparency"] = spare
    for image, _ in images:
        patch, corner = _changes(previous, image, options.get("transparency"))
        chunks += GifImagePlugin.getdata(patch, corner, **options)
        previous = image
    return b"".join([*chunks, _GIF_TRAILER])


def _colour_table(palette: Palette) -> bytes:
    """The palette, and then as far as there is room, the grid line and a transparent colour."""
    colours = (*palette.colours, palette.grid_line, palette.colours[0])
    return b"".join(map(bytes, colours[:_MOST_COLOURS]))


def _changes(
    before: Image.Image, after: Image.Image, transparent: int | None
) -> tuple[Image.Image, tuple[int, int]]:
    difference = ImageChops.difference(before, after)
    region = difference.getbbox() or (0, 0, 1, 1)
    patch = after.crop(region)
    if transparent is not None:
        patch.paste(transparent, mask=difference.crop(region).point(_WHERE_ZERO))
    return patch, region[:2]


def _indices(density: DensityMap, layout: Layout, theme: str) -> tuple[Image.Image, Palette]:
    """The picture as a grey image whose values are places in the colour table."""
    places, palette = indexed(density, theme)
    dots = Image.frombytes("L", (density.width, density.height), places)
    image = dots.resize(layout.size, Image.Resampling.NEAREST)
    if layout.ruled:
        (width, height), cell = layout.size, layout.pixels_per_dot
        line = len(palette.colours) % _MOST_COLOURS  # the background, if states take every colour
        for x in range(cell - 1, width, cell):
            image.paste(line, (x, 0, x + 1, height))
        for y in range(cell - 1, height, cell):
            image.paste(line, (0, y, width, y + 1))
    return image, palette
