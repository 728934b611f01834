"""`sparselife plot`."""

import argparse

from sparselife.errors import SparseLifeError

HELP = "not written yet"


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def execute(args: argparse.Namespace) -> None:
    raise SparseLifeError("plot is not written yet")
