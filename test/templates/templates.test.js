import fc from "fast-check";
import { compileTemplate, IoriPromptError } from "iori-prompt";
import { describe, expect, test } from "vitest";
import { SEEDED } from "../helpers/arbitrary.js";
import { failure } from "../helpers/index.js";

const inputs = {
  text: "a<b>&",
  list: ["x", "y"],
  map: { k: 1, inner: { deep: true } },
  empty: [],
  nothing: null,
  n: 7,
};
const inputSchema = { properties: Object.fromEntries([...Object.keys(inputs), "absent"].map((name) => [name, {}])) };
const partials = { row: "[{{ member }}]", sets: "{% set n = 0 %}", cycle: '{% include "cycle" %}' };
const render = (source, environment) =>
  compileTemplate(source, { name: "t.njk", partials, inputSchema }).render({ inputs, environment });

test.each([
  ["{{ text }}  \n\n", "a<b>&"],
  ["  {% if n %}\n  yes\n  {% endif %}\nend", "  yes\nend"],
  ["\uFEFFa\r\n{% if n %}\r\nb\r\n{% endif %}\r\n", "a\nb"],
  ["{% for m in list %}{{ loop.index }}{{ m }}{{ ',' if not loop.last }}{% endfor %}", "1x,2y"],
  ["{% for k, v in map %}{{ k }} {% endfor %}", "k inner"],
  ["{% for m in empty %}x{% else %}none{% endfor %}", "none"],
  ["{% if empty or {} or absent or map.no.such %}no{% elif not absent %}yes{% endif %}", "yes"],
  ["{{ absent | default('d') }} {{ map.no | default(n) }} {{ '' | default('e', true) }}", "d 7 e"],
  [
    "{{ absent is defined }} {{ map.k is defined }} {{ nothing is none }} {{ map.constructor is defined }}",
    "false true true false",
  ],
  [
    "{{ list | join(', ') | upper }} {{ list | first }}{{ list | last }} {{ '😀é' | length }} {{ ' A ' | trim | lower }}",
    "X, Y xy 2 a",
  ],
  [
    "{{ map | json }} {{ text | replace('<', '$&') }} {{ 'a\\nb' | indent(2) }}",
    '{"k":1,"inner":{"deep":true}} a$&b>& a\n  b',
  ],
  [
    "{{ n * 2 % 4 }} {{ n - 2 + 1 }} {{ n // 2 }} {{ 'x' in list }} {{ 'k' not in map }} {{ n >= 7 }} {{ -n ~ '' }}",
    "2 6 3 true false true -7",
  ],
  ["{% set found = false %}{% for m in list %}{% set found = true %}{% endfor %}{{ found }}", "true"],
  ["{% set block %}<{{ n }}>{% endset %}{{ block }}", "<7>"],
  ['{% for member in list %}{% include "row" %}{% endfor %}{% include "sets.njk" %}{{ n }}', "[x][y]7"],
  ["{# a comment #}{% raw %}{{ x }} {#a#}{% endraw %} {{ '{{' }}", "{{ x }} {#a#} {{"],
])("renders %j", (source, text) => expect(render(source)).toBe(text));

describe.each([
  [
    "TEMPLATE_FORBIDDEN",
    [
      "{{ text.constructor.constructor('return 1')() }}",
      "{{ list.push(1) }}",
      "{{ range(9) }}",
      "{% macro m() %}{% endmacro %}",
      "{{ r/a/ }}",
      "{% include text %}",
      '{% extends "row" %}',
      '{% import "row" as r %}',
      "{{ list | sort(false, false, 'a') }}",
      "{% set map.k = 2 %}",
      "{% set b %}{{ n() }}{% endset %}",
      "{{ 1 < n() }}",
      "{% switch n %}{% case n() %}{% endswitch %}",
      "{% block b %}{% endblock %}",
      "{{ n is callable }}",
      "{{ list | join(d=1) }}",
      "{{ list | constructor }}",
    ],
  ],
  [
    "TEMPLATE_SYNTAX",
    [
      "{{ n",
      "{% if n %}",
      "{% for m in list %}",
      "{% endif %}",
      "{{ n n }}",
      "{{ }}",
      "a {#anchor} b #}",
      "{# open",
      "stray #}",
      "{% raw %}",
      '{% include "/etc/hostname" %}',
      '{% include "cycle" %}',
      "{{ text | replace('a') }}",
      '{{ a"+process.pid+"b }}',
      "{{ }.a }}",
    ],
  ],
  [
    "VARIABLE_UNKNOWN",
    [
      "{{ txet }}",
      "{% if txet is defined %}{% endif %}",
      "{% if false %}{{ txet | default(1) }}{% endif %}",
      "{{ constructor }}",
      '{% include "row" %}',
    ],
  ],
  [
    "TEMPLATE_RENDER",
    [
      "{{ absent }}",
      "{{ 'a' ~ absent }}",
      "{{ absent | upper }}",
      "{% for m in absent %}{% endfor %}",
      "{{ nothing }}",
      "{{ list }}",
      "{{ map }}",
      "{{ map.__proto__ }}",
      "{{ text['cons' ~ 'tructor'] }}",
      "{{ list.map }}",
      "{{ date }}",
      "{{ empty | first }}",
      "{% for c in text %}{% endfor %}",
    ],
  ],
])("%s, with its place", (code, sources) => {
  test.each(sources)("%s", (source) => {
    expect(failure(() => render(`line one\n${source}`))).toMatchObject({
      code,
      message: expect.stringMatching(/t\.njk:2:\d+|partials\.\w+:1:\d+/),
    });
  });
});

test("messages name the variable, and say what to do", () => {
  expect(failure(() => render("\n\n  {{ txet }}")).message).toBe(
    'unknown variable "txet" in template t.njk\n  t.njk:3:6\n  Did you mean "text"?',
  );
  expect(failure(() => render("{{ map.iner }}")).message).toMatch(/"map\.iner".*Did you mean "inner"/s);
  expect(failure(() => render("{{ list }}")).message).toMatch(/"list".*json.*join/s);
  expect(failure(() => render("a\n{% for m in list %}\n{% if m %}{% endif %}\n")).message).toMatch(
    /\{% for %\} is never closed.*t\.njk:2:1/s,
  );
});

test("with no schema, the caller's inputs are the variables", () => {
  const template = compileTemplate("{{ name }}");
  expect(template.render({ inputs: { name: "x" } })).toBe("x");
  expect(failure(() => template.render()).code).toBe("VARIABLE_UNKNOWN");
  expect(failure(() => template.render({ inputs: { name: "x", nmae: "y" } })).message).toMatch(
    /nmae is an unknown input. Did you mean "name"/,
  );
});

test("the environment defaults to empty, and its time is UTC", () => {
  const source =
    '{% if files["AGENTS.md"] is defined %}{{ files["AGENTS.md"] }}{% endif %}|{{ tools | join(",") }}|{{ "s" if scope }}{{ scope.writable | join }}';
  expect(render(source)).toBe("||");
  expect(
    render(source, {
      files: { "AGENTS.md": "{{ x }}" },
      tools: ["a", "b"],
      scope: { readable: [], writable: ["src"] },
    }),
  ).toBe("{{ x }}|a,b|ssrc");
  expect(render("{{ date }} {{ time }} {{ datetime }}", { now: "2030-01-01T08:30:00+09:00" })).toBe(
    "2029-12-31 23:30:00 2029-12-31T23:30:00Z",
  );
  expect(compileTemplate("{{ date }}").render({ inputs: { date: "mine" }, environment: { now: 0 } })).toBe("mine");
  for (const now of ["01/02/2030", "2030-02-30", "tomorrow", Number.NaN])
    expect(failure(() => render("x", { now })).code).toBe("USAGE");
});

test("pick is FNV-1a and then mulberry32", () => {
  // The same, in exact integers.
  const expected = (seed, count) => {
    const word = (value) => BigInt.asUintN(32, value);
    let state = [...Buffer.from(seed)].reduce((hash, byte) => word((hash ^ BigInt(byte)) * 16777619n), 2166136261n);
    const left = [..."abcdefghij"];
    return Array.from({ length: count }, () => {
      state = word(state + 0x6d2b79f5n);
      let t = word((state ^ (state >> 15n)) * (state | 1n));
      t ^= word(t + word((t ^ (t >> 7n)) * (t | 61n)));
      return left.splice(Number(((t ^ (t >> 14n)) * BigInt(left.length)) >> 32n), 1);
    }).join("");
  };
  const template = compileTemplate("{{ list | pick(n, seed) | join }}");
  for (const [seed, n] of [
    ["", 3],
    ["草案😀", 3],
    ["b", 99],
    ["c", 0],
  ]) {
    expect(template.render({ inputs: { list: [..."abcdefghij"], n, seed } })).toBe(expected(seed, Math.min(n, 10)));
  }
});

test.each([
  ["loops", `${"{% for m in [1,2,3,4,5,6,7,8,9,10] %}".repeat(12)}${"{% endfor %}".repeat(12)}`],
  ["doubling text", `{% set s = "ab" %}${"{% set s = s ~ s %}".repeat(60)}`],
  ["doubling lists", `{% set s = 1 %}${"{% set s = [s, s] %}".repeat(60)}{{ s | json }}`],
  ["a wide indent", "{{ 'a\\nb' | indent(9999999999) }}"],
  ["nesting", `{{ ${"(".repeat(50_000)}1${")".repeat(50_000)} }}`],
  ["size", "x".repeat(1024 * 1024 + 1)],
])("a limit ends %s", (_, source) => expect(failure(() => render(source)).code).toBe("LIMIT_EXCEEDED"));

test("any source gives text or an IoriPromptError, and leaves the inputs alone", () => {
  const token = fc.constantFrom(
    ..."{{ }} {% %} {# #} {%- -%} if else elif endif for in endfor set endset raw endraw include filter endfilter is not and or defined ( ) [ ] { } , : . | ~ = == < + - * / 1 1.5 none r/ ' \" 'row' \n text list map n nothing absent loop json join pick default indent __proto__".split(
      " ",
    ),
  );
  const wrap = fc.constantFrom(
    ["", ""],
    ["{{ ", " }}"],
    ["{% ", " %}"],
    ["{% if ", " %}x{% endif %}"],
    ["{% for ", " %}x{% endfor %}"],
  );
  const before = JSON.stringify(inputs);
  const holds = (tokens, [open, close]) => {
    try {
      expect(typeof render(open + tokens.join(" ") + close)).toBe("string");
    } catch (error) {
      if (!(error instanceof IoriPromptError)) throw error;
    }
  };
  fc.assert(fc.property(fc.array(token, { maxLength: 7 }), wrap, holds), {
    ...SEEDED,
    numRuns: Number(process.env.FUZZ_RUNS ?? 5000),
  });
  expect(JSON.stringify(inputs)).toBe(before);
});
