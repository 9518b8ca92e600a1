import {
  CLIENT_CAPABILITIES_META_KEY,
  createMcpHandler,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { listed, runHandler, zodConfigOf } from "../rig/core/tools.js";
import { isRecord, recordOf } from "../rig/util/json.js";
import { contentsOf, messagesOf, type ServerDefinition, shapeOf } from "./definition.js";
import { withElicitation } from "./elicitation-v2.js";
import type { Host } from "./types.js";

/** 2026-07-28 gives the client's capabilities with each request, and earlier revisions once. */
function canAsk({ server }: McpServer, { mcpReq }: ServerContext): boolean {
  const { elicitation } = recordOf(
    recordOf(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities(),
  );
  return isRecord(elicitation) && ("form" in elicitation || !("url" in elicitation));
}

function createServer({ info, tools, resources = [], prompts = [] }: ServerDefinition): McpServer {
  const server = new McpServer(info);
  for (const tool of listed(tools))
    server.registerTool(tool.name, zodConfigOf(tool), (input, request) =>
      withElicitation(request, canAsk(server, request), (context) =>
        runHandler(tool, input, context),
      ),
    );
  for (const resource of resources) {
    const { name, uri, description, mimeType } = resource;
    server.registerResource(name, uri, { description, mimeType }, () => contentsOf(resource));
  }
  for (const prompt of prompts) {
    const config = { description: prompt.description, argsSchema: z.object(shapeOf(prompt)) };
    server.registerPrompt(prompt.name, config, (values) => messagesOf(prompt, values));
  }
  return server;
}

/** The v2 SDK's `McpServer`. It speaks 2026-07-28 or an earlier revision, as the client asks. */
export function hostV2(definition: ServerDefinition): Host {
  const create = (): McpServer => createServer(definition);
  return {
    stdio: async (onerror) => void serveStdio(create, { onerror }),
    http: async () => createMcpHandler(create).fetch,
  };
}
