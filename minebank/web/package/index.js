export { BadInputError, JobFailedError, MinebankError } from "./errors.js";
export { load } from "./load.js";
export { loadCampaign, loadDaily, loadNightly, loadPack, loadStart } from "./packs.js";
export { WORDS } from "./sentences.js";
