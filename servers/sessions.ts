import { randomUUID } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport as HttpTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Handler } from "./types.js";

/** Clients need not end their sessions, so past this many the oldest expires. */
const MAX_SESSIONS = 100;

/** Streamable HTTP for a v1 server, which serves one session. */
export function withSessions(
  createServer: () => { connect(transport: Transport): Promise<void> },
): Handler {
  const sessions = new Map<string, HttpTransport>();

  async function openSession(): Promise<HttpTransport> {
    const transport: HttpTransport = new HttpTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized(id) {
        sessions.set(id, transport);
        const [oldest] = sessions.values();
        if (sessions.size > MAX_SESSIONS) void oldest?.close();
      },
    });
    transport.onclose = () => sessions.delete(transport.sessionId ?? "");
    await createServer().connect(transport);
    return transport;
  }

  return async (request) => {
    const id = request.headers.get("mcp-session-id");
    const transport = id === null ? await openSession() : sessions.get(id);
    if (transport) return transport.handleRequest(request);
    const error = { code: -32001, message: "Session not found" };
    return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 404 });
  };
}
