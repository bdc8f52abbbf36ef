// Sorts requirements into the categories that reports count, and says what to do about each.
import { plural, shellWord } from "../../core/base/text.js";
import type { Judged } from "../../engine/links/result.js";
import type { Verdict } from "../../engine/record/result.js";
import type { RequirementStatus, Status } from "./status.js";

/** Each requirement is in exactly one. The first four need attention, the worst first. */
export const CATEGORIES = [
  "broken",
  "stale",
  "unknown",
  "never_audited",
  "accepted",
  "met",
  "not_code",
  "planned",
  "retired",
] as const;
export type Category = (typeof CATEGORIES)[number];

export const needsAttention = (category: Category): boolean =>
  CATEGORIES.indexOf(category) < CATEGORIES.indexOf("accepted");

/** `met_with_test` counts some of the `met` again. */
export type RequirementCounts = Readonly<Record<Category | "met_with_test" | "total", number>>;

export type CountedRow = Omit<Judged, "verdict"> & {
  readonly verdict?: Verdict | null;
  readonly failing?: true;
  readonly failure?: string;
  readonly tests?: readonly { readonly file: string; readonly line: number }[];
};

export function categoryOf({ state, verdict, stale, accepted, failing, failure }: CountedRow): Category {
  // An audit that names a planned requirement judges it like any other.
  if (state === "retired" || (state && !failing && !failure)) return state;
  if (accepted !== undefined) return "accepted";
  return stale ? "stale" : verdict === "superseded" ? "retired" : (verdict ?? "never_audited");
}

export function countsOf(rows: readonly CountedRow[]): RequirementCounts {
  const categories = rows.map(categoryOf);
  const counts = Object.fromEntries(
    CATEGORIES.map((name) => [name, categories.filter((each) => each === name).length]),
  );
  const met_with_test = rows.filter(({ tests }, at) => categories[at] === "met" && tests?.length).length;
  return { total: rows.length, ...(counts as Record<Category, number>), met_with_test };
}

export const worseFirst = (a: RequirementCounts, b: RequirementCounts): number =>
  CATEGORIES.slice(0, CATEGORIES.indexOf("met")).reduce((order, name) => order || b[name] - a[name], 0);

/** Something to do, and the command that starts it. */
export interface NextStep {
  readonly what: string;
  readonly command: string;
}

export const commandTo = {
  fix: (target: string) => `iori-prompt prompt ${shellWord(target)} --preset default.fix`,
  amend: (target: string) => `iori-prompt prompt ${shellWord(target)} --preset default.amend`,
  accept: (target: string) => `iori-prompt audit ${shellWord(target)} --accept --reason "…"`,
};

export function nextSteps(
  { total, features, requirements, plan, has_record }: Omit<Status, "next">,
  name: string | undefined,
): NextStep[] {
  const { broken, stale, never_audited, unknown, met, met_with_test } = total.requirements;
  const command = (verb: string, flags: string, target = name) =>
    `iori-prompt ${verb}${target ? ` ${shellWord(target)}` : ""}${flags}`;
  const first = (test: (row: RequirementStatus) => unknown) =>
    requirements.filter(test).sort((a, b) => rankOf(a) - rankOf(b))[0];
  const rankOf = (row: RequirementStatus) => features.findIndex(({ feature }) => feature === row.feature);
  const worst = first((row) => categoryOf(row) === "broken");
  const proposed = first(({ overridden_by }) => overridden_by?.some(({ by }) => by === "proposed"));
  const unwritten = first(({ overridden_by }) => overridden_by?.some(({ by }) => by === "audit" || by === "person"));
  const unsure = first((row) => categoryOf(row) === "unknown");
  const open = features.find(({ tasks }) => tasks.done < tasks.total);
  const due = [stale > 0 && "stale", never_audited > 0 && "unaudited"].filter(Boolean).join(" or ");
  const cost = `${plural(plan.calls, "call")}, at most about ${plan.tokens.toLocaleString("en")} tokens`;
  const steps: (NextStep | false | "" | undefined)[] = [
    worst && {
      what: `Fix ${plural(broken, "broken requirement")}, or amend the spec`,
      command: commandTo.fix(worst.target),
    },
    due && {
      what: has_record ? `Audit what is ${due} (${cost})` : `Run a first audit (${cost})`,
      command: command("audit", " --via claude"),
    },
    proposed && { what: "Accept or reject the proposed overrides", command: command("conflicts", "") },
    unsure && {
      what: `Find the code of ${plural(unknown, "unknown requirement")}`,
      command: command("trace", "", unsure.target),
    },
    unwritten && {
      what: "Write down in the specs what has been overridden",
      command: commandTo.amend(unwritten.target),
    },
    met > met_with_test && {
      what: `See the ${plural(met - met_with_test, "met requirement")} with no known test`,
      command: command("status", " --format html --output status.html"),
    },
    open && {
      what: `Start the next task (${total.tasks.total - total.tasks.done} open)`,
      command: command("prompt", " --next", open.feature),
    },
  ];
  return steps.flatMap((step) => step || []);
}
