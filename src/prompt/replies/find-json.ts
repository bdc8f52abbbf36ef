import { enforce } from "../../core/base/limits.js";

/** A stretch of a reply that starts as JSON does. */
export interface JsonCandidate {
  readonly text: string;
  /** False where the reply ends inside it. */
  readonly closed: boolean;
}

// The second and third forms are not JSON, but a model meant them as such, and should hear that they are malformed.
const START = /\{\s{0,200}(?:["}/]|'|\w{1,80}\s?:|$)|\[\s{0,200}(?:["{[\]]|-?\d+\s?[,.\]\n]|true|false|null|$)/g;

/** The outermost bracketed values of a text, in one pass. What is inside a broken one is never offered alone. */
function bracketed(text: string): JsonCandidate[] {
  const found: JsonCandidate[] = [];
  START.lastIndex = 0;
  for (let start = START.exec(text); start; start = START.exec(text)) {
    let [at, depth, inString] = [start.index, 0, false];
    do {
      const char = text[at++];
      if (inString && char === "\\") at++;
      else if (char === '"') inString = !inString;
      else if (!inString && (char === "{" || char === "[")) depth++;
      else if (!inString && (char === "}" || char === "]")) depth--;
    } while (depth > 0 && at < text.length);
    found.push({ text: text.slice(start.index, at), closed: depth === 0 });
    enforce("values", found.length, "the reply");
    START.lastIndex = at;
  }
  return found;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** A reasoning model may draft its answer before it gives it. Some chat templates write the opening tag themselves. */
export function withoutThinking(reply: string): string {
  const isOpened = /^\s*(?:<(?:think|thinking|thought|reasoning)>|Thinking\.\.\.)/.test(reply);
  const end = (
    isOpened ? /<\/(?:think|thinking|thought|reasoning)>|\.\.\.done thinking\./ : /^\s*<\/think(?:ing)?>/m
  ).exec(reply);
  return end ? reply.slice(end.index + end[0].length) : isOpened ? "" : reply;
}

/** What may be the answer in a reply: the whole of it, or the values in its code fences and its prose. */
export function findJson(reply: string): JsonCandidate[] {
  if (isJson(reply)) return [{ text: reply, closed: true }];

  const answer = withoutThinking(reply);
  // No JSON string holds a raw newline, so a fence line is never inside a value.
  const regions = answer.split(/^[ \t]*(?:`{3,}|~{3,})[\w-]*[ \t]*$/m);
  return regions.flatMap((region, index) => {
    if (index % 2 === 1 && isJson(region)) return [{ text: region, closed: true }];
    // A value that is still open at a fence is malformed. Only the end of the reply cuts one off.
    return bracketed(region).map(({ text, closed }) => ({ text, closed: closed || index < regions.length - 1 }));
  });
}
