export { BadInputError, JobFailedError, MinebankError } from "./errors.js";
export { load } from "./load.js";
export { WORDS } from "./sentences.js";
