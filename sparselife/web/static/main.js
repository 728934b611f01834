// Puts the page together. The server computes every generation; the page asks and draws.

import { byId, onClick, onSubmit } from "./dom.js";
import { setUpFacts } from "./facts.js";
import { setUpFiles } from "./files.js";
import { listenToKeys } from "./keyboard.js";
import { hush, note, report, watch } from "./notices.js";
import { Pen } from "./pen.js";
import { Pointers } from "./pointers.js";
import { Runner } from "./runner.js";
import { Connection } from "./socket.js";
import { Viewer } from "./viewer.js";
import { setUpWorldForm } from "./world-form.js";

const connection = new Connection();
const viewer = new Viewer(connection);
const runner = new Runner(connection);
const pen = new Pen(connection, viewer, runner);

/** For commands that add up when repeated. */
async function afterOthers(command, fields) {
  runner.pause();
  hush();
  report(await connection.ask(command, fields));
}

/** For commands that make whatever is under way pointless. */
async function instead(command, fields, field) {
  runner.stop();
  hush();
  const reply = await connection.ask(command, fields);
  report(reply, field);
  return reply;
}

async function startAfresh(command, fields) {
  await instead(command, fields);
  viewer.reveal();
}

// By the id of the button.
const actions = {
  start: () => runner.start(),
  stop: () => runner.stop(),
  step: () => afterOthers("step", { by: [1] }),
  back: () => afterOthers("back"),
  reset: () => startAfresh("reset"),
  clear: () => startAfresh("clear"),
  random: () => startAfresh("random", { view: viewer.camera.visibleCells().map(String) }),
  fit: () => viewer.fit(),
  follow: () => (viewer.following = !viewer.following),
  "zoom-in": () => viewer.zoom(1),
  "zoom-out": () => viewer.zoom(-1),
};
for (const [id, action] of Object.entries(actions)) onClick(id, action);

onSubmit("jump", async () => {
  const reply = await instead("go", { generation: byId("target").value }, "target");
  if (reply.stopped) note("The jump was stopped on the way.");
});

watch(connection);
setUpFacts(connection);
setUpFiles(connection, viewer, runner);
setUpWorldForm(connection);
new Pointers(viewer, pen);
listenToKeys({ actions, viewer, runner, pen });
