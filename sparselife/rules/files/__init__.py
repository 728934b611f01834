"""Golly's rule files: finding one by its name, and turning its table or tree into Transitions.

The format is specified at https://golly.sourceforge.io/Help/formats.html#rule.
"""

import re
from typing import NamedTuple

from sparselife.errors import RuleError

# No name is a path or a device on any system, or can break out of a pattern file's header.
_NAME = r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z))\w[\w+.'()&~^-]{0,199}"


class NoTransitions(RuleError):
    """A rule file has no table or tree. It may hold only the colours or icons of a rule."""


class RuleFile(NamedTuple):
    """One that has been found, and not yet parsed."""

    name: str  # as in Golly, the name that it was found by beats the one in it; "" if none
    source: str  # what messages call it
    data: bytes | str
    line: int = 1  # where it starts, if it is a part of the source
    headings: tuple[str, ...] = ()  # the lines that a file of just one section lacks


def is_allowed(name: str) -> bool:
    return re.fullmatch(_NAME, name) is not None
