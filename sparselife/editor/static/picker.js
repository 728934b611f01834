// The state to draw with: a button for each, if the rule has more than dead and alive.

import { element } from "./dom.js";
import { channels } from "./dots.js";

const MOST_SPELLED_OUT = 6; // with more states, a button has room only for its number
const BETWEEN_DIGITS = 800; // milliseconds; digits that come sooner make one number

/** Whether black shows better on it than white does, by WCAG's measure of contrast. */
function isLight(colour) {
  const [red, green, blue] = channels(colour).map((level) => ((level / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179;
}

export class Picker {
  state = 1;
  #tools;
  #group;
  #colours = []; // of states 1 and up
  #shown; // the palette that the buttons are of
  #typed = { digits: "", at: 0 };

  constructor({ dom, link, tools }) {
    [this.#tools, this.#group] = [tools, dom.byId("states")];
    link.on("frame", ({ labels, palette }) => {
      const colours = palette?.states.slice(1) ?? [];
      if (!labels || JSON.stringify(palette) === this.#shown) return;
      this.#shown = JSON.stringify(palette);
      if (this.#group.contains(dom.focused)) dom.focusCanvas();
      this.#colours = colours;
      const buttons = colours.map((colour, n) => this.#button(n + 1, colour, palette.names[n + 1]));
      this.#group.replaceChildren(...buttons);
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

  #button(state, colour, name) {
    const label = name ? `State ${state}: ${name}` : `State ${state}`;
    const text = name && this.#colours.length <= MOST_SPELLED_OUT ? `${state} ${name}` : state;
    const button = element("button", text, { ariaLabel: label, title: label });
    Object.assign(button.style, { background: colour, color: isLight(colour) ? "#000" : "#fff" });
    button.addEventListener("click", () => this.#choose(state));
    return button;
  }
}
