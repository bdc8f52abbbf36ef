// Files that git lists, but whose text is private all the same.
import { attributesOf } from "./git/files.js";

export const DOT_ENV = "a dot-env file";
export const FILTERED = "a git filter, such as one that encrypts, keeps its text out of git";

export const isDotEnv = (file: string): boolean =>
  /(?:^|\/)(?:\.env(?:rc|\.(?!.*(?:example|sample|template|dist|schema|[jt]s)$)[^/]*)?|[^/]+\.env)$/i.test(file);

export const hasFilter = (attributes: Readonly<Record<string, string>> | undefined): boolean =>
  attributes?.filter !== undefined && attributes.filter !== "unset";

/** The private ones among some files, each with the reason. Their paths start at `root`. */
export function privateAmong(root: string, files: readonly string[]): Map<string, string> {
  const attributes = attributesOf(root, files, ["filter"]);
  return new Map(
    files.flatMap((file): [string, string][] =>
      isDotEnv(file) ? [[file, DOT_ENV]] : hasFilter(attributes.get(file)) ? [[file, FILTERED]] : [],
    ),
  );
}
