import { basename, join, resolve } from "node:path";
import { own } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { suggest } from "../../../core/base/near-match.js";
import { pathFrom, statOf, typedPath } from "../../../core/files/paths.js";
import { readText, textIfAny } from "../../../core/files/read.js";
import { writeWhole } from "../../../core/files/write.js";
import { findConfig } from "../../../project/config/find-config.js";
import { CONFIG_FILE } from "../../../project/config/places.js";
import { toLayer } from "../../../prompt/presets/layer.js";
import { define } from "../../../prompt/presets/registry.js";
import { HOOK_CLIENTS, withHooks } from "../../hook/settings.js";
import { agentFiles, CLIENTS, hookCommand, projectAround } from "../agent-files.js";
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

async function initHook(shell: Shell, name = ""): Promise<Result> {
  const { client, home } = await clientNamed(shell, HOOK_CLIENTS, name);
  const path = join(home, client.file);
  const before = statOf(path) && readText(path, client.file);
  const after = await withHooks(name, before, hookCommand(name, home));
  const [file, isNew] = [pathFrom(".", path), after !== before];
  if (isNew) writeWhole(path, after);
  const advice = `To remove the hook, delete the two entries with "iori-prompt hook ${name}" from ${file}.\nNext: ${client.next}.`;
  return {
    json: { written: isNew ? [file] : [], advice },
    text: () => `${isNew ? `wrote ${file}` : `${file} is up to date.`}\n${advice}\n`,
  };
}

/** Writes those of the files that are not there, and prints what to add to the others. */
async function initAgent(shell: Shell, name = ""): Promise<Result> {
  const { client, home } = await clientNamed(shell, CLIENTS, name);
  const files = Object.entries(agentFiles(client, home));
  const taken = files.filter(([file]) => statOf(join(home, file)));
  const toAdd = taken.map(([file, text]) =>
    textIfAny(join(home, file)) === text
      ? `${file} is up to date.\n`
      : `${file} exists, and is left as it is. It needs this:\n\n${text}\n`,
  );
  const fresh = Object.fromEntries(files.filter((file) => !taken.includes(file)));
  return create(
    home,
    fresh,
    `${toAdd.join("")}Next: restart ${name}, and ask it for the next open task.\nTo have it told what its changes must keep true, also run: iori-prompt init hook ${name}`,
  );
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
  const kinds = ["config", "preset", "pack", "agent", "hook"];
  throw new IoriPromptError(
    "USAGE",
    lines(
      "init takes config, preset NAME, pack DIR, agent CLIENT or hook CLIENT",
      !kinds.includes(what) && suggest(what, kinds),
    ),
  );
}
