import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { afterAll, test as anyTest, beforeAll, describe, expect, inject, onTestFinished } from "vitest";
import { CLI, CONFIG, commit, git, succeed, write } from "../helpers/index.js";
import { edited, OVEN } from "../helpers/oven.js";
import { startPreview } from "../helpers/preview.js";

// Debian's Firefox is driven over WebDriver BiDi. Later releases of Playwright send commands that it lacks.
const BROWSERS = {
  chromium: {
    launch: (executablePath) => chromium.launch({ executablePath }),
    permissions: ["clipboard-read", "clipboard-write"],
  },
  firefox: {
    launch: (executablePath) =>
      firefox.launch({
        executablePath,
        channel: "moz-firefox",
        firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
      }),
  },
};

async function openIn(browser, permissions, files, args) {
  const server = await startPreview(files, args);
  const page = await browser.newPage({ viewport: { width: 800, height: 600 }, permissions });
  const strays = [];
  page
    .on("pageerror", (error) => strays.push(error))
    .on("request", (sent) => sent.url().startsWith(server.url) || sent.url() === "data:," || strays.push(sent.url()));
  onTestFinished(() => page.close().then(() => expect(strays).toEqual([])));
  await page.goto(server.url);
  const textOf = (selector) =>
    expect.poll(async () => (await page.locator(selector).allTextContents()).join("\n\n"), { timeout: 20_000 });
  const copied = async (what) => {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await page.getByRole("button", { name: `Copy ${what}` }).click();
    const read = () => page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read, { timeout: 20_000 }).not.toBe("");
    return read();
  };
  /** What the page shows is what it copies, and what its command prints. */
  const expectSameBytes = async () => {
    const shown = (await page.locator("article pre").allTextContents()).join("\n\n");
    expect(await copied("prompt")).toBe(shown);
    const script = (await copied("command")).replace("iori-prompt", `"${process.execPath}" "${CLI}"`);
    expect(await succeed("sh", ["-c", script], { cwd: server.cwd })).toBe(shown);
  };
  await textOf("#head").toContain("tokens");
  return { ...server, page, textOf, copied, expectSameBytes };
}

const DIFF =
  "diff --git a/open.js b/open.js\n--- a/open.js\n+++ b/open.js\n@@ -1 +1 @@\n-lock();\n+if (code_hash === `$HOME's DIFF`) openLocker();";

describe.each(Object.keys(BROWSERS))("the preview in %s", (name) => {
  const test = anyTest.runIf(inject(name));
  let browser;
  beforeAll(async () => {
    browser = inject(name) && (await BROWSERS[name].launch(inject(name)));
  }, 120_000);
  afterAll(() => browser?.close?.());
  const open = (files, args) => openIn(browser, BROWSERS[name].permissions, files, args);

  test("shows a task, a question and a diff, each with the command that makes it", async () => {
    const { page, textOf, expectSameBytes } = await open({ "keypad.js": "export function lockKeypad() {}\n" });
    await textOf("#user").toContain("T002");
    await page.getByRole("button", { name: /T003/ }).click();
    await textOf("#user").toContain("T003");
    await expectSameBytes();
    await page.getByLabel("Source code").selectOption("with-code");
    await textOf("#context").toContain("lockKeypad()");
    await expectSameBytes();

    await page.getByRole("radio", { name: "Question" }).check();
    await page.getByRole("textbox", { name: "Question" }).fill(`-what's the "code" 有効期限?`);
    await page.getByLabel("Language").selectOption("ja");
    await textOf(".summary").toContain("default.answer · ja");
    await expectSameBytes();

    await page.getByRole("radio", { name: "Diff" }).check();
    await page.getByRole("textbox", { name: "Diff" }).fill(DIFF);
    await textOf("#context").toContain("openLocker");
    await expectSameBytes();
    await page.reload();
    await textOf(".summary").toContain("default.review · ja");
    expect(await page.inputValue("#diff")).toBe(DIFF);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(800);
  });

  test("copies what is chosen at that moment, with a budget as people type it", async () => {
    const { page, textOf, copied } = await open();
    await page.getByLabel("Budget", { exact: true }).fill("８，０００");
    await textOf(".summary").toContain("of 8,000");
    await page.getByLabel("Spec or task").last().fill("tasks#T003");
    expect(await copied("prompt")).toContain("<focus>\n- [ ] T003");

    await page.getByLabel("Filter the tasks").fill("T002");
    await page.keyboard.press("Enter");
    await textOf("#user").toContain("T002");
    expect(await page.evaluate(() => document.activeElement.id)).toBe("copy-prompt");
  });

  test("waits for an input method, and says when a budget would bring a passage in", async () => {
    const pump = `# PUMP-2\n\n## Running\n\n${"The pump runs at night. ".repeat(12)}\n\n## Spares\n\nPUMP-2 has two seals.\n`;
    const { page, textOf } = await open(
      { "specs/LOCK-1.md": "# LOCK-1\n\nIt needs PUMP-2.\n", "specs/PUMP-2.md": pump },
      ["LOCK-1"],
    );
    await textOf(".fate").toContain("out: no budget is set");
    await page.getByRole("radio", { name: "Question" }).check();
    const send = (value, name, init) =>
      page.locator("#query").evaluate(
        (field, [value, name, init]) => {
          field.value = value;
          field.dispatchEvent(new InputEvent(name, { ...init, bubbles: true }));
          return document.querySelector("main").ariaBusy;
        },
        [value, name, init],
      );
    await textOf("#head").toContain("Choose a spec");
    expect(await send("ゆうこうきg", "input", { isComposing: true })).toBe("false");
    expect(await send("有効期限", "compositionend")).toBe("true");
    await expect.poll(() => decodeURIComponent(page.url())).toContain("有効期限");
  });

  test("follows the code under a base, folds its tasks, and traces it", async () => {
    const tasks = Array.from({ length: 30 }, (_, n) => `- [ ] T${100 + n} Step ${n}\n`).join("");
    const { page, textOf, copied, cwd } = await open({ ...OVEN, "more/tasks.md": tasks, [CONFIG]: "prompt: {}\n" });
    git(cwd, "init");
    write(commit(cwd, {}), {
      "more/tasks.md": tasks.replaceAll("[ ]", "[x]"),
      ...edited("src/heater.js", "250", "300"),
    });
    await page.getByRole("radio", { name: "Diff" }).check();
    await page.getByLabel("Or all changes").fill("HEAD");
    await textOf("#diff-tasks summary").toContain("30 tasks");
    write(cwd, edited("src/heater.js", "250", "310"));
    await textOf("#context").toContain("> 310");
    write(cwd, edited("src/heater.js", "250", "320"));
    expect(await copied("prompt")).toContain("> 320");
    await page.getByRole("tab", { name: "Trace" }).click();
    await textOf("#trace-result").toMatch(/govern this code.*1\.1 WHEN the target.*a guess.*> 320/s);
    await page.getByLabel("to trace").fill(".kiro/specs/heating#3");
    await textOf("#trace-result").toMatch(/1 requirement:.*cleaning cycle.*Guesses.*code src\/cleaning\.js/s);
  });

  test("follows a task whose folder is renamed, and says when it is gone", async () => {
    const list = "- [ ] 1. Oil the hinge\n- [ ] 2. Paint the door\n";
    const { textOf, cwd } = await open({ "specs/old/tasks.md": list }, ["--next", "specs/old"]);
    await textOf("#user").toContain("specs/old/tasks.md");
    renameSync(join(cwd, "specs/old"), join(cwd, "specs/new"));
    await textOf("#user").toContain("specs/new/tasks.md");
    rmSync(join(cwd, "specs/new"), { recursive: true });
    await textOf("#lost").toContain("is no longer there");
  });

  test("shows one fault of a preset, with its line, in sight on a phone and in the page's own words", async () => {
    const config = (text) => ({
      [CONFIG]: `prompt:\n  presets:\n    team.x:\n      extends: default.codegen\n      user_template: |\n        Hello\n        ${text}\n`,
    });
    const { page, textOf, cwd } = await open(config("All is well."), ["IF-200", "--preset", "team.x"]);
    await page.getByRole("tab", { name: "Reply" }).click();
    await page.getByLabel("A model's reply").fill("Done.");
    await textOf("#reply-result").toContain("no output schema");
    await textOf("#reply-verdict").toBe("Not checked");
    await page.getByLabel("Source code").selectOption("with-code");
    await textOf("#alerts").toContain('set "Source code" to none');
    await page.getByLabel("Source code").selectOption("");
    write(cwd, config("{{ seeds[9].id }}"));
    await textOf("#alerts").toContain(`${CONFIG}:7`);
    write(cwd, config("{{ nope( }}"));
    await textOf("#alerts").toMatch(/syntax error.*yaml:7/s);
    expect(await page.locator("#alerts pre").count()).toBe(1);
    await page.setViewportSize({ width: 375, height: 600 });
    await page.evaluate(() => scrollTo(0, 0));
    expect((await page.locator("#alerts").boundingBox()).y).toBeLessThan(590);
  });

  test("follows the slider by keyboard, and a row leads to its text", async () => {
    const { page, textOf, expectSameBytes } = await open({}, ["IF-200", "--max-tokens", "660"]);
    const nearest = page.locator(".near details").first();
    await nearest.locator("summary").press("Enter");
    const missed = (await nearest.locator("pre").innerText()).split("\n").at(-1);
    await textOf("#context").not.toContain(missed);
    await page.getByRole("slider").press("End");
    await textOf(".summary").toContain("of 130,000");
    await textOf("#context").toContain(missed);
    await expectSameBytes();

    await page.locator("tr.in a").last().press("Enter");
    const { y } = await page.locator("mark.chosen").boundingBox();
    expect([y > 0 && y < 600, page.url()]).toEqual([true, expect.stringContaining("seed=IF-200")]);
  });

  test("follows a template, a spec and a plugin, shows a broken edit over the last prompt, and keeps its place", async () => {
    const plugin = (word) => ({
      "p.ts":
        'import { word } from "./word.js";\nexport default { name: "a", extends: "team.threats", systemTemplate: (): string => word };',
      "word.ts": `export const word = ${word};`,
    });
    const config = (...more) => ({ [CONFIG]: { prompt: { plugins: ["./prompts", "./p.ts", ...more] } } });
    const { page, cwd, textOf } = await open({ ...plugin('"One"'), ...config() }, ["IF-200", "--preset", "a"]);
    const scrolled = () => page.evaluate(() => document.querySelector("article").scrollTop);
    await page.evaluate(() => document.querySelector("article").scrollTo(0, 300));

    const [template, spec] = ["prompts/team.threats/user.en.njk", "specs/interfaces/IF-200.md"];
    write(cwd, { [template]: "Attack it." });
    await textOf("#user").toBe("Attack it.");
    write(cwd, plugin('"Two"'));
    await textOf("#system").toBe("Two");
    write(cwd, { [spec]: `${readFileSync(join(cwd, spec), "utf8")}\n扉は三秒で開く。\n` });
    await textOf("#context").toContain("扉は三秒で開く。");
    write(cwd, { "specs/new/tasks.md": "- [ ] T900 Oil the hinges" });
    await textOf("#open-tasks").toContain("T900");

    for (const [broken, place, fixed] of [
      [{ [template]: "Fine.\n{% if %}" }, "user.en.njk:2:", { [template]: "Attack it." }],
      [plugin("\n+"), "word.ts:2:", plugin('"Two"')],
      [{ ...config("./q.mjs"), "q.mjs": "\n\nexport default {;" }, "q.mjs:3", { "q.mjs": "export default [];" }],
    ]) {
      write(cwd, broken);
      await textOf("#alerts").toContain(place);
      await textOf("#user").toBe("Attack it.");
      write(cwd, fixed);
      await textOf("#alerts").toBe("");
    }
    expect(await scrolled()).toBe(300);
  });

  test("has a form for the inputs, names a wrong one, and shows a request and a reply's faults", async () => {
    const properties = {
      who: { type: "string" },
      count: { type: "integer", default: 1 },
      tone: { enum: ["dry", "kind"] },
    };
    const form = {
      user_template: "{{ who }} {{ count }} {{ tone }} {{ date }}",
      input_schema: { properties, required: ["who", "tone"] },
      output_schema: { type: "object", required: ["ok"] },
    };
    const { page, textOf, expectSameBytes } = await open({ [CONFIG]: { prompt: { presets: { form } } } });
    await page.getByLabel("Preset").selectOption("form");
    await textOf("#alerts").toContain("who is missing");
    await page.getByLabel("who").fill("@it's\nme");
    await page.getByLabel("tone").selectOption("dry");
    await page.getByLabel("count").fill("many");
    await textOf("#alerts").toContain("count must be an integer");
    expect(await page.locator("[aria-invalid=true]").getAttribute("data-input")).toBe("count");
    await page.getByLabel("count").fill("3");
    await textOf("#user").toContain("@it's\nme 3 dry");
    await expectSameBytes();

    await page.getByRole("tab", { name: "Prompt" }).press("ArrowRight");
    await page.getByLabel("Provider").selectOption("ollama");
    await textOf("#request-result").toContain('"stream": false');
    await page.getByRole("tab", { name: "Reply" }).click();
    await page.locator("#reply-text").fill("{}");
    await textOf("#reply-result").toBe("/ok is missing");
    await page.locator("#reply-text").fill('Here: {"ok": 1}');
    await textOf("#reply-verdict").toBe("Valid");
  });

  test("never replaces an answer with an older one", async () => {
    const { page, textOf } = await open();
    const held = new Promise((hold) => page.route("**/api/answer", hold, { times: 1 }));
    await page.locator("#budget").fill("700");
    const route = await held;
    await page.locator("#budget").fill("900");
    await textOf(".summary").toContain("of 900");
    await Promise.all([page.waitForEvent("requestfinished", (sent) => sent === route.request()), route.continue()]);
    await page.waitForResponse("**/api/revision");
    expect(await page.textContent(".summary")).toContain("of 900");
  });

  test("gives a long diff the budget that the CLI does, and names its task", async () => {
    const { page, textOf, expectSameBytes } = await open();
    const ticked = "--- a/specs/tasks.md\n+++ b/specs/tasks.md\n@@ -1 +1 @@\n-- [ ] T003 x\n+- [x] T003 x\n";
    const added = Array.from({ length: 1200 }, (_, n) => `+lockKeypad(${n}, "wrong code ${n}");`).join("\n");
    await page.getByRole("radio", { name: "Diff" }).check();
    await page.evaluate((value) => {
      Object.assign(document.querySelector("#diff"), { value }).dispatchEvent(new Event("input"));
    }, `${ticked}--- a/k.js\n+++ b/k.js\n@@ -0,0 +1,1200 @@\n${added}\n`);
    await textOf("#context").toMatch(/REQ-100.*lockKeypad\(1199/s);
    await textOf("#diff-tasks").toContain("tasks.md#T003");
    await expectSameBytes();
  });

  test("waits to copy while an answer is on its way, and has nothing to copy under an error", async () => {
    const { page, textOf, copied } = await open();
    const copy = page.getByRole("button", { name: "Copy prompt" });
    await page.getByRole("tab", { name: "Request" }).click();
    await textOf("#request-result").toContain("T002");
    const held = new Promise((hold) => page.route("**/api/answer", hold, { times: 1 }));
    await page.getByRole("button", { name: /T003/ }).click();
    const route = await held;
    expect([await page.textContent("#request-result"), await page.textContent("#copied")]).toEqual(["", "Working…"]);
    const copying = copied("prompt");
    await route.continue();
    expect(await copying).toContain("<focus>\n- [ ] T003");
    await textOf("#request-result").toContain("T003");

    await page.getByLabel("Spec or task", { exact: true }).last().fill("nope");
    await page.keyboard.press("Enter");
    await textOf("#alerts").toContain("nope");
    expect([await copy.isDisabled(), await page.locator("#user").count()]).toEqual([true, 0]);
    await page.getByLabel("Spec or task", { exact: true }).last().fill("specs/data");
    await textOf("#alerts").toBe("");
  });

  test("checks a reply with no inputs, keeps inputs to their preset, and suggests no seed to one that needs none", async () => {
    const input_schema = { properties: { tags: { type: "array" } }, required: ["tags"] };
    const one = {
      needs_context: false,
      user_template: "Tags {{ tags | join }}",
      input_schema,
      output_schema: { required: ["ok"] },
    };
    const { page, textOf, expectSameBytes } = await open({ [CONFIG]: { prompt: { presets: { one, two: one } } } });
    await page.getByLabel("Preset").selectOption("one");
    await page.getByLabel("tags").fill('["a",]');
    await textOf("#alerts").toContain("not valid JSON");
    await page.getByLabel("tags").fill('["a"]');
    await textOf("article pre").toBe("Tags a");
    await page.getByRole("tab", { name: "Reply" }).click();
    await page.locator("#reply-text").fill('{"ok": 1}');
    await textOf("#reply-verdict").toBe("Valid");
    await page.getByLabel("Preset").selectOption("two");
    await textOf("#alerts").toContain("tags is missing");
    await page.locator("#reply-text").fill("nonsense");
    await textOf("#reply-verdict").toBe("Not valid");

    await page.getByLabel("Source code").selectOption("with-code");
    await page.getByLabel("More words").fill("locker");
    await page.getByLabel("Preset").selectOption("one");
    await page.getByRole("tab", { name: "Prompt" }).click();
    await textOf("article pre").toBe("Tags a");
    await expectSameBytes();
  });

  test("filters thousands of tasks, and follows one that is chosen by its line", async () => {
    const list = (f) =>
      Array.from({ length: 100 }, (_, n) => `- [ ] Oil the **same** old hinge h${f}x${n}y\n`).join("");
    const files = Object.fromEntries(Array.from({ length: 20 }, (_, f) => [`specs/f${f}/tasks.md`, list(f)]));
    const { page, cwd, textOf } = await open(files);
    await textOf("#open-tasks summary").toContain("specs/f19 (100)");
    expect(await page.locator("#open-tasks button, datalist option").count()).toBeLessThan(150);
    await page.getByLabel("Filter the tasks").fill("H19x77y hinge");
    await textOf("#open-tasks button").toBe("Oil the same old hinge h19x77y");
    await page.locator("#open-tasks button").click();
    await textOf("#user").toContain("h19x77y");
    write(cwd, { "specs/f19/tasks.md": `- [ ] Sweep\n${list(19)}` });
    await expect.poll(() => page.url(), { timeout: 20_000 }).toContain("L79");
    await textOf("#copied").toBe("");
    await textOf("#user").toContain("h19x77y");
  });

  test("in a narrow window it stacks, and shows each row's fate and place, all warnings, and a new work from its top", async () => {
    const files = { "specs/odd.md": "# Odd\n\n[a](a.md) [b](b.md)\n" };
    const { page, textOf } = await open(files, ["IF-200", "odd", "--max-tokens", "700"]);
    await textOf("#warnings li:visible").toMatch(/a\.md.*left out/s);
    await textOf("tr.in .place").toContain("specs/interfaces/IF-200.md:11-13");
    expect(await page.locator(".near .fate").first().isVisible()).toBe(true);
    await page.evaluate(() => document.querySelector("article").scrollTo(0, 200));
    await page.getByRole("button", { name: /T003/ }).click();
    await textOf("#user").toContain("T003");
    expect(await page.evaluate(() => document.querySelector("article").scrollTop)).toBe(0);

    await page.setViewportSize({ width: 600, height: 700 });
    const boxes = await Promise.all(["form", "nav", "article"].map((tag) => page.locator(tag).boundingBox()));
    expect(boxes.map(({ x, width }) => x < 30 && width > 500)).toEqual([true, true, true]);
  });

  test("traces a requirement to its code", async () => {
    const { page, textOf } = await open({
      "specs/f/spec.md": "# F\n\n- **FR-009**: Doors shut.\n",
      "door.js": "shut(); // FR-009\n",
    });
    await page.getByRole("tab", { name: "Trace" }).click();
    await page.locator("#target").fill("FR-009");
    await textOf("#trace-result").toMatch(/Doors shut.*door\.js:1/s);
  });

  test("keeps HTML in a spec, a title, a task and a file name as text, and says when the server is gone", async () => {
    const hostile = '"><img src=x onerror=alert(1)><script>alert(1)</script>';
    const file = 'specs/<img src=x onerror=alert(1)>".md';
    const files = {
      [file]: `# ${hostile}\n\n## ${hostile}\n\n</pre></mark>${hostile}\n\n## Long\n\n${hostile.repeat(90)}`,
      "specs/tasks.md": `- [ ] T1 ${hostile}`,
    };
    const { page, child, textOf } = await open(files, [file, "--max-tokens", "900"]);
    await textOf("mark").toContain(`</pre></mark>${hostile}`);
    await textOf("#open-tasks").toContain(hostile);
    await textOf(".out pre").toContain(hostile);
    expect(await page.locator("body img, body script").count()).toBe(0);
    child.kill();
    await textOf("#alerts").toContain("The server is gone");
  });

  const LIST = "specs/more/tasks.md";
  const choose = async (page, words) => {
    await page.getByLabel("Filter the tasks").fill(words);
    await page.keyboard.press("Enter");
  };

  test.each([
    [
      "is renumbered",
      "- [ ] 2.1 Dig\n- [ ] 2.2 Fill the pond\n",
      "- [ ] 2.1 Dig\n- [ ] 2.2 Line it\n- [ ] 2.3 Fill the pond\n",
    ],
    [
      "gets a twin",
      "- [ ] Fill the pond up to the rim\n",
      "- [ ] Fill the pond up halfway\n- [ ] Fill the pond up to the rim\n",
    ],
  ])("the choice follows a task that %s", async (_, before, after) => {
    const { page, textOf, copied, cwd } = await open({ [LIST]: `# Tasks\n\n${before}` });
    await choose(page, "Fill the pond");
    await textOf("#user").toContain("Fill the pond");
    write(cwd, { [LIST]: `# Tasks\n\n${after}` });
    expect(await copied("prompt")).toContain(`<focus>\n${after.split("\n").at(-2)}`);
  });

  test("Enter twice copies the first of many tasks, and an edit keeps the fold and the focus", async () => {
    const tasks = Array.from({ length: 120 }, (_, n) => `- [ ] T${100 + n} Step ${n}\n`).join("");
    const { page, textOf, cwd } = await open({ [LIST]: tasks });
    await choose(page, "Step");
    await textOf("#user").toContain("T100");
    await page.keyboard.press("Enter");
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("<focus>\n- [ ] T100");
    await page.getByRole("button", { name: /T105/ }).focus();
    write(cwd, { [LIST]: tasks.replace("[ ] T101", "[x] T101") });
    await textOf("#task-count").toContain("119 of");
    expect(await page.evaluate(() => document.activeElement.textContent)).toContain("T105");
  });

  test("a preset's inputs outlast another preset and a reload", async () => {
    const glossed = {
      user_template: "Words: {{ glossary }}",
      input_schema: { properties: { glossary: { type: "string", default: "" } } },
    };
    const { page, textOf } = await open({ [CONFIG]: { prompt: { presets: { glossed } } } });
    await page.getByLabel("Preset").selectOption("glossed");
    await textOf(".summary").toContain("glossed");
    await page.locator("[data-input=glossary]").fill("Locker: a box");
    await textOf("article pre").toContain("Locker: a box");
    await page.getByLabel("Preset").selectOption("default.summarize");
    await textOf(".summary").toContain("default.summarize");
    await page.reload();
    await textOf(".summary").toContain("default.summarize");
    await page.getByLabel("Preset").selectOption("glossed");
    await expect.poll(() => page.locator("[data-input=glossary]").inputValue()).toBe("Locker: a box");
  });

  test("Trace shows each seed, says what it shows for a question, and puts ticked tasks first", async () => {
    const { page, textOf } = await open({ ...OVEN, [CONFIG]: "prompt: {}\n" }, ["heating", "door-alarm"]);
    await page.getByRole("tab", { name: "Trace" }).click();
    await textOf("#trace-result").toMatch(/250 degrees.*buzzer/s);
    await page.getByRole("radio", { name: "Question" }).check();
    await page.getByRole("textbox", { name: "Question" }).fill("buzzer");
    await textOf("#trace-result").toContain("A question has no trace of its own");
    const file = ".kiro/specs/door-alarm/tasks.md";
    await page.getByRole("radio", { name: "Diff" }).check();
    await page
      .getByRole("textbox", { name: "Diff" })
      .fill(`--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-- [ ] 1. Watch the door\n+- [x] 1. Watch the door\n`);
    await textOf("#trace-result").toMatch(/The diff ticks 1 task.*ticked by the diff.*Watch the door.*govern/s);
  });

  test("a guessed task can be rejected", async () => {
    const { page, textOf, expectSameBytes } = await open({
      [LIST]: "- [ ] T900 Lock, or openLocker if code_hash, in `open.js`\n",
      [CONFIG]: "prompt: {}\n",
    });
    await page.getByRole("radio", { name: "Diff" }).check();
    await page.getByRole("textbox", { name: "Diff" }).fill(DIFF);
    await textOf("#head").toContain("a guess");
    await page.getByLabel("The guess is wrong").check();
    await textOf("#head").not.toContain("a guess");
    await expectSameBytes();
  });

  test.each([
    ["extends: default.nope", 2],
    ["extends: default.review\nparams:\n  temperature: hot", 4],
    ["extends: default.review\ninput_schema:\n  properties:\n    x: { type: strng }", 5],
  ])("a fault of a preset has its line: %s", async (text, line) => {
    const file = "own/a/preset.yaml";
    const files = { [CONFIG]: "prompt:\n  plugins: [./own]\n", [file]: "name: own.a\nextends: default.review\n" };
    const { textOf, cwd } = await open(files, ["--preset", "own.a"]);
    write(cwd, { [file]: `name: own.a\n${text}\n` });
    await textOf("#alerts").toContain(`${file}:${line}`);
  });

  test.each(["query", "budget", "task-filter"])("%s waits for an input method", async (id) => {
    const { page, textOf } = await open();
    const before = await page.evaluate(() => document.querySelector("#task-count").textContent);
    const type = (name, isComposing) =>
      page.locator(`#${id}`).evaluate(
        (field, [name, isComposing]) => {
          field.value = "９０００";
          field.dispatchEvent(new InputEvent(name, { isComposing, bubbles: true }));
          return `${document.querySelector("main").ariaBusy} ${document.querySelector("#task-count").textContent}`;
        },
        [name, isComposing],
      );
    await textOf("#copied").toBe("");
    expect(await type("input", true)).toBe(`false ${before}`);
    expect(await type("compositionend", false)).not.toBe(`false ${before}`);
  });
});
