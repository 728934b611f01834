"""`sparselife identify`: say what a pattern is."""

import argparse

import attrs

from sparselife.cli.arguments import add_question_arguments
from sparselife.cli.questions import Answer, answer_each
from sparselife.pattern import Pattern

HELP = "say whether a pattern is a still life, oscillator, spaceship or gun, or what it becomes"
_FATE_LIMIT_FACTOR = 10  # so that the default limit gives that of `fate`


def configure(parser: argparse.ArgumentParser) -> None:
    add_question_arguments(parser, 10_000, "the longest period to look for")


def execute(args: argparse.Namespace) -> None:
    answer_each(args, lambda pattern, _: _answer(pattern, args.limit, args.timeout))


def _answer(pattern: Pattern, limit: int, timeout: float | None) -> Answer:
    from sparselife.analysis.identify import Kind, identify
    from sparselife.analysis.infobox import Facts
    from sparselife.objects.budget import Budget

    with Budget(timeout, "the pattern was not identified"):
        identity = identify(pattern, limit=limit)
        facts = attrs.asdict(identity)
        future = _fate(pattern, limit) if identity.kind == Kind.UNKNOWN else None
    infobox = facts.pop("infobox") or dict.fromkeys(Facts._fields)
    facts |= infobox
    lines = []
    for field, value in facts.items():
        if value is not None:
            lines.append(f"{field:14}{round(value, 2) if isinstance(value, float) else value}")
    for field, value in (future or {}).items():
        if isinstance(value, dict):
            value = ", ".join(f"{count} {code}" for code, count in value.items()) or None
        if value is not None:
            lines.append(f"{'fate' if field == 'kind' else field:14}{value}")
    return Answer(facts | {"fate": future}, "\n".join(lines))


def _fate(pattern: Pattern, limit: int) -> dict[str, object]:
    """The fields of the pattern's fate, in forms that JSON has."""
    from sparselife.analysis.fate import fate

    found = fate(pattern, limit=_FATE_LIMIT_FACTOR * limit)
    return attrs.asdict(found) | {"growth": None if found.growth is None else str(found.growth)}
