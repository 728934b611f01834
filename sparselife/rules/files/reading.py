"""From the text of a rule file to Transitions: its sections, its name and its colours."""

import json
import re
from functools import lru_cache
from itertools import takewhile

import attrs

from sparselife.errors import LimitError, RuleError
from sparselife.rules import notation
from sparselife.rules.files import NoTransitions, RuleFile, is_allowed
from sparselife.rules.files.section import Section, is_number
from sparselife.rules.files.table import read_table
from sparselife.rules.files.tree import read_tree
from sparselife.rules.transitions import Colour, Transitions
from sparselife.support.limits import MAX_RULE_BYTES, MAX_RULE_LINES

_HEADING = re.compile(r"\s*+(@\w*+)\s*+(.*)")
_CONTROL = re.compile("[\0-\x08\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_READERS = {"@TABLE": read_table, "@TREE": read_tree}
_BRIGHTEST = 255


@lru_cache(maxsize=8)  # by the file's contents, so it cannot go stale
def read(file: RuleFile) -> Transitions:
    name, source, data, first_line, headings = file
    lines = _lines(data, source)
    if not any(line.startswith("@RULE") for line in lines):
        lines, first_line = [*headings, *lines], first_line - len(headings)
    sections, own_name = _sections(lines, source, first_line)
    heading = sections["@RULE"]
    name = name or own_name
    if not is_allowed(name):
        raise heading.error(f"a rule's name is letters, digits, - and _, not {name[:40]!r}")
    kind = next((kind for kind in sections if kind in _READERS), None)
    if not kind:
        raise heading.error("the rule file has no @TABLE or @TREE section", NoTransitions)
    tree = _READERS[kind](sections[kind])
    if state := tree.outcome([0] * len(tree.offsets)):
        message = f"the rule turns empty space into state {state}, which is not supported"
        raise sections[kind].error(message)
    transitions = Transitions.of_tree(tree)
    if transitions.table:
        return transitions  # which has a rule string, and so needs no file
    meaning = _built_in(name)
    if meaning and meaning.marked and meaning.tree == tree:
        return meaning
    if meaning and meaning != transitions and not notation.is_name(name):
        raise heading.error(f"the name {name} is the rule string of another rule; rename this one")
    start = heading.first_line - first_line
    # This text goes into saved files, and so to terminals.
    text = _CONTROL.sub(" ", "\n".join([f"@RULE {name}", *lines[start + 1 :], ""]))
    colours = _colours(sections["@COLORS"], tree.states) if "@COLORS" in sections else {}
    named = (
        re.match(r"\s*([0-9]{1,3})\s+(\S.{0,39})", line) for line in sections.get("@NAMES", ())
    )
    names = {int(line[1]): _CONTROL.sub(" ", line[2]).strip() for line in named if line}
    return attrs.evolve(transitions, name=name, colours=colours, state_names=names, rule_file=text)


def _lines(data: bytes | str, source: str) -> list[str]:
    if len(data) > MAX_RULE_BYTES:
        raise LimitError(f"the limit for a rule file is {MAX_RULE_BYTES >> 20} MiB", place=source)
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
    text = text.lstrip("\ufeff").rstrip("\x1a\0\r\n\t ")  # Ctrl-Z ends a DOS file
    lines = re.split(r"\r{0,2}\n|\r", text, maxsplit=MAX_RULE_LINES)
    if len(lines) > MAX_RULE_LINES:
        raise LimitError(f"the limit for a rule file is {MAX_RULE_LINES:,} lines", place=source)
    return lines


def _sections(lines: list[str], source: str, first_line: int) -> tuple[dict[str, Section], str]:
    """The first section of each kind, in the file's order, and the name after @RULE."""
    sections: dict[str, Section] = {}
    name = ""
    body: list[str] = []
    for number, line in enumerate(lines, first_line):
        if "@" not in line or not (heading := _HEADING.fullmatch(line)):
            body.append(line)
            continue
        kind, rest = heading[1], heading[2].partition("#")[0].split()
        body = []
        if kind == "@RULE" and not sections:
            name = rest[0].replace("/", "_") if rest else ""
        elif rest or not sections:  # a description may speak of "@TABLE and @TREE"
            continue
        sections.setdefault(kind.upper(), Section(source, number, body))
    if not sections:
        raise RuleError(
            "a rule file starts with @RULE and its name", place=f"{source}, line {first_line}"
        )
    return sections, name


def _built_in(name: str) -> Transitions | None:
    try:
        return notation.parse(name)
    except RuleError:
        return None


def _colours(section: Section, states: int) -> dict[int, Colour]:
    """As in Golly, a line that is neither a state's colour nor a gradient is passed over."""
    colours: dict[int, Colour] = {}
    for text in section:
        words = text.replace(",", " ").split(maxsplit=6)[:6]
        numbers = [min(int(word), _BRIGHTEST) for word in takewhile(is_number, words)]
        if len(numbers) == 6:
            section.spend_steps(states * 2)
            for state in range(1, states):
                share = (state - 1) / max(states - 2, 1)
                red, green, blue = (
                    int(start + share * (end - start) + 0.5)
                    for start, end in zip(numbers[:3], numbers[3:], strict=True)
                )
                colours[state] = red, green, blue
        elif len(numbers) >= 4 and int(words[0]) < states:
            colours[numbers[0]] = numbers[1], numbers[2], numbers[3]
    return colours
