"""`sparselife census`."""

import argparse

from sparselife.errors import SparseLifeError

HELP = "not written yet"


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def execute(args: argparse.Namespace) -> None:
    raise SparseLifeError("census is not written yet")
