// The password in a URL.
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
