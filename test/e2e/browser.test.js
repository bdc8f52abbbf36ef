import { once } from "node:events";
import { createServer } from "node:http";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import { expect, inject, test } from "vitest";
import { REPO } from "../helpers/index.js";

const PROGRAM = `import { buildPromptBundle, validateReply } from "iori-prompt";
  const schema = { properties: { day: { type: "string", format: "date", default: "2030-01-31" } } };
  const preset = { name: "p", needsContext: false, userTemplate: "On {{ day }}.", inputSchema: schema, outputSchema: schema };
  const bundle = buildPromptBundle(null, { preset });
  const results = [bundle.user, validateReply(bundle, '{"day": "soon"}').faults[0].message];
  try { new Function(""); } catch (error) { results.push(error.name); }
  document.body.textContent = results.join(" | ");`;

test.runIf(inject("chromium"))("the main entry runs in Chromium under script-src 'self'", async () => {
  const [script] = buildSync({
    stdin: { contents: PROGRAM, resolveDir: REPO },
    bundle: true,
    write: false,
    logLevel: "error",
  }).outputFiles;
  const server = createServer(({ url }, response) => {
    const [type, text] = url === "/" ? ["html", '<body><script src="main.js"></script>'] : ["javascript", script.text];
    response
      .writeHead(200, { "content-type": `text/${type}; charset=utf-8`, "content-security-policy": "script-src 'self'" })
      .end(text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await chromium.launch({ executablePath: inject("chromium") });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    expect(await page.textContent("body")).toBe('On 2030-01-31. | must match format "date" | EvalError');
  } finally {
    await browser.close();
    server.close();
  }
});
