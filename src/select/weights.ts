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

  /** A rule and its exception, or a type and its use, stand side by side. */
  beside: 0.25,
  /** A requirement is read with its scenarios. In a section of more passages than the second, this thins out. */
  section: 0.2,
  sectionPassages: 8,
  /** A file that is about the work has more to say of it. */
  file: 0.15,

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
};
