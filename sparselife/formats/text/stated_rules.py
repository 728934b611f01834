"""A file's rule, and which of the file's cell states are alive under it."""

import re
from contextlib import suppress

import attrs

from sparselife.errors import LimitError, RuleError
from sparselife.formats.text.regex import regex
from sparselife.formats.text.source import Source
from sparselife.rule import (
    LIFE,
    Rule,
    built_in_rule,
    find_rule,
)
from sparselife.rules.files import lookup
from sparselife.rules.neighbourhoods import BIT_AT
from sparselife.support.limits import Advice

# LifeHistory and LifeSuper add marker states to a two-state rule: odd ones are live, even dead.
_STATE_COUNTS = {"history": 7, "super": 26}
_WITH_MARKERS = regex(r"([^:]{1,200})(history|super)\s*(:.*)?", re.IGNORECASE)
_WALL = 6  # the state in which no cell is ever born
_RULE_TAG = regex(r"#(?:[Rr]\s|[Rr](?=[BbSs]?[0-9/])|(?i:rule\b\s*+[:=]?))\s*+(.+)")


@attrs.frozen
class StatedRule:
    """A rule as a file gives it: its `states` are more than the rule's if markers are dropped."""

    rule: Rule
    states: int

    def check_state(self, source: Source, offset: int, state: int) -> None:
        if state < self.states:
            return
        cause = f"the file's rule has only {self.states} states, counted from 0"
        if not source.stated_rules:
            cause = "the file gives no rule; put a line such as '#R WireWorld' above the cells"
        raise source.error(offset, f"a cell has state {state}, but {cause}")

    def warn_of_walls(self, source: Source, states_used: set[int]) -> None:
        if _WALL in states_used and self.states > self.rule.states:
            # Only History is built in, so no argument would keep the states of Super.
            advice = f"; {Advice.KEEP_STATES}" if self.states == _STATE_COUNTS["history"] else ""
            source.warn(
                f"cells in state {_WALL} are walls, which {self.rule} does not have; they are "
                f"read as dead, so the pattern may evolve differently{advice}"
            )


def read_rule(source: Source, offset: int = 0, text: str = "") -> StatedRule:
    """The rule spelled at this place; Life if there is none."""
    if text:
        source.stated_rules.append(text)
    plain, states = _without_markers(text) or ("", 0)
    drops_markers = plain and not (source.keep_states or _is_redefined(source, text, plain, states))
    try:
        rule = Rule.parse(plain) if drops_markers else find_rule(text or LIFE, source.rule_places)
    except (RuleError, LimitError) as error:
        way_out = "; without keep_states, its odd states are read as live"
        message = f"{error}{way_out if plain and source.keep_states else ''}"
        raise source.error(offset, message, type(error)) from None
    return StatedRule(rule, states if drops_markers else rule.states)


def read_two_state_rule(source: Source, offset: int, text: str, format: str) -> Rule:
    """For a format that can tell neither states apart nor which way a background has flashed."""
    rule = read_rule(source, offset, text).rule
    try:
        rule.require_table(format)
    except RuleError as error:
        raise source.error(offset, str(error), RuleError) from None
    return rule


def has_markers(rule: Rule) -> bool:
    """Whether a file under this rule needs `keep_states` to be read as it was written."""
    return _without_markers(str(rule)) is not None


def _without_markers(text: str) -> tuple[str, int] | None:
    """The plain rule under one such as LifeHistory, and how many states the markers make it."""
    if marked := _WITH_MARKERS.fullmatch(text):
        base, family, grid = marked.groups("")
        with suppress(RuleError):  # then the whole may be a name in its own right
            rule = built_in_rule(base := base.rstrip("_-"))
            if rule.states == 2 and rule.transitions.backgrounds == (0,):
                return base + grid, _STATE_COUNTS[family.lower()]
    return None


def _is_redefined(source: Source, text: str, plain: str, states: int) -> bool:
    """Whether a file near the pattern gives a name such as LifeHistory another meaning.

    Many collections hold some version of LifeHistory.rule or LifeSuper.rule, which only adds
    markers to the plain rule.
    """
    try:
        own = lookup.nearby(text.partition(":")[0].strip(), source.rule_places)
        table = built_in_rule(plain).table
    except (RuleError, LimitError):  # the name says enough, unless the states are wanted
        return False
    return own is not None and (
        own.states > states
        or any(
            own.tree.outcome(bool(seen & BIT_AT[at]) for at in own.tree.offsets) % 2 != alive
            for seen, alive in enumerate(table)
        )
    )


def rule_in_tag(line: str) -> str | None:
    """The rule on a line such as `#R 23/3`, or None if it is another kind of line."""
    tag = _RULE_TAG.match(line)
    return tag[1] if tag else None
