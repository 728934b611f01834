// The connection to this tab's world. The format of a message is described in messages.py.

const LENGTH_BYTES = 4;

function pack(header, payload) {
  const text = new TextEncoder().encode(JSON.stringify(header));
  const bytes = new Uint8Array(LENGTH_BYTES + text.length + payload.length);
  new DataView(bytes.buffer).setUint32(0, text.length);
  bytes.set(text, LENGTH_BYTES);
  bytes.set(payload, LENGTH_BYTES + text.length);
  return bytes;
}

function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, LENGTH_BYTES, length)));
  return { ...header, payload: new Uint8Array(buffer, LENGTH_BYTES + length) };
}

/** Announces each message from the server by its kind, and its own "busy" and "closed". */
export class Connection {
  limits = {};
  #socket = new WebSocket(`ws://${location.host}/_page/socket`);
  #listeners = new Map();
  #unsent = [];
  #unanswered = new Map();
  #lastId = 0;
  #farewell = "";

  constructor() {
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => this.#unsent.splice(0).forEach((bytes) => this.#socket.send(bytes));
    this.#socket.onmessage = ({ data }) => {
      const message = unpack(data);
      this.#announce(message.kind, message);
    };
    this.#socket.onclose = ({ reason }) => {
      for (const id of this.#unanswered.keys()) this.#settle({ id, stopped: true });
      this.#announce("closed", this.#farewell || reason);
    };
    this.on("hello", ({ limits }) => (this.limits = limits));
    this.on("reply", (reply) => this.#settle(reply));
    this.on("farewell", ({ reason }) => (this.#farewell = reason));
  }

  get busy() {
    return this.#unanswered.size > 0;
  }

  get closed() {
    return this.#socket.readyState > WebSocket.OPEN;
  }

  on(kind, listener) {
    this.#listeners.set(kind, [...(this.#listeners.get(kind) ?? []), listener]);
  }

  /** Send a message that gets no reply. */
  tell(name, fields = {}, payload = []) {
    const bytes = pack({ ...fields, do: name }, payload);
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#unsent.push(bytes);
    else if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(bytes);
  }

  /** Send a command. Its reply comes after the frame that shows what it did. */
  async ask(name, fields = {}, payload = []) {
    if (this.closed) return { stopped: true };
    if (this.#unanswered.size >= this.limits.waitingCommands) {
      return { error: "the server is still busy; Stop ends what it is doing" };
    }
    const id = ++this.#lastId;
    const reply = new Promise((resolve) => this.#unanswered.set(id, resolve));
    this.tell(name, { ...fields, id }, payload);
    this.#announce("busy");
    return reply;
  }

  #settle(reply) {
    this.#unanswered.get(reply.id)(reply);
    this.#unanswered.delete(reply.id);
    this.#announce("busy");
  }

  #announce(kind, detail) {
    for (const listener of this.#listeners.get(kind) ?? []) listener(detail);
  }
}
