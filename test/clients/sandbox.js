// A copy of the kettle example, with an empty home folder whose settings point every client at a mock.
import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const REPO = join(import.meta.dirname, "../..");

export function sandbox(url) {
  const home = mkdtempSync(join(tmpdir(), "iori-client-"));
  const [cwd, bin] = [join(home, "kettle"), join(home, "bin")];
  const write = (files) => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), typeof content === "string" ? content : JSON.stringify(content));
    }
  };
  const env = {
    HOME: home,
    TMPDIR: home,
    PATH: bin + delimiter + process.env.PATH,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "mock",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    ENABLE_TOOL_SEARCH: "false",
    MOCK_KEY: "mock",
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "mock",
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: "mock",
    COPILOT_MODEL: "mock",
  };
  cpSync(join(REPO, "docs/kettle"), cwd, { recursive: true });
  mkdirSync(bin);
  symlinkSync(join(REPO, "dist/cli.cjs"), join(bin, "iori-prompt"));
  write({
    "../.codex/config.toml": `model_provider = "mock"\ncheck_for_update_on_startup = false\nanalytics.enabled = false
feedback.enabled = false\n[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\nenv_key = "MOCK_KEY"
[projects."${cwd}"]\ntrust_level = "trusted"\n`,
    "../.gemini/settings.json": {
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    },
    "../.copilot/config.json": { trusted_folders: [cwd], trustedFolders: [cwd] },
  });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], { cwd, env });
  git("init", "--quiet", "--initial-branch", "main");
  git("add", "--all");
  git("commit", "--quiet", "--message", "First");
  const run = (program, ...args) =>
    new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ code: error?.code ?? error?.signal ?? 0, stdout, stderr });
      execFile(program, args, { cwd, env, timeout: 120_000 }, done).stdin.end();
    });
  return { home, cwd, env, write, git, run, remove: () => rmSync(home, { recursive: true, force: true }) };
}
