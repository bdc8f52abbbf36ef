import querystring from "node:querystring";
import { isMap, remember, toList } from "../../core/base/data.js";
import type { Via } from "../../core/select/via.js";
import { documentOf, type WrittenLink } from "../documents/document.js";
import { scalarOf } from "../documents/front-matter.js";
import type { Spec } from "../documents/spec.js";
import { isFollowed } from "./features.js";
import { specsMentionedIn } from "./mentions.js";
import type { Snapshot } from "./snapshot.js";
import { causeOf, includedFile, resolveDeclared, resolveTarget, specsOfFolder } from "./targets.js";

export interface Link {
  readonly to: Spec;
  readonly via: Via;
}

/** A reference as it stands in a spec. */
interface Written {
  readonly target: string;
  readonly form: WrittenLink["form"] | "declared";
  readonly via: Via;
}

const IS_URL = /^([a-z][a-z\d+.-]*:|\/\/|www\.)/i;

/** The targets in a value of the front matter: a list of IDs or `{id}`, or text with commas. */
export function targetsIn(value: unknown): string[] {
  return toList(value).flatMap((member) =>
    scalarOf(isMap(member) ? member.id : member)
      .split(/[,、]/)
      .map((part) => part.trim())
      .filter(Boolean),
  );
}

function valuesAt(value: unknown, [key, ...rest]: readonly string[]): unknown[] {
  if (key === undefined) return [value];
  if (key === "*") return isMap(value) ? Object.values(value) : [value];
  return isMap(value) ? valuesAt(value[key], rest) : [];
}

function declaredIn({ settings }: Snapshot, { meta, file }: Spec): Written[] {
  return settings.conventions.referenceKeys.flatMap(({ path, via, onlyPaths, isIn }) =>
    (isIn?.(file) === false ? [] : valuesAt(meta, path))
      .flatMap(targetsIn)
      .filter((target) => !onlyPaths || /^\S+\.(?:md|ya?ml|json)$/.test(target))
      .map(
        (target): Written => ({
          target: target.replace(/^\{project-root\}/, "").replace(/^\[\[(.*)\]\]$/, "$1"),
          form: "declared",
          via,
        }),
      ),
  );
}

function specsAt(snapshot: Snapshot, from: Spec, target: string, form: Written["form"]): readonly Spec[] {
  const spec =
    form === "declared"
      ? resolveDeclared(snapshot, from, target)
      : resolveTarget(snapshot, from, target, form === "wiki");
  if (spec) return [spec];
  return form === "include" ? toList(includedFile(snapshot, from, target)) : specsOfFolder(snapshot, from, target);
}

type OnUnfollowed = (target: string, cause: string) => void;

function follow(
  snapshot: Snapshot,
  from: Spec,
  { target: whole, form, via }: Written,
  onUnfollowed?: OnUnfollowed,
): Link[] {
  const path = IS_URL.test(whole) ? "" : whole.replace(form === "link" ? /[#?].*/s : /#.*/s, "");
  const target = form === "link" ? querystring.unescape(path) : path;
  if (target === "" || (form !== "declared" && !isFollowed(snapshot, target))) return [];
  const specs = specsAt(snapshot, from, target, form);
  const cause = specs.length === 0 && onUnfollowed && causeOf(snapshot, from, target, form !== "link");
  if (cause) onUnfollowed(target, cause);
  return specs.map((to) => ({ to, via }));
}

interface LinkOptions {
  /** Is told of the references that lead to no spec. */
  readonly onUnfollowed?: OnUnfollowed;
  /** Spares the work for blocks of prose that do not match it. */
  readonly only?: RegExp;
}

/** Every reference that a spec makes, once for each time. */
export function linksOf(snapshot: Snapshot, from: Spec, { onUnfollowed, only }: LinkOptions): Link[] {
  const written = documentOf(from)
    .links(only)
    .map((link): Written => ({ ...link, via: "link" }));
  const followed = new Map<string, Link[]>();
  const links = [...declaredIn(snapshot, from), ...written].flatMap((each) =>
    remember(followed, `${each.via} ${each.form} ${each.target}`, () => follow(snapshot, from, each, onUnfollowed)),
  );
  const mentions = specsMentionedIn(snapshot, from, only).map((to): Link => ({ to, via: "mention" }));
  return [...links, ...mentions].filter(({ to }) => to !== from && isFollowed(snapshot, to.file));
}
