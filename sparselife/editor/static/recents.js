// Recent worlds, which outlast their tab. A drawing stays until it is deleted.

import { element } from "./dom.js";
import { drawThumbnail } from "./dots.js";
import { worldStore } from "./storage.js";

const MOST_UNCHANGED = 8; // worlds that were only loaded, and so can be had again
const MOST_OFFERED = 3;
const OFFERED_IN_NOTEBOOKS_FOR = 60 * 60 * 1000; // milliseconds; there, editors open all day long
const NOT_STORED = "The browser will not keep this drawing once the tab is closed, so Download it.";

export class Recents {
  isStored = true; // whether the latest drawing is
  #editor;
  #store = worldStore();

  constructor(editor) {
    const { dom, link } = (this.#editor = editor);
    link.on("copy", ({ recent, text, start }) => {
      if (recent) this.#keep({ ...recent, text: start ?? text, at: Date.now() });
    });
    link.on("frame", (frame, before) => {
      if (before && (frame.epoch !== before.epoch || frame.running)) this.#withdraw();
    });
    dom.byId("decline").addEventListener("click", () => this.#withdraw());
    dom.byId("all-recent").addEventListener("click", () => this.show());
  }

  /** Put the latest few over the canvas, until the user does something else. */
  async offer() {
    const { dom, isEmbedded, link } = this.#editor;
    const isFresh = ({ at, isDrawn }) => isDrawn && Date.now() - at < OFFERED_IN_NOTEBOOKS_FOR;
    const worlds = (await this.#all()).filter((world) => !isEmbedded || isFresh(world));
    if (!worlds.length || link.frame.epoch) return;
    const offered = worlds.slice(0, MOST_OFFERED);
    dom.byId("offered").replaceChildren(...offered.map((world) => this.#opener(world)));
    dom.byId("offer").hidden = false;
  }

  async show() {
    const { dom } = this.#editor;
    const cards = (await this.#all()).map((world) => this.#card(world));
    this.#withdraw();
    dom.byId("recent-cards").replaceChildren(...cards);
    dom.setText("no-recent", cards.length ? "" : "Worlds that you draw or open will be kept here.");
    if (!dom.byId("recent-sheet").open) dom.byId("recent-sheet").showModal();
  }

  #withdraw() {
    const { dom } = this.#editor;
    if (dom.byId("offer").contains(dom.focused)) dom.focusCanvas();
    dom.byId("offer").hidden = true;
  }

  /** Newest first. */
  async #all() {
    const worlds = await this.#store.all().catch(() => []);
    return worlds.sort((a, b) => b.at - a.at);
  }

  async #keep(world) {
    try {
      if (!world.isDrawn) return await this.#keepUnchanged(world);
      await this.#store.put(world);
      this.isStored = true;
    } catch {
      if (world.isDrawn && this.isStored) this.#editor.notices.warn(NOT_STORED);
      this.isStored &&= !world.isDrawn;
    }
  }

  /** It never takes the place of a drawing, as it would after an Undo back to the start. */
  async #keepUnchanged(world) {
    const worlds = await this.#all();
    if (worlds.some(({ text }) => text === world.text)) return;
    const unchanged = worlds.filter(({ isDrawn }) => !isDrawn);
    await this.#store.put({ ...world, id: `${world.id} as loaded` });
    for (const { id } of unchanged.slice(MOST_UNCHANGED - 1)) await this.#store.delete(id);
  }

  #opener({ title, about, at, picture, text }) {
    const { dom, files, viewer } = this.#editor;
    const when = new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const name = title || "Untitled";
    const button = element("button", "", { ariaLabel: `Open ${name}, ${when}`, title: name });
    const frame = element("span", "", { className: "thumbnail" });
    frame.append(drawThumbnail(element("canvas"), picture, viewer.painter.theme.cell));
    frame.style.background = picture.colours?.[0] ?? "";
    button.append(frame, element("strong", name), element("small", `${when}\n${about}`));
    button.addEventListener("click", () => {
      dom.byId("recent-sheet").close();
      dom.focusCanvas();
      files.load("reopen", { text });
    });
    return button;
  }

  /** A deleted card keeps its place, so that no other slides under the pointer. */
  #card(world) {
    const [card, opener, remove] = [element("li"), this.#opener(world), element("button")];
    const mark = (isDeleted) => {
      opener.disabled = isDeleted;
      remove.textContent = isDeleted ? "Restore" : "Delete";
      remove.ariaLabel = `${remove.textContent} ${world.title || "Untitled"}`;
    };
    remove.addEventListener("click", async ({ detail }) => {
      if (detail > 1) return;
      await (opener.disabled ? this.#store.put(world) : this.#store.delete(world.id));
      mark(!opener.disabled);
    });
    mark(false);
    card.append(opener, remove);
    return card;
  }
}
