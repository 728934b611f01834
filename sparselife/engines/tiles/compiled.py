"""Importing this gathers everything that the tiles engine exports, for the compiler."""

from sparselife.engines.tiles import cells, stepping, table

__all__ = ["cells", "stepping", "table"]
