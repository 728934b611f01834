"""Importing this gathers everything that the tiles engine exports, for the compiler."""

from sparselife.engines.packed import cutting
from sparselife.engines.tiles import cells, sampling, stepping, table

__all__ = ["cells", "cutting", "sampling", "stepping", "table"]
