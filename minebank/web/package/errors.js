// The errors that minebank throws on purpose, and the checks that most arguments go through.

export class MinebankError extends Error {
  name = "MinebankError";
}

export class BadInputError extends MinebankError {
  name = "BadInputError";
}

export class JobFailedError extends MinebankError {
  name = "JobFailedError";
}

/** @param {string} message @returns {never} */
export function refuse(message) {
  throw new BadInputError(message);
}

/** @param {unknown} value */
export const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

/** @param {unknown} value */
export function shown(value, most = 60) {
  try {
    const text = typeof value === "number" ? String(value) : JSON.stringify(value);
    return (text ?? String(value)).slice(0, most);
  } catch {
    return `a ${typeof value}`;
  }
}

/** @param {string} what @param {any} value @param {number} low @param {number} high */
export function whole(what, value, low, high) {
  if (!Number.isInteger(value) || value < low || value > high) {
    const range = `from ${low} to ${high}`;
    throw new BadInputError(`${what} must be a whole number ${range}, not ${shown(value)}`);
  }
  return Number(value);
}

/** Return a word's place among the known ones.
 * @param {string} what @param {any} value @param {readonly string[]} known */
export function choice(what, value, known) {
  if (!known.includes(value)) {
    throw new BadInputError(`unknown ${what} ${shown(value)}; choose from ${known.join(", ")}`);
  }
  return known.indexOf(value);
}

/** @template T @param {T} value */
export function checkObject(value, what = "the options") {
  if (isObject(value)) return value;
  throw new BadInputError(`${what} must be an object, not ${shown(value)}`);
}

/** @param {unknown} value */
export function checkAddress(value, what = "an address") {
  if (typeof value === "string" || value instanceof URL) return String(value);
  throw new BadInputError(`${what} must be a URL or a path, not ${shown(value)}`);
}

/** Refuse a misspelt option, which would otherwise do nothing. Return those that are set.
 * @template {object} T @param {T} options @param {readonly string[]} known @returns {T} */
export function checkOptions(options, known) {
  const given = /** @type {T} */ ({});
  for (const key of /** @type {(keyof T & string)[]} */ (Object.keys(checkObject(options)))) {
    choice("option", key, known);
    if (options[key] !== undefined && options[key] !== null) given[key] = options[key];
  }
  return given;
}
