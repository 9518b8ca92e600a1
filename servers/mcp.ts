import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { listed, runHandler, zodConfigOf } from "../rig/core/tools.js";
import { contentsOf, messagesOf, type ServerDefinition, shapeOf } from "./definition.js";
import { contextOf } from "./elicitation.js";

/** The high-level server: the SDK lists the zod schemas, checks input and catches throws. */
export function createServer({
  info,
  tools,
  resources = [],
  prompts = [],
}: ServerDefinition): McpServer {
  const server = new McpServer(info);
  for (const tool of listed(tools))
    server.registerTool(tool.name, zodConfigOf(tool), (input, request) =>
      runHandler(tool, input, contextOf(server.server, request)),
    );
  for (const resource of resources) {
    const { name, uri, description, mimeType } = resource;
    server.registerResource(name, uri, { description, mimeType }, () => contentsOf(resource));
  }
  for (const prompt of prompts) {
    const config = { description: prompt.description, argsSchema: shapeOf(prompt) };
    server.registerPrompt(prompt.name, config, (values) => messagesOf(prompt, values));
  }
  return server;
}
