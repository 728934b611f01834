// A paste or a stamp that floats over the world until it is placed.

import { centredOn, contains, moved } from "./boxes.js";
import { element } from "./dom.js";
import { drawPicture } from "./dots.js";
import { encode, readBox } from "./wire.js";

export class Floating {
  onChange = () => {};
  #editor;
  #painter;
  #changes = Promise.resolve(); // each waits for the one before

  constructor(editor) {
    this.#editor = editor;
    this.#painter = editor.viewer.painter;
    editor.link.on("closed", () => this.cancel());
    editor.link.on("frame", (frame, before) => frame.loads !== before?.loads && this.cancel());
  }

  get box() {
    return this.#painter.floating?.box;
  }

  /** Float the catalogue's pattern of some `name`, or else some `text`. */
  async pickUp({ name, text }) {
    const { command, viewer } = this.#editor;
    const reply = await command("float", { name, turn: "none" }, { payload: encode(text ?? "") });
    if (!reply) return;
    this.#editor.selection.set(null);
    this.#take(reply, centredOn(readBox(reply.box), viewer.aim));
  }

  turn(turn) {
    this.#inTurn(async (payload) => {
      const reply = await this.#editor.command("float", { turn }, { payload });
      if (reply && this.box) this.#take(reply, moved(readBox(reply.box), this.box.x, this.box.y));
    });
  }

  move(dx, dy) {
    this.#moveTo(moved(this.box, dx, dy));
  }

  hover(cell) {
    if (this.box) this.#moveTo(centredOn(this.box, cell));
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

  /** A gesture, as tools.js describes. A click places it, while a finger only moves it. */
  begin(first, { pointerType, shiftKey }) {
    const isTouch = pointerType === "touch";
    if (!isTouch || !contains(this.box, first)) this.hover(first);
    const box = this.box;
    return {
      moveTo: (cell) => this.box && this.#moveTo(moved(box, cell.x - first.x, cell.y - first.y)),
      end: () => isTouch || this.place(shiftKey),
      cancel: () => {},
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
    this.onChange();
  }
}
