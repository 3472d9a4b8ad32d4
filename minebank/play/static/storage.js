// What outlives a reload, or a visit. A browser may forbid the storage; then it lasts until the page closes.

// Games under different paths of one host share its storage.
const PREFIX = `minebank ${new URL("..", import.meta.url).pathname} `;

/** @param {() => Storage} storage */
function store(storage) {
  /** @type {Map<string, unknown>} */
  const unstored = new Map();
  return {
    /** @param {string} key @returns {any} what was set, or null */
    get(key) {
      try {
        return unstored.get(key) ?? JSON.parse(storage().getItem(PREFIX + key) ?? "null");
      } catch {
        return null;
      }
    },
    /** Return whether it will last. @param {string} key @param {unknown} value */
    set(key, value) {
      try {
        storage().setItem(PREFIX + key, JSON.stringify(value));
        unstored.delete(key);
        return true;
      } catch {
        unstored.set(key, value);
        return false;
      }
    },
  };
}

export const inBrowser = store(() => localStorage);
export const inTab = store(() => sessionStorage);
