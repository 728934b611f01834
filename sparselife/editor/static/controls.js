// What each button does, and whether it can be used now.

export function setUpControls(editor, others) {
  const { command, dom, files, floating, link, picker, runner, selection, tools, viewer } = editor;
  const { camera } = viewer;

  async function goElsewhere(name, fields) {
    if (!(await command(name, fields))) return;
    selection.set(null);
    viewer.reveal();
  }

  function selectAll() {
    floating.cancel();
    tools.choose("select");
    selection.set(link.frame.bounds);
  }

  // By the id of the button.
  const actions = {
    ...others,
    start: () => runner.start(),
    stop: () => runner.stop(),
    step: () => command("step"),
    back: () => goElsewhere("back"),
    undo: () => goElsewhere("undo"),
    redo: () => goElsewhere("redo"),
    reset: () => goElsewhere("reset"),
    clear: () => goElsewhere("clear"),
    random: () => goElsewhere("random", { area: camera.visibleCells(), state: picker.state }),
    fit: () => viewer.fit(),
    follow: () => viewer.toggleFollowing(),
    "zoom-in": () => viewer.zoom(1),
    "zoom-out": () => viewer.zoom(-1),
    download: () => files.download(),
    recent: () => editor.recents.show(),
    open: () => dom.byId("file").click(),
    "select-all": selectAll,
    delete: () => selection.command("delete"),
    "turn-left": () => tools.subject?.turn("left"),
    "turn-right": () => tools.subject?.turn("right"),
    "flip-x": () => tools.subject?.turn("x"),
    "flip-y": () => tools.subject?.turn("y"),
    put: () => floating.place(),
    cancel: () => floating.cancel(),
  };
  for (const [id, action] of Object.entries(actions)) {
    dom.byId(id).addEventListener("click", (event) => {
      if (event.currentTarget.ariaDisabled !== "true") action();
    });
  }

  // A control that was used by pointer gives the keys back, or Space would press it again.
  let isPointing = false;
  dom.root.addEventListener("pointerdown", () => (isPointing = true), { capture: true });
  dom.root.addEventListener("keydown", () => (isPointing = false), { capture: true });
  const giveKeysBack = ({ target }) => {
    if (isPointing && target.closest("button, summary")) dom.focusCanvas();
  };
  dom.root.addEventListener("click", giveKeysBack, { capture: true });

  for (const sheet of dom.all("dialog")) {
    sheet.querySelector(".shut").addEventListener("click", () => sheet.close());
    // A click outside closes it, unless that would throw typing away.
    sheet.addEventListener("click", ({ target }) => {
      if (target === sheet && !sheet.querySelector("textarea")) sheet.close();
    });
  }

  const controls = dom.all(":is(button, input, select, textarea):not([data-offline], dialog *)");
  function enable() {
    const { hasPast, hasFuture, busy, form } = link.frame ?? {};
    for (const control of controls) {
      const isUnused = form?.shape === "other" && ["width", "height"].includes(control.id);
      const disabled = !(link.online && link.frame) || isUnused;
      if (disabled && control === dom.focused) dom.focusCanvas();
      if (control.disabled !== disabled) control.disabled = disabled;
    }
    const canGoBack = hasPast || busy; // a jump is recorded once it ends
    dom.allow({ back: canGoBack, undo: canGoBack, redo: hasFuture });
  }
  for (const kind of ["frame", "closed"]) link.on(kind, enable);
  enable();
  return actions;
}
