/** A section of a ContextBundle, with every default filled in. */
export interface Section {
  /** Its name, such as `acceptance_criteria`. The parts of a split section share one. */
  readonly rule_id: string;
  /** The whole line, such as `## Errors`, or empty. */
  readonly heading: string;
  readonly level: number;
  readonly body: string;
  readonly approx_tokens: number;
  /** Its place in the `sections` of its item. */
  readonly index: number;
}

/** A spec or attached file of a ContextBundle, with every default filled in. Unknown text is empty. */
export interface Item {
  readonly id: string;
  readonly file: string;
  readonly kind: string;
  readonly scope: string;
  readonly role: string;
  /** Hops from a seed. */
  readonly distance: number;
  readonly title: string;
  readonly status: string;
  /** `seed`, `always`, `attached`, `trace`, `link`, `sibling`, `mention` or `backlink`. */
  readonly via: string;
  /** The ID of the spec at the other end of that link. */
  readonly linked_from: string;
  /** The text of the one task to do. */
  readonly focus: string;
  readonly sections: readonly Section[];
}

/** A section with its spec: what an ordering puts in order, and what a renderer frames. */
export interface Entry {
  readonly item: Item;
  readonly section: Section;
  /** A budget keeps the highest first, and else the earliest. Absent, it is 0. */
  readonly priority?: number;
}

export interface ReadContext {
  readonly seedIds: string[];
  readonly items: readonly Item[];
}
