// The choices live after the `#`, which is never sent to a server and has room for a diff.
import type { Catalog, Choices } from "../protocol.js";

/** The choices, and those that only the page cares about. Only the kind of work that is shown counts. */
export interface State extends Choices {
  work: string;
  tab: string;
  provider: string;
  model: string;
  /** What is traced. */
  target: string;
  /** Not empty while the seed is the one that the server suggested. */
  suggested: string;
}

const TEXTS = [
  "work",
  "query",
  "terms",
  "base",
  "code",
  "noGuess",
  "preset",
  "language",
  "budget",
  "tab",
  "provider",
  "model",
  "target",
  "suggested",
  "diff",
] as const;
const INPUT = "input.";

/** A browser refuses an address that is much longer. */
const LONGEST = 1_500_000;

export function stateFrom(hash: string, { start, isSuggested }: Catalog): State {
  const given = new URLSearchParams(hash.slice(1));
  const texts = Object.fromEntries(TEXTS.map((name) => [name, given.get(name) ?? ""])) as Record<
    (typeof TEXTS)[number],
    string
  >;
  const inputs = [...given].flatMap(([name, text]) =>
    name.startsWith(INPUT) ? [[name.slice(INPUT.length), text]] : [],
  );
  const state =
    given.size > 0
      ? { ...texts, seeds: given.getAll("seed"), inputs: Object.fromEntries(inputs) }
      : { ...texts, ...start, suggested: isSuggested ? "yes" : "" };
  const implied = state.diff || state.base ? "diff" : state.query && state.seeds.length === 0 ? "query" : "seeds";
  const among = (known: readonly string[], value: string) => known.find((name) => name === value);
  return {
    ...state,
    work: among(["seeds", "query", "diff"], state.work) ?? implied,
    tab: among(["request", "reply", "trace"], state.tab) ?? "prompt",
    provider: state.provider || "openai",
  };
}

export function keepInAddress(state: State): void {
  const pairs = [
    ...state.seeds.map((seed) => ["seed", seed]),
    ...Object.entries(state.inputs).map(([name, text]) => [INPUT + name, text]),
    ...TEXTS.map((name) => [name, state[name] ?? ""]),
  ];
  const kept = pairs.filter(([, value = ""]) => value !== "" && `${new URLSearchParams({ value })}`.length < LONGEST);
  history.replaceState(null, "", `#${new URLSearchParams(kept)}`);
}
