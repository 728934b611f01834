"""The widget's Python side."""

import sys
from io import BytesIO
from itertools import count

import pytest

import sparselife as sl
from tests.editor.driver import GLIDER, Driver

PIECE = 100_000


def shown(widget):
    """A view of the widget, joined by a comm that delivers every request twice."""
    sent, numbers = [], count(1)
    widget.send = lambda content, buffers=None: sent.append((content, buffers))

    def ask(piece, more):
        content = {"view": "mine", "number": next(numbers), "more": more}
        for _ in range(2):
            widget._handle_custom_msg(content, [memoryview(piece)])
        return next((answer, buffers[0]) for answer, buffers in sent[::-1] if "view" in answer)

    def exchange(data):
        for at in range(0, len(data), PIECE):
            header, piece = ask(data[at : at + PIECE], at + PIECE < len(data))
        whole = BytesIO(piece)
        while header["more"]:
            header, piece = ask(b"", False)
            whole = BytesIO(whole.getvalue() + piece)
        return [whole.read(length) for length in header["lengths"]]

    view = Driver(exchange)
    view.sent = sent
    view.do("hello")
    return view


def test_a_large_world_travels_both_ways_in_pieces_that_colab_carries():
    soup = sl.soup(1400, 1400, seed=1)
    view = shown(sl.edit())
    view.load(soup)
    assert sl.dumps(soup) == view.do("download")["payload"].decode()
    assert 500_000 < max(len(buffers[0]) for _, buffers in view.sent) < 700_000


def test_the_pattern_goes_both_ways():
    widget, other = sl.edit(), sl.edit(GLIDER)
    view = shown(widget)
    view.do("draw", cells=[0, 0, 1, 0, 2, 0], state=1)
    view.do("step")
    assert (widget.pattern.cells, widget.pattern.generation) == ({(1, -1), (1, 0), (1, 1)}, 1)
    widget.pattern = sl.named("pulsar")
    assert view.sent[-1] == ({"changed": True}, None)
    assert view.pattern().name == "pulsar"
    view.do("undo")
    assert (len(widget.pattern), other.pattern) == (3, GLIDER)
    assert repr(widget) == "<Editor: 3 cells, B3/S23, generation 1>"


def test_a_universe_is_copied():
    universe = sl.Universe(GLIDER)
    universe.advance(4)
    widget = sl.edit(universe)
    shown(widget).do("step")
    assert (widget.pattern, universe.generation) == (GLIDER.advance(5), 4)


def test_observers_hear_of_each_change_once_the_editor_rests():
    widget, heard = sl.edit(GLIDER), []
    widget.observe(lambda change: heard.append((change.old, change.new)), "pattern")
    view = shown(widget)
    view.do("start")
    assert heard == []
    view.do("stop")
    later = widget.pattern
    widget.pattern = sl.Pattern()
    assert heard == [(GLIDER, later), (later, sl.Pattern())]


def test_interrupting_the_kernel_stops_a_run(monkeypatch):
    def interrupt(world, generation):
        raise KeyboardInterrupt

    view = shown(widget := sl.edit(GLIDER))
    monkeypatch.setattr("sparselife.engines.running.RunningWorld.work", interrupt)
    view.do("start")
    assert (view.frame["running"], widget.pattern) == (False, GLIDER)


def test_what_is_no_world_is_refused():
    with pytest.raises(TypeError, match="expected a Pattern"):
        sl.edit("glider")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(sl.MissingExtraError, match=r"\[notebook\]"):
        sl.edit()
