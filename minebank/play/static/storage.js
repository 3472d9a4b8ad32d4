// What outlives a reload, or a visit. A browser may forbid the storage; then it lasts until the page closes.

// Games under different paths of one host share its storage.
export const PATH = new URL("..", import.meta.url).pathname;
let prefix = `minebank ${PATH} `;

/** Store under a name, which stays when the path changes. @param {string} name */
export function storeUnder(name) {
  prefix = `minebank ${JSON.stringify(name)} `;
}

/** @param {() => Storage} storage @param {string} key */
function read(storage, key) {
  try {
    return JSON.parse(storage().getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {() => Storage} storage */
function store(storage) {
  /** @type {Map<string, unknown>} */
  const unstored = new Map();
  return {
    /** @param {string} key @returns {any} what was set, or null */
    get: (key) => (unstored.has(key) ? unstored.get(key) : read(storage, prefix + key)),
    /** Return whether it will last. Null removes the key. @param {string} key @param {unknown} value */
    set(key, value) {
      try {
        if (value === null) storage().removeItem(prefix + key);
        else storage().setItem(prefix + key, JSON.stringify(value));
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

/** Return the keys and values that each game with no name has stored on this host, by its path. */
export function storedByPath() {
  /** @type {Map<string, Map<string, unknown>>} */
  const found = new Map();
  try {
    for (const whole of Object.keys(localStorage)) {
      const [, path, key] = /^minebank (\/\S*) (.*)$/s.exec(whole) ?? [];
      const value = path && read(() => localStorage, whole);
      if (value) found.set(path, (found.get(path) ?? new Map()).set(key, value));
    }
  } catch {} // forbidden, so there is nothing
  return found;
}
