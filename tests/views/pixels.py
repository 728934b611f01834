"""Reading cells back out of pictures."""

import io
import re
from xml.etree import ElementTree

from PIL import Image, ImageSequence

SVG = "{http://www.w3.org/2000/svg}"


def is_lit(pixel):
    return sum(pixel[:3]) > 400


def lit_cells(image, scale, corner=(0, 0)):
    """The cells whose centre pixel is bright, with the top-left one at `corner`."""
    pixels = image.convert("RGB").load()
    return {
        (corner[0] + x, corner[1] + y)
        for x in range(image.width // scale)
        for y in range(image.height // scale)
        if is_lit(pixels[x * scale + scale // 2, y * scale + scale // 2])
    }


def opened(picture):
    return Image.open(io.BytesIO(bytes(picture)))


def frames_of(picture):
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(opened(picture))]


def svg_dots(text):
    """The dots that an SVG's strokes cover."""
    dots = set()
    for path in ElementTree.fromstring(text).iterfind(f"{SVG}g/{SVG}path"):
        x = y = 0
        for move, across, down, length in re.findall(r"([Mm])(\d+) ([\d.]+)h(\d+)", path.get("d")):
            x, y = (int(across), int(float(down))) if move == "M" else (x + int(across), y)
            dots |= {(x + along, y) for along in range(int(length))}
            x += int(length)
    return dots
