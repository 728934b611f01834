"""LifeViewer's scripts, which lie in comments between `[[` and `]]`, and can add cells."""

from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Role, Source

_SCRIPT = regex(r"(?s)\[\[\s((?:(?!\[\[|\]\]).){0,100000})")
# `PASTET 30` and `PASTET EVERY 30 5` put off the pastes that follow them.
_COMMAND = regex(
    r'(?i)"[^"]*+"|(?<!\S)(?:PASTET\s++(?:EVERY\s++\d++\s*+)?(?P<time>\d*+)'
    r"|(?P<adds>PASTE|RANDOMIZE)(?!\S))"
)


def check(source: Source, block: Block) -> None:
    """Refuse a pattern that is not whole without the cells that its script adds at the start."""
    lines = block.having(Role.COMMENT, Role.PROSE)
    # A program that saves a world lists all its cells, whatever the comments on top still say.
    if block.format == "macrocell":
        return
    if block.lines[0].role is Role.HEADER and block.lines[0].text.startswith("#CXRLE"):
        header = block.having(Role.HEADER)[-1]
        lines = [line for line in lines if line.offset > header.offset]
    lines = [line for line in lines if not line.text.startswith("!+")]  # see `labels`
    is_later = False
    for script in _SCRIPT.finditer("\n".join(line.text for line in lines)):
        for command in _COMMAND.finditer(script[1]):
            if command["time"] is not None:
                is_later = bool(command["time"].strip("0"))
            elif (adds := command["adds"]) and not (is_later and adds.upper() == "PASTE"):
                raise source.error(
                    next(line.offset for line in lines if adds in line.text),
                    f"a LifeViewer script adds cells with {adds}, and it cannot be run here; copy "
                    "the pattern as RLE from LifeViewer, or remove the script",
                )
