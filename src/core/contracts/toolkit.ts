/** One text, or a list of them. */
export type OneOrMore = string | readonly string[];

/** A task that a reader or a toolkit has found in a file. */
export interface OutlineTask {
  /** Its first and last lines, counted from 1. A task that lies within another is a subtask. */
  readonly line: number;
  readonly end_line: number;
  /** What seeds and other tasks call it, or empty. */
  readonly label: string;
  /** What it says, in one line. */
  readonly text: string;
  readonly done: boolean;
  /** The status that puts it off, such as `blocked`. */
  readonly held?: string;
  /** The labels of the tasks that it waits for. */
  readonly after?: readonly string[];
  /** A file in its folder whose coming finishes it, such as a report. */
  readonly finished_by?: string;
  /** Of the tasks that can be started, `--next` takes the lowest, even across features. */
  readonly priority?: number;
}

/** Gives the text of another file of the project, by its path from the folder of the file that is being read. */
export type OpenFile = (path: string) => string | undefined;

/** The status of a whole file of tasks, such as a story. */
export interface FileStatus {
  readonly status: string;
  /** As for an `OutlineTask`. */
  readonly priority?: number;
}

/** Tasks that are whole files, with their state in their front matter. */
export interface CardForm {
  readonly files: OneOrMore;
  /** The keys of its ID and its status. */
  readonly id: string;
  readonly status: string;
  /** Another key that a file must have to be one. */
  readonly has?: string;
  /** The keys of the tasks that it waits for, and of the one that it is a part of. */
  readonly after?: string;
  readonly parent?: string;
  /** The keys that say which comes first. A value is a number, or a word such as `high`. */
  readonly order?: OneOrMore;
  /** Files that are done, whatever their status. */
  readonly finished?: OneOrMore;
}

/** Some standing rules, and how their front matter says when each applies. */
export interface RuleForm {
  readonly files: OneOrMore;
  /** One in a subfolder holds only for that folder. */
  readonly per_folder?: boolean;
  /** The key of the globs of the files that a rule is for. */
  readonly globs?: string;
  /** A glob with no `/` matches only in the rule's own folder, and not at any depth. */
  readonly anchored?: boolean;
  /** The key that says when, with the value for always and, if there is one, the value that the globs need. */
  readonly mode?: { readonly key: string; readonly always: string; readonly by_file?: string };
  /** Whether it applies where it says neither. The default is that it does. */
  readonly by_default?: boolean;
  /** The name of a rule file beside it that it stands in for. */
  readonly replaces?: string;
}

/**
 * One way of keeping specs. Paths are globs in any letter case: one with no `/` is a name at any depth, and a folder takes
 * in all below it. Patterns are regular expressions, written as text. Its words apply only within its own files, which
 * are those in `features` and `home`.
 */
export interface Toolkit {
  /**
   * What messages call it. It takes the place of a built-in toolkit of that name.
   * @example "acme"
   */
  readonly name: string;
  /**
   * Each such folder is a feature, whatever words its name has.
   * @example "docs/features/*"
   */
  readonly features?: OneOrMore;
  /**
   * Its other folders. They hold no source code.
   * @example ".acme"
   */
  readonly home?: OneOrMore;
  /**
   * The files that define requirements, patterns for their IDs, and whether an ID has one meaning in its `feature`, which
   * is the default, or in the whole `project`. Where they have no IDs, `headings` has patterns for the whole text of a
   * heading: each list item or Given/When/Then block under it is a requirement, and nothing else in that file is.
   * @example { files: "brief.md", ids: "REQ-[A-Z]+-\\d+", headings: "Acceptance Criteria" }
   */
  readonly requirements?: {
    readonly files?: OneOrMore;
    readonly ids?: OneOrMore;
    readonly headings?: OneOrMore;
    readonly scope?: "feature" | "project";
  };
  /**
   * Where its tasks are, and how they look.
   * @example { files: "plan.md", ids: "PAY-\\d+", done: ["Shipped"], held: ["Blocked"] }
   */
  readonly tasks?: {
    readonly files?: OneOrMore;
    /** A row, an item or a heading that starts with such an ID is a task. */
    readonly ids?: OneOrMore;
    /** The statuses of a finished task, and of one that cannot be started, beside the usual words. */
    readonly done?: OneOrMore;
    readonly held?: OneOrMore;
    /** Keys of front matter whose values belong to each task of the file, such as the files to change. */
    readonly carries?: OneOrMore;
    readonly cards?: readonly CardForm[];
    /**
     * In a pack, finds the tasks of one of `files`, or gives `undefined` to have it read as any other. `near` has the paths
     * of the specs in and below its folder, from there.
     */
    read?(text: string, file: string, near: readonly string[], open: OpenFile): readonly OutlineTask[] | undefined;
    /** In a pack, gives the status of one of `files` or of a card, wherever that is kept. It overrules the boxes in the file. */
    status?(text: string, file: string, open: OpenFile): FileStatus | undefined;
    /** In a pack, gives what a file says apart from its tasks of their order: for a label, those that it waits for. */
    waits?(text: string): Readonly<Record<string, readonly string[]>>;
  };
  /**
   * Its ways to cite something. The first group of `pattern` holds numbers, and `defines` is what stands before a number where
   * that thing is defined. In a file or under a heading that `within` matches, the number may stand alone. With no `defines`,
   * the group holds names of headings. A `local` one means something only in its own file. `files` says where it is used.
   * @example [{ pattern: "Risk (\\d+)", defines: "risk" }]
   */
  readonly citations?: readonly {
    readonly pattern: string;
    readonly defines?: string;
    readonly within?: string;
    readonly local?: boolean;
    readonly files?: OneOrMore;
  }[];
  /**
   * Keys of front matter that hold paths of other specs.
   * @example "see"
   */
  readonly links?: OneOrMore;
  /**
   * Its standing rules.
   * @example [{ files: ".acme/rules", globs: "for" }]
   */
  readonly rules?: readonly RuleForm[];
  /**
   * Its own commands, samples and templates. They have no tasks, and no search brings them to a task or a diff.
   * @example ".acme/templates"
   */
  readonly directions?: OneOrMore;
  /**
   * Other files that say little of the project.
   * @example ".acme/logs"
   */
  readonly boilerplate?: OneOrMore;
  /**
   * Those of its files that repeat or report on the specs. They have no tasks and no requirements.
   * @example "*-retro.md"
   */
  readonly secondary?: OneOrMore;
  /**
   * What is no longer live.
   * @example "docs/shipped"
   */
  readonly archives?: OneOrMore;
  /**
   * What it writes into a rule file, which is then left out: a `block`, or each `paragraph` of a file that has `file`.
   * @example [{ block: "<!-- acme -->.*?<!-- /acme -->" }]
   */
  readonly stock?: readonly { readonly file?: string; readonly paragraph?: string; readonly block?: string }[];
  /**
   * Proposed changes to living specs: their folders, a delta's path, what turns that into its base's, and the names of the
   * sections that change what is there.
   * @example { changes: "proposals/*", path: "^proposals/[^/]+/(.+)$", base: "specs/$1", sections: "^changed$" }
   */
  readonly deltas?: {
    readonly changes: OneOrMore;
    readonly path: string;
    readonly base: string;
    readonly sections: string;
  };
  /**
   * The JSON file in which it names the folder of the feature that is being worked on, and the key there.
   * @example { file: ".acme/state.json", key: "feature" }
   */
  readonly active?: { readonly file: string; readonly key: string };
}
