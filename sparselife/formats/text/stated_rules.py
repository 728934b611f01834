"""The rule that a pattern states. One that is only mentioned in a comment is no statement."""

import re
from contextlib import suppress

from sparselife.errors import RuleError
from sparselife.formats.text import embedded
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Block, Line, Role, Source, excerpt
from sparselife.rule import Rule, built_in_rule, find_rule

_POSITION = r"\s*+[+-]?[0-9]++[\s,]++[+-]?[0-9]++$"  # XLife gives one after `#R`
RULE_TAG = rf"#(?:[Rr]\s(?!{_POSITION})|[Rr](?=[BbSs]?[0-9/])|(?i:rule\b\s*+[:=]?))\s*+(\S.*)"

_RULE_STRING = (
    r"(?:B[0-8][-\w]{0,99}+/S[-\w/]*+|S[0-8]*+/B[0-8]++|b[0-8]++s[0-8]*+\b)(?::[A-Z][-+*,\d]*\d)?"
)
# A line that is nothing but a statement, such as `!Rule: B36/S23`, or `B36/S23` outside a comment.
_FIELD = regex(
    r"""(?:#[CcD]? |#|!)?[\s*]*+["']?rule(?:string|s)?["']?"""
    r"""(?:[\s*]*+[:=][\s*"']*+|\s++(?=\S*/\S*$))"""
    rf"""(.+?)[\s"',;.]*+|({_RULE_STRING})""",
    re.IGNORECASE,
)
_MENTION = regex(rf"\b{_RULE_STRING}", re.IGNORECASE)
_PUT_IT_ABOVE = "put a line such as '#R B36/S23' above the cells"


def stated_rule(source: Source, block: Block, own: Line | None) -> Rule | None:
    """The rule in a format's `own` place for one, or else on a `#R` line, or else in a field."""
    tags, fields = [], []
    for role, offset, text in block.lines if not own else ():
        if role is not Role.CELLS and (tag := re.match(RULE_TAG, text)):
            tags.append(Line(role, offset, tag[1]))
        elif role is not Role.CELLS and (field := _FIELD.fullmatch(text, 0, 999)):
            fields.append(Line(role, offset, field[1] or field[2]))
    statements = [own] if own else tags[-1:] or fields or _beside_cells(source, block)
    rules = {_rule(source, block, line): line for line in statements}
    if len(rules) > 1:
        first, second, *_ = rules
        message = f"the pattern states two rules, {first} and {second}; remove one"
        raise source.error(rules[second].offset, message, RuleError)
    if not rules:
        _check_none_is_meant(source, block)
    return next(iter(rules), None)


def _beside_cells(source: Source, block: Block) -> list[Line]:
    """The rule strings that share a line with the cells, as in a list of spaceships."""
    cells = block.having(Role.CELLS)
    return [
        Line(role, offset, found[0])
        for role, offset, text in block.having(Role.PROSE, Role.COMMENT)
        if cells and text[:1] not in "#!"
        if source.text.find("\n", min(offset, cells[-1].end), max(offset, cells[0].offset)) < 0
        for found in _MENTION.finditer(text)
    ]


def _rule(source: Source, block: Block, statement: Line) -> Rule:
    _, offset, text = statement
    places = [embedded.place(source.rule_files, source.line_at(offset)), *source.rule_places]
    name = embedded.BUILT_IN_TAG + text.partition(":")[0]
    with source.errors_at(offset):
        if any(line.text == name for line in block.having(Role.HEADER)):
            return built_in_rule(text)
        if both := re.fullmatch(rf"[\w' &]+ \(({_RULE_STRING})\)", text):  # `HighLife (B36/S23)`
            return built_in_rule(both[1])
        return find_rule(text, places)


def _check_none_is_meant(source: Source, block: Block) -> None:
    """Refuse a pattern that states no rule, if its title or its file offers one."""
    if source.rule_files and source.rule_files[0].name != str(source.assumed_rule):
        name = excerpt(source.rule_files[0].name)
        message = f"the file holds the rule {name}, but the pattern states none; {_PUT_IT_ABOVE}"
        raise source.error(block.lines[0].offset, message, RuleError)
    for line in block.having(Role.PROSE):
        mentions = _MENTION.findall(line.text) if line in (block.above, block.below) else []
        with suppress(RuleError):
            if all(built_in_rule(text) == source.assumed_rule for text in mentions):
                continue
        message = f"{excerpt(line.text)} may give the pattern's rule, or only mention one"
        raise source.error(line.offset, f"{message}; {_PUT_IT_ABOVE}", RuleError)
