// Start, Stop and speed. The page asks for each step, so the server never runs ahead of the screen.

import { byId, setText } from "./dom.js";
import { report } from "./notices.js";

const FASTEST_RATE = 60;
const RATES = [1, 2, 5, 10, 20, 30, FASTEST_RATE];
const STEP_POWERS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30];
const FIRST_RATE = 10;
const DOUBLINGS_A_SECOND = 10;

const SPEEDS = [
  ...RATES.map((rate) => ({ rate, step: 1n, text: `${rate} a second` })),
  ...STEP_POWERS.map((power) => ({
    rate: FASTEST_RATE,
    step: 1n << BigInt(power),
    text: `steps of ${power > 10 ? `2^${power}` : 2 ** power}`,
  })),
  { rate: DOUBLINGS_A_SECOND, step: null, text: "doubling steps" },
];

export class Runner {
  running = false;
  held = false; // while a stroke is being drawn
  #connection;
  #slider = byId("speed");
  #stepping = false;
  #dueAt = 0;
  #doubledStep = 1n;

  constructor(connection) {
    this.#connection = connection;
    this.#slider.max = SPEEDS.length - 1;
    this.#slider.value = RATES.indexOf(FIRST_RATE);
    this.#slider.addEventListener("input", () => this.changeSpeed(0));
    this.changeSpeed(0);
    connection.on("closed", () => this.stop());
    this.#tick();
  }

  start() {
    if (this.running || this.#connection.closed) return;
    this.running = true;
    this.#dueAt = 0;
    this.#doubledStep = 1n;
    this.#light();
  }

  /** End the run, and any jump or other long job too. */
  stop() {
    this.running = false;
    this.#connection.tell("stop");
    this.#light();
  }

  /** End the run, but let other commands finish. */
  pause() {
    if (this.running) this.stop();
  }

  changeSpeed(notches) {
    this.#slider.valueAsNumber += notches;
    this.#slider.setAttribute("aria-valuetext", this.#speed.text);
    setText("pace", this.#speed.text);
    this.#dueAt = Math.min(this.#dueAt, performance.now() + 1000 / this.#speed.rate);
    this.#doubledStep = 1n;
  }

  get #speed() {
    return SPEEDS[this.#slider.valueAsNumber];
  }

  #tick() {
    requestAnimationFrame(() => this.#tick());
    this.#stepIfDue();
  }

  async #stepIfDue() {
    const now = performance.now();
    const waiting = this.held || this.#stepping || document.hidden || now < this.#dueAt;
    if (!this.running || waiting) return;
    const interval = 1000 / this.#speed.rate;
    this.#dueAt = this.#dueAt ? Math.max(now, this.#dueAt + interval) : now + interval;
    const by = this.#speed.step ?? this.#doubledStep;
    if (!this.#speed.step) this.#doubledStep *= 2n;
    this.#stepping = true;
    const reply = await this.#connection.ask("step", { by: [String(by)] });
    this.#stepping = false;
    if (reply.error) {
      this.stop();
      report(reply);
    }
    this.#stepIfDue(); // a run that is behind does not also wait for the next repaint
  }

  #light() {
    byId("start").classList.toggle("lit", !this.running);
    byId("stop").classList.toggle("lit", this.running);
  }
}
