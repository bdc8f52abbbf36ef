import { dirname, join } from "node:path";
import { VERSION } from "../../core/base/version.js";
import { pathFrom, statOf, upward } from "../../core/files/paths.js";
import { CONFIG_FILE } from "../../project/config/places.js";
import { DATA_KEY } from "../../project/packs/load-plugin.js";

/** What `init` writes: text by path. */
export type Files = Record<string, string>;

export const PRESETS_FOLDER = "prompts";

/** The package that is running. The binary is CommonJS. */
export const ownFolder = (): string => dirname(__dirname);

/** For a file in `folder`. The project's own copy of us comes first, because that path holds on other machines too. */
function schemaLine(folder: string, schema: string): string {
  const file = `schemas/${schema}.schema.json`;
  const local = [...upward(folder)]
    .map((parent) => join(parent, "node_modules/iori-prompt", file))
    .find((path) => statOf(path));
  const path = local ? pathFrom(folder, local).replace(/^(?!\.)/, "./") : join(ownFolder(), file);
  return `# yaml-language-server: $schema=${path}\n`;
}

export const CONFIG_LINES = `prompt:
  default_language: en # or ja
  default_preset: default.codegen
`;

export function configText(root: string, plugin?: string): string {
  const plugins = plugin ? `  plugins:\n    - ${plugin}\n` : `  # plugins:\n  #   - ./${PRESETS_FOLDER}\n`;
  return `${schemaLine(root, "config")}${CONFIG_LINES}${plugins}  # select:
  #   - { when: { role: test }, preset: default.review }
  # presets:
  #   team.api:
  #     extends: default.codegen
  #     user_template: "{{ parent }} Follow the API guide."
`;
}

/** A preset folder. In a pack, its version is the pack's. */
export function presetFiles(root: string, folder: string, name: string, inPack: boolean): Files {
  return {
    [`${folder}/preset.yaml`]: `${schemaLine(join(root, folder), "preset")}name: ${JSON.stringify(name)}
${inPack ? "" : 'version: "1.0.0"\n'}description: Review specs with one concern in mind
extends: default.review
input_schema:
  type: object
  properties:
    concern: { type: string, default: security, description: What to look at hardest }
`,
    [`${folder}/user.en.njk`]: "{{ parent }}\n\nLook hardest at {{ concern }}.\n",
    [`${folder}/user.ja.njk`]: "{{ parent }}\n\n特に「{{ concern }}」の観点を重視してください。\n",
    [`${folder}/cases.yaml`]: `${schemaLine(join(root, folder), "cases")}- name: names the concern
  language: en
  inputs: { concern: data retention }
  expect:
    contains: data retention
`,
  };
}

export const jsonText = (data: object): string => `${JSON.stringify(data, null, 2)}\n`;

/** What every pack has. `own` is the rest of its package.json, and `howToWork` ends its README. */
export function commonPackFiles(packageName: string, presetName: string, own: object, howToWork: string): Files {
  return {
    "package.json": jsonText({
      name: packageName,
      version: "1.0.0",
      description: "Presets for iori-prompt",
      keywords: ["iori-prompt", "iori-preset"],
      license: "MIT",
      ...own,
      peerDependencies: { "iori-prompt": `>=${VERSION}` },
      // Optional, so that a project that has iori-prompt installed globally gets no second copy.
      peerDependenciesMeta: { "iori-prompt": { optional: true } },
    }),
    "iori_spec_config.yaml":
      "# Not published. It lets `iori-prompt check` and `iori-prompt test` find the presets here.\nprompt:\n  plugins: [./]\n",
    "README.md": `# ${packageName}

Presets for iori-prompt. Install the pack, and they are found with no config:

\`\`\`sh
npm install --save-dev ${packageName}
npx iori-prompt prompt SEED --preset ${presetName} --input concern=privacy
\`\`\`

To work on it, ${howToWork}
`,
  };
}

export function packFiles(root: string, packageName: string, presetName: string): Files {
  const howToWork = "edit `presets/`, and run `iori-prompt check` and `iori-prompt test` in this folder.";
  return {
    ...commonPackFiles(
      packageName,
      presetName,
      { files: ["presets", CONFIG_FILE], [DATA_KEY]: "./presets" },
      howToWork,
    ),
    ...presetFiles(root, `presets/${presetName}`, presetName, true),
  };
}
