// A key is found by its lines of base64, and judged by the armour beside them. So it makes no difference what each line
// is wrapped in (a quote, a string, a comment), nor whether the armour at one end is missing.
import { looksRandom } from "./randomness.js";
import type { Span } from "./span.js";

interface Run {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const LONG_RUN = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{32}[A-Za-z0-9+/]*={0,2}/g;
const SHORT_RUN = /[A-Za-z0-9+/]+={0,2}/g;
const ARMOUR = /(BEGIN|END) ([A-Z0-9 ]{3,40}?) ?---|(P)rivate-Lines: \d+|Public-Lines/g;
/** How far armour, or the next line of a key, may be from a line. */
const REACH = 500;
/** The widths of PEM and of OpenSSH. */
const WIDTHS = [64, 70];

/** Only what lines are wrapped in, and the headers of an encrypted key: no prose. */
function isWrapping(gap: string): boolean {
  const rest = gap.replace(/(?:Proc-Type|DEK-Info|Version|Comment|Subject):.*/g, "");
  return gap.length <= REACH && (rest.match(/[A-Za-z0-9+/]*[A-Za-z]{2}[A-Za-z0-9+/]*/g)?.length ?? 0) <= 5;
}

function blocksIn(text: string): Run[][] {
  const blocks: Run[][] = [];
  for (const { 0: run, index } of text.matchAll(LONG_RUN)) {
    // A line of one letter is a placeholder, and one of hexadecimal digits is a hash.
    if (/^(?:x+|X+|[\da-f]+|[\dA-F]+)$/.test(run.slice(0, 200)) && !run.startsWith("AAAA")) continue;
    const last = blocks.at(-1);
    const gap = text.slice(last?.at(-1)?.end, index);
    const each = { start: index, end: index + run.length, text: run };
    if (last && isWrapping(gap) && !/(?:BEGIN|END) [A-Z]|-Lines:/.test(gap)) last.push(each);
    else blocks.push([each]);
  }
  return blocks;
}

const isPrivate = (armour: RegExpExecArray | undefined) => armour && (armour[3] ?? /PRIVATE KEY/.exec(`${armour[2]}`));

/** The armour that opens a block and the armour that closes it, where they stand beside it. */
function armourAround(text: string, block: readonly Run[]) {
  const before = text.slice(Math.max((block[0] as Run).start - REACH, 0), block[0]?.start);
  const after = text.slice(block.at(-1)?.end, (block.at(-1) as Run).end + REACH);
  const last = Array.from(before.matchAll(ARMOUR)).at(-1);
  const [next] = after.matchAll(ARMOUR);
  return {
    opening: last && last[1] !== "END" && isWrapping(before.slice(last.index + last[0].length)) ? last : undefined,
    closing: next?.[1] === "END" && isWrapping(after.slice(0, next.index)) ? next : undefined,
  };
}

/** What the first bytes of a line say. A private key opens with a version, and a public one or a certificate with a list. */
function contentOf({ text }: Run): "private" | "public" | undefined {
  const head = Buffer.from(text.slice(0, 64), "base64");
  const hex = head.toString("hex");
  if (/^openssh-key-v1|^-----BEGIN [A-Z ]*PRIVATE KEY/.test(head.toString("latin1"))) return "private";
  if (/^30(?:[0-7].|81..|82....)02010[01](?:30|02|04)/.test(hex)) return "private";
  return /^30(?:[0-7].|81..|82....)(?:30|028)/.test(hex) ? "public" : undefined;
}

function isBareKey(text: string, block: readonly Run[], isFragment: boolean): boolean {
  if (block.some((run) => contentOf(run) === "private")) return true;
  const standsAlone = ({ start }: Run) => !/[\w=-]$/.test(text.slice(Math.max(start - 1, 0), start));
  const isKeyLine = (run: Run) => WIDTHS.includes(run.text.length) && standsAlone(run) && looksRandom(run.text);
  return isFragment && block.some(isKeyLine) && !block.some((run) => contentOf(run) === "public");
}

/** The short last line of a key, and the checksum of PGP. */
function tailsAfter(text: string, { end, text: run }: Run, limit: number, isClosed: boolean): Run[] {
  const gap = text.slice(end, Math.min(limit, end + REACH));
  const runs = Array.from(gap.matchAll(SHORT_RUN)).filter(({ 0: short, index }) => {
    // Base64 comes in fours, and a line of OpenSSH's holds seventeen and a half of them.
    const isWhole = short.length % 2 === 0 || short.startsWith("+");
    if (isClosed) return short.length > 2 && (isWhole || looksRandom(short));
    const isNextLine = !run.endsWith("=") && /^[^\w\n]*\n?[^\w\n]*$/.test(gap.slice(0, index));
    const endsLine = /^[^\w\n:]*(?:\n|$)/.test(gap.slice(index + short.length));
    return isNextLine && (short.endsWith("=") || (endsLine && isWhole) || (short.length > 7 && looksRandom(short)));
  });
  return runs.map(({ 0: short, index }) => ({ start: end + index, end: end + index + short.length, text: short }));
}

/** Where no more of a key is left than its short last line. */
function loneTailsIn(text: string): Span[] {
  return Array.from(text.matchAll(/--END [A-Z0-9 ]{0,20}PRIVATE KEY/g)).flatMap(({ index }) => {
    const from = Math.max(index - 120, 0);
    const tail = /(?<![\w+/])([A-Za-z0-9+/]{2,31}={0,2})[^\w+/=]*$/.exec(text.slice(from, index));
    const run = tail?.[1] ?? "";
    if (!tail || run.length % 2 !== 0 || !(run.endsWith("=") || looksRandom(run) || /[a-z][A-Z]/.test(run))) return [];
    return { start: from + tail.index, end: from + tail.index + run.length, kind: "PrivateKey" };
  });
}

/** A fragment, such as the hunk of a diff, may show the middle of a key with no armour at all. */
export function privateKeysIn(text: string, isFragment: boolean): Span[] {
  const spans = blocksIn(text).flatMap((block): Span[] => {
    const { opening, closing } = armourAround(text, block);
    const isKey = opening || closing ? isPrivate(opening) || isPrivate(closing) : isBareKey(text, block, isFragment);
    if (!isKey) return [];
    const runs = block.flatMap((run, place) => {
      const next = block[place + 1];
      const armourAt = !next && closing ? run.end + closing.index : undefined;
      return [run, ...tailsAfter(text, run, next?.start ?? armourAt ?? text.length, armourAt !== undefined)];
    });
    return runs.map(({ start, end }, place) => ({ start, end, kind: "PrivateKey", continues: place > 0 }));
  });
  return text.includes("PRIVATE KEY") ? [...spans, ...loneTailsIn(text)] : spans;
}
