#!/usr/bin/env node
// The binary's first file. To compile its code takes longer than most commands then run, so it loads the others with
// the bytecode that the build left. That is for one exact Node, and with any other they are compiled as usual.
import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";

const CACHE = `${__dirname}/bytecode/${process.version}-${process.platform}-${process.arch}`;

/** A file of the cache starts with the source that it was made from, so that it can never be stale. */
function bytecodeOf(name: string, source: Buffer): Buffer | undefined {
  const stored = existsSync(`${CACHE}/${name}`) ? readFileSync(`${CACHE}/${name}`) : undefined;
  return stored?.subarray(0, source.length).equals(source) ? stored.subarray(source.length) : undefined;
}

const loaded = new Map<string, { exports: object; source: Buffer; script: Script }>();

function load(specifier: string): unknown {
  if (!specifier.startsWith("./cli-")) return require(specifier);
  const name = specifier.slice(2);
  const known = loaded.get(name);
  if (known) return known.exports;
  const filename = `${__dirname}/${name}`;
  const source = readFileSync(filename);
  const script = new Script(`(function (exports, require, __dirname, importFromBoot) {${source}\n})`, {
    filename,
    cachedData: bytecodeOf(name, source),
  });
  const exports = {};
  loaded.set(name, { exports, source, script });
  // A script that comes from bytecode cannot use `import()` by itself.
  script.runInThisContext()(exports, load, __dirname, (url: string) => import(url));
  return exports;
}

// For bytecode.ts.
module.exports = { CACHE, loaded };
load("./cli-main.cjs");
