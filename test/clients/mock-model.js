// A scripted model on loopback that speaks the formats of Claude Code, Codex, Gemini CLI and Copilot CLI.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** Each gives the events of one streamed answer: a `text`, or a call of a `tool` with an `input`. */
const FORMATS = {
  "/messages": ({ text, tool, input }, id) => {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = tool
      ? [
          { type: "tool_use", id, name: tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    return [
      { type: "message_start", message: { id, role: "assistant", model: "mock", content: [], usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
  "/responses": ({ text }, id) => [
    { type: "response.created", response: { id } },
    {
      type: "response.output_item.done",
      item: { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] },
    },
    { type: "response.completed", response: { id } },
  ],
  GenerateContent: ({ text }) => [
    { candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }] },
  ],
  "/chat/completions": ({ text, tool, input }, id) => {
    const call = { index: 0, id, type: "function", function: { name: tool, arguments: JSON.stringify(input) } };
    const chunk = (delta, finish_reason) => ({ id, model: "mock", choices: [{ index: 0, delta, finish_reason }] });
    return [
      chunk({ role: "assistant", ...(tool ? { tool_calls: [call] } : { content: text }) }, null),
      chunk({}, tool ? "tool_calls" : "stop"),
    ];
  },
};

/** `answer` gets each request's body. `heard` has them all, as text. */
export async function mockModel(answer) {
  const heard = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    const [, format] = Object.entries(FORMATS).find(([path]) => request.url.split("?")[0].endsWith(path)) ?? [];
    if (!body || !format) return response.writeHead(404).end();
    heard.push(JSON.stringify(body));
    const events = format(answer(body), `id${heard.length}`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      events.map((data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`).join(""),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { heard, url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
