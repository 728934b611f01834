// The selected rectangle: marking it, and moving, turning and deleting its cells.

import { contains, moved, spanning } from "./boxes.js";
import { readBox, spellBox } from "./wire.js";

export class Selection {
  #watchers = [];
  #editor;
  #painter;
  #moves = Promise.resolve();

  constructor(editor) {
    this.#editor = editor;
    this.#painter = editor.viewer.painter;
    editor.link.on("frame", (frame, before) => frame.loads !== before?.loads && this.set(null));
  }

  get box() {
    return this.#painter.selection;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  set(box) {
    if (box === this.box) return;
    if (box) this.#editor.dom.highlight.removeAllRanges(); // so that Ctrl-C is for the cells
    this.#painter.selection = box;
    this.#editor.viewer.refresh();
    for (const watcher of this.#watchers) watcher();
  }

  /** Each move waits for the one before, which says where the selection is by then. */
  move(dx, dy, turn = "none") {
    this.#moves = this.#moves.then(async () => {
      const box = this.box;
      if (!box) return;
      const reply = await this.#editor.command("move", { box: spellBox(box), by: [dx, dy], turn });
      this.#painter.dragged = null;
      this.#editor.viewer.refresh();
      this.set(reply && this.box === box ? readBox(reply.box) : this.box);
    });
  }

  turn(turn) {
    this.move(0n, 0n, turn);
  }

  /** Send a command about the selection, once it has stopped moving. */
  async command(name) {
    await this.#moves;
    return this.box && this.#editor.command(name, { box: spellBox(this.box) });
  }

  /** A gesture, as tools.js describes: it drags the selection if it starts inside it. */
  begin(first) {
    return this.box && contains(this.box, first) ? this.#drag(first) : this.#mark(first);
  }

  #mark(first) {
    const { camera } = this.#editor.viewer;
    const before = this.box;
    this.set(null);
    return {
      moveTo: (cell) => {
        const hasMoved = this.box || cell.x !== first.x || cell.y !== first.y;
        if (hasMoved) this.set(spanning(first, cell, 1n << BigInt(camera.shift)));
      },
      end: () => {},
      cancel: () => this.set(before),
    };
  }

  #drag(first) {
    const box = this.box;
    let [dx, dy] = [0n, 0n];
    const show = (dragged) => {
      this.#painter.dragged = dragged;
      this.#editor.viewer.refresh();
    };
    return {
      moveTo(cell) {
        [dx, dy] = [cell.x - first.x, cell.y - first.y];
        show(moved(box, dx, dy));
      },
      end: () => (dx || dy ? this.move(dx, dy) : show(null)),
      cancel: () => show(null),
    };
  }
}
