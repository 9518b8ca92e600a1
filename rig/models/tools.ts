import type { ToolDefinition } from "../core/path.js";

/**
 * Bedrock refuses a request if `toolSpec.description` is empty, and any gateway may lead to it
 * (its errors in public reports, read 2026-12).
 */
export const withoutEmptyDescription = (tool: ToolDefinition): ToolDefinition =>
  tool.description === "" ? { ...tool, description: undefined } : tool;
