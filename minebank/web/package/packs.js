// Loading what minebank exports as JSON or JSON Lines: packs, campaigns, dailies and nightly folders.

/** @import { Address, Night, NightlyOptions, PackBoard, Square } from "./index.js" */
import { layoutOf } from "./boards.js";
import { BadInputError, checkAddress, checkOptions, choice, shown } from "./errors.js";
import { squareAt } from "./grid.js";
import { readBytes } from "./host.js";

/** @type {Square[][]} by width and place. Boards share them, or a bank would hold millions */
const squares = [];

/** @param {Address} folder @param {string} name */
function inside(folder, name) {
  const text = checkAddress(folder);
  const isUrl = globalThis.location || /^\w{2,}:/.test(text);
  if (!isUrl) return `${text || "."}/${name}`;
  const path = name.split("/").map(encodeURIComponent).join("/");
  return text.replace(/^([^?#]*?)\/?([?#]|$)/, (_, head, tail) => `${text ? head : "."}/${path}${tail}`);
}

/** Return a file's JSON values: one, or one for each line. @param {Address} address @returns {Promise<any[]>} */
async function read(address) {
  const text = new TextDecoder().decode(await readBytes(checkAddress(address)));
  try {
    return [JSON.parse(text)];
  } catch {
    return text.split("\n").flatMap((line, index) => {
      try {
        return line.trim() ? [JSON.parse(line)] : [];
      } catch {
        const cure = "the package reads what minebank export --format json or jsonl writes";
        throw new BadInputError(`${address} is not JSON, nor is its line ${index + 1}; ${cure}`);
      }
    });
  }
}

/** @param {Address} address @returns {Promise<PackBoard[]>} */
export async function loadPack(address) {
  return (await read(address)).flat().map((board, index) => {
    try {
      const { grid: { width, json }, layout } = layoutOf(board);
      const known = (squares[width] ??= []);
      /** @type {Square[]} */
      const mines = [];
      layout.forEach((mine, at) => mine && mines.push((known[at] ??= Object.freeze(squareAt(at, width)))));
      return { ...board, mines, ...(json && { grid: json }) };
    } catch (error) {
      throw new BadInputError(`${address}, board ${index + 1}: ${/** @type {Error} */ (error).message}`);
    }
  });
}

/** @param {Address} folder */
export async function loadCampaign(folder) {
  return loadPack(/\.json$/.test(checkAddress(folder)) ? folder : inside(folder, "levels.json"));
}

/** @param {Address} folder @param {string | Date} date */
export async function loadDaily(folder, date = new Date()) {
  const local = date instanceof Date && new Date(+date - 60_000 * date.getTimezoneOffset());
  const day = local ? local.toJSON()?.slice(0, 10) : String(date);
  if (!/^\d{4}-\d\d-\d\d$/.test(day)) {
    throw new BadInputError(`the date must be a Date, or such as "2031-03-01", not ${shown(date)}`);
  }
  const [board] = await loadPack(inside(folder, `${day}.json`));
  if (!board) throw new BadInputError(`${folder} has no board for ${day}`);
  return board;
}

/** @param {Square} start */
function nameOf(start) {
  if (Array.isArray(start) && start.length === 2 && start.every(Number.isInteger)) return start.join("-");
  throw new BadInputError(`the start must be two whole numbers [x, y], not ${shown(start)}`);
}

/** @param {Address} folder @param {Square} start */
export async function loadStart(folder, start) {
  const [json, lines] = ["json", "jsonl"].map((form) => inside(folder, `${nameOf(start)}.${form}`));
  return loadPack(json).catch((error) => {
    if (!error.cause) throw error; // it was there, and is damaged
    return loadPack(lines).catch((other) => Promise.reject(other.cause ? error : other));
  }).catch((error) => lacking(error, start, json));
}

/** A start with no boards, such as a gap, has no file. @param {any} error @param {Square} start @param {string} file
 * @returns {never} */
function lacking(error, start, file) {
  if (!["ENOENT", 404].includes(error.cause?.code)) throw error;
  throw new BadInputError(`there are no boards for the start ${start}: ${file} does not exist`, { cause: error.cause });
}

/** Read a manifest or an index. @param {Address} folder @param {string} name */
async function readListing(folder, name) {
  const [found] = await read(inside(folder, name));
  if (found?.format === 1) return found;
  throw new BadInputError(`${inside(folder, name)} has format ${shown(found?.format)}; this package reads 1`);
}

/** @param {Address} folder @param {string} [level] */
async function levelFolder(folder, level) {
  const { levels = [] } = await readListing(folder, "index.json");
  const names = levels.map((/** @type {{name: string}} */ { name }) => name);
  if (level === undefined && names.length !== 1) {
    throw new BadInputError(`${folder} has several levels; give level: one of ${names.join(", ")}`);
  }
  return inside(folder, names[choice("level", level ?? names[0], names)]);
}

/** @param {Address} address @param {NightlyOptions} options
 * @returns {Promise<Night>} */
export async function loadNightly(address, options = {}) {
  const { level, start } = checkOptions(options, ["level", "start"]);
  const wanted = start === undefined ? null : nameOf(start);
  let folder = checkAddress(address).replace(/(^|\/)(manifest|index)\.json$/, "$1");
  if (level !== undefined) folder = await levelFolder(folder, level);
  const { date, exports } = await readListing(folder, "manifest.json").catch(async (error) => {
    if (!error.cause || level !== undefined) throw error;
    folder = await levelFolder(folder).catch((other) => Promise.reject(other.cause ? error : other));
    return readListing(folder, "manifest.json");
  });
  if (!date) throw new BadInputError(`${folder} has no live night yet`);
  const [form] = ["json", "jsonl"].filter((one) => exports?.[one]);
  if (!form) {
    throw new BadInputError(`the night ${date} has no export that the package reads; add --export json to minebank nightly`);
  }
  const isSplit = !exports[form].endsWith(`.${form}`);
  if (isSplit && !wanted) throw new BadInputError(`the night ${date} is split by start; give start: [x, y]`);
  const file = inside(folder, isSplit ? `${exports[form]}/${wanted}.${form}` : exports[form]);
  const boards = await loadPack(file).catch((error) => (isSplit && start ? lacking(error, start, file) : Promise.reject(error)));
  return { date, boards: boards.filter((board) => !wanted || nameOf(board.start) === wanted) };
}
