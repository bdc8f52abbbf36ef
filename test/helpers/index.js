import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { IoriPromptError } from "iori-prompt";
import { loadProject } from "iori-prompt/project";
import { expect, inject } from "vitest";

export const REPO = resolve(import.meta.dirname, "../..");
export const CLI = join(REPO, "dist/cli.cjs");
export const EXAMPLE = join(REPO, "docs/example");
export const ADR_GATES = join(REPO, "presets/adr-gates");
export const CONFIG = "iori_spec_config.yaml";

/** Writes files by path. `{ symlink }` is a link, and anything else but text or bytes is JSON, which is YAML too. */
export function write(root, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    const isText = typeof content === "string" || Buffer.isBuffer(content);
    if (content?.symlink) symlinkSync(content.symlink, join(root, name));
    else writeFileSync(join(root, name), isText ? content : JSON.stringify(content));
  }
  return root;
}

/** A new folder with these files. It is a git root, so that no search leaves it. */
export function folder(files = {}) {
  const root = mkdtempSync(join(inject("scratch"), "p-"));
  mkdirSync(join(root, ".git"));
  return write(root, files);
}

const AUTHOR = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "protocol.file.allow=always"];

export const git = (cwd, ...args) =>
  execFileSync("git", [...AUTHOR, ...args], { cwd, encoding: "utf8", stdio: "pipe" });

/** Writes the files, and commits all that has changed. */
export function commit(cwd, files, message = "Work") {
  git(write(cwd, files), "add", "--all");
  git(cwd, "commit", "--quiet", "--allow-empty", "--message", message);
  return cwd;
}

/** A new git repository, with one commit of these files if there are any. */
export function repository(files) {
  const cwd = folder();
  git(cwd, "init", "--quiet", "--initial-branch", "main");
  return files ? commit(cwd, files) : cwd;
}

export function exec(program, args, { cwd, input = "", env } = {}) {
  return new Promise((done, fail) => {
    const child = spawn(program, args, { cwd: cwd ?? inject("scratch"), env: { ...process.env, ...env } });
    const [out, err] = [[], []];
    child.stdout.on("data", (chunk) => out.push(chunk));
    child.stderr.on("data", (chunk) => err.push(chunk));
    child.on("error", fail).on("close", (code) => {
      done({ code, stdout: Buffer.concat(out).toString(), stderr: Buffer.concat(err).toString() });
    });
    // With null, standard input stays open, and a program that reads it never ends.
    if (input !== null)
      child.stdin
        .on("error", () => {})
        .end(typeof input === "string" || Buffer.isBuffer(input) ? input : JSON.stringify(input));
  });
}

/** Standard output, of a program that must succeed. */
export async function succeed(program, args, options) {
  const { code, stdout, stderr } = await exec(program, args, options);
  expect(code, `${args.join(" ")}\n${stdout.slice(-2000)}${stderr}`).toBe(0);
  return stdout;
}

const words = (args) => (typeof args === "string" ? args.split(" ").filter(Boolean) : args);
export const cli = (args, options) => exec(process.execPath, [CLI, ...words(args)], options);
export const cliText = (args, options) => succeed(process.execPath, [CLI, ...words(args)], options);
export const cliJson = async (args, options) =>
  JSON.parse(await cliText([...words(args), "--format", "json"], options));

export const hasTerminal = spawnSync("script", ["--version"]).status === 0;

/** A run whose three streams are a terminal, on which nobody types. */
export const cliOnTerminal = (args, options) =>
  exec("script", ["-qec", `"${process.execPath}" "${CLI}" ${args}`, "/dev/null"], { input: null, ...options });

/** The message of a run that must end with exit code 2, no result and no stack trace. */
export async function cliError(args, options) {
  const { code, stdout, stderr } = await cli(args, options);
  expect({ code, stdout }, stderr).toEqual({ code: 2, stdout: "" });
  expect(stderr).not.toMatch(/^\s+at .*:\d+:\d+/m);
  return stderr;
}

/** The IoriPromptError that `work` must throw. */
export function failure(work) {
  try {
    work();
  } catch (error) {
    if (error instanceof IoriPromptError) return error;
    throw error;
  }
  throw new Error("nothing was thrown");
}

export async function rejection(promise) {
  const error = await promise.then(
    () => new Error("nothing was thrown"),
    (thrown) => thrown,
  );
  return failure(() => {
    throw error;
  });
}

/** A project made of these files, with the warnings that it has given. */
export async function project(files, options) {
  const [cwd, warnings] = [folder(files), []];
  return { ...(await loadProject({ cwd, onWarning: (message) => warnings.push(message), ...options })), warnings };
}

/** An item of a ContextBundle, whose sections are given as `{ rule_id: body }`. */
export function item(id, bodies, rest) {
  const sections = Array.isArray(bodies)
    ? bodies
    : Object.entries(bodies).map(([rule_id, body]) => ({ rule_id, heading: `## ${rule_id}`, body }));
  return { id, file: `${id}.md`, kind: "", scope: "", role: "other", sections, ...rest };
}

export const CONTEXT = {
  seed_ids: ["IF-1"],
  items: [
    item("IF-1", { summary: "Opens a door. 🚪", errors: "404 if unknown." }, { role: "if" }),
    item("REQ-1", { summary: "扉を開ける。" }, { role: "req" }),
  ],
};

export const places = (entries) => entries.map(({ id, rule_id }) => `${id}.${rule_id}`);

/** Packs the built package. Started in another folder, npm does not build it again under the other tests' feet. */
export async function tarball() {
  const cwd = folder();
  const packed = await succeed("npm", ["pack", REPO, "--ignore-scripts", "--silent"], { cwd, env: { INIT_CWD: cwd } });
  return join(cwd, packed.trim().split("\n").at(-1));
}
