"""`sparselife show`."""

import argparse

from sparselife.errors import SparseLifeError

HELP = "not written yet"


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def execute(args: argparse.Namespace) -> None:
    raise SparseLifeError("show is not written yet")
