// Start, Stop, the speed and jumps. The controller keeps the time.

const LONG_JUMP = 300; // milliseconds

export class Runner {
  #editor;
  #slider;
  #speeds = [];
  #running = false; // as last asked for, so that two quick presses of Space start and stop

  constructor(editor) {
    const { dom, link } = (this.#editor = editor);
    this.#slider = dom.byId("speed");
    this.#slider.addEventListener("input", () => this.changeSpeed(0));
    link.on("frame", (frame) => link.hasUnsent || this.#show(frame.running, frame.busy));
    link.on("closed", () => this.#show(false, false));
    dom.onSubmit("jump", () => this.#jump());
  }

  /** Whether Stop has anything to do. */
  get isActive() {
    return this.#running || Boolean(this.#editor.link.frame?.busy);
  }

  offer(speeds) {
    this.#speeds = speeds;
    this.#slider.max = speeds.length - 1;
    this.#slider.value = this.#editor.link.frame.speed;
    this.#showSpeed();
  }

  start() {
    this.#running = true;
    this.#editor.command("start");
  }

  /** End the run, and any jump or other long job too. */
  stop() {
    const { link } = this.#editor;
    this.#running = false;
    if (link.stalled) link.dropUnsent();
    link.ask("stop");
  }

  changeSpeed(notches) {
    this.#slider.valueAsNumber += notches;
    this.#showSpeed();
    this.#editor.link.ask("speed", { speed: this.#slider.valueAsNumber });
  }

  async #jump() {
    const { dom, link, notices, viewer } = this.#editor;
    notices.hush();
    const asked = link.ask("go", { target: dom.byId("target").value });
    // A long jump is watched as it goes. A mistake is told at once, beside the field.
    const showing = setTimeout(() => viewer.bringIntoView(), LONG_JUMP);
    const reply = await asked;
    clearTimeout(showing);
    notices.report(reply, "target");
    if (!reply.error) viewer.bringIntoView();
    if (reply.stopped && link.online) notices.note("The jump was stopped on the way.");
  }

  #showSpeed() {
    const text = this.#speeds[this.#slider.valueAsNumber] ?? "";
    this.#slider.setAttribute("aria-valuetext", text);
    this.#editor.dom.setText("pace", text);
  }

  #show(running, busy) {
    this.#running = running;
    this.#editor.dom.byId("start").classList.toggle("lit", !running && !busy);
    this.#editor.dom.byId("stop").classList.toggle("lit", running || busy);
  }
}
