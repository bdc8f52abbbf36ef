/** Git composes Japanese characters where a file system may not. */
export const composed = (text: string): string => (/[^ -~]/.test(text) ? text.normalize("NFC") : text);

/** IDs and names match in any letter case, and whether or not they are composed. */
export const foldName = (text: string): string => composed(text).toLowerCase();

// These take a path with `/`, and need nothing of Node's.
export const nameOf = (file: string): string => file.slice(file.lastIndexOf("/") + 1);
export const folderOf = (file: string): string => file.slice(0, Math.max(file.lastIndexOf("/"), 0));
export const withoutEnding = (file: string): string => file.replace(/\.[^./]*$/, "");
export const stemOf = (file: string): string => withoutEnding(nameOf(file));

/** `a/b/c.md` → `a/b`, `a`. */
export function foldersAbove(file: string): string[] {
  return folderOf(file) === "" ? [] : [folderOf(file), ...foldersAbove(folderOf(file))];
}

/** The digits that number a file or a folder: those of `002-login`, `rfc-9` and `ADR0015`, and not the 2 of `oauth2` or `e2e`. */
export const digitsOf = (name: string): string | undefined =>
  /(?:(?<![a-z\d])\d+|(?<!\d)(?:0\d+|\d{4,}))(?![a-z\d])/i.exec(name)?.[0];

export const firstNumber = (name: string): string | undefined => digitsOf(name)?.replace(/^0+(?=\d)/, "");

export const isMarkdown = (file: string): boolean => /\.(md|markdown|mdx|mdc)$/i.test(file);

export const DATA_ENDING = /\.(?:ya?ml|json|sql|graphqls?|gql|proto)/i;
const DATA_FILE = new RegExp(`${DATA_ENDING.source}$`, "i");

/** A file that may hold a contract: an API, a schema, a table. */
export const isDataFile = (file: string): boolean => DATA_FILE.test(file);

/** `FR-003` and `fr3` are one ID. */
export const idKey = (id: string): string => id.toLowerCase().replace(/(?<=\D)[-_]?0*(?=\d)/g, "");

/** Letters and digits alone, so that a slug, odd spaces and letter case make no difference. */
export function slugKey(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(?<=\d)\.(?=\d)/g, "")
    .replace(/[^\p{L}\p{N}]+/gu, "");
}

/** A document for people to read. Any other file is code, config or data. */
export const isProse = (file: string): boolean =>
  isMarkdown(file) || /\.(?:rst|adoc|asciidoc|org|textile|tex)$/i.test(file);
