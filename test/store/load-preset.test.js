import { createRegistry, loadPreset } from "iori-prompt";
import { expect, test } from "vitest";
import { project, rejection } from "../helpers/index.js";

const fallback = createRegistry([{ name: "a", needsContext: false, userTemplate: "From the files." }]);

// Written out, because entries of this format must open in every later release.
const FORMAT_1 = {
  "iori:prompts:a:active": "1.0.0",
  "iori:prompts:a:1.0.0": JSON.stringify({
    format_version: 1,
    name: "a",
    version: "1.0.0",
    layers: [
      { name: "base", needs_context: false, user_template: { en: "Hello {{ who }}." }, inputs: { who: "all" } },
      { name: "a", version: "1.0.0", extends: "base" },
      { name: "a", adjusts: true, user_template: { en: "{{ parent }} Go." } },
    ],
  }),
  "iori:prompts:a:params": '{"format_version":1,"values":{"inputs.who":"you","params.max_output_tokens":9}}',
};

test("a project serves format 1 from an object of the caller's own", async () => {
  const { prompt, warnings } = await project({}, { store: { get: async (key) => FORMAT_1[key] } });
  expect(await prompt(null, { preset: "a" })).toMatchObject({
    user: "Hello you. Go.",
    metadata: { source: "store", preset_version: "1.0.0", params: { max_output_tokens: 9 } },
  });
  expect(warnings).toEqual([]);
});

test.each([
  [() => undefined, "no active version"],
  [() => new Promise(() => {}), "did not answer"],
  [() => Promise.reject(new Error("redis://me:pa@ss@host is down")), "redis://me:***@host is down"],
  [(key) => (key.endsWith("params") ? "[]" : FORMAT_1[key]), "corrupt"],
  [(key) => FORMAT_1[key].replace("{{ who }}", "{{ who() }}"), "not allowed"],
])("the fallback serves, with the reason: %#", async (get, reason) => {
  const warnings = [];
  const { source } = await loadPreset("a", { store: { get }, fallback, onWarning: (text) => warnings.push(text) });
  expect([source, warnings]).toEqual(["files", [expect.stringContaining(reason)]]);
});

test("a name that neither has is an error", async () => {
  expect((await rejection(loadPreset("b", { store: new Map(), fallback }))).code).toBe("PRESET_NOT_FOUND");
});
