import { commonPackFiles, type Files, jsonText, ownFolder } from "./starters.js";

/** It imports only a type, so that the pack also runs where iori-prompt is installed globally. */
const sourceOf = (name: string) => `import type { PresetPlugin } from "iori-prompt";

// Either schema may also be Zod's: add zod to the dependencies, and give z.infer<typeof schema> to PresetPlugin.
export default {
  name: ${JSON.stringify(name)},
  description: "Review specs with one concern in mind",
  extends: "default.review",
  inputSchema: {
    type: "object",
    properties: { concern: { type: "string", default: "security", description: "What to look at hardest" } },
  },
  userTemplate: {
    en: ({ parent, concern }) => \`\${parent}\\n\\nLook hardest at \${concern}.\`,
    ja: ({ parent, concern }) => \`\${parent}\\n\\n特に「\${concern}」の観点を重視してください。\`,
  },
  cases: [
    {
      name: "names the concern",
      language: "en",
      inputs: { concern: "data retention" },
      expect: { contains: "data retention" },
    },
  ],
} satisfies PresetPlugin<{ concern: string }>;
`;

export function typeScriptPackFiles(_root: string, packageName: string, presetName: string): Files {
  const manifest = {
    type: "module",
    exports: { ".": { types: "./dist/index.d.ts", default: "./dist/index.js" } },
    scripts: { build: "tsc", test: "tsc && iori-prompt check && iori-prompt test", prepack: "tsc" },
    // The copy that is running is the one that is sure to be there, however it was installed.
    devDependencies: { "iori-prompt": `file:${ownFolder()}`, typescript: "^5.9.0" },
  };
  const compilerOptions = {
    target: "ES2023",
    module: "NodeNext",
    strict: true,
    declaration: true,
    skipLibCheck: true,
    rootDir: "src",
    outDir: "dist",
    types: [],
  };
  const howToWork =
    "run `npm install`, edit `src/index.ts`, and run `npm test`. Its `devDependencies` name the copy of\niori-prompt that made it: before you share the source, put a version or a git URL there.";
  return {
    ...commonPackFiles(packageName, presetName, manifest, howToWork),
    "tsconfig.json": jsonText({ compilerOptions, include: ["src"] }),
    ".gitignore": "node_modules\ndist\n",
    // All else is published, so that the files of its cases are, and a config that others may extend.
    ".npmignore": "/src\n/tsconfig.json\n/iori-prompt.lock.json\n/*.tgz\n",
    "src/index.ts": sourceOf(presetName),
  };
}
