// Small helpers for one editor's elements. Whatever comes from a file is only ever set as text.

export function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

export function isField(target) {
  return target.matches?.("input:not([type=range]), textarea, select");
}

export class Dom {
  constructor(root) {
    this.root = root;
  }

  get focused() {
    return this.root.getRootNode().activeElement;
  }

  byId(id) {
    return this.root.querySelector(`#${id}`);
  }

  all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  /** Leaves unchanged text alone, which a screen reader would otherwise announce again. */
  setText(id, text) {
    if (this.byId(id).textContent !== text) this.byId(id).textContent = text;
  }

  /** Grey out buttons by id. Unlike a disabled one, such a button can keep the focus. */
  allow(allowed) {
    for (const [id, on] of Object.entries(allowed)) this.byId(id).ariaDisabled = String(!on);
  }

  /** The text that the user has highlighted, which a shadow root may keep to itself. */
  get highlight() {
    return this.root.getRootNode().getSelection?.() ?? getSelection();
  }

  onSubmit(id, action) {
    this.byId(id).addEventListener("submit", (event) => {
      event.preventDefault();
      action();
    });
  }

  /** Give the keys back to the world. */
  focusCanvas() {
    this.byId("canvas").focus({ preventScroll: true });
  }
}
