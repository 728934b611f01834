"""The editor does nothing that it was not asked to do."""

import pytest
from playwright.sync_api import expect

import sparselife as sl
from tests.editor.driver import GLIDER
from tests.web.harness import button, choose, enter, keys, pick, press, settle
from tests.web.screen import counters, downloaded, drag, middle, paste, place

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
PLACES = """root => [...root.querySelectorAll("button, input, select, canvas")]
  .filter((each) => each.checkVisibility() && !each.closest(".notices"))
  .map((each) => [each.id || each.textContent, JSON.stringify(each.getBoundingClientRect())])"""


def go(page):
    page.get_by_label("Go to generation").fill("8")


def search(page):
    press(page, "Catalogue")
    page.get_by_label("Search").fill("acorn")


def on_button(name):
    def focus(page):
        press(page, "Random")
        button(page, name).focus()

    return focus


@pytest.mark.parametrize(
    ("prepare", "expected"),
    [
        (go, GLIDER.advance(8)),
        (search, sl.named("acorn")),
        (on_button("Step back"), GLIDER),
        (on_button("Undo"), GLIDER),
    ],
    ids=["go", "search", "step back", "undo"],
)
def test_a_second_or_held_enter_draws_nothing(page, prepare, expected):
    prepare(page)
    keys(page, "Enter")
    can_redo = button(page, "Redo").is_enabled()
    keys(page, "Enter")
    for _ in range(3):
        page.keyboard.down("Enter")
        settle(page)
    page.keyboard.up("Enter")
    page.wait_for_timeout(700)  # so that it is no double press
    keys(page, "Enter")
    assert button(page, "Redo").is_enabled() == can_redo
    assert downloaded(page) == expected


def test_a_click_that_applies_a_size_draws_nothing(page):
    choose(page, "World", "torus")
    page.get_by_label("Width").fill("200")
    x, y = middle(page)
    page.mouse.move(x + 100, y + 100)
    page.mouse.down()
    settle(page)
    page.mouse.move(x + 101, y + 100)
    page.mouse.up()
    assert downloaded(page) == GLIDER.with_rule("B3/S23:T200,20")


def test_the_view_is_not_refitted_in_the_middle_of_a_stroke(page):
    page.get_by_label("Speed").press("End")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#generation")).not_to_have_text("0")
    x, y = middle(page)
    page.mouse.move(x + 200, y - 200)
    page.mouse.down()
    page.wait_for_timeout(200)
    before = place(page)
    page.wait_for_timeout(300)
    page.mouse.move(x + 200.25, y - 200)
    assert place(page) == before


def test_a_double_click_on_select_all_cuts_nothing(page):
    press(page, "Select")
    box = button(page, "Select all").bounding_box()
    page.mouse.dblclick(box["x"] + 10, box["y"] + 10, delay=60)
    expect(button(page, "Cut")).to_be_enabled()
    assert downloaded(page) == GLIDER


def test_no_control_moves_when_another_is_used(page):
    press(page, "Select")
    before = page.locator(".editor").evaluate(PLACES)
    for name in ("Step", "Identify", "Select all", "Identify selection", "Copy", "Paste", "Place"):
        press(page, name)
        assert page.locator(".editor").evaluate(PLACES) == before, name


def test_tab_goes_from_the_shape_to_the_width(page):
    shape = page.get_by_label("World", exact=True)
    shape.click()
    shape.select_option("torus")
    keys(page, "Escape", "Tab")
    expect(page.get_by_label("Width")).to_be_focused()


def test_start_does_not_run_what_its_own_click_has_cropped(page):
    pick(page, "gosper gun")
    choose(page, "World", "walled")
    page.get_by_label("Width").fill("20")
    press(page, "Start")
    page.wait_for_timeout(400)
    expect(page.locator("#alert")).to_contain_text("did not fit")
    assert counters(page)[0] == 0
    page.get_by_label("Width").fill("100")  # which restores the cells, so there is nothing to read
    page.get_by_role("button", name="Step", exact=True).click()
    expect(page.locator("#generation")).to_have_text("1")
    assert downloaded(page).normalize().cells == sl.named("gosper gun").step().normalize().cells


def test_a_paste_into_an_empty_torus_keeps_the_torus(open_page):
    page = open_page(**CLIPBOARD)
    choose(page, "World", "torus")
    press(page, "Clear")
    page.evaluate("navigator.clipboard.writeText('x = 3, y = 1, rule = B3/S23\\n3o!')")
    keys(page, "Control+v")
    expect(page.locator("#population")).to_have_text("3")
    assert str(downloaded(page).rule) == "B3/S23:T20,20"
    paste(page, "x = 3, y = 1, rule = B3/S23\n3o!")
    expect(page.locator("#status")).to_contain_text("now unbounded")


def float_a_block(page):
    press(page, "Catalogue")
    page.get_by_label("Search").fill("block")
    press(page, "Stamp block")
    expect(button(page, "Place")).to_be_enabled()


def test_a_stamp_is_placed_where_it_was_aimed(page):
    (x, y), (size, column, row) = middle(page), place(page)
    float_a_block(page)
    page.mouse.move(x + 6 * size, y - 5 * size, steps=3)
    page.wait_for_timeout(400)
    box = button(page, "Place").bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10, steps=6)
    press(page, "Place")
    block = downloaded(page) - GLIDER
    assert len(block) == 4
    assert (column + 6, row - 5) in block


@pytest.mark.parametrize("means", ["right", "shift", "tool"])
def test_panning_does_not_place_a_stamp(page, means):
    x, y = middle(page)
    float_a_block(page)
    if means == "tool":
        press(page, "Pan")
    if means == "shift":
        page.keyboard.down("Shift")
    drag(page, (x + 100, y), (x + 200, y + 100), "right" if means == "right" else "left")
    page.keyboard.up("Shift")
    expect(button(page, "Place")).to_be_enabled()
    assert downloaded(page) == GLIDER


def test_highlighted_text_is_copied_and_not_the_cells(open_page):
    page = open_page(**CLIPBOARD)
    keys(page, "Control+a", "i")
    page.get_by_text("xq4_153", exact=True).dblclick(position={"x": 10, "y": 8})
    keys(page, "Control+c")
    assert page.evaluate("navigator.clipboard.readText()").strip() == "xq4_153"


def test_an_answer_goes_with_its_selection(page):
    press(page, "Identify")
    expect(page.locator("#identity")).to_contain_text("glider")
    press(page, "Select")
    x, y = middle(page)
    drag(page, (x + 100, y), (x + 200, y + 100))
    expect(page.locator("#identity")).to_have_text("")
    enter(page, "Go to generation", "4")
    assert downloaded(page) == GLIDER.advance(4)
