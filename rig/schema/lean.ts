import type { JsonSchema, ToolDefinition } from "../core/path.js";
import { isRecord } from "../util/json.js";
import { type Place, placesIn } from "./walk.js";

/** A bound at the edge of what a number can hold, which a generator adds to every integer. */
export function isMachineBound(keyword: string, value: unknown): boolean {
  if (typeof value !== "number") return false;
  if (keyword === "minimum") return value <= Number.MIN_SAFE_INTEGER;
  return keyword === "maximum" && value >= Number.MAX_SAFE_INTEGER;
}

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

const isEmptyObject = (value: unknown): boolean =>
  isRecord(value) && Object.keys(value).length === 0;

function tellsNothing(keyword: string, { schema, keys, property }: Place): boolean {
  const value = schema[keyword];
  switch (keyword) {
    case "$schema":
      return true;
    case "title": {
      // pydantic titles each property with its own name, and the root with a class name.
      const named = property ?? (keys.length === 2 ? keys[1] : undefined);
      if (typeof value !== "string") return false;
      return keys.length === 0 ? !value.includes(" ") : letters(value) === letters(named ?? "");
    }
    case "required":
      return Array.isArray(value) && value.length === 0;
    case "additionalProperties":
      // With no properties named, it is all that says "any keys may go here".
      return (value === true || isEmptyObject(value)) && schema.properties !== undefined;
    case "propertyNames":
      return JSON.stringify(value) === '{"type":"string"}';
    default:
      return isMachineBound(keyword, value);
  }
}

export const idleKeywords = (place: Place): string[] =>
  Object.keys(place.schema).filter((keyword) => tellsNothing(keyword, place));

/** A copy without the keywords that tell a model nothing. */
export function leanSchema(schema: JsonSchema): JsonSchema {
  const copy: JsonSchema = JSON.parse(JSON.stringify(schema));
  for (const place of placesIn(copy)) {
    for (const keyword of idleKeywords(place)) delete place.schema[keyword];
  }
  return copy;
}

export const leanTool = (tool: ToolDefinition): ToolDefinition => ({
  ...tool,
  input_schema: leanSchema(tool.input_schema),
});
