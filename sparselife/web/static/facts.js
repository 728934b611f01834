// What the page says of the world: its name, its counters and, on request, its identity.

import { byId, element, onClick, setText } from "./dom.js";
import { report } from "./notices.js";

const LONGEST_LARGE_NUMBER = 12; // digits
const LONGEST_UNCOUNTED = 18;

function showNumber(id, digits) {
  const counter = byId(id);
  if (counter.textContent === digits) return;
  const groups = digits.split(/(?=(?:\d{3})+$)/);
  counter.replaceChildren(...groups.map((group) => element("span", group)));
  counter.classList.toggle("long", digits.length > LONGEST_LARGE_NUMBER);
  // A number that scrolls must not pass for just the digits that show.
  setText(`${id}-length`, digits.length > LONGEST_UNCOUNTED ? `(${digits.length} digits)` : "");
}

export function setUpFacts(connection) {
  const identity = byId("identity");
  let generation = "0";

  connection.on("frame", (frame) => {
    generation = frame.generation;
    showNumber("generation", frame.generation);
    showNumber("population", frame.population);
  });

  connection.on("label", ({ name, author, comments }) => {
    document.title = name ? `${name} \u2013 sparselife` : "sparselife";
    setText("name", name || "Untitled");
    setText("author", author);
    setText("comments", comments);
    identity.replaceChildren();
  });

  onClick("identify", async () => {
    identity.replaceChildren();
    const reply = await connection.ask("identify");
    if (!report(reply)) return;
    // The answer stays up while the world runs on, so it says which moment it is about.
    const facts = [["Kind", reply.title], ...reply.facts, ["As of", `generation ${generation}`]];
    identity.replaceChildren(
      ...facts.flatMap(([term, value]) => [element("dt", term), element("dd", value)]),
    );
  });
}
