"""Pattern files: read by content, written by suffix.

`reading` inflates and decodes a file. `blocks` and `scanner` then cut the text into a block for
each pattern, and give every line a role. The module of a block's format turns it into a
Document. What is cut short, or has two readings, is refused.

Regular expressions here are possessive (`*+`, `++`) so that no input makes them backtrack, but
never on a group, which early releases of Python 3.11 match wrongly.
"""

from sparselife.formats.reading import Options, read_block, scan
from sparselife.formats.writing import check_format, format_of, render, write

__all__ = ["Options", "check_format", "format_of", "read_block", "render", "scan", "write"]
