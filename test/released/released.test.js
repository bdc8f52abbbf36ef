// Each folder here was written by a release, and is never to be written again.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildPromptBundle, createRegistry, toText } from "iori-prompt";
import { expect, test } from "vitest";
import { CONFIG, cli, cliJson, cliText, folder } from "../helpers/index.js";

const cwd = folder();
cpSync(join(import.meta.dirname, "format-1"), cwd, { recursive: true });
const read = (file) => readFileSync(join(cwd, file), "utf8");

test("its config, cases and lock file pass", async () => {
  expect(await cliText("check", { cwd })).toContain("1 preset checked");
  expect(await cliText("test", { cwd })).toContain("1 passed");
});

test("its store, export and ContextBundle give the same prompt", async () => {
  const stored = await cliJson("prompt quay --preset team.own", { cwd });
  expect(stored.metadata).toMatchObject({ source: "store", params: { seed: 7 } });
  const registry = createRegistry(JSON.parse(read("export.json")));
  const exported = buildPromptBundle(JSON.parse(read("context.json")), { preset: "team.own", registry });
  expect([toText(stored), toText(exported)]).toEqual([read("prompt.txt"), read("prompt.txt")]);
  // To push the same version again is refused unless the entry is the very same.
  await cliText("store push team.own", { cwd });
  expect(await cliText("store check team.own --export export.json", { cwd })).toContain("0 faults");
});

test("a preset is stored as format 2 only if it uses what is new", async () => {
  const presets = {
    old: { user_template: "x" },
    cited: { user_template: "x", renderer: "cited" },
    wraps: { user_template: '{{ preset | wrap("p") }}' },
    works: { user_template: "{{ work.kind }}" },
  };
  const own = folder({ [CONFIG]: { prompt: { presets } } });
  await cliText("presets --export e.json", { cwd: own });
  const exported = JSON.parse(readFileSync(join(own, "e.json"), "utf8"));
  const formats = Object.fromEntries(exported.map(({ name, format_version }) => [name, format_version]));
  expect(formats).toMatchObject({ old: 1, cited: 2, wraps: 2, works: 2 });
  expect(createRegistry(exported).get("cited").renderer).toBe("cited");
});

test.each(["format-2", "format-3"])(
  "the config, cases, lock file, store, export and ContextBundle of %s give what they gave",
  async (name) => {
    const own = folder();
    cpSync(join(import.meta.dirname, name), own, { recursive: true });
    const text = (file) => readFileSync(join(own, file), "utf8");
    expect(await cliText("check", { cwd: own })).toContain("1 preset checked");
    // A small prompt now keeps a passage that format 2's release left out. No line of its saved prompt may be lost.
    const { stdout } = await cli("test", { cwd: own });
    expect(stdout).toContain(name === "format-2" ? "+| May | 6 |" : "1 passed");
    expect(stdout).not.toMatch(/^ {2}-(?!--|\[)/m);
    const stored = await cliJson("prompt --context context.json --preset team.own", { cwd: own });
    expect(stored.metadata.source).toBe("store");
    const registry = createRegistry(JSON.parse(text("export.json")));
    const exported = buildPromptBundle(JSON.parse(text("context.json")), { preset: "team.own", registry });
    const withTable = (saved) =>
      saved.replace("[line 3]", "[lines 3-7]").replace("[… 5-7 omitted]", "| month | depth |\n|---|---|\n| May | 6 |");
    const expected = name === "format-2" ? withTable(text("prompt.txt")) : text("prompt.txt");
    expect([toText(stored), toText(exported)]).toEqual([expected, expected]);
    await cliText("store push team.own", { cwd: own });
  },
);

test("an audit's record of format 1 still gives its verdicts, and none is stale", async () => {
  const own = folder();
  cpSync(join(import.meta.dirname, "audit-1"), own, { recursive: true });
  const { code, stdout } = await cli("audit --check --format json", { cwd: own });
  const rows = JSON.parse(stdout).requirements.map(({ id, verdict, stale }) => [id, verdict, Boolean(stale)]);
  expect([code, ...rows]).toEqual([3, ["FR-001", "met", false], ["FR-002", "broken", false]]);
});

test("a record of format 2 still gives its verdicts, acceptances and overrides, and none is stale", async () => {
  const own = folder();
  cpSync(join(import.meta.dirname, "audit-2"), own, { recursive: true });
  const { requirements } = await cliJson("audit --check", { cwd: own });
  expect(requirements.map(({ verdict, stale, accepted }) => [verdict, stale ?? accepted])).toEqual([
    ["met", undefined],
    ["broken", "Paint is on order."],
    ["superseded", undefined],
    ["met", undefined],
  ]);
});
