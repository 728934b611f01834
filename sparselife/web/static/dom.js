// Small helpers for the document. Whatever comes from a file or the server is only ever set as text.

export function byId(id) {
  return document.getElementById(id);
}

export function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** Leaves unchanged text alone, which a screen reader would otherwise announce again. */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function onClick(id, action) {
  byId(id).addEventListener("click", () => action());
}

export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

export function isField(target) {
  return target.matches?.("input:not([type=range]), textarea, select");
}
