import { own } from "../base/data.js";

/** What the way in which a file came means for it. */
export interface Meaning {
  /** Groups print in the order of `GROUPS`. */
  readonly group: (typeof GROUPS)[number];
  /** A weak link brings only a lead, and its own links are not followed. */
  readonly weak?: true;
  /** The folder is the relation, so a conventional part is kept before other neighbours. */
  readonly ofFeature?: true;
  /** Unless they are cited, its passages only fill a budget, and with none they are left out. */
  readonly onlyFills?: true;
  /** Where several links lead to one spec, the highest names the reason. */
  readonly strength?: number;
  /** How `explain` says it, before the ID of the spec at the other end. */
  readonly phrase?: string;
}

export const GROUPS = ["seed", "governing", "always", "rule", "neighbour", "found", "code", "attachment"] as const;

export const VIA = {
  seed: { group: "seed" },
  governing: { group: "governing" },
  always: { group: "always" },
  rule: { group: "rule" },
  task: { group: "neighbour" },
  trace: { group: "neighbour", strength: 3, phrase: "trace from" },
  link: { group: "neighbour", strength: 2, phrase: "link from" },
  sibling: { group: "neighbour", strength: 1, phrase: "sibling of", ofFeature: true },
  mention: { group: "neighbour", strength: 0, phrase: "mention in", weak: true },
  backlink: { group: "neighbour", phrase: "links to", weak: true },
  found: { group: "found", onlyFills: true },
  code: { group: "code", phrase: "named by the task in" },
  attached: { group: "attachment" },
} as const satisfies Record<string, Meaning>;

/** Our own code can give no value that lacks a row. */
export type Via = keyof typeof VIA;

/** Another tool's ContextBundle may have values of its own. They count as links. */
const FOREIGN: Meaning = { group: "neighbour" };

export const meaningOf = ({ via }: { readonly via?: string }): Meaning => own<Meaning>(VIA, via ?? "") ?? FOREIGN;

const inGroup = (group: Meaning["group"]) => (item: { readonly via?: string }) => meaningOf(item).group === group;
export const isSeed = inGroup("seed");
export const isAlways = inGroup("always");
export const isNeighbour = inGroup("neighbour");
export const isAttachment = inGroup("attachment");
export const isCode = inGroup("code");
/** Nobody asked for it by name, so a preset may leave its boilerplate out. */
export const isBackground = (item: { readonly via?: string }): boolean =>
  ["governing", "rule", "neighbour", "found"].includes(meaningOf(item).group);
export const isWeak = (item: { readonly via?: string }): boolean => meaningOf(item).weak === true;
