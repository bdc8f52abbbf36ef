import picomatch from "picomatch/posix.js";
import { toList } from "./data.js";

/** True for text that any of the globs matches. A glob that starts with `!` takes matches away. */
export function globMatcher(globs: string | readonly string[] | null | undefined): (text: string) => boolean {
  const ignore = toList(globs).flatMap((glob) => /^!(?!\()(.+)/.exec(glob)?.[1] ?? []);
  const wanted = toList(globs).filter((glob) => !/^!(?!\()/.test(glob));
  const matches = picomatch(wanted.length === 0 && ignore.length > 0 ? "**" : wanted, { dot: true, ignore });
  return (text) => matches(text);
}
