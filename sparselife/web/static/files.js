// Patterns in and out: the catalogue, pasted text, chosen and dropped files, and downloads.

import { byId, isField, onClick, onSubmit } from "./dom.js";
import { hush, markField, report } from "./notices.js";

const MIB = 2 ** 20;
const MILLISECONDS_TO_SAVE = 60_000;

export function setUpFiles(connection, viewer, runner) {
  async function load(command, fields, payload, field) {
    runner.stop();
    hush();
    if (!report(await connection.ask(command, fields, payload), field)) return;
    markField("text");
    viewer.fit();
    viewer.canvas.scrollIntoView({ block: "nearest" });
  }

  function fits(name, size, field) {
    const limit = connection.limits.uploadBytes;
    const error = `${name} is over the page's limit of ${limit / MIB} MiB`;
    return !(size > limit) || report({ error }, field);
  }

  function uploadText(text, field) {
    const [name, bytes] = ["the pasted text", new TextEncoder().encode(text)];
    if (fits(name, bytes.length, field)) load("upload", { name }, bytes, field);
  }

  async function uploadFile(file, field) {
    if (!fits(file.name, file.size, field)) return;
    const content = await file.arrayBuffer().catch(() => null);
    if (content) load("upload", { name: file.name }, new Uint8Array(content), field);
    else report({ error: `${file.name} cannot be read` }, field);
  }

  function uploadTransfer(transfer) {
    const text = transfer.getData("text/plain");
    if (transfer.files.length) uploadFile(transfer.files[0]);
    else if (text) uploadText(text);
  }

  async function download() {
    const reply = await connection.ask("download");
    if (!report(reply)) return;
    const href = URL.createObjectURL(new Blob([reply.payload]));
    Object.assign(document.createElement("a"), { href, download: reply.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), MILLISECONDS_TO_SAVE);
  }

  const catalogue = byId("catalogue");
  connection.on("hello", (hello) => {
    const entries = Object.entries(hello.catalogue).sort((a, b) => a[1].localeCompare(b[1]));
    catalogue.append(...entries.map(([name, title]) => new Option(title, name)));
  });
  let picking = 0;
  catalogue.addEventListener("change", async () => {
    if (!catalogue.value) return;
    picking++;
    await load("pick", { name: catalogue.value });
    picking--;
  });
  // Once the world is something else, the same pattern can be picked again.
  connection.on("label", () => {
    if (!picking) catalogue.value = "";
  });

  onSubmit("paste", () => {
    const text = byId("text").value;
    if (text.trim()) uploadText(text, "text");
    else markField("text", "Paste a pattern here first.");
  });
  onClick("download", download);
  onClick("open", () => byId("file").click());
  byId("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await uploadFile(target.files[0], "text");
    target.value = "";
  });

  addEventListener("paste", (event) => {
    if (!isField(event.target)) uploadTransfer(event.clipboardData);
  });
  const showDropping = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    showDropping(true);
  });
  addEventListener("dragleave", () => showDropping(false));
  addEventListener("drop", (event) => {
    showDropping(false);
    if (isField(event.target) && !event.dataTransfer.files.length) return;
    event.preventDefault();
    uploadTransfer(event.dataTransfer);
  });
}
