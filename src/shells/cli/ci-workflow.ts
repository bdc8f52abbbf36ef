// The GitHub workflow that `init ci` writes.
import { join } from "node:path";
import { VERSION } from "../../core/base/version.js";
import { pathFrom, statOf } from "../../core/files/paths.js";
import { textIfAny } from "../../core/files/read.js";

export const WORKFLOW_FILE = ".github/workflows/iori-prompt.yml";

/** By lock file: how to install the project's packages, which its config and presets may need. */
const INSTALLERS = {
  "package-lock.json": "npm ci",
  "pnpm-lock.yaml": "npx --yes pnpm install --frozen-lockfile",
  "yarn.lock": "corepack enable && yarn install",
};

/** A project that depends on iori-prompt runs its own copy, and any other runs this version. */
export function workflowText(top: string, root: string): string {
  const isDependency = /"iori-prompt"\s*:/.test(textIfAny(join(root, "package.json")) ?? "");
  const locked = Object.entries(INSTALLERS).find(([file]) => statOf(join(root, file)) ?? statOf(join(top, file)));
  const [install, command] = isDependency
    ? [locked?.[1] ?? "npm install", "npx --no-install iori-prompt"]
    : [`npm install --global iori-prompt@${VERSION}`, "iori-prompt"];
  const folder = pathFrom(top, root);
  return `name: Requirements
on: pull_request
permissions:
  contents: read
jobs:
  audit:
    runs-on: ubuntu-latest
${folder && `    defaults:\n      run:\n        working-directory: ${JSON.stringify(folder)}\n`}    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - run: ${install}
      - name: Summarize what the change does
        run: ${command} status --base "origin/$GITHUB_BASE_REF" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Check the audit record
        if: \${{ !cancelled() }}
        run: ${command} audit --check --format github
`;
}
