import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import MarkdownIt from "markdown-it";
import { afterAll, expect, test } from "vitest";
import { ADR_GATES, CLI, CONFIG, commit, EXAMPLE, exec, folder, REPO, succeed, write } from "../helpers/index.js";
import { vendorServer } from "../helpers/vendors.js";

const PACK_README = "presets/adr-gates/README.md";
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  PACK_README,
  ...readdirSync(join(REPO, "docs")).flatMap((file) => (file.endsWith(".md") ? `docs/${file}` : [])),
];
const textOf = (page) => readFileSync(join(REPO, page), "utf8");
const tokensOf = (page) => MarkdownIt().parse(textOf(page), {});

/** Each fenced block, with the name of a file if the paragraph before it is that name and a colon. */
const blocksOf = (page) =>
  tokensOf(page).flatMap(({ type, info, content }, index, all) =>
    type === "fence" ? { info, content, file: /^`(\S+)`:$/.exec(all[index - 2].content)?.[1] } : [],
  );

// The model's part is played by a server and an `llm` that know one right reply.
const THREATS = JSON.stringify({ threats: [{ spec: "IF-200", attack: "Guess codes.", severity: "high" }] });
const { url, close } = await vendorServer(() => THREATS);
afterAll(close);

/** A copy of the example with an uncommitted change, below a folder that has the packages and the commands. */
async function playground() {
  const home = folder({
    "bin/llm": `#!/bin/sh\nasked=$(cat)
case $asked in
  *stale_specs*) echo '{"findings": [], "stale_specs": []}';;
  *not_code*) echo '{"verdicts": [{"id": "REQ-100", "demands": "", "does": "", "verdict": "unknown", "evidence": [], "search": []}]}';;
  *IF-200*) echo '${THREATS}';;
  *) exit 1;;
esac`,
  });
  chmodSync(join(home, "bin/llm"), 0o755);
  symlinkSync(CLI, join(home, "bin/iori-prompt"));
  for (const name of ["iori-prompt", "openai", "ollama", "@anthropic-ai", "@google", "ai", "@ai-sdk", "@langchain"]) {
    mkdirSync(join(home, "node_modules"), { recursive: true });
    symlinkSync(name === "iori-prompt" ? REPO : join(REPO, "node_modules", name), join(home, "node_modules", name));
  }
  const cwd = write(join(home, "project"), { "package.json": {}, "open.js": "" });
  cpSync(EXAMPLE, cwd, { recursive: true });
  await succeed("sh", ["-c", "git init -q"], { cwd });
  write(commit(cwd, {}), { "open.js": "open();\n" });
  const env = {
    PATH: [join(home, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    ...{ MODEL: "m", OPENAI_API_KEY: "test", ANTHROPIC_API_KEY: "test", GEMINI_API_KEY: "test" },
    ...{ OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: url, GOOGLE_GEMINI_BASE_URL: url, OLLAMA_HOST: url },
    ...{ GOOGLE_GENAI_USE_VERTEXAI: "false", npm_config_audit: "false", npm_config_prefer_offline: "true" },
  };
  return { cwd, env };
}

/** What a page shows of an output. `…` stands for any text. */
function patternOf(shown) {
  const parts = shown
    .trim()
    .split(/\s*…\s*/)
    .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`, "s");
}

const isCommands = ({ info }) => info === "sh" || info === "console";

test.each(PAGES.filter((page) => blocksOf(page).some(isCommands)))(
  "the commands of %s do what it shows",
  async (page) => {
    const { cwd, env } = await playground();
    if (page === PACK_README) write(cwd, { [CONFIG]: { prompt: { plugins: [ADR_GATES] } } });
    // The README's command runs in the clone, which is installed already.
    const bash = (script) =>
      exec("bash", ["-eo", "pipefail", "-c", `exec 2>&1\n${script.replace(/^npm ci && /, "")}`], {
        cwd: page === "README.md" ? REPO : cwd,
        env,
      });
    const run = async (script, shown) => {
      const { code, stdout } = await bash(script);
      if (shown) expect(stdout.trim(), script).toMatch(patternOf(shown));
      else expect(code, `${script}\n${stdout}`).toBe(0);
    };
    for (const { info, content, file } of blocksOf(page)) {
      if (file) write(cwd, { [file]: content });
      if (info === "sh") await run(content);
      if (info === "console") {
        for (const step of content.split(/^\$ /m).slice(1)) await run(...step.split(/\n(.*)/s, 2));
      }
    }
  },
);

test("the manual's entry for an MCP client starts the server", async () => {
  const entry = blocksOf("docs/mcp.md").find(({ info }) => info === "json");
  const [specs] = Object.values(JSON.parse(entry.content).mcpServers);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ ...specs, ...(await playground()) }));
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toContain("team.threats");
  await client.close();
});

test("every link leads to a file, and to a heading that it has", () => {
  const anchorsOf = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, text]) => text.toLowerCase().replaceAll(" ", "-"));
  const broken = PAGES.flatMap((page) =>
    tokensOf(page)
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet("href") ?? [])
      .filter((href) => {
        const [file, anchor] = join(dirname(page), href).split("#");
        return (
          !href.startsWith("https:") && !(existsSync(join(REPO, file)) && (!anchor || anchorsOf(file).includes(anchor)))
        );
      })
      .map((href) => `${page}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test("the manual lists every error code", () => {
  const codesIn = (file, pattern) => [...textOf(file).matchAll(pattern)].map(([, code]) => code);
  expect(codesIn("docs/cli.md", /^\| `([A-Z_]+)`/gm)).toEqual([
    "USAGE",
    ...codesIn("src/core/base/error.ts", /\| "(\w+)"/g).slice(1),
  ]);
});
