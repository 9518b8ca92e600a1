import type { ToolDefinition } from "../core/path.js";

export interface TokenCounter {
  name: string;
  /** True unless the figure comes from the model's own server. */
  estimate: boolean;
  /** The tokens that these definitions add to each request. */
  count(tools: ToolDefinition[]): Promise<number>;
}

/**
 * Runs `work` with the best counter to be had for about so many `counts`. If that counter fails,
 * `work` is run again with another, so one counter serves every path.
 */
export type WithCounter = (
  counts: number,
  work: (counter: TokenCounter) => Promise<void>,
) => Promise<void>;

export async function localCounter(): Promise<TokenCounter> {
  const count = (await import("./o200k.js")).o200kCounter();
  return {
    name: "o200k_base (local estimate)",
    estimate: true,
    count: (tools) => count(JSON.stringify(tools)),
  };
}
