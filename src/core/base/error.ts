/** What went wrong, for a program to act on. Later releases may add codes. */
export type ErrorCode =
  | "USAGE"
  | "FILE_UNREADABLE"
  | "FILE_UNWRITABLE"
  | "PARSE_FAILED"
  | "LIMIT_EXCEEDED"
  | "CONTEXT_INVALID"
  | "CONFIG_INVALID"
  | "PRESET_INVALID"
  | "PRESET_NOT_FOUND"
  | "PRESET_DUPLICATE"
  | "EXTENDS_CYCLE"
  | "LANGUAGE_MISSING"
  | "TEMPLATE_SYNTAX"
  | "TEMPLATE_FORBIDDEN"
  | "TEMPLATE_RENDER"
  | "VARIABLE_UNKNOWN"
  | "INPUT_INVALID"
  | "SCHEMA_INVALID"
  | "SCHEMA_UNSUPPORTED"
  | "MODEL_MISSING"
  | "MODEL_FAILED"
  | "PLUGIN_NOT_FOUND"
  | "PLUGIN_FAILED"
  | "SEED_NOT_FOUND"
  | "SEED_AMBIGUOUS"
  | "SPECS_NOT_FOUND"
  | "NOTHING_FOUND"
  | "SECRET_FOUND"
  | "BUDGET_TOO_SMALL"
  | "STORE_UNAVAILABLE"
  | "STORE_INVALID"
  | "STORE_CONFLICT";

/** Every expected failure. The message names the cause and the place; its wording may improve between releases. */
export class IoriPromptError extends Error {
  override readonly name = "IoriPromptError";
  /** Stable between releases. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** Receives what is worth telling the user and does not stop the work. */
export type OnWarning = (message: string) => void;

/** A headline with its details indented below it. Absent details are skipped. */
export function lines(headline: string, ...details: readonly (string | false | undefined)[]): string {
  return [headline, ...details.filter(Boolean)].join("\n  ");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs `work`. An expected failure goes to `onFailure`, which may throw; a fault of ours is never caught. */
export function attempt<T>(work: () => T, onFailure: (error: IoriPromptError) => void): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof IoriPromptError)) throw error;
    onFailure(error);
    return undefined;
  }
}

export function raise(error: unknown): never {
  throw error;
}

/** Passes each message on only the first time. */
export function onlyOnce(warn: OnWarning): OnWarning {
  const said = new Set<string>();
  return (message) => void (said.has(message) || (said.add(message) && warn(message)));
}
