"""The rule that a pattern states. One that is only mentioned in a comment is no statement."""

import re
from contextlib import suppress

from sparselife.errors import RuleError
from sparselife.formats.text import embedded
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Line, Role, Source, excerpt
from sparselife.rule import CONWAY, LIFE, Rule, built_in_rule, find_rule
from sparselife.support.limits import MAX_RULE_STRING

_POSITION = r"\s*+[+-]?[0-9]++[\s,]++[+-]?[0-9]++$"  # XLife gives one after `#R`
RULE_TAG = rf"#(?:[Rr]\s(?!{_POSITION})|[Rr](?=[BbSs]?[0-9/])|(?i:rule\b\s*+[:=]?))\s*+(\S.*)"

_RANGED = r"R\d++,C\d++,[MS](?:[-\w@*+#]|\.\.(?=\d)|,(?=\w))*+"
_RULE_STRING = (
    rf"(?:B[0-8][-\w]{{0,99}}+/S[-\w/]*+|S[0-8]*+/B[0-8]++|b[0-8]++s[0-8]*+\b|{_RANGED})"
    r"(?::[A-Z][-+*,\d]*\d)?"
)
# A line that is nothing but a statement, such as `!Rule: B36/S23` or `#C B36/S23`.
_FIELD = regex(
    r"""(?:#[CcD]? |#|!)?[-\s*]*+(?:["']?rule ?(?:string|set|s)?["']?"""
    r"""(?:[\s*]*+[:=][\s*"'`]*+|\s++(?=\S*(?:/|,C\d)\S*$))(.+?)[\s"'`,;.]*+"""
    rf"|({_RULE_STRING}))",
    re.IGNORECASE,
)
# One that may be, such as `!Original rule: B36/S23`, `!The rule is 23/36` or `!Birth: 36`.
_HINT = regex(
    rf"\brule\w*+(?: \w++)?(?: *+[:=]| -| is)\s*+({_RANGED}|\d++(?:,\d++){{4}}|[^\s,;]*[^\s,;.])"
    r"|^\W*+birth\s*+[:=]\s*+(?!3\b)\d",
    re.IGNORECASE,
)
_MENTION = regex(rf"\b{_RULE_STRING}", re.IGNORECASE)
_GLOSSED = regex(rf"(?i)({_RULE_STRING}) *+\(.*\)|[\w' &]+ \(({_RULE_STRING})\)|standard|normal")
_PUT_IT_ABOVE = "put a line such as '#R B36/S23' above the cells"
_LONGEST_LINE = 2 * MAX_RULE_STRING  # that could be a statement


def stated_rule(source: Source, block: Block, own: Line | None) -> Rule | None:
    """The rule in a format's `own` place for one, or else on a `#R` line, or else in a field."""
    if own:
        return _rule(source, block, own)
    lines = [x for x in block.lines if x.role is not Role.CELLS and not x.text.startswith("!+")]
    tags = [x._replace(text=tag[1]) for x in lines if (tag := re.match(RULE_TAG, x.text))]
    fields = [
        line._replace(text=field[1] or field[2])
        for line in lines
        if len(line.text) < _LONGEST_LINE and (field := _FIELD.fullmatch(line.text))
    ]
    beside = _beside_cells(source, block)
    strings = [x._replace(text=text) for x in beside for text in _MENTION.findall(x.text)]
    statements = {line.text: line for line in tags[-1:] or fields or strings}
    if not statements:
        _check_none_is_meant(source, block, lines, beside)
        return None
    first, *others = statements.values()
    rule = _rule(source, block, first)
    for line in others:
        if (other := _rule(source, block, line)) != rule:
            message = f"the pattern states two rules, {rule} and {other}; remove one"
            raise source.error(line.offset, message, RuleError)
    return rule


def may_state_rule(comment: str) -> bool:
    return bool(_FIELD.fullmatch(comment[:_LONGEST_LINE]) or _HINT.search(comment))


def _beside_cells(source: Source, block: Block) -> list[Line]:
    """The words that share a line with the cells, as in a list of spaceships."""
    cells = block.having(Role.CELLS)
    words = [x for x in block.having(Role.PROSE, Role.COMMENT) if cells and x.text[:1] not in "#!"]
    before = [x for x in words if x.offset < cells[0].offset][-1:]
    after = [x for x in words if x.offset >= cells[-1].end][:1]
    return [
        line
        for line in before + after
        if "\n" not in source.text[min(line.end, cells[-1].end) : max(line.offset, cells[0].offset)]
    ]


def _rule(source: Source, block: Block, statement: Line) -> Rule:
    _, offset, text = statement
    places = [embedded.place(source.rule_files, source.line_at(offset)), *source.rule_places]
    name = embedded.BUILT_IN_TAG + text.partition(":")[0]
    with source.errors_at(offset):
        if any(line.text == name for line in block.having(Role.HEADER)):
            return built_in_rule(text)
        if glossed := _GLOSSED.fullmatch(text):  # such as `HighLife (B36/S23)`
            return built_in_rule(glossed[1] or glossed[2] or LIFE)
        return find_rule(text, places)


def _check_none_is_meant(
    source: Source, block: Block, lines: list[Line], beside: list[Line]
) -> None:
    """Refuse a pattern that states no rule, if its file, its title or a comment offers one."""
    if source.rule_files and source.rule_files[0].name != str(source.assumed_rule):
        name = excerpt(source.rule_files[0].name)
        message = f"the file holds the rule {name}, but the pattern states none; {_PUT_IT_ABOVE}"
        raise source.error(block.lines[0].offset, message, RuleError)
    for line in lines:
        text = line.text[:_LONGEST_LINE]
        offered = [hint[1] or "B/S" for hint in _HINT.finditer(text)]
        if line.role is Role.PROSE and line in (block.above, block.below):
            offered += _MENTION.findall(text)
        if line in beside:
            offered += re.split("[,;:]", text)
        if any(_is_other_rule(source, spelling.strip()) for spelling in offered):
            message = f"{excerpt(text)} may give the pattern's rule, or only mention one"
            raise source.error(line.offset, f"{message}; {_PUT_IT_ABOVE}", RuleError)


def _is_other_rule(source: Source, text: str) -> bool:
    with suppress(RuleError):
        return built_in_rule(text) not in (source.assumed_rule, CONWAY)
    return False
