import errno
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

import sparselife as sl
from sparselife.cli import main
from sparselife.editor.limits import MAX_JSON_VALUES
from sparselife.editor.messages import Message
from sparselife.web.connection import MAX_PARKED_WORLDS, MAX_WORLDS
from sparselife.web.server import MAX_MESSAGE_BYTES
from tests.cli.processes import PATIENCE, signal_until_ended
from tests.web.client import open_tab
from tests.web.harness import serving


def interrupt(server):
    return signal_until_ended(server, lambda: server.send_signal(signal.SIGINT))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_other_signals_stop_the_server_as_quietly_as_ctrl_c(number):
    with serving(stderr=subprocess.PIPE) as server, open_tab(server.address):
        assert signal_until_ended(server, lambda: server.send_signal(number)) == 128 + number
        assert server.communicate(timeout=PATIENCE)[1].splitlines()[1:] == [
            "sparselife: interrupted"
        ]


@contextmanager
def serving_quietly():
    """A server whose stderr must hold nothing but the command's own one-line messages."""
    with serving(stderr=subprocess.PIPE) as server:
        yield server
        interrupt(server)
        lines = server.communicate(timeout=PATIENCE)[1].splitlines()
    assert [line for line in lines if not line.startswith("sparselife: ")] == []


def test_every_tab_opens_on_the_given_file_and_rule(tmp_path):
    sl.save(sl.named("acorn").with_labels(), path := tmp_path / "seed.rle")
    with serving(path, "--rule", "B36/S23") as server, open_tab(server.address) as tab:
        assert tab.pattern() == sl.named("acorn").with_rule("B36/S23")
        assert tab.frame["labels"]["name"] == "seed"


def test_the_last_few_tabs_to_leave_find_their_worlds_and_histories_again(address):
    def leave_tabs(count):
        for _ in range(count):
            with open_tab(address) as tab:
                tab.do("step")
        return tab.token

    token = leave_tabs(1)
    with open_tab(address, token) as tab, open_tab(address, token) as duplicate:
        assert (tab.generation, tab.frame["hasPast"], duplicate.generation) == (1, True, 0)
    leave_tabs(MAX_PARKED_WORLDS + 1)
    with open_tab(address, token) as tab:
        assert tab.generation == 0


def test_identify_needs_no_other_extra(tmp_path):
    hidden = ("numpy", "numba", "llvmlite", "PIL", "matplotlib", "distributed")
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys; sys.modules.update(dict.fromkeys({hidden}))"
    )
    with (
        serving("gosper-gun", env=os.environ | {"PYTHONPATH": str(tmp_path)}) as server,
        open_tab(server.address) as tab,
    ):
        assert tab.ask("identify")["title"] == "gun"


def test_a_busy_port_is_a_one_line_error(address, capsys):
    port = urlsplit(address).port
    assert main(["serve", "--port", str(port)]) == 1
    output, errors = capsys.readouterr()
    assert output == ""
    assert f"127.0.0.1:{port}: address already in use;" in errors
    assert errors.count("\n") == 1


@pytest.mark.parametrize(
    ("number", "told", "cause"),
    [(10048, "Windows Error 0x2740", "address already in use"), (10013, "Forbidden", "forbidden")],
)
def test_a_port_that_windows_refuses(monkeypatch, capsys, number, told, cause):
    def bind(self, address):
        raise OSError(number, told)

    monkeypatch.setattr(errno, "EADDRINUSE", 10048)
    monkeypatch.setattr(socket.socket, "bind", bind)
    assert main(["serve", "--port", "0"]) == 1
    assert f"127.0.0.1:0: {cause};" in capsys.readouterr().err


@pytest.mark.parametrize("port", ["-1", "65536", "web"])
def test_a_bad_port_is_wrong_usage(port):
    assert main(["serve", f"--port={port}"]) == 2


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["serve"]) == 1
    assert '".[web]"' in capsys.readouterr().err


def test_ctrl_c_ends_the_server_during_a_heavy_jump():
    with serving(stderr=subprocess.PIPE) as server, open_tab(server.address) as tab:
        tab.start_endless_jump()
        tab.socket.send(Message({"do": "stop", "pixels": [0] * 4, "shift": 0}).pack())
        assert interrupt(server) == 130
        assert "Traceback" not in server.communicate(timeout=PATIENCE)[1]


def test_worlds_are_bounded_and_closing_a_busy_tab_frees_its_place():
    def try_another():
        try:
            with open_tab(server.address):
                return "opened"
        except ConnectionClosed as closed:
            return closed.rcvd.reason

    with serving() as server, ExitStack() as stack:
        tabs = [stack.enter_context(open_tab(server.address)) for _ in range(MAX_WORLDS)]
        tabs[0].start_endless_jump()
        assert "close another tab" in try_another()
        tabs[0].socket.close()
        assert any(try_another() == "opened" for _ in range(5_000))


def frame(first_byte, payload):
    """A WebSocket frame as a client sends it, with a mask of zeros."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else b"\xff" + size.to_bytes(8)
    return bytes([first_byte]) + length + bytes(4) + payload


def message(header):
    return frame(0x82, len(header).to_bytes(4) + header)


def test_a_malformed_frame_closes_its_connection_and_prints_nothing():
    not_utf8 = frame(0x81, b"\xff")
    malformed = [
        not_utf8,
        not_utf8 * 3,
        not_utf8 + frame(0x88, b""),  # and then the client closes
        message(b"?") + not_utf8,  # two reasons to close at once
        frame(0x01, b"a") + frame(0x80, b"\xff"),  # in fragments
        frame(0x81, b"text"),
        frame(0x83, b""),  # no such opcode
        frame(0x88, b"\x03\xe8\xff"),  # a reason for closing that is not UTF-8
        b"\x82\x01a",  # no mask
        b"\x82\xff" + (MAX_MESSAGE_BYTES + 1).to_bytes(8) + bytes(4),
        frame(0x82, b""),
        frame(0x82, b"\xff" * 9),
        *map(message, [b"[]", b"{}", b"\xff", b"[" * 99_999, b'{"do": "fly"}', b'{"do": "reset"}']),
        message(b'{"do": "stop", "more": [%s0]}' % (b"0," * MAX_JSON_VALUES)),
    ]
    with serving_quietly() as server:
        for data in malformed:
            with open_tab(server.address) as tab:
                tab.socket.socket.sendall(data)
                with pytest.raises(ConnectionClosed):
                    tab.socket.recv(PATIENCE)
