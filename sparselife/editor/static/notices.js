// Messages to the user: over the canvas, or beside the field at fault.

import { STALLED_AFTER } from "./link.js";

const SECONDS_SHOWN = 8;
const MILLISECONDS_BEFORE_WORKING = 600;

/** The library's messages are clauses. One that starts with a file's name keeps its case. */
function sentence(text) {
  const capitalised = text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
  return /[.?\u2026]$|^$/.test(text) ? capitalised : `${capitalised}.`;
}

export class Notices {
  #dom;
  #noteTimer;

  constructor({ dom, link, isEmbedded }) {
    this.#dom = dom;
    for (const button of dom.all(".notice p + button")) {
      button.addEventListener("click", () => (button.previousElementSibling.textContent = ""));
    }
    // An error is about what was typed and the world of the time, so it goes with either.
    dom.root.addEventListener("input", ({ target }) => this.markField(target.id));
    link.on("frame", (frame, before) => {
      if (!before || frame.epoch === before.epoch) return;
      for (const field of dom.all("[aria-invalid=true]")) this.markField(field.id);
    });
    link.on("failure", (reply) => this.report(reply));
    link.on("opened", () => dom.setText("offline", ""));
    link.on("closed", (reason) => dom.setText("offline", sentence(reason ?? "")));
    this.#watchWork(link, isEmbedded ? "Waiting for the kernel\u2026" : "Working\u2026");
  }

  note(text) {
    this.#dom.setText("status", sentence(text));
    clearTimeout(this.#noteTimer);
    this.#noteTimer = setTimeout(() => this.#dom.setText("status", ""), SECONDS_SHOWN * 1000);
  }

  warn(text) {
    this.#dom.setText("alert", sentence(text));
  }

  /** Take down what was said about an earlier command. */
  hush() {
    for (const id of ["status", "alert"]) this.#dom.setText(id, "");
  }

  markField(id, text = "") {
    if (!id || !this.#dom.byId(`${id}-error`)) return;
    this.#dom.setText(`${id}-error`, sentence(text));
    this.#dom.byId(id).setAttribute("aria-invalid", text !== "");
  }

  /** Show a reply's note or error, the latter beside its field if any. True if it succeeded. */
  report(reply, field) {
    const atFault = reply.field ?? field;
    if (atFault) this.markField(atFault, reply.error);
    else if (reply.error) this.warn(reply.error);
    if (reply.warning) this.warn(reply.warning);
    if (reply.note) this.note(reply.note);
    return !reply.error && !reply.stopped;
  }

  #watchWork(link, waiting) {
    const working = this.#dom.byId("working");
    let [timer, stallTimer, isLong, news] = [null, null, false, ""];
    const show = () => {
      const text = link.frame?.busy ? "Working\u2026 Stop ends it." : waiting;
      const shown = news || (isLong || link.stalled ? text : "");
      if (working.textContent !== shown) working.textContent = shown;
    };
    // A world too big for pure Python waits for the compiler, so the news stays until it goes on.
    link.on("news", ({ note }) => {
      news = sentence(note);
      show();
    });
    for (const kind of ["frame", "closed"]) link.on(kind, () => (news = ""));
    const becomeLong = () => {
      isLong = true;
      show();
    };
    link.on("status", () => {
      clearTimeout(stallTimer);
      stallTimer = setTimeout(show, STALLED_AFTER + 1); // a run may stall with no command waiting
      if (link.busy) {
        timer ??= setTimeout(becomeLong, MILLISECONDS_BEFORE_WORKING);
      } else {
        clearTimeout(timer);
        [timer, isLong] = [null, false];
      }
      show();
    });
  }
}
