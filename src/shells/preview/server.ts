import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { IoriPromptError, lines, messageOf, type OnWarning } from "../../core/base/error.js";
import { enforce } from "../../core/base/limits.js";
import { parseJson } from "../../core/base/text.js";
import { refuse } from "../../core/schema/faults.js";
import { checkSchema } from "../../core/schema/user-schema.js";
import traceStyle from "../views/trace.css";
import page from "./page/index.html";
import pageStyle from "./page/page.css";
import type { Question } from "./protocol.js";
import type { Session } from "./session.js";
import viewStyle from "./view.css";

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

const TEXT = { type: "string", default: "" };
const QUESTION = {
  type: "object",
  properties: {
    ...{
      query: TEXT,
      terms: TEXT,
      noGuess: TEXT,
      diff: TEXT,
      base: TEXT,
      preset: TEXT,
      language: TEXT,
      budget: TEXT,
      reply: { type: "string" },
    },
    trace: { type: "string" },
    code: { enum: ["", "with-code", "code-map"], default: "" },
    seeds: { type: "array", items: { type: "string" }, default: [] },
    inputs: { type: "object", additionalProperties: { type: "string" }, default: {} },
    request: { type: "object", properties: { provider: TEXT, model: TEXT } },
  },
};

interface Reply {
  readonly status?: number;
  readonly type?: string;
  readonly text: string;
}

const json = (data: unknown): Reply => ({ type: "application/json", text: JSON.stringify(data) });

/** A page elsewhere can send requests here, and by a name of its own that leads to this machine it could read the answers. */
function isForeign({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const own = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
  return !own.includes(`${host}`) || (origin !== undefined && origin !== `http://${host}`);
}

async function bodyOf(request: IncomingMessage): Promise<string> {
  enforce("request", Number(request.headers["content-length"] ?? 0), "the request");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    enforce("request", size, "the request");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function questionIn(body: string): Question {
  const question = parseJson(body, "the request");
  refuse(checkSchema(QUESTION, question, "input", "the preview"), "USAGE", "the request is not valid");
  return question as Question;
}

/** No path of a request ever names a file. */
async function replyTo(request: IncomingMessage, session: Session): Promise<Reply> {
  if (isForeign(request)) return { status: 403, text: "The preview answers only its own page." };
  const body = await bodyOf(request);
  switch (`${request.method} ${request.url?.split("?")[0]}`) {
    case "GET /":
      return { type: "text/html", text: page };
    case "GET /page.css":
      return { type: "text/css", text: viewStyle + traceStyle + pageStyle };
    case "GET /page.js":
      // The binary is CommonJS, and the build puts the page's script beside it.
      return { type: "text/javascript", text: readFileSync(`${__dirname}/preview.global.js`, "utf8") };
    case "GET /api/revision":
      return json(await session.revision());
    case "GET /api/catalog":
      return json(await session.catalog());
    case "POST /api/answer":
      return json(await session.answer(questionIn(body)));
    default:
      return { status: 404, text: "There is no such page." };
  }
}

/** Serves the page on 127.0.0.1. Port 0 is any that is free. */
export async function servePreview(session: Session, port: number, warn: OnWarning): Promise<Server> {
  const failure = (error: unknown): Reply => {
    if (error instanceof IoriPromptError)
      return { status: error.code === "LIMIT_EXCEEDED" ? 413 : 400, text: error.message };
    if ((error as NodeJS.ErrnoException).code !== "ECONNRESET")
      warn(`internal error, which is a fault in iori-prompt: ${(error as Error).stack}`);
    return { status: 500, text: `internal error: ${messageOf(error)}` };
  };
  const server = createServer(async (request, response) => {
    const { status = 200, type = "text/plain", text } = await replyTo(request, session).catch(failure);
    // What is left of a body that was refused is thrown away, so that its sender can hear why.
    request.resume();
    response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(text);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause) => {
    const reason = cause.code === "EADDRINUSE" ? "it is in use" : messageOf(cause);
    throw new IoriPromptError(
      "USAGE",
      lines(`cannot serve on port ${port}: ${reason}`, "Give another --port, or none for any that is free."),
      { cause },
    );
  });
  return server;
}
