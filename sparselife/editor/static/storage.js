// What the browser remembers.

const VERSION = 1;

/** One value, which lasts through a reload or a visit elsewhere, but belongs to its tab. */
export function tabStorage(name) {
  const key = `sparselife ${name}`;
  return {
    load() {
      try {
        const { version, value } = JSON.parse(sessionStorage.getItem(key));
        return version === VERSION ? value : undefined;
      } catch {
        return undefined; // nothing is stored, or the browser forbids storage
      }
    },
    save(value) {
      try {
        sessionStorage.setItem(key, JSON.stringify({ version: VERSION, value }));
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** Worlds by their `id`, which all tabs share. Each method gives a promise, which may be broken. */
export function worldStore() {
  const opened = new Promise((resolve, reject) => {
    const request = indexedDB.open("sparselife", VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore("worlds", { keyPath: "id" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  opened.catch(() => {}); // whoever uses the store will hear of it

  async function ask(mode, action) {
    const transaction = (await opened).transaction("worlds", mode);
    const request = action(transaction.objectStore("worlds"));
    transaction.commit(); // at once, since the tab may be about to close
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  }

  return {
    all: () => ask("readonly", (worlds) => worlds.getAll()),
    put: (world) => ask("readwrite", (worlds) => worlds.put(world)),
    delete: (id) => ask("readwrite", (worlds) => worlds.delete(id)),
  };
}
