import type { JsonSchema } from "../../core/path.js";
import { sameJson } from "../../util/json.js";
import { keywordAt } from "../walk.js";

/** A value that is absent on one side is undefined there. */
export interface SchemaEdit {
  keys: string[];
  kind: "added" | "removed" | "changed" | "reordered";
  before?: unknown;
  after?: unknown;
}

/** These allow and forbid nothing. */
const ANNOTATIONS = new Set([
  ...["$schema", "$comment", "title", "description", "default", "examples"],
  ...["deprecated", "readOnly", "writeOnly"],
]);

const sorted = (list: unknown[]): string[] => list.map((item) => JSON.stringify(item)).sort();

export function onlyOrder({ keys, kind, before, after }: SchemaEdit): boolean {
  if (kind === "reordered") return true;
  const { keyword, rest } = keywordAt(keys);
  return (
    ["required", "enum", "type"].includes(keyword) &&
    rest.length === 0 &&
    Array.isArray(before) &&
    Array.isArray(after) &&
    sameJson(sorted(before), sorted(after))
  );
}

export const mayMatter = (edit: SchemaEdit): boolean =>
  !onlyOrder(edit) && !ANNOTATIONS.has(keywordAt(edit.keys).keyword);

function withValue(holder: unknown, [key, ...inside]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(holder))
    return holder.with(Number(key), withValue(holder[Number(key)], inside, value));
  const entries = new Map(Object.entries(holder as object));
  const changed = withValue(entries.get(key), inside, value);
  if (changed === undefined) entries.delete(key);
  else entries.set(key, changed);
  return Object.fromEntries(entries);
}

/** A copy in which each edit's place holds what it does on one side. */
export const withEdits = (
  schema: JsonSchema,
  edits: SchemaEdit[],
  side: "before" | "after",
): JsonSchema =>
  edits.reduce((copy, edit) => withValue(copy, edit.keys, edit[side]) as JsonSchema, schema);
