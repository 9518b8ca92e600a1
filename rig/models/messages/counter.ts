import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { ToolDefinition } from "../../core/path.js";
import { explainFailure } from "../http/failures.js";
import { retry } from "../http/retry.js";
import { buildClient } from "../http/send.js";
import { keyNameOf } from "../key.js";
import type { Access, OnNotice } from "../settings.js";
import type { TokenCounter } from "../token-counter.js";
import { withoutEmptyDescription } from "../tools.js";
import { createClient } from "./client.js";

/** Enough to outlast a limit by the minute. A probe has an estimate to fall back on. */
const MOST_WAIT_MS = 90_000;

const countSchema = z.object({ input_tokens: z.int().positive() });

/**
 * Counts a one-word request with the tools and without. The difference includes whatever preamble
 * the server adds for tool use. Rejects with a `ModelError` if the server can't count.
 */
export async function endpointCounter(
  model: string,
  access: Access,
  signal: AbortSignal,
  onNotice?: OnNotice,
): Promise<TokenCounter> {
  const client = buildClient("anthropic", access, createClient);
  async function countOnce(tools?: ToolDefinition[]): Promise<number> {
    const messages = [{ role: "user" as const, content: "Hello" }];
    const sent = tools?.map(withoutEmptyDescription) as Anthropic.Tool[] | undefined;
    const request = { model, messages, tools: sent };
    try {
      const reply = await client.messages.countTokens(request, { signal, timeout: 20_000 });
      return countSchema.parse(reply).input_tokens;
    } catch (error) {
      throw explainFailure(error, { ...client, keyName: keyNameOf("anthropic") }, access);
    }
  }
  async function countRequest(tools?: ToolDefinition[]): Promise<number> {
    try {
      return (await retry(() => countOnce(tools), signal, onNotice, MOST_WAIT_MS)).value;
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    }
  }
  const bare = await countRequest();
  return {
    name: `count_tokens at ${new URL(client.address).host}, asked for ${model}`,
    estimate: false,
    count: async (tools) => (await countRequest(tools)) - bare,
  };
}
