// The one rule for which files are the team's own work. The search, the trace and a diff all go by it.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { memoized, own } from "../../core/base/data.js";
import { pathMatcher } from "../../core/base/glob.js";
import { folderOf, isMarkdown, nameOf } from "../../core/base/names.js";
import { isOwnOutput, OUTPUT_NAME } from "../../core/files/own-output.js";
import { statOf } from "../../core/files/paths.js";
import { attributesOf } from "../io/git/files.js";
import { DOT_ENV, FILTERED, hasFilter, isDotEnv } from "../io/private-files.js";
import type { SpecSettings } from "../tree/settings.js";
import { CODE_CONVENTIONS } from "./conventions.js";

const { notOurs, toolFolders, manifests, assetFolders, packageFile, generatedMark } = CODE_CONVENTIONS;

/** So many bytes of a file tell whether it is minified, which its lines then are if they are this long on average. */
const MINIFIED = { sample: 20_000, lineLength: 300 };

export const OWN_REPORT = "our own report";

export const NOTEBOOK = "a notebook, which cannot be read yet";

const NOT_OURS = Object.values(notOurs).flat();

function isMinified(bytes: Buffer): boolean {
  const { sample, lineLength } = MINIFIED;
  const size = Math.min(bytes.length, sample);
  let rows = 1;
  for (let at = bytes.indexOf(10); at >= 0 && at < size && rows < size / lineLength; rows++)
    at = bytes.indexOf(10, at + 1);
  return size > 1000 && size / rows > lineLength;
}

/** Each gives why something is skipped, or nothing where it is ours. */
export interface OursRule {
  ofPath(file: string): string | undefined;
  /** `bytes` are the file's, or those of its start. */
  ofText(file: string, bytes: Buffer): string | undefined;
}

/** `files` are those that will be asked about. The config decides first, then `.gitattributes`, and then our conventions. */
export function oursRule({ root, code }: SpecSettings, files: readonly string[]): OursRule {
  const attributes = attributesOf(root, files, ["filter", "linguist-generated", "linguist-vendored"]);
  const [isIncluded, isExcluded, isNotOurs] = [
    pathMatcher(code.include),
    pathMatcher(code.exclude),
    pathMatcher(NOT_OURS),
  ];
  const marksOf = (file: string) =>
    (attributes.has(file) ? ["generated", "vendored"] : []).flatMap((why) => {
      const value = attributes.get(file)?.[`linguist-${why}`];
      return value === undefined ? [] : { why, isSet: value === "set" || value === "true" };
    });
  const isClaimed = (file: string) => isIncluded(file) || marksOf(file).some(({ isSet }) => !isSet);
  const ofFolder = memoized(100_000, (folder): string => {
    if (folder === "" || nameOf(folder) === "..") return "";
    const [parent, why] = [folderOf(folder), own<string>(toolFolders, nameOf(folder).toLowerCase())];
    const isTools = () =>
      (parent === "" ||
        assetFolders.test(nameOf(parent)) ||
        manifests.some((name) => statOf(join(root, parent, name)))) &&
      !(statOf(join(root, folder)) && readdirSync(join(root, folder)).some((name) => packageFile.test(name)));
    return ofFolder(parent) || (why && isTools() ? why : "");
  });
  const byName = (path: string) =>
    isNotOurs(path) ? Object.entries(notOurs).find(([, globs]) => pathMatcher(globs)(path))?.[0] : undefined;
  return {
    ofPath(file) {
      if (isExcluded(file)) return "prompt.context.code.exclude names it";
      if (isIncluded(file)) return undefined;
      if (isDotEnv(file)) return DOT_ENV;
      if (hasFilter(attributes.get(file))) return FILTERED;
      const marked = marksOf(file).find(({ isSet }) => isSet);
      if (marked) return `${marked.why}, by .gitattributes`;
      if (isClaimed(file) || isMarkdown(file)) return undefined;
      return ofFolder(folderOf(file)) || byName(file) || (/\.ipynb$/i.test(file) ? NOTEBOOK : undefined);
    },
    ofText(file, bytes) {
      if (isClaimed(file)) return undefined;
      if (OUTPUT_NAME.test(file) && isOwnOutput(bytes)) return OWN_REPORT;
      if (isMarkdown(file)) return undefined;
      const start = bytes.toString("latin1", 0, 600);
      return /generated/i.test(start) && generatedMark.test(start.replace(/@Generated\b/g, ""))
        ? "generated, as its first lines say"
        : isMinified(bytes)
          ? "minified"
          : undefined;
    },
  };
}
