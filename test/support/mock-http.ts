import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { answer } from "../fixtures/mock-answers.js";
import { afterEachFile } from "./after-file.ts";
import { tool } from "./mock-servers.ts";

const open = [];
afterEachFile(() => {
  for (const server of open.splice(0)) server.close().closeAllConnections();
});

export const EVENT_STREAM = { "content-type": "text/event-stream" };

/**
 * Serves a behaviour (see test/fixtures/mock-answers.js) over Streamable HTTP, on loopback.
 *
 * `sse` answers in event streams, and `sessions` issues and checks session ids. `intercept` gets
 * each POST first, as `{ message, headers, response, expire }`, and is true if it dealt with it.
 * Each of `requests` is `{ verb, headers, message }`.
 */
export async function httpMock(behaviour = {}, { sse, sessions, intercept } = {}) {
  const requests = [];
  const live = new Set();
  const expire = () => live.clear();
  let issued = 0;

  const server = createServer(async (request, response) => {
    const { method: verb, headers } = request;
    const message = verb === "POST" ? await json(request) : undefined;
    requests.push({ verb, headers, message });
    if (!message) return response.writeHead(verb === "DELETE" ? 200 : 405).end();
    if (intercept?.({ message, headers, response, expire })) return;
    if (sessions && message.method === "initialize") {
      const id = `session-${++issued}`;
      live.add(id);
      response.setHeader("mcp-session-id", id);
    } else if (sessions && !live.has(headers["mcp-session-id"])) {
      return response.writeHead(headers["mcp-session-id"] ? 404 : 400).end("No such session");
    }
    if (message.id === undefined) return response.writeHead(202).end();
    response.writeHead(200, sse ? EVENT_STREAM : { "content-type": "application/json" });
    const send = (frame) => response.write(sse ? `event: message\ndata: ${frame}\n\n` : frame);
    await answer({ tools: [tool("ping")], ...behaviour }, message, { send, surroundings: headers });
    response.end();
  });
  open.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const sent = (method) => requests.filter(({ message }) => message?.method === method);
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, requests, sent };
}
