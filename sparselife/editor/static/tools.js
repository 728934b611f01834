// The chosen tool, the gesture that it is making, and the bar of what can be done next.
//
// A gesture has `moveTo(cell)`, `end()` and `cancel()`. Mouse, finger and keys all make them.

import { beginStroke } from "./pen.js";

export class Tools {
  #editor;
  #tool = "draw";
  #gesture = null;

  constructor(editor) {
    this.#editor = editor;
    for (const subject of [editor.selection, editor.floating]) subject.watch(() => this.#showBar());
    for (const button of editor.dom.all("[data-tool]")) {
      button.addEventListener("click", () => this.choose(button.dataset.tool));
    }
    this.#showBar();
  }

  get isAtWork() {
    return this.#gesture !== null;
  }

  get isSelecting() {
    return this.#tool === "select";
  }

  /** What turning and the arrow keys act on, if anything. */
  get subject() {
    return [this.#editor.floating, this.#editor.selection].find(({ box }) => box);
  }

  /** Whether the tool cannot be used until the view is closer. */
  get needsZoom() {
    const draws = ["draw", "erase"].includes(this.#tool) && !this.#editor.floating.box;
    return draws && this.#editor.viewer.camera.shift > 0;
  }

  choose(tool) {
    const { dom, floating, selection } = this.#editor;
    this.cancel();
    this.#tool = dom.byId("canvas").dataset.using = tool;
    for (const button of dom.all("[data-tool]")) {
      button.setAttribute("aria-pressed", button.dataset.tool === tool);
    }
    if (tool === "draw" || tool === "erase") {
      floating.cancel();
      selection.set(null);
    }
    this.#showBar();
  }

  /** False if the pointer should pan instead. */
  begin(cell, event) {
    const { floating, link, selection } = this.#editor;
    if (!link.online || !link.frame || this.needsZoom) return false;
    if (event.shiftKey || this.#tool === "pan") return false;
    if (floating.box) this.#gesture = floating.begin(cell, event);
    else if (this.isSelecting) this.#gesture = selection.begin(cell);
    else this.#gesture = beginStroke(this.#editor, cell, this.#tool === "erase");
    link.held = true;
    return true;
  }

  moveTo(cell) {
    if (this.#gesture) this.#gesture.moveTo(cell);
    else this.#editor.floating.hover(cell);
  }

  end() {
    this.#release()?.end();
  }

  cancel() {
    this.#release()?.cancel();
  }

  #release() {
    const gesture = this.#gesture;
    [this.#gesture, this.#editor.link.held] = [null, false];
    this.#editor.viewer.catchUp();
    return gesture;
  }

  #showBar() {
    const { dom, floating, selection } = this.#editor;
    const [floats, isSelected] = [Boolean(floating.box), Boolean(selection.box)];
    const hasBar = floats || isSelected || this.isSelecting;
    for (const [id, shown] of Object.entries({ bar: hasBar, states: !hasBar })) {
      if (!shown && dom.byId(id).contains(dom.focused)) dom.focusCanvas();
      dom.byId(id).hidden = !shown;
    }
    // Every button keeps its place, whether or not it can be used.
    const all = (ids, on) => Object.fromEntries(ids.split(" ").map((id) => [id, on]));
    dom.allow({
      ...all("cut copy delete", isSelected),
      ...all("turn-left turn-right flip-x flip-y", floats || isSelected),
      ...all("put cancel", floats),
    });
    dom.byId("put").classList.toggle("lit", floats);
    dom.setText("identify", isSelected ? "Identify selection" : "Identify");
  }
}
