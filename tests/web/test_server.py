import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

import sparselife as sl
from sparselife.cli import main
from sparselife.web.limits import MAX_WORLDS
from tests.web.client import open_tab
from tests.web.harness import serving


def test_every_tab_opens_on_the_given_pattern_and_rule():
    with serving("acorn", "--rule", "B36/S23") as server, open_tab(server.address) as tab:
        assert tab.pattern() == sl.named("acorn").with_rule("B36/S23")


def test_identify_needs_no_other_extra(tmp_path):
    hidden = ("numpy", "numba", "llvmlite", "PIL", "matplotlib", "rich", "distributed")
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
    assert f"127.0.0.1:{port}" in errors
    assert errors.count("\n") == 1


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
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == 130
        assert "Traceback" not in server.stderr.read()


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
