import { createTwoFilesPatch } from "diff";
import { isMap, own, toList } from "../../core/base/data.js";
import { statOf } from "../../core/files/paths.js";
import { readText } from "../../core/files/read.js";
import { writeWhole } from "../../core/files/write.js";
import type { Case } from "../../core/generated/cases.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { faultLine } from "../../core/schema/faults.js";
import { validateReply } from "../../prompt/replies/validate-reply.js";

/** Each function gives the ways in which a case fails. */
export function textFailures(
  what: string,
  text: string,
  wanted: Case["expect"]["contains"],
  unwanted?: Case["expect"]["contains"],
): string[] {
  return [
    ...toList(wanted)
      .filter((part) => !text.includes(part))
      .map((part) => `${what} lacks ${JSON.stringify(part)}`),
    ...toList(unwanted)
      .filter((part) => text.includes(part))
      .map((part) => `${what} holds ${JSON.stringify(part)}`),
  ];
}

export function goldenFailures(path: string, name: string, prompt: string, update: boolean): string[] {
  // Editors add and remove a last newline.
  const now = `${prompt.replace(/\r\n?/g, "\n").trimEnd()}\n`;
  if (update) {
    writeWhole(path, now);
    return [];
  }
  if (!statOf(path)) return [`${name} does not exist. Write it with --update`];
  const before = `${readText(path, name).trimEnd()}\n`;
  if (before === now) return [];
  const patch = createTwoFilesPatch(name, "now", before, now, undefined, undefined, { context: 2, timeout: 2000 });
  return [
    `the prompt differs from ${name}. If that is meant, run with --update\n${patch?.replace(/^=+\n/, "").trimEnd() ?? ""}`,
  ];
}

/** A map must have the fields that are expected, and a list a member like each that is. An empty list must be empty. */
function mismatches(expected: unknown, actual: unknown, path: string): string[] {
  if (isMap(expected) && isMap(actual)) {
    return Object.entries(expected).flatMap(([key, value]) => mismatches(value, own(actual, key), `${path}/${key}`));
  }
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length > 0) {
    const absent = expected.filter((wanted) => actual.every((member) => mismatches(wanted, member, path).length > 0));
    return absent.map((wanted) => `${path || "the reply"} has no member like ${JSON.stringify(wanted)}`);
  }
  const [wanted, got] = [JSON.stringify(expected), JSON.stringify(actual)];
  return wanted === got ? [] : [`${path || "the reply"} is ${got ?? "missing"}, and ${wanted} was expected`];
}

export function replyFailures(bundle: PromptBundle, reply: string, expect: Case["expect"]): string[] {
  const failures = textFailures("the reply", reply, expect.reply_contains);
  if (!bundle.metadata.output_schema && !expect.reply) return reply.trim() ? failures : ["the reply is empty"];
  const result = validateReply(bundle, reply);
  if (!result.ok) return [...failures, ...result.faults.map(faultLine)];
  return [...failures, ...(expect.reply ? mismatches(expect.reply, result.value, "") : [])];
}
