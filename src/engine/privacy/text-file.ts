// A file that has been read. Its bytes are only searched. Text that is parsed or shown comes from `textOf`, which masks the
// file's secrets the first time that it is asked for.
import { isProse } from "../../core/base/names.js";
import { cleanText } from "../../core/base/text.js";
import type { Privacy } from "./policy.js";
import { type Hazard, maskSecrets } from "./secrets.js";

export interface Scan {
  /** Masked, whatever the policy is. */
  readonly text: string;
  readonly secrets: readonly Hazard[];
  /** The texts that were taken out. */
  readonly values: readonly string[];
}

export type Masking = Pick<Privacy, "secrets" | "secretPatterns">;

export interface TextFile {
  /** From the project root, with `/`. */
  readonly file: string;
  /** The whole file as it is on the disk. */
  readonly bytes: Buffer;
  /** Copies of the file share this object, so it is also the key for all that is parsed from `textOf`. */
  readonly content: { readonly masking: Masking; scan?: Scan };
}

export const textFile = (file: string, bytes: Buffer, { secrets, secretPatterns }: Masking): TextFile => ({
  file,
  bytes,
  content: { masking: { secrets, secretPatterns } },
});

/** The text with its secrets. Nothing of it may reach a result. */
export const rawTextOf = ({ bytes }: Pick<TextFile, "bytes">): string => cleanText(bytes.toString());

export function scanOf(source: TextFile): Scan {
  const { file, content } = source;
  const { secretPatterns } = content.masking;
  content.scan ??= maskSecrets(rawTextOf(source), { secretPatterns, isCode: !isProse(file) });
  return content.scan;
}

/** The text as it may be shown. */
export const textOf = (source: TextFile): string =>
  source.content.masking.secrets === "allow" ? rawTextOf(source) : scanOf(source).text;
