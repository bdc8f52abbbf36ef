import { franc } from "franc-min";
import { groupBy } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { isMarkdown } from "../../core/base/names.js";
import type { SpecFile } from "../documents/spec.js";
import { walk } from "../io/walk.js";
import type { SpecSettings } from "./settings.js";
import { readFile, type Snapshot } from "./snapshot.js";

const SAMPLE = { specs: 24, bytes: 6000, leastShare: 0.15 };

/** Specs in these scripts are so full of English names that a count of letters would call them English. */
const BY_SCRIPT = Object.entries({ ja: /[\u3041-\u30fa]/g, ko: /[\uac00-\ud7af]/g, zh: /[\u4e00-\u9fff]/g });

function languageOf(text: string): string[] {
  const prose = text.replace(/^---\n.*?\n---|```.*?(?:```|$)|`[^`\n]*`|\S*[/_]\S*/gs, " ");
  const [tag] = BY_SCRIPT.find(([, letters]) => (prose.match(letters)?.length ?? 0) > prose.length / 50) ?? [];
  // A few lines of English look like any other language in its script.
  const found = tag ?? franc(prose, { minLength: 200 });
  return found === "und" ? [] : [new Intl.Locale(found).language];
}

/** The tags of the languages that the specs are written in, the commonest first. */
export const specLanguages = ({ specs }: Snapshot): string[] => languagesOf(sampleOf(specs));

/** The same with no tree, from only the files of the sample. */
export const languagesAt = (settings: SpecSettings): string[] =>
  languagesOf(
    sampleOf(walk(settings, isMarkdown)).flatMap(
      (file) =>
        attempt(
          () => readFile(settings, file),
          () => {},
        ) ?? [],
    ),
  );

function sampleOf<Each>(all: readonly Each[]): Each[] {
  const step = Math.ceil(all.length / SAMPLE.specs);
  return all.filter((_, place) => place % step === 0);
}

function languagesOf(sample: readonly SpecFile[]): string[] {
  const groups = [...groupBy(sample, ({ bytes }) => languageOf(bytes.toString("utf8", 0, SAMPLE.bytes)))];
  const tags = groups
    .sort(([, a], [, b]) => b.length - a.length)
    .filter(([, own], place) => place === 0 || own.length >= SAMPLE.leastShare * sample.length)
    .map(([tag]) => tag);
  return tags.length > 0 ? tags : ["en"];
}
