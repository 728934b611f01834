"""A published page, with npm's `pyodide` standing in for the CDN."""

import os
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

import sparselife as sl
from tests.editor.driver import GLIDER
from tests.web.harness import button, enter, pick, press, settle
from tests.web.screen import counters, downloaded, middle, place, shape_on_screen

CDN = "https://cdn.jsdelivr.net/pyodide/*/full/*"
PYODIDE = Path(os.environ.get("NODE_PATH", ""), "pyodide")
MARKUP = "</script><img src=x onerror=\"document.title='broken'\"> $script"

needs_pyodide = pytest.mark.skipif(not PYODIDE.is_dir(), reason="NODE_PATH has no pyodide")


@pytest.fixture
def page(browser):
    """It can reach only what a test gives it. A script error fails the test."""
    faults = []
    with browser.new_context() as context:
        context.route(re.compile("^https:"), lambda route: route.abort())
        context.on("weberror", faults.append)
        yield context.new_page()
    assert faults == []


@contextmanager
def static_server(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def draw_run_and_identify(page):
    expect(button(page, "Step")).to_be_enabled()
    settle(page)
    press(page, "Identify")
    expect(page.locator("#identity")).to_contain_text("xq4_153")
    (x, y), (size, column, row) = middle(page), place(page)
    for dx in (-8, -7, -6):
        page.mouse.click(x + dx * size, y)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#generation")).not_to_have_text("0")
    press(page, "Stop")
    drawn = GLIDER | sl.Pattern({(column + dx, row) for dx in (-8, -7, -6)})
    assert downloaded(page) == drawn.advance(counters(page)[0])


@needs_pyodide
def test_it_works_from_a_double_click(page, tmp_path):
    held = []

    def fetch(route):
        file = PYODIDE / route.request.url.rpartition("/")[2]
        route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})

    sl.publish(GLIDER, tmp_path / "glider.html")
    page.context.route(CDN, lambda route: fetch(route) if held else held.append(route))
    page.goto((tmp_path / "glider.html").as_uri())
    expect(page.locator("#working")).to_contain_text("Loading Python")
    assert (shape_on_screen(page), counters(page)) == (GLIDER.normalize().cells, (0, 5))
    expect(button(page, "Step")).to_be_disabled()
    fetch(held[0])
    draw_run_and_identify(page)

    # All that the controller imports only when it is needed must be in the page too.
    pick(page, "gosper gun")
    enter(page, "Go to generation", "1e9")
    press(page, "Identify")
    assert counters(page) == (10**9, 166_666_713)
    for rule in ("Bosco", "WireWorld", "B2a/S12", "B3/S23:K40*,30", "W30"):
        pick(page, "glider")
        enter(page, "Rule", rule)
        before = downloaded(page)
        press(page, "Step")
        assert downloaded(page) == before.step()


@needs_pyodide
def test_it_works_from_a_static_host_that_also_holds_pyodide(page, tmp_path):
    (tmp_path / "python").symlink_to(PYODIDE)
    sl.publish(sl.Universe(GLIDER), tmp_path / "index.html", runtime="python")
    with static_server(tmp_path) as address:
        page.goto(address)
        draw_run_and_identify(page)


def test_without_python_it_says_so_and_still_gives_the_pattern_and_its_labels(page, tmp_path):
    text = f"#N {MARKUP}\n#O {MARKUP}\n#C {MARKUP}\nx = 5, y = 1, rule = WireWorld\nBA3C!"
    wire = sl.loads(text).advance(1)
    sl.publish(wire, tmp_path / "wire.html")
    page.goto((tmp_path / "wire.html").as_uri())
    expect(page.locator("#offline")).to_contain_text("Python could not be fetched from https://cdn")
    expect(page.get_by_text(MARKUP)).to_have_count(3)
    expect(page.locator("img")).to_have_count(0)
    assert page.title().startswith(MARKUP)
    with page.expect_download() as download:
        button(page, "Download").click()
    copy = sl.load(download.value.path())
    assert (copy, copy.generation, copy.name, copy.comments) == (wire, 1, MARKUP, (MARKUP,))
