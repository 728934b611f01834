// The state to draw with: a button for each, if the rule has more than dead and alive.

import { element } from "./dom.js";
import { channels } from "./dots.js";

const BETWEEN_DIGITS = 800; // milliseconds; digits that come sooner make one number

function isLight(colour) {
  const [red, green, blue] = channels(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 128;
}

export class Picker {
  state = 1;
  #tools;
  #group;
  #colours = []; // of states 1 and up
  #typed = { digits: "", at: 0 };

  constructor({ dom, link, tools }) {
    [this.#tools, this.#group] = [tools, dom.byId("states")];
    link.on("frame", ({ labels, palette }) => {
      const colours = palette?.states.slice(1) ?? [];
      if (!labels || String(colours) === String(this.#colours)) return;
      if (this.#group.contains(dom.focused)) dom.focusCanvas();
      this.#colours = colours;
      this.#group.replaceChildren(...colours.map((colour, n) => this.#button(n + 1, colour)));
      this.#mark(this.state <= colours.length ? this.state : 1);
    });
  }

  get isShown() {
    return this.#colours.length > 0;
  }

  type(digit, at) {
    const longer = at - this.#typed.at < BETWEEN_DIGITS ? this.#typed.digits + digit : digit;
    const digits = Number(longer) <= this.#colours.length ? longer : digit;
    this.#typed = { digits, at };
    if (Number(digits) <= this.#colours.length) this.#choose(Number(digits));
  }

  #choose(state) {
    this.#tools.choose(state ? "draw" : "erase");
    if (!state) return;
    this.#mark(state);
    const { offsetLeft, offsetWidth } = this.#group.children[state - 1];
    this.#group.scrollLeft = offsetLeft - (this.#group.clientWidth - offsetWidth) / 2;
  }

  /** Tab stops only at the chosen one, since there may be 255. */
  #mark(state) {
    this.state = state;
    [...this.#group.children].forEach((button, n) => {
      button.setAttribute("aria-pressed", n + 1 === state);
      button.tabIndex = n + 1 === state ? 0 : -1;
    });
  }

  #button(state, colour) {
    const button = element("button", state, { ariaLabel: `State ${state}` });
    button.title = `Draw with state ${state}`;
    Object.assign(button.style, { background: colour, color: isLight(colour) ? "#000" : "#fff" });
    button.addEventListener("click", () => this.#choose(state));
    return button;
  }
}
