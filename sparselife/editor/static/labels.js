// The sheet on which a world's name, author and comments are edited.

const FIELDS = ["name", "author", "comments"];

export function setUpLabels({ command, dom }) {
  const [dialog, field] = [dom.byId("label-sheet"), (name) => dom.byId(`new-${name}`)];
  let before = {};

  dom.onSubmit("relabel", () => {
    const changed = FIELDS.filter((name) => field(name).value !== before[name]);
    dialog.close();
    command("relabel", Object.fromEntries(changed.map((name) => [name, field(name).value])));
  });

  return {
    async labels() {
      const labels = await command("labels"); // whole, whereas a frame's may be cut short
      if (!labels || dialog.open) return;
      for (const name of FIELDS) field(name).value = labels[name];
      before = Object.fromEntries(FIELDS.map((name) => [name, field(name).value]));
      dialog.showModal();
    },
  };
}
