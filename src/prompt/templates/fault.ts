import { type ErrorCode, IoriPromptError, lines } from "../../core/base/error.js";

/** A fault at a place in a template. It does not know its preset, because presets share the templates they inherit. */
export class TemplateFault extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly place?: string,
    readonly hint?: string,
  ) {
    super(message);
  }

  in(owner: string): IoriPromptError {
    return new IoriPromptError(this.code, lines(`${this.message} in ${owner}`, this.place, this.hint));
  }
}

export function placeOf(file: string, at: { lineno: number; colno: number }): string {
  return `${file}:${at.lineno + 1}:${at.colno + 1}`;
}

/** Runs `work`, and names the owner of the template in any fault. */
export function blaming<T>(owner: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof TemplateFault) throw error.in(owner);
    if (!(error instanceof RangeError)) throw error;
    const message = `a template nests too deeply, or makes too much text, in ${owner}`;
    throw new IoriPromptError("LIMIT_EXCEEDED", message, { cause: error });
  }
}
