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
  /** Its place in the file, counted from 1, with its heading. */
  readonly start_line?: number;
  readonly end_line?: number;
  /** The headings above it, the outermost first, and then the words that open a list which it goes on with. */
  readonly trail?: readonly string[];
  /** For a later part of a table, that table's first two lines. */
  readonly table_header?: string;
  /** How well it serves the work, from 0 to 1, where there is a ranking. */
  readonly score?: number;
  /** Where a ranker changed the score, what it was before. */
  readonly score_by_words?: number;
  /** The work's words that count most for that score. */
  readonly terms?: readonly string[];
  /** The reference that names it, such as `FR-003`. */
  readonly cited_by?: string;
  /** The `file:line` of a better passage that says the same. */
  readonly repeats?: string;
  /** The requirements in it that later ones override. A budget keeps it only together with those. */
  readonly overridden?: readonly {
    readonly line: number;
    readonly extent: "whole" | "part";
    readonly by: { readonly file: string; readonly line: number };
  }[];
}

/** A stretch of a file that a prompt or a ContextBundle leaves out. */
export interface Hole {
  /** Counted from 1, where the bundle has line numbers. */
  readonly start_line?: number;
  readonly end_line?: number;
  /** The text of the headings in it. */
  readonly headings: readonly string[];
}

/** What a prompt is for. */
export interface Work {
  readonly kind: "spec" | "task" | "question" | "diff";
  /** The questions, or the words that steer the ranking. */
  readonly queries: readonly string[];
  /** More words that were searched for. A prompt does not show them. */
  readonly terms?: readonly string[];
  /** The ranker that helped, with the words that it added. */
  readonly ranker?: { readonly name: string; readonly terms: readonly string[] };
  /** A task in the user's own words, which no list has. */
  readonly task?: string;
  /** The tasks that a diff does. No other kind of work has them. */
  readonly tasks?: readonly WorkTask[];
}

/** A task that a diff does. */
export interface WorkTask {
  /** Gives this very task to `context`. */
  readonly seed: string;
  /** How we know: the diff ticks its box, it is an open task that the diff resembles, or the user said so. */
  readonly by: "ticked" | "guessed" | "given";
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
  /** `seed`, `always`, `attached`, `trace`, `link`, `sibling`, `mention`, `backlink`, `rule`, `found`, `task`, `governing` or `code`. */
  readonly via: string;
  /** The ID of the spec at the other end of that link. */
  readonly linked_from: string;
  /** The text of the one task to do. */
  readonly focus: string;
  readonly sections: readonly Section[];
  /** The stretches of its file that are in none of its sections. */
  readonly holes?: readonly Hole[];
  /** The ID of the spec that takes its place. A ranking keeps none of this one without some of that. */
  readonly superseded_by?: string;
  /** For code, why it came. */
  readonly reasons?: readonly string[];
  /** The ID of the item that has the same file whole. A prompt has that one where it fits, and else this. */
  readonly stands_in_for?: string;
}

/** A section with its spec: what an ordering puts in order, and what a renderer frames. */
export interface Entry {
  readonly item: Item;
  readonly section: Section;
  /** A budget keeps the highest first, and else the earliest. Absent, it is 0. */
  readonly priority?: number;
  /** Where ordering rules gave the priority, the name of its tier. `explain` shows it. */
  readonly tier?: string;
}

export interface ReadContext {
  readonly seedIds: string[];
  readonly items: readonly Item[];
  readonly work: Work;
  /** The bundle said what it is for, as ours do. Another tool has chosen its size already. */
  readonly statesWork?: boolean;
}
