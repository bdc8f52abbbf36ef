import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const ENGLISH =
  "the a of to and is when each must request record service token field user error retry limit queue order status value returns stored before after unless expires checked caller response window".split(
    " ",
  );
const JAPANESE =
  "仕様 の は を に 要求 応答 利用者 保存する 検証する 場合 、 期限 上限 再試行 しなければならない。 識別子 状態 一覧 ただし".split(
    " ",
  );
const KINDS = ["REQ", "IF", "DATA", "TEST"];
const HEADINGS = [
  "Summary",
  "Background",
  "Inputs",
  "Outputs",
  "Constraints",
  "Errors",
  "Acceptance Criteria",
  "Notes",
];

const idOf = (n) => `${KINDS[n % 4]}-${10_000 + n}`;
export const SEED = idOf(1);

const RARE_WORDS = 20_000;
const SYLLABLES = "ba ko ri tu men sal dor fi ga lex mo nu pra qui ves zen".split(" ");

/** A made-up word for each number: syllables, or two kanji where words are set with no space. */
function rareWord(n, space) {
  if (!space) return String.fromCharCode(0x4e00 + (n % 150), 0x5e00 + Math.floor(n / 150));
  return [...(n + 16).toString(16)].map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join("");
}

export const questionNumber = (n) =>
  `When is a ${rareWord(900 + 7 * n, " ")} request retried after its ${rareWord(120 + n, " ")} token expires?`;
export const QUESTION = questionNumber(100);

/** The body of one section: prose, a list and now and then a table or code. Every third spec is Japanese. */
function bodyOf(spec, section, realSized) {
  let state = spec * 64 + section + 1;
  const random = (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return (state >>> 8) % below;
  };
  const [words, space] = spec % 3 === 0 ? [JAPANESE, ""] : [ENGLISH, " "];
  // As in real prose, a few words are everywhere, and most are rare.
  const word = () =>
    realSized && random(2)
      ? rareWord(Math.floor(RARE_WORDS ** (random(1000) / 1000)), space)
      : words[random(words.length)];
  const phrase = (length) => Array.from({ length }, word).join(space);
  const rows = (count, row) => Array.from({ length: count }, row).join("\n");
  const extras = {
    2: () => `| field | meaning |\n|---|---|\n${rows(3, () => `| \`f${random(999)}\` | ${phrase(6)} |`)}`,
    3: () => `\`\`\`json\n{\n${rows(3, () => `  "f${random(999)}": ${random(99_999)},`)}\n}\n\`\`\``,
  };
  return [phrase((realSized ? 58 : 40) + random(60)), rows(4, () => `- ${phrase(14)}`), extras[section]?.()]
    .filter(Boolean)
    .join("\n\n");
}

/** A ContextBundle with eight sections a spec. */
export function contextBundle(specs) {
  const items = Array.from({ length: specs }, (_, n) => ({
    id: idOf(n),
    file: `specs/${idOf(n)}.md`,
    kind: "",
    scope: "",
    role: KINDS[n % 4].toLowerCase(),
    sections: HEADINGS.map((heading, section) => ({
      rule_id: heading.toLowerCase().replace(" ", "_"),
      heading: `## ${heading}`,
      level: 2,
      body: bodyOf(n, section),
    })),
  }));
  return { seed_ids: [SEED], items };
}

/** A tree of specs, 100 to a folder. Each traces the next six and mentions three, so a seed is alike in any tree. */
export function writeTree(root, specs, { realSized = false } = {}) {
  mkdirSync(join(root, ".git"), { recursive: true });
  for (let n = 0; n < specs; n++) {
    const others = (...steps) => steps.map((step) => idOf((n + step) % specs)).join(", ");
    const frontMatter = `id: ${idOf(n)}\ntitle: Spec ${n}\nstatus: draft\ntrace:\n  req: [${others(1, 2, 3)}]\n  data: [${others(4, 5, 6)}]`;
    const sections = HEADINGS.map((heading, section) => `## ${heading}\n\n${bodyOf(n, section, realSized)}\n\n`).join(
      "",
    );
    const folder = join(root, "specs", `area-${Math.floor(n / 100)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `${idOf(n)}.md`),
      `---\n${frontMatter}\n---\n\n# Spec ${n}\n\n${sections}See also ${others(7, 8, 9)}.\n`,
    );
  }
  return root;
}
