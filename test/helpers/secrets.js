// Secrets of each kind, made from a seed. None stands in a file, so that no scanner takes the tests for a leak.
import { createHash } from "node:crypto";
import fc from "fast-check";

const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LETTERS = UPPER + UPPER.toLowerCase();
const ALPHANUMERIC = `${LETTERS}0123456789`;

const bytesOf = (seed, length) => createHash("shake256", { outputLength: length }).update(`${seed}`).digest();
export const noise = (seed, length, alphabet = ALPHANUMERIC) =>
  Array.from(bytesOf(seed, length), (byte) => alphabet[byte % alphabet.length]).join("");

/** Each is the parts of a start, and the length and the alphabet of the rest. */
export const TOKENS = [
  [["ghp", "_"], 36],
  [["github", "_pat_"], 82],
  [["glpat", "-"], 20, `${ALPHANUMERIC}_-`],
  [["npm", "_"], 36],
  [["AK", "IA"], 16, `${UPPER}234567`],
  [["AI", "za"], 35, `${ALPHANUMERIC}_-`],
  [["sk-ant", "-api03-"], 95],
  [["sk-", "proj-"], 120],
  [["sk", "_live_"], 24],
  [["hf", "_"], 34, LETTERS],
  [["xoxb", "-1234567890-"], 24],
  [["shpat", "_"], 32, "0123456789abcdef"],
  [["lin", "_api_"], 40],
];

const seeds = fc.nat();
const token = fc
  .tuple(seeds, fc.constantFrom(...TOKENS), fc.constantFrom("", "_", "は", "x", "\\n", "**", "%20"))
  .map(([seed, [start, length, alphabet], touch]) => {
    const value = noise(seed, length, alphabet);
    return { text: `${touch}${start.join("")}${value}${touch}`, values: [value] };
  });

const inUrl = fc
  .tuple(
    seeds,
    fc.constantFrom("https://night.build", "redis://", "mongodb+srv://app", "smtp://me@quay.test"),
    fc.constantFrom("", "!", "%40", "@", "#", "$"),
  )
  .map(([seed, start, sign]) => {
    const values = [noise(seed, 9, LETTERS), noise(seed + 1, 9)];
    return { text: `${start}:${values.join(sign)}@db.quay.test:5432/boats`, values };
  });

const ASSIGNMENTS = [
  "password = V",
  'const apiKey: string = "V";',
  "DB_PASSWORD=V",
  '"client_secret": "V",',
  "api_key: V",
  "**パスワード**：`V`",
  "Authorization: Bearer V",
];
const assigned = fc
  .tuple(seeds, fc.constantFrom(...ASSIGNMENTS), fc.constantFrom(ALPHANUMERIC, "0123456789abcdef", `${ALPHANUMERIC}+/`))
  .map(([seed, form, alphabet]) => {
    const value = noise(seed, 24, alphabet);
    return { text: form.replace("V", () => value), values: [value] };
  });

const WRAPPINGS = [
  (rows) => rows.join("\n"),
  (rows) => rows.map((row) => `> ${row}`).join("\n"),
  (rows) => rows.map((row) => `    # ${row}`).join("\n"),
  (rows) => rows.map((row) => `  key.append("${row}\\n");`).join("\n"),
  (rows) => JSON.stringify({ key: rows.join("\n") }),
  (rows) => rows.join(" "),
];

/** The rows of a key's file. Its bytes are noise, so only its armour and its shape give it away. */
export function keyRows(seed, size, label = "RSA PRIVATE KEY") {
  const width = label.startsWith("OPENSSH") ? 70 : 64;
  const body = bytesOf(seed, size)
    .toString("base64")
    .match(new RegExp(`.{1,${width}}`, "g"));
  return [`-----BEGIN ${label}-----`, ...body, `-----END ${label}-----`];
}

const LABELS = ["", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED "].map((kind) => `${kind}PRIVATE KEY`);
export const keys = fc
  .tuple(seeds, fc.integer({ min: 100, max: 900 }), fc.constantFrom(...LABELS))
  .map((args) => keyRows(...args));

const key = fc
  .tuple(keys, fc.constantFrom(...WRAPPINGS), fc.constantFrom([0], [0, 3], [2]))
  .map(([rows, wrap, range]) => {
    const shown = rows.slice(...range);
    return { text: wrap(shown), values: shown.filter((row) => !row.startsWith("-----")) };
  });

/** A text that has a secret, and the `values` in it of which no piece may be seen. */
export const secrets = fc.oneof(token, inUrl, assigned, key);

/** The first run of eight characters of a value that a text has. */
export function pieceIn(text, values) {
  const pieces = values.flatMap((value) =>
    Array.from({ length: value.length - 7 }, (_, at) => value.slice(at, at + 8)),
  );
  return pieces.find((piece) => text.toLowerCase().includes(piece.toLowerCase()));
}
