"""The line of facts that goes with a picture."""

from sparselife.render.canvas import Drawable
from sparselife.support.limits import brief

_LONGEST_TEXT = 40


def one_line(text: str) -> str:
    """A name or rule cut short, and without line breaks or control characters."""
    visible = "".join(c if c.isprintable() else " " for c in text[: 4 * _LONGEST_TEXT])
    line = " ".join(visible.split())
    return line if len(line) <= _LONGEST_TEXT else line[: _LONGEST_TEXT - 3] + "..."


def facts(
    world: Drawable, cells_per_dot: int, *, named: bool = True, whole_rule: bool = False
) -> list[str]:
    population = world.population()
    parts = [
        one_line(world.labels.name or "") if named else "",
        f"generation {brief(world.generation)}",
        "1 cell" if population == 1 else f"{brief(population)} cells",
        f"scale 1:{_power(cells_per_dot)}" if cells_per_dot > 1 else "",
        str(world.rule) if whole_rule else one_line(str(world.rule)),
        "background alive" if has_live_background(world) else "",
    ]
    return [part for part in parts if part]


def has_live_background(world: Drawable) -> bool:
    """If so, the cells that are drawn and counted are the dead ones."""
    return world.rule.background_at(world.generation) == 1


def _power(number: int) -> str:
    is_long_power = number > 4096 and number.bit_count() == 1
    return f"2^{number.bit_length() - 1}" if is_long_power else brief(number)
