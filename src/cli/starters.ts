import { VERSION } from "../base/version.js";
import { DATA_KEY } from "../project/load-plugin.js";

/** What `init` writes: text by path. */
export type Files = Record<string, string>;

export const PRESETS_FOLDER = "prompts";

const schemaLine = (toRoot: string, schema: string) =>
  `# yaml-language-server: $schema=${toRoot}/node_modules/iori-prompt/schemas/${schema}.schema.json\n`;

export const CONFIG_LINES = `prompt:
  default_language: en # or ja
  default_preset: default.codegen
`;

export function configText(plugin?: string): string {
  const plugins = plugin ? `  plugins:\n    - ${plugin}\n` : `  # plugins:\n  #   - ./${PRESETS_FOLDER}\n`;
  return `${schemaLine(".", "config")}${CONFIG_LINES}${plugins}  # select:
  #   - { when: { role: test }, preset: default.review }
  # presets:
  #   team.api:
  #     extends: default.codegen
  #     user_template: "{{ parent }} Follow the API guide."
`;
}

/** A preset folder, two levels below the root. In a pack, its version is the pack's. */
export function presetFiles(folder: string, name: string, inPack: boolean): Files {
  return {
    [`${folder}/preset.yaml`]: `${schemaLine("../..", "preset")}name: ${JSON.stringify(name)}
${inPack ? "" : 'version: "1.0.0"\n'}description: Review specs with one concern in mind
extends: default.review
input_schema:
  type: object
  properties:
    concern: { type: string, default: security, description: What to look at hardest }
`,
    [`${folder}/user.en.njk`]: "{{ parent }}\n\nLook hardest at {{ concern }}.\n",
    [`${folder}/user.ja.njk`]: "{{ parent }}\n\n特に「{{ concern }}」の観点を重視してください。\n",
    [`${folder}/cases.yaml`]: `${schemaLine("../..", "cases")}- name: names the concern
  language: en
  inputs: { concern: data retention }
  expect:
    contains: data retention
`,
  };
}

export function packFiles(packageName: string, presetName: string): Files {
  const manifest = {
    name: packageName,
    version: "1.0.0",
    description: "Presets for iori-prompt",
    keywords: ["iori-prompt", "iori-preset"],
    license: "MIT",
    files: ["presets"],
    [DATA_KEY]: "./presets",
    peerDependencies: { "iori-prompt": `>=${VERSION}` },
    // Optional, so that a project that has iori-prompt installed globally gets no second copy.
    peerDependenciesMeta: { "iori-prompt": { optional: true } },
  };
  return {
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "iori_spec_config.yaml":
      "# Not published. It lets `iori-prompt check` and `iori-prompt test` find the presets here.\nprompt:\n  plugins: [./]\n",
    "README.md": `# ${packageName}

Presets for iori-prompt. Install the pack, and they are found with no config:

\`\`\`sh
npm install --save-dev ${packageName}
npx iori-prompt prompt SEED --preset ${presetName} --input concern=privacy
\`\`\`

To work on it, edit \`presets/\`, and run \`iori-prompt check\` and \`iori-prompt test\` in this folder.
`,
    ...presetFiles(`presets/${presetName}`, presetName, true),
  };
}
