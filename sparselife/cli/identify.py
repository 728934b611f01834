"""`sparselife identify`: say what a pattern is."""

import argparse
import json

import attrs

from sparselife.cli.arguments import add_question_arguments, open_pattern

HELP = "say whether a pattern is a still life, oscillator, spaceship or gun"


def configure(parser: argparse.ArgumentParser) -> None:
    add_question_arguments(parser, 10_000, "the longest period to look for")


def execute(args: argparse.Namespace) -> None:
    from sparselife.analysis.identify import Kind, identify

    identity = identify(open_pattern(args), limit=args.limit)
    if args.json:
        print(json.dumps(attrs.asdict(identity)))
        return
    for field, value in attrs.asdict(identity, recurse=False).items():
        if value is not None:
            print(f"{field:14}{round(value, 2) if field == 'heat' else value}")
    if identity.kind == Kind.UNKNOWN:
        print("It was not seen to repeat as it stands; `sparselife census` tells what it becomes.")
