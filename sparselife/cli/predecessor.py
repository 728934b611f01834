"""`sparselife predecessor`: find a pattern that becomes this one in a generation."""

import argparse
import json

from sparselife.cli.arguments import (
    add_box_argument,
    add_pattern_arguments,
    add_timeout_argument,
    open_document,
)
from sparselife.cli.destination import STANDARD_OUTPUT, Destination, check_input_is_kept

HELP = "find a pattern whose next generation is this one, or prove that a box holds none"


def configure(parser: argparse.ArgumentParser) -> None:
    add_pattern_arguments(parser)
    add_box_argument(parser, "where its cells may lie", "the bounds and 2 more each way")
    add_timeout_argument(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="save it, in the format of the suffix"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def execute(args: argparse.Namespace) -> None:
    from sparselife.analysis.predecessor import predecessor_of
    from sparselife.files import dumps, save

    pattern = open_document(args)
    if args.output == STANDARD_OUTPUT:  # where it goes anyway
        args.output = None
    if args.output is not None:
        check_input_is_kept(args, args.output)
        Destination(args.output, None).check(pattern.rule.base or pattern.rule, args)
    found = predecessor_of(pattern, args.box, args.timeout)
    if found is not None and args.output is not None:
        save(found, args.output)
    if args.json:
        print(json.dumps({"predecessor": None if found is None else dumps(found)}))
    elif found is None:
        print(f"no predecessor within {'that box' if args.box else '2 cells of the bounds'}")
    elif args.output is None:
        print(dumps(found), end="")
