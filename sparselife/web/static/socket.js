// The editor's transport to the server: a WebSocket that reconnects by itself.

import { unpack } from "../editor/wire.js";
import { tabStorage } from "../editor/storage.js";

const RETRY_AFTER = 700; // milliseconds
const SERVER_GONE =
  "The server has gone. The page will go on when it is back, and Download gives its last copy.";

export function socketTransport() {
  const storage = tabStorage("tab");
  let token = storage.load() ?? ""; // by which the server knows this tab's world
  let socket;

  function listen(listeners) {
    socket = new WebSocket(`ws://${location.host}/_page/socket?tab=${token}`);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      const message = unpack(new Uint8Array(data));
      if (message.kind !== "tab") return listeners.received(message);
      token = message.token;
      storage.save(token);
      listeners.opened();
    };
    socket.onclose = ({ reason }) => {
      listeners.closed(reason || SERVER_GONE);
      setTimeout(() => listen(listeners), RETRY_AFTER);
    };
  }

  return { listen, send: (bytes) => socket.send(bytes) };
}
