// What every path does alike with a suite's tools, so that none of it can differ between paths.
import { z } from "zod";
import { InputError } from "../util/errors.js";
import { isRecord } from "../util/json.js";
import type { Item, JsonSchema } from "./path.js";
import type { CallContext, Tool } from "./suite.js";

function noSchema(tool: Tool): never {
  throw new InputError(`The tool "${tool.name}" has no schema. Give it inputSchema or zodSchema.`);
}

const isZod = (schema: JsonSchema | z.ZodObject): schema is z.ZodObject => "_zod" in schema;

function fromZod(zodSchema: z.ZodObject, io: "input" | "output"): JsonSchema {
  const { $schema, ...schema } = z.toJSONSchema(zodSchema, { io });
  return schema;
}

export const jsonSchemaOf = (tool: Tool): JsonSchema =>
  tool.inputSchema ?? fromZod(tool.zodSchema ?? noSchema(tool), "input");

export const jsonOutputOf = ({ outputSchema: schema }: Tool): JsonSchema | undefined =>
  schema && isZod(schema) ? fromZod(schema, "output") : schema;

/** As both SDKs' `McpServer` take it. */
export function zodConfigOf(tool: Tool): Pick<Tool, "description" | "annotations"> & {
  inputSchema: z.ZodType;
  outputSchema?: z.ZodType;
} {
  const { description, annotations, outputSchema: output } = tool;
  return {
    description,
    inputSchema: tool.zodSchema ?? z.fromJSONSchema(tool.inputSchema ?? noSchema(tool)),
    outputSchema: output && (isZod(output) ? output : z.fromJSONSchema(output)),
    annotations,
  };
}

export const listed = (tools: Tool[]): Tool[] => tools.filter((tool) => !tool.unlisted);

export function findTool(tools: Tool[], name: string): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const names = listed(tools).map((each) => each.name);
  throw new Error(`Unknown tool "${name}". Tools: ${names.join(", ")}.`);
}

/** Runs a handler and gives its value as a result. A throw passes through. */
export async function runHandler(
  tool: Tool,
  input: unknown,
  context: CallContext = {},
): Promise<{ content: { type: "text"; text: string }[]; structuredContent?: Item }> {
  // An MCP server refuses these before any handler, so the direct path must not let them by.
  if (input !== undefined && !isRecord(input))
    throw new Error("The arguments must be a JSON object.");
  const value = await tool.handler(input ?? {}, context);
  const text: string | undefined = typeof value === "string" ? value : JSON.stringify(value);
  const content = text === undefined ? [] : [{ type: "text" as const, text }];
  if (!tool.outputSchema) return { content };
  if (!isRecord(value))
    throw new Error(`${tool.name} has an outputSchema, so its handler must return an object.`);
  return { content, structuredContent: JSON.parse(text) };
}
