"""A real server and a real Chromium, for the tests, the benchmark and the README's screenshot."""

import select
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

from tests.cli.processes import PATIENCE, heed_ctrl_c

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def serving(*arguments, **options):
    """Run `sparselife serve` on a free port. Yields the process, with its `address`."""
    command = [sys.executable, "-m", "sparselife", "serve", "--port", "0", *arguments]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=heed_ctrl_c,
        **options,
    ) as process:
        try:
            assert select.select([process.stdout], [], [], PATIENCE)[0], "the server is silent"
            process.address = process.stdout.readline().strip()
            assert process.address.startswith("http://127.0.0.1:"), "the server did not start"
            yield process
        finally:
            process.terminate()  # which, unlike a kill, lets it record its coverage
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def settle(page):
    """Wait until every command is answered and the canvas shows the answer."""
    page.wait_for_selector("#canvas[aria-busy=false]")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *buttons):
    for name in buttons:
        button(page, name).click()
    settle(page)


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)
        settle(page)


def pick(page, name):
    press(page, "Catalogue")
    enter(page, "Search", name)


def enter(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")
    settle(page)


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(option)
    settle(page)
