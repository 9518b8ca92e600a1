import { unescape as unescapeUrl } from "node:querystring";
import type { JsonSchema } from "../core/path.js";
import { isRecord, keysOf, valueAt } from "../util/json.js";

/** What a `$ref` that is a pointer into `root` names. Nothing is ever fetched. */
export function targetOf(ref: unknown, root: JsonSchema): unknown {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  return valueAt(root, keysOf(unescapeUrl(ref.slice(1))));
}

/** A schema with what its `$ref` names laid under it, and an `allOf` of one, as pydantic wraps it. */
export function resolved(schema: unknown, root: JsonSchema): JsonSchema {
  if (!isRecord(schema)) return schema === false ? { not: {} } : {};
  const seen = new Set<unknown>();
  let current = schema;
  for (;;) {
    const { $ref, allOf, ...siblings } = current;
    const wrapped = Array.isArray(allOf) && allOf.length === 1 && $ref === undefined;
    const inner = wrapped ? allOf[0] : allOf === undefined && targetOf($ref, root);
    if (!isRecord(inner) || seen.has(inner)) return current;
    seen.add(inner);
    current = { ...inner, ...siblings };
  }
}
