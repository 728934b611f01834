"""Files of Mirek's Cellebration: https://conwaylife.com/wiki/Mirek%27s_Cellebration"""

import re
from bisect import bisect_right
from itertools import accumulate, islice

import attrs

from sparselife.cells import data as cell_data
from sparselife.cells.document import Document
from sparselife.cells.planes import Planes
from sparselife.cells.states import LETTERS
from sparselife.cells.strips import Strips
from sparselife.errors import RuleError
from sparselife.formats.text import letters, runs
from sparselife.formats.text.labels import LabelReader
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import SECOND_PATTERN, Source, excerpt
from sparselife.formats.text.stated_rules import StatedRule, read_rule
from sparselife.geometry import Box, Cell
from sparselife.rule import LIFE
from sparselife.rules.grids import Grid

_FIELD = regex(r"#([A-Za-z]*+)\s*+(.*)")
# The games whose #RULE is an ordinary rule string, whether or not we can run it.
_GAMES_WITH_RULE_STRINGS = ("life", "generations", "larger than life")
_VOTE = "vote for life"
# Of the game "Rules table", Golly knows Life and HistoricalLife. The second's table may go on with
# more states, and then its letters C, E and H mean what E, C and D do in LifeHistory.
_LIFE_TABLE = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"
_HISTORY_TABLE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
_AS_LIFE_HISTORY = str.maketrans("CEH", "ECD")
_STRAY = regex(r"[^0-9.$A-X](?<![a-j](?=[A-X]))")
# In a two-state game the states above 1 are only the colours of live cells.
_AS_RUNS = str.maketrans("." + LETTERS, "b" + "o" * 24, letters.MCELL_PREFIXES)

_LONGEST_RULE = 1_000

_Entry = tuple[int, str]  # a line's offset, and its value


def read(source: Source, start: int) -> Document:
    labels = LabelReader(source)
    fields: dict[str, _Entry] = {}
    cell_lines: list[_Entry] = []
    for offset, line in islice(source.lines(start), 1, None):
        field = _FIELD.match(line)
        if not field:
            raise source.error(offset, f"an MCell line must start with '#': {excerpt(line)}")
        key = field[1].upper()
        if key == "MCELL":
            raise source.error(offset, SECOND_PATTERN)
        if key == "L":
            cell_lines.append((offset, "".join(field[2].split())))
        elif key in ("D", "C", "N"):
            labels.add_line(f"#{key}{line[2:]}")
        elif key == "RULE" and key in fields:  # a long rule goes on over several lines
            fields[key] = fields[key][0], (fields[key][1] + field[2])[:_LONGEST_RULE]
        else:
            fields[key] = offset, field[2]
    offset, spelling = fields.get("GOLLY") or _rule_of_game(source, fields)
    stated = _on_board(source, fields, read_rule(source, offset, spelling))
    if "GOLLY" not in fields and fields.get("RULE", (0, ""))[1].startswith(_HISTORY_TABLE + ","):
        cell_lines = [(offset, text.translate(_AS_LIFE_HISTORY)) for offset, text in cell_lines]
    found = _read_cells(source, cell_lines, stated)
    corner = _corner(stated.rule.grid, cell_data.bounds(found))
    return labels.document(letters.translated(found, *corner), stated.rule)


def _rule_of_game(source: Source, fields: dict[str, _Entry]) -> _Entry:
    game_offset, game = fields.get("GAME", (0, "Life"))
    offset, spelling = fields.get("RULE", (0, ""))
    if spelling == _LIFE_TABLE:
        return offset, LIFE
    if spelling == _HISTORY_TABLE or spelling.startswith(_HISTORY_TABLE + ","):
        return offset, "LifeHistory"
    if game.lower() == _VOTE:
        return offset, _vote_as_birth_and_survival(source, offset, spelling)
    if game.lower() not in _GAMES_WITH_RULE_STRINGS:
        message = (
            f"unsupported rule: MCell's game {excerpt(game)} is not read; if another rule does "
            "the same, name it in a line such as '#GOLLY WireWorld'"
        )
        raise source.error(game_offset, message, RuleError)
    if not spelling and game.lower() != "life":
        raise source.error(game_offset, f"the game {excerpt(game)} needs a #RULE line", RuleError)
    return offset, spelling


def _on_board(source: Source, fields: dict[str, _Entry], stated: StatedRule) -> StatedRule:
    if "BOARD" not in fields or stated.rule.grid.bounded:
        return stated
    wrap_offset, wrap = fields.get("WRAP", (0, "0"))
    if wrap not in ("0", "1"):
        raise source.error(wrap_offset, f"#WRAP must be 0 or 1, not {excerpt(wrap)}")
    offset, board = fields["BOARD"]
    size = re.fullmatch(r"([0-9]+)\s*[xX]\s*([0-9]+)", board)
    if not size:
        raise source.error(offset, f"expected a board such as 100x80, not {excerpt(board)}")
    bounded = read_rule(source, offset, f"{LIFE}:{'PT'[int(wrap)]}{size[1]},{size[2]}").rule
    return attrs.evolve(stated, rule=stated.rule.with_grid(bounded.grid))


def _vote_as_birth_and_survival(source: Source, offset: int, totals: str) -> str:
    """A Vote rule lists the totals of nine cells, the centre among them, that give a live cell."""
    if not re.fullmatch(r"[0-9]+", totals):
        message = f"expected a Vote rule such as 46789, not {excerpt(totals)}"
        raise source.error(offset, message, RuleError)
    survival = "".join(str(int(total) - 1) for total in totals if total != "0")
    return f"B{totals.replace('9', '')}/S{survival}"


def _read_cells(source: Source, lines: list[_Entry], stated: StatedRule) -> Strips | Planes:
    if not lines:
        raise source.error(None, "the MCell file has no #L line of cells; it may be cut short")
    ends = list(accumulate(len(text) for _, text in lines))

    def locate(index: int) -> int:
        return lines[bisect_right(ends, index)][0]

    text = "".join(text for _, text in lines).removesuffix("!")
    if stray := _STRAY.search(text):
        message = f"unexpected character {stray[0]!r} among the MCell cells"
        raise source.error(locate(stray.start()), message)
    if text[-1:].isdigit():
        raise source.error(lines[-1][0], "the cells end in a count; the file may be cut short")
    if stated.states == 2:
        return runs.expand(source, locate, text.translate(_AS_RUNS))
    return letters.expand(source, locate, text, stated, letters.MCELL_PREFIXES)


def _corner(grid: Grid, box: Box | None) -> Cell:
    """Where the cells start. Golly centres them by the size of their bounds, rounding up."""
    if box is None:
        return 0, 0
    left, top = grid.corner
    return (
        left + max(0, (grid.width + 1 - box.width) // 2),
        top + max(0, (grid.height + 1 - box.height) // 2),
    )
