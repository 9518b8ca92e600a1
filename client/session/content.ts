import { LIMITS } from "../../rig/core/limits.js";
import { type Content, errorOutcome, type Item, type Outcome } from "../../rig/core/path.js";
import { deeperThan, isRecord } from "../../rig/util/json.js";
import type { Tap } from "../wire/tap.js";

const API_IMAGE_TYPES = new Set(["image/png", "image/jpeg", "image/gif", "image/webp"]);

const text = (value: string): Content => ({ type: "text", text: value });

function toContent(block: unknown, onUnsupported: (what: string) => void): Content {
  if (typeof block === "string") return text(block);
  if (!isRecord(block)) return text(JSON.stringify(block));
  if (block.type === "text" && typeof block.text === "string") return text(block.text);
  const holder = block.type === "resource" && isRecord(block.resource) ? block.resource : block;
  const data = holder.data ?? holder.blob;
  if (typeof data !== "string") return text(JSON.stringify(block));
  const mimeType = String(holder.mimeType ?? "binary data").toLowerCase();
  if (API_IMAGE_TYPES.has(mimeType)) {
    return { type: "image", source: { type: "base64", media_type: mimeType, data } };
  }
  // As text, base64 would cost many tokens and tell the model nothing.
  onUnsupported(mimeType);
  const uri = typeof holder.uri === "string" ? `, ${holder.uri}` : "";
  return text(`[Not shown: ${mimeType}, ${Buffer.byteLength(data, "base64")} bytes${uri}]`);
}

/** An MCP result as the model reads it. What the Messages API has no block for becomes text. */
export function toOutcome(result: Item, tool: string, tap: Tap): Outcome {
  if (deeperThan(LIMITS.valueDepth, result)) {
    return errorOutcome("transport", `The result is over the limit of ${LIMITS.valueDepth} levels`);
  }
  const { structuredContent } = result;
  const sent = Array.isArray(result.content) ? result.content : [result.content ?? []].flat();
  const content = sent.map((block) =>
    toContent(block, (what) => tap.incident("unsupported_content", what, tool)),
  );
  const outcome: Outcome = { content, isError: Boolean(result.isError), channel: "result" };
  if (structuredContent == null) return outcome;
  const shown = content.filter((block) => block.type !== "text" || block.text.trim() !== "");
  const hasText = sent.some((block) => block?.type === "text" && String(block.text).trim() !== "");
  if (!hasText) shown.push(text(JSON.stringify(structuredContent)));
  return { ...outcome, content: shown, structuredContent };
}
