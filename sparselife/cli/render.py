"""`sparselife render`: write a picture or an animation."""

import argparse
import re
from fractions import Fraction

from sparselife.cli.arguments import (
    add_box_argument,
    add_view_arguments,
    advance,
    open_world,
    positive_count,
)
from sparselife.cli.destination import check_input_is_kept
from sparselife.cli.output import progress_bar

HELP = "write a picture as PNG or SVG, or an animation as GIF"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", required=True, help="a .png, .svg or .gif file"
    )
    add_box_argument(parser, "the cells to show", "all of them")
    parser.add_argument(
        "--scale",
        metavar="S",
        type=_scale,
        help="pixels a cell, such as 4, or 1/8 to shrink (default: to fit a screen)",
    )
    parser.add_argument(
        "--frames",
        metavar="N",
        type=positive_count,
        help="of a GIF (default: one seamless loop if the pattern repeats, else 100)",
    )
    parser.add_argument(
        "--step", metavar="N", type=positive_count, help="generations a GIF frame (default: 1)"
    )
    parser.add_argument(
        "--fps",
        metavar="N",
        type=float,
        help="frames a second of a GIF, from 0.01 to 50 (default: 3 to 17, by its length)",
    )
    parser.add_argument("--theme", choices=("dark", "light"), default="dark", help="default: dark")
    add_view_arguments(parser)
    parser.set_defaults(wrong_usage=parser.error)


def execute(args: argparse.Namespace) -> None:
    from sparselife.views.animation import animate_world, check_animation
    from sparselife.views.picture import check_destination, check_still_path, draw_world

    check_input_is_kept(args, args.output)
    if check_destination(args.output, "a picture", ("png", "svg", "gif")) != "gif":
        if args.frames or args.step or args.fps is not None:
            args.wrong_usage("--frames, --step and --fps are for an animation: name a .gif file")
        check_still_path(args.output)
        world = advance(open_world(args), args.generations)
        draw_world(world, args.output, args.box, args.scale, args.theme)
        return
    check_animation(args.output, args.frames, args.fps)
    world = advance(open_world(args), args.generations)
    with progress_bar(100, "percent drawn") as show:
        animate_world(
            world,
            args.output,
            frames=args.frames,
            step=args.step or 1,
            box=args.box,
            scale=args.scale,
            fps=args.fps,
            theme=args.theme,
            progress=show,
        )


def _scale(text: str) -> Fraction:
    pixels, slash, cells = text.partition("/")
    if slash:
        return Fraction(positive_count(pixels), positive_count(cells))
    if re.fullmatch(r"[0-9]{0,30}\.[0-9]{1,30}", text) and Fraction(text):
        return Fraction(text)
    return Fraction(positive_count(text))
