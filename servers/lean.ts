import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { leanSchema } from "../rig/schema/lean.js";
import type { ServerDefinition } from "./definition.js";
import { createServer as createMcpServer } from "./mcp.js";

/** `McpServer`, listing its schemas without the keywords that tell a model nothing. */
export function createServer(definition: ServerDefinition): McpServer {
  const server = createMcpServer(definition);
  const connect = server.connect.bind(server);
  // The SDK has no hook between its conversion from zod and the wire.
  server.connect = (transport) => {
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      const listed = "result" in message && message.result.tools;
      if (Array.isArray(listed))
        for (const tool of listed) tool.inputSchema = leanSchema(tool.inputSchema);
      return send(message, options);
    };
    return connect(transport);
  };
  return server;
}
