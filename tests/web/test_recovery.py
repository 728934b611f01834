"""Nothing is lost to an edit, a reload, Back, a closed tab, or the server's going."""

import json
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

import sparselife as sl
from tests.editor.driver import GLIDER
from tests.web.harness import button, keys, pick, press, serving, settle
from tests.web.screen import counters, downloaded, paste

STORED = Path(__file__).parents[1] / "stored"
STORE_A_WORLD = """async world => {
  await (await import("/_page/editor/storage.js")).worldStore().put(world);
}"""


def test_the_world_outlasts_a_reload_back_and_the_server(browser):
    with browser.new_context() as context:
        page = context.new_page()
        with serving() as server:
            page.goto(server.address)
            settle(page)
            keys(page, "ArrowRight", "Enter", "n")
            drawn = GLIDER | sl.Pattern({(5, 1)})
            page.reload()
            settle(page)
            keys(page, "n")
            page.goto("about:blank")
            page.go_back()
            settle(page)
            assert counters(page)[0] == 2
            server.kill()
        expect(page.locator("#offline")).to_contain_text("The server has gone")
        for name in ("Start", "Step", "Catalogue", "Draw", "Load"):
            expect(page.get_by_role("button", name=name, exact=True)).to_be_disabled()
        assert downloaded(page) == drawn.advance(2)
        with serving("acorn", "--port", str(urlsplit(server.address).port)):
            expect(page.locator("#offline")).to_have_text("")
            press(page, "Step")
            assert downloaded(page) == drawn.advance(3)
            press(page, "Reset")
            assert downloaded(page) == drawn


def test_what_a_tab_stored_in_version_1_opens(page):
    page.evaluate(
        "text => { sessionStorage.clear(); sessionStorage['sparselife world'] = text }",
        (STORED / "tab-storage-1.json").read_text(),
    )
    page.reload()
    settle(page)
    assert (downloaded(page), counters(page)) == (sl.named("blinker").step(), (1, 3))
    press(page, "Reset")
    assert downloaded(page) == sl.named("blinker")


def test_only_a_world_too_big_to_keep_asks_before_the_tab_is_left(page):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    for text, expected in [("3o!", []), ("600000o!", ["beforeunload"])]:
        paste(page, text)
        page.reload()
        settle(page)
        assert asked == expected
    assert counters(page) == (0, 600_000)  # the server still had it


def new_tab(page):
    """Close a tab, and open the page in another."""
    context, address = page.context, page.url
    page.close()
    page = context.new_page()
    page.goto(address)
    settle(page)
    return page


def test_recent_worlds_outlast_their_tab_and_can_be_deleted(page):
    expect(page.locator("#offer")).to_be_hidden()
    keys(page, "ArrowRight", "Enter")
    drawn = downloaded(page)
    pick(page, "pulsar")
    press(page, "Recent")
    expect(page.locator("#recent-cards li")).to_have_count(2)

    page = new_tab(page)
    offered = page.locator("#offered button")
    expect(offered.locator("strong")).to_have_text(["pulsar", "glider"])
    sizes = offered.locator("canvas").evaluate_all("all => all.map((c) => c.width / c.height)")
    assert sizes == [1, drawn.bounds.width / drawn.bounds.height]
    offered.last.click()
    assert downloaded(page) == drawn
    press(page, "Recent", "Delete pulsar")
    expect(button(page, "Restore pulsar")).to_be_visible()

    page = new_tab(page)
    expect(page.locator("#offered strong")).to_have_text(["glider"])


def test_a_recent_world_of_version_1_opens(page):
    page.evaluate(STORE_A_WORLD, json.loads((STORED / "recent-world-1.json").read_text()))
    page = new_tab(page)
    page.locator("#offered button").click()
    wire = downloaded(page)
    assert (wire.to_rows(), wire.name, wire.author) == ([[2, 1, 3, 3, 3]], "wire", "a pupil")


def test_labels_outlast_an_edit_and_can_be_edited(page):
    labels = "#N glider\n#O Richard K. Guy\n#C It goes south-east.\n#C apgcode: xq4_153\n"
    paste(page, labels + "x = 3, y = 3\nbo$2bo$3o!")
    assert "apgcode: xq4_153" in downloaded(page).comments
    page.locator("#canvas").click(position={"x": 100, "y": 200})
    edited = downloaded(page)
    assert (len(edited), edited.name, edited.author) == (6, "glider", "Richard K. Guy")
    assert edited.comments == ("It goes south-east.",)

    press(page, "Edit the name, author and comments")
    page.get_by_label("Name", exact=True).fill("glider and spark")
    page.get_by_label("Comments", exact=True).fill("One.\nTwo.")
    press(page, "Save")
    named = downloaded(page)
    assert (named, named.name, named.author) == (edited, "glider and spark", "Richard K. Guy")
    assert named.comments == ("One.", "Two.")
    press(page, "Undo", "Undo")
    assert "apgcode: xq4_153" in downloaded(page).comments
