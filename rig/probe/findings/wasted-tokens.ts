import { idleKeywords } from "../../schema/lean.js";
import { distinct } from "../../util/collections.js";
import { eachTool } from "./rule.js";

export const find = eachTool(
  "wasted_tokens",
  "info",
  ({ places, wastedTokens: tokens = 0 }) =>
    tokens > 0 &&
    `${tokens} tokens in every request go on keywords that tell the model nothing (${distinct(places.flatMap(idleKeywords)).join(", ")}). Strip them from the listed schema, or serve a hand-written one.`,
);
