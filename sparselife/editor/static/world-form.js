// The world's shape, width, height and rule. The form shows what is in force, or what is typed.

const FIELDS = ["rule", "shape", "width", "height"];
const SIDES = ["width", "height"];

/** A field that Tab has just selected stays selected, so that typing replaces its text. */
function setValue(field, value) {
  if (field.value === value) return;
  const wasSelected = field.selectionStart === 0 && field.selectionEnd === field.value.length;
  field.value = value;
  if (wasSelected && field.matches(":focus")) field.select();
}

export function setUpWorldForm({ command, dom, link, notices }) {
  let typing = null; // a field that holds text not yet applied
  let wentWell = Promise.resolve(true); // whether the last change left nothing to be read
  const valueOf = (name) => dom.byId(name).value;
  const differs = (name) => valueOf(name) !== link.frame.form[name];

  function show(names) {
    for (const name of names) {
      const field = dom.byId(name);
      if (field !== typing || field !== dom.focused) setValue(field, link.frame.form[name]);
    }
  }

  function send(name, fields) {
    const reply = command(name, fields);
    wentWell = reply.then((answer) => answer && !answer.warning);
    return reply;
  }

  async function applyRule() {
    if (await send("rule", { rule: valueOf("rule") })) show(["rule"]);
  }

  async function applyBoard(isNewShape) {
    const [shape, width, height] = ["shape", ...SIDES].map(valueOf);
    const isUnbounded = shape === "unbounded";
    const sides = isUnbounded && isNewShape ? { width: "", height: "" } : { width, height };
    if (!(await send("board", { shape, ...sides }))) show(["shape"]);
    else if (!isUnbounded) show(SIDES);
    else if (!isNewShape) notices.note("Choose a walled board or a torus to use that size.");
  }

  link.on("frame", ({ labels }) => labels && show(FIELDS));
  dom.byId("world").addEventListener("input", ({ target }) => (typing = target));
  dom.byId("world").addEventListener("change", ({ target }) => {
    typing = null;
    if (target.id === "rule") applyRule();
    else applyBoard(target.id === "shape");
  });
  dom.onSubmit("world", () => {
    if (link.busy) return; // with the change that came first
    if (differs("rule")) applyRule();
    else if (SIDES.some(differs)) applyBoard(false);
  });

  return {
    get hasTyped() {
      return typing !== null && typing === dom.focused && differs(typing.id);
    },
    get wentWell() {
      return wentWell;
    },
  };
}
