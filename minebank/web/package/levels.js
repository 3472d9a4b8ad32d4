// `minebank web LEVEL.toml` replaces this file with those levels' settings and plans.
export const LEVELS = {};
