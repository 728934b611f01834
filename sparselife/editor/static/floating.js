// A paste or a stamp that floats over the world until it is placed.

import { centredOn, contains, moved } from "./boxes.js";
import { element } from "./dom.js";
import { drawPicture } from "./dots.js";
import { encode, readBox } from "./wire.js";

const AIMED_AFTER = 250; // milliseconds for which the pointer must rest

export class Floating {
  #watchers = [];
  #editor;
  #painter;
  #changes = Promise.resolve(); // each waits for the one before
  #follows = true; // whether it goes with the pointer, as it does until it is put somewhere
  #aim = null; // the cell on which the pointer last rested
  #resting;

  constructor(editor) {
    this.#editor = editor;
    this.#painter = editor.viewer.painter;
    // On its way to a button the pointer carries the cells along, so they go back as it gets there.
    editor.viewer.canvas.addEventListener("pointerleave", () => this.hover(this.#aim));
    editor.link.on("closed", () => this.cancel());
    editor.link.on("frame", (frame, before) => frame.loads !== before?.loads && this.cancel());
  }

  get box() {
    return this.#painter.floating?.box;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** Float the catalogue's pattern of some `name`, or else some `text`. */
  async pickUp({ name, text }) {
    const { command, viewer } = this.#editor;
    const reply = await command("float", { name, turn: "none" }, { payload: encode(text ?? "") });
    if (!reply) return;
    this.#editor.selection.set(null);
    [this.#follows, this.#aim] = [true, viewer.aim];
    this.#take(reply, centredOn(readBox(reply.box), viewer.aim));
  }

  turn(turn) {
    this.#inTurn(async (payload) => {
      const reply = await this.#editor.command("float", { turn }, { payload });
      if (reply && this.box) this.#take(reply, moved(readBox(reply.box), this.box.x, this.box.y));
    });
  }

  move(dx, dy) {
    this.#follows = false;
    this.#moveTo(moved(this.box, dx, dy));
  }

  hover(cell) {
    clearTimeout(this.#resting);
    if (!this.box || !this.#follows) return;
    this.#resting = setTimeout(() => (this.#aim = cell), AIMED_AFTER);
    this.#moveTo(centredOn(this.box, cell));
  }

  /** Add the cells to the world. With `again`, a copy floats on, for stamping many. */
  place(again = false) {
    this.#inTurn(async (payload) => {
      const { command, selection, tools } = this.#editor;
      const reply = await command("paste", { at: [this.box.x, this.box.y] }, { payload });
      if (!reply || again) return;
      this.cancel();
      tools.choose("select");
      selection.set(readBox(reply.box));
    });
  }

  cancel() {
    this.#show(null);
  }

  /** A click: place it under the pointer, or where it lies if it was put there. */
  placeAt(cell, again) {
    if (!this.box) return;
    if (this.#follows || !contains(this.box, cell)) this.#moveTo(centredOn(this.box, cell));
    this.#aim = cell;
    this.place(again);
  }

  /** A gesture, as tools.js describes. A click places it, while a drag or a finger only moves it. */
  begin(first, { pointerType }) {
    const [before, isTouch] = [this.box, pointerType === "touch"];
    const isGripped = contains(before, first) && (isTouch || !this.#follows);
    const box = isGripped ? before : centredOn(before, first);
    let isDrag = isTouch;
    this.#moveTo(box);
    return {
      moveTo: (cell) => {
        isDrag ||= cell.x !== first.x || cell.y !== first.y;
        if (this.box) this.#moveTo(moved(box, cell.x - first.x, cell.y - first.y));
      },
      end: () => (isDrag ? (this.#follows = false) : this.placeAt(first, false)),
      cancel: () => this.box && this.#moveTo(before),
    };
  }

  #inTurn(change) {
    const text = () => encode(this.#painter.floating.text);
    this.#changes = this.#changes.then(() => this.box && change(text()));
  }

  #take({ text, picture }, box) {
    const { states, theme } = this.#painter;
    const canvas = drawPicture(element("canvas"), picture, picture.inStates ? states : theme.select);
    this.#show({ text, box, picture: canvas, shift: picture.shift });
  }

  #moveTo(box) {
    this.#show({ ...this.#painter.floating, box });
  }

  #show(floating) {
    this.#painter.floating = floating;
    this.#editor.viewer.refresh();
    for (const watcher of this.#watchers) watcher();
  }
}
