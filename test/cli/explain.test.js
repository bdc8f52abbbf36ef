import { chromium } from "playwright-core";
import stringWidth from "string-width";
import { expect, inject, test } from "vitest";
import { cli, cliJson, cliText, EXAMPLE, folder, item } from "../helpers/index.js";

const cwd = EXAMPLE;

test("JSON gives each section's fate, and agrees with the prompt", async () => {
  const [{ specs, tokens }, bundle] = await Promise.all(
    ["explain", "prompt"].map((command) => cliJson(`${command} IF-200 --max-tokens 700`, { cwd })),
  );
  expect(specs.map(({ id, why }) => `${id}: ${why}`).sort()).toEqual([
    "DATA-300: trace from IF-200",
    "IF-200: seed",
    "REQ-100: trace from IF-200",
    "TEST-400: links to IF-200",
    "tasks: links to IF-200",
  ]);
  const sections = specs.flatMap((spec) => spec.sections);
  expect(tokens).toEqual(bundle.metadata.tokens);
  expect(sections.flatMap(({ start_offset }) => start_offset ?? [])).toEqual(
    bundle.context_items.map((s) => s.start_offset),
  );
  expect(sections.filter(({ included }) => !included)).toHaveLength(bundle.metadata.dropped.length);
});

test("the rows line up with Japanese text, fit a terminal, and lead with what is in the prompt", async () => {
  const text = await cliText("explain TEST-400 --max-tokens 560", { cwd });
  expect(text).toMatch(/^In the prompt.*テストケース.*Left out:/s);
  const starts = text.match(/^ +\d+-\d+ +\d+ {2}\S.*? {2,}(?=\S)/gm);
  expect(starts.length).toBeGreaterThan(2);
  expect(new Set(starts.map((start) => stringWidth(start))).size).toBe(1);
  expect(Math.max(...text.split("\n").map((row) => stringWidth(row)))).toBeLessThanOrEqual(100);
});

test.runIf(inject("chromium"))(
  "the page shows the budget and the marked prompt, and runs and fetches nothing",
  async () => {
    const hostile = '</pre><img src="/x" onerror="document.title=1"> 😀 &amp;';
    const input = {
      seed_ids: ['"><b>S'],
      items: [
        item('"><b>S', { summary: hostile, more: "word ".repeat(100) }),
        item("N", { summary: "短い。", big: "word ".repeat(900) }),
      ],
    };
    const flags = "--max-tokens 900";
    const [html, bundle] = await Promise.all([
      cliText(`explain ${flags} --format html`, { input }),
      cliJson(`prompt ${flags}`, { input }),
    ]);
    const browser = await chromium.launch({ executablePath: inject("chromium") });
    try {
      const page = await browser.newPage();
      const requests = [];
      page.on("request", (request) => requests.push(request.url()));
      await page.setContent(html);
      expect(await page.textContent("#context")).toBe(bundle.context_markdown);
      expect(await page.locator("mark").allTextContents()).toEqual([hostile, "word ".repeat(100), "短い。"]);
      expect(await page.locator("tr.out").allInnerTexts()).toEqual([expect.stringMatching(/big.*out: budget/s)]);
      const [seed, neighbour] = await page
        .locator(".bar a")
        .evaluateAll((all) => all.map(({ offsetWidth }) => offsetWidth));
      expect(seed).toBeGreaterThan(neighbour * 10);
      await page.click("td a");
      expect(await page.textContent("mark:target")).toBe(hostile);
      expect([requests, await page.locator("img, b, script").count()]).toEqual([[], 0]);
    } finally {
      await browser.close();
    }
  },
);

test("the page carries the warning that a cited passage was cut", async () => {
  const cwd = folder({
    "tasks.md": "- [ ] T001 Dig (FR-001, FR-002)\n",
    "spec.md": `# Pond\n\n- **FR-001**: ${"It MUST be deep. ".repeat(200)}\n\n## More\n\n- **FR-002**: It MUST be round.\n`,
  });
  const { stdout, stderr } = await cli("explain --next --max-tokens 700 --format html", { cwd });
  expect(stderr).toContain("warning: ");
  expect(stdout).toMatch(/<li>Warning: .*FR-001/);
});
