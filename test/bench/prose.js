// Made-up text with the statistics of real specs: a few words are everywhere, each subject has its own, and most are rare.

const ENGLISH =
  "the the a of to and is in for with when each must shall request record service token field user error retry limit queue order status value returns stored before after unless expires checked caller response window".split(
    " ",
  );
const JAPANESE =
  "仕様 の の は を に で 要求 応答 利用者 保存する 検証する 場合 、 期限 上限 再試行 しなければならない。 識別子 状態 一覧 ただし データ エラー".split(
    " ",
  );
const SYLLABLES = "ba ko ri tu men sal dor fi ga lex mo nu pra qui ves zen".split(" ");
/** Real words, so that a token is about as many bytes as in real text. Pairs of them make the rare ones. */
const STEMS =
  "back side line work book mark light house water time way land hand head door over under cross road foot day night sun rain fire wood stone gate key lock pass port check point watch ship store room field page".split(
    " ",
  );
const RARE_WORDS = 12_000;

export function rareWord(n, isJapanese = false) {
  if (isJapanese) return String.fromCharCode(0x4e00 + (n % 150), 0x5e00 + Math.floor(n / 150));
  const [low, middle, high] = [
    n % STEMS.length,
    Math.floor(n / STEMS.length) % STEMS.length,
    Math.floor(n / STEMS.length ** 2),
  ];
  return n < STEMS.length ? STEMS[n] : `${high > 0 ? SYLLABLES[high] : ""}${STEMS[middle]}${STEMS[low]}`;
}

/** Gives pieces of text about one subject. The same number gives the same pieces. */
export function writer(subject, isJapanese = false) {
  let state = subject + 1;
  const random = (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return (state >>> 8) % below;
  };
  const common = isJapanese ? JAPANESE : ENGLISH;
  const own = (japanese) => rareWord(100 + ((subject * 37 + random(24)) % 1500), japanese);
  const word = () => {
    const kind = random(10);
    return kind < 6
      ? common[random(common.length)]
      : kind < 7
        ? own(isJapanese)
        : rareWord(Math.floor(RARE_WORDS ** (random(1000) / 1000)), isJapanese);
  };
  const phrase = (length) => Array.from({ length }, word).join(isJapanese ? "" : " ");
  const name = () => own(false) + own(false).replace(/./, (first) => first.toUpperCase());
  const rows = (count, row) => Array.from({ length: count }, (_, n) => row(n + 1)).join("\n");
  const blocks = [
    () => `${phrase(20 + random(30))} \`${name()}\` ${phrase(10)}.`,
    () => rows(3 + random(4), () => `- **${phrase(2)}**: ${phrase(10)}`),
    () =>
      `| field | type | meaning |\n|---|---|---|\n${rows(3 + random(8), () => `| \`${name()}\` | string | ${phrase(6)} |`)}`,
    () =>
      `\`\`\`ts\nfunction ${name()}() {\n${rows(3 + random(12), () => `  const ${name()} = await ${name()}(${random(999)});`)}\n}\n\`\`\``,
  ];
  const block = () => blocks[[0, 0, 1, 1, 2, 3][random(6)]]();
  const sections = (count) =>
    rows(count, () => `${random(3) ? "###" : "##"} ${phrase(3)}\n\n${block()}\n\n${block()}\n`);
  return { random, phrase, name, rows, block, sections };
}
