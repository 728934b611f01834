"""How many generations a second the page draws of a running soup, and what an edit costs.

The first needs Chromium on PATH. The count is taken at each repaint, beside the rate of the
repaints themselves, which is the most that any page could draw.
"""

import sys
import tempfile
from pathlib import Path

import attrs

import sparselife as sl
from benchmarks.tools import against, best, check, print_table, spell
from sparselife.cells.document import Document
from sparselife.cells.planes import Planes
from sparselife.editor.selection import cells_in
from sparselife.engines.running import RunningWorld
from sparselife.sources.soups import random_strips
from tests.web.harness import chromium, find_chromium, press, serving, settle

SIDE = 512
VIEW = {"width": 1280, "height": 800}
TARGET = 30
SECONDS = 5
WARM_UP_GENERATIONS = 100
FASTEST_SINGLE_STEPS = "60 a second"
EDITED_SIDE = 1612  # of a soup of 1.3 million cells
EDIT_TARGET = 1 / 20

# A repaint counts only if both the generation and a sample of the canvas's pixels changed.
COUNT_REPAINTS = """seconds => new Promise(resolve => {
  const canvas = document.getElementById("canvas");
  const sample = () => canvas.getContext("2d")
    .getImageData(canvas.width / 2 - 256, canvas.height / 2, 512, 2).data.join();
  const began = performance.now();
  let [repaints, drawn, generation, pixels] = [0, -1, "", ""];
  requestAnimationFrame(function look() {
    const now = [document.getElementById("generation").textContent, sample()];
    if (now[0] !== generation && now[1] !== pixels) drawn++;
    [generation, pixels] = now;
    repaints++;
    const elapsed = (performance.now() - began) / 1000;
    if (elapsed < seconds) requestAnimationFrame(look);
    else resolve([drawn / elapsed, repaints / elapsed]);
  });
})"""


def measure(page, soup):
    speed = page.get_by_label("Speed")
    while speed.get_attribute("aria-valuetext") != FASTEST_SINGLE_STEPS:
        speed.press("ArrowRight")
    start = page.get_by_role("button", name="Start")
    # The first run loads the engines, or compiles them.
    start.click()
    while int(page.inner_text("#generation")) < WARM_UP_GENERATIONS:
        page.wait_for_timeout(100)
    press(page, "Reset")
    start.click()
    rates = page.evaluate(COUNT_REPAINTS, SECONDS)
    press(page, "Stop")
    expected = sl.Universe(soup)
    expected.advance(int(page.inner_text("#generation")))
    if int(page.inner_text("#population")) != expected.population:
        sys.exit("the page's population is wrong")
    return rates


def edit_row(document, engine):
    """Draw one cell and count the population, in place and by making the engine anew."""
    world, cell = RunningWorld(document, engine), (-9, -9)
    world.population()

    def rebuild():
        now = world.snapshot()
        edited = attrs.evolve(now, cells=Planes.from_strips([*now.cells.planes()[0], (*cell, 1)]))
        return RunningWorld(edited, engine).population()

    def in_place():
        cells_in(world, sl.Box(*cell, 1, 1))  # as the editor does, to see whether it is alive
        world.toggle(frozenset({cell}))
        return world.population()

    check(rebuild(), in_place(), f"an edit on {engine}")
    in_place()
    rebuilding, editing = best(rebuild, repeats=3), best(in_place)
    against(editing / rebuilding, most=EDIT_TARGET, what=f"an edit on {engine}")
    return engine, spell(editing), spell(rebuilding), f"1/{rebuilding / editing:.0f}"


def edits(side=EDITED_SIDE):
    soup = Document(
        Planes.from_strips(random_strips(sl.Box(0, 0, side, side), seed="page")), sl.Pattern().rule
    )
    print_table(
        f"The editor: drawing one cell on a {side}x{side} soup",
        ("Engine", "In place", "Rebuilding", "Ratio"),
        [edit_row(soup, engine) for engine in ("tiles", "hashlife", "pyhashlife")],
    )


def page():
    edits()
    if find_chromium() is None:
        sys.exit("there is no chromium on PATH")
    soup = sl.soup(SIDE, SIDE, seed="page")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "soup.rle")
        sl.save(soup, path)
        with serving(path) as server, chromium() as browser:
            tab = browser.new_page(viewport=VIEW)
            tab.goto(server.address)
            settle(tab)
            drawn, repaints = measure(tab, soup)
    against(drawn, least=TARGET, what="generations drawn a second")
    print_table(
        f"The page: a running {SIDE}x{SIDE} soup in a {VIEW['width']}x{VIEW['height']} view",
        ("Distinct generations drawn a second", "Repaints a second"),
        [(f"{drawn:.1f}", f"{repaints:.1f}")],
    )
