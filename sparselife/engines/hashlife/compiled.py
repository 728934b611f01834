"""Importing this gathers everything that the hashlife engine exports, for the compiler."""

from sparselife.engines.hashlife import collecting, drafting, jumping, table, walking

__all__ = ["collecting", "drafting", "jumping", "table", "walking"]
