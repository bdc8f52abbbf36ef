import { stemOf } from "../contracts/context.js";
import { globMatcher } from "../contracts/glob.js";
import { textOf } from "./front-matter.js";
import { folderOf, keyOf, type Spec } from "./tree.js";

const WORDS = {
  req: "req reqs requirement requirements fr nfr prd proposal story stories 要件 要件定義 要求",
  if: "if interface interfaces api apis contract contracts インターフェース",
  data: "data data_contracts data_model schema schemas データ",
  test: "test tests testing qa テスト",
  task: "task tasks dev_tasks タスク",
  arch: "arch architecture design plan adr adrs decision decisions 設計 設計書",
  steer: "steer steering constitution 方針",
};

const ROLE_OF = new Map(
  Object.entries(WORDS).flatMap(([role, words]) => words.split(" ").map((word) => [word, role] as const)),
);

/** Every role that a spec of a project can have. */
export function rolesOf(configured: Readonly<Record<string, string>>): string[] {
  return [...new Set([...Object.keys(WORDS), "other", ...Object.values(configured)])];
}

/** Gives a spec's role: by the config's globs, else by the first of its ID's prefix, kind, stem and folders that is a known word. */
export function roleFinder(configured: Readonly<Record<string, string>>): (spec: Spec) => string {
  const rules = Object.entries(configured).map(([glob, role]) => ({ matches: globMatcher(glob), role }));
  return ({ id, file, meta }) => {
    const stem = stemOf(file);
    const rule = rules.find(({ matches }) => matches(id) || matches(stem));
    const prefix = /^[a-z]+(?=(?:[-_][a-z]+)?[-_]?\d)/i.exec(id)?.[0] ?? "";
    // `spec` says what a file is only as its whole name: SPEC-001 and specs/ may hold anything.
    const words = [
      prefix,
      textOf(meta.kind),
      keyOf(stem) === "spec" ? "req" : stem,
      ...folderOf(file).split("/").reverse(),
    ];
    return rule?.role ?? words.map((word) => ROLE_OF.get(keyOf(word).replaceAll("-", "_"))).find(Boolean) ?? "other";
  };
}
