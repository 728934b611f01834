"""The widget in a browser: on a stand-in for a notebook, and in JupyterLab."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from playwright.sync_api import expect

import sparselife as sl
from tests.editor.driver import PATIENCE
from tests.web.harness import button

# What anywidget does with a widget's script, with `kernel` for the comm.
RENDER = """async script => {
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const listeners = {};
  const model = {
    on: (event, listener) => (listeners[event] = listener),
    async send(content, _, [buffer]) {
      const [answer, buffers] = await kernel(content, [...new Uint8Array(buffer)]);
      listeners["msg:custom"](answer, buffers.map((bytes) => Uint8Array.from(bytes)));
    },
  };
  await (await import(address)).default.render({ model, el: document.body });
}"""

CELLS = [
    "import sparselife as sl\nfirst = sl.edit()\nfirst",
    "second = sl.edit(sl.named('gosper-glider-gun'))\nsecond",
    "print(sorted(first.pattern.normalize()), second.pattern.generation)\n"
    "first.pattern = sl.named('pulsar')",
]
BIG_FILE = b"x = 1, y = 1\n" + (b" " * 1023 + b"\n") * 11 * 1024 + b"7o!"


def test_the_widget_loads_itself_and_follows_the_theme(browser, address):
    widget, sent = sl.edit(), []
    widget.send = lambda content, buffers: sent.append([content, list(map(list, buffers))])

    def kernel(content, data):
        widget._handle_custom_msg(content, [bytes(data)])
        return sent.pop()

    with browser.new_context() as context:
        context.route(address, lambda route: route.fulfill(content_type="text/html", body="<body>"))
        page = context.new_page()
        page.expose_function("kernel", kernel)
        page.goto(address)
        page.evaluate(RENDER, widget._esm)
        page.locator("#canvas[aria-busy=false]").click()
        expect(page.locator("#population")).to_have_text("1")
        assert widget.pattern.cells == {(0, 0)}
        expect(page.locator(".editor.dark")).to_have_count(0)
        page.evaluate("document.body.style.color = 'white'")
        expect(page.locator(".editor.dark")).to_have_count(1)


def write_notebook(path):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [blank | {"source": source} for source in CELLS],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    path.write_text(json.dumps(notebook))


@contextmanager
def jupyterlab(folder):
    """Yields the address of a notebook of CELLS."""
    write_notebook(folder / "life.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = os.urandom(8).hex()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}"]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.expose_app_in_browser=True"]
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(homes, str(folder / ".home"))
    address, deadline = f"http://127.0.0.1:{port}", time.monotonic() + PATIENCE
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as lab:
        try:
            while True:
                assert lab.poll() is None
                assert time.monotonic() < deadline
                with suppress(httpx.TransportError):
                    httpx.get(f"{address}/api", trust_env=False)
                    break
                time.sleep(0.2)
            yield f"{address}/lab/tree/life.ipynb?token={token}"
        finally:
            lab.terminate()  # which also ends its kernels
            with suppress(subprocess.TimeoutExpired):
                lab.wait(20)
            lab.kill()


def run_cell(page, index):
    page.locator(".jp-Cell .cm-content").nth(index).click()
    page.keyboard.press("Control+Enter")


def open_editors(page, address):
    page.goto(address)
    page.get_by_text("| Idle").wait_for(timeout=PATIENCE * 1000)
    for index in (0, 1):
        run_cell(page, index)
        expect(page.locator("#canvas[aria-busy=false]")).to_have_count(index + 1)
    return page.locator(".editor.embedded").all()


class Connection:
    """The kernel's WebSocket, which can lose all that passes, and be dropped."""

    def __init__(self, context):
        self.is_stalled, self.sockets, self.lost = False, [], 0
        context.route_web_socket("**/api/kernels/*/channels*", self._join)

    def _join(self, socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: self._pass_on(message, server))
        server.on_message(lambda message: self._pass_on(message, socket))
        self.sockets.append(socket)

    def _pass_on(self, message, receiver):
        if self.is_stalled:
            self.lost += 1
        else:
            receiver.send(message)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as address:
        yield address


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1300, "height": 1600}) as context:
        yield context


def test_two_editors_are_drawn_on_read_back_and_run_again(context, lab):
    page = context.new_page()
    first, second = open_editors(page, lab)
    for x in (100, 124, 148):
        first.locator("#canvas").click(position={"x": x, "y": 200})
    # In the notebook, these would add a cell, change its type and delete it.
    for key in "namdd":
        page.keyboard.press(key)
    expect(first.locator("#generation")).to_have_text("1")
    expect(page.locator(".jp-CodeCell")).to_have_count(3)

    page.keyboard.press("Shift+Enter")
    expect(first.locator("#alert")).to_contain_text("Running this cell again")
    expect(first.locator("#population")).to_have_text("3")
    page.keyboard.press("Shift+Enter")
    first.locator("#offered button").click()
    expect(first.locator("#population")).to_have_text("3")

    run_cell(page, 2)
    expect(page.locator(".jp-OutputArea").last).to_contain_text("[(0, 0), (1, 0), (2, 0)] 0")
    expect(first.locator("#name")).to_have_text("pulsar")
    for key in ("Escape", "n", "b"):
        page.keyboard.press(key)
    expect(page.locator(".jp-CodeCell")).to_have_count(4)
    for editor in (first, second):
        expect(editor.locator("#generation")).to_have_text("0")


def test_a_run_outlasts_a_stall_and_a_large_file_loads(context, lab):
    connection, page = Connection(context), context.new_page()
    _, editor = open_editors(page, lab)
    generation = editor.locator("#generation")
    button(editor, "Start").click()
    expect(generation).not_to_have_text("0")
    connection.is_stalled = True
    expect(editor.get_by_text("Waiting for the kernel")).to_be_visible()
    stalled_at = generation.inner_text()
    connection.sockets[-1].close()
    connection.is_stalled = False
    expect(generation).not_to_have_text(stalled_at)
    assert connection.lost

    editor.locator("#file").set_input_files(
        {"name": "big.rle", "mimeType": "text/plain", "buffer": BIG_FILE}
    )
    expect(editor.locator("#population")).to_have_text("7")
