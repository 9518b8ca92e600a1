import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { isErrorResult, isProtocolFailure, ProtocolFailure } from "../rig/core/handler-errors.js";
import type { Prompt, Resource } from "../rig/core/suite.js";
import { findTool, jsonOutputOf, jsonSchemaOf, listed, runHandler } from "../rig/core/tools.js";
import { messageOf } from "../rig/util/errors.js";
import { contentsOf, messagesOf, type ServerDefinition } from "./definition.js";
import { contextOf } from "./elicitation.js";

const RESOURCE_NOT_FOUND = -32002;

function serveTools(server: Server, { tools, protocolErrors }: ServerDefinition): void {
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: listed(tools).map((tool) => {
      const { name, description, annotations } = tool;
      return {
        name,
        description,
        inputSchema: jsonSchemaOf(tool),
        outputSchema: jsonOutputOf(tool),
        annotations,
      };
    }),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, request) => {
    try {
      return await runHandler(
        findTool(tools, params.name),
        params.arguments,
        contextOf(server, request),
      );
    } catch (error) {
      // Where a JSON-RPC error ends the run, the model's own mistakes must not be sent as one.
      if (isProtocolFailure(error) || (protocolErrors !== "end" && !isErrorResult(error)))
        throw error;
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    }
  });
}

function serveResources(server: Server, resources: Resource[]): void {
  server.registerCapabilities({ resources: {} });
  server.setRequestHandler(ListResourcesRequestSchema, () => ({
    resources: resources.map(({ text, ...listed }) => listed),
  }));
  server.setRequestHandler(ReadResourceRequestSchema, ({ params: { uri } }) => {
    const resource = resources.find((each) => each.uri === uri);
    if (!resource) throw new ProtocolFailure(`No resource has the URI ${uri}.`, RESOURCE_NOT_FOUND);
    return contentsOf(resource);
  });
}

function servePrompts(server: Server, prompts: Prompt[]): void {
  server.registerCapabilities({ prompts: {} });
  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: prompts.map((prompt) => ({
      name: prompt.name,
      description: prompt.description,
      arguments: Object.entries(prompt.arguments).map(([name, description]) => ({
        name,
        description,
        required: true,
      })),
    })),
  }));
  server.setRequestHandler(
    GetPromptRequestSchema,
    ({ params: { name, arguments: values = {} } }) => {
      const prompt = prompts.find((each) => each.name === name);
      if (!prompt)
        throw new ProtocolFailure(`No prompt is named ${name}.`, ErrorCode.InvalidParams);
      const missing = Object.keys(prompt.arguments).find((each) => values[each] === undefined);
      if (missing)
        throw new ProtocolFailure(
          `${name} needs the argument ${missing}.`,
          ErrorCode.InvalidParams,
        );
      return messagesOf(prompt, values);
    },
  );
}

/** The low-level server: it lists the JSON Schemas as given, and a throw is a JSON-RPC error. */
export function createServer(definition: ServerDefinition): Server {
  const server = new Server(definition.info, { capabilities: { tools: {} } });
  serveTools(server, definition);
  if (definition.resources?.length) serveResources(server, definition.resources);
  if (definition.prompts?.length) servePrompts(server, definition.prompts);
  return server;
}
