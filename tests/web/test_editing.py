"""Selecting, pasting and stamping in a real Chromium, by mouse, keyboard and touch."""

from playwright.sync_api import expect

import sparselife as sl
from tests.editor.driver import GLIDER
from tests.web.harness import choose, enter, keys, press, settle
from tests.web.screen import PHONE, counters, downloaded, drag, middle, place, shape_on_screen


def test_by_mouse_and_through_the_system_clipboard(open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    (x, y), (size, _, _) = middle(page), place(page)
    press(page, "Select")
    drag(page, (x - size, y - size), (x + size, y + size))
    drag(page, (x, y), (x + 4 * size, y))
    press(page, "Rotate right")
    turned = GLIDER.rotate().normalize().translate(4, 0)
    assert downloaded(page) == turned
    keys(page, "Control+c")
    expect(page.get_by_text("on the clipboard")).to_be_visible()
    assert sl.loads(page.evaluate("navigator.clipboard.readText()")) == turned.normalize()

    page.evaluate("navigator.clipboard.writeText('x = 3, y = 1\\n3o!')")
    keys(page, "Control+v")
    expect(page.get_by_role("button", name="Place")).to_be_enabled()
    keys(page, ">")
    page.mouse.click(x - 5 * size, y)
    pasted = turned | sl.Pattern({(-4, 0), (-4, 1), (-4, 2)})
    assert downloaded(page) == pasted
    press(page, "Identify selection", "Cut")
    assert downloaded(page) == turned
    press(page, "Undo", "Undo", "Redo")
    assert downloaded(page) == pasted


def test_drawing_with_states(page):
    wire = page.get_by_role("button", name="State 3")
    expect(wire).to_be_hidden()
    enter(page, "Rule", "Wireworld")
    press(page, "Clear", "State 3: wire")
    (x, y), (size, left, top) = middle(page), place(page)
    drag(page, (x, y), (x + 3 * size, y))
    keys(page, "Shift+ArrowLeft", "Shift+ArrowRight")  # which mark the middle cell
    keys(page, "2", "Enter")  # over another state it draws, and over its own it erases
    keys(page, "3", "Shift+ArrowRight", "Enter")
    expect(wire).to_have_attribute("aria-pressed", "true")
    assert downloaded(page).states == {(left, top): 2, (left + 2, top): 3, (left + 3, top): 3}
    pixel = """canvas => {
      const [x, y] = [canvas.width / 2 + SIZE, canvas.height / 2];
      return `rgb(${canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3).join(", ")})`;
    }"""
    shown = page.locator("#canvas").evaluate(pixel.replace("SIZE", str(size)))
    expect(wire).to_have_css("background-color", shown)
    enter(page, "Rule", "Life")
    expect(page.get_by_text("3 of the cells are left out")).to_be_visible()
    expect(wire).to_be_hidden()


def test_by_keyboard(page):
    keys(page, "/")
    page.get_by_label("Search").fill("BLOCK")
    keys(page, "Tab", "Tab", "Tab", "Enter")  # past Close and Load, to Stamp
    keys(page, "Shift+ArrowRight", "ArrowUp", "Enter")
    block = sl.named("block").normalize().translate(10, -1)
    assert downloaded(page) == GLIDER | block
    keys(page, "Escape", *["Shift+ArrowLeft", "Shift+ArrowUp"], "Enter")
    keys(page, "ArrowRight", "ArrowDown", "Enter", "Delete")
    assert downloaded(page) == block
    keys(page, "Control+z", "Control+a", "x", "ArrowDown")
    assert downloaded(page) == (GLIDER | block).flip_x().normalize()


def test_by_touch_on_a_phone(open_page):
    page = open_page(**PHONE, permissions=["clipboard-read"])  # but not to write
    screen, (x, y) = page.context.new_cdp_session(page), middle(page)

    def touch(*moments):
        for index, fingers in enumerate([*moments, []]):
            kind = "touchEnd" if not fingers else "touchMove" if index else "touchStart"
            points = [{"x": x + dx, "y": y + dy} for dx, dy in fingers]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        settle(page)

    def tap(*names):
        for name in names:
            page.get_by_role("button", name=name, exact=True).tap()
            settle(page)

    touch([(96, 0)])
    expect(page.locator("#population")).to_have_text("6")
    tap("Undo", "Select")
    touch([(-24, -24)], [(24, 24)])
    tap("Copy")
    expect(page.get_by_text("withholds its clipboard")).to_be_visible()
    tap("Paste")
    expect(page.get_by_role("button", name="Place")).to_be_enabled()
    touch([(-96, 0)], [(-96, 24)])
    tap("Flip up and down", "Place")
    touch([(-30, -60), (30, -60)], [(-45, -60), (45, -60)])
    expect(page.locator("#place")).to_contain_text("32 px")
    assert downloaded(page) == GLIDER | GLIDER.flip_y().normalize().translate(-4, 1)

    tap("Identify selection")
    expect(page.locator("#identity")).to_be_in_viewport()
    enter(page, "Go to generation", "1e40")
    for result in ("#generation", "#canvas"):
        expect(page.locator(result)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("header").bounding_box()["height"] < 80
    page.evaluate("scrollTo(0, 10000)")
    page.set_input_files("#file", {"name": "bad.rle", "mimeType": "text/plain", "buffer": b"?"})
    expect(page.locator("#alert")).to_contain_text("bad.rle")
    expect(page.locator("#alert")).to_be_in_viewport(ratio=1)


def test_a_stroke_from_outside_a_walled_board_does_what_it_shows(page):
    enter(page, "Width", "5")
    enter(page, "Height", "5")
    choose(page, "World", "walled")
    (x, y), (size, _, _) = middle(page), place(page)
    page.mouse.move(x + 4 * size, y + size)
    page.mouse.down()
    page.mouse.move(x - 4 * size, y + size)
    shown = shape_on_screen(page)
    page.mouse.up()
    settle(page)
    assert shape_on_screen(page) == shown
    assert counters(page) == (0, 9)
