import type { GetPromptResult, ReadResourceResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { Prompt, Resource, Suite, Tool } from "../rig/core/suite.js";

/** What a server has to serve. */
export interface ServerDefinition extends Pick<Suite, "resources" | "prompts" | "protocolErrors"> {
  info: { name: string; version: string };
  tools: Tool[];
}

export const contentsOf = ({ uri, mimeType, text }: Resource): ReadResourceResult => ({
  contents: [{ uri, mimeType, text }],
});

export const messagesOf = (prompt: Prompt, values: Record<string, string>): GetPromptResult => ({
  messages: [{ role: "user", content: { type: "text", text: prompt.text(values) } }],
});

export const shapeOf = (prompt: Prompt): Record<string, z.ZodString> =>
  Object.fromEntries(
    Object.entries(prompt.arguments).map(([name, about]) => [name, z.string().describe(about)]),
  );
