"""The inner loops of the tiles engine. Importing this gathers them for the compiler."""

from sparselife.engines.fast.tiles.compiled import lookup, relocation, stepping, transfer

__all__ = ["lookup", "relocation", "stepping", "transfer"]
