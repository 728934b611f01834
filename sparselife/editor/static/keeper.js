// The browser's copy of the world, from which a lost controller is restored.
//
// A storage has `load()`, and `save(kept)`, which returns whether there was room. It may have a
// `first` world, for when nothing is stored.

export class Keeper {
  kept; // { name, generation, text, start, isBehind }, or undefined
  isNew; // whether this tab has had no world before
  #editor;
  #isStored = true;
  #wasBehind;

  constructor(editor, storage) {
    this.#editor = editor;
    const stored = storage?.load();
    [this.kept, this.isNew] = [stored ?? storage?.first, !stored];
    this.#wasBehind = this.kept?.isBehind && this.kept;
    const save = (kept) => {
      this.kept = kept;
      this.#isStored = storage?.save(kept) ?? false;
    };
    editor.link.on("copy", ({ name, generation, text, start }) => {
      save(text ? { name, generation, text, start } : { ...this.kept, isBehind: true });
    });
    editor.link.on("frame", ({ copied }) => {
      if (!copied && !this.kept?.isBehind) save({ ...this.kept, isBehind: true });
    });
    editor.link.on("closed", () => (this.#wasBehind = this.kept?.isBehind && this.kept));
  }

  /** Whether the world as it is now would outlast the controller. */
  get isKept() {
    return this.#isStored && !this.kept?.isBehind;
  }

  /** Say so if the copy that was just used is older than what was on screen. */
  tellIfBehind(kept = this.#wasBehind) {
    if (!kept?.isBehind) return;
    this.#editor.notices.warn(
      `The last copy that the browser could keep is ${kept.name}, at generation ` +
        `${kept.generation}. Later changes are not in it.`,
    );
  }
}
