// The world's shape, width, height and rule.

import { byId, onSubmit } from "./dom.js";
import { markField, note, report } from "./notices.js";

const FIELDS = ["rule", "shape", "width", "height"];
const CHECKED_FIELDS = ["rule", "width", "height"];

export function setUpWorldForm(connection) {
  let current = {};

  function show(names) {
    for (const name of names) {
      byId(name).value = current[name];
      if (CHECKED_FIELDS.includes(name)) markField(name);
    }
  }

  const values = () => Object.fromEntries(FIELDS.map((name) => [name, byId(name).value]));

  async function apply(changed) {
    // Choosing a shape replaces a grid that was written into the rule.
    if (changed === "shape") byId("rule").value = byId("rule").value.split(":")[0];
    const sent = values();
    const reply = await connection.ask("rule", sent);
    for (const name of CHECKED_FIELDS) markField(name, reply.faults?.[name]);
    if (!report(reply) || reply.faults) return;
    show(Object.keys(current).filter((name) => byId(name).value === sent[name]));
    if (current.shape === "unbounded" && ["width", "height"].includes(changed)) {
      note("Choose a walled board or a torus to use that size.");
    }
  }

  // Only what the server changed is written, since the user may be typing in another field.
  connection.on("frame", ({ form }) => {
    const changed = Object.keys(form).filter((name) => form[name] !== current[name]);
    current = form;
    show(changed);
  });
  byId("world").addEventListener("change", ({ target }) => apply(target.id));
  onSubmit("world", apply);
}
