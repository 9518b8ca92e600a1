// What a tool, a change or a kind of change costs. Each count is of one tool, so the work is linear.

import type { ToolDefinition } from "../core/path.js";
import type { TokenCounter } from "../models/token-counter.js";
import { distinct, groupBy } from "../util/collections.js";
import { keysOf, valueAt } from "../util/json.js";
import { causeOf } from "./causes.js";
import { undoChanges } from "./diff.js";
import type { Cause, Change } from "./format.js";

/** Counted beside this, a tool's figure leaves out what an API adds for having tools at all. */
const ANCHOR: ToolDefinition = { name: "wirerig_anchor", input_schema: { type: "object" } };

/** Past this many characters, counting the whole tool again for each change would be too slow. */
const RECOUNT_LIMIT = 1_000_000;

/** Only the keys that lead to a change, and the value there. */
function fragmentOf(tool: ToolDefinition, { pointer }: Change): ToolDefinition {
  const keys = keysOf(pointer);
  return keys.reduceRight(
    (value, key) => ({ [key]: value }),
    valueAt(tool, keys),
  ) as ToolDefinition;
}

export class TokenCosts {
  private readonly counted = new Map<string, number>();

  constructor(readonly counter: TokenCounter) {}

  async total(tools: ToolDefinition[]): Promise<number> {
    if (tools.length === 0) return 0;
    const key = JSON.stringify(tools);
    const tokens = this.counted.get(key) ?? (await this.counter.count(tools));
    this.counted.set(key, tokens);
    return tokens;
  }

  async tool(tool: ToolDefinition): Promise<number> {
    return (await this.total([ANCHOR, tool])) - (await this.total([ANCHOR]));
  }

  /** What taking back these changes to one tool would save. `tool` is absent if it was removed. */
  async changes(tool: ToolDefinition | undefined, changes: Change[]): Promise<number> {
    const [first] = changes;
    if (!first || first.tool === "") return 0;
    if (!tool) return -(await this.tool(first.before as ToolDefinition));
    const isNewTool = first.pointer === "" && first.kind === "added";
    return (await this.tool(tool)) - (isNewTool ? 0 : await this.tool(undoChanges(tool, changes)));
  }

  /** The same changes, each with its own tokens. */
  async each(tools: ToolDefinition[], changes: Change[]): Promise<(Change & { tokens: number })[]> {
    const byName = new Map(tools.map((tool) => [tool.name, tool]));
    const withTokens: (Change & { tokens: number })[] = [];
    for (const ofTool of groupBy(changes, (change) => change.tool)) {
      const tool = byName.get(ofTool[0].tool);
      const huge =
        tool &&
        this.counter.estimate &&
        ofTool.length > 1 &&
        JSON.stringify(tool).length * ofTool.length > RECOUNT_LIMIT;
      for (const change of ofTool) {
        const tokens = await this.changes(huge ? fragmentOf(tool, change) : tool, [change]);
        withTokens.push({ ...change, tokens });
      }
    }
    return withTokens;
  }

  /** All the changes of a kind in a tool are taken back together. The dearest kind comes first. */
  async byCause(tools: ToolDefinition[], changes: Change[]): Promise<Cause[]> {
    const byName = new Map(tools.map((tool) => [tool.name, tool]));
    const causes: Cause[] = [];
    const explained = changes.map((change) => ({ ...change, ...causeOf(change) }));
    for (const alike of groupBy(explained, ({ cause }) => cause)) {
      let tokens = 0;
      for (const ofTool of groupBy(alike, (change) => change.tool))
        tokens += await this.changes(byName.get(ofTool[0].tool), ofTool);
      const places = distinct(alike.map(({ place }) => place)).length;
      causes.push({ cause: alike[0].cause, places, tokens });
    }
    return causes.sort((a, b) => Math.abs(b.tokens) - Math.abs(a.tokens));
  }
}
