// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are other languages
// A seeded product of names, syntaxes and values.
import { expect, test } from "vitest";
import { maskSecrets } from "../../src/engine/privacy/secrets.ts";
import { noise } from "../helpers/secrets.js";

const masked = (text) => maskSecrets(text, { secretPatterns: [] }).text;

const NAMES =
  `SECRET_KEY API_KEY_PROD apiKey clientSecret DB_PASSWORD password dbpassword authToken GITHUB_TOKEN_CI STRIPE_KEY
  signing_key x-api-key jwtSecret2 credentials passphrase AWS_SECRET_ACCESS_KEY webhook_secret PWD`.split(/\s+/);
/** `N` stands for the name, and `V` for the value. */
const SYNTAXES = {
  python: [
    "N = 'V'",
    'N: Optional[str] = "V"',
    'x = os.getenv("N", "V")',
    'os.environ["N"] = "V"',
    'N = (\n    b"V"\n)',
    'connect(host="db", N="V")',
    'N = """V"""',
  ],
  typescript: [
    'const N =\n  "V";',
    'const x = process.env.N || "V";',
    "const x = env.N ?? `V`;",
    "headers.set('N', 'V');",
    '{ name: "N", value: "V" }',
    'const N = isLive\n  ? "V"\n  : "";',
    'N: z.string().default("V"),',
  ],
  go: ['var N string = "V"', 'N := []byte("V")', 'flag.String("N", "V", "what to sign with")'],
  rust: ['const N: &\'static str = "V";', 'let N = String::from("V");', 'env::var("N").unwrap_or_else(|_| "V".into())'],
  java: [
    'private static final String N = "V";',
    'props.setProperty("N", "V");',
    '@Value("${app.N:V}")',
    'builder.N("V").build();',
  ],
  csharp: ['public string N { get; set; } = "V";', '<add key="N" value="V" />', "Server=db;N=V;Pooling=true"],
  ruby: [":N => 'V'", "ENV.fetch('N') { 'V' }", "N ||= 'V'"],
  php: ["define('N', 'V');", "$N = 'V';", "'N' => env('X', 'V'),"],
  c: ['#define N "V"', 'static const char N[] = "V";'],
  shell: [
    "export N=V",
    ": ${N:=V}",
    'X="${N:-V}"',
    "run --N V --fast",
    "run --N=V",
    'curl -H "N: V"',
    "ENV N V",
    "curl host/a?N=V&page=2",
  ],
  yaml: ["N: V", "N: >-\n  V", "- name: N\n  value: V", "N:\n  - 'V'"],
  terraform: ['variable "N" {\n  type    = string\n  default = "V"\n}'],
  xml: ["<N>V</N>", "<key>N</key>\n<string>V</string>"],
  sql: ["CREATE USER a WITH N 'V';"],
  markdown: ["| N | V |", "- **N**: `V`", "Set N to `V`."],
  json: ['{"N":"V"}', '{\n  "name": "N",\n  "value": "V"\n}', '"{\\"N\\": \\"V\\"}"'],
};
const [LOWER, DIGITS] = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
const MIXED = LOWER + LOWER.toUpperCase() + DIGITS;
const VALUES = [
  (seed) => noise(seed, 32),
  (seed) => noise(seed, 20),
  (seed) => noise(seed, 40, `${DIGITS}abcdef`),
  (seed) => `${noise(seed, 43, `${MIXED}+/`)}=`,
  (seed) => noise(seed, 43, `${MIXED}-_`),
  (seed) => noise(seed, 24, LOWER + DIGITS),
  (seed) => [8, 4, 4, 4, 12].map((length, at) => noise(`${seed} ${at}`, length, `${DIGITS}abcdef`)).join("-"),
];

test("at least 99% of the product is masked, and 95% of each name, syntax and kind of value", () => {
  const cases = NAMES.flatMap((name) =>
    Object.values(SYNTAXES)
      .flat()
      .flatMap((syntax) =>
        VALUES.map((make, kind) => {
          const value = make(`${name} ${syntax}`);
          const text = syntax.replace(/\b[NV]\b/g, (slot) => (slot === "N" ? name : value));
          return {
            groups: [name, syntax, kind],
            isMissed: [value.slice(0, 12), value.slice(-12)].some((part) => masked(text).includes(part)),
          };
        }),
      ),
  );
  const shareOf = (some) => some.filter(({ isMissed }) => !isMissed).length / some.length;
  const groups = [...new Set(cases.flatMap((each) => each.groups))];
  expect(groups.filter((group) => shareOf(cases.filter((each) => each.groups.includes(group))) < 0.95)).toEqual([]);
  expect(shareOf(cases)).toBeGreaterThanOrEqual(0.99);
});

const HASH = noise(1, 40, `${DIGITS}abcdef`);

test.each([
  "const rules = { password: /^(?=.*[0-9])(?=.*[a-z])\\w{9,}$/ };",
  'PASSWORD_RULE = r"^(?=.*[A-Z])(?=.*\\d).{12,64}$"',
  "secret = argon2id_v19.derive(pw, salt32)",
  "$token = $oauth2Client->fetchV2Token();",
  "implementation 'org.harbour.secret:vlt-core:2.14.7'",
  `{ token: null, commit: "${HASH}" }`,
  `token = read()\nchecksum = "${HASH}"`,
  `token_id = "${HASH}"`,
  `publicKey: "${HASH}"`,
  `The token was first kept in commit ${HASH}.`,
  'tokenizer = load("o200k_x9f3Zq7Lm2Vb")',
  'secretCipher = "aes-256-gcm-hkdf-sha384"',
  'token_expires = "2031-04-05T06:07:08Z"',
])("this is ordinary code: %s", (text) => expect(masked(text)).toBe(text));
