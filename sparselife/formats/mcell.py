"""Files of Mirek's Cellebration: https://conwaylife.com/wiki/Mirek%27s_Cellebration"""

import re

from sparselife.cells.document import Document
from sparselife.cells.states import LETTERS
from sparselife.errors import RuleError
from sparselife.formats.text import letters, runs
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import CUT_SHORT, Block, Line, Role, Source, excerpt
from sparselife.geometry import Box, Cell
from sparselife.rule import LIFE, Rule
from sparselife.rules.grids import Grid, parse_grid
from sparselife.support.limits import MAX_RULE_STRING

_FIELD = regex(r"#([A-Za-z]*+)\s*+(.*)")
# The games whose #RULE is an ordinary rule string.
_GAMES_WITH_RULE_STRINGS = ("life", "generations", "larger than life")
_VOTE = "vote for life"
# The rules of the game "Rules table" that are built in here. A table may end in any number of 0s.
_HISTORY_TABLE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
_TABLES = {
    "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1": LIFE,
    "1,0,0" + ",0" * 10 + ",2" * 9 + ",0" + ",3" * 9 + ",0,3,1,1" + ",3" * 6: "WireWorld",
    _HISTORY_TABLE: "LifeHistory",
}
# That last may go on with more states, and then C, E and H mean what E, C and D do in LifeHistory.
_AS_LIFE_HISTORY = str.maketrans("CEH", "ECD")
_STRAY = regex(r"[^0-9.$A-X](?<![a-j](?=[A-X]))")
# In a two-state game the states above 1 are only the colours of live cells.
_AS_RUNS = str.maketrans("." + LETTERS, "b" + "o" * 24, letters.MCELL_PREFIXES)


def own_rule(source: Source, block: Block) -> Line | None:
    fields = _fields(block)
    if "GOLLY" in fields:
        return fields["GOLLY"]
    game = fields.get("GAME", Line(Role.HEADER, 0, "Life"))
    stated = fields.get("RULE")
    spelling = stated.text if stated else ""
    if stated and (
        name := _TABLES.get(_HISTORY_TABLE if _is_marked(fields) else spelling.rstrip(",0"))
    ):
        return stated._replace(text=name)
    if stated and game.text.lower() == _VOTE:
        return stated._replace(text=_vote_as_birth_and_survival(source, stated.offset, spelling))
    if game.text.lower() not in (*_GAMES_WITH_RULE_STRINGS, _VOTE):
        message = (
            f"unsupported rule: MCell's game {excerpt(game.text)} is not read; if another rule "
            "does the same, name it in a line such as '#GOLLY WireWorld'"
        )
        raise source.error(game.offset, message, RuleError)
    if not spelling and game.text.lower() != "life":
        message = f"the game {excerpt(game.text)} needs a #RULE line"
        raise source.error(game.offset, message, RuleError)
    return stated if spelling else None


def read(source: Source, block: Block, rule: Rule) -> Document:
    fields, lines = _fields(block), []
    for offset, line in block.stripped(Role.CELLS):
        if line[:2].upper() != "#L":
            raise source.error(offset, f"an MCell line must start with '#': {excerpt(line)}")
        lines.append(Line(Role.CELLS, offset + 2, line[2:]))
    if not lines:
        raise source.error(block.lines[-1].offset, f"{CUT_SHORT}: it has no #L line of cells")
    text, locate = runs.joined(lines)
    text = text.removesuffix("!")
    if stray := _STRAY.search(text):
        message = f"unexpected character {stray[0]!r} among the MCell cells"
        raise source.error(locate(stray.start()), message)
    if text.endswith(tuple("0123456789.")):
        raise source.error(
            lines[-1].offset, f"{CUT_SHORT}: the cells end in a count or in dead cells"
        )
    if "GOLLY" not in fields and _is_marked(fields):
        text = text.translate(_AS_LIFE_HISTORY)
    if rule.states == 2:
        text = text.translate(_AS_RUNS)
    found = letters.expand(source, locate, text, rule, letters.MCELL_PREFIXES)
    if "BOARD" in fields and not rule.grid.bounded:
        with source.errors_at(fields["BOARD"].offset):
            rule = rule.with_grid(_board(source, fields))
    cells = found.translated(*_corner(rule.grid, found.bounds()))
    return Document(cells, rule, size=None if rule.grid.bounded else (0, 0))


def _fields(block: Block) -> dict[str, Line]:
    fields: dict[str, Line] = {}
    for offset, line in block.stripped(Role.HEADER):
        key, value = _FIELD.findall(line)[0]
        if key.upper() == "RULE" and "RULE" in fields:  # a long rule goes on over several lines
            offset, value = (
                fields["RULE"].offset,
                (fields["RULE"].text + value)[: MAX_RULE_STRING + 1],
            )
        fields[key.upper()] = Line(Role.HEADER, offset, value)
    return fields


def _is_marked(fields: dict[str, Line]) -> bool:
    return "RULE" in fields and fields["RULE"].text.startswith(_HISTORY_TABLE + ",")


def _board(source: Source, fields: dict[str, Line]) -> Grid:
    _, offset, wrap = fields.get("WRAP", Line(Role.HEADER, 0, "0"))
    if wrap not in ("0", "1"):
        raise source.error(offset, f"#WRAP must be 0 or 1, not {excerpt(wrap)}")
    _, offset, board = fields["BOARD"]
    size = re.fullmatch(r"([0-9]+)\s*[xX]\s*([0-9]+)", board)
    if not size:
        raise source.error(offset, f"expected a board such as 100x80, not {excerpt(board)}")
    return parse_grid(f"{'PT'[int(wrap)]}{size[1]},{size[2]}")


def _vote_as_birth_and_survival(source: Source, offset: int, totals: str) -> str:
    """A Vote rule lists the totals of nine cells, the centre among them, that give a live cell."""
    if not re.fullmatch(r"[0-9]+", totals):
        message = f"expected a Vote rule such as 46789, not {excerpt(totals)}"
        raise source.error(offset, message, RuleError)
    survival = "".join(str(int(total) - 1) for total in totals if total != "0")
    return f"B{totals.replace('9', '')}/S{survival}"


def _corner(grid: Grid, box: Box | None) -> Cell:
    """Where the cells start. Golly centres them by the size of their bounds, rounding up."""
    if box is None:
        return 0, 0
    left, top = grid.corner
    return (
        left + max(0, (grid.width + 1 - box.width) // 2),
        top + max(0, (grid.height + 1 - box.height) // 2),
    )
