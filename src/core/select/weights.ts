/** Every number of the ranking. test/relevance holds what they achieve. */
export const WEIGHTS = {
  // How much a term counts, by where the work has it. A task's text, a question and a changed line are 1.
  /** A task's first line says what it is about. This comes on top. */
  taskTitle: 0.5,
  /** Its parents and headings say what it is for. */
  parent: 0.3,
  /** The lines around a change say where it is. */
  unchanged: 0.5,
  /** Two terms side by side, as in `startTask` and "start a task", tell more than each does alone. */
  pair: 0.5,
  /** A piece of a katakana word matches many others by chance. */
  fragment: 0.15,
  /** So does a kanji that stands alone. */
  loneKanji: 0.6,
  /** A word that may stand for one of the work's, in its language or the other. */
  kindred: 0.45,
  /** A term that all tasks of a list have, such as their file's name, counts 1 ÷ (1 + this). */
  common: 4,
  /** A handful of tasks is too few to tell that by, so a list counts as so many longer. */
  commonMargin: 5,

  // BM25.
  saturation: 1.2,
  lengthNorm: 0.6,
  /** A term in a passage's headings counts as so many in its text. */
  heading: 1.5,
  /** The same, for its file's name and title. */
  fileName: 0.5,

  // The second search, which finds what shares no word with the work.
  feedbackPassages: 8,
  feedbackTerms: 25,
  feedback: 0.4,
  /** A term that more than this share of the passages has tells nothing. */
  feedbackCommon: 0.25,

  /** A rule and its exception, or a type and its use, stand side by side. */
  beside: 0.25,
  /** A requirement is read with its scenarios. In a section of more passages than the second, this thins out. */
  section: 0.2,
  sectionPassages: 8,
  /** A file that is about the work has more to say of it. */
  file: 0.15,
  /** But a passage gains no more from its file than so many times its own score. */
  fileAtMost: 2,

  // What kind of text it is. These multiply.
  /** Other tasks look like the task, and do not say how to do it. */
  task: 0.3,
  /** Directory trees, progress tables, lists of links. */
  boilerplate: 0.3,
  /** Templates and a framework's own files are about no project. */
  boilerplateFile: 0.15,
  /** Plans, proposals, research and overviews repeat what the specs say better. */
  secondary: 0.7,
  /** Archived, superseded or rejected. */
  retired: 0.5,
  /** What another change proposes is not yet true. */
  otherChange: 0.6,
  /** "Must" and "shall" are what the work is judged by. */
  normative: 1.25,

  // How near it is to the work. These multiply too.
  /** A seed's feature, its links and the standing rules. */
  near: 2,
  /** A file that the work names, or the rest of a long section that it cites. */
  named: 1.5,

  // Scores are shares of the best one.
  /** A passage under this has little to do with the work. */
  least: 0.08,
  /** A preset's `prefer` sections. */
  preferred: 1.1,
  /** A budget ranks by score ÷ tokens to this power, so that of two that are as good the shorter goes first. */
  costPower: 0.12,
  /** About what the frames around a passage cost. */
  frameTokens: 50,
  /** Only a block that cannot be cut is longer, and it has many a word by chance. Beyond this, the power is greater. */
  longTokens: 400,
  longPower: 0.25,

  /** A passage that has this share of its text in better ones adds nothing, unless it is shorter than the second. */
  repeated: 0.9,
  repeatedLength: 80,
  /** The base of a delta's requirement is cited where the delta's own text ranks this high. */
  delta: 0.6,
  /** A definition among the requirements wins over any elsewhere, such as a row of the design's table. */
  requirementAuthority: 10,
};

/** How much the ranking looks at, and how much it gives. */
export const BOUNDS = {
  /** Smaller passages say too little to be ranked, and larger ones spend the budget on their other lines. */
  passageBytes: { least: 350, most: 1400, leastLast: 150 },
  /** In a larger tree, only so many bytes are parsed, chosen by so many words, each counted so often in a file. */
  shortlist: { bytes: 280_000, leastFiles: 10, needles: 48, mostCounted: 12, rareLength: 8 },
  /** A diff of documents holds more references than a prompt can follow. */
  references: { task: 200, seed: 200, other: 20 },
  /** Of a spec that a diff edits, the rows that are read, and the lines that come for citing what it edits. */
  editedRows: 2000,
  citers: 20,
  /** A diff that does a task has at least so many passages of its feature's requirements. */
  requirementsOfDiff: 2,
  /** Where more specs than this define what a reference names, none of them is meant. */
  meanings: 3,
  /** Of a longer section that is cited, only the best passages are, up to this size. */
  citedBytes: 6000,
  /** A cited block that is longer than any passage goes last, so that it cannot keep the other cited ones out. */
  longCitedTokens: 1200,
  /** The passages of the files that only a search or a weak link brought come to about this many tokens in all. */
  foundTokens: 32_000,
  /** What a weak neighbour of a plain seed may give beside its lead, where a budget has room. */
  besideLead: { most: 3, leastScore: 0.5 },
  /** A shorter section is more likely a byline or a note than a lead. */
  leadBytes: 200,
  /** A seed says what it is about at its start, and the likeness to a thousand seeds says nothing. */
  seeds: { most: 20, text: 40_000, textWithReferences: 200_000 },
  /** The specs that come for linking to a seed. Hundreds may, and once the second are found the rest are not parsed. */
  backlinks: { most: 10, parsed: 15 },
  /** The words that `explain` shows for a passage. */
  shownTerms: 5,
};

/** The numbers of the ranking of code. */
export const CODE_WEIGHTS = {
  /** A file's score is the sum of these, each times a value from 0 to 1. */
  signals: {
    /** Its path is written. */
    named: 1.5,
    /** It defines a name that is written, or uses one. */
    defines: 0.7,
    uses: 0.3,
    /** It has the work's words: anywhere, in its best passage, and in its name. */
    words: 0.5,
    passage: 0.5,
    fileName: 0.7,
    /** One of its passages has the words of the specs' best ones. */
    specPassage: 0.3,
    /** It was changed lately, and in a commit of this feature. */
    recent: 0.2,
    feature: 0.6,
    /** It is the nearest thing to a file that the task makes. */
    alike: 0.6,
    /** It imports one of the best files, or one of them imports it. */
    imports: 0.2,
  },

  // How much a path or a name counts, by where it is written. In the work itself it is 1.
  ofParent: 0.6,
  ofSpec: 0.45,
  ofTaskBefore: 0.4,
  ofTaskAfter: 0.2,
  ofFeature: 0.15,
  /** A folder's path says less than a file's. */
  folder: 0.6,
  /** How much a second piece of evidence of one kind adds. */
  further: 0.5,
  /** The power of a name's rarity. */
  rareName: 0.5,
  /** Each commit counts so much of the one after it. */
  fading: 0.8,

  // What kind of file it is. These multiply.
  test: 0.4,
  noLogic: 0.5,

  // Scores are shares of the best file's.
  least: 0.15,
  namedAtLeast: 0.6,
  /** The one test that comes for a task that asks for a test. */
  askedTest: 0.6,
  /** A definition that a diff uses, where the code around its hunks is 1. */
  usedByDiff: 0.5,

  passage: {
    /** Beside the work's words, which count 1. */
    specWords: 0.4,
    defines: 0.7,
    /** What any passage of a file has, where the one that stands out most has 1 more. In a file over `shortFile` bytes it thins out. */
    any: 1,
    shortFile: 4000,
    lengthPower: 0.5,
    standingPower: 1,
    /** These come on top. */
    first: 0.3,
    last: 0.2,
    best: 0.3,
    /** The power of its file's score. */
    filePower: 1,
  },

  /** The share of a budget that code takes, where there is enough of both code and specs. */
  share: 0.55,
};

export const CODE_BOUNDS = {
  /** A larger file is not searched, and one with longer lines is minified. */
  fileBytes: 1024 * 1024,
  meanLineLength: 300,
  /** Short functions go together, and only a longer one is cut. */
  passageBytes: { least: 400, most: 2000 },
  /** What is looked for in every file. */
  needles: 100,
  names: 150,
  /** A name that more files have is not looked up, and a path that could mean more files means none. */
  commonName: 200,
  namesakes: 30,
  /** Where more files define a name of a diff, none is meant. */
  definitions: 2,
  /** What gives clues: the specs' best passages, the work's first tasks, and so many on each side of those. */
  specPassages: 8,
  tasks: 10,
  tasksBeside: 4,
  /** The commits that are read, and the size beyond which one says less of each of its files. */
  commits: 100,
  smallCommit: 6,
  /** The files whose names are read, those that are cut into passages, those whose imports are followed, and those that may come. */
  likely: 400,
  parsed: { files: 50, leastFiles: 20, bytes: 400_000 },
  importsOf: 3,
  files: 16,
  /** The found code in a ContextBundle, and in a prompt with no budget. */
  contextTokens: 24_000,
  promptTokens: 8000,
  /** A named file that is smaller comes whole or not at all. */
  wholeTokens: 300,
  /** The rows of a map, and of one file in it. */
  map: { rows: 14, rowsOfFile: 3 },
  reasons: 3,
};

/** The numbers by which a diff's tasks are guessed. */
export const GUESS = {
  /** A task's fit is the sum of these, each times a value from 0 to 1: it matches the changed lines, they have its words, */
  words: 1,
  cover: 1,
  /** it names a changed file, and it is among the first open tasks, of which each counts so much of the one before. */
  named: 0.7,
  next: 1,
  nextFading: 0.85,
  /** A list is being worked on if one of so many last commits changed its feature. That adds so much, less with each commit. */
  commits: 7,
  active: 1.5,
  fading: 0.8,
  /** The share of a task's words that the diff must have, in a list that is being worked on and in any other. */
  leastCover: 0.1,
  leastCoverOfIdle: 0.7,
  /** Further tasks of the best one's list need this share of its fit. */
  besideBest: 0.65,
  tasks: 5,
  /** The changed files whose names are looked for in all lists. */
  files: 30,
};

/** The budget of a review, the share of it that a diff may take before it is parted, and the least part worth a prompt. */
export const REVIEW = { tokens: 32_000, diffShare: 0.6, leastPart: 200 };

export const TRACE = {
  /** A commit that ticks more tasks, or changes more source files, does not say which file was for which task. */
  ticks: 4,
  files: 15,
  /** Where tasks cite a smaller share of a feature's requirements, that is not how the team works. */
  citedShare: 0.2,
};

/** The numbers of a ranker's part. */
export const RANKER = {
  /** What it is shown and how long it has, unless it or the user says otherwise. */
  passages: 120,
  seconds: 60,
  /** The words that it may add. */
  terms: 40,
  termLength: 80,
  /** The best passage that it was not shown comes this near to the worst that it was. */
  unshown: 0.9,
  /** A passage that it raises this high comes even with no budget to fill. */
  wanted: 0.75,
  /** A model's picks go from 1 down to this, in its order. The rest keep this share of their scores. */
  lastPick: 0.78,
  unpicked: 0.5,
  /** In tokens, the prompt that it picks from, and the work's share of that. */
  pickTokens: 8000,
  workTokens: 1500,
  /** The characters of a passage that an outline shows, where there is room. */
  snippet: 140,
};

/** A search has found little where its first hits have less than this share of its words. */
export const LITTLE = { hits: 3, share: 0.5 };
