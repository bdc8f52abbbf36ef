import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A loopback server that answers each vendor's API with the text that `reply` gives, and keeps what it was sent. */
export async function vendorServer(reply = () => "Done.") {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ path: request.url, body: await json(request) });
    const text = reply(received.at(-1).body);
    const answer = {
      object: request.url.endsWith("/responses") ? "response" : undefined,
      output: [{ type: "message", content: [{ type: "output_text", text }] }],
      choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: text } }],
      content: [{ type: "text", text }],
      candidates: [{ content: { parts: [{ text }] } }],
      message: { content: text },
      done: true,
    };
    response.writeHead(200, { "content-type": "application/json", connection: "close" }).end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, received, close: () => void server.close() };
}
