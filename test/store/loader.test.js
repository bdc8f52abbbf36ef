import { createPresetLoader, createRegistry, loadPreset } from "iori-prompt";
import { afterEach, expect, test, vi } from "vitest";
import { failure, REPO, rejection, succeed } from "../helpers/index.js";

const fallback = createRegistry([{ name: "a", version: "0.1.0", userTemplate: "From the files." }]);
const entry = (version, fields) =>
  JSON.stringify({
    format_version: 1,
    name: "a",
    version,
    layers: [{ name: "a", version, user_template: "x", ...fields }],
  });

function setUp(options) {
  const texts = new Map([
    ["iori:prompts:a:active", "1.0.0"],
    ...["1.0.0", "2.0.0"].map((version) => [`iori:prompts:a:${version}`, entry(version)]),
  ]);
  const [store, warnings] = [{ get: vi.fn(async (key) => texts.get(key)) }, []];
  const loader = createPresetLoader({ store, fallback, onWarning: (text) => warnings.push(text), ...options });
  const served = async () => loader.get("a").then(({ source, version }) => `${source} ${version}`);
  return { texts, store, warnings, loader, served };
}

afterEach(() => vi.useRealTimers());

test("callers that arrive together share one read, which serves until its time is up", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { texts, store, served } = setUp({ ttlMs: 1000 });
  expect(new Set(await Promise.all(Array.from({ length: 50 }, served)))).toEqual(new Set(["store 1.0.0"]));
  texts.set("iori:prompts:a:active", "2.0.0");
  expect([await served(), store.get.mock.calls.length]).toEqual(["store 1.0.0", 3]);
  vi.advanceTimersByTime(1000);
  expect(await served()).toBe("store 2.0.0");
});

test.each([
  ["is down", () => Promise.reject(new Error("redis://me:secret@host is down")), "me:***@host is down"],
  ["is late", () => new Promise(() => {}), "within 20 ms"],
])("while the store %s, the last good value goes on, with one warning", async (_, broken, reason) => {
  const { texts, store, warnings, served } = setUp({ ttlMs: 0, timeoutMs: 20 });
  await served();
  store.get.mockImplementation(broken);
  expect(await Promise.all([served(), served()])).toEqual(["store 1.0.0", "store 1.0.0"]);
  expect(warnings).toEqual([expect.stringContaining(reason)]);
  expect(await served()).toBe("store 1.0.0");
  store.get.mockImplementation((key) => texts.set("iori:prompts:a:active", "2.0.0").get(key));
  expect(await served()).toBe("store 2.0.0");
});

test("a store that was never up is asked once in each period, and the fallback serves", async () => {
  const { store, warnings, served } = setUp();
  store.get.mockRejectedValue(new Error("down"));
  expect([await served(), await served(), warnings.length]).toEqual(["files 0.1.0", "files 0.1.0", 1]);
});

test("a corrupt entry gives the fallback, and a name that nothing has an error", async () => {
  const { texts, loader, served } = setUp({ ttlMs: 0 });
  await served();
  texts.set("iori:prompts:a:1.0.0", "{");
  expect(await served()).toBe("files 0.1.0");
  expect((await rejection(loader.get("b"))).code).toBe("PRESET_NOT_FOUND");
});

test("loadPreset takes a timeout, and a wrong option is refused", async () => {
  const onWarning = vi.fn();
  await loadPreset("a", { store: { get: () => new Promise(() => {}) }, fallback, timeoutMs: 5, onWarning });
  expect(onWarning.mock.calls[0][0]).toContain("within 5 ms");
  for (const wrong of [{ ttlMs: "60" }, { timeoutMs: 0 }, { ttl_ms: 1 }])
    expect(failure(() => setUp(wrong)).code).toBe("USAGE");
});

test("10,000 loads with validation leave the heap flat", async () => {
  const schema = { properties: { code: { type: "string", pattern: "^a", default: "a" } } };
  const stored = entry("1.0.0", { needs_context: false, input_schema: schema, output_schema: schema });
  const program = `import { buildPromptBundle, createRegistry, loadPreset, validateReply } from "iori-prompt";
    const store = new Map([["iori:prompts:a:active", "1.0.0"], ["iori:prompts:a:1.0.0", ${JSON.stringify(stored)}]]);
    for (let load = 1; load <= 15000; load++) {
      const preset = await loadPreset("a", { store, fallback: createRegistry() });
      if (!validateReply(buildPromptBundle(null, { preset }), '{"code":"ab"}').ok) throw new Error("refused");
      if (load % 10000 !== 5000) continue;
      await new Promise(setImmediate);
      gc(), gc(), console.log(process.memoryUsage().heapUsed);
    }`;
  const output = await succeed(process.execPath, ["--expose-gc", "--input-type=module", "-e", program], { cwd: REPO });
  const [before, after] = output.trim().split("\n").map(Number);
  // V8's own tables come and go by about a megabyte. A preset that was kept each time would add dozens.
  expect(after - before).toBeLessThan(4_000_000);
});
