import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { folder, REPO, succeed, tarball, write } from "../helpers/index.js";
import { vendorServer } from "../helpers/vendors.js";

const { url, received, close } = await vendorServer(() => '{"safe": false, "risks": ["replay"], "note": null}');
afterAll(close);

const PRESET = `import type { PresetPlugin } from "iori-prompt";
import { z } from "zod";

const inputSchema = z.object({ service: z.string() });
export default {
  name: "acme.review",
  extends: "default.review",
  inputSchema,
  outputSchema: z.object({ safe: z.boolean(), risks: z.array(z.string()).max(3), note: z.string().nullable() }),
  userTemplate: ({ service }) => \`Audit \${service}.\`,
  examples: [{ user: "Q1 {{ service }}", assistant: "A1" }, { user: "Q2", assistant: "A2" }],
  cases: [{ name: "names it", inputs: { service: "mail" }, expect: { contains: "Audit mail." } }],
} satisfies PresetPlugin<z.infer<typeof inputSchema>>;
`;

const SEND = `import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText, Output } from "ai";
import { replySchema, toRequest } from "iori-prompt";
import { loadProject } from "iori-prompt/project";
import { Ollama } from "ollama";
import OpenAI from "openai";

const project = await loadProject();
const history = [{ role: "user", content: "Q3" }, { role: "assistant", content: "A3" }];
const bundle = await project.prompt(await project.context(["door"]), { inputs: { service: "doors" }, history, params: { model: "m" } });
const options = { apiKey: "test", baseURL: process.argv[2] };
await new OpenAI(options).chat.completions.create(toRequest(bundle, "openai"));
await new OpenAI(options).responses.create(toRequest(bundle, "openai-responses"));
await new Anthropic(options).messages.create(toRequest(bundle, "anthropic"));
await new GoogleGenAI({ apiKey: "test", vertexai: false, httpOptions: { baseUrl: options.baseURL } }).models.generateContent(toRequest(bundle, "gemini"));
await new Ollama({ host: options.baseURL }).chat(toRequest(bundle, "ollama"));
const model = createOpenAI(options).chat("m");
const { output } = await generateText({ model, ...toRequest(bundle, "ai-sdk"), output: Output.object({ schema: replySchema(bundle) }) });
console.log(JSON.stringify(output));
`;

test("a TypeScript pack from init is tested, packed, installed, chosen by a .ts config, and sent through every SDK", async () => {
  const cwd = folder({
    "package.json": { private: true },
    "specs/door.md": "# Door\n\nIt opens.\n",
    "iori-prompt.config.ts":
      'import { defineConfig } from "iori-prompt";\nexport default defineConfig({ prompt: { default_preset: "acme.review" as string } });',
    "send.mjs": SEND,
  });
  const pack = join(folder(), "iori-preset-acme");
  const npm = (args, at) => succeed("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], { cwd: at });
  await npm(["install", await tarball()], cwd);
  await succeed("npx", ["iori-prompt", "init", "pack", pack, "--typescript"], { cwd });
  await npm(["install", "zod@4"], pack);
  expect(await npm(["test"], pack)).toContain("1 passed");
  write(pack, { "src/index.ts": PRESET });
  expect(await npm(["test"], pack)).toContain("ok   acme.review: names it");
  await npm(["pack"], pack);
  await npm(["install", join(pack, "iori-preset-acme-1.0.0.tgz")], cwd);

  const sdks = ["@ai-sdk/openai", "@anthropic-ai/sdk", "@google/genai", "ai", "ollama", "openai"];
  write(
    cwd,
    Object.fromEntries(sdks.map((name) => [`node_modules/${name}`, { symlink: join(REPO, "node_modules", name) }])),
  );
  expect(JSON.parse(await succeed(process.execPath, ["send.mjs", url], { cwd }))).toEqual({
    safe: false,
    risks: ["replay"],
    note: null,
  });
  expect(received).toHaveLength(6);
  for (const { body } of received) {
    const messages = (body.messages ?? body.input ?? body.contents).filter(({ role }) => role !== "system");
    expect(messages.map(({ role }) => (role === "user" ? "Q" : "A")).join("")).toBe("QAQAQAQ");
    expect(JSON.stringify(messages)).toMatch(/Q1 doors.*A1.*Q2.*A2.*Q3.*A3.*It opens.*Audit doors/);
    expect(JSON.stringify(body)).toContain('"risks":{');
  }
}, 240_000);
