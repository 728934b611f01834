"""What each control does. A command gives a reply, or a Job that ends in one.

A `note` in a reply is shown to the user for a while, and a `warning` until the next command.
"""

from collections.abc import Callable

from sparselife.cells.document import Document, Labels
from sparselife.editor import boards, clips, frames, limits, rule_form, transfers
from sparselife.editor.jobs import Job
from sparselife.editor.messages import Header, Message, Refusal, spell_box
from sparselife.editor.pace import SPEEDS
from sparselife.editor.selection import cells_in
from sparselife.editor.session import Session
from sparselife.errors import SparseLifeError, worded
from sparselife.geometry import moved, translated
from sparselife.rule import Rule
from sparselife.support.limits import brief

Reply = Message | None
Command = Callable[[Session, Message], Reply | Job[Reply]]


def hello(session: Session, command: Message) -> Message:
    """A browser's first message. A new session takes up the world that the browser has kept."""
    is_new, session.greeted = not session.greeted, True
    session.pace.running = False
    session.keeper.forget()
    reply: Header = {
        "speeds": [speed.text for speed in SPEEDS],
        "limits": {"uploadBytes": limits.MAX_UPLOAD_BYTES, "strokeCells": limits.MAX_STROKE_CELLS},
    }
    if is_new and command.header.get("text"):
        try:
            start = _kept(command, "start") if command.header.get("start") else None
            session.begin(_kept(command, "text"), start)
            reply["restored"] = True
        except SparseLifeError as error:
            reply["error"] = worded(error, {})
    return Message(reply)


def _kept(command: Message, field: str) -> Document:
    text = command.field(field, str).encode(errors="replace")
    return transfers.read(text, "the kept world")[0]


# Time


def start(session: Session, command: Message) -> None:
    session.pace.start()


def stop(session: Session, command: Message) -> None:
    session.pace.running = False


def set_speed(session: Session, command: Message) -> None:
    session.pace.set_speed(command.field("speed", int))


def _paused(travel: Callable[[Session, Message], Job[None]]) -> Command:
    """A command that ends the run and goes to another time."""

    def pause_and_travel(session: Session, command: Message) -> Job[None]:
        job = travel(session, command)  # if this refuses what was typed, the run goes on
        session.pace.running = False
        return job

    return pause_and_travel


# New worlds


def clear(session: Session, command: Message) -> None:
    session.timeline.replace(Document(frozenset(), session.world.rule))
    session.pace.running = False


def fill_at_random(session: Session, command: Message) -> Reply:
    rule, grid = session.world.rule, session.world.grid
    area = boards.random_area(grid, command.box("area"))
    session.timeline.replace(boards.random_fill(area, rule, _state(session, command) or 1))
    session.pace.running = False
    if grid.box in (None, area):
        return None
    return _note(f"The board is too big to fill, so {area.width} x {area.height} cells were.")


def pick(session: Session, command: Message) -> Message:
    return _load(session, clips.from_catalogue(command.field("name", str)), [], onto_board=True)


def load_file(session: Session, command: Message) -> Message:
    name = command.field("name", str)
    document, warnings = transfers.read(command.payload, name)
    return _load(session, transfers.named_after(document, name), warnings, onto_board=False)


def load_text(session: Session, command: Message) -> Message:
    """With `keepBoard`, a rule that names no grid does not take the board away."""
    document, warnings = transfers.read(command.payload, clips.PASTED, session.world.rule)
    may_keep = document.rule_is_assumed or bool(command.header.get("keepBoard"))
    return _load(
        session, document, warnings, onto_board=may_keep and not document.rule.grid.bounded
    )


def reopen(session: Session, command: Message) -> Message:
    """One of the browser's recent worlds."""
    return _load(session, _kept(command, "text"), [], onto_board=False)


def _load(session: Session, document: Document, notes: list[str], *, onto_board: bool) -> Message:
    before = session.world.rule
    if onto_board:
        placed = boards.on_board(document, document.rule.with_grid(session.world.grid))
        if placed.cells.population() == document.cells.population():
            document = placed
        else:
            notes.append("It does not fit on the board, so the world is now unbounded.")
    elif before.grid.bounded and not document.rule.grid.bounded:
        notes.append("It has no board, so the world is now unbounded.")
    session.load(document)
    if document.rule.transitions != before.transitions:
        notes.append(f"The rule is now {document.rule}.")
    return _note(" ".join(notes))


def set_rule(session: Session, command: Message) -> Reply:
    return _change_rule(session, rule_form.read_rule(command, session.world.rule))


def set_board(session: Session, command: Message) -> Reply:
    grid = rule_form.read_grid(command, session.world.bounds())
    return _change_rule(session, session.world.rule.with_grid(grid))


def _change_rule(session: Session, rule: Rule) -> Reply:
    """Width and height are typed one by one, so a larger size brings back what one just cropped."""
    timeline = session.timeline
    if rule == session.world.rule:
        return None
    version, whole = session.uncropped or (None, None)
    if whole is None or version != timeline.version:
        whole = session.world.snapshot()
    allowed = boards.in_states_of(rule, whole).population()
    timeline.replace(boards.on_board(whole, rule), is_edit=True)
    notes = [f"{note} Undo restores them." for note in boards.left_out(rule, whole)]
    if lost := allowed - session.world.population():
        notes.append(
            f"{brief(lost)} of the cells did not fit. Undo or a larger board restores them."
        )
    session.uncropped = (timeline.version, whole) if notes else None
    if not notes:
        return None
    session.pace.running = False
    return Message({"warning": " ".join(notes)})


def relabel(session: Session, command: Message) -> None:
    """Only the fields that were changed are sent, so the others stay exactly as they were."""
    labels = session.timeline.labels
    name, author = (
        command.field(field, str).strip() or None
        if field in command.header
        else getattr(labels, field)
        for field in ("name", "author")
    )
    comments = labels.comments
    if "comments" in command.header:
        comments = tuple(command.field("comments", str).rstrip().splitlines())
    session.timeline.relabel(Labels(name, author, comments))


# Edits in place


def draw(session: Session, command: Message) -> None:
    numbers = command.numbers("cells")
    if len(numbers) > 2 * limits.MAX_STROKE_CELLS:
        raise Refusal(f"a stroke may cover at most {limits.MAX_STROKE_CELLS:,} cells")
    stroke = zip(numbers[::2], numbers[1::2], strict=False)
    session.selections.paint(stroke, _state(session, command))


def _state(session: Session, command: Message) -> int:
    """The state to draw with. It may have been chosen under a rule that has since been changed."""
    rule = session.world.rule
    state = command.field("state", int) if "state" in command.header else 1
    if not 0 <= state < rule.states:
        raise Refusal(f"the states of {rule} are 0 to {rule.states - 1}")
    return int(state)


def delete(session: Session, command: Message) -> None:
    session.selections.delete(command.box("box"))


def copy(session: Session, command: Message) -> Message:
    if not (cells := cells_in(session.world, command.box("box"))):
        raise Refusal("the selection holds no live cells")
    return Message(
        {"text": transfers.clipping(cells, session.world.rule, session.world.generation)}
    )


def cut(session: Session, command: Message) -> Message:
    reply = copy(session, command)
    delete(session, command)
    return reply


def move(session: Session, command: Message) -> Message:
    turn, (dx, dy) = clips.read_turn(command), command.numbers("by", 2)
    return Message({"box": spell_box(session.selections.move(command.box("box"), turn, dx, dy))})


def paste(session: Session, command: Message) -> Message:
    document, _ = transfers.read(command.payload, clips.PASTED, session.world.rule)
    cells, box, notes = clips.cells_of(document, session.world.rule)
    corner = command.numbers("at", 2)
    box = moved(box, *corner)
    if lost := session.selections.paste(translated(cells, *corner), box):
        notes.append(f"{brief(lost)} of the cells fell off the board.")
    return Message({"box": spell_box(box), "note": " ".join(notes) or None})


# Questions


def download(session: Session, command: Message) -> Message:
    name, content = transfers.write(session.world.snapshot())
    return Message({"name": name}, content)


def identify(session: Session, command: Message) -> Job[Reply]:
    from sparselife.editor.identification import describe  # analysis is slow to import

    box = command.box("box") if command.header.get("box") else None
    return Message((yield from describe(session.world, box)))


def _note(text: str) -> Message:
    return Message({"note": text})


# These change no cells, so they do not end a job that is under way.
ASIDES: dict[str, Command] = {
    "tick": lambda session, command: None,
    "look": lambda session, command: None,
    "speed": set_speed,
    "copy": copy,
    "download": download,
    "float": lambda session, command: clips.floating(command, session.world),
    "labels": lambda session, command: Message(frames.spell_labels(session.timeline.labels)),
    "catalogue": lambda session, command: clips.listing(),
    "thumbnails": lambda session, command: clips.thumbnails(command),
}

COMMANDS: dict[str, Command] = ASIDES | {
    "hello": hello,
    "start": start,
    "stop": stop,
    "step": _paused(lambda session, _: session.timeline.go_to(session.world.generation + 1)),
    "go": _paused(lambda session, it: session.timeline.go_to(rule_form.read_count(it, "target"))),
    "reset": _paused(lambda session, _: session.timeline.go_to(session.timeline.start.generation)),
    "back": _paused(lambda session, _: session.timeline.step_back()),
    "undo": _paused(lambda session, _: session.timeline.undo()),
    "redo": _paused(lambda session, _: session.timeline.redo()),
    "clear": clear,
    "random": fill_at_random,
    "pick": pick,
    "file": load_file,
    "text": load_text,
    "reopen": reopen,
    "relabel": relabel,
    "rule": set_rule,
    "board": set_board,
    "draw": draw,
    "delete": delete,
    "cut": cut,
    "move": move,
    "paste": paste,
    "identify": identify,
}
