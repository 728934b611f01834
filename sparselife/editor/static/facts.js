// What the editor says of the world: its name, its counters and, on request, its identity.

import { element } from "./dom.js";
import { spellBox } from "./wire.js";

const LONGEST_SHORT_NUMBER = 6; // digits
const LONGEST_LARGE_NUMBER = 11;
const LONGEST_UNCOUNTED = 15;

function grouped(digits) {
  return digits.split(/(?=(?:\d{3})+$)/);
}

export function setUpFacts({ command, dom, link, selection }, onName) {
  function showNumber(id, digits) {
    const counter = dom.byId(id);
    if (counter.textContent === digits) return;
    counter.replaceChildren(...grouped(digits).map((group) => element("span", group)));
    counter.classList.toggle("large", digits.length > LONGEST_SHORT_NUMBER);
    counter.classList.toggle("long", digits.length > LONGEST_LARGE_NUMBER);
    // A number that scrolls must not pass for just the digits that show.
    const length = digits.length > LONGEST_UNCOUNTED ? `(${digits.length} digits)` : "";
    dom.setText(`${id}-length`, length);
  }

  function showIdentity(facts, more) {
    const rows = ([term, value]) => [element("dt", term), element("dd", value)];
    dom.byId("identity").replaceChildren(...facts.flatMap(rows));
    dom.byId("infobox").replaceChildren(...more.flatMap(rows));
    dom.byId("more").hidden = !more.length;
  }

  link.on("frame", ({ generation, population, labels }) => {
    showNumber("generation", generation);
    showNumber("population", population);
    if (!labels) return;
    onName(labels.name);
    dom.setText("name", labels.name || "Untitled");
    dom.byId("name").title = labels.name;
    dom.setText("author", labels.author);
    dom.setText("comments", labels.comments);
    showIdentity([], []);
  });

  selection.watch(() => showIdentity([], []));

  return {
    async identify() {
      const { box } = selection;
      showIdentity([], []);
      const reply = await command("identify", { box: spellBox(box) });
      if (!reply || selection.box !== box) return;
      // The answer stays up while the world runs on, so it says which moment it is about.
      const when = `generation ${grouped(link.frame.generation).join(",")}`;
      const subject = box ? ["Selected", `at ${when}`] : ["As of", when];
      showIdentity([["Kind", reply.title], ...reply.facts, subject], reply.more);
      dom.byId("about").scrollTop = 0;
      dom.byId("about").scrollIntoView({ block: "nearest" });
    },
  };
}
