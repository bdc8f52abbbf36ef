import type { DataMap } from "../../core/base/data.js";
import { isMap, toList } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { LAST_RESORT } from "./values.js";

/** What a host tells a template about its surroundings. The library reads no clock and no folder by itself. */
export interface Environment {
  /** Gives `date`, `time` and `datetime`, in UTC. Text is ISO 8601, and in UTC unless it has an offset. */
  now?: Date | string | number;
  /** The working folder. */
  cwd?: string;
  /** Facts about the project, such as `{ name: "acme" }`. */
  project?: Readonly<Record<string, unknown>>;
  /** What an agent may touch. With no `summary`, `{{ scope.summary }}` prints one that is made from the two lists. */
  scope?: { readable: readonly string[]; writable: readonly string[]; summary?: string };
  /** The names of an agent's tools. */
  tools?: readonly string[];
  /** The text of files by name, such as `{ "AGENTS.md": "…" }`. */
  files?: Readonly<Record<string, string>>;
}

/** The variables that come from the caller's {@link Environment}. */
export interface EnvironmentVariables extends Required<Pick<Environment, "project" | "scope" | "tools" | "files">> {
  /** Such as `2030-01-31`. */
  date: string | undefined;
  /** Such as `09:05:00`. */
  time: string | undefined;
  /** Such as `2030-01-31T09:05:00Z`. */
  datetime: string | undefined;
  cwd: string | undefined;
}

export const ENVIRONMENT_NAMES = ["date", "time", "datetime", "cwd", "project", "scope", "tools", "files"];

// Its lists are hidden from `Object.keys`, so that `{% if scope %}` is false and `scope.readable` still reads.
const NO_SCOPE = Object.defineProperties({}, { readable: { value: [] }, writable: { value: [] } });

/** The summary is no member, so that `{% if scope.summary %}` and `default` still see that the host gave none. */
function withSummary(scope: unknown): unknown {
  if (!isMap(scope)) return scope;
  const listed = (paths: unknown) => toList(paths).join(", ") || "nothing";
  const summary = `readable: ${listed(scope.readable)}; writable: ${listed(scope.writable)}`;
  return Object.defineProperties(
    {},
    { ...Object.getOwnPropertyDescriptors(scope), [LAST_RESORT]: { value: { summary } } },
  );
}

const ISO_8601 = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

function toDatetime(now: Date | string | number): string {
  let moment = new Date(now);
  if (typeof now === "string") {
    // Date would read a time with no offset in the local zone, and 30 February as a day in March.
    const [, day = "", time = "00:00", zone = "Z"] = ISO_8601.exec(now) ?? [];
    moment = new Date(new Date(day).toJSON()?.startsWith(day) ? `${day}T${time}${zone}` : Number.NaN);
  }
  if (/^\d{4}-/.test(moment.toJSON())) return `${moment.toJSON().slice(0, 19)}Z`;
  throw new IoriPromptError("USAGE", `now must be a time in ISO 8601, such as 2030-01-31T09:00:00Z, not "${now}"`);
}

/**
 * The variables of a render: the environment's, then `others`, which shadow them. `onTime` hears of each use of the
 * time, so that a prompt that does not depend on it need not record it.
 */
export function variablesOf(environment: Environment, others: DataMap, onTime?: (datetime: string) => void): DataMap {
  const { now, cwd, project = {}, scope = NO_SCOPE, tools = [], files = {} } = environment;
  const datetime = now === undefined ? undefined : toDatetime(now);
  const clock = (start: number, end: number) => {
    if (datetime) onTime?.(datetime);
    return datetime?.slice(start, end);
  };
  const variables = {
    get date() {
      return clock(0, 10);
    },
    get time() {
      return clock(11, 19);
    },
    get datetime() {
      return clock(0, 20);
    },
    ...{ cwd, project, scope: withSummary(scope), tools, files },
  };
  return Object.defineProperties(variables, Object.getOwnPropertyDescriptors(others));
}
