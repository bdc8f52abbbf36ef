import { basename, join, resolve } from "node:path";
import { own } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { suggest } from "../../../core/base/near-match.js";
import { cleanText } from "../../../core/base/text.js";
import { AUDIT_FILE } from "../../../core/files/own-output.js";
import { pathFrom, statOf, typedPath, upToGitRoot } from "../../../core/files/paths.js";
import { asUtf8, readAnyBytes } from "../../../core/files/read.js";
import { writeWhole } from "../../../core/files/write.js";
import { findConfig } from "../../../project/config/find-config.js";
import { CONFIG_FILE } from "../../../project/config/places.js";
import { toLayer } from "../../../prompt/presets/layer.js";
import { define } from "../../../prompt/presets/registry.js";
import { HOOK_CLIENTS, hookEdits } from "../../hook/settings.js";
import { agentFiles, CLIENTS, hookCommand, projectAround, skillFileOf } from "../agent-files.js";
import { WORKFLOW_FILE, workflowText } from "../ci-workflow.js";
import { withSettings } from "../json-settings.js";
import type { Result, Shell } from "../shell.js";
import { CONFIG_LINES, configText, type Files, PRESETS_FOLDER, packFiles, presetFiles } from "../starters.js";
import { typeScriptPackFiles } from "../typescript-pack.js";

/** Writes all of the files, or none if one of them exists. */
function create(folder: string, files: Files, advice: string): Result {
  const paths = Object.entries(files).map(([file, text]) => ({ path: join(folder, file), text }));
  const taken = paths.find(({ path }) => statOf(path));
  if (taken)
    throw new IoriPromptError(
      "USAGE",
      lines(`${pathFrom(".", taken.path)} exists already`, "init never overwrites a file."),
    );
  const written = paths
    .filter(({ path, text }) => writeWhole(path, text, "create"))
    .map(({ path }) => pathFrom(".", path));
  return {
    json: { written, advice },
    text: () => `${written.map((file) => `wrote ${file}\n`).join("")}${advice.trimEnd()}\n`,
  };
}

async function initConfig({ flags, warn }: Shell): Promise<Result> {
  const { root, path, name, data } = await findConfig(flags, warn);
  if (!path) return create(root, { [CONFIG_FILE]: configText(root) }, "Next: iori-prompt prompt SEED");
  const opening = data.prompt
    ? `${name} has a prompt section already. It can take these lines:`
    : `${name} exists, and is left as it is. Add these lines:`;
  return create(root, {}, `${opening}\n\n${CONFIG_LINES}`);
}

async function initPreset({ open }: Shell, name: string): Promise<Result> {
  const { config, registry } = await open();
  // Refuses a name that is not valid, taken or reserved, before it becomes a path.
  define(new Map(registry.definitions), { layers: [toLayer({ name }, { origin: "init" })] });
  const files = presetFiles(config.root, `${PRESETS_FOLDER}/${name}`, name, false);
  const [plugin, next] = [`./${PRESETS_FOLDER}`, `iori-prompt prompt SEED --preset ${name}`];
  if (!config.path)
    return create(config.root, { ...files, [CONFIG_FILE]: configText(config.root, plugin) }, `Next: ${next}`);
  const isListed = config.data.prompt?.plugins?.some(
    (entry) => typedPath(typeof entry === "string" ? entry : entry.use) === PRESETS_FOLDER,
  );
  return create(
    config.root,
    files,
    isListed
      ? `Next: ${next}`
      : `Add these lines to ${config.name}:\n\nprompt:\n  plugins:\n    - ${plugin}\n\nThen: ${next}`,
  );
}

async function initPack({ flags }: Shell<{ typescript?: boolean }>, folder: string): Promise<Result> {
  const short = basename(resolve(folder))
    .toLowerCase()
    .replace(/^iori-preset-/, "")
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
  if (short === "" || short === "default") {
    throw new IoriPromptError(
      "USAGE",
      lines(`"${folder}" gives no name for a package`, "Name the folder like iori-preset-acme."),
    );
  }
  const scope = /(?:^|\/)(@[a-z0-9][a-z0-9-]*\/)[^/]+$/.exec(typedPath(folder))?.[1] ?? "";
  return create(
    folder,
    (flags.typescript ? typeScriptPackFiles : packFiles)(
      resolve(folder),
      `${scope}iori-preset-${short}`,
      `${short}.review`,
    ),
    `Next, in ${folder}: ${flags.typescript ? "npm install, npm test" : "iori-prompt test"}, and npm publish`,
  );
}

async function clientNamed<Client>(
  { args, flags, warn }: Shell,
  clients: Readonly<Record<string, Client>>,
  name: string,
) {
  const client = own(clients, name);
  if (!client)
    throw new IoriPromptError(
      "USAGE",
      lines(`init ${args[0]} needs the name of a client`, suggest(name, Object.keys(clients))),
    );
  const { root, path, cwd } = await findConfig(flags, warn);
  return { client, home: path || flags.root ? root : projectAround(cwd) };
}

/** Brings some files up to date, all of them or none. Each is given with a function from its present text to its new one. */
async function update(home: string, files: ReturnType<typeof agentFiles>) {
  const changes = await Promise.all(
    Object.entries(files).map(async ([file, change]) => {
      const path = join(home, file);
      const before = statOf(path) && asUtf8(readAnyBytes(path, file, "json"), file).toString();
      return { path, file: pathFrom(".", path), before, after: await change(before) };
    }),
  );
  const changed = changes.filter(({ before, after }) => before !== after);
  for (const { path, after } of changed) writeWhole(path, after);
  return { written: changed.map(({ file }) => file), kept: changes.filter((each) => !changed.includes(each)) };
}

const reported = (written: readonly string[], advice: readonly string[]): Result => ({
  json: { written, advice: advice.join("\n") },
  text: () => `${[...written.map((file) => `wrote ${file}`), ...advice].join("\n")}\n`,
});

async function initHook(shell: Shell, name = ""): Promise<Result> {
  const { client, home } = await clientNamed(shell, HOOK_CLIENTS, name);
  const { written, kept } = await update(home, {
    [client.file]: (text) =>
      withSettings(client.file, text, (settings) => hookEdits(name, settings, hookCommand(name, home))),
  });
  const { startRecord } = await import("../../../project/audit/tidy.js");
  return reported(
    [...written, ...(startRecord(home) ? [pathFrom(".", join(home, AUDIT_FILE))] : [])],
    [
      ...kept.map(({ file }) => `${file} is up to date.`),
      `To remove the hook, delete the two entries with "iori-prompt hook ${name}" from ${pathFrom(".", join(home, client.file))}.`,
      `Next: ${client.next}.`,
    ],
  );
}

async function initAgent(shell: Shell, name = ""): Promise<Result> {
  const { client, home } = await clientNamed(shell, CLIENTS, name);
  const files = agentFiles(client, home);
  const [{ written, kept }, skill] = [await update(home, files), await files[skillFileOf(client)]?.(undefined)];
  return reported(written, [
    ...kept.map(({ file, before = "" }) =>
      file.endsWith("SKILL.md") && cleanText(before) !== skill
        ? `${file} differs from this version's, and is left as it is. To get the new one, delete it and run this again.`
        : `${file} is up to date.`,
    ),
    `Next: restart ${name}, and ask it for the next open task.`,
    `To have it told which requirements its changes touch, also run: iori-prompt init hook ${name}`,
  ]);
}

async function initCi({ flags, warn }: Shell): Promise<Result> {
  const { root, path, cwd } = await findConfig(flags, warn);
  const project = path || flags.root ? root : projectAround(cwd);
  const top = [...upToGitRoot(project)].find((folder) => statOf(join(folder, ".git"))) ?? project;
  const next = statOf(join(project, AUDIT_FILE))
    ? `Next: commit it with ${AUDIT_FILE}.`
    : `Next: run an audit, because the check fails while there is no ${AUDIT_FILE}.`;
  return create(top, { [WORKFLOW_FILE]: workflowText(top, project) }, next);
}

export async function init(shell: Shell<{ typescript?: boolean }>): Promise<Result> {
  const [what = "config", name] = shell.args;
  if (shell.flags.typescript && what !== "pack")
    throw new IoriPromptError("USAGE", "--typescript is for init pack DIR");
  if (what === "config" && name === undefined) return initConfig(shell);
  if (what === "preset" && name) return initPreset(shell, name);
  if (what === "pack" && name) return initPack(shell, name);
  if (what === "agent") return initAgent(shell, name);
  if (what === "hook") return initHook(shell, name);
  if (what === "ci" && name === undefined) return initCi(shell);
  const kinds = ["config", "preset", "pack", "agent", "hook", "ci"];
  throw new IoriPromptError(
    "USAGE",
    lines(
      "init takes config, preset NAME, pack DIR, agent CLIENT, hook CLIENT or ci",
      !kinds.includes(what) && suggest(what, kinds),
    ),
  );
}
