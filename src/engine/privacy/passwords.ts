// Passwords that are known by their position, and so need not look random.
import { isPlaceholder, looksRandom } from "./randomness.js";
import type { Span } from "./span.js";

const NAME_OF_A_PASSWORD = /^(?:[a-z]+[_-]?){0,3}?(?:pass(?:word|wd)?|pwd?|secret|token|key)$|^[xX*]+$|^x-oauth-basic$/;

const IN_URL = /:\/\/([^\s:/"'<>`]{0,200}):([!#-&(-;=?-_a-~]{1,300})@(?=[\w[$<{/])/g;

/** The part of `user:…@` that is a password. In `host:8080/@me` and `git@host:team/repo@v1` none is. */
function passwordOf(user: string, candidate: string): string | undefined {
  // The pattern ran on to the last `@`, which may be in the path, or in the next URL.
  const password = /^[^/]*(?=@[^@/]*\/)/.exec(candidate)?.[0] ?? candidate;
  const isAddress = /^\d{1,5}[/?#,;)\]]/.test(password) || (password.includes("/") && !looksRandom(password));
  const isNamed =
    password.length < 30 &&
    NAME_OF_A_PASSWORD.test(password.toLowerCase()) &&
    !/[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]/.test(password);
  const isSecret = password.length > 2 && !isAddress && !isNamed && password !== user && !user.startsWith("[");
  return isSecret && !isPlaceholder(password) ? password : undefined;
}

export function urlPasswordsIn(text: string): Span[] {
  const spans: Span[] = [];
  IN_URL.lastIndex = 0;
  for (let match = IN_URL.exec(text); match; match = IN_URL.exec(text)) {
    const [, user = "", candidate = ""] = match;
    const start = match.index + user.length + 4;
    // An image is named by its tag and its digest.
    const password = text.startsWith("sha256:", IN_URL.lastIndex) ? undefined : passwordOf(user, candidate);
    if (password) spans.push({ start, end: start + password.length, kind: "URL_PASSWORD" });
    IN_URL.lastIndex = start + (password?.length ?? 0);
  }
  return spans;
}

/** The last group of each is the password. */
const BY_POSITION = [
  /\bcurl\b[^\n]{0,300}? (?:-u ?|--user[ =])["']?[^\s:"']{1,100}:([^\s"']{3,200})/dg,
  /\b(?:mysql\w* [^\n]{0,200}?(?<= )-p|sshpass -p ?)["']?([^\s"'-][^\s"']{2,200})/dg,
  /["'`][\w.-]{1,60}:([^\s"'`]{3,200})@(?:tcp|unix)\(/dg,
  /^\W{0,4}(?:requirepass|masterauth) +["']?([^\s"']{3,200})["']?$/dgm,
  // An application password is a few groups of letters.
  /pass(?:word|wd|phrase)?["']?\s*[:=]\s*["']((?:[a-z]{4} ){3}[a-z]{4})["']/dgi,
];

/** The values under `data` and `stringData`, in a file that has a Kubernetes Secret. */
function secretDataIn(text: string): Span[] {
  let offset = 0;
  return text.split(/(?=^ ?---)/m).flatMap((document) => {
    const start = offset;
    offset += document.length;
    if (!/^ *kind: *["']?Secret\b/m.test(document)) return [];
    return Array.from(document.matchAll(/^( *)(?:data|stringData):.*\n(?:\1 +\S.*\n?)+/gm)).flatMap((block) =>
      Array.from(block[0].matchAll(/(?<=\n +[\w.-]+: +["']?)[^\s"'|>][^\n"']*/g))
        .filter(([value]) => !isPlaceholder(value))
        .map(({ 0: value, index }) => {
          const at = start + block.index + index;
          return { start: at, end: at + value.length, kind: "KUBERNETES_SECRET" };
        }),
    );
  });
}

export function positionalPasswordsIn(code: string): Span[] {
  const spans = BY_POSITION.flatMap((pattern) =>
    Array.from(code.matchAll(pattern)).flatMap(({ 1: value = "", indices }) => {
      const [start = 0, end = 0] = indices?.[1] ?? [];
      const isStandIn = isPlaceholder(value) || NAME_OF_A_PASSWORD.test(value.toLowerCase());
      return isStandIn || (value.includes(" ") && !looksRandom(value)) ? [] : { start, end, kind: "PASSWORD" };
    }),
  );
  return code.includes("Secret") ? [...spans, ...secretDataIn(code)] : spans;
}
