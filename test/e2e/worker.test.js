// The pack's example Worker under workerd, with a real KV namespace and a loopback model.
import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { buildSync } from "esbuild";
import { Miniflare } from "miniflare";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { GATES } from "../helpers/gates.js";
import { ADR_GATES, CONFIG, cliText, folder, REPO, write } from "../helpers/index.js";
import { vendorServer } from "../helpers/vendors.js";

const NAMES = Object.keys(GATES);
const DRAFT = {
  title: "Keep sessions in Redis",
  context: "Every deploy signs all users out, since sessions live in each process.",
  options: "A: one Redis node. B: signed cookies.",
  matrix: [{ axis: "uptime", score: 5 }],
};
const [TRIAGE, JUDGE, SCORING] = ["adr.triage", "adr.judge", "adr.scoring"].map((gate) => GATES[gate].replies[0]);
const LIGHT = { "adr.triage": () => ({ ...TRIAGE, mode: "Light" }) };

// Each gate's model has the gate's name, so that the server knows who asks.
let replies = {};
const model = await vendorServer((body) => {
  const reply = replies[body.model]?.(body) ?? GATES[body.model].replies?.[0] ?? "# The ADR";
  return typeof reply === "string" ? reply : JSON.stringify(reply);
});
// Another provider's endpoint, which is slow and may be busy.
const other = { statuses: [], requests: [], running: 0, most: 0 };
const busy = createServer(async (request, response) => {
  const body = await json(request);
  other.requests.push({ key: request.headers["x-api-key"], model: body.model });
  other.most = Math.max(other.most, ++other.running);
  await setTimeout(60);
  other.running--;
  const reply = GATES[body.model].replies?.[0];
  const text = reply ? JSON.stringify(reply) : "# The ADR";
  response.writeHead(other.statuses.shift() ?? 200).end(JSON.stringify({ content: [{ type: "text", text }] }));
});
await once(busy.listen(0, "127.0.0.1"), "listening");
const elsewhere = (model) => ({ provider: "anthropic", model, url: `http://127.0.0.1:${busy.address().port}` });

const callsTo = (gate) => model.received.map(({ body }) => body).filter((body) => body.model === gate);

const configWith = (presets) => ({
  [CONFIG]: { prompt: { plugins: [ADR_GATES], store: { url: "file:store" }, presets } },
});
const cwd = folder(configWith({}));
let [edge, kv] = [];

async function deploy(...commands) {
  for (const command of commands) await cliText(command, { cwd });
  for (const { key, value } of JSON.parse(await cliText("store export --format kv-bulk", { cwd })))
    await kv.put(key, value);
}

beforeAll(async () => {
  cpSync(join(ADR_GATES, "worker"), join(cwd, "worker"), { recursive: true });
  await cliText("presets --export worker/presets.json", { cwd });
  const alias = { "iori-prompt": join(REPO, "dist/index.js") };
  const { outputFiles } = buildSync({
    logLevel: "error",
    entryPoints: [join(cwd, "worker/index.ts")],
    bundle: true,
    format: "esm",
    write: false,
    alias,
  });
  const bindings = {
    MODEL_URL: model.url,
    MODELS: Object.fromEntries(NAMES.map((name) => [name, name])),
    API_KEY: "k",
    ACCESS_TOKEN: "t",
    TTL_MS: 0,
  };
  const mixed = { PROVIDER: "openai", ANTHROPIC_API_KEY: "other" };
  const own = {
    openai: { PROVIDER: "openai" },
    anthropic: { PROVIDER: "anthropic" },
    mixed: {
      ...mixed,
      MODELS: {
        ...bindings.MODELS,
        "adr.triage": elsewhere("adr.triage"),
        "adr.review:security engineer": elsewhere("adr.review"),
      },
    },
    slow: { ...mixed, MODELS: Object.fromEntries(NAMES.map((name) => [name, elsewhere(name)])) },
  };
  const workers = Object.keys(own).map((name) => ({
    ...{
      name,
      routes: [`*/${name}`],
      modules: true,
      script: outputFiles[0].text,
      compatibilityDate: "2026-07-01",
    },
    ...{ kvNamespaces: ["PROMPTS"], bindings: { ...bindings, ...own[name] } },
  }));
  edge = new Miniflare({
    cf: false,
    workers,
    handleRuntimeStdio: (...streams) => streams.map((stream) => stream.resume()),
  });
  kv = await edge.getKVNamespace("PROMPTS");
  await kv.put("adr:existing", await cliText("context presets/consistency/existing --format json", { cwd: ADR_GATES }));
  await deploy("store push --all --activate");
});
beforeEach(() => {
  replies = {};
  model.received.length = 0;
  Object.assign(other, { statuses: [], requests: [], most: 0 });
});
afterAll(async () => {
  await edge?.dispose();
  model.close();
  busy.close();
});

async function submit(draft = DRAFT, { provider = "openai", token = "t" } = {}) {
  const request = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(draft) };
  const response = await edge.dispatchFetch(`http://localhost/${provider}`, request);
  return { code: response.status, ...(await response.json()) };
}

test("a draft goes through all ten gates, each served from KV", async () => {
  const result = await submit();
  expect(result).toMatchObject({ code: 200, status: "passed", mode: "Standard", consistency: { verdict: "CONFLICT" } });
  expect(result.presets).toEqual(
    Object.fromEntries(NAMES.map((name) => [name, { version: "1.0.1", source: "store" }])),
  );
  expect(result.reviews).toHaveLength(3);
  expect(JSON.stringify(callsTo("adr.consistency"))).toContain("PostgreSQL");
  expect(JSON.stringify(callsTo("adr.policy"))).toContain("no secret in source code");
});

test.each([
  ["openai", [5, undefined, undefined, undefined, undefined]],
  ["anthropic", Array(5).fill(undefined)],
])("with %s, five scorings vote by their scores, whatever total they claim", async (provider, counts) => {
  const each = [5, 3, 3, 5, 2];
  replies["adr.scoring"] = () => {
    const score = each.pop();
    return {
      ...SCORING,
      total: 50,
      pass: true,
      scores: Object.fromEntries(Object.keys(SCORING.scores).map((name) => [name, { score, comment: "So." }])),
    };
  };
  const { status, score } = await submit(DRAFT, { provider });
  expect([status, score]).toMatchObject([
    "failed",
    { totals: [20, 30, 30, 50, 50], total: 30, threshold: 40, pass: false },
  ]);
  expect(callsTo("adr.scoring").map(({ n }) => n)).toEqual(counts);
});

test("a gate and a reviewer may have another provider, which gets only its own key", async () => {
  expect((await submit(DRAFT, { provider: "mixed" })).status).toBe("passed");
  expect(other.requests).toEqual(["adr.triage", "adr.review"].map((name) => ({ key: "other", model: name })));
  expect(callsTo("adr.review")).toHaveLength(2);
});

test("a call is tried twice more after a 429 or a 5xx, and never after another fault", async () => {
  const triesWith = async (...statuses) => {
    Object.assign(other, { statuses, requests: [] });
    const { code } = await submit(DRAFT, { provider: "mixed" });
    return [code, other.requests.filter((request) => request.model === "adr.triage").length];
  };
  expect([await triesWith(429, 503), await triesWith(500, 500, 500), await triesWith(401)]).toEqual([
    [200, 3],
    [502, 3],
    [502, 1],
  ]);
});

test("at most six calls run at once", async () => {
  expect((await submit(DRAFT, { provider: "slow" })).status).toBe("passed");
  expect(other.most).toSatisfy((most) => most > 1 && most <= 6);
});

test.each(["{ broken", '{ "items": 3 }'])("a corrupt adr:existing is named, before any call: %s", async (value) => {
  const good = await kv.get("adr:existing");
  await kv.put("adr:existing", value);
  const { code, error } = await submit().finally(() => kv.put("adr:existing", good));
  expect([code, error, model.received]).toEqual([
    500,
    expect.stringContaining("adr:existing holds no ContextBundle"),
    [],
  ]);
});

test("Light has one scoring, no reviewer, and five critical or high findings at most", async () => {
  const severities = ["low", "high", "high", "medium", "high", "high", "high", "critical"];
  replies = {
    ...LIGHT,
    "adr.judge": () => ({ ...JUDGE, findings: severities.map((severity) => ({ ...JUDGE.findings[0], severity })) }),
  };
  const { findings, score } = await submit();
  expect(findings.map(({ severity }) => severity)).toEqual(["critical", "high", "high", "high", "high"]);
  expect([score.threshold, callsTo("adr.scoring").length, callsTo("adr.review").length]).toEqual([35, 1, 0]);
});

test("a draft of 80 graphemes stops before any call, unless it has an ADR number", async () => {
  const draft = (count, title = "a") => ({ title, context: "👨‍👩‍👧".repeat(count), options: "b" });
  expect([(await submit(draft(78))).status, model.received]).toEqual(["too_short", []]);
  replies["adr.triage"] = () => GATES["adr.triage"].replies[1];
  for (const each of [draft(79), draft(1, "ＡＤＲ－１２の撤回")])
    expect((await submit(each)).status).toBe("not_needed");
});

test("one reviewer may fail, and two may not", async () => {
  const failing = (roles) => (body) => (roles.test(JSON.stringify(body)) ? "Looks fine." : undefined);
  replies["adr.review"] = failing(/security engineer/);
  expect((await submit()).reviews.map(({ error }) => error)).toEqual([
    undefined,
    undefined,
    expect.stringContaining("no JSON"),
  ]);
  replies["adr.review"] = failing(/security engineer|software architect/);
  expect(await submit()).toMatchObject({ code: 502, gate: "adr.review" });
});

test("a reply that breaks its contract is rejected, as are a wrong token and a wrong draft", async () => {
  replies["adr.triage"] = () => ({ ...TRIAGE, mode: "Heavy" });
  expect(await submit()).toMatchObject({
    code: 502,
    gate: "adr.triage",
    error: expect.stringContaining("/mode must be one of"),
  });
  expect((await submit(DRAFT, { token: "x" })).code).toBe(401);
  for (const wrong of [{ title: "Only" }, { ...DRAFT, language: "fr" }]) expect((await submit(wrong)).code).toBe(400);
});

test("it follows store set, a new version and a rollback", async () => {
  await deploy(
    "store set adr.scoring inputs.thresholds.Standard=41",
    "store set adr.policy inputs.policy=Frugal params.model=adr.review",
  );
  replies["adr.review"] = (body) =>
    JSON.stringify(body).includes("Frugal") ? GATES["adr.policy"].replies[0] : undefined;
  expect(await submit()).toMatchObject({ status: "failed", score: { total: 40, threshold: 41 } });
  expect([callsTo("adr.policy").length, callsTo("adr.review").length]).toEqual([0, 4]);

  write(cwd, configWith({ "adr.triage": { version: "1.1.0", user_template: "{{ parent }} Be strict." } }));
  for (const [command, version] of [
    ["store push adr.triage --activate", "1.1.0"],
    ["store activate adr.triage@1.0.1", "1.0.1"],
  ]) {
    await deploy(command);
    expect((await submit()).presets["adr.triage"]).toEqual({ version, source: "store" });
    expect(JSON.stringify(callsTo("adr.triage").at(-1)).includes("Be strict.")).toBe(version === "1.1.0");
  }
  await deploy("store set adr.policy --unset params.model");
});

test("it falls back where an entry is missing or corrupt", async () => {
  await kv.delete("iori:prompts:adr.triage:active");
  await kv.put("iori:prompts:adr.judge:1.0.1", "{");
  const { code, presets } = await submit();
  expect([code, NAMES.filter((name) => presets[name].source === "files")]).toEqual([200, ["adr.triage", "adr.judge"]]);
});
