"""What a pattern file holds, whatever its format."""

import attrs

from sparselife.body import Body
from sparselife.rule import Rule


@attrs.frozen
class Document:
    body: Body
    rule: Rule
    generation: int = 0
    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()
