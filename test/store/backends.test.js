import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, watch } from "node:fs";
import { basename, join } from "node:path";
import { createClient } from "redis";
import { afterAll, describe, expect, inject, test } from "vitest";
import { CLI, CONFIG, cli, cliError, cliJson, cliText, folder, write } from "../helpers/index.js";
import { freePort, PASSWORD, redisUrl, silentServer, startRedis } from "../helpers/redis.js";

const redis = inject("redis") && (await startRedis());
const client = redis && (await createClient({ url: redisUrl(redis.port) }).connect());
afterAll(() => {
  client?.destroy();
  redis?.stop();
});

const limits = {
  type: "object",
  default: { low: 1, high: 9 },
  properties: { low: { type: "integer" }, high: { type: "integer" } },
};

function config(store, version, word, rest) {
  const gate = {
    version,
    needs_context: false,
    input_schema: { properties: { limits } },
    user_template: `${word} {{ limits.low }}-{{ limits.high }}`,
  };
  return { [CONFIG]: { prompt: { store, presets: { gate: { ...gate, ...rest } } } } };
}

async function served(cwd) {
  const { user, metadata } = await cliJson("prompt --preset gate", { cwd });
  return `${metadata.source}: ${user}`;
}

const BACKENDS = {
  file(home) {
    const pathOf = (key) => key.replaceAll(":", "%3a");
    return {
      store: { url: `file:${home}` },
      get: (key) => readFileSync(join(home, pathOf(`iori:${key}`)), "utf8"),
      set: (key, value) => write(home, { [pathOf(`iori:${key}`)]: value }),
    };
  },
  redis(home) {
    const prefix = `${basename(home)}[*]`;
    return {
      store: { url: redisUrl(redis.port), prefix },
      get: (key) => client.get(`${prefix}:${key}`),
      set: (key, value) => client.set(`${prefix}:${key}`, value),
    };
  },
};

describe.for(["file", "redis"])("a %s store", (kind) => {
  const it = test.runIf(kind === "file" || redis);

  async function withActiveVersion(rest) {
    const backend = BACKENDS[kind](folder());
    const cwd = folder(config(backend.store, "1.0.0", "One", rest));
    await cliText("store push gate", { cwd });
    await cliText("store activate gate@1.0.0", { cwd });
    return { ...backend, cwd: write(cwd, config(backend.store, "2.0.0", "Two")) };
  }

  it("serves the active version, takes a new threshold, and rolls back", async () => {
    const { cwd, get } = await withActiveVersion();
    await cliText("store push gate", { cwd });
    expect(await served(cwd)).toBe("store: One 1-9");
    await cliText("store activate gate@2.0.0", { cwd });
    await cliText("store set gate inputs.limits.low=3 params.temperature=0.5", { cwd });
    expect(await served(cwd)).toBe("store: Two 3-9");
    await cliText("store activate gate@1.0.0", { cwd });
    await cliText("store set gate --unset params.temperature", { cwd });
    expect(await served(cwd)).toBe("store: One 3-9");
    expect((await cliJson("store list", { cwd })).presets).toEqual([
      { name: "gate", versions: ["1.0.0", "2.0.0"], active: "1.0.0", values: { "inputs.limits.low": 3 } },
    ]);
    expect([await get("prompts:gate:active"), JSON.parse(await get("prompts:gate:1.0.0")).format_version]).toEqual([
      "1.0.0",
      1,
    ]);
  });

  it("refuses what would not work, and changes nothing", async () => {
    const { cwd, store } = await withActiveVersion();
    write(cwd, config(store, "1.0.0", "Changed"));
    const refusals = {
      "store push gate": "A version never changes",
      "store activate gate@3.0.0": "has no gate@3.0.0",
      "store activate ../../gate@1.0.0": "name must be",
      "store activate gate@active": "semantic version",
      "store set gate:x params.seed=1": "name must be",
      "store set gate inputs.limits.low=few": "limits.low must be an integer",
      "store set gate inputs.limits.lwo=1": '"low"',
      "store set gate params.temperature=9": "temperature must be <= 2",
    };
    for (const [args, reason] of Object.entries(refusals)) expect(await cliError(args, { cwd })).toContain(reason);
    expect(await served(cwd)).toBe("store: One 1-9");
  });

  it("gives validate the schema of the active version", async () => {
    const { cwd } = await withActiveVersion({ output_schema: { required: ["old"] } });
    expect(await cli("validate --preset gate", { cwd, input: "{}" })).toMatchObject({
      code: 3,
      stdout: "/old is missing\n",
    });
  });

  it.for([
    ['{"format_version": 1, "na', "not valid JSON"],
    ['{"format_version": 1, "name": "gate", "layers": []}', "corrupt"],
    ['{"format_version": 4}', "needs a newer iori-prompt"],
  ])("falls back to the files where an entry is %s", async ([entry, reason]) => {
    const { cwd, set } = await withActiveVersion();
    await set("prompts:gate:1.0.0", entry);
    expect(await cli("prompt --preset gate", { cwd })).toEqual({
      code: 0,
      stdout: "Two 1-9",
      stderr: expect.stringContaining(reason),
    });
  });

  it("lets exactly one of twenty pushes win, and loses none of the values that are set at once", async () => {
    const { cwd, store } = await withActiveVersion();
    const pushes = Array.from({ length: 20 }, (_, n) =>
      cli("store push gate", { cwd: folder(config(store, "5.0.0", `Text${n}`)) }),
    );
    const codes = (await Promise.all(pushes)).map(({ code }) => code);
    expect(codes.toSorted()).toEqual([0, ...Array(19).fill(2)]);
    await cliText("store activate gate@5.0.0", { cwd });
    const pairs = ["inputs.limits.low=2", "inputs.limits.high=4", "params.seed=1", "params.model=m"];
    await Promise.all(pairs.map((pair) => cliText(`store set gate ${pair}`, { cwd })));
    expect(await served(cwd)).toBe(`store: Text${codes.indexOf(0)} 2-4`);
    expect(Object.keys((await cliJson("store list", { cwd })).presets[0].values)).toHaveLength(4);
  });
});

test.each(["push gate", "activate gate@2.0.0"])(
  "a process that is killed in %s leaves a state that can be used",
  async (args) => {
    const home = folder();
    const { store } = BACKENDS.file(home);
    const cwd = folder(config(store, "1.0.0", "One"));
    await cliText("store push gate", { cwd });
    await cliText("store activate gate@1.0.0", { cwd });
    write(cwd, config(store, "2.0.0", "Two", { description: "long ".repeat(1_000_000) }));
    if (args !== "push gate") await cliText("store push gate", { cwd });

    const child = spawn(process.execPath, [CLI, "store", ...args.split(" ")], { cwd });
    const watcher = watch(home, () => child.kill("SIGKILL"));
    await once(child, "close");
    watcher.close();
    expect(await served(cwd)).toMatch(/^store: (One|Two) 1-9$/);
    await cliText("store push gate", { cwd });
    await cliText("store activate gate@2.0.0", { cwd });
    expect(await served(cwd)).toBe("store: Two 1-9");
  },
);

test("a prefix cannot leave the store's folder", async () => {
  const cwd = folder(config({ url: "file:a/store", prefix: "../../x" }, "1.0.0", "One"));
  await cliText("store push gate", { cwd });
  expect(readdirSync(cwd, { recursive: true }).sort()).toEqual([
    ".git",
    "a",
    "a/store",
    "a/store/%2e.%2f..%2fx%3aprompts%3agate%3a1.0.0",
    CONFIG,
  ]);
});

test("a preset with a function is refused with the reason", async () => {
  const cwd = folder({
    [CONFIG]: { prompt: { plugins: ["./f.mjs"] } },
    "f.mjs": 'export default { name: "f", userTemplate: () => "x" };',
  });
  expect(await cliError("store push f --store file:s", { cwd })).toContain("holds a function");
});

test("with Redis down, silent or refusing, the files serve, and no password is shown", async () => {
  const silent = await silentServer();
  const cases = [
    [redisUrl(await freePort()), "ECONNREFUSED"],
    [redisUrl(silent.address().port), "did not answer"],
    ...(redis ? [[redisUrl(redis.port, `not-${PASSWORD}`), "WRONGPASS"]] : []),
  ];
  for (const [url, reason] of cases) {
    const { stdout, stderr } = await cli("prompt --preset gate --format json --verbose", {
      cwd: folder(config({ url }, "1.0.0", "One")),
    });
    expect(JSON.parse(stdout)).toMatchObject({ user: "One 1-9", metadata: { source: "files" } });
    expect([stderr.includes(reason), stderr.includes(PASSWORD)], stderr).toEqual([true, false]);
  }
  silent.close();
});
