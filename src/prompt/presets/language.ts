import { byText } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";

/** `JA_jp` → `ja-JP`. */
export function normalTag(tag: string): string {
  const [language = "", ...rest] = tag.trim().toLowerCase().split(/[-_]/);
  return [language, ...rest.map((part) => (part.length === 2 ? part.toUpperCase() : part))].join("-");
}

/** The tag itself, or the nearest broader one: `ja-JP` finds `ja`. */
export function findTag(tags: readonly string[], wanted: string): string | undefined {
  if (tags.includes(wanted)) return wanted;
  const parts = normalTag(wanted).split("-");
  return parts.map((_, cut) => parts.slice(0, parts.length - cut).join("-")).find((tag) => tags.includes(tag));
}

/** What serves where a language is only a default: itself, else English, else the alphabetically first. */
export function servingTag(tags: readonly string[], wanted: string): string {
  return findTag(tags, wanted) ?? findTag(tags, "en") ?? (tags.toSorted(byText)[0] as string);
}

/** The languages that both serve. Null stands for all. */
export function commonTags(a: readonly string[] | null, b: readonly string[] | null): readonly string[] | null {
  if (!a || !b) return a ?? b;
  return [...new Set([...a, ...b])].filter((tag) => findTag(a, tag) && findTag(b, tag)).sort(byText);
}

export function chooseLanguage(
  preset: { name: string; languages: readonly string[] | null; language: string | undefined },
  asked: string | undefined,
  projectDefault = "en",
): string {
  const wanted = asked || (preset.language ?? projectDefault);
  if (!preset.languages) return normalTag(wanted);
  if (!asked || findTag(preset.languages, asked)) return servingTag(preset.languages, wanted);
  const message = lines(
    `preset ${preset.name} has no language "${asked}"`,
    `It has: ${preset.languages.join(", ")}. A language needs a text in both the system and the user template.`,
  );
  throw new IoriPromptError("LANGUAGE_MISSING", message);
}
