"""`sparselife show`: print one generation."""

import argparse
import shutil
import sys
import textwrap

import attrs

from sparselife import formats
from sparselife.cells.document import Labels
from sparselife.cli.arguments import add_view_arguments, advance, open_world
from sparselife.cli.output import say
from sparselife.cli.terminal.camera import PIPED, Camera, terminal_style
from sparselife.engines.running import RunningWorld
from sparselife.errors import LimitError, SparseLifeError
from sparselife.sources import collections
from sparselife.views import canvas
from sparselife.views.canvas import subject

HELP = "print a generation, fitted to the terminal"

_PIPED_SIZE = (80, 64)  # unless COLUMNS and LINES say otherwise
_SPARE_LINES = 3  # for the caption and the next prompt
_COMMENT = "#C "
_MOST_LISTED, _FARTHEST_LISTED = 100_000, 10**9  # beyond these, macrocell serves better than RLE


def configure(parser: argparse.ArgumentParser) -> None:
    add_view_arguments(parser)


def execute(args: argparse.Namespace) -> None:
    world = advance(open_world(args), args.generations)
    columns, lines = shutil.get_terminal_size(_PIPED_SIZE)
    if sys.stdout is not None and sys.stdout.isatty():
        print(*_for_terminal(world, columns, lines - _SPARE_LINES), sep="\n")
    else:
        print(*_for_pipe(world, columns, lines - _SPARE_LINES), sep="\n")


def _for_terminal(world: RunningWorld, columns: int, lines: int) -> list[str]:
    camera = Camera(terminal_style().under(world.rule), columns, lines)
    box = subject(world.bounds(), world.grid)
    if world.grid.box:
        camera = camera.inside_border().fitted(box)
        picture = camera.board_picture(world, box)
    else:
        camera = camera.fitted(box)
        picture = camera.picture(world, box) if world.population() else []
    return [*(line.rstrip() for line in picture), *_caption(world, camera, columns)]


def _for_pipe(world: RunningWorld, columns: int, lines: int) -> list[str]:
    """A picture and its caption. Read back, it gives the same cells and rule, or is refused."""
    box, style = subject(world.bounds(), world.grid), PIPED.under(world.rule)
    camera = Camera(style, columns, lines).fitted(box)
    picture = camera.picture(world, box) if world.grid.box or world.population() else []
    is_scaled = camera.cells_per_dot > 1
    plain = [*picture, *_caption(world, camera, columns, whole_rule=not is_scaled)]
    is_two_state = not "".join(picture).strip(".O") and not canvas.has_live_background(world)
    if is_two_state and (is_scaled or _is_read_back("\n".join(plain), world)):
        return plain
    # In letters or on a live background, it must not pass for the pattern, which follows it.
    inner = max(columns - len(_COMMENT), 1)
    camera = Camera(style, inner, lines).fitted(box)
    comments = (*camera.picture(world, box), *_caption(world, camera, inner))
    is_far = max(map(abs, box)) > _FARTHEST_LISTED
    format = "mc" if is_far or world.population() > _MOST_LISTED else "rle"
    try:
        document = attrs.evolve(world.snapshot(), labels=Labels(comments=comments))
        return formats.render(document, format).splitlines()
    except LimitError as error:
        say(f"warning: this picture cannot be read back: {error}")
        return [_COMMENT + line for line in comments]


def _is_read_back(text: str, world: RunningWorld) -> bool:
    try:
        return collections.parse(text).rule == world.rule
    except SparseLifeError:
        return False


def _caption(
    world: RunningWorld, camera: Camera, columns: int, *, whole_rule: bool = False
) -> list[str]:
    facts = canvas.facts(world, camera.cells_per_dot, whole_rule=whole_rule)
    text = camera.style.separator.join(facts)
    return textwrap.wrap(text, columns, break_long_words=not whole_rule, break_on_hyphens=False)
