// Cut, copy and paste, through the system's clipboard as RLE.

import { isField } from "./dom.js";

const TEXT = "text/plain";

function asBlob(text) {
  if (!text) throw new Error("nothing was copied");
  return new Blob([text], { type: TEXT });
}

export function setUpClipboard({ dom, files, floating, link, notices, selection }) {
  // A page that is neither local nor on HTTPS has no clipboard, and the user may refuse it.
  let ownClipboard = "";
  let isWithheld = false; // so that the system's clipboard holds something older

  async function copy(command) {
    const text = selection.command(command).then((reply) => reply?.text);
    text.then((rle) => (ownClipboard = rle ?? ownClipboard));
    try {
      // Safari lets a page write only at once, so it is given the promise of the text.
      await navigator.clipboard.write([new ClipboardItem({ [TEXT]: text.then(asBlob) })]);
      isWithheld = false;
      notices.note("The cells are on the clipboard, as RLE.");
    } catch {
      if (!(await text)) return;
      isWithheld = true;
      notices.note("The browser withholds its clipboard, but the Paste button has the cells.");
    }
  }

  /** An empty world takes the pattern as it is, with its rule and name, but keeps its board. */
  function paste(text) {
    if (!text.trim()) notices.warn("The clipboard holds no pattern that can be read here.");
    else if (!link.frame.bounds && text !== ownClipboard) files.loadText(text, undefined, true);
    else if (files.fits("the pasted text", text.length)) floating.pickUp({ text });
  }

  // Browsers agree on where a paste goes only if a field has the focus, so one briefly takes it.
  const catcher = dom.byId("catcher");
  dom.root.addEventListener("keydown", (event) => {
    const isPaste = (event.ctrlKey || event.metaKey) && event.key?.toLowerCase() === "v";
    if (!isPaste || isField(event.target) || !link.online) return;
    event.stopPropagation();
    catcher.focus({ preventScroll: true });
  });
  catcher.addEventListener("keyup", () => dom.focusCanvas());
  dom.root.addEventListener("paste", (event) => {
    if ((isField(event.target) && event.target !== catcher) || !link.online) return;
    event.preventDefault();
    event.stopPropagation();
    dom.focusCanvas();
    const [file] = event.clipboardData.files;
    if (file) files.loadFile(file);
    else paste(event.clipboardData.getData(TEXT) || ownClipboard);
  });

  return {
    copy: () => copy("copy"),
    cut: () => copy("cut"),
    async paste() {
      const text = !isWithheld && (await navigator.clipboard?.readText().catch(() => ""));
      paste(text || ownClipboard);
    },
  };
}
