import { createRequire } from "node:module";

/** A reader is synchronous, and a parser should cost nothing in a project that has no file for it. */
export const load = createRequire(import.meta.url);
