// An editor that has a whole tab to itself.

import { mount } from "./editor.js";

export function fillPage(transport, storage) {
  const onName = (name) => (document.title = name ? `${name} \u2013 sparselife` : "sparselife");
  const editor = mount(document.querySelector("main"), { transport, storage, onName });
  document.body.style.margin = 0;

  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.addEventListener("change", () => editor.setDark(dark.matches));
  editor.setDark(dark.matches);
  editor.focus();

  addEventListener("beforeunload", (event) => editor.isKept() || event.preventDefault());
}
