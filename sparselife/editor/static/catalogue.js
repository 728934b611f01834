// The catalogue: a searchable sheet of thumbnails, each of which can be loaded or stamped.

import { element } from "./dom.js";
import { drawThumbnail } from "./dots.js";

/** Case, accents and punctuation do not matter in a search. */
function simplified(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}\s]/gu, "");
}

export function setUpCatalogue({ dom, files, floating, link, viewer }) {
  const [dialog, search, list] = ["sheet", "search", "cards"].map((id) => dom.byId(id));
  let cards = [];

  // A thumbnail is fetched when it first comes into view.
  const sightings = new IntersectionObserver(async (entries) => {
    const seen = entries.filter((each) => each.isIntersecting).map((each) => each.target);
    if (!seen.length) return;
    for (const canvas of seen) sightings.unobserve(canvas);
    const { pictures } = await link.ask("thumbnails", { names: seen.map((c) => c.dataset.name) });
    pictures?.forEach((picture, n) => drawThumbnail(seen[n], picture, viewer.painter.theme.cell));
  });

  function close() {
    dialog.close();
    dom.focusCanvas();
  }

  function button(text, label, action) {
    const made = element("button", text, { ariaLabel: label });
    made.addEventListener("click", () => {
      close();
      action();
    });
    return made;
  }

  function makeCard({ name, title, author, about, terms }) {
    const [card, frame] = [element("li"), element("span", "", { className: "thumbnail" })];
    const canvas = element("canvas", "", { width: 1, height: 1 });
    const load = button("", `Load ${title}`, () => files.load("pick", { name }));
    const stamp = button("Stamp", `Stamp ${title}`, () => {
      viewer.bringIntoView();
      floating.pickUp({ name });
    });
    canvas.dataset.name = name;
    sightings.observe(canvas);
    frame.append(canvas);
    load.append(frame, element("strong", title), element("small", about));
    load.title = [about, author].filter(Boolean).join("\n");
    card.append(load, stamp);
    const names = simplified(`${title} ${name}`);
    const all = simplified(`${names} ${load.title} ${terms}`);
    return { card, title: simplified(title), names, all };
  }

  /** Those that hold every word: first the one so named, then by name, then by description. */
  function filter() {
    const sought = simplified(search.value).trim();
    // A word with a number must be whole, or p3 would find p30.
    const has = (text, word) => (/\d/.test(word) ? text.split(/\s+/) : text).includes(word);
    const holds = (text) => sought.split(/\s+/).every((word) => has(text, word));
    const rank = ({ title, names }) => (title === sought ? 0 : holds(names) ? 1 : 2);
    const found = cards.filter(({ all }) => holds(all)).sort((a, b) => rank(a) - rank(b));
    list.replaceChildren(...found.map(({ card }) => card));
    dom.setText("found", found.length ? "" : "No pattern matches that.");
  }

  search.addEventListener("input", filter);
  dom.onSubmit("seek", () => search.value.trim() && list.querySelector("button")?.click());
  link.on("closed", () => dialog.close());

  return {
    async catalogue() {
      const { entries } = await link.ask("catalogue");
      if (!entries || dialog.open) return;
      sightings.disconnect();
      cards = entries.map(makeCard);
      search.value = "";
      filter();
      dialog.showModal();
    },
  };
}
