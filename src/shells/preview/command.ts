import { shellWord } from "../../core/base/text.js";
import type { Choices } from "./protocol.js";

/** The command that prints the same prompt, from the folder that the preview was started in. */
export function commandFor(
  { seeds, query, terms, diff, base, code, noGuess, preset, language, budget, inputs }: Choices,
  others: readonly string[],
): string {
  const hasWork = seeds.length > 0 || query || diff || base;
  const flags = [
    ...Object.entries({
      query,
      terms: hasWork ? terms : "",
      base,
      preset,
      language,
      "max-tokens": budget,
      diff: diff && "-",
    }).filter(([, value]) => value !== ""),
    // `@` would name a file.
    ...Object.entries(inputs).map(([name, text]) => ["input", `${name}=${text.replace(/^@/, "@@")}`]),
  ].flatMap(([name, value = ""]) => (/^-./s.test(value) ? `--${name}=${value}` : [`--${name}`, value]));
  if (code && hasWork) flags.push(`--${code}`);
  if (noGuess && (diff || base)) flags.push("--no-guess");
  const words = seeds.some((seed) => seed.startsWith("-"))
    ? [...flags, ...others, "--", ...seeds]
    : [...seeds, ...flags, ...others];
  const line = ["iori-prompt", "prompt", ...words].map(shellWord).join(" ");
  if (!diff) return line;
  let end = "DIFF";
  while (diff.includes(end)) end += "_";
  return `${line} <<'${end}'\n${diff}${end}`;
}
