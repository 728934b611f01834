// Puts the editor together. The controller computes every generation; this asks and draws.
//
// It listens only to its own elements, so a document may hold several, among other things.

import { setUpCatalogue } from "./catalogue.js";
import { setUpClipboard } from "./clipboard.js";
import { setUpControls } from "./controls.js";
import { Dom } from "./dom.js";
import { setUpFacts } from "./facts.js";
import { Files } from "./files.js";
import { Floating } from "./floating.js";
import { setUpGraph } from "./graph.js";
import { setUpGuards } from "./guards.js";
import { Keeper } from "./keeper.js";
import { listenToKeys } from "./keyboard.js";
import { setUpLabels } from "./labels.js";
import { Link } from "./link.js";
import { MARKUP } from "./markup.js";
import { Notices } from "./notices.js";
import { Picker } from "./picker.js";
import { Pointers } from "./pointers.js";
import { Recents } from "./recents.js";
import { Runner } from "./runner.js";
import { Selection } from "./selection.js";
import { Tools } from "./tools.js";
import { Viewer } from "./viewer.js";
import { setUpWorldForm } from "./world-form.js";

/**
 * Fill an element with an editor. The caller supplies the style sheets.
 *
 * `transport` is described in link.js, and `storage`, which is optional, in keeper.js.
 */
export function mount(root, { transport, storage, isEmbedded = false, onName = () => {} }) {
  root.classList.add("editor");
  root.classList.toggle("embedded", isEmbedded);
  root.tabIndex = -1; // so that a click on any part of it gives it the keys
  root.innerHTML = MARKUP;

  const [dom, link] = [new Dom(root), new Link(transport)];
  const editor = { dom, link, isEmbedded, limits: {} };
  editor.notices = new Notices(editor);
  /** Send what the user asked for, and show what came of it. The reply, or null if it failed. */
  editor.command = async (name, fields, { payload, field } = {}) => {
    editor.notices.hush();
    const reply = await link.ask(name, fields, payload);
    return editor.notices.report(reply, field) ? reply : null;
  };
  editor.worldForm = setUpWorldForm(editor);
  setUpGuards(editor); // before the listeners from which it holds events back
  editor.viewer = new Viewer(editor);
  editor.runner = new Runner(editor);
  editor.keeper = new Keeper(editor, storage);
  editor.files = new Files(editor);
  editor.recents = new Recents(editor);
  editor.selection = new Selection(editor);
  editor.floating = new Floating(editor);
  editor.tools = new Tools(editor);
  editor.picker = new Picker(editor);
  new Pointers(editor);
  setUpGraph(editor);
  const actions = setUpControls(editor, {
    ...setUpFacts(editor, onName),
    ...setUpLabels(editor),
    ...setUpClipboard(editor),
    ...setUpCatalogue(editor),
  });
  listenToKeys(editor, actions);

  let isFirstVisit = editor.keeper.isNew;
  link.on("opened", async () => {
    const hello = await link.ask("hello", editor.keeper.kept);
    if (hello.stopped) return;
    editor.limits = hello.limits;
    editor.runner.offer(hello.speeds);
    editor.notices.report(hello);
    if (hello.restored) editor.keeper.tellIfBehind();
    if (isFirstVisit) editor.recents.offer();
    isFirstVisit = false;
  });
  link.connect();

  return {
    focus: () => dom.focusCanvas(),
    isKept: () => editor.keeper.isKept && editor.recents.isStored,
    setDark(isDark) {
      root.classList.toggle("dark", isDark);
      editor.viewer.recolour();
    },
    unmount() {
      link.close();
      editor.viewer.disconnect();
    },
  };
}
