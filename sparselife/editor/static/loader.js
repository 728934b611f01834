// Imports modules that have no server. bundle.py puts FILES above this: the text of each.

const addresses = new Map();

/** A module's address, with its imports of its neighbours turned into theirs. */
function addressOf(name) {
  if (!addresses.has(name)) {
    const link = (_, other) => `from "${addressOf(other)}"`;
    const linked = FILES[name].replace(/from "\.\/(.+?)"/g, link);
    addresses.set(name, URL.createObjectURL(new Blob([linked], { type: "text/javascript" })));
  }
  return addresses.get(name);
}

const load = (name) => import(addressOf(name));
