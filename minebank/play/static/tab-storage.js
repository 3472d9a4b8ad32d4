// Values that outlive a reload of this tab. A browser may forbid the storage; then none do.

/** @param {string} key @param {unknown} value */
export function keep(key, value) {
  try {
    sessionStorage.setItem(`minebank-${key}`, JSON.stringify(value));
  } catch {
    // The game works without it.
  }
}

/** @param {string} key @returns {any} what was kept, or null */
export function kept(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`minebank-${key}`) ?? "null");
  } catch {
    return null;
  }
}
