"""`sparselife render`."""

import argparse

from sparselife.errors import SparseLifeError

HELP = "not written yet"


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def execute(args: argparse.Namespace) -> None:
    raise SparseLifeError("render is not written yet")
