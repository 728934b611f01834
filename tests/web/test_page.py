"""The page in a real Chromium."""

import pytest
from playwright.sync_api import expect

import sparselife as sl
from sparselife.editor.messages import Message
from tests.editor.driver import ENDLESS, GLIDER
from tests.web.harness import choose, enter, keys, pick, press, settle
from tests.web.screen import (
    counters,
    downloaded,
    drag,
    lit_pixels,
    middle,
    paste,
    place,
    shape_on_screen,
)

PASTE_NONSENSE = """() => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", "what?");
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_opens_on_a_glider_and_the_pixels_are_the_cells(open_page, scheme):
    page = open_page(color_scheme=scheme)
    assert counters(page) == (0, 5)
    assert shape_on_screen(page) == GLIDER.normalize().cells
    pick(page, "gosper gun")
    enter(page, "Go to generation", "100")
    press(page, "Fit")
    assert shape_on_screen(page) == sl.named("gosper-glider-gun").advance(100).normalize().cells


def test_draw_a_blinker_step_it_and_erase_it(page):
    press(page, "Clear")
    (x, y), (size, column, row) = middle(page), place(page)
    drag(page, (x - size, y), (x + size, y))
    assert downloaded(page).cells == {(column + dx, row) for dx in (-1, 0, 1)}
    press(page, "Step")
    assert shape_on_screen(page) == {(0, 0), (0, 1), (0, 2)}
    drag(page, (x, y), (x, y))
    assert counters(page) == (1, 2)
    press(page, "Erase")
    drag(page, (x, y - 3 * size), (x, y + 3 * size))
    assert counters(page) == (1, 0)
    press(page, "Step back", "Step back", "Step back")
    assert shape_on_screen(page) == {(0, 0), (1, 0), (2, 0)}


def test_a_double_click_in_the_catalogue_loads_once_and_draws_nothing(page):
    press(page, "Catalogue")
    card = page.get_by_role("button", name="Load acorn").bounding_box()
    page.mouse.dblclick(card["x"] + 20, card["y"] + 20, delay=30)
    assert downloaded(page) == sl.named("acorn")
    press(page, "Step back")
    assert counters(page) == (0, 5)


def test_a_glider_crosses_the_seam_of_a_torus(page):
    choose(page, "World", "torus")
    enter(page, "Go to generation", "36")
    crossing = downloaded(page)
    assert crossing == GLIDER.with_rule("B3/S23:T20,20").advance(36)
    assert crossing.bounds == sl.Box(-10, -10, 20, 20)
    assert shape_on_screen(page) == {(x + 10, y + 10) for x, y in crossing}
    enter(page, "Go to generation", "80")
    assert downloaded(page).cells == GLIDER.cells


def test_random_then_space_then_clear(page):
    press(page, "Random")
    soup = downloaded(page)
    assert counters(page) == (0, len(soup))
    assert 0.4 < len(soup) / (soup.bounds.width * soup.bounds.height) < 0.6
    page.keyboard.press("Space")
    expect(page.locator("#graph")).to_be_visible()
    keys(page, "Space")
    assert downloaded(page) == soup.advance(counters(page)[0])
    press(page, "Clear")
    assert counters(page) == (0, 0)
    assert lit_pixels(page) == set()


def test_the_gun_at_generation_a_billion_is_exact_and_visible(page):
    pick(page, "gosper gun")
    enter(page, "Go to generation", "10^9")
    early = sl.named("gosper-glider-gun").advance(100)
    assert counters(page) == (10**9, len(early) + 5 * (10**9 - 100) // 30)
    press(page, "Fit")
    stream = sl.Pattern(lit_pixels(page)).bounds
    assert stream.width > 250
    assert abs(stream.width - stream.height) <= 1
    press(page, "Reset")
    assert shape_on_screen(page) == sl.named("gosper-glider-gun").normalize().cells


def test_an_earlier_generation_is_fitted_again(page):
    pick(page, "gosper gun")
    enter(page, "Go to generation", "10^9")
    press(page, "Fit")
    enter(page, "Go to generation", "30")
    assert shape_on_screen(page) == sl.named("gosper-glider-gun").advance(30).normalize().cells


def test_a_glider_is_found_after_a_googol_generations(page):
    press(page, "Follow")  # which is on at first
    enter(page, "Go to generation", "1e100")
    expect(page.get_by_text("out of view")).to_be_visible()
    press(page, "Fit")
    assert counters(page) == (10**100, 5)
    assert shape_on_screen(page) == GLIDER.normalize().cells


def test_a_bad_paste_shows_its_error_and_keeps_the_world(page):
    press(page, "Step")
    paste(page, "x = 3, y = 1\n3o$\no?o!")
    expect(page.locator("#text-error")).to_contain_text("line 3")
    assert downloaded(page) == GLIDER.step()


def test_a_name_and_comments_stay_text(page):
    markup = '<img src=x onerror="document.title=1">'
    paste(page, f"#N {markup}\n#O {markup}\n#C {markup}\nx = 3, y = 1\n3o!")
    expect(page.get_by_text(markup)).to_have_count(3)
    expect(page.locator("aside img")).to_have_count(0)


def test_a_file_can_be_chosen_or_dropped(page, tmp_path):
    sl.save(sl.named("pulsar"), tmp_path / "pulsar.rle.gz")
    page.set_input_files("#file", tmp_path / "pulsar.rle.gz")
    expect(page.locator("#population")).to_have_text(str(len(sl.named("pulsar"))))
    (tmp_path / "my block.cells").write_text("OO\nOO\n")
    files = {"items": [], "files": [str(tmp_path / "my block.cells")], "dragOperationsMask": 1}
    (x, y), desktop = middle(page), page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        desktop.send("Input.dispatchDragEvent", {"type": kind, "x": x, "y": y, "data": files})
    expect(page.locator("#population")).to_have_text("4")
    expect(page.locator("#name")).to_have_text("my block")


def test_invalid_values_get_a_message_that_goes_with_its_cause(page):
    choose(page, "World", "walled")
    entries = [("Height", "2.5"), ("Width", "0"), ("Rule", "B9"), ("Go to generation", "soon")]
    for label, text in entries:
        enter(page, label, text)
        field = page.get_by_label(label, exact=True)
        assert page.inner_text("#" + field.get_attribute("aria-describedby"))
        assert field.get_attribute("aria-invalid") == "true"
    choose(page, "World", "torus")
    assert form(page) == ["B9", "walled", "0", "2.5"]
    pick(page, "gosper gun")
    keys(page, "f")
    assert form(page) == ["B3/S23", "unbounded", "", ""]
    expect(page.locator("[aria-invalid=true]")).to_have_count(0)
    choose(page, "World", "torus")
    for label in ("Width", "Height"):
        page.get_by_label(label).fill("100")
    enter(page, "Rule", "highlife")
    assert form(page) == ["B36/S23", "torus", "100", "100"]
    assert downloaded(page).cells == sl.named("gosper-glider-gun").center().cells


def form(page):
    return [page.input_value(f"#{name}") for name in ("rule", "shape", "width", "height")]


def test_a_grid_in_the_rule_fills_in_the_other_fields(page):
    enter(page, "Rule", "B3/S23:T12,8")
    assert form(page) == ["B3/S23", "torus", "12", "8"]
    enter(page, "Rule", "B3/S23:K12*,8")
    assert str(downloaded(page).rule) == "B3/S23:K12*,8"
    choose(page, "World", "unbounded")
    assert downloaded(page) == GLIDER


def test_start_stop_speed_and_reset(page):
    expect(page.get_by_label("Speed")).to_have_attribute("aria-valuetext", "10 a second")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#generation")).not_to_have_text("0")
    press(page, "Stop")
    assert downloaded(page) == GLIDER.advance(counters(page)[0])
    page.get_by_label("Speed").press("End")
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector("#generation span:nth-child(2)")
    press(page, "Stop")
    assert len(shape_on_screen(page)) == 5
    press(page, "Reset")
    assert counters(page) == (0, 5)
    assert shape_on_screen(page) == GLIDER.normalize().cells


def test_escape_ends_a_heavy_jump_and_nonsense_does_not_end_a_run(page):
    paste(page, ENDLESS.decode())
    page.get_by_label("Go to generation").fill("1e30")
    page.keyboard.press("Enter")
    expect(page.locator("#generation")).not_to_have_text("0")
    keys(page, "Escape")
    expect(page.get_by_text("The jump was stopped")).to_be_visible()
    page.locator("#canvas").focus()
    keys(page, "b", "Space")
    page.evaluate(PASTE_NONSENSE)
    expect(page.locator("#alert")).to_contain_text("pasted text")
    expect(page.locator("#generation")).not_to_have_text(page.inner_text("#generation"))
    press(page, "Close")
    expect(page.locator("#alert")).to_have_text("")


def test_identify_keeps_the_infobox_folded(page):
    press(page, "Identify")
    for fact in ("spaceship", "glider", "c/4", "xq4_153"):
        assert fact in page.inner_text("#identity")
    expect(page.get_by_text("Least rule")).to_be_hidden()
    page.get_by_text("More", exact=True).click()
    expect(page.get_by_text("Least rule")).to_be_visible()


def test_the_mouse_pans_and_zooms_about_the_pointer(page):
    (x, y), (size, column, row) = middle(page), place(page)
    drag(page, (x, y), (x + 100, y + 50), button="right")
    assert place(page) == (size, column, row)
    page.mouse.wheel(0, 120)
    expect(page.locator("#place")).to_have_text(f"1 cell = 16 px \u00b7 x {column}, y {row}")
    assert counters(page) == (0, 5)


def test_the_keyboard_pans_zooms_draws_and_steps(page):
    _, column, row = place(page)
    page.locator("#canvas").focus()
    for key in ("ArrowRight", "Enter", "Shift+ArrowDown", "Enter", "Shift+ArrowDown", "Enter", "+"):
        page.keyboard.press(key)
    settle(page)
    assert place(page) == (32, column + 4, row + 2)
    drawn = GLIDER | sl.Pattern({(column + 4, row + dy) for dy in range(3)})
    for key in "nnbf":
        page.keyboard.press(key)
    assert downloaded(page) == drawn.step()


def test_news_of_compiling_stays_until_the_run_goes_on(browser, address):
    news = Message({"kind": "news", "note": "compiling the tiles engine"}).pack()
    held = []

    def hold_steps(socket):
        server = socket.connect_to_server()

        def pass_on(message):
            if Message.unpack(message).header["do"] != "step":
                return server.send(message)
            held.append(lambda: server.send(message))
            return socket.send(news)

        socket.on_message(pass_on)

    with browser.new_context() as context:
        context.route_web_socket("**/_page/socket*", hold_steps)
        page = context.new_page()
        page.goto(address)
        settle(page)
        page.get_by_role("button", name="Step", exact=True).click()
        expect(page.locator("#working")).to_have_text("Compiling the tiles engine.")
        held.pop()()
        expect(page.locator("#generation")).to_have_text("1")
        expect(page.locator("#working")).to_have_text("")
