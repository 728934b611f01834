// The conversation with the controller: one message at a time, each answered by a frame.
//
// A transport has `send(bytes)` and `listen({ opened, received, changed, closed })`. It unpacks
// what it receives, and calls `changed` if someone else has changed the world.

import { pack, readBox } from "./wire.js";

export const STALLED_AFTER = 2000; // milliseconds without an answer
const RECHECK_AFTER = 100; // while a run is held or hidden

/** Announces each message by its kind, and its own "opened", "closed" and "status". */
export class Link {
  online = false;
  frame = null;
  held = false; // a run waits while a pointer is at work
  view = () => ({}); // the fields that tell the controller what is on screen
  #transport;
  #listeners = new Map();
  #unsent = [];
  #unanswered = new Map();
  #replies = [];
  #sent = null; // the message that awaits its frame
  #lastId = Math.floor(Math.random() * 2 ** 40); // other views may share the controller
  #epoch = null;
  #tickIsDue = false;
  #viewIsStale = false;
  #timer;

  constructor(transport) {
    this.#transport = transport;
    this.on("reply", (reply) => this.#replies.push(reply));
  }

  connect() {
    this.#transport.listen({
      opened: () => {
        [this.online, this.#epoch] = [true, null];
        this.#announce("opened");
      },
      received: (message) => this.#receive(message),
      changed: () => this.look(),
      closed: (reason) => this.close(reason),
    });
  }

  /** Whether the screen has yet to show the answer to something that the user did. */
  get busy() {
    const looking = this.#viewIsStale || this.#sent?.name === "look";
    return this.online && (this.#unanswered.size > 0 || looking);
  }

  get hasUnsent() {
    return this.#unsent.length > 0;
  }

  get stalled() {
    return this.#sent !== null && performance.now() - this.#sent.at > STALLED_AFTER;
  }

  on(kind, listener) {
    this.#listeners.set(kind, [...(this.#listeners.get(kind) ?? []), listener]);
  }

  /** Send a command. Its reply comes after the frame that shows what it did. */
  async ask(name, fields = {}, payload = []) {
    if (!this.online) return { stopped: true };
    const id = ++this.#lastId;
    const reply = new Promise((resolve) => this.#unanswered.set(id, resolve));
    this.#unsent.push({ name, id, fields, payload });
    this.#sendNext();
    return reply;
  }

  /** Ask for a new frame. However often this is called, only the latest view is drawn. */
  look() {
    this.#viewIsStale = true;
    this.#sendNext();
  }

  dropUnsent() {
    for (const { id } of this.#unsent.splice(0)) this.#settle({ id, stopped: true });
  }

  close(reason) {
    [this.online, this.#sent, this.#unsent, this.#replies] = [false, null, [], []];
    clearTimeout(this.#timer);
    for (const id of this.#unanswered.keys()) this.#settle({ id, stopped: true });
    this.#announce("closed", reason);
    this.#announce("status");
  }

  #sendNext() {
    const isWanted = this.#unsent.length || this.#tickIsDue || this.#viewIsStale;
    if (this.online && !this.#sent && isWanted) {
      const next = this.#unsent.shift() ?? { name: this.#tickIsDue ? "tick" : "look" };
      this.#sent = { name: next.name, at: performance.now() };
      this.#tickIsDue = this.#viewIsStale = false;
      clearTimeout(this.#timer);
      const header = { ...next.fields, ...this.view(), id: next.id, epoch: this.#epoch };
      this.#transport.send(pack({ ...header, do: next.name }, next.payload));
    }
    this.#announce("status");
  }

  #receive(message) {
    if (message.kind !== "frame") return this.#announce(message.kind, message);
    const [bounds, board, pixels] = [message.bounds, message.board, message.pixels].map(readBox);
    const [before, frame] = [this.frame, { ...message, bounds, board, pixels }];
    [this.frame, this.#epoch] = [frame, frame.epoch];
    this.#announce("frame", frame, before);
    for (const reply of this.#replies.splice(0)) this.#settle(reply);
    // Another view may have been handed the reply to a job.
    const unsent = new Set(this.#unsent.map(({ id }) => id));
    for (const id of frame.busy ? [] : this.#unanswered.keys()) {
      if (!unsent.has(id)) this.#settle({ id, stopped: true });
    }
    this.#sent = null;
    if (frame.wait !== null) this.#tickAfter(frame.wait * 1000);
    this.#sendNext();
  }

  #tickAfter(milliseconds) {
    const isHeld = this.frame.running && !this.frame.busy && (this.held || document.hidden);
    this.#tickIsDue = milliseconds <= 0 && !isHeld;
    if (this.#tickIsDue) return;
    const again = () => {
      this.#tickAfter(0);
      this.#sendNext();
    };
    this.#timer = setTimeout(again, isHeld ? RECHECK_AFTER : Math.ceil(milliseconds));
  }

  #settle(reply) {
    if (reply.id === null) this.#announce("failure", reply);
    this.#unanswered.get(reply.id)?.(reply);
    this.#unanswered.delete(reply.id);
  }

  #announce(kind, ...details) {
    for (const listener of this.#listeners.get(kind) ?? []) listener(...details);
  }
}
