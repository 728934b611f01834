// Whole patterns in and out: typed text, chosen and dropped files, and downloads.

import { element, isField } from "./dom.js";
import { encode } from "./wire.js";

const MIB = 2 ** 20;
const MILLISECONDS_TO_SAVE = 60_000;

function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", "", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MILLISECONDS_TO_SAVE);
}

export class Files {
  #editor;

  constructor(editor) {
    const { dom, notices } = (this.#editor = editor);
    dom.onSubmit("load", () => {
      const text = dom.byId("text").value;
      if (text.trim()) this.loadText(text, "text");
      else notices.markField("text", "Paste a pattern here first.");
    });
    dom.byId("file").addEventListener("change", async ({ target }) => {
      if (target.files.length) await this.loadFile(target.files[0]);
      target.value = "";
    });
    this.#acceptDrops(dom.root);
  }

  async load(command, fields, options) {
    const { isEmbedded, viewer } = this.#editor;
    const loaded = await this.#editor.command(command, fields, options);
    if (loaded && !isEmbedded) viewer.bringIntoView();
  }

  loadText(text, field, keepBoard = false) {
    const payload = encode(text);
    if (this.fits("the pasted text", payload.length, field)) {
      this.load("text", { keepBoard }, { payload, field });
    }
  }

  async loadFile(file) {
    if (!this.fits(file.name, file.size)) return;
    const content = await file.arrayBuffer().catch(() => null);
    if (content) this.load("file", { name: file.name }, { payload: new Uint8Array(content) });
    else this.#editor.notices.warn(`${file.name} cannot be read`);
  }

  /** Whether so many bytes may be sent. If not, the user is told. */
  fits(name, size, field) {
    const limit = this.#editor.limits.uploadBytes;
    const error = `${name} is over the editor's limit of ${limit / MIB} MiB`;
    return !(size > limit) || this.#editor.notices.report({ error }, field);
  }

  /** If the controller does not answer, the browser's own copy serves. */
  async download() {
    const { command, keeper, link, notices } = this.#editor;
    const { kept } = keeper;
    if (link.online && !(link.stalled && kept?.text && !kept.isBehind)) {
      const reply = await command("download");
      if (reply) save(reply.name, reply.payload);
    } else if (kept?.text) {
      save(kept.name, kept.text);
      keeper.tellIfBehind(kept);
    } else {
      notices.warn("This world was too big for the browser to keep a copy.");
    }
  }

  #acceptDrops(root) {
    const listen = (type, dropping, action) =>
      root.addEventListener(type, (event) => {
        root.classList.toggle("dropping", dropping && this.#editor.link.online);
        if (isField(event.target) && !event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        action?.(event.dataTransfer);
      });
    listen("dragover", true);
    listen("dragleave", false);
    listen("drop", false, (transfer) => {
      const text = transfer.getData("text/plain");
      if (transfer.files.length) this.loadFile(transfer.files[0]);
      else if (text) this.loadText(text);
      this.#editor.dom.focusCanvas();
    });
  }
}
