import { expect, test } from "vitest";
import { outlineOfText } from "../../src/engine/code/outline.ts";
import { cli, cliText, project, repository, write } from "../helpers/index.js";

/** Each source, with its definitions as `name kind first-last`. */
const SOURCES = {
  "a.ts": [
    "export const MAX = 5;\nconst pattern = /[{(]/;\n@sealed\nclass Pond {\n  depth = 2;\n  fill(\n    litres,\n  ) {\n    const local = 1;\n    drain(local);\n  }\n}\nconst text = `\nfunction quoted() {\n`;",
    "MAX constant 1-1, pattern constant 2-2, Pond type 3-12, depth property 5-5, fill function 6-11, text constant 13-15",
  ],
  "a.py": [
    'LIMIT: int = 3\nclass Pond:\n    """\ndef quoted():\n    """\n    def fill(self):\n        raise HTTPException(\n            400)\n        # def gone():\n\ndef drain(): pass',
    "LIMIT constant 1-1, Pond type 2-8, fill function 6-8, drain function 11-11",
  ],
  "a.go": [
    "const (\n\tMaxDucks = 5\n\tidle\n)\nfunc (p *Pond) Fill() {\n\tgo func() {\n\t}()\n}",
    "MaxDucks constant 2-2, idle constant 3-3, Fill function 5-8",
  ],
  "a.rs": [
    "pub(crate) const MAX: u8 = 5;\nimpl<'a> Pond<'a> {\n    pub const fn fill(&self) -> R {\n        Ok(Level {\n        })\n    }\n}",
    "MAX constant 1-1, fill function 3-6",
  ],
  "A.java": [
    "class Pond {\n  static final int MAX = 5;\n  @Override\n  public List<Duck> ducks() {\n    return find(1);\n  }\n}",
    "Pond type 1-7, MAX constant 2-2, ducks function 3-6",
  ],
  "a.kt": [
    "const val MAX_DUCKS = 5\nenum class Mood {\n  CALM,\n}\nfun Pond.fill() =\n  pour()",
    "MAX_DUCKS constant 1-1, Mood type 2-4, CALM constant 3-3, fill function 5-6",
  ],
  "a.cs": [
    "class Pond\n{\n    public int Depth { get; set; }\n    public static IList<Duck> First(\n        int n) => Take(n);\n}",
    "Pond type 1-6, Depth property 3-3, First function 4-5",
  ],
  "a.swift": [
    "struct Pond {\n  static let depth = 2\n  func fill() {\n    let local = 1\n  }\n}",
    "Pond type 1-6, depth property 2-2, fill function 3-5",
  ],
  "a.dart": [
    "const maxDucks = 5;\nclass Pond {\n  static const String baseUrl = 'x';\n  int get depth => 2;\n  Widget build(Context c) {\n    return Row(children: [\n      const SizedBox(width: 1),\n    ]);\n  }\n}",
    "maxDucks constant 1-1, Pond type 2-10, baseUrl property 3-3, depth property 4-4, build function 5-9",
  ],
  "a.rb": [
    "class Pond\n  MAX = 5\n  attr_reader :depth\n  def self.fill\n    pour\n  rescue\n    stop\n  end\nend",
    "Pond type 1-9, MAX constant 2-2, fill function 4-8",
  ],
  "a.php": [
    "<?php\nclass Pond {\n  public const MAX = 5;\n  private int $depth = 2;\n  public function fill() {\n  }\n}",
    "Pond type 2-7, MAX constant 3-3, depth property 4-4, fill function 5-6",
  ],
  "a.cpp": [
    "#define MAX 5\nstatic int depth = 2;\nvoid Pond::fill(int n)\n{\n  pour(n);\n}",
    "MAX constant 1-1, depth constant 2-2, fill function 3-6",
  ],
  "a.yaml": [
    "pond:\n  depth: 2 # deep\n# gone: 1\nducks: 5",
    "pond property 1-2, depth property 2-2, ducks property 4-4",
  ],
  "a.ex": ["defmodule Pond do\n  def fill(n) do\n    n\n  end\nend", "Pond type 1-5, fill function 2-4"],
};

test.each(Object.entries(SOURCES))("the definitions of %s", (file, [text, expected]) => {
  const found = outlineOfText(file, text).definitions();
  expect(found.map(({ name, kind, start, end }) => `${name} ${kind} ${start + 1}-${end}`).join(", ")).toBe(expected);
});

test("a name in a comment or in a plain string is not used, and one that is interpolated is", () => {
  const { usesIn, code } = outlineOfText(
    "a.js",
    "say(`has $\u007bdepth} cm`, 'no // words here'); /* not\nthis */ stop();",
  );
  expect([...usesIn({ start: 0, end: 2 })]).toEqual(["say", "depth", "stop"]);
  expect(code()[1]).toBe(" stop();");
});

test("code that is shown brings the constant that it uses", async () => {
  const { context } = await project({
    "specs/a/tasks.md": "- [ ] T1 Round the result of `quoteFare`\n",
    "src/fares.js": 'import { STEP } from "./tariff.js";\nexport const quoteFare = (zone) => zone * STEP;\n',
    "src/tariff.js": "export const STEP = 120;\n",
    "src/lamp.js": "export const WATTS = 40;\n",
  });
  const { items } = await context(["specs/a/tasks.md#T1"], { withCode: true });
  expect(items.filter(({ role }) => role === "code").map(({ file }) => file)).toEqual([
    "src/fares.js",
    "src/tariff.js",
  ]);
});

test("a long new file does not hide the edit beside it, and a warning names it", async () => {
  const cwd = repository({
    "specs/001-oven/spec.md": "# Oven\n\n- **FR-001**: The oven MUST heat to 180 degrees.\n",
    "src/oven.js": "// FR-001\nexport const heat = 180;\n",
  });
  write(cwd, {
    "src/oven.js": "// FR-001\nexport const heat = 250;\n",
    "a/rows.json": `[\n${"  1,\n".repeat(4000)}1]\n`,
  });
  const { stdout, stderr } = await cli("trace --base HEAD", { cwd });
  expect(stdout).toContain("180 degrees");
  expect(stderr).toMatch(/too much code.*a\/rows\.json/);
  expect(await cliText("trace heat", { cwd })).toContain("180 degrees");
});
