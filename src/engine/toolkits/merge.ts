// All toolkits as one set of conventions. No other code of the engine knows that there are several.

import { memoized, remember, toList } from "../../core/base/data.js";
import { globMatcher, pathMatcher } from "../../core/base/glob.js";
import { folderOf, nameOf } from "../../core/base/names.js";
import { userPattern } from "../../core/base/text.js";
import type { OneOrMore, RuleForm, Toolkit } from "../../core/contracts/toolkit.js";
import { typedPath } from "../../core/files/paths.js";
import type { ReferenceForms } from "../documents/references.js";
import type { CommonWords } from "./conventions.js";
import { COMMON_FILES, COMMON_WORDS } from "./conventions.js";

type Matcher = (file: string) => boolean;

/** A toolkit, with its globs made into functions. */
export interface Kit {
  readonly toolkit: Toolkit;
  /** Its words apply in this file. */
  readonly owns: Matcher;
  readonly isFeature: Matcher;
  readonly hasRequirements: Matcher;
  readonly hasTasks: Matcher;
  readonly ids: readonly RegExp[];
  readonly headings: readonly RegExp[];
}

export interface Conventions extends CommonWords {
  readonly kits: readonly Kit[];
  readonly is: Readonly<
    Record<
      | "archived"
      | "boilerplate"
      | "directions"
      | "secondary"
      | "report"
      | "changes"
      | "rule"
      | "placedRule"
      | "notCode"
      | "feature"
      | "likeTasks",
      Matcher
    >
  >;
  /** The team's IDs that any file may define. A toolkit's are among `ids` too, and only its own files define those. */
  readonly freeIds: readonly RegExp[];
  /** The ways to cite that hold in a file. With no file, as for a question, all do. */
  formsIn(file: string | undefined): ReferenceForms;
  readonly rules: readonly (RuleForm & { readonly files: readonly string[] })[];
  readonly stock: NonNullable<Toolkit["stock"]>;
  /** For a delta, the path of the living spec that it changes, and the names of the sections that change it. */
  deltaAt(file: string): { base: string; sections: RegExp } | undefined;
}

/** An ID is found anywhere in a line, and never inside a longer word or a longer ID. */
export const idPattern = (source: string): RegExp =>
  userPattern(`(?<![A-Za-z\\d]|[A-Z]{2}-)(?:${source.replace(/^\^|(?<!\\)\$$/g, "")})(?![A-Za-z\\d])`, "gm");

const matcherOf = (...globs: (OneOrMore | undefined)[]): Matcher => pathMatcher(globs.flatMap((each) => toList(each)));

function kitOf(toolkit: Toolkit): Kit {
  const { features, home, requirements, tasks } = toolkit;
  const cards = tasks?.cards?.map(({ files }) => files) ?? [];
  const owns =
    (features ?? home) === undefined
      ? matcherOf(requirements?.files, tasks?.files, ...cards)
      : matcherOf(features, home);
  /** A path says by itself where a file is. A bare name means one of the toolkit's own. */
  const within = (globs: OneOrMore | undefined): Matcher => {
    const [isPlaced, isNamed] = [true, false].map((has) =>
      matcherOf(toList(globs).filter((glob) => /^[^*].*\//.test(glob) === has)),
    ) as [Matcher, Matcher];
    return (file) => isPlaced(file) || (owns(file) && isNamed(file));
  };
  const isFolder = globMatcher(toList(features).map((glob) => typedPath(glob).toLowerCase()));
  return {
    toolkit,
    owns,
    isFeature: (folder) => isFolder(folder.toLowerCase()),
    hasRequirements: within(requirements?.files),
    hasTasks: within(tasks?.files),
    ids: toList(requirements?.ids).map(idPattern),
    headings: toList(requirements?.headings).map((source) => userPattern(`^(?:${source})$`, "i")),
  };
}

function formsFinder(kits: readonly Kit[], common: ReferenceForms): Conventions["formsIn"] {
  const all = kits.flatMap(({ toolkit, owns }) =>
    toList(toolkit.citations).map((form) => ({ ...form, isIn: form.files ? matcherOf(form.files) : owns })),
  );
  const known = new Map<string, ReferenceForms>();
  return (file) => {
    const forms = all.filter(({ isIn }) => file === undefined || isIn(file));
    return remember(known, forms.map((form) => all.indexOf(form)).join(), () => ({
      ...common,
      named: [...forms.flatMap(({ pattern, defines }) => (defines ? [] : userPattern(pattern, "g"))), ...common.named],
      numbered: [
        ...common.numbered,
        ...forms.flatMap(({ pattern, defines, within, local }) =>
          defines
            ? {
                cites: userPattern(pattern, "gi"),
                label: userPattern(`^(?:${defines})`, "i"),
                home: within ? userPattern(within, "i") : undefined,
                isLocal: local,
              }
            : [],
        ),
      ],
    }));
  };
}

/** `own` is what the config adds with no toolkit. Its `boilerplate` may name sections as well as files. */
export function conventionsOf(
  toolkits: readonly Toolkit[],
  own: Partial<Record<"parts" | "rules" | "archives" | "boilerplate" | "ids", OneOrMore>> = {},
): Conventions {
  const kits = toolkits.map(kitOf);
  const all = (key: "archives" | "boilerplate" | "directions" | "home") =>
    toolkits.flatMap((each) => toList(each[key]));
  const feature = memoized(100_000, (folder) => kits.some(({ isFeature }) => isFeature(folder)));
  /** A feature may be called "templates" or "archive", so our common words do not see the name of a file's own feature. */
  const byWords = (globs: readonly string[]): Matcher => {
    const matches = matcherOf(globs);
    return (file) =>
      matches(file) && !(feature(folderOf(file)) && !matches(`${folderOf(folderOf(file))}/-/${nameOf(file)}`));
  };
  const either = (...some: Matcher[]): Matcher => memoized(200_000, (file) => some.some((matches) => matches(file)));
  const forms: RuleForm[] = [
    ...toolkits.flatMap(({ rules = [] }) => rules),
    { files: toList(own.rules) },
    ...COMMON_FILES.rules,
  ];
  const rules = forms.map((form) => ({ ...form, files: toList<string>(form.files) }));
  const ruleGlobs = rules.flatMap(({ files }) => files);
  const directions = either(matcherOf(COMMON_FILES.directions), matcherOf(all("directions")));
  const isSecondary = byWords(COMMON_FILES.secondary);
  const report = either(
    byWords(COMMON_FILES.reports),
    ...kits.map(({ owns, toolkit }) => {
      const matches = matcherOf(toolkit.secondary);
      return (file: string) => owns(file) && matches(file);
    }),
  );
  const deltas = toolkits.flatMap(({ deltas }) =>
    deltas ? { ...deltas, path: userPattern(deltas.path, ""), sections: userPattern(deltas.sections, "i") } : [],
  );
  const freeIds = toList(own.ids).map(idPattern);
  const words = { ...COMMON_WORDS, ids: [...freeIds, ...kits.flatMap(({ ids }) => ids)] };
  return {
    ...words,
    parts: [...words.parts, ...toList(own.parts)],
    boilerplateSections: [...words.boilerplateSections, ...toList(own.boilerplate)],
    referenceKeys: [
      ...words.referenceKeys,
      ...kits.flatMap(({ toolkit, owns }) =>
        toList(toolkit.links).map((key) => ({
          path: [key],
          via: "trace" as const,
          onlyPaths: true as const,
          isIn: owns,
        })),
      ),
    ],
    kits,
    freeIds,
    formsIn: formsFinder(kits, words),
    rules,
    stock: [...COMMON_FILES.stock, ...toolkits.flatMap(({ stock = [] }) => stock)],
    deltaAt(file) {
      const form = deltas.find(({ path }) => path.test(file));
      return form && { base: file.replace(form.path, form.base), sections: form.sections };
    },
    is: {
      // One look spares most files a look by each toolkit.
      likeTasks: matcherOf(
        toolkits.flatMap(({ tasks }) => toList(tasks?.files)).map((glob) => (glob[0] === "!" ? "*" : glob)),
      ),
      feature,
      directions,
      archived: either(byWords(COMMON_FILES.archives), matcherOf(all("archives"), own.archives)),
      boilerplate: either(
        directions,
        byWords(COMMON_FILES.boilerplate),
        matcherOf(all("boilerplate"), own.boilerplate),
      ),
      report,
      secondary: either(report, (file) => isSecondary(file) && !kits.some((kit) => kit.hasRequirements(file))),
      changes: matcherOf(...deltas.map(({ changes }) => changes)),
      rule: matcherOf(ruleGlobs),
      placedRule: matcherOf(
        ruleGlobs.filter((glob) => glob.includes("/")),
        own.rules,
      ),
      notCode: matcherOf(
        all("home"),
        all("boilerplate").filter((glob) => glob.includes(".")),
        all("directions"),
      ),
    },
  };
}
