"""Pattern files: read by content, written by suffix.

A file passes through `compression` (gzip), `decoding` (encodings, line ends, forum tags) and
`detection`, all in `text/`, to the module of its format, and comes out as a Document. With no
header to go by:

1. `layout` says of each line whether it is a row, a ruler, a comment or prose;
2. `tables` takes away the numbers of rows and columns;
3. `coordinates` reads the rows if they are pairs of numbers;
4. or else `diagrams` groups them into drawings, and `drawing` reads the first.

`skipped` warns of anything that matters and was not read. For `load_all`, `splitting` first cuts a
text into one for each pattern. Both ask `diagrams` where the drawings are.
What has two readings is refused.

Regular expressions here are possessive (`*+`, `++`) so that no input makes them backtrack, but
never on a group, which early releases of Python 3.11 match wrongly.
"""

from sparselife.formats.reading import parse, read
from sparselife.formats.writing import check_writable, render, write

__all__ = ["check_writable", "parse", "read", "render", "write"]
