"""`sparselife plot`: population against time."""

import argparse
import sys

from sparselife.cli.arguments import (
    add_engine_arguments,
    add_generations_argument,
    add_pattern_arguments,
    open_world,
    positive_count,
)
from sparselife.cli.destination import check_input_is_kept
from sparselife.cli.output import progress_bar
from sparselife.support.extras import require

HELP = "chart population against time, or list it as CSV"

_MOST_DEFAULT_STEPS = 100_000
_STEPS_OF_A_LONG_RUN = 1_000


def configure(parser: argparse.ArgumentParser) -> None:
    add_generations_argument(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a .png, .svg or .pdf chart, or a .csv table (default: CSV on standard output)",
    )
    parser.add_argument(
        "--step",
        metavar="N",
        type=positive_count,
        help="generations between counts (default: 1, or N/1000 for a chart of over 100,000)",
    )
    add_pattern_arguments(parser)
    add_engine_arguments(parser)


def execute(args: argparse.Namespace) -> None:
    from sparselife.views.canvas import one_line
    from sparselife.views.chart import CHART_FORMATS, chart, csv_lines
    from sparselife.views.picture import check_destination, save
    from sparselife.views.sampling import count_populations

    kind = "csv"
    if args.output is not None:
        check_input_is_kept(args, args.output)
        kind = check_destination(args.output, "a plot", (*CHART_FORMATS, "csv"))
    if kind != "csv":
        require("viz", "a chart", "matplotlib")
    world, length = open_world(args), args.generations
    thinned = kind != "csv" and length > _MOST_DEFAULT_STEPS
    step = args.step or (length // _STEPS_OF_A_LONG_RUN if thinned else 1)
    first = world.generation
    with progress_bar(length, "generations", first) as show:
        counts = count_populations(world, length, step, show)
    generations = range(first, first + length + 1, step)
    if args.output is None:
        sys.stdout.writelines(csv_lines(generations, counts))
    elif kind == "csv":
        save(map(str.encode, csv_lines(generations, counts)), args.output)
    else:
        title = f"{one_line(world.labels.name or 'Population')} ({one_line(str(world.rule))})"
        save([chart(generations, counts, title, kind)], args.output)
